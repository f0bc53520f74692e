package tool

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mescla/engine/relation"
)

// SQL runs a SELECT of the engine's own over its inputs. Each is a table named as its node, or node_output.
type SQL struct {
	Query string `key:"query" label:"One SELECT; each input has its node's name" edit:"sql" hint:"SELECT * FROM input"`
}

// Spec implements Tool.
func (*SQL) Spec() Spec {
	spec := transform("sql", "SQL", "Your own SELECT over its inputs", Check)
	spec.Inputs = []Port{{Name: "inputs", Many: true}}
	return spec
}

// Summary implements Tool.
func (t *SQL) Summary() string {
	return cmp.Or(strings.Join(strings.Fields(t.Query), " "), "no query yet")
}

// Build implements Tool.
func (t *SQL) Build(env Env) ([]*relation.Relation, error) {
	if strings.TrimSpace(t.Query) == "" {
		return nil, errors.New("write a query.")
	}
	tables := env.Tables("inputs")
	if env.InTransform() { // where the engine's own SQL could name any table
		return one(selecting(env, t.Query, func(name string) (*relation.Relation, error) { return inputNamed(tables, name) }))
	}
	return query(env, tables[0].Rows.Location, t.Query, tables)
}

func inputNamed(tables []relation.Named, name string) (*relation.Relation, error) {
	names := make([]string, len(tables))
	for i, table := range tables {
		if names[i] = table.Name; strings.EqualFold(table.Name, name) {
			return table.Rows, nil
		}
	}
	if strings.EqualFold(name, "input") {
		return tables[0].Rows, nil
	}
	return nil, fmt.Errorf("%s is not wired to this tool, and in a transform a query reads only its inputs: %s.", name, listed(names))
}

// query keeps the order in which the engine gives the rows, so that an ORDER BY holds.
func query(env Env, location relation.Location, text string, tables []relation.Named) ([]*relation.Relation, error) {
	sql, columns, err := env.Query(location, text, tables)
	return one(&relation.Relation{Node: env.Node(), Location: location, Columns: columns, Order: relation.AsRead(), Op: &relation.Query{SQL: sql, Tables: tables}}, err)
}

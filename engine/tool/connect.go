package tool

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Connect starts a flow at a warehouse's table, or at a query.
type Connect struct {
	Connection string `key:"connection" label:"Connection" edit:"connection"`
	Table      string `key:"table" label:"Table" edit:"table" hint:"catalog.schema.table"`
	Query      string `key:"query" label:"Or a query" edit:"sql" hint:"SELECT …"`
}

// Spec implements Tool.
func (*Connect) Spec() Spec {
	return Spec{ID: "connect", Title: "Connect In-DB", Help: "Reads a table where it lives", Group: InDB, Outputs: output(WarehouseRows)}
}

// Summary implements Tool.
func (t *Connect) Summary() string {
	return cmp.Or(t.Table, strings.Join(strings.Fields(t.Query), " "), "no table yet")
}

// Build implements Tool.
func (t *Connect) Build(env Env) ([]*relation.Relation, error) {
	location, err := env.Connect(t.Connection)
	hasQuery := strings.TrimSpace(t.Query) != ""
	switch {
	case err != nil:
		return nil, err
	case t.Table != "" && hasQuery:
		return nil, errors.New("both a table and a query are set. Clear one of them.")
	case hasQuery:
		return query(env, location, t.Query, nil)
	case t.Table == "":
		return nil, errors.New("choose a table, or write a query.")
	}
	table, err := lookUp(env, location, t.Table)
	if err == nil && !table.Exists {
		err = fmt.Errorf("%s has no table %s. Check the name, or browse for it.", location.Connection, table.Name)
	}
	return one(scan(env.Node(), location, table), err)
}

func lookUp(env Env, location relation.Location, name string) (schema.Table, error) {
	parsed, err := schema.ParseTableName(name)
	if err != nil {
		return schema.Table{}, err
	}
	return env.Table(location, parsed)
}

func scan(node string, location relation.Location, table schema.Table) *relation.Relation {
	return &relation.Relation{Node: node, Location: location, Columns: table.Columns, Op: &relation.Scan{Table: table}}
}

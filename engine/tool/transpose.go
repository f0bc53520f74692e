package tool

import (
	"cmp"
	"slices"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Transpose turns fields into rows of a name and a value. NULLs are kept.
type Transpose struct {
	Keys    []string `key:"keys" label:"Keep on every row" edit:"column"`
	Columns []string `key:"columns" label:"Turn into rows (none: all the others)" edit:"column"`
	NameAs  string   `key:"name_as" edit:"name" label:"Field for the names" hint:"name"`
	ValueAs string   `key:"value_as" edit:"name" label:"Field for the values" hint:"value"`
}

// Spec implements Tool.
func (*Transpose) Spec() Spec {
	return transform("transpose", "Transpose", "Turns fields into rows", Reshape)
}

// Summary implements Tool.
func (t *Transpose) Summary() string {
	if len(t.Keys) == 0 {
		return "all fields"
	}
	return summary("keep ", t.Keys, itself)
}

// Build implements Tool.
func (t *Transpose) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	var kept, turned schema.Columns
	for _, name := range t.Keys {
		kept = append(kept, b.column(name))
	}
	for _, name := range t.Columns {
		turned = append(turned, b.column(name))
	}
	if len(t.Columns) == 0 {
		turned = without(b.rows.Columns, t.Keys)
	}
	if len(turned) == 0 || len(without(turned, t.Keys)) < len(turned) {
		b.failf("each field is either kept or turned into rows, and at least one must be turned.")
		return b.done()
	}
	value := turned[max(0, slices.IndexFunc(turned, func(column schema.Column) bool { return column.Type == textType }))]
	for _, column := range turned {
		value = b.unite(value, column)
	}
	items := passing(kept)
	for _, column := range turned {
		items = append(items, item{name: column.Name, value: b.convertExactly(column, value.Type)})
	}
	b = b.project(items)
	columns := slices.Concat(kept, schema.Columns{{Name: cmp.Or(t.NameAs, "name"), Type: textType}, {Name: cmp.Or(t.ValueAs, "value"), Type: value.Type, Irregularity: value.Irregularity}})
	return b.then(&relation.Unpivot{Unary: b.unary(), Kept: kept.Names(), Turned: turned.Names()}, columns, append(b.rows.FullOrder(), relation.Ascending)).done()
}

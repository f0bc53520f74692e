package tool

import "mescla/engine/relation"

// Unique sends the first row of each key to one output, and the later ones to another.
type Unique struct {
	Columns []string `key:"columns" label:"Rows are the same if these are (none: all)" edit:"column"`
}

// Spec implements Tool.
func (*Unique) Spec() Spec {
	return transform("unique", "Unique", "Sets repeated rows apart", Prepare, "unique", "duplicates")
}

// Summary implements Tool.
func (t *Unique) Summary() string {
	if len(t.Columns) == 0 {
		return "whole rows"
	}
	return summary("by ", t.Columns, itself)
}

// Build implements Tool.
func (t *Unique) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	columns, key := b.rows.Columns, t.Columns
	if len(key) == 0 {
		key = columns.Names()
	}
	b = b.numbered(key)
	return b.where(b.formula("%s = 1", rowNumber)).only(columns).done(b.where(b.formula("%s > 1", rowNumber)).only(columns))
}

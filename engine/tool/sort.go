package tool

import (
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Sort orders rows. Rows that tie stay as they were, and NULL is less than any value.
type Sort struct {
	By []SortField `key:"by" label:"Sort by" add:"Add a field"`
}

// SortField is one field to sort by.
type SortField struct {
	Column     string `key:"column" edit:"column"`
	Descending bool   `key:"descending" label:"Descending"`
}

// Spec implements Tool.
func (*Sort) Spec() Spec { return transform("sort", "Sort", "Puts rows in order", Prepare) }

// Summary implements Tool.
func (t *Sort) Summary() string {
	return summary("by ", t.By, func(field SortField) string { return field.Column })
}

// Build implements Tool.
func (t *Sort) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	if len(t.By) == 0 {
		b.failf("add a field to sort by.")
	}
	b.checkOrder(t.By)
	return b.sorted(t.By).done()
}

// checkOrder reports the columns that would be ordered as text against the user's expectation.
func (b builder) checkOrder(by []SortField) {
	for _, field := range by {
		if column := b.column(field.Column); column.Irregularity == schema.MixedText {
			CheckTextComparison(b.env, column, true)
		}
	}
}

func (b builder) sorted(by []SortField) builder {
	var order []relation.Direction
	keys := b.sortKeys(by)
	for _, key := range keys {
		order = append(order, key.Direction)
	}
	return b.then(&relation.Sort{Unary: b.unary(), Keys: keys}, b.rows.Columns, append(order, b.rows.FullOrder()...))
}

func (b builder) sortKeys(fields []SortField) []relation.SortKey {
	keys := make([]relation.SortKey, len(fields))
	for i, field := range fields {
		keys[i] = relation.SortKey{Column: b.keyColumn(field.Column).Name, Direction: relation.Direction(field.Descending)}
	}
	return keys
}

package tool

import (
	"fmt"
	"slices"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Union stacks its inputs, in the order in which they were wired.
type Union struct {
	By UnionBy `key:"by" label:"Match fields"`
	// AllowMissingColumns lets a write replace stored values with the NULLs of a column that an input lacks.
	AllowMissingColumns bool `key:"allow_missing_columns" label:"Write NULL for a missing column"`
}

// UnionBy is how the fields of the inputs are matched.
type UnionBy int

// The ways to match.
const (
	UnionByName UnionBy = iota
	UnionByPosition
	UnionByCommonName
)

// Options implements enum.Setting.
func (UnionBy) Options() []enum.Option {
	return []enum.Option{
		{Name: "name", Label: "By name; a missing one is NULL"}, {Name: "position", Label: "By position"},
		{Name: "common_name", Label: "By name; only those that all have"},
	}
}

// Spec implements Tool.
func (*Union) Spec() Spec {
	spec := transform("union", "Union", "Stacks the rows of several inputs", Combine)
	spec.Inputs = []Port{{Name: "inputs", Many: true}}
	return spec
}

// Summary implements Tool.
func (t *Union) Summary() string { return "by " + enum.Of(t.By).Name }

// Hides implements ConditionalSettings.
func (t *Union) Hides(key string) bool { return key == "allow_missing_columns" && t.By != UnionByName }

// Build implements Tool.
func (t *Union) Build(env Env) ([]*relation.Relation, error) {
	b, inputs := from(env, "inputs"), env.Tables("inputs")
	columns := t.columns(b, inputs)
	op, order := &relation.Union{}, relation.AsRead()
	for _, input := range inputs {
		items := make([]item, len(columns))
		for i, column := range columns {
			value := formula.Literal(schema.Null, column.Type)
			if at := t.position(input.Rows.Columns, column, i); at >= 0 {
				value = b.convertExactly(input.Rows.Columns[at], column.Type)
			} else if !t.AllowMissingColumns {
				env.AddHazard(Hazard{Kind: ColumnMissingFromInput, Columns: []string{column.Name}, Err: fmt.Errorf(
					"its input %s has no column %q, so those rows get NULL there. Add the column, or set allow_missing_columns.", input.Name, column.Name)})
			}
			items[i] = item{name: column.Name, value: value}
		}
		part := b.at(input.Rows).project(items).rows
		for i := range part.Columns[:min(len(part.Columns), len(columns))] {
			columns[i].InlinedReferenceCount = max(columns[i].InlinedReferenceCount, part.Columns[i].InlinedReferenceCount)
		}
		op.Parts, order = append(op.Parts, part), append(order, part.FullOrder()...)
	}
	return b.then(op, columns, order).done()
}

// position returns where among some columns is the match of a column that has this index elsewhere, or -1.
func (t *Union) position(among schema.Columns, column schema.Column, index int) int {
	if t.By != UnionByPosition {
		return among.Index(column.Name)
	} else if index < len(among) {
		return index
	}
	return -1
}

func (t *Union) columns(b builder, inputs []relation.Named) schema.Columns {
	var columns schema.Columns
	for _, input := range inputs {
		if t.By == UnionByPosition && len(input.Rows.Columns) != len(inputs[0].Rows.Columns) {
			b.failf("%s has %d fields and %s has %d, so they cannot be matched by position.", inputs[0].Name, len(inputs[0].Rows.Columns), input.Name, len(input.Rows.Columns))
		}
		for i, column := range input.Rows.Columns {
			lacks := func(other relation.Named) bool { return other.Rows.Columns.Index(column.Name) < 0 }
			if t.By == UnionByCommonName && slices.ContainsFunc(inputs, lacks) {
				continue
			} else if at := t.position(columns, column, i); at >= 0 {
				columns[at] = b.unite(columns[at], column)
			} else {
				columns = append(columns, schema.Column{Name: column.Name, Type: column.Type, Inferred: column.Inferred, Irregularity: column.Irregularity})
			}
		}
	}
	return columns
}

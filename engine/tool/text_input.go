package tool

import (
	"cmp"
	"errors"
	"fmt"

	"mescla/engine/exactcast"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// TextInput holds rows that were typed in.
type TextInput struct {
	Columns []TypedColumn    `key:"columns"`
	Rows    [][]schema.Value `key:"rows" label:"Table" edit:"grid"`
}

// TypedColumn declares a field. Its type is string unless it says otherwise.
type TypedColumn struct {
	Name string `key:"name" edit:"name"`
	Type string `key:"type"`
}

// Spec implements Tool.
func (*TextInput) Spec() Spec {
	return Spec{ID: "text_input", Title: "Text Input", Help: "A small table that you type in", Group: InOut, Outputs: output(DesktopRows)}
}

// Summary implements Tool.
func (t *TextInput) Summary() string { return schema.Count(int64(len(t.Rows)), "row") }

// Build implements Tool.
func (t *TextInput) Build(env Env) ([]*relation.Relation, error) {
	if len(t.Columns) == 0 {
		return nil, errors.New("add at least one field.")
	}
	columns := make(schema.Columns, len(t.Columns))
	for i, declared := range t.Columns {
		as, err := schema.ParseType(cmp.Or(declared.Type, "string"))
		if err != nil {
			return nil, fmt.Errorf("field %q: %w.", declared.Name, err)
		}
		columns[i] = schema.Column{Name: declared.Name, Type: as}
	}
	for number, row := range t.Rows {
		if len(row) != len(columns) {
			return nil, fmt.Errorf("row %d has %s, and there are %s. Write null for a missing value.",
				number+1, schema.Count(int64(len(row)), "value"), schema.Count(int64(len(columns)), "field"))
		}
		for i, value := range row {
			if !value.Null && !exactcast.Text(value.Text, columns[i].Type) {
				return nil, fmt.Errorf("in row %d, field %q holds %q, which does not fit %s. Mend the value, or change the type.",
					number+1, columns[i].Name, value.Text, columns[i].Type)
			}
		}
	}
	return one(&relation.Relation{Node: env.Node(), Columns: columns, Order: relation.AsRead(), Op: &relation.Values{Rows: t.Rows}}, nil)
}

package tool

import (
	"fmt"
	"slices"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Formula computes fields, one after another.
type Formula struct {
	Formulas []FieldFormula  `key:"formulas" label:"Formulas, in order" add:"Add a formula"`
	Each     []SharedFormula `key:"each" label:"Then one formula over many fields" add:"Add one"`
}

// FieldFormula adds a field, or replaces the one that has its name.
type FieldFormula struct {
	Column     string `key:"column" edit:"new_column" hint:"A new or existing field"`
	Expression string `key:"expression" edit:"formula" hint:"price * quantity"`
}

// SharedFormula replaces each of some fields. In it, CurrentField is the field.
type SharedFormula struct {
	Columns    []string `key:"columns" edit:"column"`
	Expression string   `key:"expression" edit:"formula" hint:"trim(_field_)"`
}

// CurrentField stands for each field in turn, in a formula over many.
const CurrentField = "_field_"

// Spec implements Tool.
func (*Formula) Spec() Spec {
	return transform("formula", "Formula", "Computes new or changed fields", Prepare)
}

// Summary implements Tool.
func (t *Formula) Summary() string {
	return summary("", t.all(), func(f FieldFormula) string { return f.Column })
}

// all expands the formulas over many fields.
func (t *Formula) all() []FieldFormula {
	all := slices.Clone(t.Formulas)
	for _, shared := range t.Each {
		for _, column := range shared.Columns {
			all = append(all, FieldFormula{column, shared.For(column)})
		}
	}
	return all
}

// For returns the formula of one field.
func (s SharedFormula) For(column string) string {
	text := s.Expression
	for _, token := range slices.Backward(formula.Tokens(text)) {
		end := token.Offset + token.Length
		if token.Kind == formula.TokenField && strings.EqualFold(strings.Trim(text[token.Offset:end], "[]`"), CurrentField) {
			text = text[:token.Offset] + formula.QuoteField(column) + text[end:]
		}
	}
	return text
}

// Build implements Tool.
func (t *Formula) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	if len(t.Formulas)+len(t.Each) == 0 {
		b.failf("add a formula.")
	}
	// Formulas share one projection until one reads what another computes.
	var batch []item
	columns := slices.Clone(b.rows.Columns)
	for i, f := range t.all() {
		if f.Column == "" {
			return nil, fmt.Errorf("formula %d has no field name. Give it one.", i+1)
		}
		if _, err := find(columns, f.Column, "the input"); err != nil && i >= len(t.Formulas) {
			return nil, err
		}
		value, err := formula.Compile(f.Expression, env.Scope(columns))
		if err != nil {
			return nil, fmt.Errorf("the formula of %s: %w", f.Column, err)
		}
		reads := func(earlier item) bool {
			return slices.ContainsFunc(value.Fields(), func(field string) bool { return strings.EqualFold(field, earlier.name) })
		}
		if slices.ContainsFunc(batch, reads) {
			b, batch = b.set(batch...), nil
		}
		if value.Type().Kind == schema.Void {
			value = b.cast(value, textType)
		}
		if at := columns.Index(f.Column); at >= 0 {
			columns[at].Type = value.Type()
		} else {
			columns = append(columns, schema.Column{Name: f.Column, Type: value.Type()})
		}
		batch = append(batch, item{name: f.Column, value: value})
	}
	return b.set(batch...).done()
}

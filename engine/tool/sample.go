package tool

import (
	"strconv"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Sample keeps some rows, by their index in the order or by chance.
type Sample struct {
	Mode    SampleMode `key:"mode" label:"Keep"`
	N       int        `key:"n" label:"N" hint:"A whole number"`
	GroupBy []string   `key:"group_by" label:"In each group of" edit:"column"`
}

// SampleMode is which rows a sample keeps.
type SampleMode int

// The modes.
const (
	FirstRows SampleMode = iota
	LastRows
	SkipRows
	EveryNth
	FirstPercent
	ByChance
)

// Options implements enum.Setting.
func (SampleMode) Options() []enum.Option {
	return []enum.Option{
		{Name: "first", Label: "The first N rows"}, {Name: "last", Label: "The last N rows"}, {Name: "skip", Label: "All but the first N rows"},
		{Name: "every", Label: "One row in N, from the first"}, {Name: "percent", Label: "The first N% of rows"},
		{Name: "random", Label: "Each row with a chance of N%"},
	}
}

// Spec implements Tool.
func (*Sample) Spec() Spec { return transform("sample", "Sample", "Keeps some of the rows", Prepare) }

// Summary implements Tool.
func (t *Sample) Summary() string {
	return strings.Replace(strings.ToLower(enum.Of(t.Mode).Label), " n", " "+strconv.Itoa(t.N), 1)
}

// Hides implements ConditionalSettings.
func (t *Sample) Hides(key string) bool { return key == "group_by" && t.Mode == ByChance }

// Build implements Tool.
func (t *Sample) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	columns := b.rows.Columns
	switch {
	case t.N < 1:
		b.failf("set N to 1 or more.")
	case t.Mode >= FirstPercent && t.N > 100:
		b.failf("set N to a percentage from 1 to 100.")
	case t.Mode == ByChance:
		return b.where(b.formula("rand() * 100 < %d", t.N)).done()
	case t.Mode == FirstRows && len(t.GroupBy) == 0 && t.N < 1<<31:
		return b.then(&relation.Limit{Unary: b.unary(), Rows: t.N}, columns, b.rows.Order).done()
	}
	if b = b.numbered(t.GroupBy); t.Mode == LastRows || t.Mode == FirstPercent {
		b = b.window(t.GroupBy, nil, []relation.Call{{Function: relation.CountRows}}, schema.Column{Name: groupSize, Type: countType})
	}
	condition := map[SampleMode]string{
		FirstRows: "%[1]s <= %[3]d", LastRows: "%[1]s > %[2]s - %[3]d", SkipRows: "%[1]s > %[3]d",
		EveryNth: "(%[1]s - 1) %% %[3]d = 0", FirstPercent: "%[1]s * 100 <= %[2]s * %[3]d",
	}[t.Mode]
	return b.where(b.formula(condition, rowNumber, groupSize, t.N)).only(columns).done()
}

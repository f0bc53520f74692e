package tool

import (
	"cmp"
	"strconv"
	"strings"

	"mescla/engine/relation"
)

// RecordID numbers rows in their order, in a new first field.
type RecordID struct {
	Column  string   `key:"column" edit:"name" label:"New field" hint:"record_id"`
	Start   string   `key:"start" label:"Start at" hint:"1"`
	GroupBy []string `key:"group_by" label:"Start again in each group of" edit:"column"`
}

// Spec implements Tool.
func (*RecordID) Spec() Spec { return transform("record_id", "Record ID", "Numbers the rows", Prepare) }

// Summary implements Tool.
func (t *RecordID) Summary() string { return cmp.Or(t.Column, "record_id") }

// Build implements Tool.
func (t *RecordID) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	start, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(t.Start), "1"), 10, 63)
	if err != nil {
		b.failf("the start, %q, is not a whole number.", t.Start)
	}
	items := passing(b.rows.Columns)
	b = b.numbered(t.GroupBy)
	return b.project(append([]item{{name: t.Summary(), value: b.formula("%s + %d", rowNumber, start-1)}}, items...)).done()
}

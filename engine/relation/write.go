package relation

import (
	"slices"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/schema"
)

// Write changes a table. Its rows are those of the table afterwards.
type Write struct {
	Source *Relation
	Target schema.Table
	// TargetRows is the target's rows before the write, or nil if the write makes the table again.
	TargetRows *Relation
	// PreviousWrite is an earlier write of the flow to the same table, if there is one.
	PreviousWrite *Relation
	// Replaced are the columns that the target had, if the write makes it again.
	Replaced schema.Columns

	Mode Mode
	// Assignments fill the target's columns. A column with none keeps its value, or gets its default.
	Assignments []Assignment
	// RefuseEmpty fails the write if the source has no rows.
	RefuseEmpty bool
	// Scope, a condition on the target's columns, bounds the rows that go because the source lacks them.
	Scope *formula.Expr
	Merge Merge
}

// Inputs implements Op.
func (w *Write) Inputs() []*Relation {
	inputs := []*Relation{w.Source}
	for _, other := range []*Relation{w.TargetRows, w.PreviousWrite} {
		if other != nil {
			inputs = append(inputs, other)
		}
	}
	return inputs
}

// SourceColumns returns the source's columns without the hidden ones.
func (w *Write) SourceColumns() schema.Columns {
	return slices.DeleteFunc(slices.Clone(w.Source.Columns), func(column schema.Column) bool { return strings.HasPrefix(column.Name, Reserved) })
}

// UsedColumns returns the names of the source's columns that bear on the result.
func (w *Write) UsedColumns() []string {
	names := []string{w.Merge.KeepLastBy}
	for _, pair := range slices.Concat(w.Assignments, w.Merge.Keys) {
		names = append(names, pair.Source.Name)
	}
	if w.Merge.DeleteWhen != nil {
		names = append(names, w.Merge.DeleteWhen.Fields()...)
	}
	return names
}

// RemovesMissingRows reports whether the write removes rows because the source lacks them.
func (w *Write) RemovesMissingRows() bool {
	return w.Mode == Overwrite || w.Mode == ReplaceRows || w.Merge.Missing == DeleteMissing
}

// ChangesExistingRows reports whether the write can update or delete a row.
func (w *Write) ChangesExistingRows() bool {
	return w.RemovesMissingRows() || w.Mode == MergeTables && (w.Merge.Matched != KeepMatched || w.Merge.DeleteWhen != nil)
}

// AssignmentFor returns the assignment, or else the pair of merge fields, that gives a target column its value.
func (w *Write) AssignmentFor(target string) (Assignment, bool) {
	for _, pair := range slices.Concat(w.Assignments, w.Merge.Keys) {
		if pair.Target.Name == target {
			return pair, true
		}
	}
	return Assignment{}, false
}

// Assignment pairs a column of the source with one of the target. Values must fit exactly.
type Assignment struct {
	Source, Target schema.Column
	// OriginalText, if it is set, is the hidden column of the source that the target gets: a file's text for Source.
	OriginalText string
}

// Merge is how a write in the mode MergeTables matches rows.
type Merge struct {
	Keys      []Assignment
	Matched   Matched
	Unmatched Unmatched
	Missing   Missing
	NullKeys  NullKeys
	// KeepLastBy is the source column that decides between rows with one key, or empty.
	KeepLastBy string
	// DeleteWhen marks the source rows that delete their match and are never inserted.
	DeleteWhen             *formula.Expr
	MaxUpdated, MaxDeleted *Bound
}

// Limited reports whether the merge stops if it would change too many rows.
func (m Merge) Limited() bool { return m.MaxUpdated != nil || m.MaxDeleted != nil }

// Mode is what a write does to its target.
type Mode int

// The modes.
const (
	Create Mode = iota
	Append
	ReplaceRows
	Overwrite
	Temporary
	MergeTables
)

// Options implements enum.Setting.
func (Mode) Options() []enum.Option {
	return []enum.Option{
		{Name: "create", Label: "Create a new table"},
		{Name: "append", Label: "Append"},
		{Name: "replace_rows", Label: "Delete rows, then append"},
		{Name: "overwrite", Label: "Overwrite the table"},
		{Name: "temporary", Label: "Temporary table"},
		{Name: "merge", Label: "Merge Tables"},
	}
}

// Matched is what happens to a target row that a source row matches.
type Matched int

// The actions on a match.
const (
	UpdateMatched Matched = iota
	DeleteMatched
	KeepMatched
)

// Options implements enum.Setting.
func (Matched) Options() []enum.Option {
	return []enum.Option{{Name: "update", Label: "Update"}, {Name: "delete", Label: "Delete"}, {Name: "keep", Label: "Keep"}}
}

// Unmatched is what happens to a source row with no match.
type Unmatched int

// The actions on a new row.
const (
	IgnoreUnmatched Unmatched = iota
	InsertUnmatched
)

// Options implements enum.Setting.
func (Unmatched) Options() []enum.Option {
	return []enum.Option{{Name: "ignore", Label: "Ignore"}, {Name: "insert", Label: "Insert"}}
}

// Missing is what happens to a target row with no match.
type Missing int

// The actions on a row that the source lacks.
const (
	KeepMissing Missing = iota
	DeleteMissing
)

// Options implements enum.Setting.
func (Missing) Options() []enum.Option {
	return []enum.Option{{Name: "keep", Label: "Keep"}, {Name: "delete", Label: "Delete"}}
}

// NullKeys is what NULL in a merge field means.
type NullKeys int

// The meanings. With RefuseNullKeys, NULL matches nothing, and a row that would be inserted with it fails the write.
const (
	RefuseNullKeys NullKeys = iota
	MatchNullKeys
	NeverMatchNullKeys
)

// Options implements enum.Setting.
func (NullKeys) Options() []enum.Option {
	return []enum.Option{
		{Name: "", Label: "Stop rather than insert one"},
		{Name: "match", Label: "NULL matches NULL"},
		{Name: "never_match", Label: "NULL matches nothing"},
	}
}

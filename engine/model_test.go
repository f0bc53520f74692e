package engine_test

import (
	"slices"

	"mescla/engine"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// A record is a row by its fields' names. No value has more than one digit, so text orders as numbers do.
type record map[string]schema.Value

// A mergeCase is a merge with its data, and a plain model of what it must do.
type mergeCase struct {
	Target, Source []record
	Fields         []string // of the target
	Indexed        bool
	Write          tool.Write
	ScopeField     string // the scope is "ScopeField <> 2"
	// SendsRowID says that the source has a field named rowid.
	SendsRowID bool
}

var fieldDefaults = record{"b": schema.Text("7")}

// sourceOf names the source field that fills a target field, or nothing if that is kept.
func (c mergeCase) sourceOf(field string) string {
	if merge := c.Write.Merge; merge.Mapping == tool.Custom {
		return merge.Fields[merge.FieldFor(field)].Source
	}
	return field
}

func (c mergeCase) keyOf(row record, side func(tool.KeyPair) string) (key []schema.Value, matchable bool) {
	for _, pair := range c.Write.Merge.Keys {
		key = append(key, row[side(pair)])
	}
	return key, c.Write.Merge.NullKeys == relation.MatchNullKeys || !slices.Contains(key, schema.Null)
}

func sourceSide(pair tool.KeyPair) string { return pair.Source }
func targetSide(pair tool.KeyPair) string { return pair.Target }

// matching returns the rows of one side that have a row's key.
func (c mergeCase) matching(row record, side func(tool.KeyPair) string, rows []record, theirs func(tool.KeyPair) string) []record {
	key, matchable := c.keyOf(row, side)
	return slices.DeleteFunc(slices.Clone(rows), func(other record) bool {
		otherKey, _ := c.keyOf(other, theirs)
		return !matchable || !slices.Equal(key, otherKey)
	})
}

// latest leaves out superseded rows, and reports whether any tie for last.
func (c mergeCase) latest() (rows []record, tie bool) {
	by := c.Write.Merge.KeepLastBy
	for _, row := range c.Source {
		later, level := 0, 0
		for _, other := range c.matching(row, sourceSide, c.Source, sourceSide) {
			if other[by].Text > row[by].Text {
				later++
			} else if other[by] == row[by] {
				level++
			}
		}
		if by == "" || later == 0 {
			rows, tie = append(rows, row), tie || by != "" && level > 1
		}
	}
	return rows, tie
}

// getAction is what a source row does.
func (c mergeCase) getAction(row record) string {
	merge := c.Write.Merge
	gone := merge.DeleteWhen != "" && row["gone"].Text == "true"
	switch matched := len(c.matching(row, sourceSide, c.Target, targetSide)) > 0; {
	case !matched && (gone || merge.Unmatched == relation.IgnoreUnmatched):
		return "ignore"
	case !matched:
		return "insert"
	case gone || merge.Matched == relation.DeleteMatched:
		return "delete"
	case merge.Matched == relation.KeepMatched:
		return "keep"
	}
	return "update"
}

func inScope(value schema.Value) bool { return !value.Null && value.Text != "2" }

// refusals returns a word of the message for each reason to reject the merge.
func (c mergeCase) refusals() (reasons []string) {
	source, tie := c.latest()
	if tie {
		reasons = append(reasons, "tie")
	}
	if len(source) == 0 && c.Write.Merge.Missing == relation.DeleteMissing && !c.Write.AllowEmpty {
		reasons = append(reasons, "empty")
	}
	for _, row := range source {
		action, sharing := c.getAction(row), c.matching(row, sourceSide, source, sourceSide)
		if _, matchable := c.keyOf(row, sourceSide); !matchable && action == "insert" && c.Write.Merge.NullKeys == relation.RefuseNullKeys {
			reasons = append(reasons, "is NULL")
		}
		if c.ScopeField != "" && !inScope(row[c.sourceOf(c.ScopeField)]) {
			reasons = append(reasons, "outside the scope")
		}
		disagree := slices.ContainsFunc(sharing, func(other record) bool { return c.getAction(other) != action })
		if len(sharing) > 1 && (action == "update" || action == "insert" || disagree) {
			reasons = append(reasons, "more than one")
		}
	}
	return reasons
}

// filled is a target row with the source row's values in its mapped fields.
func (c mergeCase) filled(old, source record) []schema.Value {
	row := make([]schema.Value, len(c.Fields))
	for i, field := range c.Fields {
		value, kept := old[field]
		if from := c.sourceOf(field); from != "" && source != nil {
			value = source[from]
		} else if !kept {
			value = schema.Null
		}
		row[i] = value
	}
	return row
}

// outcome is the table after a merge that is not rejected, and its counts.
func (c mergeCase) outcome() (rows [][]schema.Value, counts engine.Counts) {
	source, _ := c.latest()
	for _, old := range c.Target {
		matches, row := c.matching(old, targetSide, source, sourceSide), c.filled(old, nil)
		switch {
		case len(matches) == 0 && c.Write.Merge.Missing == relation.DeleteMissing && (c.ScopeField == "" || inScope(old[c.ScopeField])),
			len(matches) > 0 && c.getAction(matches[0]) == "delete":
			counts.Deleted++
			continue
		case len(matches) == 0:
		case c.getAction(matches[0]) == "update" && !slices.Equal(row, c.filled(old, matches[0])):
			row = c.filled(old, matches[0])
			counts.Updated++
		default:
			counts.Unchanged++
		}
		rows = append(rows, row)
	}
	for _, row := range source {
		switch c.getAction(row) {
		case "insert":
			rows = append(rows, c.filled(fieldDefaults, row))
			counts.Inserted++
		case "ignore":
			counts.Ignored++
		}
	}
	return rows, counts
}

package engine

import (
	"context"
	"slices"
	"strings"

	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// RowAction is what happens to a row.
type RowAction string

// The actions of a write's rows, and of those in which a test's result differs.
const (
	Updated   = RowAction(dialect.Update)
	Inserted  = RowAction(dialect.Insert)
	Deleted   = RowAction(dialect.Delete)
	Ignored   = RowAction(dialect.Ignore)
	Unchanged = RowAction(dialect.Unchanged)

	Missing    RowAction = "missing"
	Unexpected RowAction = "unexpected"
)

// RowActions lists those of a write's rows, in the order in which they are shown.
var RowActions = []RowAction{Updated, Inserted, Deleted, Ignored, Unchanged}

// Changes are some of the rows that a write meets.
type Changes struct {
	Columns schema.Columns
	// Keys are the names of the merge fields.
	Keys []string
	Rows []Change
}

// Change is one row. Old is set only if it is updated.
type Change struct {
	Action   RowAction
	Old, Row []schema.Value
}

// Changed reports whether an update changes a column's value.
func (c Change) Changed(column int) bool { return c.Old != nil && c.Old[column] != c.Row[column] }

// Only returns the rows that meet one of some actions.
func (c Changes) Only(actions ...RowAction) Changes {
	c.Rows = slices.DeleteFunc(slices.Clone(c.Rows), func(change Change) bool { return !slices.Contains(actions, change.Action) })
	return c
}

// First returns at most so many rows of each action.
func (c Changes) First(each int) Changes {
	seen := map[RowAction]int{}
	c.Rows = slices.DeleteFunc(slices.Clone(c.Rows), func(change Change) bool {
		seen[change.Action]++
		return seen[change.Action] > each
	})
	return c
}

// Arranged puts the merge fields first and then those that an update changes, where they are seen without scrolling.
func (c Changes) Arranged() Changes {
	var keys, changed, rest []int
	for i, column := range c.Columns {
		switch {
		case slices.Contains(c.Keys, column.Name):
			keys = append(keys, i)
		case slices.ContainsFunc(c.Rows, func(change Change) bool { return change.Changed(i) }):
			changed = append(changed, i)
		default:
			rest = append(rest, i)
		}
	}
	order := slices.Concat(keys, changed, rest)
	arranged := Changes{Columns: picked(c.Columns, order), Keys: c.Keys}
	for _, change := range c.Rows {
		arranged.Rows = append(arranged.Rows, Change{Action: change.Action, Old: picked(change.Old, order), Row: picked(change.Row, order)})
	}
	return arranged
}

func picked[T any](items []T, order []int) (inOrder []T) {
	for _, at := range order[:min(len(order), len(items))] {
		inOrder = append(inOrder, items[at])
	}
	return inOrder
}

// Table lays the rows out for a person: the action first, and a changed value as old → new.
func (c Changes) Table() schema.Rows {
	table := schema.Rows{Columns: slices.Concat(schema.Columns{{Name: "change", Type: schema.Of(schema.String)}}, c.Columns)}
	for _, change := range c.Rows {
		row := slices.Concat([]schema.Value{schema.Text(string(change.Action))}, change.Row)
		for i := range change.Row {
			if change.Changed(i) {
				row[i+1] = schema.Text(visible(change.Old[i]) + " → " + visible(change.Row[i]))
			}
		}
		table.Values = append(table.Values, row)
	}
	return table
}

// visible quotes a text that could not be told from NULL, or from the same text with other spaces around it.
func visible(value schema.Value) string {
	switch text := value.Text; {
	case value.Null:
		return "null"
	case text == "", text == "null", strings.TrimSpace(text) != text:
		return `"` + text + `"`
	}
	return value.Text
}

// listChanges returns what finds the first rows of each action, or none if the operation shows no rows.
func (p *program) listChanges(r *relation.Relation, w *relation.Write) (statements []string, list func(context.Context) (Changes, error)) {
	if p.session.shownRows == 0 {
		return nil, func(context.Context) (Changes, error) { return Changes{}, nil }
	}
	query, err := p.printer.Changes(r, w, p.session.shownRows)
	p.fail(err)
	return []string{query.SQL}, func(ctx context.Context) (Changes, error) {
		rows, err := p.shown(ctx, r.Location, query.SQL, query.Columns())
		changes := changesOf(query, rows.Values)
		for _, pair := range w.Merge.Keys {
			changes.Keys = append(changes.Keys, pair.Target.Name)
		}
		return changes, err
	}
}

// shown runs a query whose rows a person will see.
func (p *program) shown(ctx context.Context, location relation.Location, query string, columns schema.Columns) (rows schema.Rows, err error) {
	err = p.session.at(location).Select(ctx, query, columns, inZone(p.compiled.flow.TimeZone, &rows))
	return rows, err
}

// changesOf puts a table's old fields, where it loses any, after its new ones.
func changesOf(query dialect.Changes, rows [][]schema.Value) Changes {
	changes := Changes{Columns: slices.Clone(query.New)}
	indexes := make([]int, len(query.Old))
	for i, column := range query.Old {
		if indexes[i] = changes.Columns.Index(column.Name); indexes[i] < 0 {
			indexes[i], changes.Columns = len(changes.Columns), append(changes.Columns, column)
		}
	}
	for _, row := range rows {
		old, fresh := slices.Repeat([]schema.Value{schema.Null}, len(changes.Columns)), slices.Repeat([]schema.Value{schema.Null}, len(changes.Columns))
		for i, at := range indexes {
			old[at] = row[1+i]
		}
		copy(fresh, row[1+len(indexes):])
		change := Change{Action: RowAction(row[0].Text), Row: fresh}
		switch change.Action {
		case Updated:
			change.Old = old
		case Deleted:
			change.Row = old
		}
		changes.Rows = append(changes.Rows, change)
	}
	slices.SortStableFunc(changes.Rows, func(a, b Change) int { return slices.Index(RowActions, a.Action) - slices.Index(RowActions, b.Action) })
	return changes
}

// listExport adds the step that gives the outcome of a file its first rows.
func (p *program) listExport(r *relation.Relation, export *relation.Export) {
	if p.session.shownRows == 0 {
		return
	}
	query := p.must(p.printer.Select(export.Input, p.session.shownRows))
	p.add(r, Step{Title: "Reading the first rows", Statements: []string{query}, run: func(ctx context.Context) error {
		rows, err := p.shown(ctx, relation.Location{}, query, export.Input.Columns)
		p.outcomes[len(p.outcomes)-1].Changes = allOf(Inserted, rows)
		return err
	}})
}

func allOf(action RowAction, rows schema.Rows) Changes {
	changes := Changes{Columns: rows.Columns}
	for _, row := range rows.Values {
		changes.Rows = append(changes.Rows, Change{Action: action, Row: row})
	}
	return changes
}

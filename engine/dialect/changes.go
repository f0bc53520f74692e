package dialect

import (
	"slices"
	"strconv"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Changes is a query for the rows that a write meets. Each row has an Action, then the values of Old, and then those of New.
type Changes struct {
	SQL      string
	Old, New schema.Columns
}

// Columns are those of the query.
func (c Changes) Columns() schema.Columns {
	columns := schema.Columns{{Name: action, Type: schema.Of(schema.String)}}
	for i, column := range slices.Concat(c.Old, c.New) {
		columns = append(columns, schema.Column{Name: hidden("value", i), Type: column.Type})
	}
	return columns
}

// Changes prints a query for the first rows that meet each action, by their merge fields or else by all their fields.
func (p *Printer) Changes(r *relation.Relation, op *relation.Write, each int) (Changes, error) {
	w := p.statement(r.Location).write(r.Node, op)
	c := Changes{Old: w.Target.Columns, New: w.Target.Columns}
	var met string
	if w.Mode == relation.MergeTables {
		met = w.mergedRows()
	} else {
		if w.TargetRows == nil {
			c.Old = w.Replaced
		}
		met = w.loadedRows(c.Old)
	}
	columns := c.Columns()
	var order []string
	for _, pair := range w.Merge.Keys {
		at := c.New.Index(pair.Target.Name)
		order = append(order, w.sortable("coalesce("+hidden("value", at)+", "+hidden("value", len(c.Old)+at)+")", pair.Target.Type))
	}
	if len(order) == 0 {
		for _, column := range columns[1:] {
			order = append(order, w.sortable(column.Name, column.Type))
		}
	}
	ranked := "SELECT *, row_number() OVER (PARTITION BY " + action + " ORDER BY " + strings.Join(order, " NULLS FIRST, ") + " NULLS FIRST) AS " + standing +
		"\nFROM " + w.define(w.node+" met", met)
	var err error
	c.SQL, err = w.finish("SELECT " + w.list(columns) + " FROM (\n" + w.indent(ranked) + "\n) AS ranked\nWHERE " + standing + " <= " + strconv.Itoa(each) + " ORDER BY " + standing)
	return c, err
}

func asValues(values ...[]string) []string {
	named := slices.Concat(values...)
	for i := range named {
		named[i] += " AS " + hidden("value", i)
	}
	return named
}

func formatEach(columns schema.Columns, format func(schema.Column) string) []string {
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = format(column)
	}
	return values
}

func (w *write) nulled(columns schema.Columns) []string {
	return formatEach(columns, func(column schema.Column) string { return w.null(column.Type) })
}

func (w *write) mergedRows() string {
	columns := w.Target.Columns
	old := formatEach(columns, w.target)
	return w.changes(asValues(old, formatEach(columns, w.mergedValue())), slices.Concat(old, w.nulled(columns)))
}

// mergedValue returns what prints a column's new value, over the source joined to the marked target.
func (w *write) mergedValue() func(schema.Column) string {
	updates := w.updates()
	return func(column schema.Column) string {
		unmatched, matched := w.insertedValue(column), w.target(column)
		key := assigning(w.Merge.Keys, column)
		if key >= 0 && assigning(w.Assignments, column) < 0 {
			unmatched = "source." + w.key(key)
		}
		if at := assigning(updates, column); at >= 0 {
			matched = w.incoming(updates[at])
		}
		if matched == unmatched || key >= 0 && column.Collation == "" && unmatched == "source."+w.key(key) {
			return unmatched
		}
		return "CASE WHEN target." + targetRow + " IS NULL THEN " + unmatched + " ELSE " + matched + " END"
	}
}

func (w *write) loadedRows(old schema.Columns) string {
	selecting := func(rowAction Action, values ...[]string) string {
		return "SELECT " + rowAction.sql() + " AS " + action + ",\n  " + strings.Join(asValues(values...), ",\n  ") + "\nFROM "
	}
	query := selecting(Insert, w.nulled(old), formatEach(w.Target.Columns, w.insertedValue)) + w.typed() + " AS source"
	if from := w.removed(); from != "" {
		query += "\nUNION ALL\n" + selecting(Delete, formatEach(old, w.target), w.nulled(w.Target.Columns)) + from
	}
	return query
}

// Matched prints a query for the rows of a merge's target that its source would match.
func (p *Printer) Matched(r *relation.Relation, op *relation.Write) (string, error) {
	w := p.statement(r.Location).write(r.Node, op)
	return w.finish("SELECT " + join(w.Target.Columns, ", ", w.target) + "\nFROM " + w.Target.SQL + " AS target SEMI JOIN " + w.typed() + " AS source ON " + w.match())
}

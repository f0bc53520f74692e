package dialect

import (
	"fmt"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Span is some rows of a result.
type Span struct {
	Offset, Rows int64
	// Sort comes before the rows' own order, if it names a column.
	Sort relation.SortKey
	// FromEnd counts from the last row, and gives the rows last first.
	FromEnd bool
}

// Page prints a query for a span of a relation's rows. Rows that have no order are sorted by their columns.
func (p *Printer) Page(r *relation.Relation, span Span) (string, error) {
	s := p.statement(r.Location)
	keys := s.sortKeys(r, "")
	if span.Sort.Column != "" {
		keys = append(s.columnKeys(r, []relation.SortKey{span.Sort}), keys...)
	}
	if span.FromEnd {
		for i, key := range keys {
			keys[i] = sortKey{sql: key.sql, direction: !key.direction}
		}
	}
	return s.finish(fmt.Sprintf("SELECT %s\nFROM %s\nORDER BY %s\nLIMIT %d OFFSET %d",
		s.list(r.Columns), s.from(r, true), join(keys, ", ", sortKey.String), span.Rows, span.Offset))
}

// CountRows prints a query for the number of a relation's rows.
func (p *Printer) CountRows(r *relation.Relation) (string, error) {
	s := p.statement(r.Location)
	return s.finish("SELECT count(*) FROM " + s.from(r, false))
}

// Keep prints the DuckDB statement that puts a relation's first rows into a new table, in their order. A limit of 0 is none.
// The table's columns are numbered, since a field could hide DuckDB's rowid.
func (p *Printer) Keep(table string, r *relation.Relation, limit int) (string, error) {
	query, err := p.Select(r, limit)
	names := joinAt(r.Columns, ", ", func(i int, _ schema.Column) string { return hidden("field", i) })
	return "CREATE TABLE " + table + " (" + names + ") AS\n" + query, err
}

// Kept returns a relation for the rows that Keep has put into a table, from one index up to another.
func (p *Printer) Kept(table string, r *relation.Relation, from, to int64) *relation.Relation {
	kept := &relation.Relation{Node: r.Node, Columns: r.Columns, Order: relation.AsRead(), Op: &relation.Scan{}}
	fields := joinAt(r.Columns, ", ", func(i int, column schema.Column) string {
		return aliased(hidden("field", i), kept.Location.Flavor.QuoteIdentifier(column.Name))
	})
	p.Stored[kept] = Stored{Ordered: true, From: fmt.Sprintf("(SELECT %s, kept.rowid AS %s FROM %s AS kept WHERE kept.rowid >= %d AND kept.rowid < %d)",
		fields, OrderColumn(0), table, from, to)}
	return kept
}

// Own prints what a relation does to its inputs, whatever its node is called. name gives the inputs' FROM items.
// It is for telling relations apart, and is never run.
func Own(zone string, r *relation.Relation, name func(input *relation.Relation) string) string {
	p := &Printer{Zone: zone, Stored: map[*relation.Relation]Stored{}}
	for _, input := range r.Op.Inputs() {
		p.Stored[input] = Stored{From: name(input), Ordered: true}
	}
	sql, err := p.Contents(r.Derive("", r.Op), true)
	return fmt.Sprint(sql, r.Order, err)
}

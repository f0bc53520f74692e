package dialect

import (
	"fmt"
	"strconv"

	"mescla/engine/files"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// item prints the operation of a relation that is not stored, and returns the FROM item for its rows.
func (s *statement) item(r *relation.Relation, ordered bool) string {
	switch op := r.Op.(type) {
	case *relation.Scan:
		return op.Table.SQL
	case *relation.Query:
		return s.numbered(r, s.query(op), ordered)
	case *relation.File:
		if source, is := op.Source.(files.Numberer); is && ordered {
			if query, can := source.NumberedSQL(s.Printer.Zone, OrderColumn(0)); can {
				return s.define(r.Node, query)
			}
		}
		return s.numbered(r, op.Source.SQL(s.Printer.Zone), ordered)
	case *relation.Values:
		return s.define(r.Node, s.values(r, op, ordered))
	case *relation.Transfer, *relation.Materialize, *relation.Export, *relation.Expect:
		return s.from(op.Inputs()[0], ordered)
	case *relation.Project:
		return s.define(r.Node, s.project(r, op, ordered))
	case *relation.Filter:
		return s.define(r.Node, s.filter(r, op, ordered))
	case *relation.Sort:
		if !ordered {
			return s.from(op.Input, false)
		}
		return s.define(r.Node, s.sort(r, op))
	case *relation.Limit:
		return s.define(r.Node, s.limit(r, op, ordered))
	case *relation.Join:
		return s.define(r.Node, s.join(r, op, ordered))
	case *relation.Union:
		if op.Numbered && ordered {
			return s.define(r.Node, s.numberedUnion(r, op))
		}
		return s.define(r.Node, s.union(r, op, ordered))
	case *relation.Aggregate:
		return s.define(r.Node, s.aggregate(r, op, ordered))
	case *relation.Window:
		return s.define(r.Node, s.window(r, op, ordered))
	case *relation.Split:
		return s.define(r.Node, s.split(r, op, ordered))
	case *relation.Repeat:
		return s.define(r.Node, s.repeat(r, op, ordered))
	case *relation.Unpivot:
		return s.define(r.Node, s.unpivot(r, op, ordered))
	case *relation.Write:
		return s.define(r.Node, s.write(r.Node, op).outcome())
	}
	panic(fmt.Sprintf("no SQL for %T", r.Op))
}

func (s *statement) numberedUnion(r *relation.Relation, op *relation.Union) string {
	return joinAt(op.Parts, "\nUNION ALL\n", func(number int, part *relation.Relation) string {
		keys := []sortKey{{sql: strconv.Itoa(number + 1)}, {sql: "row_number() " + s.over(nil, s.sortKeys(part, "part."), "")}}
		return selecting(withOrder(s.quoted(r.Columns.Names()), keys, true)) + "\nFROM " + s.from(part, true) + " AS part"
	})
}

func (s *statement) values(r *relation.Relation, op *relation.Values, ordered bool) string {
	if len(op.Rows) == 0 { // VALUES needs a row
		return "SELECT " + nulls(s.Flavor, r.Columns) + s.carry(r, ordered) + "\nFROM (VALUES (1)) AS typed(" + OrderColumn(0) + ")\nWHERE FALSE"
	}
	text := schema.Of(schema.String)
	items := joinAt(r.Columns, ", ", func(i int, column schema.Column) string {
		cell := s.Cast("cell"+strconv.Itoa(i+1), text)
		switch column.Type.Kind {
		case schema.Timestamp:
			return s.RequireInstant(cell, column.Name) + " AS " + s.QuoteIdentifier(column.Name)
		case schema.Binary:
			conversion, _ := s.Convert(cell, text, column.Type)
			return conversion.SQL + " AS " + s.QuoteIdentifier(column.Name)
		}
		return s.Cast(cell, column.Type) + " AS " + s.QuoteIdentifier(column.Name)
	})
	tuples := joinAt(op.Rows, ",\n  ", func(number int, row []schema.Value) string {
		return "(" + strconv.Itoa(number+1) + ", " + join(row, ", ", func(value schema.Value) string {
			if value.Null {
				return "NULL"
			}
			return s.QuoteLiteral(value.Text)
		}) + ")"
	})
	cells := joinAt(r.Columns, ", ", func(i int, _ schema.Column) string { return "cell" + strconv.Itoa(i+1) })
	return "SELECT " + items + s.carry(r, ordered) + "\nFROM (VALUES\n  " + tuples + "\n) AS typed(" + OrderColumn(0) + ", " + cells + ")"
}

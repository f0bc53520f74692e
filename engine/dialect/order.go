package dialect

import (
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// OrderColumn names a hidden column that rows are sorted by.
func OrderColumn(index int) string { return hidden("order", index) }

// carry lists a relation's hidden order columns after others, if they are requested.
func (s *statement) carry(r *relation.Relation, ordered bool) string {
	if !ordered {
		return ""
	}
	return joinAt(r.Order, "", func(i int, _ relation.Direction) string { return ", " + OrderColumn(i) })
}

// A sortKey is a value that rows are sorted by.
type sortKey struct {
	sql       string
	direction relation.Direction
	// neverNull spares saying where NULL goes, which would keep DuckDB from its fastest plans.
	neverNull bool
}

func (k sortKey) String() string {
	if k.neverNull {
		return k.sql
	}
	if k.direction == relation.Descending {
		return k.sql + " DESC NULLS LAST"
	}
	return k.sql + " NULLS FIRST"
}

// sortKeys gives a relation's order. One that has none is sorted by its columns.
func (s *statement) sortKeys(r *relation.Relation, prefix string) []sortKey {
	var keys []sortKey
	numbers := len(r.Order) == 1 && s.keepsOrder(r)
	for i, direction := range r.Order {
		keys = append(keys, sortKey{prefix + OrderColumn(i), direction, numbers})
	}
	if len(r.Order) == 0 {
		for _, column := range r.Columns {
			keys = append(keys, sortKey{sql: s.sortable(prefix+s.QuoteIdentifier(column.Name), column.Type)})
		}
	}
	return keys
}

func (s *statement) orderBy(r *relation.Relation) string {
	return join(s.sortKeys(r, ""), ", ", sortKey.String)
}

// keepsOrder reports whether the engine returns a relation's rows in their order unasked, as DuckDB does
// for a plain scan. That spares a sort, and lets a preview stop at its first rows.
func (s *statement) keepsOrder(r *relation.Relation) bool {
	if _, stored := s.Stored[r]; stored || s.Flavor != sqltext.DuckDB {
		return false
	}
	switch op := r.Op.(type) {
	case *relation.Window:
		return s.streams(op)
	case *relation.File, *relation.Values, *relation.Query:
		return true
	case *relation.Transfer, *relation.Export, *relation.Expect, *relation.Project, *relation.Filter, *relation.Limit, *relation.Split, *relation.Repeat, *relation.Unpivot:
		return s.keepsOrder(r.Op.Inputs()[0])
	}
	return false
}

// numbered adds the order in which a query's rows arrive.
func (s *statement) numbered(r *relation.Relation, query string, ordered bool) string {
	rows := s.define(r.Node, query)
	if !ordered {
		return rows
	}
	number := "row_number() OVER ()"
	if s.Flavor == sqltext.Databricks {
		number = "monotonically_increasing_id()"
	}
	return s.define(r.Node+" numbered", "SELECT *, "+number+" AS "+OrderColumn(0)+" FROM "+rows)
}

func (s *statement) null(t schema.Type) string { return s.Cast("NULL", t) }

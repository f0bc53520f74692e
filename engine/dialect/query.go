package dialect

import (
	"slices"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// naming prints the WITH clause that gives a user's query its tables. The first is also called input.
func naming(flavor sqltext.Flavor, tables []relation.Named, rows func(*relation.Relation) string) string {
	if len(tables) == 0 {
		return ""
	}
	if !slices.ContainsFunc(tables, func(table relation.Named) bool { return strings.EqualFold(table.Name, "input") }) {
		tables = append(slices.Clone(tables), relation.Named{Name: "input", Rows: tables[0].Rows})
	}
	return "WITH " + join(tables, ",\n  ", func(table relation.Named) string {
		return flavor.QuoteIdentifier(table.Name) + " AS (" + rows(table.Rows) + ")"
	}) + "\n"
}

// StandIns prints a WITH clause whose tables have the columns of the real ones, and read nothing.
func StandIns(flavor sqltext.Flavor, tables []relation.Named) string {
	return naming(flavor, tables, func(r *relation.Relation) string { return "SELECT " + nulls(flavor, r.Columns) })
}

// nulls lists a NULL of each column's type, under its name.
func nulls(flavor sqltext.Flavor, columns schema.Columns) string {
	return join(columns, ", ", func(c schema.Column) string {
		return flavor.Cast("NULL", c.Type) + " AS " + flavor.QuoteIdentifier(c.Name)
	})
}

func (s *statement) query(op *relation.Query) string {
	if len(op.Tables) == 0 {
		return op.SQL
	}
	with := naming(s.Flavor, op.Tables, func(r *relation.Relation) string { return "SELECT " + s.list(r.Columns) + " FROM " + s.from(r, false) })
	return with + "SELECT * FROM (\n" + s.indent(op.SQL) + "\n) AS own"
}

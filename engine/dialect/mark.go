package dialect

import (
	"slices"
	"strings"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// markProperty holds a table's mark on Databricks, where people edit comments. DuckDB has only the comment.
const markProperty = "'mescla.output'"

// Mark changes the one of a script's statements that creates a table, so that the table gets a mark in the same atomic step.
// It reports whether there is such a statement.
func Mark(statements []string, flavor sqltext.Flavor, table schema.Table, mark string) bool {
	head := "TABLE " + table.SQL + TableOptions(flavor, table.Columns)
	at := slices.IndexFunc(statements, func(sql string) bool {
		return strings.HasPrefix(sql, "CREATE "+head) || strings.HasPrefix(sql, "CREATE OR REPLACE "+head)
	})
	property := markProperty + " = " + flavor.QuoteLiteral(mark) + ")"
	switch open, hasProperties := strings.CutSuffix(head, ")"); {
	case at < 0:
	case flavor == sqltext.DuckDB: // whose script is one transaction
		statements[at] += ";\nCOMMENT ON TABLE " + table.SQL + " IS " + flavor.QuoteLiteral(mark)
	case hasProperties:
		statements[at] = strings.Replace(statements[at], head, open+", "+property, 1)
	default:
		statements[at] = strings.Replace(statements[at], head, head+" TBLPROPERTIES ("+property, 1)
	}
	return at >= 0
}

// MarkQuery prints a statement whose last column holds a table's mark, if it has one.
func MarkQuery(flavor sqltext.Flavor, table schema.Table) string {
	if flavor == sqltext.Databricks {
		return "SHOW TBLPROPERTIES " + table.SQL + " (" + markProperty + ")"
	}
	stored, _ := schema.ParseTableName(table.SQL) // a quoted path of three names
	same := func(column, name string) string {
		return "lower(" + column + ") = lower(" + flavor.QuoteLiteral(name) + ")"
	}
	return "SELECT comment FROM duckdb_tables() WHERE " + same("database_name", stored.Catalog) + " AND " + same("schema_name", stored.Schema) +
		" AND " + same("table_name", stored.Table)
}

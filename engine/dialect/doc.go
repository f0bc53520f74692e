// Package dialect prints relations as SQL, for DuckDB and for Databricks.
//
// A [Printer] turns all that a relation reads into one statement, with a CTE
// for each node. It stops at relations that are already [Stored] in a table.
// For a write it prints three things from the same parts: the [Guards] that
// may reject it, the [Script] that applies it, and a query for the table as it
// would be afterwards.
package dialect

// Package duckdb is the embedded engine, DuckDB.
//
// A [Desktop] is an in-memory database that lasts for one operation. It reads
// files, and attaches the [Database] files that stand in for a Unity Catalog.
// DuckDB locks such a file for one process, so a Desktop holds it no longer
// than it lives, and waits its turn when somebody else has it.
package duckdb

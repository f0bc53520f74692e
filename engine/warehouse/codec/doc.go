// Package codec carries values exactly between DuckDB and Databricks.
//
// Drivers and Parquet readers disagree about old dates, zones, bytes and nested
// values, so none of those travels as itself. [Pack] prints a value as a plain
// one: a date as its days since 1970, a time stamp as microseconds, bytes as
// hexadecimal, and a list, map or struct as JSON of such values. [Unpack] prints
// the way back on the other engine, from the plain value or from its text.
// [Translate] says which type a column has there.
package codec

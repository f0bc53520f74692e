// Package schema describes data without holding much of it: a [Type] as
// Databricks formats it, the [Columns] of a wire, a [Table] in a warehouse, and
// a [Value] as a person reads it.
package schema

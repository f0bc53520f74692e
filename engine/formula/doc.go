// Package formula is the formula language: Databricks SQL expressions, with
// ANSI mode on, that give one answer on Databricks and on the local engine.
//
// [Compile] reads a formula in a [Scope] and returns a typed [Expr], or an
// [Error] that points at the fault. [Field], [Literal], [Cast] and [Call] build
// an Expr without text. [Expr.SQL] prints it for an engine, or rejects where
// DuckDB cannot give Spark's answer. [Tokens] and [Functions] serve the editor.
//
// Typing happens while parsing, and makes every conversion explicit. An Expr is
// a tree of SQL templates, one for each engine, in which $1, $2... stand for
// the arguments. A user's text never enters a template: it is always an
// argument. The printer binds an argument that a template uses several times.
//
// Both engines run in UTC. The scope's zone is applied by turning an instant
// into a wall clock reading and back, in the SQL of both.
package formula

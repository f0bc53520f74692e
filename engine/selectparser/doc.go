// Package selectparser reads a SELECT into its clauses. It leaves the expressions as text, for package formula.
//
// The text of a SELECT that is read here never reaches a database: package tool builds relations from the clauses.
// So it can name only the tables that its caller offers, and means the same on every engine.
package selectparser

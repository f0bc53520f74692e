// Package relation is the typed relational form that a flow compiles to.
//
// A [Relation] is a table-valued expression: its columns, the [Place] where its
// rows live, whether they have an order, and the [Op] that makes them. Tools
// build relations, and package dialect prints them as SQL. Relations are
// shared between consumers and never change.
package relation

package selectparser

import "mescla/engine/relation"

// Select is one SELECT. Its expressions are formula text.
type Select struct {
	Distinct bool
	Items    []Item
	From     Table
	Joins    []Join
	Where    string
	GroupBy  []Term
	Having   string
	OrderBy  []Key
	// Limit is NoLimit if there is none.
	Limit int
}

// NoLimit is the Limit of a SELECT that gives all of its rows.
const NoLimit = -1

// Term is an expression.
type Term struct {
	Text string
	// Table and Field are set if it is only a field's name.
	Table, Field string
	// Position is set if it is only a whole number.
	Position *int
}

// Item is one entry of the SELECT list. Star stands for every field, or for those of its Table.
type Item struct {
	Term
	Star  bool
	Alias string
}

// Table is a name, or a SELECT in parentheses. Alias is what its fields are qualified with.
type Table struct {
	Name   string
	Select *Select
	Alias  string
}

// Join adds a table. With neither On nor Using, it gives every pair of rows.
type Join struct {
	Table
	Kind  relation.JoinKind
	On    string
	Using []string
}

// Key is one entry of ORDER BY.
type Key struct {
	Term
	Direction relation.Direction
	// NullsMoved says that NULL is to be greater than any value.
	NullsMoved bool
}

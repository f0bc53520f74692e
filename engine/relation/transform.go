package relation

import (
	"mescla/engine/formula"
	"mescla/engine/schema"
)

// Project computes each of the relation's columns from a row of its input. It keeps the order.
type Project struct {
	Unary
	Items []formula.Expr
}

// Filter keeps the rows that meet a condition or, if Rest is set, all the others. It keeps the order.
type Filter struct {
	Unary
	Condition formula.Expr
	Rest      bool
}

// SortKey is a column that rows are sorted by.
type SortKey struct {
	Column    string
	Direction Direction
}

// Sort orders rows by keys, and then as they were.
type Sort struct {
	Unary
	Keys []SortKey
}

// Limit keeps the first rows.
type Limit struct {
	Unary
	Rows int
}

// JoinKind says which rows a join gives.
type JoinKind int

// The kinds. With no keys, every row matches every other.
const (
	Inner JoinKind = iota
	LeftOuter
	RightOuter
	FullOuter
	LeftOnly // the left rows that match none, and only their columns
)

// Join pairs rows whose keys are equal, ordered by the left and then the right. Its columns are
// the left's and then the right's, under the relation's names.
type Join struct {
	Left, Right *Relation
	Kind        JoinKind
	Keys        [][2]formula.Expr // over the left and the right
	// NullsMatch has a NULL key equal another.
	NullsMatch bool
	// Condition, over the relation's own columns, takes the place of Keys.
	Condition *formula.Expr
}

// Inputs implements Op.
func (j *Join) Inputs() []*Relation { return []*Relation{j.Left, j.Right} }

// Union is the rows of one relation after another's. All have the same columns.
type Union struct {
	Parts []*Relation
	// Numbered says that the order has two keys, the part's number and the row's within it, and not those of every part.
	Numbered bool
}

// Inputs implements Op.
func (u *Union) Inputs() []*Relation { return u.Parts }

// Function reduces a group of values to one, or looks from a row at others of its group.
type Function int

// The functions. Those up to Concatenate aggregate, and those from RowNumber work over a window.
const (
	CountRows Function = iota // over a window, those of the whole group
	CountValues
	CountDistinct
	Sum // over a window, up to the row
	Average
	Min
	Max
	Median
	Deviation
	First
	Last
	Concatenate
	RowNumber
	Rank
	DenseRank
	Earlier
	Later
	FillDown
)

// Call applies a function to a column. Its type is that of the relation's column which it makes.
type Call struct {
	Function  Function
	Column    string
	Distance  int    // of Earlier and Later
	Separator string // of Concatenate
}

// Aggregate gives a row for each group, ordered by the groups: their columns, and then the calls.
type Aggregate struct {
	Unary
	Groups []string
	Calls  []Call
}

// Window adds a column for each call. Within a group, rows are taken by the keys and then in their order, which is kept.
// If the relation's order has one key more than its input's, that is the row's number in its group.
type Window struct {
	Unary
	Groups []string
	Keys   []SortKey
	Calls  []Call
}

// Split adds a last column, and repeats a row for each piece of a text. NULL is one piece.
type Split struct {
	Unary
	Text      formula.Expr
	Separator string
}

// Repeat gives each row a number of times, which is never NULL. A last column numbers the copies from 0.
type Repeat struct {
	Unary
	Times formula.Expr
}

// Unpivot repeats each row for each of the named columns, which have one type. It gives the kept columns, the name and the value.
type Unpivot struct {
	Unary
	Kept, Turned []string
}

// Expect passes its input on. A run stops before any write if a rule is broken.
type Expect struct {
	Input *Relation
	Rules []Rule
}

// Inputs implements Op.
func (e *Expect) Inputs() []*Relation {
	inputs := []*Relation{e.Input}
	for _, rule := range e.Rules {
		inputs = append(inputs, rule.Violations)
	}
	return inputs
}

// Rule is broken if Breaches has a row.
type Rule struct {
	Violations *Relation
	// Text says what was expected.
	Text string
	// Part, if it is set, says which part of that a row of Breaches fails.
	Part func(row []schema.Value) string
}

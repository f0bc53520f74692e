package relation

import (
	"mescla/engine/files"
	"mescla/engine/schema"
)

// Op makes a relation's rows.
type Op interface {
	Inputs() []*Relation
}

type leaf struct{}

func (leaf) Inputs() []*Relation { return nil }

// Unary is the input of an operation that has one.
type Unary struct{ Input *Relation }

// Inputs implements Op.
func (u Unary) Inputs() []*Relation { return []*Relation{u.Input} }

// Scan reads a warehouse table.
type Scan struct {
	leaf
	Table schema.Table
}

// Query is a user's own SELECT, which its warehouse has made safe to stand in brackets.
type Query struct {
	SQL string
	// Tables are the relations that it can read by name.
	Tables []Named
}

// Named is a relation under a name.
type Named struct {
	Name string
	Rows *Relation
}

// Inputs implements Op.
func (q *Query) Inputs() []*Relation {
	inputs := make([]*Relation, len(q.Tables))
	for i, table := range q.Tables {
		inputs[i] = table.Rows
	}
	return inputs
}

// File reads a file.
type File struct {
	leaf
	Source files.Source
}

// Values are typed-in rows. Each value fits its column.
type Values struct {
	leaf
	Rows [][]schema.Value
}

// Transfer carries rows to the relation's location.
type Transfer struct{ Unary }

// Materialize computes its input once, so that every reader sees the same rows.
type Materialize struct{ Unary }

// Export writes its input to a file.
type Export struct {
	Unary
	Destination files.Destination
}

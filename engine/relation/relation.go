package relation

import (
	"slices"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Reserved begins the names of the columns that Mescla adds for its own use.
const Reserved = "_mescla_"

// Location is where rows live. The zero Place is the embedded engine.
type Location struct {
	Connection string
	Flavor     sqltext.Flavor
}

// InDB reports whether the location is a warehouse.
func (p Location) InDB() bool { return p.Connection != "" }

// Remote reports whether rows must travel between the location and the embedded engine.
func (p Location) Remote() bool { return p.Flavor != sqltext.DuckDB }

// Relation is rows of typed columns.
type Relation struct {
	Node     string // that made it
	Location Location
	Columns  schema.Columns
	// Order has one direction for each hidden column that the rows are sorted by. It is empty if they have no order.
	Order []Direction
	Op    Op
}

// Direction is that of one sort key. NULL is less than any value.
type Direction bool

// The directions.
const (
	Ascending  Direction = false
	Descending Direction = true
)

// AsRead is the order of rows that are numbered as they arrive.
func AsRead() []Direction { return []Direction{Ascending} }

// FullOrder is the relation's order or, if it has none, that of its columns.
func (r *Relation) FullOrder() []Direction {
	if len(r.Order) == 0 {
		return make([]Direction, len(r.Columns))
	}
	return slices.Clone(r.Order)
}

// ExceedsSortKeyLimit reports whether the order has so many keys that numbering the rows costs less than carrying those.
// Each branch that joins again doubles them. A warehouse numbers rows on one machine, and so carries more.
func (r *Relation) ExceedsSortKeyLimit() bool {
	most := 64 + 4*len(r.Columns)
	if r.Location.Remote() {
		most *= 10
	}
	return len(r.Order) > most
}

// Renumbered returns the rows of some parts, which have the relation's columns, in an order that has two keys.
func (r *Relation) Renumbered(parts []*Relation) *Relation {
	numbered := r.Derive(r.Node, &Union{Parts: parts, Numbered: true})
	numbered.Order = []Direction{Ascending, Ascending}
	return numbered
}

// Materialized returns the same rows, computed once.
func (r *Relation) Materialized() *Relation {
	return r.Derive(r.Node, &Materialize{Unary: Unary{Input: r}})
}

// Derive returns a relation with the same location, columns and order, made by another operation.
func (r *Relation) Derive(node string, op Op) *Relation {
	return &Relation{Node: node, Location: r.Location, Columns: r.Columns, Order: r.Order, Op: op}
}

// Walk visits a relation and all that it reads, each once, inputs first.
func (r *Relation) Walk(visit func(*Relation)) {
	r.WalkUntil(func(*Relation) bool { return false }, visit)
}

// WalkUntil is Walk, but it neither visits nor looks behind a relation at which stop is true.
func (r *Relation) WalkUntil(stop func(*Relation) bool, visit func(*Relation)) {
	seen := map[*Relation]bool{}
	var walk func(*Relation)
	walk = func(r *Relation) {
		if !seen[r] && !stop(r) {
			seen[r] = true
			for _, input := range r.Op.Inputs() {
				walk(input)
			}
			visit(r)
		}
	}
	walk(r)
}

// Is reports whether a relation is made by an operation of type O.
func Is[O Op](r *Relation) bool {
	_, is := r.Op.(O)
	return is
}

// Contains reports whether a relation or anything that it reads is made by an operation of type O.
func Contains[O Op](r *Relation) bool {
	found := false
	r.Walk(func(r *Relation) { found = found || Is[O](r) })
	return found
}

// Reads reports whether a relation is another, or is made from it.
func (r *Relation) Reads(other *Relation) bool {
	found := false
	r.Walk(func(r *Relation) { found = found || r == other })
	return found
}

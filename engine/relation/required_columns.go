package relation

import (
	"slices"

	"mescla/engine/formula"
	"mescla/engine/sqltext"
)

// RequiredColumns holds, for each relation, whether anything reads each of its columns. It may say so of one that nothing reads.
type RequiredColumns map[*Relation][]bool

// FindRequiredColumns returns what is read in order to make all the columns of some relations.
func FindRequiredColumns(roots []*Relation) RequiredColumns {
	d, sorted := newRequiredColumns(roots...)
	for _, root := range roots {
		d.all(root)
	}
	for _, r := range slices.Backward(sorted) {
		d.pass(r)
		d.passUnused(r)
	}
	return d
}

// FindLineage returns the columns on which the values and the rows of some columns of root depend.
func FindLineage(root *Relation, columns []string) RequiredColumns {
	d, sorted := newRequiredColumns(root)
	d.named(root, columns...)
	for _, r := range slices.Backward(sorted) {
		d.pass(r)
	}
	return d
}

// newRequiredColumns returns a demand for nothing, and the relations behind roots, inputs first.
func newRequiredColumns(roots ...*Relation) (d RequiredColumns, sorted []*Relation) {
	d = RequiredColumns{}
	for _, root := range roots {
		root.WalkUntil(func(r *Relation) bool { return d[r] != nil }, func(r *Relation) {
			sorted, d[r] = append(sorted, r), make([]bool, len(r.Columns))
		})
	}
	return d, sorted
}

func (d RequiredColumns) all(r *Relation) {
	for i := range d[r] {
		d[r][i] = true
	}
}

func (d RequiredColumns) named(r *Relation, names ...string) {
	for _, name := range names {
		if at := r.Columns.Index(name); at >= 0 {
			d[r][at] = true
		}
	}
}

// through passes on the demand for the columns of r, from a position on, that are an input's.
func (d RequiredColumns) through(r *Relation, from int, input *Relation) {
	for i := range min(len(d[input]), max(len(d[r])-from, 0)) {
		d[input][i] = d[input][i] || d[r][from+i]
	}
}

// pass adds what the demanded columns of r depend on.
func (d RequiredColumns) pass(r *Relation) {
	switch op := r.Op.(type) {
	case *Project:
		for i, item := range op.Items {
			if d[r][i] {
				d.named(op.Input, item.Fields()...)
			}
		}
	case *Filter:
		d.through(r, 0, op.Input)
		d.named(op.Input, op.Condition.Fields()...)
	case *Limit:
		d.through(r, 0, op.Input)
	case *Sort:
		d.through(r, 0, op.Input)
		d.sorting(op.Input, op.Keys)
	case *Join:
		d.through(r, 0, op.Left)
		d.through(r, len(op.Left.Columns), op.Right)
		for _, pair := range op.Keys {
			d.named(op.Left, pair[0].Fields()...)
			d.named(op.Right, pair[1].Fields()...)
		}
		if op.Condition != nil {
			d.allInputs(r)
		}
	case *Aggregate:
		d.calling(op.Input, op.Groups, op.Calls)
	case *Window:
		d.through(r, 0, op.Input)
		d.sorting(op.Input, op.Keys)
		d.calling(op.Input, op.Groups, op.Calls)
	case *Transfer, *Materialize, *Union:
		for _, input := range op.Inputs() {
			d.through(r, 0, input)
		}
	case *Expect:
		d.through(r, 0, op.Input)
	default:
		d.allInputs(r)
	}
}

func (d RequiredColumns) allInputs(r *Relation) {
	for _, input := range r.Op.Inputs() {
		d.all(input)
	}
}

// passUnused adds what the SQL of r may read although no demanded column depends on it.
func (d RequiredColumns) passUnused(r *Relation) {
	switch op := r.Op.(type) {
	case *Project:
		for _, item := range op.Items {
			if !isField(item) {
				d.named(op.Input, item.Fields()...)
			}
		}
	case *Transfer:
		if r.Location.Flavor != op.Input.Location.Flavor {
			d.all(op.Input)
		}
	case *Materialize, *Union, *Expect:
		d.allInputs(r)
	}
	for _, input := range r.Op.Inputs() {
		if len(input.Order) == 0 { // its ties are broken by its columns
			d.all(input)
		}
	}
}

func (d RequiredColumns) sorting(input *Relation, keys []SortKey) {
	for _, key := range keys {
		d.named(input, key.Column)
	}
}

func (d RequiredColumns) calling(input *Relation, groups []string, calls []Call) {
	d.named(input, groups...)
	for _, call := range calls {
		d.named(input, call.Column)
	}
}

func isField(e formula.Expr) bool {
	sql, _ := e.SQL(sqltext.DuckDB, func(string) string { return "field" })
	return sql == "field"
}

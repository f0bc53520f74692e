package engine

import "mescla/engine/relation"

// maxRelations is how many a local statement computes before its rows are stored. DuckDB rejects 1,000 CTEs,
// and one more node may join two such statements, with and without their order.
const maxRelations = 200

// countCTEs counts the relations that a statement computes for one.
func countCTEs(r *relation.Relation) (bulk int) {
	r.WalkUntil(relation.Is[*relation.Materialize], func(*relation.Relation) { bulk++ })
	return bulk
}

// limitStatementSize returns a relation with the same rows, whose statement stays small however large the flow is.
func limitStatementSize(r *relation.Relation) *relation.Relation {
	switch r.Op.(type) {
	case *relation.Write, *relation.Export, *relation.Expect, *relation.Transfer, *relation.Materialize: // which are known by their operation
		return r
	}
	if r.ExceedsSortKeyLimit() {
		r = r.Renumbered(partsOf(r))
	}
	if r.Location.Remote() || countCTEs(r) <= maxRelations {
		return r
	}
	if parts := partsOf(r); len(parts) > 2 {
		half := len(parts) / 2
		r = r.Renumbered([]*relation.Relation{limitStatementSize(r.Renumbered(parts[:half])), limitStatementSize(r.Renumbered(parts[half:]))})
	}
	return r.Materialized()
}

// partsOf returns the relations whose rows, one after another, are those of one.
func partsOf(r *relation.Relation) []*relation.Relation {
	if union, is := r.Op.(*relation.Union); is {
		return union.Parts
	}
	return []*relation.Relation{r}
}

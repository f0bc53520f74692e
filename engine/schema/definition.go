package schema

import "slices"

// Definition is what a table declares beyond its columns' names and types, as far as its catalog shows.
type Definition struct {
	NotNull    []string
	MaxLengths []MaxLength
	Checks     []Check
	// UniqueKeys lists the columns of each primary key, unique constraint and unique index.
	UniqueKeys [][]string
	// Clauses name, in SQL's words, all that replacing the table would drop.
	Clauses []string
}

// MaxLength is the n of a VARCHAR(n) or CHAR(n) column.
type MaxLength struct {
	Column     string
	Characters int
}

// Check is a CHECK constraint.
type Check struct {
	// Text is the condition as the catalog shows it.
	Text string
	// SQL is that condition in the SQL of the table's engine.
	SQL string
	// RejectsNull says that a row fails if the condition is NULL, as in Delta Lake.
	RejectsNull bool
	// Columns are at least those that it reads.
	Columns []string
}

// AddClause adds a clause that is not yet listed.
func (d *Definition) AddClause(clause string) {
	if !slices.Contains(d.Clauses, clause) {
		d.Clauses = append(slices.Clip(d.Clauses), clause)
	}
}

// AddColumnClauses adds the defaults, computations and collations of columns.
func (d *Definition) AddColumnClauses(columns Columns) {
	for _, column := range columns {
		switch {
		case column.Generated || column.Identity:
			d.AddClause(column.Name + " GENERATED")
		case column.Default != "":
			d.AddClause(column.Name + " DEFAULT")
		}
		if column.Collation != "" {
			d.AddClause(column.Name + " COLLATE")
		}
	}
}

// OwnerTagPattern matches the tag that marks a table as a transform's output. It is no part of a definition.
const OwnerTagPattern = `mescla-[0-9a-f]{16}`

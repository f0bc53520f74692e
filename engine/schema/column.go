package schema

import (
	"slices"
	"strings"
)

// Column is one field of a wire or a table.
type Column struct {
	Name string
	Type Type

	// Inferred says that the type was guessed from a file's text, so a new table gets a roomier one.
	Inferred bool
	// PreferZstd says that a large file's sample hardly repeats a value of the column, or that a sample has a long text.
	// It bears only on how a new table stores it.
	PreferZstd bool
	// Irregularity is what is wrong with text whose type the user has not confirmed.
	Irregularity Irregularity
	// InlinedReferenceCount is how many references to stored columns the column's formula would have, with the earlier formulas written into it.
	InlinedReferenceCount int

	// Default is the SQL of a table column's default value, if it has one.
	Default string
	// OpaqueDefault says that only the write itself may compute the default, as with a sequence's next value.
	OpaqueDefault bool
	// Collation is the SQL name of the rule by which a table's column compares text, if it has one.
	Collation string
	// Generated says that the table computes the column, and no write may set it.
	Generated bool
	// Identity says that the table numbers the column, and no update may change it.
	Identity bool
}

// Irregularity is a reason why text may not compare as the user expects.
type Irregularity uint8

// The irregularities.
const (
	RegularText Irregularity = iota
	PaddedText               // it has invisible differences, such as spaces around it
	MixedText                // it is text only because its values have several types
)

// MaxColumns is how many fields a wire may have. It is the width of an Excel sheet.
const MaxColumns = 16_384

// Columns are the fields of a wire or a table, in order. Their names match without regard to case.
type Columns []Column

// Index returns the position of the named column, or -1.
func (c Columns) Index(name string) int {
	return slices.IndexFunc(c, func(column Column) bool { return strings.EqualFold(column.Name, name) })
}

// Find returns the named column.
func (c Columns) Find(name string) (Column, bool) {
	if i := c.Index(name); i >= 0 {
		return c[i], true
	}
	return Column{}, false
}

// Names returns the columns' names.
func (c Columns) Names() []string {
	names := make([]string, len(c))
	for i, column := range c {
		names[i] = column.Name
	}
	return names
}

package tool

import (
	"fmt"

	"mescla/engine/formula"
	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// Hazard is a warning about a node's rows that the user must resolve in a setting before they are written.
type Hazard struct {
	Kind HazardKind
	// Err says what may be wrong, and which setting resolves it.
	Err error
	// Columns are those of the node that the kinds about columns concern.
	Columns []string
}

// HazardKind says which writes a hazard stops.
type HazardKind uint8

// The kinds.
const (
	// UnreliableRows stops every write of a table or a file.
	UnreliableRows HazardKind = iota
	// UnreliableValues stops every write of a table.
	UnreliableValues
	// RejectedRows stops every write if the node's second output is unwired, and else those that remove what the source lacks.
	// A write that also reads that output goes ahead.
	RejectedRows
	// ColumnMissingFromFile stops a write that uses the column, unless it creates a table or a file, which gets all columns.
	ColumnMissingFromFile
	// ColumnMissingFromInput stops a write that uses the column and can update or delete a row.
	ColumnMissingFromInput
)

// CheckTextComparison warns of irregular text that a node compares, and stops the writes downstream.
func CheckTextComparison(env Env, column schema.Column, byOrder bool) {
	var err error
	switch {
	case column.Irregularity == schema.MixedText && byOrder:
		err = fmt.Errorf("column %q mixes text with numbers or dates, so it is ordered as text, and 9 comes after 10. Correct its values, or set its type in Input Data or with Select.", column.Name)
	case column.Irregularity == schema.PaddedText:
		err = fmt.Errorf("column %q is compared, and has values with stray spaces or separate accents. In Input Data, set its format to trimmed, or its type to string.", column.Name)
	default:
		return
	}
	env.Warn(err)
	env.AddHazard(Hazard{Kind: UnreliableRows, Err: err})
}

// removesCharacters matches the SQL of a formula that may have been written to remove stray characters.
var removesCharacters = lazy.Regexp(`(?:trim|replace|translate|regexp_extract|regexp_substr)\(`)

// inheritIrregularity returns what a text that is computed from irregular columns still has.
// nullif(version, 'n/a') is still ordered as text, and upper(code) keeps its spaces.
func inheritIrregularity(value formula.Expr, irregular schema.Columns) (inherited schema.Irregularity) {
	if len(irregular) == 0 || value.Type() != textType {
		return schema.RegularText
	}
	for _, name := range value.Fields() {
		column, _ := irregular.Find(name)
		inherited = max(inherited, column.Irregularity)
	}
	if inherited == schema.PaddedText && removesCharacters().MatchString(formatExpr(value)) {
		return schema.RegularText
	}
	return inherited
}

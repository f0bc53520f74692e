// Package harvest finds the English phrases in Go source, so that a test can hold the translations to them.
//
// It takes whatever reads like prose, wherever it stands, since a list of the functions that make messages would
// miss the next one. Pieces that are joined with + are one phrase, with %s for each that is not a literal.
package harvest

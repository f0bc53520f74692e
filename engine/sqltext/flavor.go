// Package sqltext is the one place where a name, a text or a type becomes SQL.
package sqltext

import (
	"strings"

	"mescla/engine/schema"
)

// Flavor is the SQL of one engine.
type Flavor uint8

// The engines.
const (
	DuckDB Flavor = iota
	Databricks
)

// QuoteIdentifier quotes an identifier.
func (f Flavor) QuoteIdentifier(name string) string {
	quote := `"`
	if f == Databricks {
		quote = "`"
	}
	return quote + strings.ReplaceAll(name, quote, quote+quote) + quote
}

// QuoteQualifiedName quotes a dotted identifier.
func (f Flavor) QuoteQualifiedName(parts ...string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = f.QuoteIdentifier(part)
	}
	return strings.Join(quoted, ".")
}

// Databricks reads a doubled quote as two literals side by side, and replaces ${variable} even inside a literal.
var databricksEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "${", `$\{`, "\x00", `\u0000`, "\n", `\n`, "\r", `\r`)

// QuoteLiteral prints a string expression whose value is exactly text.
func (f Flavor) QuoteLiteral(text string) string {
	if f == Databricks {
		return "'" + databricksEscapes.Replace(text) + "'"
	}
	literal := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	if strings.ContainsRune(text, 0) { // a statement reaches DuckDB as a C string
		return "(" + strings.ReplaceAll(literal, "\x00", "' || chr(0) || '") + ")"
	}
	return literal
}

var duckDBTypes = map[schema.Kind]string{
	schema.Void: "VARCHAR", schema.Int: "INTEGER", schema.String: "VARCHAR", schema.Binary: "BLOB",
	schema.Timestamp: "TIMESTAMPTZ", schema.TimestampNTZ: "TIMESTAMP",
}

// Type prints a type. An Other type has a meaning only in the engine that it came from.
func (f Flavor) Type(t schema.Type) string {
	if t.Kind == schema.Other {
		return t.Native
	}
	if name, differs := duckDBTypes[t.Kind]; differs && f == DuckDB {
		return name
	}
	return strings.ToUpper(t.String())
}

// Cast prints the engine's own cast, whose rules differ between engines.
func (f Flavor) Cast(expression string, to schema.Type) string {
	return "CAST(" + expression + " AS " + f.Type(to) + ")"
}

// TryCast prints the engine's own cast that gives NULL where Cast would fail.
func (f Flavor) TryCast(expression string, to schema.Type) string {
	return "TRY_" + f.Cast(expression, to)
}

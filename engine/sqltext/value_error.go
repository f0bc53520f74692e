package sqltext

import "strings"

// ValuePlaceholder marks where ValueError puts the value. A name that is printed with %q cannot contain it.
const ValuePlaceholder = "\x00"

// ValueError prints an expression that fails with a message, in which a value's text replaces ValuePlaceholder.
func (f Flavor) ValueError(message, value string) string {
	before, after, _ := strings.Cut(message, ValuePlaceholder)
	return f.RaiseError(f.QuoteLiteral(before), "CAST("+value+" AS STRING)", f.QuoteLiteral(after))
}

// RaiseError prints an expression that fails. Its message is the concatenation of parts, which are SQL.
func (f Flavor) RaiseError(parts ...string) string {
	function := "error"
	if f == Databricks {
		function = "raise_error"
	}
	return function + "(concat(" + strings.Join(parts, ", ") + "))"
}

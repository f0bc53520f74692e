// Package parameter is the named values of a flow, and the references to them.
//
// A flow defines each [Parameter]. One operation turns those into [Values]. A text refers to one as $$name or
// $${name}, and $$$$ stands for $$. [Values.Text], [Values.Table] and [Values.SQL] replace the references in one
// pass, each by the rules of its kind of text, so that a value is always data. Formulas read values as they are parsed.
package parameter

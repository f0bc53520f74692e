// Package expression translates Alteryx's formulas and field types into Mescla formulas that mean the same.
//
// [Parse] makes a [Node], a [Scope] translates that into a [Value], and [Value.As] gives what a field of a [Type] would
// then hold. Whatever cannot be translated faithfully is rejected: the functions here panic with a [Refusal], which
// [Catch] returns. Where only some values are in doubt, the formula stops the flow at a row that has one.
package expression

// Package i18n puts the designer's English into the user's language.
//
// The designer's own labels pass through [Text] and [Format]. The engine and the store know only English, so what they
// say arrives as a finished text: [Message] finds the formats that made it, and fills their translations.
//
// A translation refers to the verbs of its English by their order, and says what each holds:
//
//	{1}   the user's own text, such as a name or a value, which is never changed
//	{+1}  a message or a phrase, translated in turn; a lone word is taken for a name
//	{!1}  a label, such as a tool's title
//	{#1}  a count, whose thousands are set apart in the language's way
//
// In English, every function returns at once with what it was given.
package i18n

package formula

import (
	"strings"
	"time"
	"unicode/utf8"

	"mescla/engine/lazy"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// The limits of a formula.
const (
	MaxLength = 65536 // bytes
	MaxDepth  = 64    // operators, calls and parentheses inside one another
)

// Scope is what a formula can see.
type Scope struct {
	Columns schema.Columns
	// Zone is the IANA time zone in which time stamps are read and shown. Empty is UTC.
	Zone string
	// Now is the value of now() and current_date(), fixed for a run. If zero, it is the time of compiling.
	Now time.Time
	// Parameters are what references stand for. If nil, $$ in a string is plain text.
	Parameters *parameter.Values
	// Tolerate, if it is set, is told of each value that does not fit its context, and the formula compiles all the same.
	Tolerate func(mismatch error)
	// OnTextComparison, if it is set, is told of each text column that is compared as it is, and whether by its order.
	OnTextComparison func(column schema.Column, byOrder bool)
	// Clause is set for a formula inside a SELECT. Columns then serve only to suggest a name.
	Clause Clause
}

// Compile parses and types a formula. Its error is an *Error.
func Compile(text string, scope Scope) (Expr, error) {
	return scope.build(func(s Scope) Expr { return parse(text, s) })
}

// CompileCondition compiles a formula that must be true, false or NULL.
func CompileCondition(text string, scope Scope) (Expr, error) {
	return scope.build(func(s Scope) Expr { return s.condition(parse(text, s)) })
}

// Cast returns CAST(e AS to).
func Cast(e Expr, to schema.Type, scope Scope) (Expr, error) {
	return scope.build(func(s Scope) Expr { return s.cast(e, to) })
}

// TryCast returns TRY_CAST(e AS to), which is NULL where Cast would fail for a row.
func TryCast(e Expr, to schema.Type, scope Scope) (Expr, error) {
	return scope.build(func(s Scope) Expr { return s.convert(e, to, true) })
}

// Call applies a function of [Functions] or an operator, in any case:
//
//	= <> < <= > >= <=> + - * / % DIV || & | ^ LIKE ILIKE RLIKE   two arguments (- and + also take one)
//	NOT, IS NULL, IS NOT NULL, ~                                  one
//	AND, OR                                                       one or more
//	IN                                                            the value, then the list
//	BETWEEN                                                       the value, low and high
//	CASE                                                          condition, result, ... and perhaps the ELSE
//
// A unit such as timestampdiff's is passed as a string Literal.
func Call(name string, scope Scope, args ...Expr) (Expr, error) {
	return scope.build(func(s Scope) Expr { return s.apply(name, sourceSpan{}, args...) })
}

func (s Scope) build(build func(Scope) Expr) (Expr, error) {
	if s.Now.IsZero() {
		s.Now = time.Now()
	}
	return catching(func() Expr {
		if _, known := zoneNamed(s.Zone); s.Zone != "" && !known {
			sourceSpan{}.fail("The flow's time zone %q is not known. Use a name such as America/Sao_Paulo", s.Zone)
		}
		e := build(s)
		e.requireValue()
		return e
	})
}

func parse(text string, scope Scope) Expr {
	if len(text) > MaxLength {
		sourceSpan{MaxLength, len(text)}.fail("The formula is longer than %d bytes. Split it into several", MaxLength)
	}
	if !utf8.ValidString(text) {
		sourceSpan{0, len(text)}.fail("The formula is not valid UTF-8. Save the flow as UTF-8")
	}
	return newParser(text, scope).formula()
}

var plainName = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_]*$`)

// QuoteField returns the source text that refers to a field.
func QuoteField(name string) string {
	if plainName().MatchString(name) && !keywords[strings.ToUpper(name)] {
		return name
	}
	return sqltext.Databricks.QuoteIdentifier(name)
}

// QuoteText returns the source text of a string, in which nothing is a reference.
func QuoteText(text string) string {
	source := sqltext.Databricks.QuoteLiteral(text)
	if strings.Contains(text, parameter.Mark) {
		return strings.ReplaceAll(source, "$", `\$`)
	}
	return source
}

// QuoteTemplate is QuoteText for a text whose references are to be replaced.
func QuoteTemplate(text string) string {
	return strings.ReplaceAll(sqltext.Databricks.QuoteLiteral(text), parameter.Mark+`\{`, parameter.Mark+"{")
}

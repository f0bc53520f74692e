package formula

import "strings"

// Clause is the part of a SELECT that a formula stands in. It gives the formula qualified names and aggregates.
type Clause interface {
	// Field returns what a name, whose table may be empty, stands for. The zero Expr says that nothing has the name.
	Field(table, name string) (Expr, error)
	// IsAggregate reports whether a function's name, in lower case, is an aggregate's.
	IsAggregate(function string) bool
	// Aggregate returns what stands for a call. It calls argument once, unless that is nil, as for count(*).
	Aggregate(function string, distinct bool, argument func() Expr) (Expr, error)
	// Grouped returns the field that holds a part of the formula if the rows are grouped by that, and else the part.
	Grouped(part Expr) Expr
}

// Unquote returns the name that a field's token denotes.
func Unquote(token string) string {
	switch token[0] {
	case '`':
		return strings.ReplaceAll(token[1:len(token)-1], "``", "`")
	case '[':
		return strings.ReplaceAll(token[1:len(token)-1], "]]", "]")
	}
	return token
}

// clauseField reads the rest of a name that may be qualified.
func (p *parser) clauseField(token Token) Expr {
	table, name := "", Unquote(p.source(token))
	if p.accept(".") != "" {
		if kind := p.peek(0).Kind; kind != TokenField && kind != TokenKeyword && kind != TokenFunction {
			p.unexpected("a field's name")
		}
		table, name = name, Unquote(p.source(p.next()))
	}
	e, err := p.scope.Clause.Field(table, name)
	if err != nil {
		p.from(token.Offset).fail("%v", err)
	}
	return e
}

// aggregate reads a call from after its opening parenthesis.
func (p *parser) aggregate(function string, start int) Expr {
	distinct := p.accept("DISTINCT") != ""
	argument := func() Expr {
		e := p.expression()
		e.requireValue()
		return e
	}
	if p.accept("*") != "" {
		argument = nil
	}
	e, err := p.scope.Clause.Aggregate(function, distinct, argument)
	if err != nil {
		p.from(start).fail("%v", err)
	}
	p.expect(")")
	return p.placed(e, start)
}

package formula

import (
	"slices"
	"strings"
)

// parser types a formula as it reads it, by Spark's grammar and precedence.
type parser struct {
	text    string
	scope   Scope
	tokens  []Token // those not yet read
	end     int     // of the last token read
	nesting int
}

func newParser(text string, scope Scope) *parser {
	tokens := Tokens(text)
	if last := len(tokens) - 1; last >= 0 && tokens[last].Unclosed {
		tokens[last].span().fail("This quote, bracket or comment is never closed. Close it")
	}
	tokens = slices.DeleteFunc(tokens, func(t Token) bool { return t.Kind == TokenComment })
	return &parser{text: text, scope: scope, tokens: tokens}
}

func (p *parser) peek(ahead int) Token {
	if ahead < len(p.tokens) {
		return p.tokens[ahead]
	}
	return Token{Offset: len(p.text)}
}

func (p *parser) source(t Token) string { return p.text[t.Offset : t.Offset+t.Length] }

// word returns a coming token in upper case.
func (p *parser) word(ahead int) string { return strings.ToUpper(p.source(p.peek(ahead))) }

func (p *parser) next() Token {
	token := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	p.end = token.span().end
	return token
}

// accept reads the next token if it is one of words, and returns it.
func (p *parser) accept(words ...string) string {
	word := p.word(0)
	if !slices.Contains(words, word) {
		return ""
	}
	p.next()
	return word
}

func (p *parser) expect(word string) {
	if p.accept(word) == "" {
		p.unexpected(word)
	}
}

func (p *parser) unexpected(expected string) {
	token := p.peek(0)
	if token.Length == 0 {
		token.span().fail("The formula ends too soon. Add %s", expected)
	}
	token.span().fail("Expected %s, but found %s", expected, p.source(token))
}

// from returns the span from start to the last token read.
func (p *parser) from(start int) sourceSpan { return sourceSpan{start, p.end} }

// apply makes the call whose source runs from start to the last token read.
func (p *parser) apply(name string, start int, args ...Expr) Expr {
	return p.placed(p.scope.apply(name, p.from(start), args...), start, args...)
}

func (p *parser) placed(e Expr, start int, parts ...Expr) Expr {
	if p.scope.Clause != nil && e.interval == nil {
		e = p.scope.Clause.Grouped(e)
	}
	e.span, e.depth = p.from(start), 0
	for _, part := range parts {
		e.depth = max(e.depth, part.depth+1)
	}
	limitDepth(e.depth, e.span)
	return e
}

func limitDepth(depth int, at sourceSpan) {
	if depth > MaxDepth {
		at.fail("The formula nests more than %d operators, calls or parentheses. Split it into several", MaxDepth)
	}
}

func (p *parser) nested(read func() Expr) Expr {
	p.nesting++
	limitDepth(p.nesting, p.peek(0).span())
	e := read()
	p.nesting--
	return e
}

func (p *parser) formula() Expr {
	e := p.disjunction()
	if len(p.tokens) > 0 {
		p.unexpected("an operator")
	}
	return e
}

func (p *parser) expression() Expr { return p.nested(p.disjunction) }

func (p *parser) disjunction() Expr {
	return p.junction("OR", func() Expr { return p.junction("AND", p.negation) })
}

func (p *parser) junction(operator string, operand func() Expr) Expr {
	operands := []Expr{operand()}
	for p.accept(operator) != "" {
		operands = append(operands, operand())
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return p.apply(operator, operands[0].span.start, operands...)
}

func (p *parser) negation() Expr {
	start := p.peek(0).Offset
	if p.accept("NOT", "!") != "" {
		return p.apply("NOT", start, p.nested(p.negation))
	}
	return p.predicate()
}

func (p *parser) predicate() Expr {
	e := p.value()
	is := p.accept("IS") != ""
	negated := p.accept("NOT") != ""
	start := e.span.start
	switch {
	case is && negated && p.accept("NULL", "UNKNOWN") != "":
		return p.apply("IS NOT NULL", start, e)
	case is:
		e = p.identity(e)
	case p.accept("BETWEEN") != "":
		low := p.value()
		p.expect("AND")
		e = p.apply("BETWEEN", start, e, low, p.value())
	case p.accept("IN") != "":
		p.expect("(")
		list := p.members(e)
		e = p.apply("IN", start, list...)
	case p.accept("RLIKE", "REGEXP") != "":
		e = p.apply("RLIKE", start, e, p.value())
	case p.word(0) == "LIKE" || p.word(0) == "ILIKE":
		operator, args := p.source(p.next()), []Expr{e, p.value()}
		if p.accept("ESCAPE") != "" {
			args = append(args, p.primary())
		}
		e = p.apply(operator, start, args...)
	case negated:
		p.unexpected("IN, LIKE or BETWEEN")
	}
	if negated {
		return p.apply("NOT", start, e)
	}
	return e
}

// identity reads what follows IS or IS NOT.
func (p *parser) identity(e Expr) Expr {
	start := e.span.start
	switch word := p.accept("NULL", "UNKNOWN", "TRUE", "FALSE", "DISTINCT"); word {
	case "":
		p.unexpected("NULL, TRUE, FALSE or DISTINCT FROM")
	case "TRUE", "FALSE":
		return p.apply("<=>", start, e, booleanLiteral(word == "TRUE"))
	case "DISTINCT":
		p.expect("FROM")
		return p.apply("NOT", start, p.apply("<=>", start, e, p.value()))
	}
	return p.apply("IS NULL", start, e)
}

// list reads the rest of a list, and its closing parenthesis.
func (p *parser) list(items ...Expr) []Expr {
	for p.accept(",") != "" {
		items = append(items, p.expression())
	}
	p.expect(")")
	return items
}

// precedence lists the binary operators, loosest first.
var precedence = [][]string{
	{"=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>"}, {"|"}, {"^"}, {"&"}, {"+", "-", "||"}, {"*", "/", "%", "DIV"},
}

func (p *parser) value() Expr { return p.binary(0) }

func (p *parser) binary(level int) Expr {
	if level == len(precedence) {
		return p.unary()
	}
	e := p.binary(level + 1)
	for {
		operator := p.accept(precedence[level]...)
		if operator == "" {
			return e
		}
		operands := []Expr{e, p.binary(level + 1)}
		for operator == "||" && p.accept("||") != "" {
			operands = append(operands, p.binary(level+1))
		}
		e = p.apply(operator, e.span.start, operands...)
	}
}

func (p *parser) unary() Expr {
	start := p.peek(0).Offset
	if negativeNumber := p.word(0) == "-" && p.peek(1).Kind == TokenNumber; !negativeNumber {
		if operator := p.accept("-", "+", "~"); operator != "" {
			return p.apply(operator, start, p.nested(p.unary))
		}
	}
	e := p.primary()
	for {
		operator := p.accept("::", "?::")
		if operator == "" {
			return e
		}
		e = p.placed(p.scope.convert(e, p.typeName(), operator == "?::"), start, e)
	}
}

package selectparser

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/formula"
)

// A parser keeps its first error, and has no tokens from then on.
type parser struct {
	text   string
	tokens []formula.Token // those not yet read
	tables int
	err    error
}

func newParser(text string) *parser {
	p := &parser{text: text, tokens: formula.Tokens(text)}
	if last := len(p.tokens) - 1; last >= 0 && p.tokens[last].Unclosed {
		p.failf("the query opens a quote, bracket or comment and never closes it.")
	}
	p.tokens = slices.DeleteFunc(p.tokens, func(t formula.Token) bool { return t.Kind == formula.TokenComment })
	return p
}

func (p *parser) failf(format string, args ...any) {
	if p.tokens = nil; p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *parser) source(ahead int) string {
	if ahead < 0 || ahead >= len(p.tokens) {
		return ""
	}
	return p.text[p.tokens[ahead].Offset:][:p.tokens[ahead].Length]
}

// word returns a coming token in upper case, with its quotes, so that a quoted name is no keyword.
func (p *parser) word(ahead int) string { return strings.ToUpper(p.source(ahead)) }

func (p *parser) skip(count int) { p.tokens = p.tokens[min(count, len(p.tokens)):] }

// accept reads some words if they all come next.
func (p *parser) accept(words ...string) bool {
	for i, word := range words {
		if p.word(i) != word {
			return false
		}
	}
	p.skip(len(words))
	return true
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.unexpected(word)
	}
}

func (p *parser) unexpected(expected string) {
	if len(p.tokens) == 0 {
		p.failf("the query ends too soon. Add %s.", expected)
		return
	}
	p.failf("line %d of the query: expected %s, but found %s.", 1+strings.Count(p.text[:p.tokens[0].Offset], "\n"), expected, p.source(0))
}

func (p *parser) isName(ahead int) bool {
	return ahead < len(p.tokens) && (p.tokens[ahead].Kind == formula.TokenField || p.tokens[ahead].Kind == formula.TokenFunction)
}

func (p *parser) name(expected string) string {
	if !p.isName(0) {
		p.unexpected(expected)
		return ""
	}
	defer p.skip(1)
	return formula.Unquote(p.source(0))
}

var (
	endings = strings.Fields(", ) ; AS WHERE HAVING LIMIT OFFSET JOIN ON USING ASC DESC UNION EXCEPT INTERSECT MINUS QUALIFY")
	// leadIns end an expression only before one of their sequels, so that a field may have such a name.
	leadIns = strings.Fields("GROUP ORDER NULLS INNER CROSS LEFT RIGHT FULL NATURAL SEMI ANTI")
	sequels = strings.Fields("BY FIRST LAST JOIN OUTER INNER LEFT RIGHT FULL SEMI ANTI")
)

// ends reports whether a coming token that is in no parentheses ends an expression.
func (p *parser) ends(ahead int) bool {
	word, before := p.word(ahead), p.word(ahead-1)
	return word == "" || before != "." && (slices.Contains(endings, word) || word == "FROM" && before != "DISTINCT" ||
		slices.Contains(leadIns, word) && slices.Contains(sequels, p.word(ahead+1)))
}

// termLength counts the tokens of the coming expression.
func (p *parser) termLength() (length int) {
	for depth := 0; length < len(p.tokens) && (depth > 0 || !p.ends(length)); length++ {
		switch p.word(length) {
		case "(":
			depth++
		case ")":
			depth--
		case "SELECT":
			p.failf("a SELECT inside another can stand only after FROM or JOIN. Write a join instead.")
			return 0
		case "OVER":
			if p.word(length-1) == ")" {
				p.failf("OVER cannot be used here. Use the Window tool in a transform.")
				return 0
			}
		}
	}
	return length
}

// endsInAlias reports whether the last of some tokens is a name that follows a whole expression.
func (p *parser) endsInAlias(length int) bool {
	if length < 2 || !p.isName(length-1) {
		return false
	}
	before := p.tokens[length-2].Kind
	if before != formula.TokenField && p.word(length-2) != ")" && (p.word(length-3) == "INTERVAL" || p.word(length-4) == "INTERVAL") {
		return false // the interval's unit
	}
	return slices.Contains([]formula.TokenKind{formula.TokenField, formula.TokenNumber, formula.TokenText, formula.TokenParameter}, before) ||
		slices.Contains([]string{")", "END", "NULL", "TRUE", "FALSE"}, p.word(length-2))
}

func (p *parser) term() Term { return p.take(p.termLength()) }

// take reads some tokens as an expression.
func (p *parser) take(length int) (term Term) {
	if length == 0 {
		p.unexpected("an expression")
		return term
	}
	defer p.skip(length)
	term.Text = p.text[p.tokens[0].Offset : p.tokens[length-1].Offset+p.tokens[length-1].Length]
	if position, err := strconv.Atoi(term.Text); err == nil {
		term.Position = &position
	} else if length == 1 && p.isName(0) {
		term.Field = formula.Unquote(p.source(0))
	} else if length == 3 && p.isName(0) && p.word(1) == "." {
		term.Table, term.Field = formula.Unquote(p.source(0)), formula.Unquote(p.source(2))
	}
	return term
}

package selectparser

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"mescla/engine/formula"
	"mescla/engine/relation"
)

// MaxTables bounds the tables of a SELECT, those of its subqueries among them.
const MaxTables = 64

// Parse reads one SELECT.
func Parse(text string) (*Select, error) {
	if len(text) > formula.MaxLength {
		return nil, fmt.Errorf("the query is longer than the limit of %d bytes.", formula.MaxLength)
	}
	p := newParser(text)
	if p.err == nil && p.word(0) != "SELECT" {
		return nil, errors.New("the query must begin with SELECT. It takes joins, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT, and a SELECT in FROM.")
	}
	statement := p.statement()
	if p.accept(";"); len(p.tokens) > 0 {
		p.unexpected("the end of the query")
	}
	return statement, p.err
}

func (p *parser) statement() *Select {
	s := &Select{Limit: NoLimit}
	p.expect("SELECT")
	s.Distinct = !p.accept("ALL") && p.accept("DISTINCT")
	s.Items = list(p, p.item)
	p.expect("FROM")
	s.From = p.table()
	s.Joins = p.joins()
	if p.accept("WHERE") {
		s.Where = p.term().Text
	}
	if p.accept("GROUP", "BY") {
		s.GroupBy = list(p, p.term)
	}
	if p.accept("HAVING") {
		s.Having = p.term().Text
	}
	if p.accept("ORDER", "BY") {
		s.OrderBy = list(p, p.key)
	}
	if p.accept("LIMIT") && !p.accept("ALL") {
		s.Limit = p.limit()
	}
	return s
}

func list[T any](p *parser, read func() T) []T {
	items := []T{read()}
	for p.accept(",") {
		items = append(items, read())
	}
	return items
}

func (p *parser) limit() int {
	rows, err := strconv.ParseInt(p.word(0), 10, 32)
	if err != nil {
		p.unexpected("a number of rows")
	}
	p.skip(1)
	return int(rows)
}

func (p *parser) item() Item {
	if p.accept("*") {
		return Item{Star: true}
	} else if p.word(1) == "." && p.word(2) == "*" {
		defer p.skip(2)
		return Item{Star: true, Term: Term{Table: p.name("a table's name")}}
	}
	length := p.termLength()
	if p.word(length) != "AS" && p.endsInAlias(length) {
		length--
	}
	return Item{Term: p.take(length), Alias: p.alias()}
}

func (p *parser) alias() string {
	if p.accept("AS") || p.isName(0) && !p.ends(0) {
		return p.name("a name")
	}
	return ""
}

func (p *parser) table() (t Table) {
	if p.tables++; p.tables > MaxTables {
		p.failf("the query has more than the limit of %d tables.", MaxTables)
		return t
	}
	if p.accept("(") {
		t.Select = p.statement()
		p.expect(")")
	} else if t.Name = p.name("a table's name"); p.word(0) == "." || p.word(0) == "(" {
		p.failf("%s%s… cannot be read here. After FROM and JOIN, write only the name of a data object or an input.", t.Name, p.word(0))
	}
	t.Alias = cmp.Or(p.alias(), t.Name)
	return t
}

var outerKinds = map[string]relation.JoinKind{"LEFT": relation.LeftOuter, "RIGHT": relation.RightOuter, "FULL": relation.FullOuter}

func (p *parser) joins() (joins []Join) {
	for afterComma := false; ; {
		afterComma = afterComma || p.word(0) == ","
		join, is := p.join()
		if !is {
			return joins
		} else if afterComma && (join.Kind >= relation.RightOuter || join.Using != nil) { // which would bind more tightly than the comma
			p.failf("a comma cannot come before a RIGHT or FULL join, or one with USING. Write CROSS JOIN, or put the comma last.")
		}
		joins = append(joins, join)
	}
}

func (p *parser) join() (join Join, is bool) {
	side := p.word(0)
	kind, outer := outerKinds[side]
	switch {
	case p.accept(","), p.accept("CROSS", "JOIN"):
		return Join{Table: p.table()}, true
	case p.accept("JOIN"), p.accept("INNER", "JOIN"):
	case outer && (p.accept(side, "JOIN") || p.accept(side, "OUTER", "JOIN")):
	default:
		return join, false
	}
	if join = (Join{Table: p.table(), Kind: kind}); p.accept("USING", "(") {
		join.Using = list(p, func() string { return p.name("a field's name") })
		p.expect(")")
	} else {
		p.expect("ON")
		join.On = p.term().Text
	}
	return join, true
}

func (p *parser) key() Key {
	key := Key{Term: p.term()}
	key.Direction = relation.Direction(!p.accept("ASC") && p.accept("DESC"))
	if p.accept("NULLS", "FIRST") {
		key.NullsMoved = key.Direction == relation.Descending
	} else if p.accept("NULLS", "LAST") {
		key.NullsMoved = key.Direction == relation.Ascending
	}
	return key
}

package formula

import (
	"strings"

	"mescla/engine/schema"
)

// primary reads a constant, a field, a call, a CASE or a formula in parentheses.
func (p *parser) primary() Expr {
	token, word := p.peek(0), p.word(0)
	start := token.Offset
	switch {
	case p.accept("(") != "":
		e := p.expression()
		p.expect(")")
		e.span = p.from(start)
		return e
	case p.accept("CASE") != "":
		return p.caseExpression(start)
	case token.Kind == TokenFunction, p.word(1) == "(" && (word == "LIKE" || word == "ILIKE" || word == "RLIKE"):
		return p.call()
	case token.Kind == TokenField:
		return p.placed(p.field(p.next()), start)
	case token.Kind == TokenParameter:
		return p.placed(p.scope.loose(p.reference()), start)
	}
	return p.placed(p.constant(), start)
}

func (p *parser) field(token Token) Expr {
	name := Unquote(p.source(token))
	if p.scope.Clause != nil {
		if e := p.clauseField(token); e.node != nil {
			return e
		}
	} else if column, found := p.scope.Columns.Find(name); found {
		return Field(column)
	}
	if word := strings.ToLower(p.source(token)); word == "current_date" || word == "current_timestamp" {
		return p.scope.apply(word, token.span())
	}
	suggestion := Nearest(name, p.scope.Columns.Names())
	if suggestion != "" {
		suggestion = QuoteField(suggestion)
	}
	fault := token.span().suggesting(`There is no field "`+name+`"`, suggestion, "Pick one of the input's fields, or put text in single quotes")
	fault.missing = name
	panic(fault)
}

func (p *parser) caseExpression(start int) Expr {
	var subject Expr
	var args []Expr
	if p.word(0) != "WHEN" {
		subject = p.expression()
	}
	for p.expect("WHEN"); ; {
		test := p.expression()
		if subject.node != nil {
			test = p.apply("=", test.span.start, subject, test)
		}
		p.expect("THEN")
		args = append(args, test, p.expression())
		if p.accept("WHEN") == "" {
			break
		}
	}
	if p.accept("ELSE") != "" {
		args = append(args, p.expression())
	}
	p.expect("END")
	e := p.apply("CASE", start, args...)
	if subject.node != nil && !e.isColumn { // a GROUP BY may have computed it
		e.node = sharing(e, subject).node
	}
	return e
}

func (p *parser) call() Expr {
	token := p.next()
	name := strings.ToLower(p.source(token))
	p.expect("(")
	if name == "cast" || name == "try_cast" {
		e := p.expression()
		p.expect("AS")
		to := p.typeName()
		p.expect(")")
		return p.placed(p.scope.convert(e, to, name == "try_cast"), token.Offset, e)
	}
	if p.scope.Clause != nil && p.scope.Clause.IsAggregate(name) {
		return p.aggregate(name, token.Offset)
	}
	lookUp(name, token.span()) // a misspelt name is reported before its arguments' faults
	name, args := p.arguments(name)
	return p.apply(name, token.Offset, args...)
}

var (
	takesUnit = setOf("timestampadd timestampdiff dateadd datediff date_add date_diff")
	trimSides = map[string]string{"": "trim", "BOTH": "trim", "LEADING": "ltrim", "TRAILING": "rtrim"}
)

// arguments reads up to a call's closing parenthesis. SQL's wordy forms become plain calls, of the function returned.
func (p *parser) arguments(name string) (string, []Expr) {
	switch {
	case p.accept(")") != "":
		return name, nil
	case name == "extract":
		unit := p.unit()
		p.expect("FROM")
		return name, p.list(unit, p.expression())
	case takesUnit[name] && p.word(1) == "," && p.startsWithUnit():
		return name, p.list(p.unit())
	case name == "trim":
		return p.trimArguments()
	case name == "position":
		args := []Expr{p.nested(p.value)}
		if p.accept("IN") != "" {
			args = append(args, p.expression())
		}
		return name, p.list(args...)
	}
	args := []Expr{p.expression()}
	if (name == "substring" || name == "substr") && p.accept("FROM") != "" {
		if args = append(args, p.expression()); p.accept("FOR") != "" {
			args = append(args, p.expression())
		}
	}
	return name, p.list(args...)
}

// startsWithUnit tells datediff(DAY, a, b) from datediff(day, b), where day is a field.
func (p *parser) startsWithUnit() bool {
	if _, isUnit := timeUnits[p.word(0)]; !isUnit {
		return false
	}
	commas := 0
	for i, depth := 0, 0; i < len(p.tokens) && depth >= 0 && commas < 2; i++ {
		switch word := p.source(p.tokens[i]); {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case word == "," && depth == 0:
			commas++
		}
	}
	return commas == 2
}

func (p *parser) unit() Expr {
	if p.peek(0).Kind != TokenField {
		return p.primary()
	}
	token := p.next()
	return p.placed(textLiteral(p.source(token)), token.Offset)
}

func (p *parser) trimArguments() (string, []Expr) {
	name := trimSides[p.accept("BOTH", "LEADING", "TRAILING")]
	var args []Expr
	if p.word(0) != "FROM" {
		args = append(args, p.expression())
	}
	if p.accept("FROM") != "" {
		args = append(args, p.expression())
	}
	return name, p.list(args...)
}

func (p *parser) typeName() schema.Type {
	if kind := p.peek(0).Kind; kind != TokenField && kind != TokenFunction {
		p.unexpected("a type")
	}
	start := p.next().Offset
	if p.accept("(") != "" {
		for p.peek(0).Kind == TokenNumber || p.word(0) == "," {
			p.next()
		}
		p.expect(")")
	}
	t, err := schema.ParseType(p.text[start:p.end])
	if err != nil {
		p.from(start).fail("%v", err)
	}
	return t
}

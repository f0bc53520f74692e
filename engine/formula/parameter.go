package formula

import (
	"slices"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/parameter"
	"mescla/engine/schema"
)

// A parameter's value is an untyped constant: it has the type that its text suggests until its context asks for another.

// reference reads a reference outside quotes, which must be to one whole name.
func (p *parser) reference() parameter.Value {
	token := p.next()
	var values parameter.Values
	if p.scope.Parameters != nil {
		values = *p.scope.Parameters
	}
	found := values.Names().In(p.source(token))
	if len(found) != 1 || !found[0].Known || found[0].End != token.Length {
		token.span().fail("There is no parameter %s. Add it to the flow's parameters", p.source(token))
	}
	value, _ := values.Find(found[0].Name)
	if value.Err != nil {
		token.span().fail("%v", value.Err)
	} else if len(value.Text) > MaxLength {
		token.span().fail("The value of %s is longer than %d bytes. Read a long list from a file, and join it", value.Name, MaxLength)
	}
	return value
}

// members reads the list of IN, and its closing parenthesis. A reference that is alone there is a whole list.
func (p *parser) members(subject Expr) []Expr {
	if p.peek(0).Kind != TokenParameter || p.word(1) != ")" {
		return p.list(subject, p.expression())
	}
	start, list := p.peek(0).Offset, []Expr{subject}
	for _, item := range p.reference().Items() {
		list = append(list, p.placed(p.scope.loose(item), start))
	}
	return p.list(list...)
}

// filled returns a string's value. Its references are replaced, and the text between them passes through plain.
func (p *parser) filled(token Token, body string, plain func(string) string) string {
	if p.scope.Parameters == nil {
		return plain(body)
	}
	text, err := p.scope.Parameters.Replace(body, plain, parameter.AsText)
	if err != nil {
		token.span().fail("%v", err)
	}
	return text
}

func (s Scope) loose(value parameter.Value) Expr {
	e := textLiteral(value.Text)
	_, isDate := canonical(value.Text, dateType)
	_, isTime := canonical(value.Text, wallType)
	switch {
	case value.Type != voidType:
		e = Literal(schema.Text(value.Exact), value.Type)
	case value.IsNumber() && len(value.Text) <= schema.MaxPrecision:
		e = numberLiteral(value.Text, sourceSpan{})
	case value.Text == "true" || value.Text == "false":
		e = booleanLiteral(value.Text == "true")
	case isDate:
		e = s.cast(e, dateType)
	case isTime:
		e = s.cast(e, timestampType)
	}
	constant := *e.node
	constant.untypedParameter, e.node = &value, &constant
	return e
}

// alike reports whether two types are the same, or both of numbers, or both of times.
func alike(a, b schema.Type) bool {
	return a == b || a.IsNumeric() && b.IsNumeric() || a.IsTemporal() && b.IsTemporal()
}

var looseNumber = lazy.Regexp(`^[+-]?(\d+\.?\d*|\.\d+)(E[+-]?\d{1,2})?$`)

// fitted returns a loose constant as a value like those of a type, with none of its digits lost. Any other formula stays as it is.
func (s Scope) fitted(e Expr, to schema.Type) Expr {
	if e.untypedParameter == nil {
		return e
	}
	word := strings.ToUpper(strings.TrimSpace(e.untypedParameter.Text))
	_, isTime := s.readTime(e.untypedParameter.Text, timestampType)
	fitted := textLiteral(e.untypedParameter.Text)
	switch {
	case alike(e.typ, to):
		constant := *e.node
		constant.untypedParameter, fitted.node = nil, &constant
	case to.IsNumeric() && looseNumber().MatchString(word) && len(word) <= schema.MaxPrecision:
		fitted = numberLiteral(strings.TrimPrefix(word, "+"), e.span)
	case to.IsNumeric():
		return s.reportMismatch(e, to, "is not a number")
	case to == booleanType && (word == "TRUE" || word == "FALSE"):
		fitted = booleanLiteral(word == "TRUE")
	case to == booleanType:
		return s.reportMismatch(e, to, "is neither true nor false")
	case to.IsTemporal() && !isTime:
		return s.reportMismatch(e, to, "is not a date or a time stamp, written as 2026-12-31 or 2026-12-31 23:59:59")
	case to == dateType && strings.Contains(word, ":"):
		fitted = s.cast(fitted, timestampType)
	case to.IsTemporal():
		fitted = s.cast(fitted, to)
	}
	fitted.span = e.span
	return fitted
}

// reportMismatch fails, unless the scope tolerates that. Then a cast of the text stands in.
func (s Scope) reportMismatch(e Expr, to schema.Type, why string) Expr {
	if s.Tolerate == nil {
		e.span.fail("%v", e.untypedParameter.NewMismatchError(why))
	}
	s.Tolerate(e.untypedParameter.NewMismatchError(why))
	standIn := s.castText(textLiteral(e.untypedParameter.Text), to, false)
	standIn.span = e.span
	return standIn
}

// argument is fitted for a function's argument, where a cast would drop a fraction unasked.
func (s Scope) argument(e Expr, to schema.Type) Expr {
	fitted := s.fitted(e, to)
	if e.untypedParameter != nil && to.IsInteger() && !fitted.typ.IsInteger() {
		return s.reportMismatch(e, to, "is not a whole number")
	}
	return fitted
}

// beforeCast is fitted for what is cast. TRY_CAST reads the text, and gives NULL for what does not fit.
func (s Scope) beforeCast(e Expr, to schema.Type, try bool) Expr {
	if e.untypedParameter != nil && (try && !alike(e.typ, to) || to == booleanType) {
		to = stringType
	}
	return s.fitted(e, to)
}

// settled fits the loose ones among values that must share a type to the others. Loose ones alone stay as they are
// if they are alike, and are otherwise text.
func (s Scope) settled(values ...Expr) []Expr {
	firm, own := voidType, voidType
	for _, value := range values {
		switch {
		case value.untypedParameter == nil:
			firm, _ = CommonType(firm, value.typ)
		case own == voidType:
			own = value.typ
		case !alike(own, value.typ):
			own = stringType
		}
	}
	if firm == voidType {
		firm = own
	}
	values = slices.Clone(values)
	for i, value := range values {
		values[i] = s.fitted(value, firm)
	}
	return values
}

package expression

import (
	"slices"
	"strings"
)

var operators = map[string]function{
	"-": {2, 2, func(a []Value) Value { return arithmetic("-", a[0], a[1]) }},
	"*": {2, 2, func(a []Value) Value { return arithmetic("*", a[0], a[1]) }},
	"/": {2, 2, quotient},
	"=": comparing("="), "!=": comparing("!="), "<": comparing("<"), "<=": comparing("<="), ">": comparing(">"), ">=": comparing(">="),
	"in":    {2, many, membership},
	"not":   {1, 1, func(a []Value) Value { return negation(a[0]) }},
	"true":  {0, 0, func([]Value) Value { return made(Bool, "TRUE").certain() }},
	"false": {0, 0, func([]Value) Value { return Blank(Bool) }},
	IfOp:    {3, many, func(a []Value) Value { return Choice(a...) }},
}

var generalFunctions = map[string]function{
	"null":         {0, 0, func([]Value) Value { return null }},
	"isnull":       {1, 1, func(a []Value) Value { return isNull(a[0]) }},
	"isempty":      {1, 1, isEmpty},
	"isnumber":     {1, 1, func(a []Value) Value { return isKind(a[0], Kind.IsNumber) }},
	"isstring":     {1, 1, func(a []Value) Value { return isKind(a[0], Kind.IsText) }},
	"equalstrings": {2, 2, func(a []Value) Value { return relate("=", a[0].text(), a[1].text()) }},
	"switch":       {4, many, switched},
	"coalesce": {1, many, func(a []Value) Value {
		values, picked := alike(a)
		picked.Formula, picked.sure = made(picked.Kind, "coalesce(%s)", listed(values)).Formula, values[len(values)-1].sure
		return picked
	}},
}

func isNull(v Value) Value { return operation(Bool, "%s IS NULL", v.operand()).certain() }

func isEmpty(a []Value) Value {
	if a[0].Kind != Text && a[0].Kind != Unknown {
		return isNull(a[0])
	}
	return operation(Bool, "coalesce(%s, '') = ''", a[0].text()).certain()
}

func isKind(v Value, is func(Kind) bool) Value {
	if v.Kind == Unknown || v.Kind == Bool {
		Refuse("It asks for the type of %s.", v.Kind)
	} else if !is(v.Kind) {
		return Blank(Bool)
	}
	return made(Bool, "TRUE").unless(isNull(v).Formula, "it asks for the type of a NULL, and Alteryx's answer is not known.").certain()
}

func switched(a []Value) Value {
	if len(a)%2 == 1 {
		Refuse("A case of Switch has no result.")
	}
	var parts []Value
	for pair := range slices.Chunk(a[2:], 2) {
		parts = append(parts, compare("=", a[0], pair[0]), pair[1])
	}
	return Choice(append(parts, a[1])...)
}

// sum adds numbers, or joins texts and passes over those that are NULL.
func sum(terms []Value) Value {
	has := func(is func(Kind) bool) bool {
		return slices.ContainsFunc(terms, func(v Value) bool { return is(v.Kind) })
	}
	if has(Kind.IsNumber) {
		total := terms[0]
		for _, term := range terms[1:] {
			total = arithmetic("+", total, term)
		}
		return total
	} else if !has(Kind.IsText) {
		Refuse("It applies + to values whose types are not known, so it may add them or join them.")
	}
	longest, sure := 0, false
	for i, term := range terms {
		if terms[i] = term.text(); terms[i].longest == 0 {
			longest = unlimited
		}
		longest, sure = min(longest+terms[i].longest, unlimited), sure || term.sure
	}
	text := made(Text, "concat_ws('', %s)", listed(terms))
	if !sure {
		text = made(Text, "CASE WHEN coalesce(%s) IS NOT NULL THEN %s END", listed(terms), text)
	}
	text.longest, text.sure = longest, sure
	return text
}

func arithmetic(op string, a, b Value) Value {
	a, b = a.number(), b.number()
	kind := max(a.Kind, b.Kind)
	if mayOverflow := op == "*" || a.literal == nil && b.literal == nil; kind == Whole && mayOverflow && !a.wide && !b.wide {
		a = made(Whole, "bigint(%s)", a).within(a)
		a.wide = true
	}
	left := a.operand()
	if op != "*" { // whose left operand binds at least as tightly
		left = a.Formula
	}
	result := operation(kind, "%s %s %s", left, op, b.operand())
	result.wide, result.sure = kind == Whole && (a.wide || b.wide), a.sure && b.sure
	return result
}

func quotient(a []Value) Value {
	if n, is := a[1].Constant(); is && n != 0 {
		return operation(Real, "%s / %s", a[0].number().operand(), a[1].operand())
	}
	return made(Real, "try_divide(%s, %s)", a[0].number(), a[1].number())
}

func logic(op string, terms []Value) Value {
	texts, sure := make([]string, len(terms)), true
	for i, term := range terms {
		term = term.Condition()
		if texts[i], sure = term.Formula, sure && term.sure; strings.Contains(term.Formula, " OR ") {
			texts[i] = term.operand()
		}
	}
	result := test("%s", strings.Join(texts, " "+strings.ToUpper(op)+" "))
	result.sure, result.lax = sure, !sure
	return result
}

func negation(v Value) Value {
	if subject, is := strings.CutSuffix(v.Formula, " IS NULL"); is && !strings.Contains(subject, " OR ") && !strings.Contains(subject, " AND ") {
		return operation(Bool, "%s IS NOT NULL", subject).certain()
	}
	return operation(Bool, "NOT %s", v.decided().operand()).certain()
}

func comparing(op string) function {
	return function{2, 2, func(a []Value) Value { return compare(op, a[0], a[1]) }}
}

// compare takes no notice of case.
func compare(op string, a, b Value) Value {
	if b.Kind == Bool && a.Kind != Bool && (op == "=" || op == "!=") {
		a, b = b, a
	}
	n, constant := b.Constant()
	switch {
	case a.Kind == Bool && constant && (n == 0 || n == 1 && a.of.Name != ""): // a computed truth is not 1
		b = b.asBool().certain()
	case a.Kind.isTemporal() && b.dated().Kind == a.Kind:
		b = b.dated()
	case a.Kind == Null || b.Kind == Null, a.Kind == b.Kind && a.Kind.isTemporal():
	case a.Kind.IsText() || b.Kind.IsText():
		a, b = a.folded(), b.folded()
	case a.Kind == Unknown && b.Kind == Unknown:
		Refuse("It compares values whose types are not known, so case may matter or not.")
	case a.Kind != Bool || b.Kind != Bool:
		a, b = a.comparable(), b.comparable()
	}
	return relate(op, a, b)
}

func (v Value) comparable() Value {
	if v.Kind == Unknown {
		return v
	}
	return v.number()
}

func (v Value) folded() Value {
	if text := v.text(); v.Kind.isTemporal() {
		return text
	} else if v.literal == nil {
		return made(Text, "lower(%s)", text).within(text)
	}
	return Literal(strings.ToLower(*v.literal))
}

// relate compares values of one kind. NULL equals NULL, and is neither more nor less than anything.
func relate(op string, a, b Value) Value {
	if a.lax {
		a = a.decided()
	}
	if b.lax {
		b = b.decided()
	}
	left, right := a.operand(), b.operand()
	switch {
	case a.sure && b.sure:
		return test("%s %s %s", left, op, right).certain()
	case op == "!=":
		return test("%s IS DISTINCT FROM %s", left, right).certain()
	case a.sure || b.sure || op == "<" || op == ">":
		return test("%s %s %s", left, op, right)
	case op == "=":
		return test("%s <=> %s", left, right).certain()
	}
	return test("%[1]s %[2]s %[3]s OR %[1]s <=> %[3]s", left, op[:1], right)
}

func membership(a []Value) Value {
	subject, items := a[0], a[1:]
	if kind := items[0].Kind; !slices.ContainsFunc(items, func(v Value) bool { return v.literal == nil || v.Kind != kind }) {
		prepare := Either(kind == Text, Value.folded, Value.comparable)
		for i, item := range items {
			items[i] = prepare(item)
		}
		return test("%s IN (%s)", prepare(subject).operand(), listed(items))
	}
	for i, item := range items {
		items[i] = compare("=", subject, item)
	}
	return logic("or", items)
}

package expression

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"mescla/engine/formula"
	"mescla/engine/parameter"
)

// Value is a Mescla formula, and what is known of its result.
type Value struct {
	Formula string
	Kind    Kind
	// of is the type of a field that is read as it is.
	of Type
	// sure says that it is never NULL, and lax that it is a condition whose NULL stands for false.
	sure, lax bool
	// compound says that it needs brackets to be an operand, and wide that it is a bigint.
	compound, wide bool
	// longest bounds a text's length, if it is not 0.
	longest int
	// literal is the text of a constant.
	literal *string
}

// Field reads a field.
func Field(name string, t Type) Value {
	return Value{Formula: Quote(name), Kind: t.Kind(), of: t, wide: t == Int64, longest: t.Size}
}

// Quote formats a field's name for a formula, in Alteryx's brackets where it needs any.
func Quote(name string) string {
	if quoted := formula.QuoteField(name); quoted == name {
		return name
	}
	return "[" + strings.ReplaceAll(name, "]", "]]") + "]"
}

// Parameter reads a parameter that holds a number or a text.
func Parameter(name string, numeric bool) Value {
	if numeric {
		return made(Real, "double(%s)", parameter.Exact(name)).certain()
	}
	return made(Text, "'%s'", parameter.Exact(name)).certain()
}

// Literal is a constant text.
func Literal(text string) Value {
	return Value{Formula: formula.QuoteText(text), Kind: Text, sure: true, longest: max(1, utf8.RuneCountInString(text)), literal: &text}
}

// Blank is what Alteryx calls "0 or Empty" for a kind.
func Blank(kind Kind) Value {
	switch kind {
	case Whole, Real:
		return numberLiteral("0")
	case Text:
		return Literal("")
	case Bool:
		return made(Bool, "FALSE").certain()
	case Unknown, Opaque:
		Refuse("It needs the empty value of %s.", kind)
	}
	return null
}

var null = Value{Formula: "NULL", Kind: Null}

func numberLiteral(digits string) Value {
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		digits = strconv.FormatInt(n, 10)
		return Value{Formula: digits, Kind: Whole, sure: true, compound: n < 0, literal: &digits}
	}
	n, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		Refuse("%q is not a number.", digits)
	}
	return Value{Formula: strconv.FormatFloat(n, 'f', -1, 64) + "D", Kind: Real, sure: true, compound: n < 0, literal: &digits}
}

func (v Value) String() string { return v.Formula }

// Constant returns the value of a whole number that is written out.
func (v Value) Constant() (int, bool) {
	if v.Kind != Whole || v.literal == nil {
		return 0, false
	}
	n, err := strconv.Atoi(*v.literal)
	return n, err == nil
}

// written returns a text that has to be a constant.
func (v Value) written(what string) string {
	if v.Kind != Text || v.literal == nil {
		Refuse("%s is computed, and only one that is written out converts.", what)
	}
	return *v.literal
}

// made is a formula that needs no brackets. The limit keeps those that repeat an argument from doubling without end.
func made(kind Kind, format string, args ...any) Value {
	text := fmt.Sprintf(format, args...)
	if len(text) > formula.MaxLength {
		Refuse("The formula would be longer than the limit of %d bytes.", formula.MaxLength)
	}
	return Value{Formula: text, Kind: kind}
}

// Raw is a formula of the caller's own.
func Raw(kind Kind, format string, args ...any) Value { return made(kind, format, args...) }

// operation is a formula whose outermost part is an operator.
func operation(kind Kind, format string, args ...any) Value {
	v := made(kind, format, args...)
	v.compound = true
	return v
}

// test is a condition whose NULL stands for false.
func test(format string, args ...any) Value {
	v := operation(Bool, format, args...)
	v.lax = true
	return v
}

func (v Value) certain() Value {
	v.sure, v.lax = true, false
	return v
}

// within says that a text is no longer than another, and NULL only if that is.
func (v Value) within(other Value) Value {
	v.longest, v.sure = other.longest, other.sure
	return v
}

func (v Value) operand() string {
	if v.compound {
		return "(" + v.Formula + ")"
	}
	return v.Formula
}

// Either returns one of two values, both of which have been computed.
func Either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func listed(values []Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Formula
	}
	return strings.Join(texts, ", ")
}

// Stop is a formula that stops the flow with a message.
func Stop(message string) string { return "raise_error(" + formula.QuoteText(message) + ")" }

// unless stops the flow at a row that meets a condition.
func (v Value) unless(condition, message string) Value {
	return made(v.Kind, "CASE WHEN %s THEN %s ELSE %s END", condition, Stop(message), v).within(v)
}

// Condition is the value as the test of an IF or a Filter, where NULL counts as false.
func (v Value) Condition() Value {
	switch v.Kind {
	case Bool:
		return v
	case Null:
		return Blank(Bool)
	case Whole, Real:
		return test("%s <> 0", v.operand())
	case Unknown:
		return made(Bool, "boolean(%s)", v)
	}
	Refuse("It takes %s as a condition.", v.Kind)
	return v
}

// decided is a condition that is never NULL.
func (v Value) decided() Value {
	if v = v.Condition(); v.sure {
		return v
	}
	return made(Bool, "coalesce(%s, FALSE)", v).certain()
}

// number is the value as an operand of arithmetic, which Alteryx does in 64 bits.
func (v Value) number() Value {
	switch {
	case v.Kind == Unknown, v.Kind == Null, v.Kind == Real && v.of.Name != "" && v.of != Double:
		return made(Real, "double(%s)", v)
	case !v.Kind.IsNumber():
		Refuse("It takes %s as a number.", v.Kind)
	}
	return v
}

// Whole is a number that counts something. It stops the flow at one with a fraction.
func (v Value) Whole() Value {
	if v = v.number(); v.Kind == Whole {
		return v
	}
	whole := made(Whole, "bigint(%s)", v).within(v).unless(v.operand()+" % 1 <> 0", "a number that counts something has a fraction. Round it first.")
	whole.wide = true
	return whole
}

// count is Whole for an argument that has to be an int.
func (v Value) count() Value {
	if _, is := v.Constant(); is {
		return v
	}
	return made(Whole, "int(%s)", v.Whole())
}

// text is the value as an argument that has to be text.
func (v Value) text() Value {
	if !v.Kind.IsText() && v.Kind != Null && v.Kind != Unknown {
		Refuse("It takes %s as text.", v.Kind)
	}
	return v.AsText()
}

// Choice is the value that the first true condition of some pairs picks, or else the last.
func Choice(parts ...Value) Value {
	var results []Value
	for i, part := range parts {
		if i%2 == 1 || i == len(parts)-1 {
			results = append(results, part)
		}
	}
	results, choice := alike(results)
	text := "CASE"
	for i, result := range results[:len(results)-1] {
		text = made(Text, "%s WHEN %s THEN %s", text, parts[2*i].Condition(), result).Formula
	}
	if last := results[len(results)-1]; last.Kind != Null {
		text += " ELSE " + last.Formula
	}
	choice.Formula = made(choice.Kind, "%s END", text).Formula
	return choice
}

// alike gives values one kind, and returns what holds for whichever of them is picked.
func alike(values []Value) (converted []Value, picked Value) {
	picked = Value{Kind: Null, sure: true, longest: 1}
	for _, v := range values {
		picked.Kind = commonKind(picked.Kind, v.Kind)
	}
	for _, v := range values {
		switch {
		case v.Kind == Null:
			v.longest = 1
		case picked.Kind == Text:
			v = v.AsText()
		case picked.Kind == Real:
			v = v.number()
		case v.lax:
			v = v.decided()
		}
		if converted, picked.sure = append(converted, v), picked.sure && v.sure; v.longest == 0 {
			v.longest = unlimited
		}
		picked.longest = max(picked.longest, v.longest)
	}
	return converted, picked
}

func commonKind(a, b Kind) Kind {
	switch {
	case a == b || b == Null:
		return a
	case a == Null:
		return b
	case a == Bool || b == Bool || a == Opaque || b == Opaque:
		Refuse("One result is %s and another is %s.", a, b)
	case !a.IsText() && !b.IsText():
		return Real
	}
	return Text
}

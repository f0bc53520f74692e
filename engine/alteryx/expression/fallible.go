package expression

import (
	"slices"
	"strings"
)

// Conversion is a conversion to a date or a number that does not stop the flow where it fails, but gives NULL or 0.
type Conversion struct {
	// Source is the input as a formula, for messages. Target is the kind that it is converted to.
	Source string
	Target Kind
	// Text is the input as text, and NULL if that is blank. Succeeded is true of a row whose input converts.
	Text, Succeeded Value
}

func newConversion(input Value, target Kind, result Value) []Conversion {
	if input.literal != nil {
		return nil
	}
	text := Either(input.Kind == Text, input, made(Text, "string(%s)", input))
	return []Conversion{{Source: input.Formula, Target: target, Text: made(Text, "nullif(trim(%s), '')", text), Succeeded: isNotNull(result)}}
}

func isNotNull(v Value) Value { return operation(Bool, "%s IS NOT NULL", v.operand()) }

func (v Value) mayBeText() bool { return v.Kind == Text || v.Kind == Unknown }

// FindParse returns the conversion that As(t) makes of text, if it makes one.
func (v Value) FindParse(t Type) []Conversion {
	target := Either(t.Name == "Time", DateTime, t.Kind())
	if !v.mayBeText() || v.of == t || !target.IsNumber() && !target.isTemporal() {
		return nil
	}
	return newConversion(v, target, v.As(t))
}

// FindNarrowing returns the conversion that As(t) makes of a number that may not fit in t, if it makes one.
func (v Value) FindNarrowing(t Type) []Conversion {
	if isNarrower := t.Name == "FixedDecimal" || t.Kind() == Whole && types[t.Name].width < types[v.of.Name].width; !v.Kind.IsNumber() || v.of == t || !isNarrower {
		return nil
	}
	return newConversion(v, t.Kind(), v.As(t))
}

// FindConversions returns the conversions of text in a formula. result is what the formula stores, or else the zero Value.
//
// A conversion under a condition or a test for NULL may be meant to fail. All of those count as one,
// which also succeeds wherever result is not NULL.
func (s Scope) FindConversions(formula *Node, result Value) []Conversion {
	var unconditional, conditional []Conversion
	var visit func(n *Node, isConditional bool)
	visit = func(n *Node, isConditional bool) {
		for _, arg := range n.Args {
			visit(arg, isConditional || slices.Contains([]string{IfOp, "switch", "coalesce", "isnull", "isempty", "and", "or"}, n.Op))
		}
		if isConditional {
			conditional = append(conditional, s.findCallConversions(n)...)
		} else {
			unconditional = append(unconditional, s.findCallConversions(n)...)
		}
	}
	visit(formula, false)
	// The check evaluates a conversion for every row, also those that the formula's condition keeps from an error.
	conditional = slices.DeleteFunc(conditional, func(c Conversion) bool { return strings.Contains(c.Succeeded.Formula, "raise_error(") })
	if len(conditional) == 0 || result.Formula == "" || result.sure {
		return unconditional
	}
	combined := conditional[0]
	combined.Succeeded = isNotNull(result)
	for _, c := range conditional {
		combined.Succeeded = operation(Bool, "%s OR %s", combined.Succeeded, c.Succeeded)
	}
	return append(unconditional, combined)
}

// findCallConversions returns the conversions that one function makes of its own arguments.
func (s Scope) findCallConversions(call *Node) (conversions []Conversion) {
	switch call.Op {
	case "datetimeparse", "todate", "todatetime":
		if input := s.Translate(call.Args[0]); input.mayBeText() {
			return newConversion(input, Date, s.Translate(call))
		}
	case "tonumber":
		if input := s.Translate(call.Args[0]); input.mayBeText() {
			return newConversion(input, Real, made(Text, "regexp_substr(%s, %s)", input.text(), leadingNumber))
		}
	case "datetimediff":
		conversions = s.Translate(call.Args[1]).FindParse(Type{Name: "DateTime"})
		fallthrough
	case "datetimeadd", "datetimetrim", "datetimeformat", "datetimeyear", "datetimequarter", "datetimemonth", "datetimeday", "datetimehour", "datetimeminutes", "datetimeseconds":
		conversions = append(conversions, s.Translate(call.Args[0]).FindParse(Type{Name: "DateTime"})...)
	}
	return conversions
}

// FindTimeParse returns the conversion that ReadTime(v, format) makes.
func (v Value) FindTimeParse(format string) []Conversion {
	return newConversion(v, Date, ReadTime(v.AsText(), format))
}

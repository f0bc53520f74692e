package expression

import (
	"math"
	"strconv"
	"strings"
)

var numberFunctions = map[string]function{
	"abs":  {1, 1, func(a []Value) Value { return made(a[0].number().Kind, "abs(%s)", a[0].number()) }},
	"acos": realFunction("acos"), "asin": realFunction("asin"), "atan": realFunction("atan"),
	"cos": realFunction("cos"), "sin": realFunction("sin"), "tan": realFunction("tan"),
	"exp": realFunction("exp"), "log": realFunction("ln"), "log10": realFunction("log10"), "sqrt": realFunction("sqrt"),
	"todegrees": realFunction("degrees"), "toradians": realFunction("radians"),
	"atan2":   {2, 2, func(a []Value) Value { return made(Real, "atan2(%s, %s)", a[0].number(), a[1].number()) }},
	"pow":     {2, 2, func(a []Value) Value { return made(Real, "nanvl(pow(%s, %s), NULL)", a[0].number(), a[1].number()) }},
	"pi":      {0, 0, func([]Value) Value { return made(Real, "pi()").certain() }},
	"rand":    {0, 0, func([]Value) Value { return made(Real, "rand()").certain() }},
	"randint": {1, 1, func(a []Value) Value { return made(Whole, "floor(rand() * (%s + 1))", a[0].Whole()) }},
	"mod":     {2, 2, func(a []Value) Value { return made(Whole, "try_mod(%s, %s)", a[0].Whole(), a[1].Whole()) }},
	"round":   {2, 2, toMultiple("round")}, "ceil": {1, 2, toMultiple("ceil")}, "floor": {1, 2, toMultiple("floor")},
	"min": {2, many, extreme("least")}, "max": {2, many, extreme("greatest")},
	"average": {1, many, func(a []Value) Value {
		total := sum(append([]Value{numberLiteral("0")}, a...))
		return quotient([]Value{total, numberLiteral(strconv.Itoa(len(a)))}).unless(isNull(total).Formula, "Average is given a NULL, and Alteryx's answer is not known.")
	}},
	"between": {3, 3, func(a []Value) Value {
		return logic("and", []Value{compare(">=", a[0], a[1]), compare("<=", a[0], a[2])})
	}},
	"bound": {3, 3, func(a []Value) Value {
		return Choice(compare("<", a[0], a[1]), a[1], compare(">", a[0], a[2]), a[2], a[0])
	}},
	"binaryand": bitwise("&"), "binaryor": bitwise("|"), "binaryxor": bitwise("^"),
	"tonumber": {1, 3, toNumber},
	"tostring": {1, 3, toString},
}

func realFunction(name string) function {
	return function{1, 1, func(a []Value) Value {
		if name == "sqrt" || name == "acos" || name == "asin" {
			return made(Real, "nanvl(%s(%s), NULL)", name, a[0].number())
		}
		return made(Real, "%s(%s)", name, a[0].number())
	}}
}

func bitwise(op string) function {
	return function{2, 2, func(a []Value) Value {
		return made(Whole, "(%s %s %s)", a[0].Whole().operand(), op, a[1].Whole().operand())
	}}
}

func toMultiple(name string) func([]Value) Value {
	return func(a []Value) Value {
		x := a[0].number()
		if len(a) == 1 || a[1].Formula == "1" {
			if name == "round" {
				return made(x.Kind, "round(%s)", x)
			}
			return made(Whole, "%s(%s)", name, x)
		}
		steps := made(Real, "double(%s(%s))", name, quotient([]Value{x, a[1]}))
		if a[1].literal != nil { // dividing by 100 is exact where multiplying by 0.01 is not
			step, _ := strconv.ParseFloat(*a[1].literal, 64)
			if parts := 1 / step; step > 0 && step < 1 && parts == math.Round(parts) && parts < 1e15 {
				return operation(Real, "%s / %.0f", steps, parts)
			}
		}
		return arithmetic("*", steps, a[1])
	}
}

func extreme(name string) func([]Value) Value {
	return func(a []Value) Value {
		values, picked := alike(a)
		if !picked.Kind.IsNumber() && !picked.Kind.isTemporal() {
			Refuse("Min and Max convert for numbers and dates, and not for %s.", picked.Kind)
		}
		return made(picked.Kind, "%s(%s)", name, listed(values))
	}
}

// flag reads an optional argument that turns something on or off.
func flag(a []Value, at int, usual bool) bool {
	if at >= len(a) {
		return usual
	}
	switch strings.ToLower(strings.Trim(a[at].Formula, "'")) {
	case "1", "true":
		return true
	case "0", "false":
		return false
	}
	Refuse("A function's option is %s, and only 0 and 1 convert.", a[at])
	return usual
}

// toNumber fails its cast at a separator of thousands, which some versions of Alteryx pass over and others stop at.
func toNumber(a []Value) Value {
	number := a[0]
	if !number.Kind.IsNumber() {
		number = made(Real, `double(regexp_substr(%s, r'^\s*[-+]?\.?\d(?:[\d.]|[,\x27\x{2019}\p{Zs}]\d)*(?:[eE][-+]?\d+)?'))`, number.text())
	}
	if number = number.number(); flag(a, 2, false) {
		return number
	}
	return made(number.Kind, "coalesce(%s, 0)", number).certain()
}

func toString(a []Value) Value {
	if len(a) == 1 {
		return a[0].AsText()
	}
	decimalCount, constant := a[1].Constant()
	if !constant || decimalCount < 0 || decimalCount > 15 {
		Refuse("ToString converts with 0 to 15 places that are written out.")
	}
	text := made(Text, "format_number(round(%s, %[2]d), %[2]d)", a[0].number(), decimalCount)
	if flag(a, 2, false) {
		return text
	}
	return made(Text, "replace(%s, ',')", text)
}

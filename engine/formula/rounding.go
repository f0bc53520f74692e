package formula

import (
	"fmt"
	"strings"

	"mescla/engine/schema"
)

// maxLocalDecimalCount bounds the decimals to which the local engine rounds a double.
const maxLocalDecimalCount = 18

// getDecimalCount returns the second argument of a rounding function, on which the result's type depends.
func (c *call) getDecimalCount() int {
	if len(c.args) == 1 {
		return 0
	}
	decimalCount, isConstant := c.args[1].integer()
	if !isConstant || decimalCount < -schema.MaxPrecision || decimalCount > schema.MaxPrecision {
		c.args[1].span.fail("%s needs the places written out, as a whole number from -38 to 38", c.name)
	}
	c.args[1] = integerLiteral(decimalCount, intType)
	return int(decimalCount)
}

// roundedType has room for the digit that rounding can carry.
func roundedType(t schema.Type, decimalCount int) schema.Type {
	scale := max(min(t.Scale, decimalCount), 0)
	return schema.DecimalOf(min(max(wholeDigits(t)+1+scale, 1-decimalCount), schema.MaxPrecision), scale)
}

func round(c *call) Expr {
	c.args[0] = c.number(c.args[0])
	number, decimalCount := c.args[0], c.getDecimalCount()
	rounded := func(template string) string {
		return fmt.Sprintf("%s(%s, %d)", map[string]string{"round": "round", "bround": "round_even"}[c.name], template, decimalCount)
	}
	switch t := number.typ; {
	case t.IsFloating() && max(decimalCount, -decimalCount) > maxLocalDecimalCount:
		return c.refuses(t, "so many places")
	case t.IsFloating():
		return c.locally(newDuckDBExpr(t, roundFloat(t, decimalCount, rounded), c.cast(number, doubleType)))
	case t.IsInteger() && decimalCount >= 0:
		return number
	case t.IsInteger():
		return c.gives(t, duckCast(rounded("CAST($1 AS HUGEINT)"), t)).mayFail()
	case decimalCount < 0:
		return c.gives(roundedType(t, decimalCount), duckCast(unlessNull(rounded(duckCast("$1", widest(t.Scale)))), roundedType(t, decimalCount))).mayFail()
	}
	t := roundedType(number.typ, decimalCount)
	return c.gives(t, duckCast(rounded("$1"), t))
}

// unlessNull guards a template over $1. DuckDB rounds even NULL to 0 at a position before a decimal's first digit.
func unlessNull(template string) string { return "CASE WHEN $1 IS NOT NULL THEN " + template + " END" }

// roundFloat rounds the digits that the double $1 prints as. It has 17 at most, so a decimal can hold them.
func roundFloat(t schema.Type, decimalCount int, rounded func(string) string) string {
	exactly := func(scale int) string {
		return duckCast("CAST("+rounded(duckCast("CAST($1 AS VARCHAR)", widest(scale)))+" AS VARCHAR)", t)
	}
	template := "CASE"
	if decimalCount >= 0 && t == doubleType {
		template += " WHEN " + farFromHalf(decimalCount) + " THEN " + withoutNegativeZero(fmt.Sprintf("round($1, %d)", decimalCount))
	}
	template += " WHEN abs($1) < 1 THEN " + exactly(36) + " WHEN abs($1) < 1e17 THEN " + exactly(20)
	if decimalCount < 0 {
		template += " WHEN abs($1) < 1e37 THEN " + exactly(0)
	}
	return template + " ELSE " + duckCast("$1", t) + " END"
}

func floorOrCeil(c *call) Expr {
	if c.name == "ceiling" {
		c.name = "ceil"
	}
	c.args[0] = c.number(c.args[0])
	switch number := c.args[0]; {
	case len(c.args) == 2:
		return floorOrCeilToScale(c)
	case number.typ.IsInteger():
		return c.cast(number, bigintType)
	case number.typ.IsFloating(): // Java's conversion saturates
		return c.coerceArgs(doubleType).gives(bigintType, "CASE WHEN abs($1) < 9223372036854775808e0 THEN CAST("+c.name+"($1) AS BIGINT) "+
			"WHEN isnan($1) THEN 0 WHEN $1 > 0 THEN 9223372036854775807 WHEN $1 < 0 THEN -9223372036854775808 END")
	case number.typ.Scale == 0:
		return number
	}
	t := roundedType(c.args[0].typ, 0)
	return c.gives(t, duckCast(c.name+"($1)", t))
}

var floatingDecimals = map[schema.Kind]schema.Type{schema.Float: schema.DecimalOf(14, 7), schema.Double: schema.DecimalOf(30, 15)}

func floorOrCeilToScale(c *call) Expr {
	from, isFloating := floatingDecimals[c.args[0].typ.Kind]
	if !isFloating {
		from = asDecimal(c.args[0].typ)
	}
	c.args[0] = c.cast(c.args[0], from)
	decimalCount := c.getDecimalCount()
	t := roundedType(from, decimalCount)
	if decimalCount >= from.Scale {
		return c.gives(t, duckCast("$1", t))
	}
	unit := Literal(schema.Text(unitAt(decimalCount)), t)
	cut := newDuckDBExpr(t, duckCast(unlessNull(fmt.Sprintf("trunc($1, %d)", decimalCount)), t), c.args[0])
	template := map[string]string{"floor": "CASE WHEN $2 > $1 THEN $2 - $3 ELSE $2 END", "ceil": "CASE WHEN $2 < $1 THEN $2 + $3 ELSE $2 END"}[c.name]
	return c.composed(newDuckDBExpr(t, duckCast(template, t), c.args[0], cut, unit).mayFail())
}

// unitAt formats 1 at a position after the point.
func unitAt(decimalCount int) string {
	if decimalCount <= 0 {
		return powerOfTen(-decimalCount)
	}
	return "0." + strings.Repeat("0", decimalCount-1) + "1"
}

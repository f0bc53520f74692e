package formula

import (
	"fmt"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

var (
	divisionByZero = raise("Division by zero. Test the divisor first, or use try_divide or try_mod to get NULL")
	tryForms       = map[string]string{"+": "try_add", "-": "try_subtract", "*": "try_multiply", "/": "try_divide", "%": "try_mod"}
)

func plusOrMinus(c *call) Expr {
	if len(c.args) == 1 {
		return c.sign(c.args[0])
	}
	a, b := c.args[0], c.args[1]
	if a.interval != nil || b.interval != nil || a.typ.IsTemporal() || b.typ.IsTemporal() {
		return c.dateArithmetic(a, b)
	}
	return c.arithmetic(c.name, false)
}

// sign is unary plus or minus.
func (c *call) sign(e Expr) Expr {
	if e.interval != nil {
		return e.interval.signed(c.name).expr()
	}
	if e = c.number(e); c.name == "+" {
		return e
	}
	return negating("(- $1)", "abs($1)", e)
}

// negatedDigits is how many digits Spark keeps when it changes a decimal's sign.
const negatedDigits = 34

// negating is a template that may change a number's sign. It rejects the decimals of a size that Spark would round.
func negating(template, size string, e Expr) Expr {
	duck := template
	if e.typ.Precision > negatedDigits {
		limit := duckCast("'"+unitAt(e.typ.Scale-negatedDigits)+"'", e.typ)
		duck = "CASE WHEN " + size + " >= " + limit + " THEN " + refuseValue("Changing the sign of $1, which has over 34 digits,") + " ELSE " + template + " END"
	}
	if e.typ.IsInteger() {
		return newPortableExpr(e.typ, template, e).mayFail()
	}
	return newDialectExpr(e.typ, duck, template, e)
}

// numbers converts the two operands of arithmetic to one type, or to two decimals.
func (c *call) numbers(try bool) (Expr, Expr) {
	a, b := c.fitted(c.args[0], doubleType), c.fitted(c.args[1], doubleType)
	if a.typ == voidType && b.typ == voidType {
		return nullOf(doubleType), nullOf(doubleType)
	}
	common, _ := CommonType(a.typ, b.typ)
	switch {
	case !common.IsNumeric():
		c.span.fail("%s needs numbers, but has %s and %s. Cast them, or join text with ||", c.name, a.typ, b.typ)
	case common.Kind == schema.Decimal && a.typ != voidType && b.typ != voidType:
		return c.cast(a, asDecimal(a.typeBeside(b))), c.cast(b, asDecimal(b.typeBeside(a)))
	}
	return c.convert(a, common, try && a.typ == stringType), c.convert(b, common, try && b.typ == stringType)
}

// arithmetic is + - * / or %. With try, overflow and division by zero give NULL.
func (c *call) arithmetic(operator string, try bool) Expr {
	a, b := c.numbers(try)
	if operator == "/" && a.typ.Kind != schema.Decimal {
		a, b = c.cast(a, doubleType), c.cast(b, doubleType)
	}
	spark := "($1 " + operator + " $2)"
	var local Expr
	switch {
	case a.typ.Kind == schema.Decimal:
		local = decimalArithmetic(operator, a, b, try)
	case operator == "/":
		local = newDuckDBExpr(a.typ, dividing(b, try, spark), a, b)
	case operator == "%":
		local = newDuckDBExpr(a.typ, dividing(b, try, remainder(b)), a, b)
	case a.typ.IsFloating():
		local = newDuckDBExpr(a.typ, spark, a, b)
	case try:
		local = newDuckDBExpr(a.typ, "TRY"+spark, a, b)
	default:
		local = newDuckDBExpr(a.typ, spark, a, b).mayFail()
	}
	if try {
		spark = tryForms[operator] + "($1, $2)"
	}
	return translated(local, spark, a, b)
}

// dividing guards a template that divides $1 by $2.
func dividing(divisor Expr, try bool, template string) string {
	switch {
	case !divisor.mayEqual(0):
		return template
	case try:
		return "CASE WHEN $2 <> 0 THEN " + template + " END"
	}
	return "CASE WHEN $2 = 0 THEN CASE WHEN $1 IS NOT NULL THEN " + divisionByZero + " END ELSE " + template + " END"
}

// remainder avoids DuckDB's overflow for the least integer divided by -1.
func remainder(divisor Expr) string {
	if divisor.typ.IsInteger() && divisor.mayEqual(-1) {
		return "($1 % CASE WHEN $2 = -1 THEN - $2 ELSE $2 END)"
	}
	return "($1 % $2)"
}

func integerDivision(c *call) Expr {
	a, b := c.numbers(false)
	if a.typ.IsFloating() {
		c.span.fail("div needs whole numbers or decimals, not %s. Use / and floor", a.typ)
	}
	if a.typ.IsInteger() {
		a, b = c.cast(a, bigintType), c.cast(b, bigintType)
		return newDialectExpr(bigintType, dividing(b, false, "($1 // $2)"), "($1 div $2)", a, b).mayFail()
	}
	scale := max(a.typ.Scale, b.typ.Scale)
	quotient := newDuckDBExpr(bigintType, fmt.Sprintf("TRY(CAST(%s // %s AS BIGINT))", unscaled("$1", a.typ, scale), unscaled("$2", b.typ, scale)), a, b)
	return translated(divided(orTooManyDigits(quotient, a, b), a, b, false), "($1 div $2)", a, b)
}

// divided guards a step that divides a by b.
func divided(result, a, b Expr, try bool) Expr {
	return sharing(newDuckDBExpr(result.typ, dividing(b, try, "$3"), a, b, result), a, b)
}

func duckCast(template string, to schema.Type) string { return sqltext.DuckDB.Cast(template, to) }

// duckConversion is DuckDB's CAST, or with try its TRY_CAST.
func duckConversion(template string, to schema.Type, try bool) string {
	if try {
		return sqltext.DuckDB.TryCast(template, to)
	}
	return duckCast(template, to)
}

package formula

import (
	"fmt"
	"strings"

	"mescla/engine/schema"
)

// narrowDigits is the most digits that DuckDB keeps in 64 bits. It does not widen a result past them unasked.
const narrowDigits = 18

// exactType is the decimal that Spark would give a result if decimals had any number of digits.
func exactType(operator string, a, b schema.Type) schema.Type {
	scale := max(a.Scale, b.Scale)
	switch operator {
	case "*":
		return schema.DecimalOf(a.Precision+b.Precision+1, a.Scale+b.Scale)
	case "/":
		scale = max(6, a.Scale+b.Precision+1)
		return schema.DecimalOf(wholeDigits(a)+b.Scale+scale, scale)
	case "%":
		return schema.DecimalOf(min(wholeDigits(a), wholeDigits(b))+scale, scale)
	}
	return schema.DecimalOf(max(wholeDigits(a), wholeDigits(b))+scale+1, scale)
}

// fitted gives up digits after the point, down to six, to fit the greatest precision.
func fitted(t schema.Type) schema.Type {
	if t.Precision <= schema.MaxPrecision {
		return t
	}
	return schema.DecimalOf(schema.MaxPrecision, max(schema.MaxPrecision-wholeDigits(t), min(t.Scale, 6)))
}

func widest(scale int) schema.Type { return schema.DecimalOf(schema.MaxPrecision, scale) }

func decimalArithmetic(operator string, a, b Expr, try bool) Expr {
	exact := exactType(operator, a.typ, b.typ)
	t := fitted(exact)
	switch {
	case operator == "/":
		return divided(decimalQuotient(a, b, t), a, b, try)
	case operator == "%":
		return divided(decimalRemainder(a, b, t), a, b, try)
	case exact.Scale > schema.MaxPrecision:
		return refused(t, fmt.Sprintf("Multiplying %s by %s", a.typ, b.typ))
	}
	left := "$1"
	if exact.Precision > narrowDigits && max(a.typ.Precision, b.typ.Precision) <= narrowDigits {
		left = duckCast(left, schema.DecimalOf(narrowDigits+1, a.typ.Scale))
	}
	result := duckCast(left+" "+operator+" $2", t)
	attempt := newDuckDBExpr(t, "TRY("+result+")", a, b)
	// DuckDB aligns the points first and rounds last, so it can overflow where Spark does not.
	switch {
	case exact == t:
		return newDuckDBExpr(t, result, a, b)
	case exact.Scale > t.Scale && operator == "*":
		return orTooManyDigits(newDuckDBExpr(t, "coalesce($1, $2)", attempt, splitProduct(a, b, t)), a, b)
	case exact.Scale > t.Scale, try && operator != "*" && a.typ.Scale != b.typ.Scale:
		return orTooManyDigits(attempt, a, b)
	case try:
		return attempt
	}
	return newDuckDBExpr(t, result, a, b).mayFail()
}

// orTooManyDigits rejects the rows for which a result of a and b has overflowed to NULL.
func orTooManyDigits(result, a, b Expr) Expr {
	return sharing(newDuckDBExpr(result.typ, "coalesce($3, CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN "+
		refuseValue("Arithmetic on $1 and $2 needs more than 38 digits, and")+" END)", a, b, result), a, b)
}

// splitProduct multiplies whole parts and fractions apart, and cuts the digits that cannot affect the rounding.
// The terms share one sign. It gives NULL on overflow.
func splitProduct(a, b Expr, t schema.Type) Expr {
	whole := func(operand string) string { return duckCast("trunc("+operand+")", widest(0)) }
	fraction := func(operand string, of Expr) string {
		return duckCast(operand+" - trunc("+operand+")", widest(of.typ.Scale))
	}
	product := fmt.Sprintf("$1 * %s + %s * %s + trunc(%s * %[3]s, %[5]d)",
		whole("$2"), whole("$1"), fraction("$2", b), fraction("$1", a), max(a.typ.Scale, b.typ.Scale, t.Scale+1))
	return newDuckDBExpr(t, "TRY("+duckCast(product, t)+")", a, b)
}

// withoutExponent rewrites a number such as 1.5e-3 as 0.0015, because DuckDB fails to cast it if the 1.5 does not fit.
// Like Spark it gives NULL for an exponent that no decimal has room for, even on a zero.
func withoutExponent(number Expr) Expr {
	parts := newDuckDBExpr(scratchType, `regexp_extract($1, '^([+-]?)(\d*)\.?(\d*)[eE]([+-]?\d+)$', ['sign', 'whole', 'fraction', 'power'])`, number)
	point := newDuckDBExpr(bigintType, "CASE WHEN TRY_CAST(($1).power AS INTEGER) - length(($1).fraction) < 38 THEN greatest(length(($1).whole) + CAST(($1).power AS INTEGER), -40) END", parts)
	digits := newDuckDBExpr(stringType, "(repeat('0', 41) || ($1).whole || ($1).fraction || repeat('0', 38))", parts)
	moved := newDuckDBExpr(stringType, "(($1).sign || left($3, $2 + 41) || '.' || substring($3, $2 + 42))", parts, point, digits)
	return sharing(newDuckDBExpr(stringType, "CASE WHEN contains(lower($1), 'e') THEN $2 ELSE $1 END", number, sharing(moved, parts)), number)
}

func powerOfTen(exponent int) string { return "1" + strings.Repeat("0", exponent) }

package formula

import (
	"fmt"
	"strings"

	"mescla/engine/schema"
)

// Decimals are divided as whole numbers, because DuckDB's / gives a double and its decimal_division rounds halves to even.

const (
	// smallDigits is the most digits of an operand that is divided in 64 bits. That is many times as fast as in 128.
	smallDigits = 12
	// stepDigits is how many digits of the quotient one such division finds.
	stepDigits = 6
)

// DecimalAverage returns sum / count, rounded once to the type of average. Databricks takes average, its own avg().
// The operator / would not do: it keeps as few as six decimals.
func DecimalAverage(sum, count, average Expr) Expr {
	divisor := newDuckDBExpr(schema.DecimalOf(narrowDigits, 0), "CAST(nullif($1, 0) AS DECIMAL(18,0))", count)
	return translated(sharing(decimalQuotient(sum, divisor, average.typ), sum, divisor), "$1", average)
}

// decimalQuotient mentions a and b several times.
func decimalQuotient(a, b Expr, t schema.Type) Expr {
	shift := t.Scale + b.typ.Scale - a.typ.Scale
	if shift > schema.MaxPrecision {
		return refused(t, fmt.Sprintf("Dividing %s by %s", a.typ, b.typ))
	}
	if shift < 0 || max(a.typ.Scale, b.typ.Scale) >= smallDigits {
		return wideQuotient(a, b, shift, t)
	}
	quotient := longDivision(smallUnscaled(a), smallUnscaled(b), shift)
	quotient = newDuckDBExpr(t, duckCast(rescaled("$1", t.Scale), t), quotient).mayFail()
	var tests []string
	for i, operand := range []schema.Type{a.typ, b.typ} {
		if operand.Precision > smallDigits {
			tests = append(tests, fmt.Sprintf("$%d BETWEEN -%[2]s AND %[2]s", i+1, powerOfTen(smallDigits-operand.Scale)))
		}
	}
	if len(tests) == 0 {
		return quotient
	}
	return newDuckDBExpr(t, "CASE WHEN "+strings.Join(tests, " AND ")+" THEN $3 ELSE $4 END", a, b, quotient, wideQuotient(a, b, shift, t))
}

// smallUnscaled is the digits of a small decimal, as a BIGINT. A double holds them with room to spare.
func smallUnscaled(e Expr) Expr {
	if e.typ.Scale == 0 {
		return newDuckDBExpr(bigintType, "CAST($1 AS BIGINT)", e)
	}
	return newDuckDBExpr(bigintType, fmt.Sprintf("CAST(CAST($1 AS DOUBLE) * 1e%d AS BIGINT)", e.typ.Scale), e)
}

// longDivision is dividend * 10^shift / divisor, with halves rounded away from zero.
func longDivision(dividend, divisor Expr, shift int) Expr {
	if shift <= stepDigits {
		doubled := newDuckDBExpr(bigintType, "($1 * 2"+strings.Repeat("0", shift)+" // $2)", dividend, divisor)
		return newDuckDBExpr(bigintType, "($1 - $1 // 2)", doubled)
	}
	shifted := newDuckDBExpr(bigintType, "($1 * "+powerOfTen(stepDigits)+")", dividend)
	rest := longDivision(newDuckDBExpr(bigintType, "($1 % $2)", shifted, divisor), divisor, shift-stepDigits)
	return sharing(newDuckDBExpr(scratchType, "(CAST($1 // $2 AS HUGEINT) * "+powerOfTen(shift-stepDigits)+" + $3)", shifted, divisor, rest), shifted, divisor)
}

func wideQuotient(a, b Expr, shift int, t schema.Type) Expr {
	dividend, divisor := unscaled("$1", a.typ, a.typ.Scale+max(shift, 0)), unscaled("$1", b.typ, b.typ.Scale+max(-shift, 0))
	result := duckCast(rescaled("$1 // $2 + CASE WHEN abs($1 % $2) >= abs($2) - abs($1 % $2) THEN sign($1) * sign($2) ELSE 0 END", t.Scale), t)
	if t.Precision < schema.MaxPrecision {
		return newDuckDBExpr(t, result, newDuckDBExpr(scratchType, dividend, a), newDuckDBExpr(scratchType, divisor, b))
	}
	return orTooManyDigits(newDuckDBExpr(t, "TRY("+result+")", newDuckDBExpr(scratchType, "TRY("+dividend+")", a), newDuckDBExpr(scratchType, "TRY("+divisor+")", b)), a, b)
}

func decimalRemainder(a, b Expr, t schema.Type) Expr {
	if max(wholeDigits(a.typ), wholeDigits(b.typ))+t.Scale <= schema.MaxPrecision {
		return newDuckDBExpr(t, duckCast("$1 % $2", t), a, b)
	}
	aligned := widest(t.Scale) // left alone, DuckDB would use doubles
	return orTooManyDigits(newDuckDBExpr(t, "TRY("+duckCast(duckCast("$1", aligned)+" % "+duckCast("$2", aligned), t)+")", a, b), a, b)
}

// unscaled is a decimal times 10^scale, as a HUGEINT. The scale is at least the decimal's own.
func unscaled(template string, t schema.Type, scale int) string {
	digits := template
	if t.Scale > 0 {
		digits = "replace(CAST(" + template + " AS VARCHAR), '.', '')"
	}
	if digits = "CAST(" + digits + " AS HUGEINT)"; scale > t.Scale {
		return "(" + digits + " * " + powerOfTen(scale-t.Scale) + ")"
	}
	return digits
}

// rescaled is a HUGEINT divided by 10^scale, as a decimal. The scale is at least 1.
func rescaled(template string, scale int) string {
	return duckCast(template, widest(0)) + " * " + duckCast("'"+unitAt(scale)+"'", schema.DecimalOf(scale, scale))
}

package formula

import (
	"strconv"

	"mescla/engine/schema"
)

var numberFunctions = []definition{
	{"abs(number)", "The number without its sign.", func(c *call) Expr { return negating("abs($1)", "- $1", c.number(c.args[0])) }},
	{"negative(number)", "The number with the opposite sign.", func(c *call) Expr { return c.sign(c.args[0]) }},
	{"sign, signum(number)", "-1.0, 0.0 or 1.0.", ofDoubles("CASE WHEN $1 = 0 OR isnan($1) THEN $1 ELSE CAST(sign($1) AS DOUBLE) END")},
	{"round(number[, places])", "Rounds halves away from zero. Negative places round to tens, hundreds and so on.", round},
	{"bround(number[, places])", "Rounds halves to the even neighbour.", round},
	{"floor(number[, places])", "Rounds down.", floorOrCeil},
	{"ceil, ceiling(number[, places])", "Rounds up.", floorOrCeil},
	{"rint(number)", "The nearest whole number as a double; halves go to the even neighbour.",
		ofDoubles("CASE WHEN abs($1 - trunc($1)) = 0.5 THEN 2 * round($1 / 2) ELSE round($1) END")},
	{"mod(dividend, divisor)", "The remainder, with the dividend's sign; the same as %.", func(c *call) Expr { return c.arithmetic("%", false) }},
	{"pmod(dividend, divisor)", "The remainder, which is never negative for a positive divisor.", pmod},
	{"try_add(a, b)", "The sum, or NULL on overflow.", tryArithmetic("+")},
	{"try_subtract(a, b)", "The difference, or NULL on overflow.", tryArithmetic("-")},
	{"try_multiply(a, b)", "The product, or NULL on overflow.", tryArithmetic("*")},
	{"try_divide(dividend, divisor)", "The quotient, or NULL if the divisor is zero.", tryArithmetic("/")},
	{"try_mod(dividend, divisor)", "The remainder, or NULL if the divisor is zero.", tryArithmetic("%")},
	{"power, pow(base, exponent)", "The base raised to the exponent.",
		ofDoubles("CASE WHEN abs($1) = 1 AND NOT isfinite($2) THEN CAST('NaN' AS DOUBLE) ELSE pow($1, $2) END")},
	{"sqrt(number)", "The square root; NaN for a negative number.", ofDoubles("sqrt($1)")},
	{"cbrt(number)", "The cube root.", ofDoubles("cbrt($1)")},
	{"exp(number)", "e raised to the number.", ofDoubles("exp($1)")},
	{"ln(number)", "The natural logarithm; NULL for zero or less.", ofDoubles("CASE WHEN $1 > 0 THEN ln($1) END")},
	{"log([base, ]number)", "The natural logarithm, or the logarithm to a base; NULL for zero or less.", func(c *call) Expr {
		if len(c.args) == 1 {
			return ofDoubles("CASE WHEN $1 > 0 THEN ln($1) END")(c)
		}
		return ofDoubles("CASE WHEN $1 > 0 AND $2 > 0 THEN ln($2) / ln($1) END")(c)
	}},
	{"log10(number)", "The logarithm to base 10; NULL for zero or less.", ofDoubles("CASE WHEN $1 > 0 THEN log10($1) END")},
	{"log2(number)", "The logarithm to base 2; NULL for zero or less.", ofDoubles("CASE WHEN $1 > 0 THEN ln($1) / ln(2) END")},
	{"sin(radians)", "The sine.", ofDoubles("sin($1)")},
	{"cos(radians)", "The cosine.", ofDoubles("cos($1)")},
	{"tan(radians)", "The tangent.", ofDoubles("tan($1)")},
	{"asin(number)", "The inverse sine, in radians.", ofDoubles("asin($1)")},
	{"acos(number)", "The inverse cosine, in radians.", ofDoubles("acos($1)")},
	{"atan(number)", "The inverse tangent, in radians.", ofDoubles("atan($1)")},
	{"atan2(y, x)", "The angle of the point (x, y), in radians.", ofDoubles("atan2(" + withoutNegativeZero("$1") + ", " + withoutNegativeZero("$2") + ")")},
	{"degrees(radians)", "The angle in degrees.", ofDoubles("($1 * 57.29577951308232e0)")},
	{"radians(degrees)", "The angle in radians.", ofDoubles("($1 * 0.017453292519943295e0)")},
	{"pi()", "3.141592653589793.", ofDoubles("pi()")},
	{"e()", "2.718281828459045.", ofDoubles("2.718281828459045e0")},
	{"factorial(n)", "The factorial of 0 to 20, and else NULL.", mapped(bigintType, "CASE WHEN $1 BETWEEN 0 AND 20 THEN CAST(factorial($1) AS BIGINT) END", intType)},
	{"rand, random([seed])", "A random double from 0 up to 1, new for each row. With a seed it runs only In-DB.", random},
}

func ofDoubles(duck string) builder { return mapped(doubleType, duck, doubleType) }

func withoutNegativeZero(template string) string { return "(" + template + " + 0e0)" }

func tryArithmetic(operator string) builder {
	return func(c *call) Expr { return c.arithmetic(operator, true) }
}

func pmod(c *call) Expr {
	rest := c.arithmetic("%", false)
	c.args = rest.args
	template := "CASE WHEN $1 < 0 AND $2 > 0 THEN " + duckCast("$1 + $2", rest.typ) + " ELSE $1 END"
	if rest.typ.IsFloating() {
		template = "CASE WHEN $1 < 0 THEN ($1 + $2) % $2 ELSE $1 END"
	}
	if divisor, isConstant := c.args[1].integer(); (rest.typ == intType || rest.typ == bigintType) && (!isConstant || divisor < 0) {
		// Spark adds the divisor to a negative remainder, and lets the sum wrap around.
		least := strconv.FormatInt(-1<<(bitsOf(rest.typ)-1), 10)
		template = "CASE WHEN $1 < " + least + " - least($2, 0) THEN " + refuseValue("pmod with so negative a divisor as $2") + " ELSE " + template + " END"
	}
	return c.composed(newDuckDBExpr(rest.typ, template, rest, c.args[1]))
}

func random(c *call) Expr {
	e := c.gives(doubleType, "random()")
	if len(c.args) == 1 {
		if _, isConstant := c.args[0].integer(); !isConstant || c.args[0].typ.Kind < schema.Int {
			c.args[0].span.fail("The seed must be a whole number, written out")
		}
		e = c.refuses(doubleType, "a seed")
	}
	e.volatile = true
	return e
}

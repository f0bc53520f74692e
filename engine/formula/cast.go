package formula

import (
	"fmt"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

func (s Scope) cast(e Expr, to schema.Type) Expr { return s.convert(e, to, false) }

// convert is CAST, or with try TRY_CAST.
func (s Scope) convert(e Expr, to schema.Type, try bool) Expr {
	e.requireValue()
	converted := s.conversion(s.beforeCast(e, to, try), to, try).asTypedExpr()
	converted.span, converted.depth = e.span, e.depth
	return converted
}

func (s Scope) conversion(e Expr, to schema.Type, try bool) Expr {
	from := e.typ
	switch {
	case from == to:
		return e
	case from == voidType && e.fallible:
		return newDialectExpr(to, duckCast("$1", to), sparkCast(to, false), e)
	case from == voidType:
		return nullOf(to)
	}
	e.requireKnownType()
	if folded, isConstant := s.fold(e, to); isConstant {
		return folded
	}
	switch {
	case from == stringType && to != voidType && to.Kind != schema.Other:
		return s.castText(e, to, try)
	case from == timestampType && (to == stringType || to.IsTemporal()):
		return s.conversion(s.wall(e), to, try)
	case from.IsTemporal() && to == timestampType:
		return s.instant(s.cast(e, wallType))
	}
	local := localCast(e, to, try)
	if local.node == nil {
		e.span.fail("%s cannot be cast to %s. Use a function that converts it, or go through a string", from, to)
	}
	return translated(local, sparkCast(to, try), e)
}

func sparkCast(to schema.Type, try bool) string {
	if try {
		return sqltext.Databricks.TryCast("$1", to)
	}
	return sqltext.Databricks.Cast("$1", to)
}

// fold casts a constant whose text is also the result's, which keeps the SQL short and lets DuckDB skip row groups.
func (s Scope) fold(e Expr, to schema.Type) (Expr, bool) {
	text, isConstant := e.text()
	exactNumber := e.typ.IsInteger() || e.typ.Kind == schema.Decimal
	switch {
	case !isConstant || to == binaryType:
		return e, false
	case to.IsTemporal() && relativeDay().MatchString(text):
		return s.relativeTime(text, to), true
	case to == timestampType && (e.typ == stringType || e.typ.IsTemporal()):
		at, valid := s.readTime(text, to)
		return Literal(schema.TimeValue(at, to.Kind), to), valid
	case e.typ == stringType, exactNumber && (to.IsNumeric() || to == stringType):
		if _, isValid := canonical(text, to); isValid {
			return Literal(schema.Text(text), to), true
		}
	}
	return e, false
}

// localCast returns the zero Expr if Databricks has no such cast.
func localCast(e Expr, to schema.Type, try bool) Expr {
	from := e.typ
	switch {
	case to == stringType:
		return castToText(e)
	case from.IsNumeric() && to.IsNumeric():
		return castNumber(e, to, try)
	case from.IsNumeric() && to == booleanType:
		return newDuckDBExpr(to, "($1 <> 0)", e)
	case from == booleanType && to.IsNumeric():
		return castNumber(newDuckDBExpr(intType, "CAST($1 AS INTEGER)", e), to, try)
	case from.IsTemporal() && to.IsTemporal():
		return newDuckDBExpr(to, duckCast("$1", to), e)
	case from == timestampType && to.IsInteger():
		return castNumber(unitsSinceEpoch(e, microsPerSecond), to, try)
	case from == timestampType && to.IsNumeric():
		return castNumber(newDuckDBExpr(doubleType, "(epoch_us($1) / 1e6)", e), to, try)
	case from.IsNumeric() && to == timestampType:
		return secondsToTimestamp(e)
	}
	return Expr{}
}

func secondsToTimestamp(seconds Expr) Expr {
	micros := "CAST($1 AS DOUBLE) * 1e6"
	if !seconds.typ.IsFloating() {
		micros = duckCast("$1", widest(seconds.typ.Scale)) + " * 1000000"
	}
	return newDuckDBExpr(timestampType, "CASE WHEN abs(CAST($1 AS DOUBLE)) > 9e12 THEN "+refuseValue("A time stamp $1 seconds from 1970")+
		" ELSE make_timestamptz(CAST(trunc("+micros+") AS BIGINT)) END", seconds)
}

func castNumber(e Expr, to schema.Type, try bool) Expr {
	from := e.typ
	switch {
	case from == to:
		return e
	case to.IsFloating():
		return newDuckDBExpr(to, toFloating(from, to), e)
	case from.Kind == schema.Float:
		return castNumber(castNumber(e, doubleType, try), to, try)
	case from == doubleType && to.Kind == schema.Decimal:
		return doubleToDecimal(e, to, try)
	case from == doubleType && to == bigintType: // Spark compares with the greatest bigint as a double, which is 2^63
		return newDuckDBExpr(to, "CASE WHEN $1 = 9223372036854775808e0 THEN 9223372036854775807 ELSE "+duckConversion("trunc($1)", to, try)+" END", e).mayFail()
	case to.IsInteger() && !from.IsInteger():
		return newDuckDBExpr(to, duckConversion("trunc($1)", to, try), e).mayFail()
	case wholeDigits(to) > wholeDigits(from), wholeDigits(to) == wholeDigits(from) && to.Scale >= from.Scale && !to.IsInteger():
		return newDuckDBExpr(to, duckCast("$1", to), e)
	}
	return newDuckDBExpr(to, duckConversion("$1", to, try), e).mayFail()
}

// toFloating gives the nearest float or double. DuckDB does so for a decimal only while its digits fit a double's.
func toFloating(from, to schema.Type) string {
	direct, throughText := duckCast("$1", to), duckCast("CAST($1 AS VARCHAR)", to)
	switch {
	case from == doubleType:
		return "coalesce(TRY_CAST($1 AS FLOAT), CAST($1 * CAST('Infinity' AS DOUBLE) AS FLOAT))"
	case from.Kind != schema.Decimal, to == doubleType && from.Precision <= 15:
		return direct
	case to == doubleType && from.Scale < 15:
		return fmt.Sprintf("CASE WHEN abs(%[1]s) < 1e%[2]d THEN %[1]s ELSE %[3]s END", direct, 15-from.Scale, throughText)
	}
	return throughText
}

// doubleToDecimal rounds the digits that the double prints as, so 1.005 becomes 1.01.
func doubleToDecimal(e Expr, to schema.Type, try bool) Expr {
	template := fmt.Sprintf("CASE WHEN %s THEN %s WHEN isfinite($1) THEN %s END",
		farFromHalf(to.Scale), duckConversion("$1", to, try), duckConversion("coalesce($2, CAST($1 AS VARCHAR))", to, try))
	return sharing(newDuckDBExpr(to, template, e, withoutExponent(newDuckDBExpr(stringType, "CAST($1 AS VARCHAR)", e))).mayFail(), e)
}

// farFromHalf tests that rounding the double $1 in binary gives what rounding its printed digits would.
func farFromHalf(scale int) string {
	return fmt.Sprintf("abs($1) < 1e%d AND abs($1 * 1e%[2]d - round($1 * 1e%[2]d)) < 0.499", 12-scale, scale)
}

// castToText is CAST(e AS STRING) on DuckDB, for anything but a timestamp.
func castToText(e Expr) Expr {
	switch t := e.typ; {
	case t.IsFloating():
		return castFloatToText(e)
	case t.Kind == schema.Decimal && t.Precision == t.Scale: // DuckDB would leave out the zero
		return newDuckDBExpr(stringType, `regexp_replace(CAST($1 AS VARCHAR), '^(-?)\.', '\10.')`, e)
	case t == binaryType:
		return newDuckDBExpr(stringType, "coalesce(TRY(decode($1)), CASE WHEN $1 IS NOT NULL THEN "+refuseValue("Making text of bytes that are not UTF-8")+" END)", e)
	case t.IsTemporal():
		return newDuckDBExpr(stringType, `CASE WHEN year($1) BETWEEN 1 AND 9999 OR isinf($1) THEN CAST($1 AS VARCHAR) `+
			`ELSE printf(CASE WHEN year($1) = 0 THEN '%04d' ELSE '%+05d' END, year($1)) || regexp_replace(CAST($1 AS VARCHAR), '^\d+| \(BC\)', '', 'g') END`, e)
	}
	return newDuckDBExpr(stringType, "CAST($1 AS VARCHAR)", e)
}

// castFloatToText turns DuckDB's 10000000000.0, 0.0001 and 1e+22 into Java's 1.0E10, 1.0E-4 and 1.0E22.
func castFloatToText(e Expr) Expr {
	smallest, least := "'5e-324'", "'4.9E-324'" // Java prints two digits at least
	if e.typ.Kind == schema.Float {
		smallest, least = "'1e-45'", "'1.4E-45'"
	}
	scientific := newDuckDBExpr(stringType, "CASE WHEN $1 = "+smallest+" THEN "+least+
		` ELSE regexp_replace(regexp_replace(trim(replace(split_part($1, 'e', 1), '.', ''), '0'), '^.$', '\00'), '^.', '\0.') || 'E' || `+
		`CASE WHEN contains($1, 'e') THEN CAST(split_part($1, 'e', 2) AS INTEGER) WHEN $1 LIKE '0%' THEN -4 ELSE instr($1, '.') - 2 END END`,
		newDuckDBExpr(stringType, "CAST(abs($1) AS VARCHAR)", e))
	return sharing(newDuckDBExpr(stringType, "CASE WHEN abs($1) >= 0.001 AND abs($1) < 1e7 OR $1 = 0 THEN CAST($1 AS VARCHAR) WHEN isnan($1) THEN 'NaN' "+
		"ELSE CASE WHEN $1 < 0 THEN '-' ELSE '' END || CASE WHEN isinf($1) THEN 'Infinity' ELSE $2 END END", e, scientific), e)
}

package formula

import "slices"

var conditionalFunctions = []definition{
	{"if, iff(condition, then, otherwise)", "One value if the condition is true, and the other if it is false or NULL.",
		func(c *call) Expr { return c.choose(c.args...) }},
	{"coalesce(value, ...)", "The first value that is not NULL.", coalesce},
	{"nvl, ifnull(value, fallback)", "The value, or the fallback if it is NULL.", coalesce},
	{"nvl2(value, then, otherwise)", "One result if the value is not NULL, and the other if it is.",
		func(c *call) Expr {
			return c.choose(newPortableExpr(booleanType, "($1 IS NOT NULL)", c.args[0]), c.args[1], c.args[2])
		}},
	{"nullif(value, other)", "NULL if the two are equal, and else the value.", func(c *call) Expr { return c.nullIf(c.args[0], c.args[1]) }},
	{"nullifzero(number)", "NULL for zero, and else the number.", func(c *call) Expr { return c.nullIf(c.args[0], integerLiteral(0, intType)) }},
	{"zeroifnull(number)", "Zero for NULL, and else the number.", func(c *call) Expr {
		c.args = append(c.args, integerLiteral(0, intType))
		return coalesce(c)
	}},
	{"isnull(value)", "Whether the value is NULL.", isNull},
	{"isnotnull(value)", "Whether the value is not NULL.", isNotNull},
	{"equal_null(a, b)", "Whether the two are equal or both NULL; the same as a <=> b.",
		func(c *call) Expr { return c.compare("<=>", c.args[0], c.args[1]) }},
	{"greatest(a, b, ...)", "The greatest of the values that are not NULL.", extreme},
	{"least(a, b, ...)", "The least of the values that are not NULL.", extreme},
	{"isnan(number)", "Whether the number is NaN. False for NULL.", mapped(booleanType, "coalesce(isnan($1), FALSE)", doubleType)},
	{"nanvl(number, fallback)", "The number, or the fallback if it is NaN.", func(c *call) Expr {
		if c.args[0].typ != c.args[1].typ || !c.args[0].typ.IsFloating() {
			c.coerceArgs(doubleType)
		}
		return c.gives(c.args[0].typ, "CASE WHEN isnan($1) THEN $2 ELSE $1 END")
	}},
	{"raise_error(message)", "Fails the run with the message. Use it in a branch of CASE or if.",
		mapped(voidType, "CAST(error(coalesce($1, 'null')) AS VARCHAR)", stringType)},
}

func coalesce(c *call) Expr {
	args := c.unify(c.args...)
	return translated(firstKnown(args), "coalesce("+placeholders(1, len(args), ", ")+")", args...)
}

// firstKnown uses CASE where a later value could fail, because DuckDB computes a repeated part of coalesce for every row.
func firstKnown(values []Expr) Expr {
	if half := len(values) / 2; slices.ContainsFunc(values[1:], func(e Expr) bool { return e.fallible }) {
		return newDuckDBExpr(values[0].typ, "CASE WHEN $1 IS NULL THEN $2 ELSE $1 END", firstKnown(values[:half]), firstKnown(values[half:]))
	}
	if len(values) == 1 {
		return values[0]
	}
	return newDuckDBExpr(values[0].typ, "coalesce("+placeholders(1, len(values), ", ")+")", values...)
}

func (s Scope) nullIf(value, other Expr) Expr {
	return sharing(newPortableExpr(value.typ, "CASE WHEN $1 THEN NULL ELSE $2 END", s.compare("=", value, other), value), value)
}

func extreme(c *call) Expr {
	for _, arg := range c.args {
		if arg.typ != stringType && arg.typ != voidType {
			c.refuseText(arg.typ.String())
		}
	}
	c.args = c.unify(c.args...)
	c.reportTextComparison(true, c.args...)
	return c.gives(c.args[0].typ, c.name+"("+placeholders(1, len(c.args), ", ")+")")
}

// refuseText fails for an argument that is text, where Databricks does not convert it.
func (c *call) refuseText(other string) {
	for _, arg := range c.args {
		if arg.typ == stringType {
			arg.span.fail("%s cannot compare text with %s. Cast one of them", c.name, other)
		}
	}
}

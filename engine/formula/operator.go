package formula

import (
	"fmt"
	"slices"
	"strings"

	"mescla/engine/schema"
)

var operators = []definition{
	{signature: "=, ==, <>, !=, <, <=, >, >=, <=>(a, b)", build: func(c *call) Expr { return c.compare(c.name, c.args[0], c.args[1]) }},
	{signature: "and, or(condition, ...)", build: func(c *call) Expr { return c.junction(strings.ToUpper(c.name), c.args...) }},
	{signature: "not(condition)", build: func(c *call) Expr { return newPortableExpr(booleanType, "(NOT $1)", c.coerce(c.args[0], booleanType)) }},
	{signature: "is null(value)", build: isNull},
	{signature: "is not null(value)", build: isNotNull},
	{signature: "in(value, item, ...)", build: in},
	{signature: "between(value, low, high)", build: between},
	{signature: "case(condition, result, ...)", build: func(c *call) Expr { return c.choose(c.args...) }},
	{signature: "+, -(a[, b])", build: plusOrMinus},
	{signature: "*, /, %(a, b)", build: func(c *call) Expr { return c.arithmetic(c.name, false) }},
	{signature: "div(a, b)", build: integerDivision},
	{signature: "&, |, ^(a, b)", build: bitwise},
	{signature: "~(a)", build: bitwise},
	{signature: "||(a, b, ...)", build: concat},
}

var comparisonAliases = map[string]string{"==": "=", "!=": "<>", "<=>": "IS NOT DISTINCT FROM"}

func (s Scope) compare(operator string, a, b Expr) Expr {
	if literalText, differs := comparisonAliases[operator]; differs {
		operator = literalText
	}
	a, b = s.operands(a, b)
	s.reportTextComparison(operator != "<>" && strings.ContainsAny(operator, "<>"), a, b)
	return newPortableExpr(booleanType, "($1 "+operator+" $2)", a, b)
}

func (s Scope) reportTextComparison(byOrder bool, operands ...Expr) {
	for _, operand := range operands {
		if s.OnTextComparison == nil || !operand.isColumn || operand.typ != stringType {
			continue
		}
		if column, found := s.Columns.Find(operand.fields[0]); found {
			s.OnTextComparison(column, byOrder)
		}
	}
}

func isNull(c *call) Expr { return newPortableExpr(booleanType, "($1 IS NULL)", c.args...) }

func isNotNull(c *call) Expr { return newPortableExpr(booleanType, "($1 IS NOT NULL)", c.args...) }

// junction joins conditions with AND or OR.
func (s Scope) junction(operator string, conditions ...Expr) Expr {
	for i, condition := range conditions {
		conditions[i] = s.coerce(condition, booleanType)
	}
	return translated(shortCircuit(operator, conditions), "("+placeholders(1, len(conditions), " "+operator+" ")+")", conditions...)
}

// shortCircuit keeps a condition that could fail from the rows that earlier ones decide, as Spark does: n <> 0 AND 1 / n > 2.
// It halves the list so that a long one does not nest deeply.
func shortCircuit(operator string, conditions []Expr) Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	lastFallible := len(conditions) - 1
	for lastFallible > 0 && !conditions[lastFallible].fallible {
		lastFallible--
	}
	if lastFallible == 0 {
		return newDuckDBExpr(booleanType, "("+placeholders(1, len(conditions), " "+operator+" ")+")", conditions...)
	}
	half := max(min(len(conditions)/2, lastFallible), slices.IndexFunc(conditions, func(e Expr) bool { return e.fallible }))
	template := "($1 AND CASE WHEN NOT $1 THEN FALSE ELSE $2 END)"
	if operator == "OR" {
		template = "($1 OR CASE WHEN $1 THEN TRUE ELSE $2 END)"
	}
	return newDuckDBExpr(booleanType, template, shortCircuit(operator, conditions[:half]), shortCircuit(operator, conditions[half:]))
}

func between(c *call) Expr {
	value := c.args[0]
	return sharing(c.junction("AND", c.compare(">=", value, c.args[1]), c.compare("<=", value, c.args[2])), value)
}

// choose is CASE over pairs of a condition and a result, and perhaps a last result.
func (s Scope) choose(args ...Expr) Expr {
	var conditions, results []Expr
	for i, arg := range args {
		if i%2 == 0 && i < len(args)-1 {
			conditions = append(conditions, s.condition(arg))
		} else {
			results = append(results, arg)
		}
	}
	results = s.unify(results...)
	var template strings.Builder
	for i := range conditions {
		fmt.Fprintf(&template, " WHEN $%d THEN $%d", i+1, len(conditions)+i+1)
	}
	if len(results) > len(conditions) {
		fmt.Fprintf(&template, " ELSE $%d", len(args))
	}
	return newPortableExpr(results[0].typ, "CASE"+template.String()+" END", slices.Concat(conditions, results)...)
}

func bitwise(c *call) Expr {
	args := c.unify(c.args...)
	t := args[0].typ
	if !t.IsInteger() {
		c.span.fail("%s works on whole numbers, not %s. Join text with ||, and conditions with AND or OR", c.name, t)
	}
	switch c.name {
	case "~":
		return newPortableExpr(t, "(~ $1)", args...)
	case "^":
		return newDialectExpr(t, "xor($1, $2)", "($1 ^ $2)", args...)
	}
	return newPortableExpr(t, "($1 "+c.name+" $2)", args...)
}

func concat(c *call) Expr {
	t := binaryType
	if slices.ContainsFunc(c.args, func(e Expr) bool { return e.typ.Kind != schema.Binary }) {
		t = stringType
	}
	c.name = "concat"
	return c.coerceArgs(t).locally(joined(c.args))
}

// joined concatenates on DuckDB, by halves so that a long list does not nest deeply.
func joined(parts []Expr) Expr {
	if len(parts) > 8 {
		parts = []Expr{joined(parts[:len(parts)/2]), joined(parts[len(parts)/2:])}
	}
	return newDuckDBExpr(parts[0].typ, "("+placeholders(1, len(parts), " || ")+")", parts...)
}

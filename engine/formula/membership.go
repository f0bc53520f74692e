package formula

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	// maxPlainIn is the longest list of constants that DuckDB does not turn into a join, which would lose the rows' order.
	maxPlainIn = 4
	// maxScan is the longest list of constants that is faster to scan than to halve.
	maxScan = 12
)

func in(c *call) Expr {
	args := c.unify(c.args...)
	c.reportTextComparison(false, args...)
	value, items := args[0], args[1:]
	template := "($1 IN (" + placeholders(2, len(args), ", ") + "))"
	if len(items) <= maxPlainIn && !value.volatile {
		return newPortableExpr(booleanType, template, args...)
	}
	search := "$x IN (" + placeholders(2, len(args), ", ") + ")"
	if sortConstants(items) {
		search = binarySearch(2, len(args))
	}
	// Inside a lambda the optimizer neither makes a join nor repeats the value.
	return newDialectExpr(booleanType, "invoke(lambda $x: "+search+", $1)", template, args...)
}

// sortConstants sorts a long list as SQL would, if it holds only whole numbers or only strings, written out.
func sortConstants(items []Expr) bool {
	t := items[0].typ
	if len(items) <= maxScan || !t.IsInteger() && t != stringType || slices.ContainsFunc(items, func(e Expr) bool { return e.value == nil || e.isNull() }) {
		return false
	}
	slices.SortFunc(items, func(a, b Expr) int {
		if t == stringType {
			return cmp.Compare(a.value.Text, b.value.Text)
		}
		x, _ := a.integer()
		y, _ := b.integer()
		return cmp.Compare(x, y)
	})
	return true
}

// binarySearch looks for $x among the sorted arguments $first to $last.
func binarySearch(first, last int) string {
	if last-first < maxScan {
		return "$x IN (" + placeholders(first, last, ", ") + ")"
	}
	middle := (first + last + 1) / 2
	return fmt.Sprintf("CASE WHEN $x < $%d THEN %s ELSE %s END", middle, binarySearch(first, middle-1), binarySearch(middle, last))
}

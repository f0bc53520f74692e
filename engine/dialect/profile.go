package dialect

import (
	"fmt"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// The parts of a profile's result.
const (
	// SummaryPart is one row: the least and the greatest value, and the counts of rows, NULLs and distinct values.
	SummaryPart = "summary"
	// TopPart has a row for each of the commonest values: the value twice, and its count.
	TopPart = "top"
	// BinPart has a row for each bin that is not empty: its least and its greatest value, its count, and its number.
	// -Infinity is in bin -1, and Infinity and NaN are in the bin after the last.
	BinPart = "bin"
)

// Profile prints one query that reads a column once, and returns the query's columns.
// Its rows begin with the name of their part. Numbers and times are put into bins of equal width.
func (p *Printer) Profile(r *relation.Relation, column schema.Column, top, bins int) (string, schema.Columns, error) {
	s := p.statement(r.Location)
	value, t := s.QuoteIdentifier(column.Name), column.Type
	if t.Kind == schema.Other || t.Kind == schema.Void {
		value, t = s.asText(value), schema.Of(schema.String)
	}
	counts := s.define("profile counts", "SELECT v, count(*) AS n FROM (SELECT "+value+" AS v FROM "+s.from(r, false)+") AS field GROUP BY v")
	count := schema.Of(schema.BigInt)
	part := func(name, low, high, from string, numbers ...string) string {
		items := []string{aliased(s.QuoteLiteral(name), "part"), aliased(low, "low"), aliased(high, "high")}
		for i, number := range numbers {
			items = append(items, aliased(s.Cast("coalesce("+number+", 0)", count), fmt.Sprint("n", i+1)))
		}
		return "SELECT " + strings.Join(items, ", ") + " FROM " + from
	}
	commonest := s.define("profile top", fmt.Sprintf("SELECT v, n FROM %s WHERE v IS NOT NULL ORDER BY n DESC, v LIMIT %d", counts, top))
	parts := []string{
		part(SummaryPart, "min(v)", "max(v)", counts, "sum(n)", "sum(CASE WHEN v IS NULL THEN n END)", "count(v)"),
		part(TopPart, "v", "v", commonest, "n", "0", "0"),
	}
	if t.IsNumeric() || t.IsTemporal() {
		parts = append(parts, part(BinPart, "min(v)", "max(v)", s.binned(counts, t, bins)+" GROUP BY bin", "sum(n)", "bin", "0"))
	}
	query, err := s.finish(strings.Join(parts, "\nUNION ALL\n") + "\nORDER BY part, n2, n1 DESC, low")
	return query, schema.Columns{
		{Name: "part", Type: schema.Of(schema.String)}, {Name: "low", Type: t}, {Name: "high", Type: t},
		{Name: "n1", Type: count}, {Name: "n2", Type: count}, {Name: "n3", Type: count},
	}, err
}

// binned adds each value's bin to counts. It works with halves, since a difference of doubles can overflow.
func (s *statement) binned(counts string, t schema.Type, bins int) string {
	double := schema.Of(schema.Double)
	binIndex, finite := "v", "TRUE"
	switch {
	case t.IsFloating():
		finite = "abs(v) < " + s.Cast("'Infinity'", double) // NaN is greater than that
	case t.IsTemporal() && s.Flavor == sqltext.Databricks:
		binIndex = s.Cast("v", schema.Of(schema.Timestamp))
	case t.IsTemporal():
		binIndex, finite = "epoch(v)", "isfinite(v)"
	}
	placed := s.define("profile placed", "SELECT v, n, CASE WHEN "+finite+" THEN "+s.Cast(binIndex, double)+" / 2 END AS x FROM "+counts+" WHERE v IS NOT NULL")
	ends := s.define("profile ends", "SELECT min(x) AS lo, max(x) AS hi FROM "+placed)
	return s.define("profile binned", fmt.Sprintf(`SELECT v, n, CASE
  WHEN x IS NULL THEN CASE WHEN %s LIKE '-%%' AND lower(%[1]s) <> '-nan' THEN -1 ELSE %d END
  WHEN lo = hi THEN 0
  ELSE least(floor((x - lo) / (hi - lo) * %[2]d), %[2]d - 1) END AS bin
FROM %s CROSS JOIN %s`, s.asText("v"), bins, placed, ends))
}

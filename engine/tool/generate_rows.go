package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// GenerateRows repeats each row for each whole number or date of a range. An empty range, or a NULL end, gives no row.
type GenerateRows struct {
	Column string `key:"column" label:"Field" edit:"new_column" hint:"n"`
	From   string `key:"from" label:"From" edit:"formula" hint:"1, or a date"`
	To     string `key:"to" label:"Up to and including" edit:"formula" hint:"quantity"`
	Step   string `key:"step" label:"In steps of (days, for dates)" hint:"1"`
}

// maxGenerated bounds the rows that one row becomes, which an engine holds in memory.
const maxGenerated = 10_000_000

// Spec implements Tool.
func (*GenerateRows) Spec() Spec {
	return transform("generate_rows", "Generate Rows", "Repeats rows over a range", Prepare)
}

// Summary implements Tool.
func (t *GenerateRows) Summary() string { return cmp.Or(t.Column, "n") }

// Build implements Tool.
func (t *GenerateRows) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	step, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(t.Step), "1"), 10, 32)
	if err != nil || step == 0 {
		return nil, fmt.Errorf("the step is %q. Make it a whole number other than 0.", t.Step)
	}
	const first, last, index = computed + "_first", computed + "_last", computed + "_place"
	columns, start, end := b.rows.Columns, t.end(b, "from", t.From), t.end(b, "to", t.To)
	span, value := last+" - "+first, first+" + "+index+" * %d"
	if start.Type() != end.Type() {
		b.failf("one end of the range is a date, and the other is a number. Give them one type.")
	} else if start.Type().Kind == schema.Date {
		span, value = "datediff("+last+", "+first+")", "date_add("+first+", int("+index+" * %d))"
	}
	b = b.set(item{name: first, value: start}, item{name: last, value: end})
	tooMany := formula.QuoteText(fmt.Sprintf("%s: a range has more than the limit of %s. Narrow it.", env.Node(), schema.Count(maxGenerated, "row")))
	count := b.formula("CASE WHEN (%[1]s) / %[2]d >= %[3]d THEN raise_error(%[4]s) WHEN (%[1]s) / %[2]d >= 0 THEN (%[1]s) div %[2]d + 1 ELSE 0 END", span, step, maxGenerated, tooMany)
	b = b.then(&relation.Repeat{Unary: b.unary(), Times: count},
		slices.Concat(b.rows.Columns, schema.Columns{{Name: index, Type: countType}}), append(b.rows.FullOrder(), relation.Ascending))
	return b.project(overlaid(columns, []item{{name: t.Summary(), value: b.formula(value, step)}})).done()
}

// end compiles an end of the range, as a bigint or a date.
func (*GenerateRows) end(b builder, key, text string) formula.Expr {
	e, err := formula.Compile(text, b.scope())
	switch {
	case err != nil:
		return b.checked(e, fmt.Errorf("%s: %w", key, err))
	case e.Type().IsInteger():
		return b.cast(e, countType)
	case e.Type().Kind != schema.Date:
		b.failf("%s is %s. Make it a whole number or a date.", key, e.Type())
	}
	return e
}

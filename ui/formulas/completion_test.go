package formulas

import (
	"fmt"
	"slices"
	"testing"

	"mescla/engine/formula"
	"mescla/engine/schema"
)

var (
	price   = schema.Column{Name: "unit price", Type: schema.DecimalOf(10, 2)}
	city    = schema.Column{Name: "city", Type: schema.Of(schema.String)}
	day     = schema.Column{Name: "day", Type: schema.Of(schema.Date)}
	columns = schema.Columns{price, city, day}
)

func TestSuggestions(t *testing.T) {
	for before, want := range map[string]string{
		"1 + uni": "[`unit price` unix_date( unix_micros( unix_millis(]", "[un": "[`unit price`]",
		"'uni": "[]", "city": "[]", "ci ": "[]", "`unit price`": "[]",
	} {
		var got []string
		for _, offer := range suggest(wordBefore(before), columns) {
			got = append(got, offer.text)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("after %q: got %v, want %s", before, got, want)
		}
	}
	if function, _ := enclosing("round(abs(1) * (2 + "); function.Name != "round" {
		t.Errorf("inside round, got %q", function.Name)
	}
}

func TestBuiltConditionsKeepValuesAsData(t *testing.T) {
	for _, c := range []struct {
		column             schema.Column
		label, value, want string
	}{
		{price, "is more than", " 2.5 ", "`unit price` > 2.5"},
		{price, "equals", "1 OR true", "`unit price` = '1 OR true'"},
		{city, "equals", "$f ' OR ", `city = '$f \' OR '`},
		{city, "is one of (a, b)", "007, Oslo", "city IN ('007', 'Oslo')"},
		{price, "starts with", "1", "startswith(`unit price`, '1')"},
		{day, "is in the last N days", "7", "day >= date_sub(current_date(), 7)"},
	} {
		got := comparisons[slices.IndexFunc(comparisons, func(each comparison) bool { return each.label == c.label })].condition(c.column, c.value)
		if _, err := formula.CompileCondition(got, formula.Scope{Columns: columns}); got != c.want || err != nil {
			t.Errorf("got %s, want %s: %v", got, c.want, err)
		}
	}
	if got := conjoin("a or b -- c", "d"); got != "(a or b -- c\n)\nAND d" {
		t.Errorf("got %q", got)
	}
}

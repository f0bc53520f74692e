package parameter_test

import (
	"slices"
	"strings"
	"testing"

	"mescla/engine/parameter"
	"mescla/engine/sqltext"
)

// checkRenaming wants a text to come to the same after a parameter gets a name that another begins with.
func checkRenaming(t *testing.T, text, value string) {
	named := func(name string) parameter.Values {
		return parameter.Values{List: []parameter.Value{{Name: name, Text: value}, {Name: "stage_2", Text: "other"}}}
	}
	before, after := named("env"), named("stage")
	if slices.ContainsFunc(before.Names().In(text), func(r parameter.Reference) bool { return !r.Known }) {
		return // the new name may rightly be that one
	}
	rewritten := before.Names().Rewrite(text, after.Names(), map[string]string{"env": "stage"})
	want, _ := before.Text(text)
	if got, err := after.Text(rewritten); err != nil || got != want {
		t.Errorf("%q became %q, which comes to %q and not %q: %v", text, rewritten, got, want, err)
	}
}

// FuzzReferences wants references in order and within the text, an escaped text back as it was, a value as it is or
// rightly quoted, and SQL that has no reference unchanged.
func FuzzReferences(f *testing.F) {
	for _, text := range []string{"a_$$env.csv", "$${env}$$$$env$$environment", "'$$env' -- $$env\n/* $$env */ e'\\'$$env' `$$env` $tag$ $$env $tag$", "$$$", "$$env_2 $$stage_2"} {
		f.Add(text, "it's")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		values, end := parameter.Values{List: []parameter.Value{{Name: "env", Text: value}}}, 0
		references := values.Names().In(text)
		for _, r := range references {
			if r.Start < end || r.End <= r.Start || r.End > len(text) {
				t.Fatalf("%q has the references %v", text, references)
			}
			end = r.End
		}
		if back, err := values.Text(parameter.Escape(text)); err != nil || back != text {
			t.Errorf("%q came back as %q, %v", text, back, err)
		}
		if filled, err := values.Text(parameter.Escape(text) + " " + parameter.Exact("env")); err != nil || filled != text+" "+value {
			t.Errorf("%q and the value %q came to %q, %v", text, value, filled, err)
		}
		checkRenaming(t, text, value)
		for _, flavor := range []sqltext.Flavor{sqltext.DuckDB, sqltext.Databricks} {
			if sql, err := values.SQL(text, flavor); !strings.Contains(text, parameter.Mark) && (err != nil || sql != text) {
				t.Errorf("%q became %q, %v", text, sql, err)
			}
			want := "SELECT " + flavor.QuoteLiteral(value) + " AS " + flavor.QuoteIdentifier(value)
			if flavor == sqltext.Databricks { // whose strings may stand in either quote
				want = "SELECT " + strings.ReplaceAll(flavor.QuoteLiteral(value), `"`, `\"`) + " AS " + flavor.QuoteIdentifier(value)
			}
			sql, err := values.SQL("SELECT '$$env' AS "+flavor.QuoteIdentifier("$$env"), flavor)
			if !strings.Contains(value, "\x00") && (err != nil || sql != want) {
				t.Errorf("%q was quoted as %q, %v", value, sql, err)
			}
		}
	})
}

package formula_test

import (
	"errors"
	"strings"
	"testing"

	"mescla/engine/formula"
	"mescla/engine/sqltext"
)

func TestLimits(t *testing.T) {
	for _, c := range []struct{ text, message string }{
		{strings.Repeat(" ", formula.MaxLength) + "1", "longer than"},
		{strings.Repeat("(", formula.MaxLength), "nests more than"},
		{strings.Repeat("NOT ", 10000) + "b", "nests more than"},
		{strings.Repeat("- ", 10000) + "i", "nests more than"},
		{"i" + strings.Repeat(" + i", formula.MaxDepth+1), "nests more than"},
		{"i" + strings.Repeat("::int", 10000), "nests more than"},
	} {
		if _, err := formula.Compile(c.text, sampleScope("")); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%.20s...: got %v", c.text, err)
		}
	}
}

// nest puts a form inside itself as often as asked, or as the limit allows.
func nest(form, leaf string, depth int, scope formula.Scope) formula.Expr {
	for range depth {
		deeper := strings.Replace(form, "@", leaf, 1)
		if _, err := formula.Compile(deeper, scope); err != nil && strings.Contains(err.Error(), "nests more than") {
			break
		}
		leaf = deeper
	}
	return must(formula.Compile(leaf, scope))
}

// Each form uses its argument several times in its SQL.
func TestDeepFormulasStayLinearAndRun(t *testing.T) {
	t.Parallel()
	local := openLocal(t)
	for _, c := range []struct{ form, leaf string }{
		{"upper(@)", "s"}, {"replace(@, 'a', 'b')", "s"}, {"substring(@, n, 9)", "s"}, {"nullif(@, 1)", "i"}, {"pmod(@, n)", "i"}, {"n / (@)", "x"}, {"@ + i", "i"},
		{"@ / d", "d"}, {"round(@, 2)", "x"}, {"@ + INTERVAL 1 MONTH", "ts"}, {"coalesce(n + 1, @)", "i"}, {"CASE @ WHEN 1 THEN 2 WHEN 2 THEN 1 END", "n"},
		{"(@) BETWEEN b AND b2", "b"}, {"if(b, @, 1 / n)", "x"}, {"try_add(@, 1)", "i"}, {"(@) AND 1 / n > 0", "b"},
	} {
		scope := sampleScope("America/Sao_Paulo")
		shallow, deep := nest(c.form, c.leaf, formula.MaxDepth/4, scope), nest(c.form, c.leaf, formula.MaxDepth, scope)
		for _, flavor := range []sqltext.Flavor{sqltext.DuckDB, sqltext.Databricks} {
			if a, b := len(mustPrint(t, shallow, flavor)), len(mustPrint(t, deep, flavor)); b > 6*a {
				t.Errorf("%s: four times the depth takes %d bytes against %d", c.form, b, a)
			}
		}
		if got := local.values(mustPrint(t, deep, sqltext.DuckDB), 0, 1)[0]; got != "NULL" && got[0] != '=' {
			t.Errorf("%s: %.200s", c.form, got)
		}
	}
}

func TestLongListsAreNotDeep(t *testing.T) {
	t.Parallel()
	local := openLocal(t)
	for text, want := range map[string]string{
		strings.Repeat("i = 1 OR ", 1500) + "i = 7":                       "=true",
		strings.Repeat("i / n > 0 AND ", 100) + "b":                       "=true",
		"length(" + strings.Repeat("p || ", 1500) + "p)":                  "=1501",
		"i IN (" + strings.Repeat("1, ", 5000) + "7)":                     "=true",
		"CASE i " + strings.Repeat("WHEN 1 THEN 2 ", 1500) + "ELSE 3 END": "=3",
	} {
		if got := local.values(mustPrint(t, must(formula.Compile(text, sampleScope(""))), sqltext.DuckDB), 0, 1)[0]; got != want {
			t.Errorf("%.30s...: got %.200s, want %s", text, got, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"CASE i WHEN 1.5e3BD THEN [s] ELSE `p` || r'\\' END", "ts - INTERVAL '1' DAY -2 HOURS", "trim(BOTH 'a' FROM s) NOT LIKE '!%' ESCAPE '!'",
		`regexp_replace(s, '(?i)(?<n>[^\\p{L}a-z]+?)\\Q.\\E$', '$1\\$')`, "to_timestamp(s, 'd MMM yyyy''T''[HH]XXX')", "extract(YEAR FROM DATE '2027-1-1')::decimal(5,1)",
		`get_json_object(json, '$.a[0][\'b\']')`, "datediff(DAY, day, ts) IN (1, X'0', \"\\u00e9\")", "date_format(ts, 'yyyy ZZ') IS NOT DISTINCT FROM floor(d, -2)",
	} {
		f.Add(seed)
	}
	scope := sampleScope("America/Sao_Paulo")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, token := range formula.Tokens(text) {
			if token.Length < 1 || strings.TrimSpace(text[end:token.Offset]) != "" {
				t.Fatalf("token %+v does not follow byte %d", token, end)
			}
			end = token.Offset + token.Length
		}
		e, err := formula.Compile(text, scope)
		if fault := new(formula.Error); err != nil {
			if !errors.As(err, &fault) || fault.Offset < 0 || fault.Length < 0 || fault.Offset+fault.Length > len(text) {
				t.Fatalf("bad error %#v", err)
			}
			return
		}
		if sql, err := e.SQL(sqltext.DuckDB, sqltext.DuckDB.QuoteIdentifier); err == nil && (sql == "" || strings.ContainsRune(sql, 0)) || mustPrint(t, e, sqltext.Databricks) == "" {
			t.Fatalf("bad SQL %q", sql)
		}
	})
}

package parameter

import (
	"strings"
	"testing"

	"mescla/engine/sqltext"
)

func values(pairs ...string) Values {
	var v Values
	for i := 0; i < len(pairs); i += 2 {
		v.List = append(v.List, Value{Name: pairs[i], Text: pairs[i+1]})
	}
	return v
}

func TestText(t *testing.T) {
	v := values("table", "short", "table_name", "long", "şehir", "İzmir", "again", "$$table")
	for text, want := range map[string]string{
		"$$table_name-$$table-$$table_x": "long-short-short_x",
		"$${table}_name $${tab} $${":     "short_name $${tab} $${",
		"$$$$table $$$table $$$$$$table": "$$table $short $$short",
		"$$şehir/$$again/$$gone/$$/$":    "İzmir/$$table/$$gone/$$/$",
		Escape("$$$table $${table}"):     "$$$table $${table}",
	} {
		if got, err := v.Text(text); got != want || err != nil {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestATableTakesOnlyADottedName(t *testing.T) {
	for value, fits := range map[string]bool{"": true, "my-cat.vendas.ação": true, "a.b.c.d": false, "a b": false, "a`.`b": false, `"a"`: false, "a.": false, "a\n": false} {
		if _, err := values("p", value).Table("x$$p"); (err == nil) != fits {
			t.Errorf("%q: %v", value, err)
		}
	}
}

func TestNoValueChangesTheShapeOfSQL(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct{ sql, value, duck, spark string }{
		{`'$$p'`, `\'`, `'\'''`, `'\\\''`},
		{`'\$$p'`, `'`, `'\'''`, refused},
		{`e'\$$p'`, `'`, refused, refused},
		{`'\' $$p '`, `a b`, refused, `'\' a b '`},
		{`r'$$p'`, `'`, `r''''`, refused},
		{"\"$$p\"", "\"`", "\"\"\"`\"", "\"\\\"`\""},
		{"`$$p`", "`", refused, "````"},
		{"-- $$p\n/* $$p */", "*/\n", "-- p\n/* p */", "-- p\n/* p */"},
		{"/*+ ' */ $$p '", "a b", refused, "/*+ ' */ a b '"},
		{"$$$$ ' $$$$ $$p", "a b", refused, "$$ ' $$ a b"},
		{"$$$$ $$p $$$$", "a", refused, "$$ a $$"},
		{`$$p'\'`, "e", refused, refused},
		{"1 -$$p- 1", "", refused, refused},
		{"1 -$$p$$p- 1", "", refused, refused},
		{"t$$p", "", "t", "t"},
		{"t_$$p", "-1", refused, refused},
		{"FROM $$p", "a.b", "FROM a.b", "FROM a.b"},
		{"f($$p)", "1, 2", refused, refused},
		{"IN /**/ ($$p)", "1, ')", "IN /**/ ('1', ''')')", `IN /**/ ('1', '\')')`},
	} {
		for flavor, want := range map[sqltext.Flavor]string{sqltext.DuckDB: c.duck, sqltext.Databricks: c.spark} {
			got, err := values("p", c.value).SQL(c.sql, flavor)
			if err != nil {
				got = refused
			}
			if got != want {
				t.Errorf("%s with %q in flavor %d: got %s (%v), want %s", c.sql, c.value, flavor, got, err, want)
			}
		}
	}
}

func TestCompletions(t *testing.T) {
	for text, want := range map[string]string{"a_$$": "$$ env en", "$$en": "$$en en env", "$$ENV": "$$ENV env", "$$env": "$$env ", "$${env": "$${env env", "$$$$": " ", "$e": " "} {
		if unfinished, names := (Names{"env", "en"}).Completions(text); unfinished+" "+strings.Join(names, " ") != want {
			t.Errorf("%s: got %s, %v", text, unfinished, names)
		}
	}
}

package formula_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

var (
	intType    = schema.Of(schema.Int)
	stringType = schema.Of(schema.String)
	orders     = formula.Scope{Columns: schema.Columns{
		{Name: "Price", Type: schema.DecimalOf(10, 2)}, {Name: "Unit Count", Type: intType}, {Name: "région", Type: stringType}, {Name: "a]`b", Type: intType},
		{Name: "day", Type: schema.Of(schema.Date)}, {Name: "tags", Type: schema.Type{Kind: schema.Other, Native: "INTEGER[]"}},
	}}
)

// valueOf computes a formula on DuckDB, over a row that from selects.
func valueOf(t testing.TB, l localEngine, e formula.Expr, from string) (string, error) {
	var value *string
	err := l.db.QueryRow("SELECT " + mustPrint(t, mustCast(t, e, stringType), sqltext.DuckDB) + " " + from).Scan(&value)
	return shown(value), err
}

func TestErrorsPointAtTheirSpan(t *testing.T) {
	for _, c := range []struct{ text, span, message, suggestion string }{
		{"1 + prcie", "prcie", `There is no field "prcie". Did you mean Price?`, "Price"},
		{"région || [unit cuont]", "[unit cuont]", "Did you mean `Unit Count`?", "`Unit Count`"},
		{"région = Europe", "Europe", "put text in single quotes", ""},
		{"uper(nothing)", "uper", `There is no function "uper". Did you mean upper?`, "upper"},
		{"1 + left(région)", "left(région)", "Write left(text, length)", ""},
		{"year(price * 2)", "price * 2", "This is decimal(12,2), where date is needed", ""},
		{"if(price, 1, 2)", "price", "where true or false is needed", ""},
		{"coalesce(price, day)", "day", "This is date, which does not go with decimal(10,2)", ""},
		{"région + région", "région + région", "join text with ||", ""},
		{"day - day", "day - day", "Use datediff", ""},
		{"INTERVAL 1 DAY", "INTERVAL 1 DAY", "can only be added", ""},
		{"day + INTERVAL 1 MONTH 1 DAY", "INTERVAL 1 MONTH 1 DAY", "cannot mix", ""},
		{"CAST(day AS INT)", "day", "date cannot be cast to int", ""},
		{"CAST(1 AS DECIMAL(39,0))", "DECIMAL(39,0)", "1 to 38 digits", ""},
		{"DATE '2027-02-30'", "DATE '2027-02-30'", "is not a date", ""},
		{"date_format(day, 'YYYY')", "'YYYY'", "YYYY is not part of a date pattern", ""},
		{"trunc(day, 'decade')", "'decade'", "Use one of", ""},
		{"round(price, [Unit Count])", "[Unit Count]", "written out", ""},
		{"région RLIKE '(a'", "'(a'", "not a regular expression", ""},
		{`regexp_extract(région, '\\d+')`, `regexp_extract(région, '\\d+')`, "has no group 1", ""},
		{`région LIKE 'a\\b'`, `'a\\b'`, "escape character", ""},
		{"tags = tags", "tags", "can only pass on or test with IS NULL", ""},
		{"128Y", "128Y", "does not fit tinyint", ""},
		{"1 + $$limit", "$$limit", "no parameter $$limit", ""},
		{"'open", "'open", "never closed", ""},
		{"(1 + 2", "", "ends too soon. Add )", ""},
		{"1; DROP TABLE t", ";", "Expected an operator, but found ;", ""},
		{"", "", "Add a value", ""},
	} {
		_, err := formula.Compile(c.text, orders)
		var fault *formula.Error
		if !errors.As(err, &fault) {
			t.Errorf("%s: got %v, want an *Error", c.text, err)
		} else if span := c.text[fault.Offset:][:fault.Length]; span != c.span || !strings.Contains(fault.Message, c.message) || fault.Suggestion != c.suggestion {
			t.Errorf("%s: got %+v at %q", c.text, *fault, span)
		}
	}
}

func TestConditionMustBeBoolean(t *testing.T) {
	if _, err := formula.CompileCondition("price", orders); err == nil {
		t.Error("a decimal was taken for a condition")
	}
	if got := must(formula.CompileCondition("NULL", orders)).Type(); got.Kind != schema.Boolean {
		t.Errorf("a NULL condition is %s", got)
	}
}

func TestFieldsHaveTheNamesOfTheScope(t *testing.T) {
	e := must(formula.Compile("PRICE * [unit count] + `UNIT COUNT` + [a]]`b] + `a]``b` + if(tags IS NULL, datediff(day, day), 0)", orders))
	if diff := cmp.Diff([]string{"Price", "Unit Count", "a]`b", "tags", "day"}, e.Fields()); diff != "" {
		t.Error(diff)
	}
}

func TestCommonFormulasPrintPlainly(t *testing.T) {
	for _, c := range []struct{ text, duck, spark string }{
		{"[Unit Count] > 5 AND région LIKE 'E%'", `(("Unit Count" > 5) AND ("région" LIKE 'E%'))`, "((`Unit Count` > 5) AND (`région` LIKE 'E%'))"},
		{"day >= '2027-01-05'", `("day" >= DATE '2027-01-05')`, "(`day` >= DATE '2027-01-05')"},
		{"région IN ('EU', 'US')", `("région" IN ('EU', 'US'))`, "(`région` IN ('EU', 'US'))"},
		{"price * 1.25", `CAST("Price" * 1.25 AS DECIMAL(14,4))`, "(`Price` * 1.25)"},
		{"iff(tags IS NULL, 1, -1)", `CASE WHEN ("tags" IS NULL) THEN 1 ELSE (-1) END`, "CASE WHEN (`tags` IS NULL) THEN 1 ELSE (-1) END"},
	} {
		e := must(formula.Compile(c.text, orders))
		if duck, spark := mustPrint(t, e, sqltext.DuckDB), mustPrint(t, e, sqltext.Databricks); duck != c.duck || spark != c.spark {
			t.Errorf("%s prints as\n%s\n%s", c.text, duck, spark)
		}
	}
}

func TestRefusalNamesItsCauseAndStillPrintsForDatabricks(t *testing.T) {
	e := must(formula.Compile("NOT région RLIKE '(?<=a)b'", orders))
	if _, err := e.SQL(sqltext.DuckDB, sqltext.DuckDB.QuoteIdentifier); err == nil || !strings.Contains(err.Error(), "look-behind") {
		t.Errorf("got %v", err)
	}
	if got := mustPrint(t, e, sqltext.Databricks); got != "(NOT regexp_like(`région`, '(?<=a)b'))" {
		t.Errorf("got %s", got)
	}
}

func TestRowErrorsAreWordedForPeople(t *testing.T) {
	local := openLocal(t)
	for text, want := range map[string]string{
		"i / (n - 2)":                    "Division by zero. Test the divisor first",
		"CAST(s AS INT)":                 `The text "hello wORLD" cannot be cast to int`,
		"to_date(s, 'dd/MM/yyyy')":       `The text "hello wORLD" is no time of the pattern dd/MM/yyyy`,
		"pmod(-i, -2147483648)":          "pmod with so negative a divisor as -2147483648 cannot run locally",
		"pmod(-i, -9223372036854775808)": "cannot run locally",
		"raise_error('stop: ' || i)":     "stop: 7",
	} {
		if _, err := valueOf(t, local, must(formula.Compile(text, sampleScope(""))), "FROM sample WHERE id = 0"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestNowIsFixedAndInTheZone(t *testing.T) {
	local := openLocal(t)
	e := must(formula.Compile("concat_ws('|', current_date, curdate(), now(), current_timestamp(), DATE 'yesterday', unix_timestamp())", sampleScope("America/Sao_Paulo")))
	if got := must(valueOf(t, local, e, "")); got != "=2027-01-01|2027-01-01|2027-01-01 22:02:03|2027-01-01 22:02:03|2026-12-31|1798851723" || e.Volatile() {
		t.Errorf("got %s, volatile %t", got, e.Volatile())
	}
	if _, err := formula.Compile("1", formula.Scope{Zone: "Mars/Olympus"}); err == nil {
		t.Error("an unknown zone was accepted")
	}
}

func TestRandomValueIsDrawnOnceForEachRow(t *testing.T) {
	local := openLocal(t)
	e := must(formula.Compile("CASE int(random() * 2) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END", formula.Scope{}))
	var missing, distinct int
	must(0, local.db.QueryRow("SELECT count(*) - count(v), count(DISTINCT v) FROM (SELECT "+mustPrint(t, e, sqltext.DuckDB)+" AS v FROM range(1000))").Scan(&missing, &distinct))
	if missing != 0 || distinct != 2 {
		t.Errorf("%d rows took no branch, and there are %d different results", missing, distinct)
	}
}

func TestBoundNamesDoNotHideFields(t *testing.T) {
	scope := formula.Scope{Columns: schema.Columns{{Name: "_1", Type: intType}, {Name: "_2", Type: intType}}}
	e := must(formula.Compile("CASE int(rand()) WHEN 0 THEN _1 + _2 END", scope))
	if got := must(valueOf(t, openLocal(t), e, "FROM (SELECT 3 AS _1, 4 AS _2)")); got != "=7" {
		t.Errorf("got %s", got)
	}
}

func TestFiltersMakeNoJoin(t *testing.T) {
	local := openLocal(t)
	for length := 1; length < 12; length++ {
		list, tests := "1", "i = 1"
		for item := 1; item < length; item++ {
			list, tests = list+fmt.Sprint(", ", 7*item), tests+fmt.Sprint(" OR i = ", 7*item)
		}
		for _, text := range []string{"i IN (" + list + ")", "i + n NOT IN (" + list + ")", tests} {
			var name, plan string
			must(0, local.db.QueryRow("EXPLAIN FROM sample WHERE "+mustPrint(t, must(formula.Compile(text, sampleScope(""))), sqltext.DuckDB)).Scan(&name, &plan))
			if strings.Contains(strings.ToLower(plan), "join") {
				t.Errorf("%s became a join", text)
			}
		}
	}
}

func TestConstructors(t *testing.T) {
	local, scope := openLocal(t), sampleScope("America/Sao_Paulo")
	field := func(name string) formula.Expr { return formula.Field(scope.Columns[scope.Columns.Index(name)]) }
	positive := must(formula.Call(">", scope, field("d"), formula.Literal(schema.Text("0"), intType)))
	for want, e := range map[string]formula.Expr{
		"=true":                       must(formula.Call("AND", scope, positive, must(formula.Call("is not null", scope, field("s"))))),
		"=HELLO WORLD":                must(formula.Call("CASE", scope, positive, must(formula.Call("UPPER", scope, field("s"))))),
		"=2027-01-31 10:05:09.123456": must(formula.Cast(field("ts"), stringType, scope)),
		"NULL":                        must(formula.TryCast(field("s"), intType, scope)),
		"=1.50":                       formula.Literal(schema.Text("1.5"), schema.DecimalOf(5, 2)),
		"=-Infinity":                  formula.Literal(schema.Text("-Infinity"), schema.Of(schema.Double)),
		"=2027-01-05":                 formula.Literal(schema.Text("2027-1-5"), schema.Of(schema.Date)),
		"=é":                          formula.Literal(schema.Text("c3a9"), schema.Of(schema.Binary)),
	} {
		if got, err := valueOf(t, local, e, "FROM sample WHERE id = 0"); got != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
	if _, err := valueOf(t, local, formula.Literal(schema.Text("1); SELECT (2"), intType), ""); err == nil || !strings.Contains(err.Error(), "cannot be cast to int") {
		t.Errorf("text that is no int gave %v", err)
	}
}

func TestQuotingRoundTrips(t *testing.T) {
	local := openLocal(t)
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching("([`'\"\\\\$\\[\\]{x1%_\n]|end|date|null){0,5}")).Draw(r, "text")
		if got := must(valueOf(t, local, must(formula.Compile("reverse(reverse("+formula.QuoteText(text)+"))", formula.Scope{})), "")); got != "="+text {
			r.Errorf("the text came back as %q", got)
		}
		e := must(formula.Compile(formula.QuoteField(text), formula.Scope{Columns: schema.Columns{{Name: text, Type: intType}}}))
		if diff := cmp.Diff([]string{text}, e.Fields()); diff != "" {
			r.Error(diff)
		}
	})
}

func TestTokensOfUnfinishedText(t *testing.T) {
	const text = "if([Unit Count] >= 1.5e3 and date = DATE '2027', $$env /* why */ ; 'open"
	letters := map[formula.TokenKind]string{formula.TokenInvalid: "?", formula.TokenField: "F", formula.TokenFunction: "f", formula.TokenKeyword: "K",
		formula.TokenNumber: "9", formula.TokenText: "T", formula.TokenOperator: "o", formula.TokenComment: "c", formula.TokenParameter: "p"}
	got := []byte(strings.Repeat(" ", len(text)))
	for _, token := range formula.Tokens(text) {
		copy(got[token.Offset:], strings.Repeat(letters[token.Kind], token.Length))
	}
	if want := "ffoFFFFFFFFFFFF oo 99999 KKK FFFF o KKKK TTTTTTo ppppp ccccccccc ? TTTTT"; string(got) != want {
		t.Errorf("got\n%s\n%s", text, got)
	}
}

func TestNearest(t *testing.T) {
	for name, want := range map[string]string{"amuont": "Amount", "AMOUNTS": "Amount", "customerid": "customer_id", "total": "", "x": "", "": ""} {
		if got := formula.Nearest(name, []string{"id", "Amount", "customer_id", "y"}); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}

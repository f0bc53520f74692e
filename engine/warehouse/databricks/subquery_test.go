package databricks

import (
	"math/rand/v2"
	"testing"

	"mescla/engine/sqltext"
)

func TestSubqueryKeepsOneSelect(t *testing.T) {
	for text, want := range map[string]string{
		" select 1 ;; -- done ${x}":                        "select 1",
		"/* a /* ( */ ' */ SELECT/**/1 -- )\n+ 2":          "SELECT 1  \n+ 2",
		"SELECT 1 -- a\\\n; DROP TABLE t":                  "SELECT 1",
		`SELECT ';)\'', ";", r'\', ` + "`a;``)` FROM t;":   `SELECT ';)\'', ";", r'\', ` + "`a;``)` FROM t",
		"SELECT /*+ BROADCAST(t) */* FROM t":               "SELECT /*+ BROADCAST(t) */* FROM t",
		"WITH a AS (SELECT 1) SELECT max(x) update FROM a": "WITH a AS (SELECT 1) SELECT max(x) update FROM a",
		"(SELECT 1) UNION (VALUES (2))":                    "(SELECT 1) UNION (VALUES (2))",
	} {
		got, err := Subquery(text)
		equal(t, err, nil)
		equal(t, got, want)
	}
}

func TestSubqueryRefusesTheRest(t *testing.T) {
	for text, message := range map[string]string{
		"; -- nothing":                                  "empty",
		"DELETE FROM t":                                 "one SELECT",
		"WITH a AS (SELECT 1) DELETE FROM t":            "one SELECT",
		"WITH a AS (SELECT 1) MERGE INTO t USING a":     "one SELECT",
		"FROM t INSERT /**/ OVERWRITE u SELECT *":       "one SELECT",
		"SELECT 1; DROP TABLE t":                        "more than one",
		`SELECT r'\'; DROP TABLE t --'`:                 "more than one",
		"SELECT 1) a INSERT INTO t SELECT * FROM (FROM": "never opened",
		"SELECT 1 /*+ ) */":                             "never opened",
		"SELECT (1":                                     "never closes",
		`SELECT 'a\'`:                                   "never closes",
		"SELECT `a":                                     "never closes",
		"SELECT 1 /* /* */":                             "never closes",
		"SELECT '${env:HOME}'":                          "renamed",
	} {
		_, err := Subquery(text)
		wantRefusal(t, err, message)
	}
}

func TestQuotedTextIsNeverReadAsSQL(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"'", `"`, "`", `\`, "--", "/*", "*/", "\n", ";", "(", ")", "r", "é", "$", " "}
	for range 2000 {
		text := ""
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		query := "SELECT " + sqltext.Databricks.QuoteLiteral(text+"{") + " AS " + sqltext.Databricks.QuoteIdentifier(text)
		if got, err := Subquery(query); got != query {
			t.Fatalf("%s became %s, %v", query, got, err)
		}
	}
}

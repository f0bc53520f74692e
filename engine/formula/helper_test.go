package formula_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"os"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openDuckDB(t testing.TB) *sql.DB {
	db := must(sql.Open("duckdb", ""))
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	must(db.Exec("SET TimeZone = 'UTC'"))
	return db
}

func readLines[T any](t *testing.T, path string) []T {
	var lines []T
	for text := range bytes.Lines(must(os.ReadFile(path))) {
		var line T
		if err := json.Unmarshal(text, &line); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		lines = append(lines, line)
	}
	return lines
}

func mustPrint(t testing.TB, e formula.Expr, flavor sqltext.Flavor) string {
	t.Helper()
	text, err := e.SQL(flavor, flavor.QuoteIdentifier)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func mustCast(t testing.TB, e formula.Expr, to schema.Type) formula.Expr {
	t.Helper()
	e, err := formula.Cast(e, to, formula.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func shown(text *string) string {
	if text == nil {
		return "NULL"
	}
	return "=" + *text
}

package bench

import (
	"database/sql"
	"flag"
	"fmt"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"
)

var rows = flag.Int("rows", 10_000_000, "how many orders to generate")

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// orders is a query for count orders. id is an expression over the row's number, i.
func orders(count int, id string, salt int) string {
	draw := func(field, limit int) string {
		return fmt.Sprintf("CAST(hash(i, %d, %d) %% %d AS BIGINT)", salt, field, limit)
	}
	return fmt.Sprintf(`SELECT %s AS id, %s AS customer, ['EU', 'US', 'BR', 'TR', 'JP'][%s + 1] AS region,
		['new', 'paid', 'shipped', 'returned'][%s + 1] AS status, CAST(%s / 100 AS DECIMAL(10,2)) AS amount,
		DATE '2024-01-01' + CAST(%s AS INTEGER) AS ordered_on, ' ref-' || %s || '/' || md5(CAST(i + %d AS VARCHAR))[:8] AS note
		FROM range(%d) AS numbers(i)`, id, draw(1, 200_000), draw(2, 5), draw(3, 4), draw(4, 100_000), draw(5, 1000), draw(6, 10_000), salt, count)
}

// duck opens a database with DuckDB's own defaults, runs statements, closes it, and returns the first row of the last.
func duck(b *testing.B, statements ...string) string {
	b.Helper()
	db, err := sql.Open("duckdb", "")
	must(b, err)
	defer func() { must(b, db.Close()) }()
	result, err := db.Query(strings.Join(statements, ";\n"))
	must(b, err)
	defer result.Close()
	var first sql.NullString
	if result.Next() {
		must(b, result.Scan(&first))
	}
	must(b, result.Err())
	return first.String
}

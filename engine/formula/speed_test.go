package formula_test

import (
	"fmt"
	"testing"
	"time"

	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// BenchmarkAgainstPlainSQL times formulas over 10 million rows, and reports the ratio to DuckDB's own SQL, which may answer differently.
func BenchmarkAgainstPlainSQL(b *testing.B) {
	db := openDuckDB(b)
	must(db.Exec(`CREATE TABLE t AS SELECT i::INT i, (i % 1000 + 1)::INT n, i::BIGINT l, (i % 100000 / 100)::DECIMAL(10,2) d, (i % 9999 / 100)::DECIMAL(38,2) wide, i / 7 x,
		'item ' || i % 5000 s, (i % 1000)::VARCHAR num, DATE '2020-01-01' + (i % 3000)::INT "day", make_timestamptz(i * 99000000) ts FROM range(10000000) t(i)`))
	fastest := func(query string) time.Duration {
		least := time.Hour
		for range 3 {
			start := time.Now()
			must(db.Exec(query))
			least = min(least, time.Since(start))
		}
		return least
	}
	thousand := "0"
	for item := 1; item < 1000; item++ {
		thousand += fmt.Sprint(", ", item*7919%10007)
	}
	for _, c := range [][2]string{
		{"n IN (" + thousand + ")"},
		{"i > 500 AND n < 900 OR d = 1.5"}, {"n > 5 AND i + n > 1000"}, {"n > 5 AND s LIKE '%12%' AND d * n > 100"}, {"l * 2 + n - 1"}, {"x * 1.1 + n"}, {"d * n + 1"}, {"wide * d"}, {"i / n"}, {"i % n"}, {"d / n"}, {"wide / n"}, {"d / 100"}, {"d / (wide + 1)"}, {"d % 7"},
		{"s LIKE 'item 1%'"}, {"s ILIKE '%EM 1%'"}, {"n IN (1, 5, 9)"}, {"n IN (1, 5, 9, 20, 33, 47, 58, 69, 70, 81, 92, 103)"}, {"s IN ('a', 'b', 'c', 'd', 'e', 'item 7', 'item 99', 'item 100')"},
		{"CAST(l AS INT)"}, {"CAST(x AS INT)"}, {"CAST(x AS BIGINT)"}, {"CAST(d AS INT)"}, {"CAST(d AS DOUBLE)"}, {"CAST(wide AS DOUBLE)"}, {"CAST(x AS DECIMAL(18,2))"}, {"CAST(num AS INT)"}, {"CAST(num AS DOUBLE)"},
		{"round(x, 2)"}, {"upper(s)"}, {"substring(s, 2, 3)"}, {"year(day)"}, {"hour(ts)"}, {"date_format(day, 'dd/MM/yyyy')", "strftime(day, '%d/%m/%Y')"},
	} {
		e := must(formula.Compile(c[0], sampleScope("")))
		if c[1] == "" {
			c[1] = c[0]
		}
		query := "SELECT max(%s) FROM t"
		if e.Type().Kind == schema.Boolean {
			query = "SELECT max(i) FROM t WHERE %s"
		}
		b.Run(fmt.Sprintf("%.50s", c[0]), func(b *testing.B) {
			ours, plain := fastest(fmt.Sprintf(query, mustPrint(b, e, sqltext.DuckDB))), fastest(fmt.Sprintf(query, c[1]))
			b.ReportMetric(float64(ours), "ns/op")
			b.ReportMetric(float64(ours)/float64(plain), "×plain")
		})
	}
}

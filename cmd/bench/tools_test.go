package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
)

// Each case is a tool that reads the nodes orders and customers, and the query that a person would write for its rows.
// In a query, n is the row's index in its file, for the tools whose result depends on that.
var toolCases = []struct{ name, node, query string }{
	{"select", "tool: select, input: orders, columns: [note], changes: [{column: customer, type: string}]",
		"SELECT * EXCLUDE (note) REPLACE (CAST(customer AS VARCHAR) AS customer) FROM orders"},
	{"filter", "tool: filter, input: orders, condition: \"amount > 100 AND region IN ('EU', 'BR')\"", "FROM orders WHERE amount > 100 AND region IN ('EU', 'BR')"},
	{"formula", "tool: formula, input: orders, formulas: [{column: gross, expression: 'round(amount * 1.2, 2)'}, {column: label, expression: \"concat(upper(status), '-', year(ordered_on))\"}]",
		"SELECT *, round(amount * 1.2, 2) AS gross, upper(status) || '-' || year(ordered_on) AS label FROM orders"},
	{"sort", "tool: sort, input: orders, by: [{column: amount, descending: true}]", "FROM orders ORDER BY amount DESC"},
	{"unique", "tool: unique, input: orders, columns: [customer]", "SELECT * EXCLUDE (n) FROM numbered QUALIFY row_number() OVER (PARTITION BY customer ORDER BY n) = 1"},
	{"sample", "tool: sample, input: orders, n: 3, group_by: [customer]", "SELECT * EXCLUDE (n) FROM numbered QUALIFY row_number() OVER (PARTITION BY customer ORDER BY n) <= 3"},
	{"record_id", "tool: record_id, input: orders", "SELECT row_number() OVER () AS record_id, * FROM orders"},
	{"cleanse", "tool: cleanse, input: orders, columns: [note, status], case: upper",
		`SELECT * REPLACE (upper(trim(note, e' \t\n\r' || chr(160))) AS note, upper(trim(status, e' \t\n\r' || chr(160))) AS status) FROM orders`},
	{"text_to_columns", "tool: text_to_columns, input: orders, column: note, separator: /", "SELECT *, split_part(note, '/', 1) AS a, split_part(note, '/', 2) AS b FROM orders"},
	{"text_to_rows", "tool: text_to_columns, input: orders, column: note, separator: /, into: rows", "SELECT * REPLACE (unnest(string_split(note, '/')) AS note) FROM orders"},
	{"regex", `tool: regex, input: orders, column: note, pattern: 'ref-(\d+)', mode: parse, groups: [{name: ref}]`, `SELECT *, regexp_extract(note, 'ref-(\d+)', 1) AS ref FROM orders`},
	{"join", "tool: join, left: orders, right: customers, keys: [{left: customer, right: customer}]", "FROM orders JOIN customers USING (customer)"},
	{"union", "tool: union, inputs: [orders, customers]", "FROM orders UNION ALL BY NAME FROM customers"},
	{"append_fields", "tool: append_fields, target: orders, source: one", "FROM orders, (SELECT count(*) FROM customers)"},
	{"summarize", "tool: summarize, input: orders, group_by: [customer, region], aggregates: [{column: amount, function: sum}, {function: count}, {column: ordered_on, function: max}]",
		"SELECT customer, region, sum(amount) AS total, count(*) AS n, max(ordered_on) AS latest FROM orders GROUP BY ALL"},
	{"window", "tool: window, input: orders, group_by: [customer], order_by: [{column: ordered_on}], results: [{function: running_sum, column: amount}]",
		"SELECT * EXCLUDE (n), sum(amount) OVER (PARTITION BY customer ORDER BY ordered_on, n ROWS UNBOUNDED PRECEDING) AS running FROM numbered"},
	{"cross_tab", "tool: cross_tab, input: orders, group_by: [customer], header: region, headings: [EU, US, BR, TR, JP], value: amount, function: sum",
		"FROM (PIVOT orders ON region IN ('EU', 'US', 'BR', 'TR', 'JP') USING sum(amount) GROUP BY customer)"},
	{"transpose", "tool: transpose, input: orders, keys: [id], columns: [region, status, note]",
		"FROM (SELECT id, region, status, note FROM orders) UNPIVOT INCLUDE NULLS (value FOR name IN (region, status, note))"},
	{"sql", "tool: sql, inputs: [orders], query: 'SELECT region, sum(amount) AS total FROM orders GROUP BY region'", "SELECT region, sum(amount) AS total FROM orders GROUP BY region"},
	{"expect", "tool: expect, input: orders, not_null: [customer], unique: [id]",
		"FROM orders WHERE (SELECT count(customer) = count(*) AND count(DISTINCT id) = count(*) FROM orders)"},
}

const sources = `mescla: 1
nodes:
- {name: orders, tool: input, path: orders.parquet}
- {name: customers, tool: input, path: customers.parquet}
- {name: one, tool: summarize, input: customers, aggregates: [{function: count}]}
`

const views = `CREATE VIEW orders AS FROM 'orders.parquet'; CREATE VIEW customers AS FROM 'customers.parquet';
CREATE VIEW numbered AS SELECT * EXCLUDE (file_row_number), file_row_number AS n FROM read_parquet('orders.parquet', file_row_number = true)`

// BenchmarkTools times each tool beside a hand-written query. Both read Parquet, and reduce every field of the
// result to its greatest value, so that writing does not hide the tool's cost. A sorted result is written to Parquet.
func BenchmarkTools(b *testing.B) {
	dir := b.TempDir()
	b.Chdir(dir)
	duck(b, "COPY ("+orders(*rows, "i", 0)+") TO 'orders.parquet'",
		"COPY (SELECT i AS customer, 'segment ' || i % 50 AS segment FROM range(200000) AS numbers(i)) TO 'customers.parquet'")
	e, err := engine.Open(engine.Config{Workspace: dir, Connections: func() ([]engine.Connection, error) { return nil, nil }})
	must(b, err)
	defer e.Close()
	for _, c := range toolCases {
		b.Run(c.name, func(b *testing.B) {
			f, query := reducing(b, e, dir, c.node, c.query)
			var own, peer time.Duration
			for b.Loop() {
				began := time.Now()
				_, err := e.Run(b.Context(), f, func(engine.Progress) {})
				must(b, err)
				own += time.Since(began)
				began = time.Now()
				duck(b, views, "COPY ("+query+") TO 'peer.parquet'")
				peer += time.Since(began)
			}
			const digest = "SELECT concat(count(*), ' ', sum(hash(concat_ws('|', *COLUMNS(*))))) FROM "
			if got, want := duck(b, digest+"'own.parquet'"), duck(b, digest+"'peer.parquet'"); got != want {
				b.Fatalf("the answers differ: %s and %s", got, want)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(own.Seconds()/float64(b.N), "mescla-s")
			b.ReportMetric(peer.Seconds()/float64(b.N), "duckdb-s")
			b.ReportMetric(own.Seconds()/peer.Seconds(), "ratio")
			must(b, os.Remove(filepath.Join(dir, "own.parquet")))
		})
	}
}

// reducing completes a case's flow and its query.
func reducing(b *testing.B, e *engine.Engine, dir, node, query string) (*flow.Flow, string) {
	decode := func(nodes string) *flow.Flow {
		f, err := flow.Decode([]byte(sources + "- {name: timed, " + node + "}\n" + nodes))
		must(b, err)
		f.Dir = dir
		return f
	}
	if strings.HasPrefix(node, "tool: sort") {
		return decode("- {name: out, tool: output, input: timed, path: own.parquet}"), query
	}
	report, err := e.Check(b.Context(), decode(""))
	must(b, err)
	must(b, report.Err())
	wire, _ := report.Wire(flow.Ref{Node: "timed"})
	return decode("- {name: reduced, tool: summarize, input: timed, aggregates: [{function: count}" + greatest(wire.Columns) + "]}\n" +
		"- {name: out, tool: output, input: reduced, path: own.parquet}"), "SELECT count(*), max(COLUMNS(*)) FROM (" + query + ")"
}

func greatest(columns schema.Columns) string {
	var aggregates strings.Builder
	for _, column := range columns {
		aggregates.WriteString(", {function: max, column: " + column.Name + "}")
	}
	return aggregates.String()
}

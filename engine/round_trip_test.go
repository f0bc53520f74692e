package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mescla/engine/flow"
	"mescla/engine/schema"
)

// exportFlow writes the table "original" to a file.
func (s *engineHarness) exportFlow(t *testing.T, settings string) *flow.Flow {
	return s.flowOf(t, "name: rows, tool: connect, connection: db, table: original",
		"name: out, tool: stream_out, input: rows", "name: save, tool: output, input: out, "+settings)
}

func (s *engineHarness) previewFirstNode(t *testing.T, f *flow.Flow) []string {
	t.Helper()
	var rows schema.Rows
	_, err := s.Preview(t.Context(), f, f.Nodes[0].Output(0), 0, &rows)
	must(t, err)
	return lines(rows.Values)
}

func TestOneColumnFileKeepsEveryRow(t *testing.T) {
	numbers := make([]string, 200_000) // past the sample, and large enough to be cached as Parquet
	for i := range numbers {
		numbers[i] = fmt.Sprint(100_000 + i)
	}
	s := newLocalHarness(t)
	for _, c := range []struct {
		query    string
		expected []string
	}{
		{`SELECT unnest([NULL, '', '  ', 'a,"b"', e'c\nd', 'e;f', 'x'])`, []string{"NULL", "NULL", "  ", `a,"b"`, "c\nd", "e;f", "x"}},
		{"SELECT unnest([NULL, NULL]::INT[])", []string{"NULL", "NULL"}},
		{"SELECT unnest([NULL, DATE '2026-01-31'])", []string{"NULL", "2026-01-31"}},
		{"SELECT 100000 + range FROM range(200000) UNION ALL SELECT NULL", append(slices.Clone(numbers), "NULL")},
	} {
		s.sql(t, `CREATE OR REPLACE TABLE original AS SELECT v AS "a, ""b""" FROM (`+c.query+") AS rows(v)")
		for _, settings := range []string{"path: o.csv", "path: o.tsv", "path: o.csv, for_excel: true"} {
			s.run(t, s.exportFlow(t, settings))
			path, _, _ := strings.Cut(settings, ",")
			back := s.flowOf(t, "name: file, tool: input, "+path, "name: in, tool: stream_in, input: file, connection: db, mode: overwrite, table: copied")
			s.sql(t, "DROP TABLE IF EXISTS copied")
			s.run(t, back)
			assertLinesEqual(t, c.query+" through "+settings, sorted(s.sql(t, `SELECT "a, ""b""" FROM copied`)), sorted(c.expected)...)
		}
	}
}

// duckDBValues have no exact counterpart in Databricks. Each is shown as its text.
var duckDBValues = []struct{ nativeType, text string }{
	{"DATE", "infinity"}, {"DATE", "-infinity"}, {"DATE", "12345-01-01"},
	{"TIMESTAMP", "infinity"}, {"TIMESTAMP", "-infinity"}, {"TIMESTAMPTZ", "infinity"}, {"TIMESTAMPTZ", "-infinity"},
	{"TIMESTAMP_S", "-infinity"}, {"TIMESTAMP_MS", "infinity"}, {"TIMESTAMP_NS", "infinity"}, {"TIMESTAMP_NS", "-infinity"},
	{"TIMESTAMP_NS", "2026-01-31 10:00:00.123456789"}, {"TIMESTAMPTZ_NS", "2026-01-31 10:00:00.123456789+00"},
	{"TIME", "24:00:00"}, {"TIMETZ", "10:00:00.5+03"}, {"TIME_NS", "10:00:00.123456789"},
	{"HUGEINT", "9007199254740993"}, {"HUGEINT", "-" + strings.Repeat("9", 38)}, {"UHUGEINT", strings.Repeat("9", 38)},
	{"UBIGINT", "18446744073709551615"}, {"BIGNUM", strings.Repeat("123", 20)}, {"JSON", `{"id":9007199254740993}`},
}

func TestValuesOfDuckDBArriveExactly(t *testing.T) {
	s := newLocalHarness(t)
	var items, texts []string
	for i, value := range duckDBValues {
		items, texts = append(items, fmt.Sprintf("CAST('%s' AS %s) AS c%d", value.text, value.nativeType, i)), append(texts, value.text)
	}
	expected := strings.Join(texts, "|")
	s.sql(t, "CREATE TABLE original AS SELECT "+strings.Join(items, ", "))
	t.Run("query", func(t *testing.T) { assertLinesEqual(t, "the row", s.sql(t, "FROM original; -- all"), expected) })
	t.Run("preview", func(t *testing.T) {
		f := s.exportFlow(t, "path: o.csv")
		f.TimeZone = "Asia/Tokyo"
		assertLinesEqual(t, "the row", s.previewFirstNode(t, f), expected)
	})
	for _, name := range []string{"o.csv", "o.xlsx", "o.jsonl"} {
		t.Run(name, func(t *testing.T) {
			s.run(t, s.exportFlow(t, "path: "+name))
			columns := make([]string, len(texts))
			for i := range columns {
				columns[i] = fmt.Sprintf("{name: c%d, type: string}", i)
			}
			assertLinesEqual(t, "the row", s.previewFirstNode(t, s.flowOf(t, "name: file, tool: input, path: "+name+", columns: ["+strings.Join(columns, ", ")+"]")), expected)
		})
	}
	t.Run("o.parquet", func(t *testing.T) {
		s.run(t, s.exportFlow(t, "path: o.parquet"))
		assertLinesEqual(t, "the row", s.sql(t, "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM '"+s.path("o.parquet")+"'"), expected)
	})
}

func TestNestedValuesOfDuckDBArriveExactly(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, `CREATE TABLE original AS SELECT [DATE 'infinity'] AS days, {'HUGEINT)': [9007199254740993::HUGEINT, NULL]} AS ids,
		union_value(day := DATE '-infinity') AS either, ['9007199254740993'::JSON] AS documents, [INTERVAL '3 microseconds'] AS spans`)
	assertLinesEqual(t, "a query", s.sql(t, "SELECT * EXCLUDE spans FROM original"), `["infinity"]|{"HUGEINT)":[9007199254740993,null]}|-infinity|[9007199254740993]`)
	s.run(t, s.exportFlow(t, "path: o.parquet"))
	assertLinesEqual(t, "Parquet", s.sql(t, "SELECT ids, spans FROM '"+s.path("o.parquet")+"'"), `{"HUGEINT)":[9007199254740993,null]}|["00:00:00.000003"]`)
}

func TestValueThatDoesNotFitIsNamed(t *testing.T) {
	const maxHugeInt = "170141183460469231731687303715884105727"
	s := newLocalHarness(t)
	for value, text := range map[string]string{
		maxHugeInt + "::HUGEINT": maxHugeInt, maxHugeInt + "::UHUGEINT": maxHugeInt, "[" + maxHugeInt + "::HUGEINT]": "[" + maxHugeInt + "]",
		"INTERVAL '3 microseconds'": "00:00:00.000003", "INTERVAL '2000 hours'": "2000:00:00", "INTERVAL '-1 day'": "-1 day",
	} {
		s.sql(t, "CREATE OR REPLACE TABLE original AS SELECT "+value+" AS v")
		_, err := s.Run(t.Context(), s.exportFlow(t, "path: o.parquet"), discardProgress)
		wantFailure(t, err, `column "v" holds `+text)
	}
	f := s.flowOf(t, "name: rows, tool: connect, connection: db, query: 'SELECT "+maxHugeInt+"::HUGEINT AS v'")
	_, err := s.Preview(t.Context(), f, f.Nodes[0].Output(0), 0, &schema.Rows{})
	wantFailure(t, err, `column "v" holds `+maxHugeInt)
}

func TestMergeComparesValuesOfDuckDBExactly(t *testing.T) {
	s := newLocalHarness(t)
	for _, c := range []struct{ source, target, expected string }{
		{"DATE 'infinity'", "'old'", "infinity"},
		{"TIMESTAMPTZ '-infinity'", "'old'", "-infinity"},
		{"DATE 'infinity'", "TIMESTAMP '-infinity'", "infinity"},
		{"9007199254740993::HUGEINT", "9007199254740992::UHUGEINT", "9007199254740993"},
		{"9007199254740993::BIGINT", "9007199254740992::BIGNUM", "9007199254740993"},
	} {
		s.sql(t, "CREATE OR REPLACE TABLE original AS SELECT 1 AS id, "+c.source+" AS v", "CREATE OR REPLACE TABLE merged AS SELECT 1 AS id, "+c.target+" AS v")
		f := s.flowOf(t, "name: rows, tool: connect, connection: db, table: original",
			"name: save, tool: write, input: rows, table: merged, mode: merge, merge: {keys: [{source: id, target: id}]}")
		if first, second := s.run(t, f)[0], s.run(t, f)[0]; first.Updated != 1 || second.Unchanged != 1 {
			t.Errorf("%s: the first run updated %d rows, and the second left %d unchanged", c.source, first.Updated, second.Unchanged)
		}
		assertLinesEqual(t, c.source, s.sql(t, "SELECT CAST(v AS VARCHAR) FROM merged"), c.expected)
	}
}

func TestValuesOfDuckDBReachDatabricksExactly(t *testing.T) {
	byBothPaths(t, func(t *testing.T, s *engineHarness) {
		s.sqlIn(t, "local", `CREATE TABLE original AS SELECT 1 AS id, 170141183460469231731687303715884105727::HUGEINT AS a, 18446744073709551615::UBIGINT AS b,
			TIMESTAMP_NS '2026-01-31 10:00:00.123456789' AS c, DATE '12345-01-01' AS d, TIMESTAMP '0044-03-15 (BC) 10:00:00' AS e, [9007199254740993::UHUGEINT] AS f`)
		s.run(t, s.copyFlow(t, "local", "db", "mode: create"))
		assertLinesEqual(t, "the copy", s.sql(t, "SELECT a, b, c, CAST(d AS STRING), CAST(e AS STRING), f[0] FROM copied"),
			"170141183460469231731687303715884105727|18446744073709551615|2026-01-31 10:00:00.123456789|+12345-01-01|-0043-03-15 10:00:00|9007199254740993")
		assertLinesEqual(t, "a year before 1", s.sql(t, "SELECT e FROM copied"), "-0043-03-15 10:00:00")
		wantFailure(t, s.Engine.Query(t.Context(), "db", "SELECT d FROM copied", &schema.Rows{}), `column "d" holds +12345-01-01`)

		s.sqlIn(t, "local", `CREATE TABLE documents AS SELECT '[9007199254740993]'::JSON AS a, TIME_NS '10:00:00.123456789' AS b`)
		f := s.flowOf(t, "name: rows, tool: connect, connection: local, table: documents",
			"name: out, tool: stream_out, input: rows", "name: in, tool: stream_in, input: out, connection: db")
		var rows schema.Rows
		_, err := s.Preview(t.Context(), f, f.Node("in").Output(0), 0, &rows)
		must(t, err)
		assertLinesEqual(t, "the preview", lines(rows.Values), "[9007199254740993]|10:00:00.123456789")
	})
}

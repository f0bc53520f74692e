package engine_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/databricks/databrickstest"
)

// An extreme is a column of hard values, as each engine formats them. The two lists mean the same.
type extreme struct {
	name, databricksType, duckDBType string
	databricks, duckDB               []string
}

func newTextExtreme(name, databricksType, duckDBType string, texts ...string) extreme {
	e := extreme{name: name, databricksType: databricksType, duckDBType: duckDBType}
	for _, text := range texts {
		e.databricks, e.duckDB = append(e.databricks, sqltext.Databricks.QuoteLiteral(text)), append(e.duckDB, sqltext.DuckDB.QuoteLiteral(text))
	}
	return e
}

var extremes = []extreme{
	newTextExtreme("flag", "boolean", "BOOLEAN", "true", "false"),
	newTextExtreme("tiny", "tinyint", "TINYINT", "-128", "127"),
	newTextExtreme("small", "smallint", "SMALLINT", "-32768", "32767"),
	newTextExtreme("whole", "int", "INTEGER", "-2147483648", "2147483647"),
	newTextExtreme("big", "bigint", "BIGINT", "-9223372036854775808", "9223372036854775807"),
	newTextExtreme("wide", "decimal(38,0)", "DECIMAL(38,0)", strings.Repeat("9", 38), "-"+strings.Repeat("9", 38)),
	newTextExtreme("fine", "decimal(38,38)", "DECIMAL(38,38)", "0."+strings.Repeat("0", 37)+"1", "-0."+strings.Repeat("9", 38), "0"),
	newTextExtreme("unit price", "decimal(9,2)", "DECIMAL(9,2)", "1.10", "-9999999.99"),
	newTextExtreme("single", "float", "FLOAT", "3.4028235E38", "1.4E-45", "0.1", "NaN", "-Infinity", "-0.0"),
	newTextExtreme("double", "double", "DOUBLE", "1.7976931348623157E308", "4.9E-324", "0.30000000000000004", "NaN", "Infinity", "-0.0"),
	newTextExtreme("it's `odd`, (a=b)", "string", "VARCHAR", "", "NULL", ` O'Brien \ "x" \' `, "${env:HOME} $$x -- /* ;", "line\r\nbreak\ttab\x00nul\x1a", "İı ß 日本 😀 \u2028\ufeff"),
	newTextExtreme("day", "date", "DATE", "0001-01-01", "1582-10-10", "9999-12-31", "1969-12-31"),
	newTextExtreme("instant", "timestamp", "TIMESTAMPTZ", "0001-01-01 00:00:00", "9999-12-31 23:59:59.999999", "1969-12-31 23:59:59.999999", "2026-03-29 02:30:00"),
	newTextExtreme("clock", "timestamp_ntz", "TIMESTAMP", "0001-01-01 00:00:00", "9999-12-31 23:59:59.999999", "1582-10-10 12:00:00.000001"),
	{"bytes", "binary", "BLOB", []string{"X''", "X'00FFC328'"}, []string{"''", "unhex('00FFC328')"}},
	{
		"list", "array<double>", "DOUBLE[]",
		[]string{"array()", "array(0.1D, NULL, double('NaN'), double('-Infinity'))"}, []string{"[]", "[0.1::DOUBLE, NULL, 'NaN', '-Infinity']"},
	},
	{
		"lookup", "map<date,array<binary>>", "MAP(DATE, BLOB[])",
		[]string{"map()", "map(DATE'0001-01-01', array(X'FF00', NULL), DATE'2026-01-02', NULL)"},
		[]string{"MAP{}", "MAP{DATE '0001-01-01': [unhex('FF00'), NULL], DATE '2026-01-02': NULL}"},
	},
	{
		"address", "struct<`first line`:string,at:timestamp,cost:decimal(38,2)>", `STRUCT("first line" VARCHAR, "at" TIMESTAMPTZ, cost DECIMAL(38,2))`,
		[]string{"struct(NULL, NULL, NULL)", `struct('"\\ \u0000 é😀', TIMESTAMP'2026-01-02 03:04:05.000006', 123456789012345678901234567890123456.78)`},
		[]string{"row(NULL, NULL, NULL)", `row('"\ ' || chr(0) || ' é😀', TIMESTAMPTZ '2026-01-02 03:04:05.000006', '123456789012345678901234567890123456.78')`},
	},
}

const extremeRows = 7 // the last is all NULL

func extremesQuery(flavor sqltext.Flavor) string {
	selects := make([]string, extremeRows)
	for row := range selects {
		selects[row] = "SELECT " + strconv.Itoa(row) + " AS id"
		for _, e := range extremes {
			values, as := e.duckDB, e.duckDBType
			if flavor == sqltext.Databricks {
				values, as = e.databricks, e.databricksType
			}
			value := "NULL"
			if row < len(values) {
				value = values[row]
			}
			selects[row] += ", CAST(" + value + " AS " + as + ") AS " + flavor.QuoteIdentifier(e.name)
		}
	}
	return strings.Join(selects, "\nUNION ALL ")
}

// contents is a table's types and rows, as its own engine formats them.
func (s *engineHarness) contents(t *testing.T, connection, table string) []string {
	t.Helper()
	var rows schema.Rows
	query := "SELECT * FROM " + table + " ORDER BY id"
	if connection == engine.Local {
		query = "SELECT COLUMNS(*)::VARCHAR, typeof(COLUMNS(*)) FROM " + table + " ORDER BY 1"
	}
	must(t, s.Engine.Query(t.Context(), connection, query, &rows))
	return append(lines(rows.Values), fmt.Sprint(rows.Columns))
}

// copyFlow takes a table from one connection through the embedded engine to another.
func (s *engineHarness) copyFlow(t *testing.T, from, to, write string) *flow.Flow {
	return s.flowOf(t, "name: rows, tool: connect, table: original, connection: "+from, "name: out, tool: stream_out, input: rows",
		"name: in, tool: stream_in, input: out, connection: "+to, "name: save, tool: write, input: in, table: copied, "+write)
}

func TestEveryTypeTravelsUnchanged(t *testing.T) {
	byBothPaths(t, func(t *testing.T, s *engineHarness) {
		s.sqlIn(t, engine.Local, "CREATE TABLE original AS "+extremesQuery(sqltext.DuckDB))
		s.sql(t, "CREATE TABLE original TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS "+extremesQuery(sqltext.Databricks))
		want := s.contents(t, "db", "original")

		s.run(t, s.copyFlow(t, engine.Local, "db", "mode: create"))
		assertLinesEqual(t, "after Stream In", s.contents(t, "db", "copied"), want...)

		s.run(t, s.copyFlow(t, "db", engine.Local, "mode: create"))
		assertLinesEqual(t, "after Stream Out", s.contents(t, engine.Local, "copied"), s.contents(t, engine.Local, "original")...)

		s.sql(t, "UPDATE copied SET lookup = map(DATE'2000-01-01', array(X'01')) WHERE id = 1")
		outcomes := s.run(t, s.copyFlow(t, "db", "db", "mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert}"))
		if counts := outcomes[0].Counts; counts != (engine.Counts{Updated: 1, Unchanged: extremeRows - 1}) {
			t.Errorf("the merge counted %+v", counts)
		}
		assertLinesEqual(t, "after out, in and a merge", s.contents(t, "db", "copied"), want...)
	})
}

func TestTypesOfOneEngineTravelAsTextOrJSON(t *testing.T) {
	s := newWarehouseHarness(t)
	s.run(t, s.flowOf(t, `name: rows, tool: connect, connection: db, query: "SELECT parse_json('{\"a\":[1,null]}') AS v, INTERVAL 2 DAYS AS i, NULL AS n"`,
		"name: out, tool: stream_out, input: rows", "name: in, tool: stream_in, input: out, connection: db, mode: create, table: copied"))
	assertLinesEqual(t, "the copy", s.sql(t, "SELECT typeof(v), to_json(v), i, n FROM copied"), `variant|{"a":[1,null]}|INTERVAL '2' DAY|NULL`)

	s.sqlIn(t, engine.Local, "CREATE TABLE original AS SELECT DATE 'infinity' AS id")
	if _, err := s.Run(t.Context(), s.copyFlow(t, engine.Local, "db", "mode: overwrite"), discardProgress); err == nil || !strings.Contains(err.Error(), `column "id" holds infinity`) {
		t.Errorf("an infinite date gave %v", err)
	}
}

func TestAWideStructTravelsWhole(t *testing.T) {
	s := newWarehouseHarness(t)
	fields := make([]string, 30)
	for i := range fields {
		fields[i] = fmt.Sprintf("%d AS part%[1]d", i)
	}
	s.sql(t, "CREATE TABLE original AS SELECT 1 AS id, struct("+strings.Join(fields, ", ")+") AS wide")
	s.run(t, s.copyFlow(t, "db", "db", "mode: create"))
	assertLinesEqual(t, "the last field", s.sql(t, "SELECT wide.part29 FROM copied"), "29")
}

// shuffledCSV has ids in an order that no sort gives.
func shuffledCSV(rows int) string {
	var text strings.Builder
	text.WriteString("id,note\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d,row %d\n", i*7919%rows, i)
	}
	return text.String()
}

func (s *engineHarness) roundTrip(t *testing.T, rows int) *flow.Flow {
	s.writeFile(t, "in.csv", shuffledCSV(rows))
	return s.flowOf(t, "name: file, tool: input, path: in.csv", "name: in, tool: stream_in, input: file, connection: db",
		"name: kept, tool: write, input: in, mode: temporary", "name: out, tool: stream_out, input: kept", "name: result, tool: output, input: out, path: out.csv")
}

func TestRowsComeBackWholeAndInOrder(t *testing.T) {
	byBothPaths(t, func(t *testing.T, s *engineHarness) {
		const rows = 130_000
		var titles []string
		_, err := s.Run(t.Context(), s.roundTrip(t, rows), func(p engine.Progress) { titles = append(titles, p.Title) })
		must(t, err)
		got, err := os.ReadFile(s.path("out.csv"))
		must(t, err)
		assertLinesEqual(t, "the file", strings.Split(string(got), "\n"), strings.Split(shuffledCSV(rows), "\n")...)
		if !slices.Contains(titles, "Downloading: 120,000 rows") || !slices.ContainsFunc(titles, func(title string) bool {
			return strings.HasPrefix(title, "Uploading: ") || strings.HasPrefix(title, "Inserting: ")
		}) {
			t.Errorf("the progress was %q", titles)
		}
	})
}

func TestBrokenDownloadWritesNoFile(t *testing.T) {
	s := newWarehouseHarness(t)
	f := s.flowOf(t, "name: rows, tool: connect, connection: db, query: SELECT id FROM range(50000)",
		"name: out, tool: stream_out, input: rows", "name: result, tool: output, input: out, path: out.csv")
	s.writeFile(t, "out.csv", "old")
	for _, kind := range []databrickstest.FaultKind{databrickstest.FailedPage, databrickstest.CutPage} {
		s.Gateway(t).Inject(databrickstest.Fault{Kind: kind, Match: "range(50000)", Times: databrickstest.Always})
		_, err := s.Run(t.Context(), f, discardProgress)
		if file, _ := os.ReadFile(s.path("out.csv")); err == nil || string(file) != "old" {
			t.Errorf("fault %d gave %v, and a file of %d bytes", kind, err, len(file))
		}
		s.Gateway(t).ClearFaults()
	}
}

func TestLostRowsAreNoticed(t *testing.T) {
	s := newWarehouseHarness(t, withoutVolume)
	_, err := s.Run(t.Context(), s.roundTrip(t, 3), func(p engine.Progress) {
		if p.Title == "Counting the loaded rows" {
			s.Exec(t, "DELETE FROM "+s.Staged(t)[0])
		}
	})
	if err == nil || !strings.Contains(err.Error(), "3 rows went to db, and 0 arrived") {
		t.Errorf("got %v", err)
	}
}

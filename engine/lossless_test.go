package engine_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

func assertErrorContains(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Fatalf("got the error %v, expected one with %q", err, expected)
	}
}

// assertShown compares what site.shown gave with the expected rows or, after "error: ", a part of the error.
func assertShown(t *testing.T, what, actual, expected string) {
	t.Helper()
	if cause, fails := strings.CutPrefix(expected, "error: "); actual != expected && (!fails || !strings.HasPrefix(actual, "error: ") || !strings.Contains(actual, cause)) {
		t.Errorf("%s:\n     got %s\nexpected %s", what, actual, expected)
	}
}

func TestImplicitConversionsKeepValuesOrStop(t *testing.T) {
	const (
		union     = "union, inputs: [a, b]"
		join      = "join, left: a, right: b, keys: [{left: v, right: v}], prefix: r_"
		transpose = "transpose, input: both"
	)
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		for _, c := range []struct{ tool, leftType, left, rightType, right, expected string }{
			{union, "decimal(38,1)", "100.5", "decimal(38,2)", "1.25", "v decimal(38,2);100.50;1.25"},
			{union, "decimal(38,0)", strings.Repeat("9", 38), "decimal(38,2)", "1.25", "error: The value is 9999"},
			{union, "bigint", "9007199254740993", "double", "1.5", "error: The value is 9007199254740993"},
			{union, "bigint", "9007199254740992", "double", "1.5", "v double;9.007199254740992E15;1.5"},
			{union, "timestamp_ntz", "2026-03-08 02:30:00", "timestamp", "2026-01-01T00:00:00Z", "error: The value is 2026-03-08 02:30:00"},
			{union, "timestamp", "2026-11-01T06:30:00Z", "string", "x", "error: The value is 2026-11-01 06:30:00"},
			{union, "timestamp", "2026-11-01 01:30:00", "timestamp", "2026-01-01T00:00:00Z", "error: skips or repeats"},
			{transpose, "decimal(38,1)", "100.5", "decimal(38,2)", "1.25", "name string|value decimal(38,2);v|100.50;source_v|1.25"},
			{join, "decimal(38,1)", "100.5", "decimal(38,2)", "100.54", "v decimal(38,1)|r_v decimal(38,2)"},
			{join, "decimal(38,1)", "100.5", "decimal(38,2)", "100.50", "v decimal(38,1)|r_v decimal(38,2);100.5|100.50"},
			{join, "decimal(38,1)", "100.5", "string", "100.54", "v decimal(38,1)|r_v string"},
			{join, "string", "12345678901234567891", "decimal(38,0)", "12345678901234567890", "v string|r_v decimal(38,0)"},
			{join, "string", "12345678901234567891", "decimal(38,0)", "12345678901234567891", "v string|r_v decimal(38,0);12345678901234567891|12345678901234567891"},
			{join, "bigint", "9007199254740993", "double", "9007199254740992", "error: The value is 9007199254740993"},
			{join, "string", "007", "int", "7", "error: The value is 007"},
			{join, "string", "2026-01-02 10:00", "date", "2026-01-02", "error: The value is 2026-01-02 10:00"},
			{"summarize, input: a, aggregates: [{column: v, function: median}]", "bigint", "9007199254740993", "int", "1", "error: The value is 9007199254740993"},
			{"summarize, input: a, aggregates: [{column: v, function: median}]", "decimal(38,2)", "1.25", "int", "1", "median_v double;1.25"},
		} {
			nodes := append(streamedIn("a", "{name: v, type: '"+c.leftType+"'}", "['"+c.left+"']"), streamedIn("b", "{name: v, type: '"+c.rightType+"'}", "['"+c.right+"']")...)
			f := s.flowOf(t, append(nodes, "name: both, tool: append_fields, target: a, source: b", "name: t, tool: "+c.tool)...)
			f.TimeZone = "America/New_York"
			assertShown(t, fmt.Sprint(c), s.shown(f, "t"), c.expected)
		}
	})
}

func TestDecimalAveragesAreExactToTheLastDigit(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		random := rand.New(rand.NewPCG(1, 2))
		for _, c := range []struct{ precision, scale int }{{5, 2}, {18, 4}, {24, 0}, {38, 0}, {38, 4}, {38, 18}, {38, 30}} {
			var rows, expected []string
			for group := range 20 {
				sum, count := new(big.Rat), 1+random.IntN(7)
				for range count {
					digits := big.NewInt(random.Int64N(1<<min(3*c.precision, 62)) >> random.IntN(2) * int64(1-2*random.IntN(2)) >> (group % 4 * 15))
					value := new(big.Rat).SetFrac(digits, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(c.scale)), nil))
					sum, rows = sum.Add(sum, value), append(rows, fmt.Sprintf("[%d, '%s']", group, value.FloatString(c.scale)))
				}
				average := sum.Quo(sum, big.NewRat(int64(count), 1)).FloatString(c.scale + 4) // which rounds halves away from zero
				expected = append(expected, fmt.Sprint(group, "|", average))
			}
			columns := fmt.Sprintf("{name: g, type: int}, {name: v, type: 'decimal(%d,%d)'}", c.precision, c.scale)
			f := s.flowOf(t, append(streamedIn("a", columns, strings.Join(rows, ", ")+", [20, null]"), "name: t, tool: summarize, input: a, group_by: [g], aggregates: [{column: v, function: average}]")...)
			assertLinesEqual(t, columns, strings.Split(s.shown(f, "t"), ";")[1:], append(expected, "20|NULL")...)
		}
	})
}

const (
	fileNode   = "name: file, tool: input, path: in.csv"
	stagedNode = "name: staged, tool: stream_in, input: file, connection: db"
	upsertMode = "mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert"
)

func TestMergeRulesSeeTypedValuesAndTextColumnsGetTheFilesText(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		s.sql(t, "CREATE TABLE t (id STRING, version STRING, day STRING, price STRING)", "INSERT INTO t VALUES ('7', '1', '', ''), ('8', '1', '', ''), ('9', '1', '', '')")
		s.writeFile(t, "in.csv", "id,version,day,price\n 7,9,31/12/2026,1.5\n7 ,10,30/12/2026,2.50\n8,2,31/01/2026,3\n9,2,01/06/2026,\n")
		f := s.flowOf(t, fileNode, stagedNode, "name: other_reader, tool: filter, input: file, condition: price > 2",
			"name: save, tool: write, input: staged, table: t, "+upsertMode+`, keep_last_by: version, delete_when: "day < '2026-02-01'"}`)
		assertShown(t, "the file", s.shown(f, "other_reader"), "id bigint|version bigint|day date|price decimal(18,2);7|10|2026-12-30|2.50;8|2|2026-01-31|3.00")
		s.run(t, f)
		assertLinesEqual(t, "the table", s.sql(t, "SELECT * FROM t ORDER BY id"), "7|10|30/12/2026|2.50", "9|2|01/06/2026|NULL")
	})
}

func TestALargeFileKeepsItsTextWhenCachedOrRetyped(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE t (id STRING, price STRING)")
	var csv strings.Builder
	for id := range 150_000 {
		fmt.Fprintf(&csv, "%d,%d.5\n", id, id%100)
	}
	for _, lastRow := range []string{"150000,1.5", `"150,000",1.250`} {
		s.writeFile(t, "in.csv", "id,price\n"+csv.String()+lastRow+"\n")
		for range 2 {
			s.run(t, s.flowOf(t, fileNode, stagedNode, "name: save, tool: write, input: staged, table: t, mode: replace_rows"))
			assertLinesEqual(t, "the table", s.sql(t, "SELECT * FROM t WHERE id IN ('3', '150000', '150,000') ORDER BY id DESC"), "3|3.5", strings.NewReplacer(`",`, "|", `"`, "", "0,1", "0|1").Replace(lastRow))
		}
	}
}

func TestAFilesClockTimeMustBeOneInstant(t *testing.T) {
	s := newLocalHarness(t)
	for _, options := range []string{"", ", bad_rows: true"} {
		f := s.flowOf(t, fileNode+", columns: [{name: seen, type: timestamp}]"+options)
		f.TimeZone = "America/New_York"
		for value, expected := range map[string]string{
			"2026-03-08 02:30:00": "error: skips or repeats", "2026-11-01 01:30:00": "error: skips or repeats", "2026-11-01 01:30:00-05:00": "id bigint|seen timestamp;1|2026-11-01 01:30:00-05:00",
		} {
			s.writeFile(t, "in.csv", "id,seen\n1,"+value+"\n")
			assertShown(t, value+options, s.shown(f, "file"), expected)
		}
	}
}

func TestARepeatedClockTimeIsWrittenWithItsOffset(t *testing.T) {
	s := newLocalHarness(t)
	f := s.flowOf(t, "name: rows, tool: text_input, columns: [{name: seen, type: timestamp}], "+
		"rows: [['2026-11-01T04:59:59Z'], ['2026-11-01T05:00:00Z'], ['2026-11-01T06:59:59Z'], ['2026-11-01T07:00:00Z'], ['2026-03-08T07:00:00Z']]",
		"name: save, tool: output, input: rows, path: out.xlsx")
	f.TimeZone = "America/New_York"
	s.run(t, f)
	assertShown(t, "the workbook", s.shown(s.flowOf(t, "name: file, tool: input, path: out.xlsx, columns: [{name: seen, type: string}]"), "file"),
		"seen string;2026-11-01 00:59:59;2026-11-01 01:00:00-04:00;2026-11-01 01:59:59-05:00;2026-11-01 02:00:00;2026-03-08 03:00:00")
}

package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
)

// The tools' cases read these tables. Each is typed in, so it has an order, and is also in db, where it has none.
var toolTables = []struct{ name, columns, rows string }{
	{"sales", "{name: id, type: int}, {name: shop}, {name: amount, type: 'decimal(10,2)'}, {name: note}",
		"[3, İzmir, '10.00', 'a,b,c'], [1, Oslo, null, ''], [4, İzmir, '0.01', null], [2, null, '-7.50', ' São  Paulo! 9 '], [5, Oslo, '10.00', 'x,']"},
	{"shops", "{name: shop}, {name: id, type: bigint}, {name: size, type: double}",
		"[Oslo, 9223372036854775807, 1.5], [東京, 1, null], [null, 7, -1e300]"},
}

// A toolCase is a node named t, and its outputs: a header and rows, or else a part of an error.
type toolCase struct {
	node    string
	outputs map[string]string
}

func gives(node, rows string) toolCase { return toolCase{node, map[string]string{"t": rows}} }

const salesHeader = "id int|shop string|amount decimal(10,2)|note string"

var toolCases = []toolCase{
	gives("tool: select, input: sales, columns: [note, amount], changes: [{column: shop, rename: city}, {column: ID, type: string}], reorder: true",
		"city string|id string;İzmir|3;Oslo|1;İzmir|4;NULL|2;Oslo|5"),
	gives("tool: select, input: shops, mode: keep, columns: [id], changes: [{column: id, type: int}]", "error: "),
	gives("tool: select, input: sales, mode: keep, columns: [amuont]", `error: Did you mean "amount"`),
	{"tool: filter, input: sales, condition: amount > 0", map[string]string{
		"t":       salesHeader + ";3|İzmir|10.00|a,b,c;4|İzmir|0.01|NULL;5|Oslo|10.00|x,",
		"t.false": salesHeader + ";1|Oslo|NULL|;2|NULL|-7.50| São  Paulo! 9 ",
	}},
	gives("tool: formula, input: shops, formulas: [{column: ID, expression: id div 2}, {column: twice, expression: id * 2}, {column: none, expression: 'NULL'}], "+
		"each: [{columns: [shop, size], expression: 'isnull([_field_])'}]",
		"shop boolean|id bigint|size boolean|twice bigint|none string;false|4611686018427387903|false|9223372036854775806|NULL;false|0|true|0|NULL;true|3|false|6|NULL"),
	gives("tool: formula, input: shops, formulas: [{column: id, expression: id + 1}]", "error: verflow"),
	gives("tool: sort, input: sales, by: [{column: amount, descending: true}]",
		salesHeader+";3|İzmir|10.00|a,b,c;5|Oslo|10.00|x,;4|İzmir|0.01|NULL;2|NULL|-7.50| São  Paulo! 9 ;1|Oslo|NULL|"),
	gives("tool: sort, input: ids, by: [{column: shop}]", "id int|shop string;2|NULL;1|Oslo;5|Oslo;3|İzmir;4|İzmir"),
	{"tool: unique, input: ids, columns: [shop]", map[string]string{"t": "id int|shop string;3|İzmir;1|Oslo;2|NULL", "t.duplicates": "id int|shop string;4|İzmir;5|Oslo"}},
	gives("tool: sample, input: ids, n: 2", "id int|shop string;3|İzmir;1|Oslo"),
	gives("tool: sample, input: ids, mode: last, n: 1, group_by: [shop]", "id int|shop string;4|İzmir;2|NULL;5|Oslo"),
	gives("tool: sample, input: ids, mode: skip, n: 4", "id int|shop string;5|Oslo"),
	gives("tool: sample, input: ids, mode: every, n: 3", "id int|shop string;3|İzmir;2|NULL"),
	gives("tool: sample, input: ids, mode: percent, n: 59", "id int|shop string;3|İzmir;1|Oslo"),
	gives("tool: record_id, input: ids, start: 0", "record_id bigint|id int|shop string;0|3|İzmir;1|1|Oslo;2|4|İzmir;3|2|NULL;4|5|Oslo"),
	gives("tool: record_id, input: ids, column: n, group_by: [shop]", "n bigint|id int|shop string;1|3|İzmir;1|1|Oslo;2|4|İzmir;1|2|NULL;2|5|Oslo"),
	gives("tool: cleanse, input: sales, columns: [note, amount], remove_digits: true, remove_punctuation: true, spaces: collapse, case: upper, nulls: fill",
		salesHeader+";3|İzmir|10.00|ABC;1|Oslo|0.00|;4|İzmir|0.01|;2|NULL|-7.50|SÃO PAULO;5|Oslo|10.00|X"),
	gives("tool: generate_rows, input: ids, from: '3', to: id, step: 2", "id int|shop string|n bigint;3|İzmir|3;4|İzmir|3;5|Oslo|3;5|Oslo|5"),
	gives("tool: generate_rows, input: ids, column: id, from: 'nullif(id, 4)', to: '4', step: -1", "id bigint|shop string;5|Oslo;4|Oslo"),
	gives(`tool: generate_rows, input: ids, from: "DATE '2028-02-28'", to: "DATE '2028-02-25' + id"`,
		"id int|shop string|n date;3|İzmir|2028-02-28;4|İzmir|2028-02-28;4|İzmir|2028-02-29;5|Oslo|2028-02-28;5|Oslo|2028-02-29;5|Oslo|2028-03-01"),
	gives("tool: generate_rows, input: shops, from: '1', to: id", "error: more than the limit of 10,000,000 rows"),
	gives("tool: generate_rows, input: shops, from: '1', to: size", "error: to is double"),
	gives("tool: placeholder, inputs: [ids, shops], for: a fuzzy match, outputs: [matched, rest]", "error: it only stands for a fuzzy match"),
	gives("tool: union, inputs: [ids, shops], by: common_name", "id bigint|shop string;3|İzmir;1|Oslo;4|İzmir;2|NULL;5|Oslo;9223372036854775807|Oslo;1|東京;7|NULL"),
	{"tool: join, left: ids, right: shops, keys: [{left: shop, right: shop}], match_nulls: true, sorted: true, prefix: R_", map[string]string{
		"t":            "id int|shop string|R_shop string|R_id bigint|size double;2|NULL|NULL|7|-1.0E300;1|Oslo|Oslo|9223372036854775807|1.5;5|Oslo|Oslo|9223372036854775807|1.5",
		"t.left_only":  "id int|shop string;3|İzmir;4|İzmir",
		"t.right_only": "shop string|id bigint|size double;東京|1|NULL",
	}},
	gives("tool: cross_tab, input: ids, header: shop, headings: [Oslo], others: ignore, value: id, function: concatenate, separator: +", "Oslo string;1+5"),
	gives("tool: cleanse, input: notes, nulls: from_empty, drop_empty_rows: true", "note string;a,b,c;São  Paulo! 9;x,"),
	gives("tool: text_to_columns, input: notes, column: note",
		"note string|note_1 string|note_2 string;a,b,c|a|b,c;||NULL;NULL|NULL|NULL; São  Paulo! 9 | São  Paulo! 9 |NULL;x,|x|"),
	gives("tool: text_to_columns, input: notes, column: note, into: rows", "note string;a;b;c;;NULL; São  Paulo! 9 ;x;"),
	gives("tool: text_to_columns, input: amounts, column: amount, separator: ., into: rows", "amount string;10;00;NULL;0;01;-7;50;10;00"),
	gives("tool: regex, input: notes, column: note, pattern: SÃO, ignore_case: true", "note string|note_matched boolean;a,b,c|false;|false;NULL|NULL; São  Paulo! 9 |true;x,|false"),
	gives("tool: regex, input: ids, column: shop, pattern: 'ıZ|[R-T]', ignore_case: true, mode: replace", "id int|shop string;3|mi;1|Olo;4|mi;2|NULL;5|Olo"),
	gives(`tool: regex, input: notes, column: note, pattern: '(\w),', mode: replace, replacement: '<$1>'`, "note string;<a><b>c;;NULL; São  Paulo! 9 ;<x>"),
	gives(`tool: regex, input: notes, column: note, pattern: '(\w),(\w*)', mode: parse, groups: [{name: a}, {name: b}]`,
		"note string|a string|b string;a,b,c|a|b;|NULL|NULL;NULL|NULL|NULL; São  Paulo! 9 |NULL|NULL;x,|x|"),
	{"tool: join, left: ids, right: shops, keys: [{left: shop, right: shop}]", map[string]string{
		"t":            "id int|shop string|right_id bigint|size double;1|Oslo|9223372036854775807|1.5;5|Oslo|9223372036854775807|1.5",
		"t.left_only":  "id int|shop string;3|İzmir;4|İzmir;2|NULL",
		"t.right_only": "shop string|id bigint|size double;東京|1|NULL;NULL|7|-1.0E300",
	}},
	gives("tool: join, left: ids, right: shops, kind: full, keys: [{left: id, right: id}]",
		"id bigint|shop string|right_shop string|size double;9223372036854775807|NULL|Oslo|1.5;7|NULL|NULL|-1.0E300;3|İzmir|NULL|NULL;1|Oslo|東京|NULL;4|İzmir|NULL|NULL;2|NULL|NULL|NULL;5|Oslo|NULL|NULL"),
	gives("tool: union, inputs: [shops, ids]",
		"shop string|id bigint|size double;Oslo|9223372036854775807|1.5;東京|1|NULL;NULL|7|-1.0E300;İzmir|3|NULL;Oslo|1|NULL;İzmir|4|NULL;NULL|2|NULL;Oslo|5|NULL"),
	gives("tool: union, inputs: [amounts, notes], by: position", "amount string;10.00;NULL;0.01;-7.50;10.00;a,b,c;;NULL; São  Paulo! 9 ;x,"),
	gives("tool: union, inputs: [ids, notes], by: position", "error: cannot be matched by position"),
	gives("tool: append_fields, target: total, source: ids", "id bigint|source_id int|shop string;15|3|İzmir;15|1|Oslo;15|4|İzmir;15|2|NULL;15|5|Oslo"),
	gives("tool: summarize, input: sales, group_by: [shop], aggregates: [{function: count}, {column: amount, function: count, as: n}, {column: amount, function: sum}, "+
		"{column: amount, function: average, as: mean}, {column: amount, function: first, as: f}, {column: note, function: last, as: l}, {column: note, function: concatenate, separator: /, as: all}]",
		"shop string|count bigint|n bigint|sum_amount decimal(20,2)|mean decimal(14,6)|f decimal(10,2)|l string|all string;"+
			"NULL|1|1|-7.50|-7.500000|-7.50| São  Paulo! 9 | São  Paulo! 9 ;Oslo|2|1|10.00|10.000000|NULL|x,|/x,;İzmir|2|2|10.01|5.005000|10.00|NULL|a,b,c"),
	gives("tool: summarize, input: sales, aggregates: [{column: amount, function: count_distinct, as: d}, {column: id, function: average, as: a}, {column: shop, function: min, as: lo}, "+
		"{column: shop, function: max, as: hi}, {column: amount, function: median, as: m}, {column: id, function: stddev, as: s}, {column: id, function: concatenate, as: c}]",
		"d bigint|a double|lo string|hi string|m double|s double|c string;3|3.0|Oslo|İzmir|5.005|1.5811388300841898|3,1,4,2,5"),
	gives("tool: summarize, input: shops, aggregates: [{column: id, function: sum}]", "error: "),
	gives("tool: summarize, input: shops, aggregates: [{column: shop, function: sum}]", "error: needs numbers"),
	gives("tool: window, input: amounts, results: [{function: earlier, column: amount, as: e}, {function: later, column: amount, distance: 2, as: l}, "+
		"{function: running_sum, column: amount, as: s}, {function: fill_down, column: amount}]",
		"amount decimal(10,2)|e decimal(10,2)|l decimal(10,2)|s decimal(20,2);10.00|NULL|0.01|10.00;10.00|10.00|-7.50|10.00;0.01|NULL|10.00|10.01;-7.50|0.01|NULL|2.51;10.00|-7.50|NULL|12.51"),
	gives("tool: window, input: amounts, order_by: [{column: amount, descending: true}], results: [{function: rank}, {function: dense_rank}, {function: row_number}]",
		"amount decimal(10,2)|rank int|dense_rank int|row_number bigint;10.00|1|1|1;NULL|5|4|5;0.01|3|2|3;-7.50|4|3|4;10.00|1|1|2"),
	gives("tool: cross_tab, input: sales, group_by: [amount], header: shop, headings: [Oslo, İzmir, null], value: id, function: sum",
		"amount decimal(10,2)|Oslo bigint|İzmir bigint|(null) bigint;NULL|1|NULL|NULL;-7.50|NULL|NULL|2;0.01|NULL|4|NULL;10.00|5|3|NULL"),
	gives("tool: cross_tab, input: sales, header: shop, headings: [Oslo, İzmir], others: ignore, value: id, function: first", "Oslo int|İzmir int;1|3"),
	gives("tool: cross_tab, input: ids, group_by: [shop], header: shop, headings: [Oslo], others: ignore, value: shop, function: last", "shop string|Oslo string;NULL|NULL;Oslo|Oslo;İzmir|NULL"),
	gives("tool: cross_tab, input: sales, header: shop, headings: [Oslo, null], value: id", "error: the value İzmir is not listed"),
	gives("tool: transpose, input: shops, keys: [shop]", "error: The value is 9223372036854775807"),
	gives("tool: transpose, input: sales, keys: [shop], columns: [id, amount]", "shop string|name string|value decimal(12,2);İzmir|id|3.00;İzmir|amount|10.00;Oslo|id|1.00;Oslo|amount|NULL;"+
		"İzmir|id|4.00;İzmir|amount|0.01;NULL|id|2.00;NULL|amount|-7.50;Oslo|id|5.00;Oslo|amount|10.00"),
	gives("tool: transpose, input: shops, columns: [size, shop]", "name string|value string;size|1.5;shop|Oslo;size|NULL;shop|東京;size|-1.0E300;shop|NULL"),
	gives("tool: sql, inputs: [ids, shops], query: 'SELECT i.id, size FROM input i JOIN shops USING (shop) ORDER BY 1 DESC; -- last first'", "id int|size double;5|1.5;1|1.5"),
	gives("tool: sql, inputs: [ids], query: 'DROP TABLE ids'", "error: SELECT"),
	gives("tool: expect, input: total, not_null: [id], unique: [id], condition: id = 15, min_rows: 1, max_rows: 1", "id bigint;15"),
	gives("tool: expect, input: ids, not_null: [shop]", "error: expected that shop is never NULL, and found id = 2"),
	gives("tool: expect, input: ids, not_null: [id, shop]", "error: expected that shop is never NULL, and found id = 2"),
	gives("tool: expect, input: amounts, unique: [amount]", "error: amount = 10.00, number of rows = 2"),
	gives("tool: expect, input: amounts, condition: amount < 99", "error: found amount = NULL"),
	gives("tool: expect, input: ids, max_rows: 4", "error: at most 4 rows, and found number of rows = 5"),
}

// toolSources makes the nodes that the cases read. source gives the nodes of one of toolTables.
func toolSources(source func(name, columns, rows string) []string) []string {
	var nodes []string
	for _, table := range toolTables {
		nodes = append(nodes, source(table.name, table.columns, table.rows)...)
	}
	return append(nodes,
		"name: ids, tool: select, input: sales, mode: keep, columns: [id, shop]",
		"name: notes, tool: select, input: sales, mode: keep, columns: [note]",
		"name: amounts, tool: select, input: sales, mode: keep, columns: [amount]",
		"name: total, tool: summarize, input: sales, aggregates: [{column: id, function: sum, as: id}]")
}

func typedIn(name, columns, rows string) []string {
	return []string{fmt.Sprintf("name: %s, tool: text_input, columns: [%s], rows: [%s]", name, columns, rows)}
}

func streamedIn(name, columns, rows string) []string {
	return append(typedIn("typed_"+name, columns, rows), fmt.Sprintf("name: %[1]s, tool: stream_in, input: typed_%[1]s, connection: db", name))
}

// shown is an output's header and rows, or its error.
func (s *engineHarness) shown(f *flow.Flow, output string) string {
	var rows schema.Rows
	if _, err := s.Preview(context.Background(), f, flow.ParseRef(output), 0, &rows); err != nil {
		return "error: " + err.Error()
	}
	var header []string
	for _, column := range rows.Columns {
		header = append(header, column.Name+" "+column.Type.String())
	}
	return strings.Join(append([]string{strings.Join(header, "|")}, lines(rows.Values)...), ";")
}

func testTools(t *testing.T, s *engineHarness, sources []string) {
	for _, c := range toolCases {
		f := s.flowOf(t, append(sources, "name: t, "+c.node)...)
		for output, want := range c.outputs {
			got := s.shown(f, output)
			if cause, fails := strings.CutPrefix(want, "error: "); fails && strings.HasPrefix(got, "error: ") && strings.Contains(got, cause) {
				continue
			}
			if diff := cmp.Diff(strings.Split(want, ";"), strings.Split(got, ";")); diff != "" {
				t.Errorf("%s of {%s} (-want +got):\n%s", output, c.node, diff)
			}
		}
	}
}

func TestToolsGiveOneAnswer(t *testing.T) {
	t.Run("desktop", func(t *testing.T) { testTools(t, newLocalHarness(t), toolSources(typedIn)) })
	t.Run("local", func(t *testing.T) { testTools(t, newLocalHarness(t), toolSources(streamedIn)) })
	t.Run("warehouse", func(t *testing.T) { testTools(t, newWarehouseHarness(t), toolSources(streamedIn)) })
}

func onBothEngines(t *testing.T, test func(*testing.T, *engineHarness)) {
	t.Run("local", func(t *testing.T) { test(t, newLocalHarness(t)) })
	t.Run("warehouse", func(t *testing.T) { test(t, newWarehouseHarness(t)) })
}

func numbers(count int) string {
	var csv strings.Builder
	csv.WriteString("n\n")
	for n := range count {
		fmt.Fprintln(&csv, count-n)
	}
	return csv.String()
}

func TestRandomRowsAreDrawnOnce(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		s.writeFile(t, "in.csv", numbers(400))
		s.run(t, s.flowOf(t, "name: file, tool: input, path: in.csv", "name: staged, tool: stream_in, input: file, connection: db",
			"name: coin, tool: filter, input: staged, condition: rand() < 0.5",
			"name: heads, tool: write, input: coin, table: heads", "name: tails, tool: write, input: coin.false, table: tails"))
		got := s.sql(t, "SELECT count(*), count(DISTINCT n), min(side), max(side) FROM (SELECT n, 1 AS side FROM heads UNION ALL SELECT n, 2 FROM tails)")
		if got[0] != "400|400|1|2" {
			t.Errorf("got %v", got)
		}
	})
}

func TestABrokenRuleStopsEveryWrite(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		for _, input := range []string{"ids", "first"} { // beside the write, and after it
			f := s.flowOf(t, append(toolSources(streamedIn), "name: first, tool: write, input: ids, table: made",
				"name: rule, tool: expect, not_null: [shop], input: "+input)...)
			_, err := s.Run(t.Context(), f, discardProgress)
			table, _ := s.Describe(t.Context(), "db", "made")
			if err == nil || !strings.Contains(err.Error(), "rule: expected that shop is never NULL") || table.Exists {
				t.Errorf("after %s: got %v, and the table exists: %v", input, err, table.Exists)
			}
		}
	})
}

// A file this long is read by several threads, and DuckDB is not asked to sort it.
func TestAFilesOrderSurvivesRowByRowTools(t *testing.T) {
	const count = 2_000_000
	s := newLocalHarness(t)
	s.writeFile(t, "in.csv", numbers(count))
	got := s.shown(s.flowOf(t, "name: file, tool: input, path: in.csv",
		"name: copied, tool: formula, input: file, formulas: [{column: m, expression: n}]",
		"name: turned, tool: transpose, input: copied",
		"name: kept, tool: filter, input: turned, condition: 'name IN (\"a\", \"b\", \"c\", \"d\", \"e\", \"f\", \"m\")'",
		"name: numbered, tool: record_id, input: kept",
		fmt.Sprintf("name: moved, tool: filter, input: numbered, condition: record_id + value <> %d OR value = 1", count+1)), "moved")
	if want := fmt.Sprintf("record_id bigint|name string|value bigint;%d|m|1", count); got != want {
		t.Errorf("got %.200s", got)
	}
}

func TestEqualRowsComeOutAsTheyWereNumbered(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE same AS SELECT i % 2 AS v FROM range(300000) AS numbers(i)")
	got := s.shown(s.flowOf(t, "name: same, tool: connect, connection: db, table: same", "name: sorted, tool: sort, input: same, by: [{column: v}]",
		"name: first, tool: record_id, input: sorted, column: a", "name: second, tool: record_id, input: first, column: b",
		"name: moved, tool: filter, input: second, condition: a <> b OR a = 1"), "moved")
	if got != "b bigint|a bigint|v bigint;1|1|0" {
		t.Errorf("got %.200s", got)
	}
}

func TestAFieldThatHasGoneMarksEachNodeThatUsedIt(t *testing.T) {
	s := newLocalHarness(t)
	report, err := s.Check(t.Context(), s.flowOf(t, append(toolSources(typedIn),
		"name: a, tool: formula, input: ids, formulas: [{column: twice, expression: amount * 2}, {column: size, expression: length(note)}]",
		"name: b, tool: filter, input: a, condition: twice > size",
		"name: c, tool: sort, input: b.false, by: [{column: amount}]",
		"name: d, tool: join, left: c, right: sales, keys: [{left: note, right: note}]",
		"name: e, tool: select, input: d, columns: [shop]")...))
	must(t, err)
	var marked []string
	for _, problem := range report.Problems {
		marked = append(marked, problem.Node)
	}
	if _, known := report.Wire(flow.Ref{Node: "b"}); known || strings.Join(marked, "") != "acd" {
		t.Errorf("got %v", report.Err())
	}
}

func TestInputsInTwoLocationsAreFlagged(t *testing.T) {
	s := newLocalHarness(t)
	report, err := s.Check(t.Context(), s.flowOf(t, append(toolSources(streamedIn), "name: t, tool: union, inputs: [typed_shops, ids]")...))
	must(t, err)
	mixed, is := errors.AsType[*engine.LocationMismatchError](report.Err())
	if !is || mixed.Wire.From.Node != "typed_shops" || mixed.Carrier.Spec().ID != "stream_in" {
		t.Errorf("got %v", report.Err())
	}
}

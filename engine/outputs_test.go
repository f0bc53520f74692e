package engine_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

var shownNode = flow.Ref{Node: "shown"}

// outputsOf does as the designer does, and waits until the files are old enough to be told from their next versions.
func (s *engineHarness) outputsOf(t *testing.T, f *flow.Flow) *engine.Outputs {
	t.Helper()
	for {
		report, err := s.Check(t.Context(), f)
		must(t, err)
		must(t, report.Err())
		outputs, err := report.Outputs(t.Context(), f)
		if must(t, err); !outputs.Outdated() {
			return outputs
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func pageOf(t *testing.T, outputs *engine.Outputs, window engine.PageRequest) engine.Page {
	t.Helper()
	page, err := outputs.Page(t.Context(), shownNode, window)
	must(t, err)
	return page
}

func series(from, to, step int) (lines []string) {
	for n := from; n != to; n += step {
		lines = append(lines, strconv.Itoa(n))
	}
	return lines
}

func firstFields(page engine.Page) (fields []string) {
	for _, row := range page.Values {
		fields = append(fields, row[0].Text)
	}
	return fields
}

func keptFiles(t *testing.T, s *engineHarness) []string {
	paths, err := filepath.Glob(s.path("scratch/*/*.duckdb*"))
	must(t, err)
	return paths
}

func TestPagesAndSortsAreThoseOfTheWholeResult(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		const total = 250_250
		s.sql(t, fmt.Sprintf("CREATE VIEW many AS SELECT n, nullif(n %% 3, 0) AS rowid FROM range(%d) AS numbers(n)", total))
		outputs := s.outputsOf(t, s.flowOf(t, "name: shown, tool: connect, connection: db, table: many"))
		if first := pageOf(t, outputs, engine.PageRequest{}); len(first.Values) != engine.PageRows || !first.More || first.Total != -1 {
			t.Fatalf("the first page has %d rows of %d, and More is %t", len(first.Values), first.Total, first.More)
		}
		assertLinesEqual(t, "the third page", firstFields(pageOf(t, outputs, engine.PageRequest{Number: 2})), series(1000, 1500, 1)...)
		assertLinesEqual(t, "the first page again", firstFields(pageOf(t, outputs, engine.PageRequest{})), series(0, 500, 1)...)
		last := pageOf(t, outputs, engine.PageRequest{Number: 9999})
		assertLinesEqual(t, "a page past the end", firstFields(last), series(250_000, total, 1)...)
		if last.Number != 500 || last.More || last.Total != total {
			t.Errorf("the last page is number %d, of %d rows, and More is %t", last.Number, last.Total, last.More)
		}
		far := pageOf(t, outputs, engine.PageRequest{Number: 499})
		if assertLinesEqual(t, "the last page but one", firstFields(far), series(249_500, 250_000, 1)...); !far.More {
			t.Error("no page follows the last but one")
		}
		down := relation.SortKey{Column: "rowid", Direction: relation.Descending}
		assertLinesEqual(t, "the greatest, in their order", firstFields(pageOf(t, outputs, engine.PageRequest{Sort: down})), series(2, 1502, 3)...)
		assertLinesEqual(t, "the NULLs, in their order", firstFields(pageOf(t, outputs, engine.PageRequest{Number: engine.LastPage, Sort: down})), series(249_501, 250_251, 3)...)
	})
}

func TestProfiles(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		list := "[1, 2]"
		if s.Warehouse != nil {
			list = "array(1, 2)"
		}
		s.sql(t, `CREATE VIEW mixed AS SELECT n, CAST(v AS DOUBLE) AS v, bin, CAST(day AS DATE) AS day, CAST(NULL AS INT) AS gap, `+list+` AS list FROM (VALUES
			(0, '-1e308', 'a', '2026-01-01'), (0, '1e308', 'a', '2026-01-01'), (4, 'NaN', '', '2026-01-11'), (50, '-Infinity', 'b', NULL), (100, '0', NULL, '2026-01-21'), (NULL, NULL, NULL, NULL)
		) AS typed(n, v, bin, day)`)
		outputs := s.outputsOf(t, s.flowOf(t, "name: shown, tool: connect, connection: db, table: mixed"))
		for field, want := range map[string]string{
			"n":    "6 1 4 0|100 [{0 0 2 0} {4 4 1 0} {50 50 1 0} {100 100 1 0}] [{0 4 3 0} {50 50 1 10} {100 100 1 19}]",
			"v":    "6 1 5 -Infinity|NaN [{-Infinity -Infinity 1 0} {-1.0E308 -1.0E308 1 0} {0.0 0.0 1 0} {1.0E308 1.0E308 1 0} {NaN NaN 1 0}] [{-Infinity -Infinity 1 -1} {-1.0E308 -1.0E308 1 0} {0.0 0.0 1 10} {1.0E308 1.0E308 1 19} {NaN NaN 1 20}]",
			"bin":  "6 2 3 |b [{a a 2 0} {  1 0} {b b 1 0}] []",
			"day":  "6 2 3 2026-01-01|2026-01-21 [{2026-01-01 2026-01-01 2 0} {2026-01-11 2026-01-11 1 0} {2026-01-21 2026-01-21 1 0}] [{2026-01-01 2026-01-01 2 0} {2026-01-11 2026-01-11 1 10} {2026-01-21 2026-01-21 1 19}]",
			"gap":  "6 6 0 NULL|NULL [] []",
			"list": "6 0 1 NULL|NULL [{[1, 2] [1, 2] 6 0}] []",
		} {
			p, err := outputs.Profile(t.Context(), shownNode, field)
			must(t, err)
			got := fmt.Sprintf("%d %d %d %s %v %v", p.Rows, p.Nulls, p.Distinct, lines([][]schema.Value{{p.Least, p.Greatest}})[0], p.Top, p.Bins)
			if got != want {
				t.Errorf("%s:\n got %s\nwant %s", field, got, want)
			}
		}
	})
}

func TestAFileOfTheSameSizeAndTimeIsReadAgain(t *testing.T) {
	s, then := newLocalHarness(t), time.Unix(1e9, 0)
	write := func(letter string) {
		s.writeFile(t, "in.csv", "name\n"+strings.Repeat(letter+"\n", 600))
		must(t, os.Chtimes(s.path("in.csv"), then, then))
	}
	write("a")
	f := s.flowOf(t, "name: in, tool: input, path: in.csv", `name: shown, tool: filter, input: in, condition: "name = 'a'"`)
	outputs := s.outputsOf(t, f)
	if first, again := pageOf(t, outputs, engine.PageRequest{}), pageOf(t, s.outputsOf(t, f), engine.PageRequest{}); first.At != again.At {
		t.Error("an unchanged file was read again")
	}
	if last := pageOf(t, outputs, engine.PageRequest{Number: 1}); last.Total != 600 {
		t.Fatalf("there are %d rows", last.Total)
	}
	write("b")
	if !outputs.Outdated() {
		t.Error("the change went unnoticed")
	}
	if count, known := s.outputsOf(t, f).Counted(shownNode); known {
		t.Errorf("the count is still %d", count)
	}
	assertLinesEqual(t, "the rows", firstFields(pageOf(t, outputs, engine.PageRequest{})))
}

func TestALocalTableIsReadAgainAfterAnotherProcessWrites(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE t AS SELECT 1 AS n")
	f := s.flowOf(t, "name: shown, tool: connect, connection: db, table: t")
	outputs := s.outputsOf(t, f)
	if first, again := pageOf(t, outputs, engine.PageRequest{}), pageOf(t, outputs, engine.PageRequest{}); first.At != again.At || outputs.Outdated() {
		t.Error("reading the table counted as a change")
	}
	must(t, s.another(t).Query(t.Context(), "db", "UPDATE t SET n = 2", &schema.Rows{}))
	if !outputs.Outdated() {
		t.Error("the change went unnoticed")
	}
	assertLinesEqual(t, "the rows", firstFields(pageOf(t, outputs, engine.PageRequest{})), "2")
}

func TestAFileThatAppearsIsNoticed(t *testing.T) {
	s := newLocalHarness(t)
	missing, err := s.Outputs(t.Context(), s.flowOf(t, "name: shown, tool: input, path: in1.csv"))
	must(t, err)
	before := missing.Outdated()
	if s.writeFile(t, "in1.csv", "n\n1\n"); before || !missing.Outdated() {
		t.Error("a missing file came unnoticed")
	}
	matching := s.outputsOf(t, s.flowOf(t, "name: shown, tool: input, path: 'in*.csv'"))
	if s.writeFile(t, "in2.csv", "n\n1\n"); !matching.Outdated() {
		t.Error("a further match came unnoticed")
	}
}

func TestCountingAFileLeavesTheDatabaseToOthers(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE t (n INT)")
	outputs := s.outputsOf(t, s.flowOf(t, "name: other, tool: connect, connection: db, table: t", "name: in, tool: text_input, columns: [{name: n, type: int}], rows: [[1]]",
		"name: shown, tool: sql, inputs: [in], query: 'SELECT n FROM range(1000000000000) AS numbers(n) WHERE n % 1000000 = 0'"))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := outputs.Count(ctx, shownNode)
		ended <- err
	}()
	for len(keptFiles(t, s)) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	patient, stop := context.WithTimeout(ctx, 30*time.Second)
	defer stop()
	err := s.Engine.Query(patient, "db", "INSERT INTO t VALUES (1)", &schema.Rows{})
	if cancel(); !errors.Is(<-ended, context.Canceled) || err != nil {
		t.Errorf("the count ended by itself, or the write gave %v", err)
	}
}

func TestACountLastsUntilAnEditUpstream(t *testing.T) {
	s := newLocalHarness(t)
	s.settledFile(t, "in.csv", "n\n1\n2\n3\n")
	outputsOf := func(zone, limit, expression string) *engine.Outputs {
		f := s.flowOf(t, "name: in, tool: input, path: in.csv", "name: few, tool: filter, input: in, condition: n < "+limit,
			"name: shown, tool: formula, input: few, formulas: [{column: m, expression: "+expression+"}]")
		f.TimeZone = zone
		return s.outputsOf(t, f)
	}
	counts := func(outputs *engine.Outputs) (known []string) {
		for _, name := range []string{"in", "few", "few.false", "shown"} {
			if count, is := outputs.Counted(flow.ParseRef(name)); is {
				known = append(known, fmt.Sprint(name, " ", count))
			}
		}
		return known
	}
	outputs := outputsOf("", "3", "n + 1")
	assertLinesEqual(t, "at first", counts(outputs))
	for _, name := range []string{"in", "few.false", "shown"} {
		_, err := outputs.Count(t.Context(), flow.ParseRef(name))
		must(t, err)
	}
	assertLinesEqual(t, "once counted", counts(outputs), "in 3", "few 2", "few.false 1", "shown 2")
	assertLinesEqual(t, "after an edit of the formula", counts(outputsOf("", "3", "rand()")), "in 3", "few 2", "few.false 1", "shown 2")
	assertLinesEqual(t, "after an edit of the filter", counts(outputsOf("", "2", "n + 1")), "in 3")
	assertLinesEqual(t, "in another zone", counts(outputsOf("Asia/Tokyo", "3", "n + 1")))
}

func TestVolatileRowsAreConsistentAndLastForOneCheck(t *testing.T) {
	s := newLocalHarness(t)
	s.settledFile(t, "in.csv", "n\n"+strings.Join(series(0, 2000, 1), "\n"))
	for want, node := range map[engine.Volatility]string{
		{Random: true}: "tool: filter, input: in, condition: rand() < 0.5",
		{Opaque: true}: "tool: sql, inputs: [in], query: 'SELECT n FROM input ORDER BY random()'",
		{Timed: true}:  "tool: formula, input: in, formulas: [{column: at, expression: now()}]",
	} {
		f := s.flowOf(t, "name: in, tool: input, path: in.csv", "name: shown, "+node)
		outputs := s.outputsOf(t, f)
		first := pageOf(t, outputs, engine.PageRequest{})
		if first.Volatility != want {
			t.Errorf("%s has the traits %+v", node, first.Volatility)
		}
		profile, err := outputs.Profile(t.Context(), shownNode, "n")
		must(t, err)
		var all []string
		for window, more := (engine.PageRequest{}), true; more; window.Number++ {
			page := pageOf(t, outputs, window)
			if all, more = append(all, firstFields(page)...), page.More; page.Rearranged == want.Timed {
				t.Errorf("%s: Rearranged is %t", node, page.Rearranged)
			}
		}
		if distinct := slices.Compact(sorted(all)); len(distinct) != len(all) || int64(len(all)) != profile.Rows {
			t.Errorf("%s: the pages have %d rows, %d distinct, and the profile has %d", node, len(all), len(distinct), profile.Rows)
		}
		if later := pageOf(t, s.outputsOf(t, f), engine.PageRequest{}); slices.Equal(lines(later.Values), lines(first.Values)) {
			t.Errorf("%s has the same rows after another check", node)
		}
	}
}

func TestMaterializedRowsAreFormattedAsTheFirstPage(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, `CREATE TABLE odd AS SELECT 1 AS n, 170141183460469231731687303715884105727::HUGEINT AS huge, INTERVAL 3 MICROSECOND AS span, '101'::BIT AS bits,
		MAP {'a': [1.50]} AS nested, TIMESTAMPTZ '2026-01-01 00:00:00Z' AS moment, '' AS empty, NULL::VARCHAR AS gap, '\x00'::BLOB AS bytes`)
	f := s.flowOf(t, "name: shown, tool: connect, connection: db, table: odd")
	f.TimeZone = "Asia/Tokyo"
	outputs := s.outputsOf(t, f)
	first := lines(pageOf(t, outputs, engine.PageRequest{}).Values)
	for _, field := range []string{"n", "nested"} {
		assertLinesEqual(t, "sorted by "+field, lines(pageOf(t, outputs, engine.PageRequest{Sort: relation.SortKey{Column: field}}).Values), first...)
	}
	if files := keptFiles(t, s); len(files) != 1 {
		t.Errorf("two sorts have kept %v", files)
	}
}

func TestAFailedOrCancelledPageKeepsNothing(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE VIEW endless AS SELECT n FROM range(1000000000000) AS numbers(n)")
	last, source := engine.PageRequest{Number: engine.LastPage}, "name: in, tool: connect, connection: db, table: endless"
	outputs := s.outputsOf(t, s.flowOf(t, source, "name: shown, tool: formula, input: in, formulas: [{column: m, expression: 1 / (n - 300000)}]"))
	if _, err := outputs.Page(t.Context(), shownNode, last); err == nil || !strings.Contains(err.Error(), "zero") {
		t.Errorf("a division by zero gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := outputs.Page(ctx, flow.Ref{Node: "in"}, last); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled page gave %v", err)
	}
	assertLinesEqual(t, "the scratch files", keptFiles(t, s))
}

func TestALatePageWidensAWrongGuess(t *testing.T) {
	s := newLocalHarness(t)
	s.settledFile(t, "in.csv", "n\n"+strings.Repeat("1000000\n", 600_000)+"1.5\n"+strings.Repeat("1000000\n", 400_000))
	outputs := s.outputsOf(t, s.flowOf(t, "name: shown, tool: input, path: in.csv"))
	if first := pageOf(t, outputs, engine.PageRequest{}); !first.Provisional {
		t.Error("the first page's types are not provisional")
	}
	least := pageOf(t, outputs, engine.PageRequest{Sort: relation.SortKey{Column: "n"}})
	if least.Values[0][0].Text != "1.5" || least.Provisional || !outputs.Outdated() {
		t.Errorf("the least is %v, Provisional is %t, and Outdated is %t", least.Values[0], least.Provisional, outputs.Outdated())
	}
}

func TestRemoteRowsStayUntilTheyAreForgotten(t *testing.T) {
	s := newWarehouseHarness(t)
	s.sql(t, "CREATE VIEW v AS SELECT 1 AS n")
	f := s.flowOf(t, "name: in, tool: connect, connection: db, table: v", "name: shown, tool: formula, input: in, formulas: [{column: at, expression: now()}]")
	outputs := s.outputsOf(t, f)
	if _, fetched := outputs.Fetched(shownNode, engine.PageRequest{}); fetched || outputs.Countable(shownNode) {
		t.Error("the rows are there, or may be counted, unasked")
	}
	first := pageOf(t, outputs, engine.PageRequest{})
	s.Exec(t, "CREATE OR REPLACE VIEW v AS SELECT 2 AS n")
	if later, fetched := s.outputsOf(t, f).Fetched(shownNode, engine.PageRequest{}); !fetched || later.At != first.At || later.Total != 1 {
		t.Errorf("after another check, the page is %+v", later)
	}
	outputs.Forget(shownNode)
	assertLinesEqual(t, "the refreshed rows", firstFields(pageOf(t, s.outputsOf(t, f), engine.PageRequest{})), "2")
}

func TestCachedRowsAndCountsFollowASpacesFilter(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	f := s.dlo("name: shown, tool: object_input, object: web, preview_space: emea")
	assertLinesEqual(t, "the space's rows", sorted(firstFields(pageOf(t, s.outputsOf(t, f), engine.PageRequest{}))), "1", "2", "3")
	if count, _ := s.outputsOf(t, f).Counted(shownNode); count != 3 {
		t.Errorf("the count is %d", count)
	}
	s.filter("id = 2")
	outputs := s.outputsOf(t, f)
	if count, known := outputs.Counted(shownNode); known {
		t.Errorf("under another filter, the count is still %d", count)
	}
	assertLinesEqual(t, "the rows under that filter", firstFields(pageOf(t, outputs, engine.PageRequest{Sort: relation.SortKey{Column: "id"}})), "2")
}

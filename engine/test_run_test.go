package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/fingerprint"
	"mescla/engine/flow"
)

// with adds the keys of a flow file to a flow.
func with(t *testing.T, f *flow.Flow, keys string) *flow.Flow {
	more, err := flow.Decode(append(flow.Encode(f), keys...))
	must(t, err)
	more.Dir = f.Dir
	return more
}

func changesIn(t *testing.T, result engine.TestResult) (rows []string) {
	t.Helper()
	must(t, result.Err)
	for _, outcome := range result.Outcomes {
		rows = append(rows, lines(outcome.Changes.Table().Values)...)
	}
	return rows
}

// state lists every file under some directories, but for scratch files, with its identity.
func state(t *testing.T, dirs ...string) (listing []string) {
	for _, dir := range dirs {
		must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(path, "scratch") {
				listing = append(listing, fmt.Sprint(path, fingerprint.Of(path)))
			}
			return err
		}))
	}
	return listing
}

func TestALocalTestOpensNoConnectionAndChangesNoFile(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	var calls atomic.Int32
	go func() {
		for call, err := listener.Accept(); err == nil; call, err = listener.Accept() {
			calls.Add(1)
			_ = call.Close()
		}
	}()
	t.Setenv("DATABRICKS_HOST", "http://"+listener.Addr().String())
	t.Setenv("DATABRICKS_TOKEN", "none")
	s := newEngineHarness(t, "databricks://"+listener.Addr().String()+"/sql/1.0/warehouses/0?catalog=main&schema=sales")
	s.sqlIn(t, engine.Local, "CREATE TABLE log AS SELECT 0 AS id, 'real' AS name")
	s.writeFile(t, "out.csv", "real")
	s.writeFile(t, "in.csv", "id,name\n1,nut\n")
	f := with(t, s.flowOf(t, "name: file, tool: input, path: in.csv", "name: in, tool: stream_in, input: file, connection: db",
		"name: save, tool: write, input: in, table: main.sales.goods, "+upsert,
		"name: back, tool: stream_out, input: save", "name: report, tool: output, input: back, path: out.csv",
		"name: new report, tool: output, input: back, path: folder/new.csv",
		"name: near, tool: stream_in, input: back, connection: local", "name: logged, tool: write, input: near, table: log, mode: replace_rows"),
		"stand_ins: {goods: {columns: [{name: id, type: int}, {name: name}], rows: [[1, bolt]]}, log: {}}")

	before := state(t, s.config.Workspace)
	assertLinesEqual(t, "the changes", changesIn(t, s.RunWithFixtures(t.Context(), f, discardProgress)), "updated|1|bolt → nut", "inserted|1|nut", "inserted|1|nut", "inserted|1|nut")
	assertLinesEqual(t, "the files", state(t, s.config.Workspace), before...)
	if calls.Load() > 0 {
		t.Error("the test called the warehouse")
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for calls.Load() == 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	if _, _ = s.Plan(ctx, f, discardProgress); calls.Load() == 0 {
		t.Error("a plan did not call the warehouse either, so this test could not fail")
	}
	cancel()
}

func TestAllThatLacksAStandInIsNamed(t *testing.T) {
	s := newLocalHarness(t)
	f := s.flowOf(t, "name: goods, tool: connect, connection: elsewhere, query: SELECT 1 AS id", "name: rows, tool: connect, connection: elsewhere, table: stock",
		"name: own, tool: sql, inputs: [goods, rows], query: SELECT * FROM rows JOIN goods USING (id)",
		"name: save, tool: write, input: own, table: goods, "+upsert, "name: made, tool: write, input: own, table: fresh",
		"name: more, tool: write, input: made, table: fresh, mode: append")
	result := s.RunWithFixtures(t.Context(), f, discardProgress)
	var keys []string
	for _, standIn := range result.StandIns {
		keys = append(keys, standIn.Key)
	}
	if assertLinesEqual(t, "the keys", keys, "node goods", "stock", "own", "goods"); !errors.Is(result.Err, engine.ErrNoFixture) {
		t.Fatal(result.Err)
	}

	s.writeFile(t, "one.csv", "id,name\n1,bolt\n")
	s.writeFile(t, "two.csv", "id,name\n1,nut\n")
	f = with(t, f, "stand_ins: {node goods: one.csv, rows: one.csv, own: two.csv, goods: one.csv}")
	assertLinesEqual(t, "the changes", changesIn(t, s.RunWithFixtures(t.Context(), f, discardProgress)), "updated|1|bolt → nut", "inserted|1|nut", "inserted|1|nut")
}

func TestAStandInTakesTheRealTypes(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		create := "CREATE TABLE goods (id TINYINT, name STRING, stock INT DEFAULT 7, tags ARRAY<INT>) TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')"
		if s.Warehouse == nil {
			create = "CREATE TABLE goods (id TINYINT, name STRING, stock INT DEFAULT 7, tags INT[])"
		}
		s.sql(t, create)
		s.writeFile(t, "before.csv", "id,name\n1,1.50\n")
		merge := "mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert, mapping: custom, " +
			"fields: [{target: id, source: id}, {target: name, source: name}, {target: stock, keep: true}, {target: tags, keep: true}]}"
		f := with(t, s.fileFlow(t, "1,nut\n2,cog\n", merge), "stand_ins: {goods: before.csv}")
		s.check(t, f)
		assertLinesEqual(t, "the changes", changesIn(t, s.RunWithFixtures(t.Context(), f, discardProgress)), "updated|1|1.50 → nut|NULL|NULL", "inserted|2|cog|7|NULL")
		s.writeFile(t, "in.csv", "id,name\n300,nut\n")
		wantFailure(t, s.RunWithFixtures(t.Context(), f, discardProgress).Err, "(tinyint) cannot hold")
	})
}

func TestSnapshots(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		s.sql(t, "CREATE TABLE goods AS SELECT CAST(id AS INT) AS id, 'bolt' AS name FROM (VALUES (1), (2), (3), (4)) AS rows(id)")
		f := s.fileFlow(t, "2,nut\n4,bolt\n9,cog\n", "mode: merge, merge: {keys: [{source: id, target: id}], missing_from_source: delete}")
		goods := s.StandIns(t.Context(), f).StandIns[0]
		for pull, want := range map[engine.SnapshotOptions]engine.Counts{
			{}:                          {Updated: 1, Unchanged: 1, Deleted: 2, Ignored: 1},
			{Matching: true}:            {Updated: 1, Unchanged: 1, Ignored: 1},
			{Where: "id > 1", First: 2}: {Updated: 1, Deleted: 1, Ignored: 2},
		} {
			_, err := s.PullSnapshot(t.Context(), f, goods, pull, discardProgress)
			must(t, err)
			if result := s.RunWithFixtures(t.Context(), f, discardProgress); result.Err != nil || result.Outcomes[0].Counts != want || !result.StandIns[0].Snapshot {
				t.Errorf("with %+v, the test gave %+v", pull, result)
			}
		}
		if _, err := s.SaveTest(t.Context(), f, "kept", false, discardProgress); !errors.Is(err, engine.ErrWarehouseRows) {
			t.Errorf("saving gave %v", err)
		}
		wantFailure(t, s.Test(t.Context(), f, flow.Test{Name: "saved"}, discardProgress).Err, "has no stand-in")
		must(t, s.RemoveSnapshot(goods))
		wantFailure(t, s.RunWithFixtures(t.Context(), f, discardProgress).Err, "has no stand-in")
		if len(s.goods(t)) != 4 {
			t.Errorf("the table has %v", s.goods(t))
		}
	})
}

func TestASavedTestNeedsNothingButItsFiles(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, `CREATE TABLE goods AS SELECT * FROM (VALUES (1, '007', TIMESTAMPTZ '2026-01-01 10:00:00.5+00'), (2, 'pin', NULL), (3, NULL, NULL), (4, e'a,"b"\n', NULL)) AS rows(id, name, seen)`,
		"CREATE TABLE odd AS SELECT [1, 2] AS list, 'x'::BLOB AS bytes, '' AS empty")
	s.writeFile(t, "in.csv", "id;name\n1;1,50\n5;Total\n6;x\n")
	f := with(t, s.flowOf(t, "name: goods, tool: input, path: in.csv", "name: in, tool: stream_in, input: goods, connection: db",
		"name: dated, tool: formula, input: in, formulas: [{column: seen, expression: now()}]", "name: save, tool: write, input: dated, table: $$target, "+upsert,
		"name: odd, tool: connect, connection: db, table: odd", "name: back, tool: stream_out, input: odd", "name: report, tool: output, input: back, path: out.parquet"),
		"parameters: [{name: target, value: other}]\ntime_zone: Asia/Tokyo")
	f, err := f.With("", map[string]string{"target": "goods"})
	must(t, err)
	for _, standIn := range s.StandIns(t.Context(), f).StandIns {
		_, err := s.PullSnapshot(t.Context(), f, standIn, engine.SnapshotOptions{}, discardProgress)
		must(t, err)
	}
	test, err := s.SaveTest(t.Context(), f, "Prices / 1", true, discardProgress)
	must(t, err)
	f.Tests = []flow.Test{test}
	must(t, flow.WriteFile(s.path("f.flow.yaml"), f))
	must(t, os.Remove(s.path("in.csv")))

	saved, err := flow.ReadFile(s.path("f.flow.yaml"))
	must(t, err)
	elsewhere := newEngineHarness(t, "databricks://workspace.invalid/sql/1.0/warehouses/0")
	must(t, elsewhere.Test(t.Context(), saved, saved.Tests[0], discardProgress).Err)

	expected := s.path(test.Expect[test.Expect.Index("goods")].Path)
	content, err := os.ReadFile(expected)
	must(t, err)
	must(t, os.WriteFile(expected, []byte(strings.Replace(string(content), "2,pin,", "2,,", 1)), 0o600))
	failed := elsewhere.Test(t.Context(), saved, saved.Tests[0], discardProgress)
	wantFailure(t, failed.Err, "goods is not as expected: 1 row missing, 1 unexpected.")
	assertLinesEqual(t, "the difference", lines(failed.Mismatches[0].Rows.Table().Values), "missing|2|NULL|NULL", "unexpected|2|pin|NULL")
}

func TestASlipInATestFailsIt(t *testing.T) {
	s := newLocalHarness(t)
	s.writeFile(t, "one.csv", "id,name\n1,nut\n")
	s.writeFile(t, "twice.csv", "id\n1\n1\n")
	s.writeFile(t, "wide.csv", "id,colour\n1,red\n")
	for test, failure := range map[string]string{
		"expect: {goods: one.csv}":                             "",
		"expect: {save: {columns: [{name: id}], rows: [[1]]}}": "",
		"given: {good: one.csv}":                               "the flow reads no such table",
		"expect: {good: one.csv}":                              "no such table or output file",
		"expect: {goods: twice.csv}":                           "1 row missing, 0 unexpected",
		"expect: {goods: {}}":                                  "0 rows missing, 1 unexpected",
		"expect: {goods: wide.csv}":                            `it has a field "colour"`,
		"expect: {goods: absent.csv}":                          "there is no file",
		"parameters: {colour: red}":                            "neither defines nor refers",
	} {
		f := with(t, s.fileFlow(t, "1,nut\n", "mode: overwrite"), "tests: [{name: a, "+test+"}]")
		if err := s.Test(t.Context(), f, f.Tests[0], discardProgress).Err; failure == "" {
			must(t, err)
		} else {
			wantFailure(t, err, failure)
		}
	}
}

func TestOwnDuckDBQueriesReadTheStandIns(t *testing.T) {
	s := newLocalHarness(t).withGoods(t)
	f := s.flowOf(t, "name: rows, tool: connect, connection: db, query: SELECT name FROM goods", "name: save, tool: write, input: rows, table: names")
	wantFailure(t, s.RunWithFixtures(t.Context(), f, discardProgress).Err, "has no stand-in")
	f = with(t, f, "stand_ins: {goods: {columns: [{name: name}], rows: [[cog]]}}")
	assertLinesEqual(t, "the changes", changesIn(t, s.RunWithFixtures(t.Context(), f, discardProgress)), "inserted|cog")
}

func TestAStandInThatFailsStopsAQuery(t *testing.T) {
	s := newLocalHarness(t).withGoods(t)
	f := s.flowOf(t, "name: own, tool: connect, connection: db, query: SELECT count(*) AS n FROM goods", "name: out, tool: stream_out, input: own", "name: save, tool: output, input: out, path: n.csv")
	wantFailure(t, s.RunWithFixtures(t.Context(), with(t, f, "stand_ins: {goods: {columns: [{name: id}], rows: [[many]]}}"), discardProgress).Err, "the stand-in for goods")
}

func TestALocalTestCorrectsTheInferredTypesOfEachFile(t *testing.T) {
	for _, late := range []string{"in.csv", "before.csv", "after.csv"} {
		s := newLocalHarness(t)
		for _, name := range []string{"in.csv", "before.csv", "after.csv"} {
			s.writeFile(t, name, numbers(100_000)+map[bool]string{true: "0.5\n"}[name == late])
		}
		f := with(t, s.flowOf(t, "name: file, tool: input, path: in.csv", "name: table, tool: connect, connection: db, table: t", "name: out, tool: stream_out, input: table",
			"name: both, tool: union, inputs: [file, out]", "name: each, tool: unique, input: both",
			"name: wide, tool: select, input: each, changes: [{column: n, type: 'decimal(9,1)'}]", "name: save, tool: output, input: wide, path: out.csv"),
			"tests: [{name: t, given: {t: before.csv}, expect: {save: after.csv}}]")
		result := s.Test(t.Context(), f, f.Tests[0], discardProgress)
		if len(result.Mismatches) != 1 {
			t.Fatalf("%s: %v", late, result.Err)
		}
		assertLinesEqual(t, late, lines(result.Mismatches[0].Rows.Table().Values), map[bool]string{false: "unexpected|0.5", true: "missing|0.5"}[late == "after.csv"])
	}
}

package engine_test

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/databricks/databrickstest"
)

// sent returns the first word of each statement that an action sends to the warehouse.
func (s *engineHarness) sent(t *testing.T, action func()) []string {
	before := len(s.Gateway(t).Statements())
	action()
	var openings []string
	for _, statement := range s.Gateway(t).Statements()[before:] {
		if _, tagged, is := strings.Cut(statement, "*/\n"); is {
			statement = tagged
		}
		openings = append(openings, strings.Fields(statement)[0])
	}
	return openings
}

func (s *engineHarness) check(t *testing.T, f *flow.Flow) *engine.Report {
	report, err := s.Check(t.Context(), f)
	must(t, err)
	return report
}

func TestStatementsOfAFileToMergeRun(t *testing.T) {
	s := newWarehouseHarness(t).withGoods(t)
	f := s.fileFlow(t, "1,screw\n2,nut\n", upsert)
	assertLinesEqual(t, "a plan", s.sent(t, func() {
		_, err := s.Plan(t.Context(), f, discardProgress)
		must(t, err)
	}), "DESCRIBE", "SHOW", "SELECT", "WITH")
	assertLinesEqual(t, "a run", s.sent(t, func() { s.run(t, f) }), "DESCRIBE", "SHOW", "SELECT", "WITH", "DESCRIBE", "SET", "MERGE", "DESCRIBE")

	history := s.Warehouse.Query(t, "DESCRIBE HISTORY goods LIMIT 1")
	if tag := history.Values[0][history.Columns.Index("userMetadata")].Text; !strings.HasPrefix(tag, "mescla flow example run 2") {
		t.Errorf("the commit's tag is %q", tag)
	}
}

func TestRehearsalsOfATableCreateNothing(t *testing.T) {
	s := newWarehouseHarness(t, withoutVolume).withGoods(t)
	f := s.flowOf(t, "name: rows, tool: connect, connection: db, table: goods", "name: kept, tool: write, input: rows, mode: temporary",
		"name: save, tool: write, input: kept, table: goods, "+appended)
	var rows schema.Rows
	assertLinesEqual(t, "a plan and a preview", s.sent(t, func() {
		_, err := s.Plan(t.Context(), f, discardProgress)
		must(t, err)
		_, err = s.Preview(t.Context(), f, flow.Ref{Node: "save"}, 0, &rows)
		must(t, err)
	}), "DESCRIBE", "SHOW", "WITH", "WITH")
	assertLinesEqual(t, "the preview", lines(rows.Values), "1|bolt", "1|bolt")
}

func TestSchemasAreRemembered(t *testing.T) {
	s := newWarehouseHarness(t).withGoods(t)
	f := s.fileFlow(t, "2,nut\n", upsert)
	f.Nodes = append(f.Nodes, s.flowOf(t, "name: rows, tool: connect, connection: db, query: SELECT name FROM goods").Nodes...)
	assertLinesEqual(t, "a preview of the file", s.sent(t, func() {
		_, err := s.Preview(t.Context(), f, flow.Ref{Node: "in"}, 10, &schema.Rows{})
		must(t, err)
	}))
	assertLinesEqual(t, "the first check", s.sent(t, func() { must(t, s.check(t, f).Err()) }), "DESCRIBE", "SHOW", "DESCRIBE", "SHOW")

	s.Exec(t, "CREATE OR REPLACE TABLE goods (id BIGINT, name STRING, price INT)")
	s.Engine = s.another(t)
	s.Gateway(t).Inject(databrickstest.Fault{Kind: databrickstest.ExpiredToken, Times: databrickstest.Always})
	report := s.check(t, f)
	if wire, _ := report.Wire(flow.Ref{Node: "save"}); report.Err() != nil || len(wire.Columns) != 2 || wire.MergeObstacle != "" {
		t.Errorf("offline, the check gave %v and %+v", report.Err(), wire)
	}
	s.Gateway(t).ClearFaults()
	must(t, s.Refresh("db"))
	if err := s.check(t, f).Err(); err == nil || !strings.Contains(err.Error(), `no field "price"`) {
		t.Errorf("after a refresh, the check gave %v", err)
	}

	s.Exec(t, "CREATE OR REPLACE TABLE goods (id BIGINT, name STRING, weight INT)")
	if _, err := s.Run(t.Context(), f, discardProgress); err == nil || !strings.Contains(err.Error(), `no field "weight"`) {
		t.Errorf("the run gave %v", err)
	}
	remembered, _ := filepath.Glob(s.path("schemas/*"))
	must(t, filepath.Walk(remembered[0], func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others may read %s", path)
		}
		return err
	}))
}

func TestANewTargetIsKnownAtOnce(t *testing.T) {
	s := newWarehouseHarness(t)
	f := s.fileFlow(t, "1,bolt\n", upsert)
	if s.check(t, f).Problem("save") == nil {
		t.Fatal("there is no target, and no problem")
	}
	must(t, s.CreateTarget(t.Context(), f, flow.Ref{Node: "in"}, "goods"))
	assertLinesEqual(t, "the check", s.sent(t, func() { must(t, s.check(t, f).Err()) }))
	assertLinesEqual(t, "the table", s.sql(t, "SELECT count(*), typeof(min(id)), typeof(min(name)) FROM goods"), "0|bigint|string")
}

func TestOnlyDeltaInUnityCatalogIsMergedInto(t *testing.T) {
	s := newWarehouseHarness(t, func(a *databricks.Address) { a.Catalog = "hive_metastore" }).withGoods(t)
	s.Gateway(t)
	s.Exec(t, "CREATE TABLE plain (id BIGINT, name STRING) USING parquet")
	f := s.fileFlow(t, "1,bolt\n", upsert)
	f.Nodes = append(f.Nodes, s.flowOf(t, "name: rows, tool: connect, connection: db, table: goods",
		"name: other, tool: write, input: rows, table: main."+s.Schema+".plain, "+upsert,
		"name: more, tool: write, input: rows, table: plain, "+appended).Nodes...)
	report := s.check(t, f)
	wire, _ := report.Wire(flow.Ref{Node: "in"})
	for text, want := range map[string]string{
		wire.MergeObstacle: "hive_metastore", report.Problem("save").Error(): "it is in hive_metastore", report.Problem("other").Error(): "parquet format",
		report.Problem("more").Error(): "half changed",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q does not say %q", text, want)
		}
	}
}

func TestProductionIsNamedOnlyIfWritten(t *testing.T) {
	s := newLocalHarness(t).withGoods(t)
	s.connection.Production = true
	assertLinesEqual(t, "a write", s.check(t, s.fileFlow(t, "2,nut\n", appended)).Production(), "db")
	assertLinesEqual(t, "a write with a problem", s.check(t, s.fileFlow(t, "2,nut\n", "mode: create")).Production(), "db")
	reader := s.flowOf(t, "name: rows, tool: connect, connection: db, table: goods", "name: out, tool: stream_out, input: rows",
		"name: in, tool: stream_in, input: out, connection: local, mode: create, table: copied")
	assertLinesEqual(t, "a read", s.check(t, reader).Production())
}

// TestStepsAreWhatRuns leaves out what the client sends of itself: DESCRIBE, SHOW CREATE TABLE, and the SET that tags a commit.
func TestStepsAreWhatRuns(t *testing.T) {
	s := newWarehouseHarness(t).withGoods(t)
	f := s.flowOf(t, "name: rows, tool: connect, connection: db, table: goods", "name: save, tool: write, input: rows, table: goods, "+upsert)
	var shown []string
	for _, step := range s.check(t, f).Steps {
		shown = append(shown, step.Statements...)
	}
	before := len(s.Gateway(t).Statements())
	s.run(t, f)
	sent := slices.DeleteFunc(s.Gateway(t).Statements()[before:], func(statement string) bool {
		return strings.HasPrefix(statement, "DESCRIBE ") || strings.HasPrefix(statement, "SHOW CREATE TABLE ") || strings.HasPrefix(statement, "SET ")
	})
	assertLinesEqual(t, "the statements", unnamed(sent), unnamed(shown)...)
}

var unique = regexp.MustCompile(`mescla_staging_\w+|^/\*.*\*/\n`)

func unnamed(statements []string) []string {
	for i := range statements {
		statements[i] = unique.ReplaceAllString(statements[i], "")
	}
	return statements
}

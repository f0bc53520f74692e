package engine_test

import (
	"context"
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

var sourceFields = []string{"k1", "k2", "a", "b", "rowid", "seq", "gone"}

func typeOf(field string) string {
	switch field {
	case "k2", "b":
		return "string"
	case "gone":
		return "boolean"
	}
	return "int"
}

func oneOf[T any](t *rapid.T, label string, options ...T) T {
	return rapid.SampledFrom(options).Draw(t, label)
}

// records draws rows. Those of a tidy source are inside every scope, so that more merges go ahead.
func records(t *rapid.T, fields []string, tidy bool) []record {
	values := []schema.Value{schema.Text("1"), schema.Text("3"), schema.Text("4"), schema.Text("2"), schema.Null}
	if tidy {
		values = values[:3]
	}
	rows := make([]record, oneOf(t, "rows", 3, 2, 4, 5, 1, 0))
	for i := range rows {
		rows[i] = record{}
		for _, field := range fields {
			if rows[i][field] = oneOf(t, field, values...); field == "gone" {
				rows[i][field] = oneOf(t, field, schema.Text("false"), schema.Text("true"), schema.Null)
			}
		}
	}
	return rows
}

var mergeCases = rapid.Custom(func(t *rapid.T) mergeCase {
	c := mergeCase{Fields: oneOf(t, "fields", sourceFields[:4], sourceFields[:4], sourceFields[:5]), Indexed: oneOf(t, "indexed", false, false, true)}
	c.SendsRowID = slices.Contains(c.Fields, "rowid") || oneOf(t, "source has rowid", false, false, false, true)
	keys := []tool.KeyPair{{Source: "k1", Target: "k1"}, {Source: "k2", Target: "k2"}}
	merge := tool.Merge{
		Keys:       oneOf(t, "keys", keys[:1], keys),
		Matched:    oneOf(t, "matched", relation.UpdateMatched, relation.DeleteMatched, relation.KeepMatched),
		Unmatched:  oneOf(t, "unmatched", relation.InsertUnmatched, relation.IgnoreUnmatched),
		Missing:    oneOf(t, "missing", relation.KeepMissing, relation.DeleteMissing),
		NullKeys:   oneOf(t, "null keys", relation.RefuseNullKeys, relation.MatchNullKeys, relation.NeverMatchNullKeys),
		DeleteWhen: oneOf(t, "delete when", "", "gone"),
		KeepLastBy: oneOf(t, "keep last by", "", "seq"),
		Mapping:    oneOf(t, "mapping", tool.ByName, tool.Custom),
	}
	for _, field := range c.Fields {
		source := map[string][]string{"k1": {"k1"}, "k2": {"k2"}, "a": {"a", "seq", ""}, "b": {"", "b", "a"}, "rowid": {"rowid", ""}}[field]
		if from := oneOf(t, field+" from", source...); merge.Mapping == tool.Custom {
			merge.Fields = append(merge.Fields, tool.FieldMap{Target: field, Source: from, Keep: from == ""})
		}
	}
	if merge.Matched == relation.DeleteMatched && merge.Unmatched == relation.IgnoreUnmatched {
		merge.DeleteWhen = "" // which would have no effect
	}
	allowEmpty := rapid.Bool().Draw(t, "allow empty") && merge.Missing == relation.DeleteMissing
	c.Write = tool.Write{Mode: relation.MergeTables, Table: "goods", Merge: merge, AllowEmpty: allowEmpty}
	if field := oneOf(t, "scope", "", "k1", "a"); merge.Missing == relation.DeleteMissing && field != "" && (field == "k1" || merge.WritesValues() && c.sourceOf(field) != "") {
		c.ScopeField, c.Write.Scope = field, field+" <> 2"
	}
	c.Target, c.Source = records(t, c.Fields, false), records(t, sourceFields, rapid.Bool().Draw(t, "tidy"))
	return c
})

func (c mergeCase) flow() *flow.Flow {
	source := &tool.TextInput{}
	fields := slices.DeleteFunc(slices.Clone(sourceFields), func(field string) bool { return field == "rowid" && !c.SendsRowID })
	for _, field := range fields {
		source.Columns = append(source.Columns, tool.TypedColumn{Name: field, Type: typeOf(field)})
	}
	for _, row := range c.Source {
		var values []schema.Value
		for _, field := range fields {
			values = append(values, row[field])
		}
		source.Rows = append(source.Rows, values)
	}
	after := func(node string) []flow.Wire { return []flow.Wire{{From: flow.Ref{Node: node}, Port: "input"}} }
	return &flow.Flow{Name: "example", Nodes: []*flow.Node{
		{Name: "changes", Tool: source},
		{Name: "staged", Tool: &tool.StreamIn{Connection: "db"}, Wires: after("changes")},
		{Name: "save", Tool: &c.Write, Wires: after("staged")},
	}}
}

// setUp makes the target, and returns its rows.
func (c mergeCase) setUp(t failer, s *engineHarness) []string {
	var definitions []string
	for _, field := range c.Fields {
		definition := field + " " + typeOf(field)
		if value, has := fieldDefaults[field]; has {
			definition += " DEFAULT '" + value.Text + "'"
		}
		definitions = append(definitions, definition)
	}
	statements := []string{"CREATE OR REPLACE TABLE goods (" + strings.Join(definitions, ", ") + ")"}
	if s.Warehouse != nil {
		statements[0] += " TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')"
	} else if c.Indexed {
		statements = append(statements, "CREATE INDEX by_key ON goods (k1)")
	}
	var rows [][]schema.Value
	for _, row := range c.Target {
		rows = append(rows, c.filled(row, nil))
	}
	if len(rows) > 0 {
		statements = append(statements, "INSERT INTO goods VALUES ("+strings.ReplaceAll(strings.Join(lines(rows), "), ("), "|", ", ")+")")
	}
	s.sql(t, statements...)
	return lines(rows)
}

func (c mergeCase) check(t failer, s *engineHarness) {
	ctx, f := context.Background(), c.flow()
	want := c.setUp(t, s)
	before := want
	planned, planErr := s.PlanRows(ctx, f, 1000, discardProgress)
	var previewed schema.Rows
	_, previewErr := s.Preview(ctx, f, flow.Ref{Node: "save"}, 0, &previewed)
	ran, runErr := s.Run(ctx, f, discardProgress)

	reasons := c.refusals()
	for operation, err := range map[string]error{"plan": planErr, "preview": previewErr, "run": runErr} {
		if (err != nil) != (len(reasons) > 0) || err != nil && !slices.ContainsFunc(reasons, func(reason string) bool { return strings.Contains(err.Error(), reason) }) {
			t.Fatalf("the %s ended in %v, and the reasons to refuse are %q\n%+v", operation, err, reasons, c)
		}
	}
	if len(reasons) == 0 {
		rows, counts := c.outcome()
		want = lines(rows)
		if got := []engine.Counts{planned[0].Counts, ran[0].Counts}; got[0] != counts || got[1] != counts {
			t.Fatalf("the plan and the run counted %+v, want %+v\n%+v", got, counts, c)
		}
		assertLinesEqual(t, "the preview", sorted(lines(previewed.Values)), sorted(want)...)
		assertLinesEqual(t, "the plan's rows, applied", sorted(applied(t, before, planned[0].Changes)), sorted(want)...)
	}
	for _, reason := range engine.Reasons(planErr) {
		if empty := strings.Contains(reason.Err.Error(), "empty"); empty != (len(reason.Rows.Values) == 0) {
			t.Fatalf("%q came with the rows %v\n%+v", reason.Err, reason.Rows.Values, c)
		}
	}
	assertLinesEqual(t, "the table", sorted(s.sql(t, "SELECT * FROM goods")), sorted(want)...)
}

// applied returns a table's lines after a plan's changes.
func applied(t failer, table []string, changes engine.Changes) []string {
	table = slices.Clone(table)
	for _, change := range changes.Rows {
		row := lines([][]schema.Value{change.Row})[0]
		old := map[engine.RowAction]string{engine.Updated: lines([][]schema.Value{change.Old})[0], engine.Deleted: row, engine.Unchanged: row}
		if gone, had := old[change.Action]; had {
			at := slices.Index(table, gone)
			if at < 0 {
				t.Fatalf("the plan shows %s as %s, and the table has no such row", gone, change.Action)
			}
			table = slices.Delete(table, at, at+1)
		}
		if change.Action != engine.Deleted && change.Action != engine.Ignored {
			table = append(table, row)
		}
	}
	return table
}

// TestMergesAgreeWithModel tries more merges with -rapid.seed=2 -rapid.checks=1000.
func TestMergesAgreeWithModel(t *testing.T) {
	s := newLocalHarness(t)
	check := func(t *testing.T) { rapid.Check(t, func(t *rapid.T) { mergeCases.Draw(t, "merge").check(t, s) }) }
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		check(t)
		return
	}
	for _, seed := range []string{"2000001", "1000001", "1"} { // far apart, since each check adds to the seed
		must(t, errors.Join(flag.Set("rapid.seed", seed), flag.Set("rapid.checks", "40")))
		t.Run("seed "+seed, check)
	}
}

func TestRepeatsThatKeepTheirMatchAreAccepted(t *testing.T) {
	s := newLocalHarness(t).withGoods(t)
	for _, unmatched := range []string{"ignore", "insert"} {
		write := "mode: merge, merge: {keys: [{source: id, target: id}], matched: keep, delete_when: name = 'gone', unmatched: " + unmatched + "}"
		if counts := s.run(t, s.fileFlow(t, "1,one\n1,other\n", write))[0].Counts; counts != (engine.Counts{Unchanged: 1}) {
			t.Errorf("with %s, the merge counted %+v", unmatched, counts)
		}
		if _, err := s.Run(t.Context(), s.fileFlow(t, "1,one\n1,gone\n", write), discardProgress); err == nil || !strings.Contains(err.Error(), "more than one") {
			t.Errorf("with %s, rows that disagree gave %v", unmatched, err)
		}
	}
}

// TestMergesAgreeWithModelOnWarehouse takes the first merge that meets each condition.
func TestMergesAgreeWithModelOnWarehouse(t *testing.T) {
	s := newWarehouseHarness(t)
	for name, wanted := range map[string]func(tool.Merge, engine.Counts, mergeCase) bool{
		"scope and NULL keys": func(m tool.Merge, n engine.Counts, c mergeCase) bool {
			return c.ScopeField != "" && m.NullKeys == relation.MatchNullKeys && n.Deleted*n.Updated*n.Ignored > 0
		},
		"change feed": func(m tool.Merge, n engine.Counts, c mergeCase) bool {
			return m.KeepLastBy != "" && m.DeleteWhen != "" && c.sourceOf("b") == "" && n.Deleted*n.Updated*n.Inserted > 0
		},
		"insert only": func(m tool.Merge, n engine.Counts, _ mergeCase) bool {
			return m.Matched == relation.KeepMatched && m.DeleteWhen+m.KeepLastBy == "" && len(m.Keys) == 2 && n.Unchanged*n.Inserted > 0
		},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range 100_000 {
				c := mergeCases.Example(seed)
				if _, counts := c.outcome(); len(c.refusals()) == 0 && wanted(c.Write.Merge, counts, c) {
					c.check(t, s)
					return
				}
			}
			t.Fatal("no such merge was drawn")
		})
	}
}

func TestAMergeIntoALongTableReplacesEachRowOnce(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE goods AS SELECT range AS id, 0 AS n FROM range(17000000) UNION ALL SELECT range * 1000, 0 FROM range(100)") // of which 100 keys repeat
	s.run(t, s.flowOf(t, "name: rows, tool: connect, connection: db, query: 'SELECT range * 8 AS id, 1 AS n FROM range(2200000)'",
		"name: save, tool: write, input: rows, table: goods, mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert}"))
	assertLinesEqual(t, "the rows", s.sql(t, "SELECT count(*), sum(n) FROM goods"), "17075100|2200100")
}

func TestAMergeIntoATableWithATriggerIsRefused(t *testing.T) {
	s := newLocalHarness(t).withGoods(t)
	s.sql(t, "CREATE TABLE parts AS SELECT id FROM goods",
		"CREATE TRIGGER cascading AFTER DELETE ON goods REFERENCING OLD TABLE AS gone FOR EACH STATEMENT DELETE FROM parts WHERE id IN (SELECT id FROM gone)")
	before := s.sql(t, "SELECT * FROM parts")
	_, err := s.Run(t.Context(), s.fileFlow(t, "1,renamed\n", "mode: merge, merge: {keys: [{source: id, target: id}]}"), discardProgress)
	if err == nil || !strings.Contains(err.Error(), `it has the trigger "cascading"`) {
		t.Errorf("the merge ended in %v", err)
	}
	assertLinesEqual(t, "the rows that the trigger deletes", s.sql(t, "SELECT * FROM parts"), before...)
}

func TestAMergeTellsAMonthFromThirtyDays(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE goods AS SELECT 1 AS id, INTERVAL 1 MONTH AS keeps")
	s.run(t, s.flowOf(t, "name: rows, tool: connect, connection: db, query: 'SELECT 1 AS id, INTERVAL 30 DAY AS keeps'", "name: save, tool: write, input: rows, table: goods, "+upsert))
	assertLinesEqual(t, "the interval", s.sql(t, "SELECT CAST(keeps AS VARCHAR) FROM goods"), "30 days")
}

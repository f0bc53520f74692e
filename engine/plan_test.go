package engine_test

import (
	"strings"
	"testing"

	"mescla/engine"
)

func (s *engineHarness) planRows(t *testing.T, csv, write string) ([]string, error) {
	outcomes, err := s.PlanRows(t.Context(), s.fileFlow(t, csv, write), 2, discardProgress)
	if len(outcomes) == 0 {
		return nil, err
	}
	return lines(outcomes[0].Changes.Table().Values), err
}

func wantFailure(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got the error %v, want one with %q", err, part)
	}
}

func TestAPlanShowsItsRows(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		s.sql(t, "CREATE TABLE goods AS SELECT CAST(id AS INT) AS id, name FROM (VALUES (1, 'bolt'), (2, NULL), (3, 'pin'), (4, 'rod')) AS rows(id, name)")
		for write, want := range map[string][]string{
			"mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert, missing_from_source: delete}": {
				"updated|1|bolt → nut", "updated|2|null → cog", "inserted|7|a", "inserted|8|b", "deleted|4|rod", "unchanged|3|pin",
			},
			"mode: merge, merge: {keys: [{source: id, target: id}], matched: delete}": {"deleted|1|bolt", "deleted|2|NULL", "ignored|7|NULL", "ignored|8|NULL"},
			"mode: replace_rows, scope: id <> 2 OR name = 'cog'":                      {"inserted|1|nut", "inserted|2|cog", "deleted|1|bolt", "deleted|3|pin"},
		} {
			got, err := s.planRows(t, "9,c\n8,b\n7,a\n3,pin\n2,cog\n1,nut\n", write)
			must(t, err)
			assertLinesEqual(t, write, got, want...)
		}
	})
}

func TestAPlanOfAnOverwriteShowsTheFieldsThatGo(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE goods AS SELECT 'x' AS id, 5 AS stock")
	got, err := s.planRows(t, "1,nut\n", "mode: overwrite")
	must(t, err)
	assertLinesEqual(t, "the rows", got, "inserted|1|nut|NULL", "deleted|x|NULL|5")
}

func TestARefusalShowsItsRows(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		s.withGoods(t)
		for csv, want := range map[string][]string{
			"1,a\n2,b\n1,c\n,d\n": {"is NULL: NULL|d", "more than one: 1|a, 1|c"},
			"1.5,a\n2,b\n2.5,c\n": {"cannot hold: 1.5|a, 2.5|c"},
		} {
			_, err := s.planRows(t, csv, upsert)
			var got []string
			for i, reason := range engine.Reasons(err) {
				cause, _, _ := strings.Cut(want[min(i, len(want)-1)], ":")
				wantFailure(t, reason.Err, cause)
				got = append(got, cause+": "+strings.Join(sorted(lines(reason.Rows.Values)), ", "))
			}
			assertLinesEqual(t, csv, got, want...)
		}
	})
}

func TestAMergeStopsAtItsLimits(t *testing.T) {
	s := newLocalHarness(t)
	for limit, refusal := range map[string]string{
		"max_updated: 2, max_deleted: 5":     "",
		"max_updated: 25%, max_deleted: 63%": "",
		"max_updated: 1":                     "2 rows in goods would be updated, and the limit is 1.",
		"max_deleted: 0":                     "5 rows in goods would be deleted",
		"max_deleted: 62.4%":                 "5 rows of 8 in goods would be deleted, and the limit is 62.4%.",
		"max_deleted: '1,000'":               "is not a limit",
	} {
		s.sql(t, "CREATE OR REPLACE TABLE goods AS SELECT range AS id, 'bolt' AS name FROM range(8)")
		f := s.fileFlow(t, "1,a\n2,b\n3,bolt\n", "mode: merge, merge: {keys: [{source: id, target: id}], missing_from_source: delete, "+limit+"}")
		planned, planErr := s.Plan(t.Context(), f, discardProgress)
		_, runErr := s.Run(t.Context(), f, discardProgress)
		if refusal == "" {
			must(t, planErr)
			must(t, runErr)
			continue
		}
		wantFailure(t, planErr, refusal)
		wantFailure(t, runErr, refusal)
		if len(s.goods(t)) != 8 || len(planned) == 0 && strings.Contains(refusal, "would") {
			t.Errorf("with %s, the plan gave %v and the run left %v", limit, planned, s.goods(t))
		}
	}
}

func TestALimitIsCheckedBeforeAnyWrite(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		f := s.withGoods(t).flowOf(t, "name: rows, tool: connect, connection: db, query: 'SELECT 1 AS id, ''nut'' AS name'",
			"name: first, tool: write, input: rows, table: other",
			"name: save, tool: write, input: first, table: goods, mode: merge, merge: {keys: [{source: id, target: id}], max_updated: 50%}")
		outcomes, err := s.Run(t.Context(), f, discardProgress)
		if wantFailure(t, err, "1 row of 1"); len(outcomes) > 0 {
			t.Errorf("the run wrote %v", outcomes)
		}
	})
}

func TestUndoOnWarehouse(t *testing.T) {
	s := newWarehouseHarness(t).withGoods(t)
	first := s.run(t, s.fileFlow(t, "1,nut\n", upsert))[0]
	second := s.run(t, s.fileFlow(t, "2,cog\n", "mode: overwrite"))[0]
	assertLinesEqual(t, "the versions", []string{first.Commit.String(), second.Commit.String()}, "version 0 → 1", "version 1 → 2")

	wantFailure(t, s.Undo(t.Context(), "example", first), "has been written to since (version 2")
	assertLinesEqual(t, "after a refusal", s.goods(t), "2|cog")
	must(t, s.Undo(t.Context(), "example", second))
	assertLinesEqual(t, "after the undo", s.goods(t), "1|nut")
	wantFailure(t, s.Undo(t.Context(), "example", second), "RESTORE")

	s.sql(t, "DROP TABLE goods", "CREATE TABLE goods (id INT, name STRING)", "INSERT INTO goods VALUES (5, 'new')")
	wantFailure(t, s.Undo(t.Context(), "example", first), "made anew")
	assertLinesEqual(t, "a table of the same name", s.goods(t), "5|new")
}

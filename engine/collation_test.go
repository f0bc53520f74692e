package engine_test

import (
	"strings"
	"testing"

	"mescla/engine"
)

func TestAMergeMatchesByTheTargetsCollationAndWritesEachChangeOfCase(t *testing.T) {
	s := newLocalHarness(t)
	for _, c := range []struct {
		key, source string
		counts      engine.Counts
		rows        []string
	}{
		{"VARCHAR", "('a', 'Ana'), ('b', 'bob')", engine.Counts{Updated: 1, Unchanged: 1}, []string{"a|Ana", "b|bob"}},
		{"VARCHAR", "('A' COLLATE nocase, 'Ana'), ('a', 'ana')", engine.Counts{Inserted: 1, Unchanged: 1}, []string{"A|Ana", "a|ana", "b|bob"}},
		{"VARCHAR COLLATE nocase.noaccent", "('Á', 'Ana'), ('B', 'bob'), ('C', 'c')", engine.Counts{Updated: 1, Unchanged: 1, Inserted: 1}, []string{"C|c", "a|Ana", "b|bob"}},
		{"VARCHAR COLLATE nocase", "('b', 'x'), ('B', 'y')", engine.Counts{}, []string{"a|ana", "b|bob"}},
		{"VARCHAR COLLATE nocase", "('c', 'x'), ('C', 'y')", engine.Counts{}, []string{"a|ana", "b|bob"}},
	} {
		s.sql(t, "CREATE OR REPLACE TABLE goods (id "+c.key+", name VARCHAR COLLATE nocase)", "INSERT INTO goods VALUES ('a', 'ana'), ('b', 'bob')")
		f := s.flowOf(t, `name: rows, tool: connect, connection: db, query: "SELECT * FROM (VALUES `+c.source+`) AS v(id, name)"`,
			"name: save, tool: write, input: rows, table: goods, "+upsert)
		planned, planErr := s.PlanRows(t.Context(), f, 10, discardProgress)
		ran, err := s.Run(t.Context(), f, discardProgress)
		if c.counts == (engine.Counts{}) {
			if planErr == nil || err == nil || !strings.Contains(err.Error(), "more than one source row") {
				t.Errorf("%s: the plan ended in %v, and the run in %v", c.source, planErr, err)
			}
		} else if planErr != nil || err != nil || planned[0].Counts != c.counts || ran[0].Counts != c.counts {
			t.Errorf("%s: planned %+v and %v, and ran %+v and %v", c.source, planned, planErr, ran, err)
		}
		assertLinesEqual(t, c.source, sorted(s.sql(t, "SELECT * FROM goods")), c.rows...)
	}
}

func TestALocalTestMatchesByTheTargetsCollation(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE goods (id VARCHAR COLLATE nocase, name VARCHAR)")
	s.writeFile(t, "old.csv", "id,name\na,old\n")
	f := with(t, s.fileFlow(t, "A,new\n", upsert), "stand_ins: {goods: old.csv}")
	result := s.RunWithFixtures(t.Context(), f, discardProgress)
	if must(t, result.Err); result.Outcomes[0].Counts != (engine.Counts{Updated: 1}) {
		t.Errorf("got %+v", result.Outcomes[0].Counts)
	}
}

package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

const typedRows = "name: file, tool: text_input, columns: [{name: id, type: int}, {name: v, type: int}], rows: "

func TestConstraintsStopAFlowBeforeItsFirstWrite(t *testing.T) {
	const onlyKey = "mapping: custom, fields: [{target: id, source: id}, {target: v, keep: true}]"
	for _, c := range []struct{ definition, rows, write, expected string }{
		{"(id INT, v INT NOT NULL)", "[[1, null]]", upsertMode + "}", `column "v" of t is NOT NULL`},
		{"(id INT, v INT NOT NULL)", "[[2, 2]]", "mode: append, merge: {" + onlyKey + "}", `column "v" of t is NOT NULL`},
		{"(id INT, v INT CHECK (t.v > id))", "[[1, 0]]", upsertMode + "}", "a row (v = 0, id = 1) violates CHECK"},
		{"(id INT PRIMARY KEY, v INT)", "[[1, 7]]", "mode: append", "more than one row would have id = 1"},
		{"(id INT PRIMARY KEY, v INT)", "[[2, 7], [2, 8]]", "mode: overwrite", "more than one row would have id = 2"},
		{"(id INT, v INT UNIQUE)", "[[2, 5]]", upsertMode + "}", "more than one row would have v = 5"},
		{`(id INT, v INT); CREATE UNIQUE INDEX "by v" ON t (v)`, "[[2, 5]]", upsertMode + "}", "more than one row would have v = 5"},
	} {
		s := newLocalHarness(t)
		s.sql(t, strings.Split("CREATE TABLE t "+c.definition+"; INSERT INTO t VALUES (1, 5)", "; ")...)
		f := s.flowOf(t, typedRows+c.rows, stagedNode, "name: first, tool: write, input: staged, table: log", "name: save, tool: write, input: staged, table: t, "+c.write)
		_, err := s.Plan(t.Context(), f, discardProgress)
		assertErrorContains(t, err, c.expected)
		standIn := s.flowOf(t, typedRows+"[[1, 5]]").Nodes[0].Tool.(*tool.TextInput)
		f.StandIns = flow.Tables{{Key: "t", Columns: standIn.Columns, Rows: standIn.Rows}}
		assertErrorContains(t, s.RunWithFixtures(t.Context(), f, discardProgress).Err, c.expected)
		outcomes, err := s.Run(t.Context(), f, discardProgress)
		if assertErrorContains(t, err, c.expected); len(outcomes) > 0 || len(engine.Reasons(err)[0].Rows.Values) == 0 {
			t.Errorf("%v: committed %v, and the error has the rows %v", c, outcomes, engine.Reasons(err)[0].Rows)
		}
	}
}

// The guards of a plan must reject exactly the writes whose result DuckDB's own constraints reject.
func TestConstraintGuardsAgreeWithDuckDB(t *testing.T) {
	s, random := newLocalHarness(t), rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	rejectedCount := 0
	for range 40 {
		definition := "(id INT" + pick("", " PRIMARY KEY") + ", v INT" + pick(" NOT NULL", " UNIQUE", " CHECK (v <> id + 1)", " NOT NULL DEFAULT 2") + ")"
		rows := fmt.Sprintf("[[%s, %s], [%s, %s]]", pick("1", "3"), pick("null", "1", "2", "4", "5"), pick("2", "4"), pick("null", "3", "4", "6"))
		mapping := pick("", "", ", mapping: custom, fields: [{target: id, source: id}, {target: v, keep: true}]")
		write := pick("mode: append", "mode: replace_rows", "mode: merge, merge: {keys: [{source: id, target: id}], matched: "+pick("update", "keep")+", unmatched: "+pick("insert", "insert", "ignore")+
			pick("", ", missing_from_source: delete", ", delete_when: v = 4")+mapping+"}")
		s.sql(t, "CREATE OR REPLACE TABLE t "+definition, "INSERT INTO t VALUES (1, 5), (2, 6)", "CREATE OR REPLACE TABLE reference "+definition,
			"CREATE OR REPLACE TABLE unconstrained (id INT, v INT"+map[bool]string{true: " DEFAULT 2"}[strings.Contains(definition, "DEFAULT")]+")", "INSERT INTO unconstrained FROM t")
		s.run(t, s.flowOf(t, typedRows+rows, stagedNode, "name: save, tool: write, input: staged, table: unconstrained, "+write))
		expected := s.Engine.Query(t.Context(), "db", "INSERT INTO reference FROM unconstrained", new(schema.Rows))
		_, err := s.Plan(t.Context(), s.flowOf(t, typedRows+rows, stagedNode, "name: save, tool: write, input: staged, table: t, "+write), discardProgress)
		if (err == nil) != (expected == nil) || err != nil && engine.Reasons(err) == nil {
			t.Fatalf("%s, %s, %s: the plan gives %v, and DuckDB %v", definition, rows, write, err, expected)
		} else if err != nil {
			rejectedCount++
		}
	}
	if rejectedCount < 5 || rejectedCount > 35 {
		t.Errorf("%d of 40 writes were rejected, so one outcome is hardly tested", rejectedCount)
	}
}

func TestOnlyASequencesDefaultIsUnknownToAPreview(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE SEQUENCE numbers", "CREATE TABLE t (n INT PRIMARY KEY DEFAULT nextval('numbers') CHECK (n IS NOT NULL), id INT, label STRING DEFAULT 'nextval(ue)')")
	f := s.flowOf(t, typedRows+"[[7, 0], [8, 0]]", stagedNode,
		"name: save, tool: write, input: staged, table: t, mode: append, merge: {mapping: custom, fields: [{target: n, keep: true}, {target: id, source: id}, {target: label, keep: true}]}")
	assertShown(t, "the preview", s.shown(f, "save"), "n int|id int|label string;NULL|7|nextval(ue);NULL|8|nextval(ue)")
	f.StandIns = flow.Tables{{Key: "t"}}
	must(t, s.RunWithFixtures(t.Context(), f, discardProgress).Err)
	s.run(t, f)
	assertLinesEqual(t, "the table", s.sql(t, "SELECT min(n), max(n) FROM t"), "1|2")
}

func TestADeltaCheckStopsAFlowBeforeItsFirstWrite(t *testing.T) {
	s := newWarehouseHarness(t)
	s.sql(t, "CREATE TABLE t (id INT, v INT)", "ALTER TABLE t ADD CONSTRAINT small CHECK (v IN (1, 2))")
	assertErrorContains(t, s.Engine.Query(t.Context(), "db", "INSERT INTO t VALUES (1, NULL)", new(schema.Rows)), "CHECK constraint")
	for _, value := range []string{"3", "null"} {
		f := s.flowOf(t, typedRows+"[[1, "+value+"]]", stagedNode, "name: first, tool: write, input: staged, table: log", "name: save, tool: write, input: staged, table: t, "+upsertMode+"}")
		outcomes, err := s.Run(t.Context(), f, discardProgress)
		if assertErrorContains(t, err, "violates CHECK"); len(outcomes) > 0 {
			t.Errorf("committed %v", outcomes)
		}
		f.StandIns = flow.Tables{{Key: "t"}}
		assertErrorContains(t, s.RunWithFixtures(t.Context(), f, discardProgress).Err, "violates CHECK")
	}
	s.run(t, s.flowOf(t, typedRows+"[[1, 2]]", stagedNode, "name: save, tool: write, input: staged, table: t, "+upsertMode+"}"))
}

func TestOverwriteKeepsADefinitionOrNamesIt(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		definitions := map[string]string{
			"(id INT PRIMARY KEY, v INT)": "PRIMARY KEY(id), id NOT NULL", "(id INT, v INT NOT NULL)": "v NOT NULL", "(id INT, v INT DEFAULT 3)": "v DEFAULT",
			"(id INT, v INT); COMMENT ON TABLE t IS 'x'": "COMMENT", "(id INT, v INT); COMMENT ON COLUMN t.v IS 'x'": "v COMMENT", "(id INT, v INT); CREATE INDEX by_v ON t (v)": "INDEX by_v",
		}
		if s.Warehouse != nil {
			definitions = map[string]string{
				"(id INT, v INT COMMENT 'x') COMMENT 'y' PARTITIONED BY (id) TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true', 'team' = 'a')": "v COMMENT, PARTITIONED BY, COMMENT, delta.enableChangeDataFeed, team",
				"(id INT, v INT) CLUSTER BY (id); ALTER TABLE t ADD CONSTRAINT positive CHECK (v > 0)":                                            "clusteringColumns, delta.constraints.positive",
			}
		}
		for definition, clauses := range definitions {
			s.sql(t, strings.Split("DROP TABLE IF EXISTS t; CREATE TABLE t "+definition+"; INSERT INTO t VALUES (9, 9)", "; ")...)
			s.writeFile(t, "in.csv", "id,v\n1,2\n")
			f := s.flowOf(t, fileNode, "name: save, tool: stream_in, input: file, connection: db, table: t, mode: overwrite")
			s.run(t, f)
			s.writeFile(t, "in.csv", "id,v,extra\n3,4,5\n")
			_, err := s.Run(t.Context(), f, discardProgress)
			assertErrorContains(t, err, "and drop "+clauses+". Set")
			assertLinesEqual(t, "the kept table", s.sql(t, "SELECT * FROM t"), "1|2")
			f.Node("save").Tool.(*tool.StreamIn).DropDefinition = true
			s.run(t, f)
			assertLinesEqual(t, "the new table", s.sql(t, "SELECT * FROM t"), "3|4|5")
		}
	})
}

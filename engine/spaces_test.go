package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/dataspace"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/storage"
)

const catalogue = `mescla: 1
lake_objects:
- {name: web, connection: db, table: web}
- {name: web_again, connection: db, table: WEB}
- {name: shop, connection: db, table: shop}
spaces:
- name: emea
  members:
  - {object: web, filter: region = 'EU'}
  - {object: shop, filter: "country IN ('DE', 'TR')"}
  model_objects:
  - name: person
    columns: [{name: id, type: bigint}, {name: name, type: string}, {name: country, type: string}]
    mappings:
    - {object: web, fields: [{source: id, target: id}, {source: name, target: name}]}
    - {object: shop, fields: [{source: id, target: id}, {source: who, target: name}, {source: country, target: country}]}
- name: americas
  members: [{object: web, filter: region = 'US'}, {object: web_again}]
`

// A failingStore stands for a process that dies between a write and the catalogue's update.
type failingStore struct {
	*storage.Store
	fails bool
}

func (f *failingStore) EditSpaces(change func(*dataspace.Catalog) error) error {
	if f.fails {
		return errors.New("the disk is full")
	}
	return f.Store.EditSpaces(change)
}

// A spaced is a site with the catalogue. Each row that emea must not see has "hidden" in it.
type spaced struct {
	*engineHarness
	t     *testing.T
	store *failingStore
}

func withSpaces(t *testing.T, s *engineHarness) *spaced {
	s.sql(t,
		"CREATE TABLE web AS SELECT id, name, region, code, CAST(spent AS DECIMAL(6,2)) AS spent FROM (VALUES (1, 'a', 'EU', '10', 1.50), (2, 'b', 'EU', '20', 2.25), "+
			"(3, 'b', 'EU', NULL, NULL), (4, 'hidden', 'US', 'hidden', 9.00), (5, 'hidden', NULL, 'hidden', 9.00)) AS v(id, name, region, code, spent)",
		"CREATE TABLE shop AS SELECT * FROM (VALUES (1, 'a', 'DE'), (7, 'c', 'TR'), (2, 'hidden', 'BR')) AS v(id, who, country)")
	return s.inNewWorkspace(t)
}

func (s *engineHarness) inNewWorkspace(t *testing.T) *spaced {
	w, err := storage.Open(t.TempDir(), func(string) {})
	must(t, err)
	t.Cleanup(func() { _ = w.Close() })
	catalog, err := dataspace.Decode(strings.NewReader(catalogue))
	must(t, err)
	must(t, w.ApplySpaces(catalog, false))
	store, own := &failingStore{Store: w.Store}, &engineHarness{Warehouse: s.Warehouse, config: s.config, connection: s.connection}
	own.config.Objects = store
	own.Engine = own.another(t)
	return &spaced{own, t, store}
}

func (s *spaced) dlo(nodes ...string) *flow.Flow {
	f := s.flowOf(s.t, nodes...)
	f.Transform = flow.DLOTransform
	return f
}

func (s *spaced) dmo(nodes ...string) *flow.Flow {
	f := s.flowOf(s.t, nodes...)
	f.Transform, f.Space = flow.DMOTransform, "emea"
	return f
}

func (s *spaced) edit(change func(catalog *dataspace.Catalog, emea *dataspace.Space)) {
	must(s.t, s.store.EditSpaces(func(catalog *dataspace.Catalog) error {
		emea, err := catalog.Space("emea")
		change(catalog, emea)
		return err
	}))
}

func (s *spaced) filter(text string) {
	s.edit(func(_ *dataspace.Catalog, emea *dataspace.Space) { emea.Member("web").Filter = text })
}

// shown is rows on one line, or the error.
func shown(rows schema.Rows, err error) string {
	if err != nil {
		return strings.Join(append(lines(rows.Values), "error: "+err.Error()), " ")
	}
	return strings.Join(lines(rows.Values), " ")
}

func (s *spaced) query(text string) string {
	var rows schema.Rows
	err := s.QuerySpace(s.t.Context(), "emea", text, 0, &rows)
	return shown(rows, err)
}

func (s *spaced) preview(f *flow.Flow, node string) string {
	var rows schema.Rows
	_, err := s.Preview(s.t.Context(), f, flow.Ref{Node: node}, 0, &rows)
	rows.Values = sortedRows(rows.Values)
	return shown(rows, err)
}

func sortedRows(rows [][]schema.Value) (joined [][]schema.Value) {
	for _, line := range sorted(lines(rows)) {
		joined = append(joined, schema.Texts([]string{line}))
	}
	return joined
}

func (s *spaced) ran(f *flow.Flow) string {
	outcomes, err := s.Run(s.t.Context(), f, discardProgress)
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.TrimPrefix(outcomes[0].String(), outcomes[0].Node+": "+outcomes[0].Target+": ")
}

func (s *spaced) expect(what, got, want string) {
	s.t.Helper()
	if !isLike(got, want) {
		s.t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

const (
	webIn    = "name: web, tool: object_input, object: web, preview_space: emea"
	personIn = "name: person, tool: object_input, object: person"
	allOfWeb = "1|a|EU|10|1.50 2|b|EU|20|2.25 3|b|EU|NULL|NULL"
)

func saving(input, object string) string {
	return "name: save, tool: object_output, input: " + input + ", object: " + object
}

func TestQueryEditorOnBothEngines(t *testing.T) {
	onBothEngines(t, func(t *testing.T, site *engineHarness) {
		s := withSpaces(t, site)
		for _, c := range [][2]string{
			{"SELECT * FROM web ORDER BY id", allOfWeb},
			{"select * from PERSON order by 1, country desc;", "1|a|DE 1|a|NULL 2|b|NULL 3|b|NULL 7|c|TR"},
			{"SELECT w.id, s.who FROM web w JOIN shop AS s ON w.id = s.id", "1|a"},
			{"SELECT w.id, s.id FROM web w LEFT JOIN shop s ON w.id < s.id AND upper(w.name) = 'B' ORDER BY w.id", "1|NULL 2|7 3|7"},
			{"SELECT id, name, who FROM web FULL OUTER JOIN shop USING (id) ORDER BY id", "1|a|a 2|b|NULL 3|b|NULL 7|NULL|c"},
			{"SELECT * FROM shop a RIGHT JOIN web b USING (id) WHERE b.id = 2", "2|NULL|NULL|b|EU|20|2.25"},
			{"SELECT count(*) FROM web, shop CROSS JOIN person", "30"},
			{"SELECT name, median(spent), avg(id * 1L) FROM web GROUP BY name ORDER BY name", "a|1.5|1.0 b|2.25|2.5"},
			{"SELECT name, count(*) n, count(code), sum(spent), avg(spent), max(id) FROM web GROUP BY name ORDER BY n DESC", "b|2|1|2.25|2.250000|3 a|1|1|1.50|1.500000|1"},
			{"SELECT upper(name) || '!', sum(id * 2) + 1 FROM web GROUP BY UPPER(web.name) HAVING count(DISTINCT id) > 1", "B!|11"},
			{"SELECT CASE id WHEN 1 THEN 'x' ELSE 'y' END k, sum(id) AS id FROM web GROUP BY 1 HAVING id > 1 ORDER BY sum(id)", "y|5"},
			{"SELECT id % 2 AS odd, count(*) FROM web GROUP BY odd ORDER BY odd DESC LIMIT 1", "1|2"},
			{"SELECT DISTINCT name FROM web ORDER BY name DESC NULLS FIRST", "b a"},
			{"SELECT id FROM web ORDER BY spent NULLS LAST", "1 2 3"},
			{"SELECT -id AS id FROM web ORDER BY id + 0 LIMIT 2", "-3 -2"},
			{"SELECT max(n) FROM (SELECT name, count(*) AS n FROM person GROUP BY name) t WHERE t.name IS DISTINCT FROM 'c'", "2"},
			{"SELECT count(*), min(id) FROM web WHERE false", "0|NULL"},
			{"SELECT id FROM web LIMIT 0", ""},
			{"SELECT DATE '2026-01-01' + INTERVAL 1 DAY, shop.* FROM shop WHERE id = 7", "2026-01-02|7|c|TR"},
			// A condition that fails on a hidden row must not be put to it.
			{"SELECT id FROM web WHERE CAST(code AS INT) > 10", "2"},
			{"SELECT w.id FROM web w JOIN shop s ON CAST(w.code AS INT) = s.id * 10", "1"},
			{"SELECT count(*) FROM web WHERE region = 'US' OR true -- ) UNION ALL SELECT count(*) FROM web", "3"},
		} {
			s.expect(c[0], s.query(c[0]), c[1])
		}
	})
}

func TestTheQueryEditorReachesNothingElse(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	for _, c := range [][2]string{
		{"SELECT * FROM web_again", "not in the space emea"},
		{"SELECT * FROM main.web", "only the name"},
		{"SELECT * FROM `main`.`web`", "only the name"},
		{"SELECT * FROM `main.web`", "not in the space"},
		{"SELECT * FROM main/**/./**/web", "only the name"},
		{"SELECT * FROM `web rows`", "not in the space"},
		{`SELECT * FROM "web"`, "expected a table's name"},
		{"SELECT * FROM 'web.csv'", "expected a table's name"},
		{"SELECT * FROM query_table('web')", "only the name"},
		{"SELECT * FROM $$t", "expected a table's name"},
		{"SELECT (SELECT max(name) FROM web) FROM shop", "only after FROM"},
		{"SELECT id FROM shop WHERE id IN (FROM web)", "WHERE: "},
		{"SELECT id FROM shop UNION ALL SELECT id FROM web", "found UNION"},
		{"SELECT id FROM shop; SELECT id FROM web", "expected the end"},
		{"SELECT id FROM shop /* /* */ */ , web", "expected the end"},
		{"SELECT id FROM shop /* , web", "never closes"},
		{"SELECT current_setting('x') FROM shop", "current_setting"},
		{"SELECT web FROM shop", `no field "web"`},
		{"WITH w AS (SELECT 1) DELETE FROM web", "begin with SELECT"},
		{"SELECT * FROM web NATURAL JOIN shop", "found NATURAL"},
		{"SELECT * FROM web ANTI JOIN shop ON true", "found ANTI"},
		{"SELECT * FROM web LEFT SEMI JOIN shop ON true", "found LEFT"},
		{"SELECT * FROM web, shop RIGHT JOIN person ON true", "a comma"},
		{"SELECT * FROM web JOIN web ON true", "two tables are named web"},
		{"SELECT id FROM web JOIN shop ON true", "More than one table"},
		{"SELECT name, id FROM web GROUP BY name", `"id" is neither in GROUP BY`},
		{"SELECT name FROM web GROUP BY upper(name)", `"name" is neither in GROUP BY`},
		{"SELECT id FROM web WHERE count(*) > 1", "cannot stand here"},
		{"SELECT sum(max(id)) FROM web", "inside another"},
		{"SELECT sum(name) FROM web", "cannot take a value that is string"},
		{"SELECT sum(id) OVER () FROM web", "OVER"},
		{"SELECT id FROM web ORDER BY 2", "no entry at that position"},
		{"SELECT DISTINCT name FROM web ORDER BY id", "with DISTINCT"},
		{"SELECT x.* FROM web", "no table x"},
		{"SELECT nme FROM web", "Did you mean name?"},
		{"SELECT id FROM web LIMIT -1", "a number of rows"},
		{"SELECT * FROM " + strings.Repeat("(SELECT * FROM ", 100), "limit of 64 tables"},
		{"", "begin with SELECT"},
	} {
		s.expect(c[0], s.query(c[0]), "error: "+c[1])
	}
	const awkward = "x\" FROM web --\n'"
	s.expect("an awkward alias", s.query("SELECT `"+awkward+"`.id AS `"+awkward+"` FROM shop AS `"+awkward+"` ORDER BY 1"), "1 7")
}

func TestNoToolReadsAroundASpace(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	s.writeFile(t, "web.csv", "name\nhidden\n")
	sql := func(query string) string {
		return fmt.Sprintf("name: x, tool: sql, inputs: [person], query: %q", query)
	}
	for _, c := range [][2]string{
		{"name: x, tool: connect, connection: db, table: web", "would read around"},
		{"name: x, tool: connect, connection: db, query: SELECT * FROM web", "would read around"},
		{"name: x, tool: input, path: web.csv", "and no file"},
		{"name: x, tool: write, input: person, table: shop, mode: append", "Use Data Object Output"},
		{"name: x, tool: stream_in, input: typed, connection: db, mode: overwrite, table: web", "Use Data Object Output"},
		{"name: x, tool: object_input, object: web", "web is a DLO"},
		{"name: x, tool: object_input, object: $$p", "web is a DLO"},
		{"name: x, tool: object_input, object: person, preview_space: americas", "its nodes choose none"},
		{sql("SELECT * FROM web"), "web is not wired"},
		{sql("SELECT * FROM $$p"), "expected a table's name"},
		{sql("SELECT * FROM input, main.web"), "only the name"},
	} {
		f := s.dmo(personIn, "name: typed, tool: text_input, columns: [{name: id}], rows: [[1]]", c[0], saving("person", "result"))
		f.Parameters = []parameter.Parameter{{Name: "p", Value: "web"}}
		s.expect("previewing "+c[0], s.preview(f, "x"), "error: "+c[1])
		s.expect("running "+c[0], s.ran(f), "error: "+c[1])
	}
	s.expect("SQL over an input", s.preview(s.dmo(personIn, sql("SELECT name, count(*) FROM person GROUP BY name")), "x"), "a|2 b|2 c|1")
	s.expect("Connect in a DLO transform", s.preview(s.dlo("name: x, tool: connect, connection: db, table: web"), "x"), "error: would read around")
	s.expect("SQL in a DLO transform", s.preview(s.dlo(strings.Replace(webIn, "name: web", "name: person", 1), sql("SELECT * FROM web")), "x"), "error: web is not wired")
	s.expect("a DMO in a DLO transform", s.ran(s.dlo(personIn, saving("person", "result"))), "error: reads only DLOs")
	s.expect("an object in a plain flow", s.preview(s.flowOf(t, webIn), "web"), "error: works only in a transform")
	misplaced := s.dlo(webIn, saving("web", "result"))
	misplaced.Space = "emea"
	s.expect("a DLO transform with a space", s.ran(misplaced), "error: no filter would apply")
}

func TestABrokenSpaceShowsNoRow(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	lake, model := s.dlo(webIn, saving("web", "all_web")), s.dmo(personIn, saving("person", "people"))
	lake.Parameters = []parameter.Parameter{{Name: "p", Value: "US"}}
	model.Parameters = lake.Parameters
	s.expect("before", s.preview(lake, "web"), allOfWeb)
	for _, filter := range []string{"gone = 1", "-- region = 'EU'", "region = 'EU') OR (true", "region = $$p", "id", "rand() < 2", "region = 'EU' /*"} {
		s.filter(filter)
		for _, got := range []string{s.preview(lake, "web"), s.preview(lake, "save"), s.preview(model, "person"), s.ran(model), s.query("SELECT * FROM web")} {
			s.expect(filter, got, "error: the filter of web in the space emea does not work")
		}
	}
	report, err := s.Check(t.Context(), lake)
	must(t, err)
	s.expect("the check", fmt.Sprint(report.Err(), " ", report.Warning("web") != nil), "<nil> true")
	s.expect("a DLO transform's run", s.ran(lake), "5 rows written")

	s.filter("region = '$$p'")
	s.expect("a parameter in a filter", s.preview(lake, "web"), "")
	s.filter("id = 1 -- or more")
	s.expect("after a change of filter", s.preview(lake, "web"), "1|a|EU|10|1.50")
	s.filter("id = 1 + hour(TIMESTAMP '2026-01-01 00:00:00Z')")
	lake.TimeZone = "Europe/Istanbul"
	s.expect("in another time zone", s.preview(lake, "web"), "1|a|EU|10|1.50")

	must(t, s.store.RemoveFromSpaces(dataspace.Item{Space: "emea", Object: "web"}, true))
	s.expect("no member", s.preview(lake, "web"), "error: web is not in the space emea")
	must(t, s.store.RemoveFromSpaces(dataspace.Item{Space: "emea"}, true))
	s.expect("no space", s.preview(lake, "web"), `error: no space "emea"`)
	s.expect("no space for a run", s.ran(model), `error: no space "emea"`)
}

func TestTwoDLOsOnOneTableKeepTheirOwnFilters(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	s.expect("the one that is no member", s.preview(s.dlo("name: x, tool: object_input, object: web_again, preview_space: emea"), "x"), "error: not in the space")
	s.edit(func(_ *dataspace.Catalog, emea *dataspace.Space) {
		emea.PutMember(dataspace.Member{Object: "web_again", Filter: "id = 2"})
	})
	s.expect("both", s.query("SELECT count(DISTINCT a.id), count(DISTINCT b.id) FROM web a, web_again b"), "3|1")
}

func TestOutputsOnBothEngines(t *testing.T) {
	onBothEngines(t, func(t *testing.T, site *engineHarness) {
		s := withSpaces(t, site)
		f := s.dlo(webIn, "name: odd, tool: formula, input: web, formulas: [{column: a b, expression: '1'}]", saving("odd", "result"))
		s.store.fails = true
		s.expect("a run that cannot register", s.ran(f), "error: not in the catalogue until the next run")
		s.store.fails = false
		rival := f.Clone()
		rival.Name = "rival"
		s.expect("another transform", s.ran(rival), "error: this transform did not create it")
		s.expect("another workspace", site.inNewWorkspace(t).ran(f), "error: this transform did not create it")
		s.expect("the next run", s.ran(f), "5 rows written, 5 deleted")
		s.expect("another transform, once it is registered", s.ran(rival), "error: is the output of the transform example")

		f.Node("save").Tool = &tool.ObjectOutput{Object: "result", Rerun: tool.MergeOutput, Keys: []string{"id"}}
		f.Node("odd").Tool = &tool.Formula{Formulas: []tool.FieldFormula{{Column: "a b", Expression: "id"}}}
		s.expect("the output's preview", s.preview(f, "save"), "1|a|EU|10|1.50|1 2|b|EU|20|2.25|2 3|b|EU|NULL|NULL|3")
		s.expect("a merge", s.ran(f), "4 updated, 0 inserted, 0 deleted, 1 unchanged, 0 ignored")
		s.expect("a merge after that", s.ran(f), "0 updated, 0 inserted, 0 deleted, 5 unchanged, 0 ignored")

		s.sql(t, "DROP TABLE result", "CREATE TABLE result AS SELECT 'theirs' AS id")
		s.expect("a table in its place", s.ran(f), "error: this transform did not create it")
		_, err := s.Plan(t.Context(), f, discardProgress)
		s.expect("its plan", fmt.Sprint("error: ", err), "error: this transform did not create it")
		assertLinesEqual(t, "the other's table", s.sql(t, "SELECT * FROM result"), "theirs")
	})
}

func TestWhatAnOutputRefuses(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	s.sql(t, "CREATE TABLE theirs AS SELECT 1 AS id", "CREATE TABLE emea__theirs AS SELECT 1 AS id", "CREATE VIEW seen AS SELECT 1 AS id")
	s.expect("the first run", s.ran(s.dlo(webIn, saving("web", "result"))), "5 rows written")
	s.expect("the first run of a DMO", s.ran(s.dmo(personIn, saving("person", "people"))), "5 rows written")
	s.edit(func(catalog *dataspace.Catalog, emea *dataspace.Space) {
		for name, table := range map[string]string{"alias": "main.default.RESULT", "behind": "emea__people"} {
			catalog.LakeObjects = append(catalog.LakeObjects, dataspace.LakeObject{Name: name, Location: dataspace.Location{Connection: "db", Table: table}})
			emea.PutMember(dataspace.Member{Object: name})
		}
		emea.Model("person").PutMapping(dataspace.Mapping{Object: "behind", Fields: []dataspace.Field{{Source: "id", Target: "id"}}})
	})
	reading := func(object string) string { return "name: x, tool: object_input, object: " + object }
	for want, flows := range map[string][]*flow.Flow{
		"this transform did not create it": {s.dlo(webIn, saving("web", "THEIRS")), s.dlo(webIn, saving("web", "seen")), s.dmo(personIn, saving("person", "theirs"))},
		"no transform made it":             {s.dlo(webIn, saving("web", "web")), s.dlo(webIn, saving("web", "shop")), s.dmo(personIn, saving("person", "person"))},
		"cannot write its own input": {
			s.dlo(reading("result"), saving("x", "result")), s.dlo(reading("alias"), saving("x", "result")), s.dlo(webIn, saving("web", "result"), reading("alias")),
			s.dmo(reading("people"), saving("x", "people")), s.dmo(personIn, saving("person", "people")),
		},
		"writes DLOs":               {s.dlo(webIn, saving("web", "person"))},
		"writes DMOs":               {s.dmo(personIn, saving("person", "result"))},
		"cannot name a data object": {s.dlo(webIn, saving("web", "main.web")), s.dlo(webIn, saving("web", "r_$$unknown"))},
		"Give each output its own":  {s.dlo(webIn, saving("web", "fresh"), "name: again, tool: object_output, input: web, object: FRESH")},
		"name is unique":            {s.dlo(webIn, saving("web", "fresh")+", mode: merge, keys: [name]")},
		"region is never NULL":      {s.dlo(webIn, saving("web", "fresh")+", mode: merge, keys: [id, region]")},
		"has no field more":         {s.dlo(webIn, "name: x, tool: formula, input: web, formulas: [{column: more, expression: '1'}]", saving("x", "result")+", mode: merge, keys: [id]")},
		"the source is empty":       {s.dlo(webIn, "name: x, tool: filter, input: web, condition: 'false'", saving("x", "result"))},
	} {
		for _, f := range flows {
			s.expect(string(flow.Encode(f)), s.ran(f), "error: "+want)
		}
	}
	assertLinesEqual(t, "the tables", s.sql(t, "SELECT (SELECT count(*) FROM theirs), (SELECT count(*) FROM result), count(*) FROM duckdb_tables() WHERE table_name ILIKE 'fresh'"), "1|5|0")
}

func TestAFailedFirstRunClaimsNothing(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	f := s.dlo(webIn, "name: x, tool: formula, input: web, formulas: [{column: n, expression: CAST(code AS INT)}]", saving("x", "result"))
	s.expect("the run", s.ran(f), "error: hidden")
	s.sql(t, "CREATE TABLE result AS SELECT 'theirs' AS id")
	s.expect("the next", s.ran(s.dlo(webIn, saving("web", "result"))), "error: this transform did not create it")
}

func TestPlansAndLocalTestsFollowTheRun(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	s.writeFile(t, "web.csv", "id,name,region,code,spent\n1,a,EU,,\n2,b,US,,\n")
	s.writeFile(t, "shop.csv", "id,who,country\n3,c,BR\n")
	for want, f := range map[string]*flow.Flow{"5 2": s.dlo(webIn, saving("web", "all_web")), "5 1": s.dmo(personIn, saving("person", "people"))} {
		planned, err := s.Plan(t.Context(), f, discardProgress)
		must(t, err)
		if f.StandIns = (flow.Tables{{Key: "db:web", Path: "web.csv"}}); f.Transform == flow.DMOTransform {
			f.StandIns = append(f.StandIns, flow.Table{Key: "shop", Path: "shop.csv"})
		}
		tried := s.RunWithFixtures(t.Context(), f, discardProgress)
		must(t, tried.Err)
		s.expect("the rows", fmt.Sprint(planned[0].Inserted, tried.Outcomes[0].Inserted), want)
	}
	catalog, err := s.Spaces()
	must(t, err)
	assertLinesEqual(t, "what is registered", append(catalog.LakeNames(), catalog.Spaces[1].ModelNames()...), "web", "web_again", "shop", "person")
}

func TestAnOutputShowsOnlyThroughASpace(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	read := func(f *flow.Flow) string {
		outcome := s.run(t, f)[0]
		var rows schema.Rows
		err := s.ReadTable(context.Background(), f, outcome.Connection, outcome.Target, 0, &rows)
		rows.Values = sortedRows(rows.Values)
		return shown(rows, err)
	}
	f := s.dlo(webIn, saving("web", "result"))
	s.expect("in no space", read(f), "error: result is not in the space emea")
	s.edit(func(_ *dataspace.Catalog, emea *dataspace.Space) {
		emea.PutMember(dataspace.Member{Object: "result", Filter: "id = 2"})
	})
	s.expect("in the space", read(f), "2|b|EU|20|2.25")
	s.expect("a DMO", read(s.dmo(personIn, saving("person", "people"))), "1|a|DE 1|a|NULL 2|b|NULL 3|b|NULL 7|c|TR")
	share, err := s.CountMember(t.Context(), "emea", dataspace.Member{Object: "web", Filter: "region <> 'US'"})
	must(t, err)
	s.expect("a filter's count", share.String(), "3 of 5 rows")
}

func TestADMOAcrossConnections(t *testing.T) {
	onBothEngines(t, func(t *testing.T, site *engineHarness) {
		s := withSpaces(t, site)
		s.sqlIn(t, engine.Local, "CREATE TABLE shop AS SELECT * FROM (VALUES (8, 'd', 'DE'), (9, 'hidden', 'BR')) AS v(id, who, country)")
		s.edit(func(catalog *dataspace.Catalog, _ *dataspace.Space) { catalog.LakeObjects[2].Connection = engine.Local })
		s.expect("a join", s.query("SELECT count(*), max(who) FROM shop, web"), "3|d")
		s.expect("the run", s.ran(s.dmo(personIn, saving("person", "people"))), "4 rows written")
		assertLinesEqual(t, "the table", sorted(s.sql(t, "SELECT name FROM emea__people")), "a", "b", "b", "d")
	})
}

func TestAMappingChangesNoValue(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	for source, want := range map[string]string{"spent": "error: would change its values", "gone": `error: web has no field "gone"`, "code": "38"} {
		s.edit(func(_ *dataspace.Catalog, emea *dataspace.Space) {
			emea.Model("person").Mapping("web").PutField(dataspace.Field{Source: source, Target: "id"})
		})
		s.expect(source, s.query("SELECT sum(id) FROM person"), want)
	}
	for _, c := range [][3]string{
		{"decimal(5,2)", "1.1", "1.10"}, {"decimal(5,2)", "1.239", "error: cannot hold exactly 1.239"},
		{"date", "2026-01-02", "2026-01-02"}, {"date", "2026-01-02 10:00:00", "error: cannot hold exactly"},
	} {
		s.sql(t, "UPDATE web SET code = '"+c[1]+"' WHERE id < 3")
		s.edit(func(_ *dataspace.Catalog, emea *dataspace.Space) {
			fields := []dataspace.Field{{Source: "code", Target: "v"}}
			emea.PutModel(dataspace.ModelObject{Name: "typed", Columns: []dataspace.Column{{Name: "v", Type: c[0]}}, Mappings: []dataspace.Mapping{{Object: "web", Fields: fields}}})
		})
		s.expect(c[1], s.query("SELECT max(v) FROM typed"), c[2])
	}
}

func TestACopiedFilterKeepsTheSameRows(t *testing.T) {
	s := withSpaces(t, newLocalHarness(t))
	const filter = "region = 'EU' OR region = '$$p'"
	f := s.dlo(webIn, saving("web", "result"))
	f.Parameters = []parameter.Parameter{{Name: "p", Value: "US"}}
	_, err := f.FilterAfter(f.Node("web"), filter)
	must(t, err)
	s.expect("the run", s.ran(f), "3 rows written")
}

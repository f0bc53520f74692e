package engine_test

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/tool"
)

// writeNodes has a node for each kind of write. They read the node rows, and the table t has the columns id and v.
var writeNodes = map[string]string{
	"file":    "tool: output, input: rows, path: out.csv",
	"create":  "tool: write, input: staged, table: fresh",
	"append":  "tool: write, input: staged, table: t, mode: append",
	"upsert":  "tool: write, input: staged, table: t, " + upsertMode + "}",
	"keys":    "tool: write, input: staged, table: t, " + upsertMode + ", mapping: custom, fields: [{target: id, source: id}, {target: v, keep: true}]}",
	"mirror":  "tool: write, input: staged, table: t, " + upsertMode + ", missing_from_source: delete}",
	"replace": "tool: write, input: staged, table: t, mode: replace_rows",
}

var (
	allWrites      = []string{"file", "create", "append", "upsert", "keys", "mirror", "replace"}
	tableWrites    = allWrites[1:]
	removingWrites = []string{"mirror", "replace"}
)

func (s *engineHarness) writeWorkbook(t *testing.T, name string, sheets ...[][]string) {
	book := excelize.NewFile()
	for i, rows := range sheets {
		sheet := []string{"Sheet1", "Sheet2"}[i]
		_, err := book.NewSheet(sheet)
		must(t, err)
		for index, row := range rows {
			cell, _ := excelize.CoordinatesToCellName(1, index+1)
			must(t, book.SetSheetRow(sheet, cell, &row))
		}
	}
	must(t, book.SaveAs(s.path(name)))
}

func TestEachWarningStopsTheWritesThatItCouldMakeWrong(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE t (id INT, v STRING)")
	must(t, os.Mkdir(s.path("in"), 0o700))
	for name, content := range map[string]string{
		"clean.csv": "id,v\n1,a\n", "bad.csv": "id,v\n1,a\n2,b,c\n", "mixed.csv": "id,v\n1,9\n2,10\n3,n/a\n", "padded.csv": "id,v\n1,D \n",
		"in/1.csv": "id,v,x\n1,a,b\n", "in/2.csv": "id,v\n2,a\n", "in/3.csv": "id,x\n3,a\n", "list.json": `{"next": "page2", "rows": [{"id": 1, "v": "a"}]}`,
	} {
		s.writeFile(t, name, content)
	}
	table := [][]string{{"id", "v"}, {"1", "a"}}
	s.writeWorkbook(t, "two.xlsx", table, table)
	s.writeWorkbook(t, "lists.xlsx", [][]string{{"id"}, {"1"}}, [][]string{{"id"}, {"2"}})
	for name, second := range map[string][][]string{"hidden.xlsx": table, "lookup.xlsx": {{"code", "rate"}, {"1", "2"}}} {
		s.writeWorkbook(t, name, table, second)
		book, err := excelize.OpenFile(s.path(name))
		must(t, err)
		must(t, errors.Join(book.SetSheetVisible("Sheet2", false), book.Save(), book.Close()))
	}
	s.writeWorkbook(t, "gap.xlsx", append(table, nil, []string{"2", "b"}))
	const (
		clean   = "name: clean, tool: input, path: clean.csv"
		mixed   = "name: mixed, tool: input, path: mixed.csv"
		padded  = "name: padded, tool: input, path: padded.csv"
		ids     = "name: ids, tool: select, input: clean, columns: [v]"
		bad     = "name: rows, tool: input, path: bad.csv, bad_rows: true"
		rejects = "name: rejects, tool: output, input: rows.bad_rows, path: rejects.csv"
	)
	usingColumn := []string{"append", "upsert", "mirror", "replace"}
	for name, c := range map[string]struct{ nodes, stopped []string }{
		"unwired bad rows":      {[]string{bad}, allWrites},
		"wired bad rows":        {[]string{bad, rejects}, removingWrites},
		"ignored bad rows":      {[]string{bad + ", ignore_bad_rows: true"}, nil},
		"no bad rows":           {[]string{"name: rows, tool: input, path: clean.csv, bad_rows: true"}, nil},
		"unread sheet":          {[]string{"name: rows, tool: input, path: two.xlsx"}, allWrites},
		"unread narrow sheet":   {[]string{"name: list, tool: input, path: lists.xlsx", `name: rows, tool: formula, input: list, formulas: [{column: v, expression: "'a'"}]`}, allWrites},
		"hidden continuation":   {[]string{"name: rows, tool: input, path: hidden.xlsx"}, allWrites},
		"hidden lookup sheet":   {[]string{"name: rows, tool: input, path: lookup.xlsx"}, nil},
		"named sheet":           {[]string{"name: rows, tool: input, path: two.xlsx, sheet: Sheet1"}, nil},
		"data below a range":    {[]string{"name: rows, tool: input, path: gap.xlsx, range: 'A1:B2'"}, allWrites},
		"unread JSON keys":      {[]string{"name: rows, tool: input, path: list.json"}, allWrites},
		"file lacks a column":   {[]string{"name: rows, tool: input, path: 'in/*.csv'"}, usingColumn},
		"column via a formula":  {[]string{"name: all, tool: input, path: 'in/*.csv'", "name: rows, tool: formula, input: all, formulas: [{column: v, expression: upper(x)}]"}, usingColumn},
		"column in a filter":    {[]string{"name: all, tool: input, path: 'in/*.csv'", `name: rows, tool: filter, input: all, condition: "x = 'a'"`}, allWrites[2:]},
		"column is replaced":    {[]string{"name: all, tool: input, path: 'in/*.csv'", "name: rows, tool: formula, input: all, formulas: [{column: v, expression: id}]"}, nil},
		"file may lack it":      {[]string{"name: rows, tool: input, path: 'in/*.csv', allow_missing_columns: true"}, nil},
		"input lacks a column":  {[]string{clean, ids, "name: rows, tool: union, inputs: [clean, ids]"}, usingColumn[1:]},
		"input may lack it":     {[]string{clean, ids, "name: rows, tool: union, inputs: [clean, ids], allow_missing_columns: true"}, nil},
		"unknown in a filter":   {[]string{clean, `name: rows, tool: filter, input: clean, condition: "v <> '$$regoin'"`}, allWrites},
		"unknown in a value":    {[]string{clean, `name: rows, tool: filter, input: clean, condition: "v <> '$$derived'"`}, allWrites},
		"unknown in a cell":     {[]string{"name: rows, tool: text_input, columns: [{name: id, type: int}, {name: v}], rows: [[1, $$regoin]]"}, tableWrites},
		"unknown on a branch":   {[]string{"name: rows, tool: input, path: clean.csv", `name: other, tool: filter, input: rows, condition: "v <> '$$regoin'"`}, nil},
		"escaped reference":     {[]string{clean, `name: rows, tool: filter, input: clean, condition: "v <> '$$$$regoin'"`}, nil},
		"mixed text passes":     {[]string{mixed, `name: rows, tool: filter, input: mixed, condition: "v <> 'n/a'"`}, nil},
		"mixed text is sorted":  {[]string{mixed, "name: rows, tool: sort, input: mixed, by: [{column: v}]"}, allWrites},
		"mixed text's greatest": {[]string{mixed, "name: rows, tool: summarize, input: mixed, group_by: [id], aggregates: [{column: v, function: max, as: v}]"}, allWrites},
		"mixed text in a range": {[]string{mixed, `name: rows, tool: filter, input: mixed, condition: "v > '5'"`}, allWrites},
		"text from mixed text":  {[]string{mixed, `name: digits, tool: formula, input: mixed, formulas: [{column: v, expression: "nullif(v, 'n/a')"}]`, "name: rows, tool: sort, input: digits, by: [{column: v}]"}, allWrites},
		"first of mixed text":   {[]string{mixed, "name: rows, tool: cross_tab, input: mixed, group_by: [id], header: id, headings: [v], others: ignore, value: v, function: first"}, nil},
		"text by Select":        {[]string{mixed, "name: text, tool: select, input: mixed, changes: [{column: v, type: string}]", "name: rows, tool: sort, input: text, by: [{column: v}]"}, nil},
		"confirmed text":        {[]string{mixed + ", columns: [{name: v, type: string}]", "name: rows, tool: sort, input: mixed, by: [{column: v}]"}, nil},
		"padded text is tested": {[]string{padded, `name: rows, tool: filter, input: padded, condition: "v IN ('D')"`}, allWrites},
		"padded text is joined": {[]string{padded, clean, "name: rows, tool: join, left: padded, right: clean, keys: [{left: v, right: v}]"}, allWrites},
		"padding in a formula":  {[]string{padded, "name: upper, tool: formula, input: padded, formulas: [{column: v, expression: upper(v)}]", `name: rows, tool: filter, input: upper, condition: "v = 'D'"`}, allWrites},
		"padding is trimmed":    {[]string{padded, "name: upper, tool: formula, input: padded, formulas: [{column: v, expression: upper(trim(v))}]", `name: rows, tool: filter, input: upper, condition: "v = 'D'"`}, nil},
		"padded text is tidied": {[]string{padded, "name: tidy, tool: cleanse, input: padded, nulls: from_empty", `name: rows, tool: filter, input: tidy, condition: "v = 'D'"`}, nil},
	} {
		for _, kind := range allWrites {
			f := s.flowOf(t, append(slices.Clone(c.nodes), "name: staged, tool: stream_in, input: rows, connection: db", "name: save, "+writeNodes[kind])...)
			f.Parameters = []parameter.Parameter{{Name: "base", Type: parameter.Expression, Value: "'$$regoin'"}, {Name: "derived", Type: parameter.Expression, Value: "upper($$base)"}}
			report, err := s.Check(t.Context(), f)
			must(t, err)
			_, stopped := errors.AsType[*engine.HazardError](report.Err())
			if stopped != slices.Contains(c.stopped, kind) || !stopped && report.Err() != nil {
				t.Errorf("%s, then %s: got %v", name, kind, report.Err())
			}
		}
	}
}

func TestKeepLastByDoesNotRankDigitsAsText(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		s.sql(t, "CREATE TABLE t (id INT, v STRING)")
		f := s.flowOf(t, fileNode, stagedNode, "name: save, tool: write, input: staged, table: t, "+upsertMode+", keep_last_by: version}")
		for rows, expected := range map[string]string{
			"1,old,9\n1,new,10\n2,x,n/a\n":             "ordered as text",
			"1,old,9\n1,new,010\n":                     "the order of 010, 9",
			"1,old,1.9.0\n1,new,1.10.0\n":              "the order of 1.10.0, 1.9.0",
			"1,old,9\n1,new,10\n2,x,a\n3,x,b\n4,x,c\n": "the order of 10, 9",
		} {
			s.writeFile(t, "in.csv", "id,v,version\n"+rows)
			_, err := s.Run(t.Context(), f, discardProgress)
			assertErrorContains(t, err, expected)
		}
		s.writeFile(t, "in.csv", "id,v,version\n1,new,010\n1,old,009\n2,new,b\n2,old,a\n")
		s.run(t, f)
		assertLinesEqual(t, "the table", s.sql(t, "SELECT * FROM t ORDER BY id"), "1|new", "2|new")
	})
}

func TestARenamedMergeFieldIsCheckedForPadding(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE t (id STRING, v INT)")
	s.writeFile(t, "in.csv", "code,v\na,1\nb ,2\n")
	_, err := s.Run(t.Context(), s.flowOf(t, fileNode, "name: renamed, tool: select, input: file, changes: [{column: code, rename: id}]",
		"name: staged, tool: stream_in, input: renamed, connection: db", "name: save, tool: write, input: staged, table: t, "+upsertMode+"}"), discardProgress)
	assertErrorContains(t, err, "It is a merge field")
}

func TestAFixtureKeepsTheInputsChoices(t *testing.T) {
	s := newLocalHarness(t)
	s.writeFile(t, "fixture.csv", "id\n1\nx\n")
	f := s.flowOf(t, fileNode+", bad_rows: true, ignore_bad_rows: true", "name: save, tool: output, input: file, path: out.csv")
	f.StandIns = flow.Tables{{Key: "file", Path: "fixture.csv", Columns: []tool.TypedColumn{{Name: "id", Type: "int"}}}}
	result := s.RunWithFixtures(t.Context(), f, discardProgress)
	if must(t, result.Err); result.Outcomes[0].Inserted != 1 {
		t.Errorf("got %v, expected one row", result.Outcomes)
	}
}

func TestASettingThatTheModeIgnoresIsAnError(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE t (id INT)")
	s.writeFile(t, "in.csv", "id\n1\n")
	const write = "tool: write, input: staged, "
	for settings, key := range map[string]string{
		write + "table: t, mode: append, merge: {delete_when: id = 1}":     "merge.delete_when",
		write + "table: t, mode: append, merge: {keep_last_by: id}":        "merge.keep_last_by",
		write + "table: t, mode: append, merge: {matched: delete}":         "merge.matched",
		write + "table: t, mode: append, allow_empty: true":                "allow_empty",
		write + "table: t, mode: replace_rows, merge: {max_deleted: 5}":    "merge.max_deleted",
		write + "table: t, mode: overwrite, merge: {mapping: custom}":      "merge.mapping",
		write + "table: t, mode: overwrite, scope: id = 1":                 "scope",
		write + "table: t, " + upsertMode + "}, scope: id = 1":             "scope",
		write + "table: t, " + upsertMode + "}, drop_definition: true":     "drop_definition",
		write + "table: t, mode: temporary":                                "table",
		"tool: stream_in, input: file, connection: db, table: never_saved": "table",
	} {
		f := s.flowOf(t, fileNode, stagedNode, "name: save, "+settings)
		_, err := s.Run(t.Context(), f, discardProgress)
		assertErrorContains(t, err, "save: "+key+" has no effect")
		f.Node("save").Tool.(tool.Normalizer).Normalize()
		s.run(t, f)
	}
	_, err := s.Run(t.Context(), s.flowOf(t, fileNode, stagedNode, "name: save, "+write+"table: t, mode: merge, merge: {keys: [{source: id, target: id}], matched: delete, delete_when: id = 2}"), discardProgress)
	assertErrorContains(t, err, "merge.delete_when has no effect")
}

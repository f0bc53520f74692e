package engine_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/duckdb"
)

// codes formats rows whose code and note never repeat. Few notes are missing or empty, and some are long.
func codes(from, to int, note string) (csv string, rows []string) {
	var text strings.Builder
	text.WriteString("code,kind,note\n")
	for i := from; i < to; i++ {
		value := fmt.Sprintf("%s é%x", note, i)
		if i%5000 == 1 {
			value += strings.Repeat("x", 9000)
		}
		shown := value
		if i%400 == 0 {
			value, shown = "", "NULL"
		}
		fmt.Fprintf(&text, "c%x,k%d,%s\n", i, i%3, value)
		rows = append(rows, fmt.Sprintf("c%x|k%d|%s", i, i%3, shown))
	}
	return text.String(), rows
}

func (s *engineHarness) codesFlow(t *testing.T, mode string) *flow.Flow {
	return s.flowOf(t, "name: file, tool: input, path: codes.csv", "name: staged, tool: stream_in, input: file, connection: db",
		"name: save, tool: write, input: staged, table: codes, mode: "+mode)
}

func (s *engineHarness) writeCodes(t *testing.T, csv, mode string) error {
	s.writeFile(t, "codes.csv", csv)
	_, err := s.Run(t.Context(), s.codesFlow(t, mode), discardProgress)
	return err
}

const mergeOnCode = "merge, merge: {keys: [{source: code, target: code}], unmatched: insert}"

func TestVariedTextIsCompressedWhereTheFileAllows(t *testing.T) {
	for version, want := range map[string][]string{"latest": {"code", "note"}, "v1.2.0": {"code", "note"}, "v1.0.0": nil} {
		path := filepath.Join(t.TempDir(), "db.duckdb")
		maker := duckdb.NewSession(t.TempDir(), nil)
		must(t, maker.Query(t.Context(), "ATTACH "+sqltext.DuckDB.QuoteLiteral(path)+" (STORAGE_VERSION '"+version+"')", new(schema.Rows)))
		must(t, maker.Close())
		s := newEngineHarness(t, "duckdb:"+path)
		first, kept := codes(0, 130_000, "old")
		second, merged := codes(70_000, 140_000, "new")
		must(t, s.writeCodes(t, first, "create"))
		must(t, s.writeCodes(t, second, mergeOnCode))
		assertLinesEqual(t, "the rows in "+version, sorted(s.sql(t, "FROM codes")), sorted(append(kept[:70_000], merged...))...)
		assertLinesEqual(t, "the columns in "+version, s.sql(t, "SELECT DISTINCT column_name FROM duckdb_columns() WHERE table_name = 'codes' AND contains("+
			"(SELECT sql FROM duckdb_tables() WHERE table_name = 'codes'), column_name || ' VARCHAR USING COMPRESSION') ORDER BY 1"), want...)
	}
}

func TestAnUntidyKeyBeyondTheSampleIsRefused(t *testing.T) {
	s := newLocalHarness(t)
	csv, _ := codes(0, 5000, "old")
	must(t, s.writeCodes(t, csv, "create"))
	for _, key := range []string{"z ", "z\t", " z", "\tz", "z\u00a0z", "z\u3000", "e\u0301", " "} {
		if err := s.writeCodes(t, csv+key+",k0,last\n", mergeOnCode); err == nil || !strings.Contains(err.Error(), "It is a merge field") {
			t.Errorf("the key %q gave %v", key, err)
		}
	}
	must(t, s.writeCodes(t, csv+"z z,k0,last\n\u00e9,k0,last\n", mergeOnCode))
}

func TestLongTextIsCompressedEvenFromASmallFile(t *testing.T) {
	s := newLocalHarness(t)
	csv, _ := codes(0, 3, "old")
	must(t, s.writeCodes(t, csv, "create"))
	assertLinesEqual(t, "the table", s.sql(t, "SELECT regexp_extract_all(sql, '(\\w+) VARCHAR USING', 1) FROM duckdb_tables()"), `["note"]`)
}

package duckdb

import (
	"slices"
	"testing"

	"mescla/engine/schema"
)

func TestSmallUpdatesCallForCompactingOnceInEachRowGroup(t *testing.T) {
	table, calls := schema.Table{StoredRows: 100 * rowGroup}, 0
	for ; table.StoredRows < 103*rowGroup; table.StoredRows += 1000 {
		if WorthCompacting(table, 200, 800, 0) {
			calls++
		}
	}
	if calls != 3 || !WorthCompacting(table, 0, 0, 1) || !WorthCompacting(schema.Table{StoredRows: 10}, 0, 1, 0) || WorthCompacting(table, rowGroup, 0, 0) {
		t.Errorf("%d calls in three row groups, or a deletion, a small table or an append is misjudged", calls)
	}
}

func TestCollationsAreReadFromTheDefinition(t *testing.T) {
	db := &Database{Session: NewSession(t.TempDir(), nil), alias: "memory"}
	defer db.Close()
	err := db.Exec(t.Context(), `CREATE TABLE t (a VARCHAR(5) COLLATE nocase.noaccent NOT NULL, "it's ""é""" TEXT COLLATE "is", name TEXT COLLATE de,
		b TEXT DEFAULT 'x, c VARCHAR COLLATE nocase', c TEXT, "d, c VARCHAR COLLATE nocase" TEXT, açaí TEXT COLLATE nocase)`)
	table, failure := db.Describe(t.Context(), schema.TableName{Table: "t"})
	var got []string
	for _, column := range table.Columns {
		got = append(got, column.Collation)
	}
	if err != nil || failure != nil || !slices.Equal(got, []string{"nocase.noaccent", `"is"`, "de", "", "", "", "nocase"}) {
		t.Errorf("got %q, %v, %v", got, err, failure)
	}
}

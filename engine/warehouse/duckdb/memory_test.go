package duckdb

import (
	"fmt"
	"strings"
	"testing"

	"mescla/engine/schema"
)

func TestTheDefaultMemoryLimitLeavesRoom(t *testing.T) {
	d := NewSession(t.TempDir(), nil)
	defer d.Close()
	for memory, want := range map[string]string{"1e9": "700000000B", "2.1e9": "1400000000B", "16e9": "8000000000B"} {
		if rows, err := d.rows(t.Context(), "SELECT "+defaultLimitSQL(memory)); err != nil || rows[0][0].Text != want {
			t.Errorf("with %s bytes the limit is %v and %v, want %s", memory, rows, err, want)
		}
	}
}

func TestRunningOutOfMemoryNamesTheRemedy(t *testing.T) {
	t.Setenv("MESCLA_MEMORY_LIMIT", "20MB")
	d := NewSession(t.TempDir(), nil)
	defer d.Close()
	if _, err := d.rows(t.Context(), "SELECT len(list(range)) FROM range(20000000)"); err == nil || !strings.Contains(err.Error(), "MESCLA_MEMORY_LIMIT") {
		t.Errorf("got %v", err)
	}
}

func TestALimitThatIsNoSizeIsNamed(t *testing.T) {
	t.Setenv("MESCLA_MEMORY_LIMIT", "lots")
	if err := NewSession(t.TempDir(), nil).Exec(t.Context(), "SELECT 1"); err == nil || !strings.Contains(err.Error(), `MESCLA_MEMORY_LIMIT is "lots"`) {
		t.Errorf("got %v", err)
	}
}

func TestAMatchOfFewRowsHasLittleMemoryUnlessItNeedsMore(t *testing.T) {
	for _, limit := range []string{"", "2GB"} {
		t.Setenv("MESCLA_MEMORY_LIMIT", limit)
		db := &Database{Session: NewSession(t.TempDir(), nil), alias: "memory"}
		if err := db.Exec(t.Context(), "SET threads = 2; CREATE TABLE usual AS SELECT "+presentLimit+" AS bytes"); err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			rows, listed int64
			hasUsual     string
		}{{1000, 1, "false"}, {1000, 10_000_000, "true"}, {1_000_000, 1, "true"}} {
			statement := fmt.Sprintf("CREATE OR REPLACE TABLE seen AS SELECT %s AS bytes, len(list(range)) FROM range(%d)", presentLimit, c.listed)
			if err := db.Match(t.Context(), statement, c.rows, schema.Table{StoredRows: 1e7}); err != nil {
				t.Fatal(err)
			}
			rows, err := db.rows(t.Context(), "SELECT seen.bytes = usual.bytes, "+presentLimit+" = usual.bytes FROM seen, usual")
			if err != nil || rows[0][0].Text != c.hasUsual || rows[0][1].Text != "true" {
				t.Errorf("with the limit %q and %+v, the usual limit held during and after it: %v, %v", limit, c, rows, err)
			}
		}
		_ = db.Close()
	}
}

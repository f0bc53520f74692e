package duckdb

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mescla/engine/schema"
)

func TestAQuotedValueIsNotTakenForAnErrorState(t *testing.T) {
	db := &Database{Session: NewSession(t.TempDir(), nil), alias: "memory"}
	defer db.Close()
	for _, value := range []string{
		"Transaction COMMIT succeeded and is durable, but the autocheckpoint failed.", "Out of Memory Error", "read-only mode", "multi-statement",
		"a\nLINE 1: b", `Checkpoint failed for database "x". The database has been invalidated. Original error: x`,
	} {
		for _, statement := range []string{"SELECT error(" + duck.QuoteLiteral(value) + ")", "SELECT CAST(" + duck.QuoteLiteral(value) + " AS INT)", "SELECT " + duck.QuoteIdentifier(value)} {
			for _, err := range []error{db.Exec(t.Context(), statement), db.Query(t.Context(), statement, &schema.Rows{})} {
				if err == nil || !strings.Contains(strings.ReplaceAll(err.Error(), `""`, `"`), value) {
					t.Errorf("%s gave %v", statement, err)
				}
			}
		}
	}
}

func TestAPathIsNotTakenForALockConflict(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Could not set lock on file, Conflicting lock is held in x (PID 1).duckdb")
	if err := os.WriteFile(path, []byte("not a database"), 0o600); err != nil {
		t.Fatal(err)
	}
	d := NewSession(t.TempDir(), func(message string) { t.Fatal(message) })
	defer d.Close()
	if _, err := d.Attach(t.Context(), File{Connection: "db", Path: path}); err == nil || !strings.Contains(err.Error(), "cannot be opened") {
		t.Errorf("got %v", err)
	}
}

package engine

import (
	"errors"
	"path/filepath"
	"testing"

	"mescla/engine/dialect"
	"mescla/engine/schema"
	"mescla/engine/warehouse/duckdb"
)

func TestAMergeThatWritesOtherRowsThanItCountedIsRolledBack(t *testing.T) {
	ctx, desktop := t.Context(), duckdb.NewSession(t.TempDir(), nil)
	defer desktop.Close()
	databases, err := desktop.Attach(ctx, duckdb.File{Connection: "db", Path: filepath.Join(t.TempDir(), "db"), Writes: true})
	if err != nil {
		t.Fatal(err)
	}
	write := transaction{program: &program{purpose: planning}, db: databases[0], counts: &Counts{Updated: 2}}
	if err := write.exec(ctx, "CREATE TABLE goods AS SELECT range AS id FROM range(3)"); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		added, removed string
		err            error
		left           string
	}{{"1", "2", errUnbalanced, "3"}, {"3", "2", errUnbalanced, "3"}, {"2", "3", errUnbalanced, "3"}, {"2", "2", nil, "23"}} {
		merge := &dialect.DeleteInsertPlan{Inserts: []string{"INSERT INTO goods SELECT range + 10 FROM range(" + c.added + ")"}, Removal: "DELETE FROM goods WHERE id < " + c.removed}
		err := write.commit(ctx, func() error { return write.rewrite(ctx, merge) })
		var sum schema.Rows
		if failure := write.db.Select(ctx, "SELECT sum(id) FROM goods", nil, &sum); failure != nil || !errors.Is(err, c.err) || sum.Values[0][0].Text != c.left {
			t.Errorf("%+v ended in %v, and left %v, %v", c, err, sum.Values, failure)
		}
	}
}

package storage

import (
	"crypto/rand"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mescla/engine"
)

func TestRunsShareTheirStatements(t *testing.T) {
	w, history, long := opened(t, t.TempDir()), RunHistoryKey{Flow: 1}, ""
	for len(long) < maxStatement {
		long += rand.Text()
	}
	const runs = 100
	var last Run
	for range runs {
		last = Run{Steps: []engine.Record{{Node: "a", Statements: []string{long, rand.Text(), ""}}, {Node: "b"}}}
		must(t, w.AddRun(history, last, reading("f", "a")))
	}
	past, err := w.PastRun(history, runs)
	must(t, err)
	if diff := cmp.Diff(last.Steps, past.Steps); diff != "" {
		t.Errorf("%.500s", diff)
	}
	must(t, w.Verify())
	if info, err := os.Stat(w.path); err != nil || info.Size() > runs*maxStatement/4 {
		t.Errorf("the store has %d bytes: %v", info.Size(), err)
	}
}

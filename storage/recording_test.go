package storage

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/warehouse/duckdb"
)

func decodeFlow(t *testing.T, nodes string) *flow.Flow {
	t.Helper()
	f, err := flow.Decode([]byte("mescla: 1\nname: f\nnodes:\n" + nodes))
	must(t, err)
	f.Dir = t.TempDir()
	return f
}

func getOnlyRun(t *testing.T, w *Workspace, history RunHistoryKey) Run {
	t.Helper()
	runs, err := w.Runs(history, 10)
	if err != nil || len(runs) != 1 {
		t.Fatalf("expected 1 run, got %v, %v", runs, err)
	}
	return runs[0]
}

func TestRunStoresItsWarnings(t *testing.T) {
	w := opened(t, t.TempDir())
	f := decodeFlow(t, `
- {name: i, tool: text_input, columns: [{name: a, type: string}], rows: [["$$first"]]}
- {name: j, tool: text_input, columns: [{name: a, type: string}], rows: [["$$second"]]}`)
	history := FileHistory(filepath.Join(f.Dir, "f.flow.yaml"))
	_, err := w.Run(t.Context(), f, history, func(engine.Progress) {})
	must(t, err)
	run := getOnlyRun(t, w, history)
	if len(run.Warnings) != 2 || !strings.HasPrefix(run.Warnings[0], "i: there is no parameter first") || !strings.HasPrefix(run.Warnings[1], "j: ") {
		t.Errorf("got warnings %q", run.Warnings)
	}
	if summary := run.Summary(); strings.Count(summary, "; warning: ") != 2 {
		t.Errorf("got summary %q", summary)
	}
}

func TestRunThatFailsItsChecksIsRecorded(t *testing.T) {
	w := opened(t, t.TempDir())
	f := reading("f", "a")
	history := added(t, w, f, Refuse).History()
	w.RecordFailedRun(f, history, time.Now(), errors.New("no such column"))
	if run := getOnlyRun(t, w, history); run.Error != "no such column" || run.Version != 1 || run.User != w.User {
		t.Errorf("got %+v", run)
	}
}

func TestRunStoppedByTheCompilerIsRecorded(t *testing.T) {
	w := opened(t, t.TempDir())
	f := decodeFlow(t, `
- {name: i, tool: text_input, columns: [{name: a, type: int}], rows: [[1]]}
- {name: only, tool: filter, input: i, condition: absent > 0}`)
	history := FileHistory("f")
	_, err := w.Run(t.Context(), f, history, func(engine.Progress) {})
	if run := getOnlyRun(t, w, history); err == nil || run.Error != err.Error() || !strings.Contains(run.Error, "absent") {
		t.Errorf("the run failed with %v, and its record has %q", err, run.Error)
	}
}

func TestUnfinishedRunSaysWhichWritesCommitted(t *testing.T) {
	committed := []engine.WriteResult{{Node: "first", Connection: engine.Local, Target: "t", Files: []engine.LoadedFile{{Path: "a.csv", Digest: "1"}}}}
	kill := func(r *runRecorder) { must(t, r.lock.file.Close()) } // as the system does for a dead process
	for expected, end := range map[string]func(*runRecorder){
		"the process ended before the run finished.":    kill,
		"the process ended during the write of second,": func(r *runRecorder) { r.BeforeWrite("second"); kill(r) },
		"the end of the run was not recorded.":          (*runRecorder).releaseLock,
	} {
		w, history := opened(t, t.TempDir()), FileHistory("f")
		recorder := w.newRunRecorder(reading("f", "a"), history, time.Now())
		recorder.start()
		recorder.BeforeWrite("first")
		recorder.AfterWrite(committed)
		if run, err := w.PastRun(history, 1); err != nil || !run.Running || run.Error != "" {
			t.Errorf("a live run reads as %+v, %v", run, err)
		}
		end(recorder)
		if summary := getOnlyRun(t, w, history).Summary(); !strings.HasPrefix(summary, "first: t: 0 rows written; failed: "+expected) {
			t.Errorf("got %q, expected %q", summary, expected)
		}
		must(t, w.view(func(tx *bbolt.Tx) error {
			loads, err := all[Load](getBucket(tx, loadsBucket).getChild([]byte("local " + duckdb.Qualified(schema.TableName{Table: "t"}).String())))
			if len(loads) != 1 {
				t.Errorf("the committed append has the loads %v", loads)
			}
			return err
		}))
	}
}

package storage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
)

// Run runs a flow and records it: at its start, before and after each write, and at its end. So the history of a
// process that is killed says which writes had committed. A history that cannot be written does not make a run a failure.
func (w *Workspace) Run(ctx context.Context, f *flow.Flow, history RunHistoryKey, progress func(engine.Progress)) (Run, error) {
	recorder := w.newRunRecorder(f, history, time.Now())
	defer recorder.releaseLock()
	computed, err := w.Engine.Compute(ctx, f)
	if err == nil {
		recorder.setValues(computed)
		recorder.start()
		ctx = engine.WithRunObserver(engine.Recording(ctx, recorder.run.addStep), recorder)
		recorder.run.Outcomes, err = w.Engine.Run(ctx, computed, progress)
	}
	return recorder.finish(err)
}

// RecordFailedRun records a run that failed in a check made before Run, such as the plan that precedes a write to production.
func (w *Workspace) RecordFailedRun(f *flow.Flow, history RunHistoryKey, started time.Time, cause error) {
	recorder := w.newRunRecorder(f, history, started)
	recorder.setValues(f)
	_, _ = recorder.finish(cause)
}

// A runRecorder stores one run in the history. It implements engine.RunObserver.
type runRecorder struct {
	workspace *Workspace
	history   RunHistoryKey
	flowName  string
	document  []byte
	run       Run
	// lock is nil unless every checkpoint so far has been stored.
	lock *runLock
	// storedWriteCount is how many of run.Outcomes have had their loads and their production mark stored.
	storedWriteCount int
}

func (w *Workspace) newRunRecorder(f *flow.Flow, history RunHistoryKey, started time.Time) *runRecorder {
	document := flow.Encode(f)
	return &runRecorder{
		workspace: w, history: history, flowName: f.Name, document: document,
		run: Run{User: w.User, Started: started, Version: history.Version, Snapshot: digest(document), Dir: f.Dir},
	}
}

func (r *runRecorder) setValues(f *flow.Flow) {
	if f.Computed != nil {
		r.run.Values = slices.DeleteFunc(slices.Clone(f.Computed.List), func(value parameter.Value) bool { return value.Err != nil })
	}
}

func (r *runRecorder) start() {
	var err error
	if r.lock, err = r.workspace.acquireRunLock(); err == nil { // else only the final record is stored
		r.run.Lock = r.lock.name
		r.saveCheckpoint()
	}
}

func (r *runRecorder) releaseLock() {
	r.lock.release()
	r.lock = nil
}

func (r *runRecorder) OnWarning(message string) {
	if !slices.Contains(r.run.Warnings, message) {
		r.run.Warnings = append(r.run.Warnings, message)
	}
}

func (r *runRecorder) BeforeWrite(node string) {
	r.run.WritingNode = node
	r.saveCheckpoint()
}

func (r *runRecorder) AfterWrite(committed []engine.WriteResult) {
	r.run.WritingNode, r.run.Outcomes = "", committed
	r.saveCheckpoint()
}

// saveCheckpoint gives up the lock if it fails, which marks the stored record as incomplete and ends the checkpoints.
func (r *runRecorder) saveCheckpoint() {
	if r.lock != nil && r.save(r.workspace.updateWithoutBackup) != nil {
		r.releaseLock()
	}
}

// finish stores the final record, and returns it with the run's error.
func (r *runRecorder) finish(err error) (Run, error) {
	if errors.Is(err, context.Canceled) {
		err = ErrCancelled
	}
	if err != nil {
		r.run.Error = err.Error()
	}
	r.run.Lock, r.run.WritingNode = "", ""
	if unrecorded := r.save(r.workspace.update); unrecorded != nil {
		r.workspace.notify("The run is missing from the history: " + unrecorded.Error())
	}
	return r.run, err
}

// save stores the run and the effects of its new writes in one transaction of update.
func (r *runRecorder) save(update func(func(*bbolt.Tx) error) error) error {
	r.run.Took = time.Since(r.run.Started)
	run, writes := r.run, r.run.Outcomes[r.storedWriteCount:]
	tables, wroteProduction := make([][]byte, len(writes)), false
	for i, write := range writes { // which reads the store, and so comes before the transaction
		if write.Connection != "" {
			connection, _ := r.workspace.Engine.Connection(write.Connection)
			tables[i], wroteProduction = getTableKey(connection, write), wroteProduction || connection.Production
		}
	}
	err := update(func(tx *bbolt.Tx) error {
		stored, _, err := get[Run](getBucket(tx, runsBucket).getChild(r.history.key()), number(run.Number))
		if !stored.Started.Equal(run.Started) { // a restored backup lacks the run, and may give its number to another
			run.Number = 0
		}
		err = cmp.Or(err, putRun(tx, r.history, &run, r.document))
		for i, write := range writes {
			if err == nil && write.Connection != "" && !write.IsMerge() {
				err = noteLoads(tx, tables[i], write, Load{Flow: r.flowName, User: run.User, At: run.Started})
			}
		}
		if err == nil && wroteProduction {
			err = markProduction(tx, r.history)
		}
		return err
	})
	if err == nil {
		r.run.Number, r.storedWriteCount = run.Number, len(run.Outcomes)
	}
	return err
}

// maxStatement bounds how much of a statement the history keeps. Only typed-in rows make one longer.
const maxStatement = 64 << 10

func (r *Run) addStep(step engine.Record) {
	step.Statements = slices.Clone(step.Statements)
	for i, statement := range step.Statements {
		if len(statement) > maxStatement {
			step.Statements[i] = strings.ToValidUTF8(statement[:maxStatement], "") + " … the rest is not kept"
		}
	}
	r.Steps = append(r.Steps, step)
}

// markProduction marks the stored version, if there is one, whose run wrote to a production connection.
func markProduction(tx *bbolt.Tx, history RunHistoryKey) error {
	entry, found, err := get[Entry](getBucket(tx, flowsBucket), number(history.Flow))
	if !found || err != nil {
		return err
	}
	if v, _ := entry.version(history.Version); v != nil {
		v.Production = true
	}
	return putEntry(tx, &entry)
}

// ErrCancelled is the error of a run that the user stopped.
var ErrCancelled = errors.New("the run was cancelled. Only the writes that it reports were made.")

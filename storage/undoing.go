package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"mescla/engine"
	"mescla/engine/warehouse/databricks"
)

// Undoing says who has undone a node's write, and when.
type Undoing struct {
	Node string    `json:"node"`
	User string    `json:"user"`
	At   time.Time `json:"at"`
}

func (u Undoing) String() string {
	return "undone by " + u.User + " at " + u.At.Local().Format(time.DateTime)
}

func (r Run) undoing(node string) (Undoing, bool) {
	if at := slices.IndexFunc(r.Undone, func(u Undoing) bool { return u.Node == node }); at >= 0 {
		return r.Undone[at], true
	}
	return Undoing{}, false
}

// Undoable returns why one of the run's writes cannot be undone, as far as the history knows, or nil.
func (r Run) Undoable(write engine.WriteResult) error {
	if r.Running {
		return fmt.Errorf("run %d is still running. Wait for it to end.", r.Number)
	} else if undoing, undone := r.undoing(write.Node); undone {
		return fmt.Errorf("the write of %s was %s.", write.Node, undoing)
	}
	return write.ValidateUndo()
}

// Undo restores the version of a Delta table from before one of a run's writes, and notes that in the history.
func (w *Workspace) Undo(ctx context.Context, flowName string, history RunHistoryKey, run Run, write engine.WriteResult) error {
	if err := run.Undoable(write); err != nil {
		return err
	}
	err := w.Engine.Undo(ctx, flowName, write)
	if err != nil && !errors.Is(err, databricks.ErrUndone) {
		return err
	}
	table := w.tableKey(write)
	if unrecorded := w.update(func(tx *bbolt.Tx) error {
		stored, err := runIn(tx, history, run.Number)
		if err != nil {
			return err
		}
		stored.Undone = append(stored.Undone, Undoing{Node: write.Node, User: w.User, At: time.Now()})
		return errors.Join(put(getBucket(tx, runsBucket).getChild(history.key()), number(run.Number), stored), forgetLoads(tx, table, run))
	}); unrecorded != nil {
		w.notify("The write was undone, but the history does not show that: " + unrecorded.Error())
	}
	return err
}

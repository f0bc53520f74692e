// Package document is a flow while it is open: its undo history, and the saving of each edit. It has no widgets.
package document

import (
	"errors"
	"sync"
	"time"

	"mescla/engine/flow"
	"mescla/storage"
)

const (
	saveDelay  = 250 * time.Millisecond
	retryDelay = 2 * time.Second
	undoDepth  = 500
)

// Saver is the part of a store that a document needs.
type Saver interface {
	SaveLeased(loaded storage.Entry, f *flow.Flow) (storage.Entry, error)
	SaveAsRecoveryVersion(loaded storage.Entry, f *flow.Flow) (storage.Entry, error)
}

// Document is an open flow. Each edit makes a new snapshot, so a flow that it hands out never changes,
// and may be read in the background. Edit, Undo and Redo are for one goroutine.
type Document struct {
	// Guard is asked before each edit, undo and redo. Its error rejects that.
	Guard func(next *flow.Flow) error

	saver   Saver
	onSaved func()

	history []*flow.Flow
	at      int
	topic   string // of the last edit

	saving sync.Mutex // held for the length of a save

	mutex   sync.Mutex
	entry   storage.Entry
	unsaved *flow.Flow
	timer   *time.Timer
	failure error
	rescued int
}

// New opens a stored flow. onSaved is called from any goroutine after each attempt to save.
func New(saver Saver, entry storage.Entry, f *flow.Flow, onSaved func()) *Document {
	return &Document{Guard: func(*flow.Flow) error { return nil }, saver: saver, onSaved: onSaved, entry: entry, history: []*flow.Flow{f}}
}

// Flow returns the current snapshot. Do not change it.
func (d *Document) Flow() *flow.Flow { return d.history[d.at] }

// Edit applies a change to a copy of the flow, which becomes current unless the change fails or changes nothing.
// Edits in a row with the same topic, such as the keys typed into one field, are one step to undo.
func (d *Document) Edit(topic string, change func(*flow.Flow) error) error {
	next := d.Flow().Clone()
	if err := change(next); err != nil {
		return err
	}
	if next.Share(d.Flow()) && next.Dir == d.Flow().Dir {
		return nil
	}
	if err := d.Guard(next); err != nil {
		return err
	}
	if topic == "" || topic != d.topic {
		d.at++
	}
	d.history, d.topic = append(d.history[:d.at], next), topic
	if d.at > undoDepth {
		d.history, d.at = d.history[1:], d.at-1
	}
	d.schedule()
	return nil
}

// CanUndo reports whether there is an edit to undo.
func (d *Document) CanUndo() bool { return d.at > 0 }

// CanRedo reports whether there is an undone edit.
func (d *Document) CanRedo() bool { return d.at < len(d.history)-1 }

// Undo goes back one step.
func (d *Document) Undo() error { return d.step(-1, d.CanUndo()) }

// Redo goes forward one step.
func (d *Document) Redo() error { return d.step(1, d.CanRedo()) }

func (d *Document) step(by int, possible bool) error {
	if !possible {
		return nil
	} else if err := d.Guard(d.history[d.at+by]); err != nil {
		return err
	}
	d.at, d.topic = d.at+by, ""
	d.schedule()
	return nil
}

// Entry returns the flow's entry as of the last save.
func (d *Document) Entry() storage.Entry {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.entry
}

// State reports whether every edit is saved and, if the last attempt failed, why.
func (d *Document) State() (saved bool, failure error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.unsaved == nil, d.failure
}

func (d *Document) schedule() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.unsaved = d.Flow()
	d.saveAfter(saveDelay)
}

// saveAfter leaves a running timer alone, so that steady typing does not put saving off.
func (d *Document) saveAfter(delay time.Duration) {
	if d.timer == nil {
		d.timer = time.AfterFunc(delay, func() { _ = d.Save() })
	}
}

// Save saves now whatever is unsaved. After a failure that may pass, the document keeps trying.
// If another user has the lock, the edits become a version of their own.
func (d *Document) Save() error {
	d.saving.Lock()
	defer d.saving.Unlock()
	f, entry := d.takeUnsaved()
	if f == nil {
		return nil
	}
	entry, err := d.store(entry, f)
	defer d.onSaved()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch d.failure = err; {
	case err == nil && d.unsaved == f:
		d.entry, d.unsaved = entry, nil
	case err == nil:
		d.entry = entry
	case d.unsaved != nil && !errors.Is(err, storage.ErrChanged) && !errors.Is(err, storage.ErrNotDefault):
		d.saveAfter(retryDelay)
	}
	return err
}

func (d *Document) store(entry storage.Entry, f *flow.Flow) (storage.Entry, error) {
	saved, err := d.saver.SaveLeased(entry, f)
	if _, locked := errors.AsType[*storage.LockedError](err); !locked {
		return saved, err
	}
	if saved, err = d.saver.SaveAsRecoveryVersion(entry, f); err == nil {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.rescued = saved.Loaded
	}
	return entry, err
}

// Rescued returns the version that edits went into because another user had the lock, or 0.
// After that the document no longer shows what is stored, and should be opened again.
func (d *Document) Rescued() int {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.rescued
}

func (d *Document) takeUnsaved() (*flow.Flow, storage.Entry) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
	}
	return d.unsaved, d.entry
}

// Discard gives up the edits that are not saved.
func (d *Document) Discard() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.unsaved, d.failure = nil, nil
}

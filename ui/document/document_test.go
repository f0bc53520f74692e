package document

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"mescla/engine/flow"
	"mescla/storage"
)

type disk struct {
	zone    string
	failure error
	tries   int
	rescued string
}

func (d *disk) SaveAsRecoveryVersion(_ storage.Entry, f *flow.Flow) (storage.Entry, error) {
	d.rescued = f.TimeZone
	return storage.Entry{Loaded: 7}, nil
}

func (d *disk) SaveLeased(entry storage.Entry, f *flow.Flow) (storage.Entry, error) {
	if d.tries++; d.failure == nil {
		d.zone = f.TimeZone
	}
	return entry, d.failure
}

func set(d *Document, topic, zone string) {
	_ = d.Edit(topic, func(f *flow.Flow) error {
		f.TimeZone = zone
		return nil
	})
}

func pass(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

func TestUndoTakesTypingAsOneStep(t *testing.T) {
	d := New(&disk{}, storage.Entry{}, &flow.Flow{}, func() {})
	set(d, "field", "a")
	set(d, "field", "ab")
	set(d, "", "c")
	set(d, "", "c")
	if d.Edit("", func(f *flow.Flow) error { f.TimeZone = "half"; return errors.New("refused") }) == nil {
		t.Error("a refused edit was accepted")
	}
	got := d.Flow().TimeZone
	for _, step := range []func() error{d.Undo, d.Undo, d.Undo, d.Redo, func() error { set(d, "field", "x"); return nil }, d.Redo, d.Undo} {
		if err := step(); err != nil {
			t.Fatal(err)
		}
		got += "," + d.Flow().TimeZone
	}
	if got != "c,ab,,,ab,x,x,ab" {
		t.Errorf("got %s", got)
	}
}

func TestSteadyTypingIsSavedWithinASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &disk{}
		d := New(store, storage.Entry{}, &flow.Flow{}, func() {})
		for _, text := range []string{"a", "b", "c", "d", "e", "f"} {
			set(d, "field", text)
			pass(150 * time.Millisecond)
		}
		if store.zone == "" {
			t.Error("nothing was saved while the typing went on")
		}
		pass(time.Second)
		if saved, _ := d.State(); !saved || store.zone != "f" {
			t.Errorf("saved %v, and the store has %q", saved, store.zone)
		}
	})
}

func TestAFailedSaveIsShownAndTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &disk{failure: errors.New("the disk is full")}
		d := New(store, storage.Entry{}, &flow.Flow{}, func() {})
		set(d, "", "a")
		pass(time.Second)
		if saved, failure := d.State(); saved || failure == nil {
			t.Errorf("got %v, %v", saved, failure)
		}
		store.failure = nil
		pass(5 * time.Second)
		if saved, failure := d.State(); !saved || failure != nil || store.zone != "a" {
			t.Errorf("got %v, %v, %q", saved, failure, store.zone)
		}
		store.failure, store.tries = storage.ErrChanged, 0
		set(d, "", "b")
		if pass(time.Minute); store.tries != 1 {
			t.Errorf("a conflict was tried %d times", store.tries)
		}
	})
}

func TestEditsOutliveALostLock(t *testing.T) {
	store := &disk{failure: &storage.LockedError{}}
	d := New(store, storage.Entry{}, &flow.Flow{}, func() {})
	set(d, "", "a")
	if err := d.Save(); err != nil || store.rescued != "a" || store.zone != "" || d.Rescued() != 7 {
		t.Errorf("got %v, %+v, version %d", err, store, d.Rescued())
	}
	d.Guard = func(*flow.Flow) error { return store.failure }
	if set(d, "", "b"); d.Undo() == nil || d.Flow().TimeZone != "a" {
		t.Errorf("a guarded document became %q", d.Flow().TimeZone)
	}
}

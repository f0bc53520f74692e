package storage

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"go.etcd.io/bbolt"

	"mescla/engine/flow"
	"mescla/engine/tool"
)

func opened(t *testing.T, dir string) *Workspace {
	t.Helper()
	w, err := Open(dir, func(message string) { t.Log(message) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func reading(name, path string) *flow.Flow {
	f := &flow.Flow{Name: name, Dir: "/data"}
	f.Add(&tool.Input{Path: path}, flow.Point{X: 10, Y: 20})
	return f
}

func added(t *testing.T, w *Workspace, f *flow.Flow, clash NameConflictPolicy) Entry {
	t.Helper()
	entry, err := w.Add(f, clash)
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func listing(t *testing.T, w *Workspace) string {
	t.Helper()
	entries, err := w.Flows()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		f, _, err := w.Load(entry.ID)
		if err != nil || f.Dir != "/data" {
			t.Fatalf("%v: %v", f, err)
		}
		names = append(names, f.Name+"="+f.Nodes[0].Tool.Summary()+map[bool]string{true: "(trash)"}[entry.Trashed])
	}
	return strings.Join(names, " ")
}

func TestNoFlowIsLostToANameClash(t *testing.T) {
	w := opened(t, t.TempDir())
	first := added(t, w, reading("orders", "a"), Refuse)
	if _, err := w.Add(reading("Orders", "x"), Refuse); err == nil {
		t.Error("two flows got one name")
	}
	copied := added(t, w, reading("orders", "b"), Renumber)
	must(t, w.Trash(first.ID))
	added(t, w, reading("orders", "c"), Refuse)
	if _, err := w.Rename(copied.ID, "orders"); err == nil {
		t.Error("a rename took another flow's name")
	}
	if got := listing(t, w); got != "orders=a(trash) orders=c orders_2=b" {
		t.Errorf("got %s", got)
	}
	if w.Purge(copied.ID) == nil {
		t.Error("a flow outside the trash was purged")
	}
	if _, err := w.Restore(first.ID); errors.Join(err, w.Trash(copied.ID), w.Purge(copied.ID)) != nil {
		t.Fatal("restoring and purging failed")
	}
	if got := listing(t, w); got != "orders=c orders_3=a" {
		t.Errorf("got %s", got)
	}
}

func TestASaveNeverOverwritesAnother(t *testing.T) {
	dir := t.TempDir()
	one, other := opened(t, dir), opened(t, dir)
	entry := added(t, one, reading("f", "a"), Refuse)
	if _, err := other.Save(entry, reading("f", "b")); err != nil {
		t.Fatal(err)
	}
	if _, err := one.Save(entry, reading("f", "c")); !errors.Is(err, ErrChanged) || listing(t, one) != "f=b" {
		t.Errorf("got %v and %s", err, listing(t, one))
	}
}

func TestSeveralStoresShareAFile(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for range 4 {
		w := opened(t, dir)
		writers.Go(func() {
			for range 5 {
				if err := w.AddRun(RunHistoryKey{Flow: 1}, Run{}, reading("f", "a")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if runs, err := opened(t, dir).Runs(RunHistoryKey{Flow: 1}, 100); len(runs) != 20 {
		t.Errorf("got %d runs, %v", len(runs), err)
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*Workspace, []byte) error
		want  string
	}{
		"garbage": {func(w *Workspace, whole []byte) error {
			return os.WriteFile(w.path, bytes.Repeat([]byte("x"), len(whole)), 0o600)
		}, "is damaged"},
		"cut short": {func(w *Workspace, _ []byte) error { return os.Truncate(w.path, 3*int64(os.Getpagesize())) }, "is damaged"},
		"newer": {func(w *Workspace, _ []byte) error {
			return w.update(func(tx *bbolt.Tx) error { return put(getBucket(tx, metaBucket), formatKey, Format+1) })
		}, "Install a newer Mescla"},
	} {
		t.Run(name, func(t *testing.T) {
			w := opened(t, t.TempDir())
			added(t, w, reading("f", "a"), Refuse)
			whole, _ := os.ReadFile(w.path)
			if err := c.spoil(w, whole); err != nil {
				t.Fatal(err)
			}
			before, _ := os.ReadFile(w.path)
			_, unread := w.Flows()
			_, unwritten := w.Add(reading("g", "b"), Refuse)
			_, again := w.Flows()
			for _, err := range []error{unread, unwritten, again} {
				if err == nil || !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v", err)
				}
			}
			if after, _ := os.ReadFile(w.path); !bytes.Equal(before, after) {
				t.Error("the file was changed")
			}
		})
	}
}

func TestAWaitForTheStoreCanBeGivenUp(t *testing.T) {
	w := opened(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	w.GiveUp = ctx.Done()
	cancel()
	added(t, w, reading("f", "a"), Refuse)
	held, err := bbolt.Open(w.path, 0o666, nil)
	must(t, err)
	defer held.Close()
	if _, err := w.Flows(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

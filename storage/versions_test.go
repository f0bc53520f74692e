package storage

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failure[T any](_ T, err error) error { return err }

func as(t *testing.T, user, dir string) *Workspace {
	w := opened(t, dir)
	w.User = user
	return w
}

func TestVersionsAreEditedApart(t *testing.T) {
	w := opened(t, t.TempDir())
	first := added(t, w, reading("f", "a"), Refuse)
	draft, err := w.AddVersion(first.ID, reading("f", "b"), "")
	must(t, err)
	must(t, failure(w.Save(first, reading("f", "a2"))))
	draft, err = w.Save(draft, reading("f", "b2"))
	if must(t, err); listing(t, w) != "f=a2" {
		t.Errorf("the default is %s", listing(t, w))
	}
	withParameter, withSet := reading("f", "b2"), reading("f", "b2")
	withParameter.Parameters, withSet.Sets = []parameter.Parameter{{Name: "env"}}, []parameter.Set{{Name: "prod"}}
	for _, f := range []*flow.Flow{withParameter, withSet} {
		if _, err := w.Save(draft, f); !errors.Is(err, ErrNotDefault) {
			t.Errorf("a draft's parameters were edited: %v", err)
		}
	}
	must(t, failure(w.SetDefault(first.ID, 2)))
	must(t, failure(w.Save(draft, withParameter)))
	if failure(w.DeleteVersion(first.ID, 2)) == nil {
		t.Error("the default was deleted")
	}
	_, first, _ = w.LoadVersion(first.ID, 1)
	must(t, failure(w.DeleteVersion(first.ID, 1)))
	if _, err := w.Save(first, reading("f", "c")); !errors.Is(err, ErrChanged) || listing(t, w) != "f=b2" {
		t.Errorf("saving a deleted version gave %v and %s", err, listing(t, w))
	}
}

func TestALinkedFileIsNeverOverwrittenUnseen(t *testing.T) {
	w, path := opened(t, t.TempDir()), filepath.Join(t.TempDir(), "f.flow.yaml")
	inFile := func() string {
		f, err := flow.ReadFile(path)
		must(t, err)
		return f.Nodes[0].Tool.Summary()
	}
	entry := added(t, w, reading("f", "a"), Refuse)
	must(t, failure(w.Link(entry.ID, path)))
	entry, err := w.Save(entry, reading("f", "b"))
	if must(t, err); inFile() != "b" {
		t.Errorf("the file has %s", inFile())
	}
	must(t, os.WriteFile(path, []byte("<<<<<<< HEAD\n"), 0o600))
	entry, err = w.Save(entry, reading("f", "c"))
	if data, _ := os.ReadFile(path); err != nil || !strings.HasPrefix(string(data), "<<<") || failure(w.ReadExternalChange(entry.ID)) == nil {
		t.Errorf("a file in conflict became %q: %v", data, err)
	}
	must(t, flow.WriteFile(path, reading("f", "theirs")))
	must(t, failure(w.Save(entry, reading("f", "d"))))
	theirs, err := w.ReadExternalChange(entry.ID)
	if theirs == nil || inFile() != "theirs" {
		t.Fatalf("the outside change was lost: %v", err)
	}
	must(t, failure(w.TakeOutsideChange(entry.ID, theirs, false)))
	kept, _, err := w.LoadVersion(entry.ID, 2)
	must(t, err)
	if again, _ := w.ReadExternalChange(entry.ID); again != nil || inFile() != "d" || kept.Nodes[0].Tool.Summary() != "theirs" {
		t.Errorf("the file has %s, and version 2 %s", inFile(), kept.Nodes[0].Tool.Summary())
	}
}

func TestOnlyAVersionThatWroteToProductionIsMarked(t *testing.T) {
	w := opened(t, t.TempDir())
	live, err := engine.NewConnection("live", "duckdb:"+filepath.Join(t.TempDir(), "live.duckdb"))
	live.Production = true
	must(t, errors.Join(err, w.AddConnection(live, "")))
	f, err := flow.Decode([]byte(`{mescla: 1, name: f, parameters: [{name: place, value: local}], nodes: [
		{name: rows, tool: text_input, columns: [{name: id}], rows: [[a]]},
		{name: save, tool: stream_in, input: rows, connection: $$place, mode: create, table: t}]}`))
	must(t, err)
	entry := added(t, w, f, Refuse)
	for _, location := range []string{"local", "live"} {
		with, err := f.With("", parameter.Given{"place": location})
		must(t, err)
		report, err := w.Engine.Check(t.Context(), with)
		must(t, errors.Join(err, failure(w.Run(t.Context(), with, entry.History(), func(engine.Progress) {}))))
		if now, _ := w.Watch(entry.ID); now.Version().Production != (location == "live") || (len(report.Production()) > 0) != (location == "live") {
			t.Errorf("in %s: %+v, %v", location, now.Version(), report.Production())
		}
	}
}

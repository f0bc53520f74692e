package storage_test

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/engine/warehouse/databricks"
	"mescla/storage"
)

// vault stands in for the keyring.
type vault map[string]databricks.Secret

func (v vault) Get(key string) (databricks.Secret, error) { return v[key], nil }

func (v vault) Set(key string, secret databricks.Secret) error {
	v[key] = secret
	return nil
}

func (v vault) Delete(key string) error {
	delete(v, key)
	return nil
}

func TestASecretLivesAsLongAsItsHost(t *testing.T) {
	const token, url = "dapi0123456789", "databricks://localhost:1/sql/1.0/warehouses/1a2b"
	secrets := vault{}
	w, err := storage.Open(t.TempDir(), func(message string) { t.Error(message) }, storage.WithSecrets(secrets))
	expect := func(after string, want int, err error) {
		t.Helper()
		if err != nil || len(secrets) != want {
			t.Fatalf("after %s there are %d secrets, want %d. The error is %v", after, len(secrets), want, err)
		}
	}
	expect("opening", 0, err)
	defer w.Close()
	sales, _ := engine.NewConnection("sales", url)
	expect("adding", 1, w.AddConnection(sales, token))
	edit := func(name, url string, secret databricks.Secret) error {
		old := sales.Name
		sales, _ = sales.Edited(name, url)
		_, err := w.EditConnection(old, sales, secret)
		return err
	}

	twin, _ := engine.NewConnection("sales", url)
	if w.AddConnection(twin, "another") == nil {
		t.Error("two connections have one name")
	}
	expect("a refusal", 1, nil)
	expect("a rename", 1, edit("revenue", url+"?catalog=main", ""))
	expect("a change of host", 0, edit("revenue", "databricks://localhost:2/sql/1.0/warehouses/1a2b", ""))
	expect("a new secret", 1, edit("revenue", url, token))
	expect("searching the workspace", 1, filepath.WalkDir(w.Dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(token)) {
			t.Errorf("%s holds the secret", path)
		}
		return err
	}))
	expect("removing", 0, w.RemoveConnection("revenue"))
}

func TestRejectedEditLeavesSecretsUnchanged(t *testing.T) {
	const url, otherURL = "databricks://localhost:1/sql/1.0/warehouses/1a2b", "databricks://localhost:2/sql/1.0/warehouses/1a2b"
	secrets := vault{}
	w, err := storage.Open(t.TempDir(), func(message string) { t.Error(message) }, storage.WithSecrets(secrets))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	sales, _ := engine.NewConnection("sales", url)
	taken, _ := engine.NewConnection("taken", url)
	if err := errors.Join(w.AddConnection(sales, "original"), w.AddConnection(taken, "")); err != nil {
		t.Fatal(err)
	}
	expected := maps.Clone(secrets)
	edit := func(oldName, newName, url string) error {
		edited, _ := sales.Edited(newName, url)
		_, err := w.EditConnection(oldName, edited, "replacement")
		return err
	}
	for name, change := range map[string]func() error{
		"name in use":               func() error { return edit("sales", "taken", url) },
		"name in use, another host": func() error { return edit("sales", "taken", otherURL) },
		"unknown connection":        func() error { return edit("removed", "other", url) },
		"added twice":               func() error { return w.AddConnection(sales, "replacement") },
	} {
		if err := change(); err == nil || !maps.Equal(secrets, expected) {
			t.Errorf("%s: the error is %v, and the secrets are unchanged: %t", name, err, maps.Equal(secrets, expected))
		}
	}
}

func TestRejectedRenameLeavesLinkedFilesUnchanged(t *testing.T) {
	w, err := storage.Open(t.TempDir(), func(message string) { t.Error(message) })
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	sales, _ := engine.NewConnection("sales", "duckdb:sales.duckdb")
	f := &flow.Flow{Name: "f", Dir: t.TempDir()}
	f.Add(&tool.Connect{Connection: "sales", Table: "orders"}, flow.Point{})
	path := filepath.Join(f.Dir, "f.flow.yaml")
	linked, firstErr := w.Add(f, storage.Renumber)
	locked, secondErr := w.Add(f, storage.Renumber)
	_, linkErr := w.Link(linked.ID, path)
	_, lockErr := w.Lock(locked.ID)
	expected, readErr := os.ReadFile(path)
	if err := errors.Join(w.AddConnection(sales, ""), firstErr, secondErr, linkErr, lockErr, readErr); err != nil {
		t.Fatal(err)
	}
	w.User += " 2"
	renamed, _ := sales.Edited("revenue", sales.URL)
	_, err = w.EditConnection("sales", renamed, "")
	if actual, _ := os.ReadFile(path); err == nil || !bytes.Equal(actual, expected) {
		t.Errorf("the error is %v, and the linked file holds:\n%s", err, actual)
	}
}

package storage

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"mescla/engine"
	"mescla/engine/dataspace"
	"mescla/engine/flow"
)

// populateStore makes one record of each kind. Its last transaction changes the flow that runs.
func populateStore(t *testing.T, w *Workspace) {
	t.Helper()
	entry := added(t, w, reading("f", "first.csv"), Refuse)
	connection, err := engine.NewConnection("sales", "duckdb:/data/sales.duckdb")
	must(t, errors.Join(err, w.AddConnection(connection, "")))
	must(t, w.EditSpaces(func(catalog *dataspace.Catalog) error {
		catalog.LakeObjects = append(catalog.LakeObjects, dataspace.LakeObject{Name: "orders", Location: dataspace.Location{Connection: "sales", Table: "orders"}})
		return nil
	}))
	must(t, w.AddRun(entry.History(), Run{User: "analyst", Steps: []engine.Record{{Node: "a", Statements: []string{"SELECT 1"}}}}, reading("f", "first.csv")))
	_, err = w.AddVersion(entry.ID, reading("f", "second.csv"), "")
	must(t, err)
	_, err = w.SetDefault(entry.ID, 2)
	must(t, err)
}

// storeReaders each return, as text, something that populateStore stored.
var storeReaders = map[string]func(*Store) (string, error){
	"default version": func(s *Store) (string, error) {
		f, entry, err := s.Load(1)
		if err != nil {
			return "", err
		}
		return fmt.Sprint(string(flow.Encode(f)), f.Dir, entry), nil
	},
	"flow by name": func(s *Store) (string, error) {
		entry, found, err := s.Find("f")
		return fmt.Sprint(entry, found), err
	},
	"connections": func(s *Store) (string, error) {
		connections, err := s.Connections()
		return fmt.Sprint(connections), err
	},
	"data spaces": func(s *Store) (string, error) {
		catalog, err := s.Spaces()
		if err != nil {
			return "", err
		}
		return fmt.Sprint(catalog.LakeObjects), nil
	},
	"runs": func(s *Store) (string, error) {
		runs, err := s.Runs(RunHistoryKey{Flow: 1}, 10)
		return fmt.Sprint(runs), err
	},
	"steps": func(s *Store) (string, error) {
		run, err := s.PastRun(RunHistoryKey{Flow: 1}, 1)
		return run.Script(), err
	},
}

// listUsedOffsets returns the offsets of the bytes of each leaf, meta and freelist page, up to the page's last that is not zero.
func listUsedOffsets(t *testing.T, path string, content []byte) (offsets []int) {
	t.Helper()
	db, err := bbolt.Open(path, 0, &bbolt.Options{ReadOnly: true, PreLoadFreelist: true})
	must(t, err)
	defer db.Close()
	pageSize := db.Info().PageSize
	must(t, db.View(func(tx *bbolt.Tx) error {
		for id := range int(tx.Size()) / pageSize {
			if page, err := tx.Page(id); err != nil {
				return err
			} else if page.Type == "free" || page.Type == "branch" { // bbolt does not detect a cycle of branch pages
				continue
			}
			for i := range len(bytes.TrimRight(content[id*pageSize:][:pageSize], "\x00")) {
				offsets = append(offsets, id*pageSize+i)
			}
		}
		return nil
	}))
	return offsets
}

func TestNoChangedByteChangesWhatIsRead(t *testing.T) {
	if testing.Short() {
		t.Skip("make test-race runs with -short, and its pointer checks end the process where bbolt reads a corrupt page")
	}
	w := opened(t, t.TempDir())
	populateStore(t, w)
	must(t, os.RemoveAll(w.Dir+"/backups"))
	expected := map[string]string{}
	for name, read := range storeReaders {
		text, err := read(w.Store)
		must(t, err)
		expected[name] = text
	}
	content, err := os.ReadFile(w.path)
	must(t, err)
	offsets := listUsedOffsets(t, w.path, content)
	file, err := os.OpenFile(w.path, os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	detectedCount, failureCount := 0, 0
	for _, offset := range offsets {
		_, err := file.WriteAt([]byte{content[offset] ^ 1}, int64(offset))
		must(t, err)
		for name, read := range storeReaders {
			text, err := read(&Store{path: w.path})
			_, isDamaged := errors.AsType[*CorruptionError](err)
			if isDamaged || err != nil && strings.Contains(err.Error(), "Install a newer Mescla") {
				detectedCount++
			} else if err != nil || text != expected[name] {
				t.Errorf("with byte %d changed, reading %s gave %.200q, %v", offset, name, text, err)
				failureCount++
			}
		}
		_, err = file.WriteAt(content[offset:offset+1], int64(offset))
		must(t, err)
		if failureCount > 5 {
			t.FailNow()
		}
	}
	if detectedCount == 0 {
		t.Errorf("none of %d changed bytes was detected", len(offsets))
	}
}

func replaceInFile(t *testing.T, path, old, replacement string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil || !bytes.Contains(content, []byte(old)) {
		t.Fatalf("%s lacks %q: %v", path, old, err)
	}
	must(t, os.WriteFile(path, bytes.ReplaceAll(content, []byte(old), []byte(replacement)), 0o600))
}

func ageLatestBackup(t *testing.T, w *Workspace, age time.Duration) {
	t.Helper()
	must(t, os.Rename(w.backupPath(w.backups()[0]), w.backupPath(time.Now().Add(-age))))
}

func TestCorruptRecordNeverEntersABackup(t *testing.T) {
	var warnings []string
	w, err := Open(t.TempDir(), func(message string) { warnings = append(warnings, message) })
	must(t, err)
	defer w.Close()
	added(t, w, reading("f", "first.csv"), Refuse)
	ageLatestBackup(t, w, time.Hour)
	replaceInFile(t, w.path, "first.csv", "worst.csv")
	added(t, w, reading("g", "b"), Refuse)
	added(t, w, reading("h", "c"), Refuse)
	if len(w.backups()) != 1 || len(warnings) != 1 || !strings.Contains(warnings[0], "is damaged") {
		t.Errorf("got %d backups and the warnings %q", len(w.backups()), warnings)
	}
}

func TestRestoreSkipsACorruptBackup(t *testing.T) {
	w := opened(t, t.TempDir())
	added(t, w, reading("f", "first.csv"), Refuse)
	ageLatestBackup(t, w, time.Hour)
	added(t, w, reading("g", "second.csv"), Refuse)
	replaceInFile(t, w.backupPath(w.backups()[0]), "first.csv", "worst.csv")
	must(t, os.Remove(w.path))
	damaged, isDamaged := errors.AsType[*CorruptionError](w.Verify())
	if !isDamaged {
		t.Fatal("a deleted store passed verification")
	}
	_, err := damaged.Restore()
	must(t, err)
	if got := listing(t, w); got != "f=first.csv" {
		t.Errorf("got %s", got)
	}
}

func TestPanicInATransactionIsNotCorruption(t *testing.T) {
	w := opened(t, t.TempDir())
	entry := added(t, w, reading("f", "a"), Refuse)
	_, writeErr := w.change(entry.ID, func(tx *bbolt.Tx, entry *Entry) error {
		entry.Name = "renamed"
		must(t, putEntry(tx, entry))
		panic("a bug")
	})
	_, readErr := w.look(entry.ID, func(_ *bbolt.Tx, entry *Entry) error { return errors.New(entry.Versions[entry.Latest].Note) })
	for _, err := range []error{writeErr, readErr} {
		if _, isDamaged := errors.AsType[*CorruptionError](err); isDamaged || err == nil || !strings.Contains(err.Error(), "internal error") || !strings.Contains(err.Error(), "corruption_test.go") {
			t.Errorf("got %v", err)
		}
	}
	if got := listing(t, w); got != "f=a" {
		t.Errorf("got %s", got)
	}
}

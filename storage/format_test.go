package storage

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.etcd.io/bbolt"
)

// A bucketDump holds all that a bucket stores.
type bucketDump struct {
	Sequence uint64
	Records  map[string]string
	Children map[string]bucketDump
}

func dumpBucket(b *bbolt.Bucket) bucketDump {
	dump := bucketDump{Sequence: b.Sequence(), Records: map[string]string{}, Children: map[string]bucketDump{}}
	_ = b.ForEach(func(key, value []byte) error {
		if value == nil {
			dump.Children[string(key)] = dumpBucket(b.Bucket(key))
		} else {
			dump.Records[string(key)] = string(value)
		}
		return nil
	})
	return dump
}

func dumpStore(t *testing.T, path string) map[string]bucketDump {
	t.Helper()
	dump := map[string]bucketDump{}
	must(t, (&Store{path: path}).view(func(tx *bbolt.Tx) error {
		for _, name := range dataBuckets {
			dump[string(name)] = dumpBucket(tx.Bucket(name))
		}
		return nil
	}))
	return dump
}

func TestFormat1IsMigratedWholeByItsFirstWrite(t *testing.T) {
	fixture, err := zip.OpenReader(filepath.Join("..", "cmd", "mescla", "testdata", "format1", "workspace.zip"))
	must(t, err)
	defer fixture.Close()
	directory := t.TempDir()
	must(t, os.CopyFS(directory, fixture))
	w := opened(t, directory)
	original, err := os.ReadFile(w.path)
	must(t, err)
	expected := dumpStore(t, w.path)

	must(t, w.Verify())
	if _, err := w.Rename(1, "/"); err == nil {
		t.Fatal("an invalid name was accepted")
	}
	if actual, _ := os.ReadFile(w.path); !bytes.Equal(actual, original) {
		t.Error("a read or a rejected write changed the file")
	}

	must(t, w.update(func(*bbolt.Tx) error { return nil }))
	must(t, w.Verify())
	if diff := cmp.Diff(expected, dumpStore(t, filepath.Join(w.getBackupDir(), format1Backup))); diff != "" {
		t.Errorf("the format 1 backup differs: %.1000s", diff)
	}
	expected["meta"].Records["format"] = "2"
	if diff := cmp.Diff(expected, dumpStore(t, w.path)); diff != "" {
		t.Errorf("the migrated store differs: %.1000s", diff)
	}

	replaceInFile(t, w.path, "samples.sales.orders", "samples.sales.orderz")
	entry, _, err := w.Find(SampleFlow)
	must(t, err)
	_, _, err = w.Load(entry.ID)
	if _, isDamaged := errors.AsType[*CorruptionError](err); !isDamaged {
		t.Errorf("loading a changed flow gave %v", err)
	}
}

package storage

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"
)

func TestADamagedStoreIsRestoredFromItsBackup(t *testing.T) {
	for name, spoil := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"cut short": func(whole []byte) []byte { return whole[:2*os.Getpagesize()] },
		"scribbled": func(whole []byte) []byte {
			return append(whole[:2*os.Getpagesize()], bytes.Repeat([]byte{0xAB}, len(whole)-2*os.Getpagesize())...)
		},
		"garbled": func(whole []byte) []byte { return bytes.ReplaceAll(whole, []byte(`"name":`), []byte(`"name"?`)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := opened(t, t.TempDir())
			added(t, w, reading("f", "a"), Refuse)
			whole, _ := os.ReadFile(w.path)
			spoiled := spoil(whole)
			if err := os.WriteFile(w.path, spoiled, 0o600); err != nil {
				t.Fatal(err)
			}
			_, err := w.Add(reading("g", "b"), Refuse)
			damaged, is := errors.AsType[*CorruptionError](err)
			if !is || w.Verify() == nil {
				t.Fatalf("got %v", err)
			}
			kept, err := damaged.Restore()
			flows, unread := w.Flows()
			left, _ := os.ReadFile(kept)
			if err != nil || unread != nil || w.Verify() != nil || len(flows) != 1 || !bytes.Equal(left, spoiled) {
				t.Errorf("restoring gave %v, and then %v, %v", err, flows, unread)
			}
		})
	}
}

func TestBackupsAreRenewedAndBounded(t *testing.T) {
	w := opened(t, t.TempDir())
	added(t, w, reading("f", "a"), Refuse)
	for hours := 1; hours <= keptBackups+2; hours++ {
		if err := os.Rename(w.backupPath(w.backups()[0]), w.backupPath(time.Now().Add(time.Duration(hours-24)*time.Hour))); err != nil {
			t.Fatal(err)
		}
		added(t, w, reading(fmt.Sprint("f", hours), "a"), Refuse)
	}
	latest := &Store{path: w.backupPath(w.backups()[0])}
	if flows, err := latest.Flows(); err != nil || len(flows) != keptBackups+3 || len(w.backups()) != keptBackups {
		t.Errorf("the latest of %d backups has %d flows: %v", len(w.backups()), len(flows), err)
	}
}

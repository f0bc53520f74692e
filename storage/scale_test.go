package storage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mescla/engine"
)

// BenchmarkAFullWorkspace has 1,000 flows, one of which has run 10,000 times.
func BenchmarkAFullWorkspace(b *testing.B) {
	w, err := Open(b.TempDir(), func(string) {})
	if err != nil {
		b.Fatal(err)
	}
	defer w.Close()
	f, run := reading("f", "a"), Run{User: "analyst", Steps: []engine.Record{{Statements: []string{strings.Repeat("SELECT ", 500)}}}}
	var entry Entry
	for i := 0; i < 10_000 && err == nil; i++ {
		if i < 1000 {
			entry, err = w.Add(reading(fmt.Sprint("f", i), "a"), Refuse)
		}
		err = errors.Join(err, w.AddRun(RunHistoryKey{Flow: 1}, run, f))
	}
	if err != nil {
		b.Fatal(err)
	}
	for name, work := range map[string]func() error{
		"list flows":   func() error { _, err := w.Flows(); return err },
		"find a flow":  func() error { _, _, err := w.Find("f999"); return err },
		"save a flow":  func() (err error) { entry, err = w.Save(entry, reading("f999", rand.Text())); return err },
		"list runs":    func() error { _, err := w.Runs(RunHistoryKey{Flow: 1}, 200); return err },
		"record a run": func() error { return w.AddRun(RunHistoryKey{Flow: 1}, run, f) },
		"back up": func() error {
			return errors.Join(os.RemoveAll(filepath.Join(w.Dir, "backups")), w.AddRun(RunHistoryKey{Flow: 1}, run, f))
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

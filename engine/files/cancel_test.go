package files_test

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"mescla/engine/files"
	"mescla/engine/schema"
)

// A fuse is cancelled once it has been asked more often than at a step's start and end.
type fuse struct {
	context.Context
	asked atomic.Int32
}

func (f *fuse) Err() error {
	if f.asked.Add(1) > 10 {
		return context.Canceled
	}
	return nil
}

func TestReadingHeedsItsContextOnTheWay(t *testing.T) {
	const rows = 10_000
	text, dir := strings.Repeat("word ", 40), t.TempDir()
	workbook, err := written(t, slices.Repeat([]string{text}, rows))
	paths := []string{workbook}
	for name, content := range map[string]string{
		"array.json":   "[" + strings.Repeat(`{"v": "`+text+`"},`, rows) + "{}]",
		"wrapped.json": `{"rows": [` + strings.Repeat(`{"v": "`+text+`"},`, rows) + "{}]}",
		"lines.jsonl":  strings.Repeat(`{"v": "`+text+`"}`+"\n", rows),
		"titled.csv":   "A title\n\nv,n\n" + strings.Repeat(text+",1\n", rows),
	} {
		paths = append(paths, filepath.Join(dir, name))
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if _, err := files.Open(&fuse{Context: t.Context()}, desktop(t), path, files.Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", filepath.Base(path), err)
		}
	}
}

func TestPackingAWorkbookHeedsItsContext(t *testing.T) {
	to, err := files.NewDestination(filepath.Join(t.TempDir(), "out.xlsx"))
	if err = errors.Join(err, to.Prepare()); err != nil {
		t.Fatal(err)
	}
	err = to.WriteSheet(&fuse{Context: t.Context()}, t.TempDir(), func(sink schema.Sink) error {
		err := sink.Begin(schema.Columns{{Name: "v", Type: schema.Of(schema.String)}})
		for range 10_000 {
			err = errors.Join(err, sink.Row(schema.Texts([]string{rand.Text()})))
		}
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

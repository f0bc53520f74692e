package files_test

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"mescla/engine/files"
	"mescla/engine/schema"
)

func written(t *testing.T, texts []string) (string, error) {
	to, err := files.NewDestination(filepath.Join(t.TempDir(), "out.xlsx"))
	if err = errors.Join(err, to.Prepare()); err != nil {
		t.Fatal(err)
	}
	err = to.WriteSheet(t.Context(), t.TempDir(), func(sink schema.Sink) error {
		err := sink.Begin(schema.Columns{{Name: "v", Type: schema.Of(schema.String)}})
		for _, text := range texts {
			err = errors.Join(err, sink.Row(schema.Texts([]string{text})))
		}
		return err
	})
	return to.Path, errors.Join(err, to.Publish())
}

func TestTextSurvivesAWorkbook(t *testing.T) {
	pieces, random := []string{"=", "_", "x0041", "_x005F_", "_x000D_", "&", "<", " ", "\r", "\n", "\t", "😀", `"`, "1"}, rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 2000)
	for i := range texts {
		for range random.IntN(6) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
		texts[i] += "=A1"
	}
	path, err := written(t, texts)
	if err != nil {
		t.Fatal(err)
	}
	d, options := desktop(t), fixed("v", "string", files.Detect)
	source, err := files.Open(t.Context(), d, path, options)
	if err != nil {
		t.Fatal(err)
	}
	var rows schema.Rows
	if err := d.Query(t.Context(), source.SQL(""), &rows); err != nil || len(rows.Values) != len(texts) {
		t.Fatal(len(rows.Values), err)
	}
	runtime.KeepAlive(source)
	for i, row := range rows.Values {
		if row[0].Text != texts[i] {
			t.Fatalf("wrote %q and read %q", texts[i], row[0].Text)
		}
	}
}

func TestAWorkbookRefusesWhatItWouldLose(t *testing.T) {
	if _, err := written(t, []string{"a\x01"}); err == nil || !strings.Contains(err.Error(), "cell A2") {
		t.Errorf("a control character: %v", err)
	}
	to, err := files.NewDestination(report(t, nil, func(f *excelize.File) error {
		_, err := f.NewSheet("Charts")
		return err
	}))
	if err = errors.Join(err, to.CheckSheet(t.Context(), 1, 1)); err == nil || !strings.Contains(err.Error(), "Sheet1, Charts") {
		t.Errorf("two sheets: %v", err)
	}
}

func TestAWorkbookTakesAsManyColumnsAsCanBeRead(t *testing.T) {
	names := make([]string, files.MaxColumns)
	for i := range names {
		names[i] = "field " + strconv.Itoa(i)
	}
	to, err := files.NewDestination(filepath.Join(t.TempDir(), "out.xlsx"))
	err = errors.Join(err, to.Prepare(), to.WriteSheet(t.Context(), t.TempDir(), func(sink schema.Sink) error { return sink.Begin(schema.TextRows(names, nil).Columns) }), to.Publish())
	book, unreadable := excelize.OpenFile(to.Path)
	if err := errors.Join(err, unreadable); err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	rows, err := book.GetRows("Sheet1")
	width, unknown := book.GetColWidth("Sheet1", "ZZ")
	if err := errors.Join(err, unknown); err != nil || !slices.Equal(rows[0], names) || int(width) < len(time.DateTime) {
		t.Errorf("got %d names, the width %v and %v", len(rows[0]), width, err)
	}
}

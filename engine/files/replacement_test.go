package files_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"mescla/engine/files"
)

func TestOnlyAWorkbookOfOutputDataIsReplaced(t *testing.T) {
	released, err := os.ReadFile("testdata/output-0.1.0.xlsx")
	own, failure := written(t, []string{"_x000D_"})
	if err := errors.Join(err, failure); err != nil {
		t.Fatal(err)
	}
	edit := func(change func(*excelize.File) error) string {
		path := saved(t, "edited.xlsx", string(released))
		book, err := excelize.OpenFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(change(book), book.Save(), book.Close()); err != nil {
			t.Fatal(err)
		}
		return path
	}
	numbers, foreign := excelize.NewFile(), saved(t, "numbers.xlsx", "")
	if err := errors.Join(numbers.SetCellValue("Sheet1", "A1", 5), numbers.SaveAs(foreign)); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ path, expected string }{
		"own":            {own, ""},
		"own, of 0.1.0":  {saved(t, "old.xlsx", string(released)), ""},
		"empty file":     {saved(t, "empty.xlsx", ""), ""},
		"foreign Sheet1": {foreign, "the sheet Sheet1,"},
		"renamed sheet":  {edit(func(f *excelize.File) error { return f.SetSheetName("Sheet1", "Mine") }), "the sheet Mine,"},
		"added text":     {edit(func(f *excelize.File) error { return f.SetCellValue("Sheet1", "C1", "note") }), "the sheet Sheet1,"},
		"saved by Excel": {edit(func(f *excelize.File) error {
			return f.SetAppProps(&excelize.AppProperties{Application: "Microsoft Excel"})
		}), "the sheet Sheet1,"},
		"truncated":       {saved(t, "cut.xlsx", string(released[:500])), "sheets cannot be listed"},
		"with a password": {saved(t, "locked.xlsx", "\xd0\xcf\x11\xe0 and so on"), "sheets cannot be listed"},
	} {
		to, err := files.NewDestination(c.path)
		if err == nil {
			err = to.CheckSheet(t.Context(), 1, 1)
		}
		if (err == nil) != (c.expected == "") || err != nil && !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%s: got %v, expected %q", name, err, c.expected)
		}
	}
}

func TestAQuotedValueDoesNotCauseAnotherRead(t *testing.T) {
	d := desktop(t)
	for _, value := range []string{"CSV Error on Line: 1", "a value does not fit the type of column x", "a column has not been parsed"} {
		err := d.Exec(t.Context(), "SELECT CAST('"+value+"' AS INT)")
		if err == nil || files.IsSchemaMismatch(err) || files.IsUnparsedColumn(err) {
			t.Errorf("%s gave %v", value, err)
		}
	}
}

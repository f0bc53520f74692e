package files_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"mescla/engine/files"
	"mescla/engine/schema"
)

func writeFiles(t *testing.T, contents map[string]string) string {
	dir := filepath.Join(t.TempDir(), "in [1]")
	for name, content := range contents {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAWildcardMatchesColumnsByName(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"a.csv": "id,price\n1,5\n", "b.CSV": "Title\n\nPRICE;id;note\n2,5;2;x\n", "c.csv": "id,price\n",
		"~$a.csv": "lock", "._a.csv": "\x00", "folder.csv/d.csv": "id\n9\n", "e.txt": "id\n8\n",
	})
	expect(t, filepath.Join(dir, "*.csv"), files.Options{FileNameField: "file"},
		"id bigint|price decimal(18,1)|note string|file string\n1|5.0|∅|a.csv\n2|2.5|x|b.CSV\n! a.csv lacks note")
	expect(t, filepath.Join(dir, "*", "?.csv"), files.Options{FileNameField: "file"}, "id bigint|file string\n9|folder.csv/d.csv")
	_ = refused(t, filepath.Join(dir, "*.csv"), files.Options{FileNameField: "ID"}, "already")
	_ = refused(t, filepath.Join(dir, "*.csv"), fixed("price", "int", files.Detect), `b.CSV: on line 4, column "price" holds "2,5"`)
	_ = refused(t, filepath.Join(dir, "*.json"), files.Options{}, "no file matches")
}

func TestOneFilesDecimalCommaDoesNotRegroupAnothersPoint(t *testing.T) {
	dir := writeFiles(t, map[string]string{"a.csv": "k,v\na,1.234\n", "b.csv": "k;v\nb;2,5\n"})
	_ = refused(t, filepath.Join(dir, "*.csv"), files.Options{}, `a.csv: column "v" has decimal points`)
}

func TestFilesKeepTheirOrder(t *testing.T) {
	contents, next := map[string]string{}, 0
	for file := range 40 {
		var content strings.Builder
		header, row := "id,v\n", "%d,x\n"
		if file%3 == 0 {
			header, row = "v,id\n", "x,%d\n"
		}
		content.WriteString(header)
		for range 1 + file%4*3000 {
			fmt.Fprintf(&content, row, next)
			next++
		}
		contents[fmt.Sprintf("%02d.csv", file)] = content.String()
	}
	d, path := desktop(t), filepath.Join(writeFiles(t, contents), "*.csv")
	for _, options := range []files.Options{{}, shaped(files.Shape{BadRows: true})} {
		source, err := files.Open(t.Context(), d, path, options)
		if err != nil {
			t.Fatal(err)
		}
		numbered, can := source.(files.Numberer).NumberedSQL("", "place")
		if !can {
			numbered = "SELECT *, row_number() OVER () AS place FROM (" + source.SQL("") + ")"
		}
		for _, query := range []string{"SELECT id FROM (" + source.SQL("") + ")", "SELECT id FROM (" + numbered + ") ORDER BY place"} {
			var rows schema.Rows
			if err := d.Query(t.Context(), query, &rows); err != nil || len(rows.Values) != next {
				t.Fatal(len(rows.Values), err)
			}
			for i, row := range rows.Values {
				if row[0].Text != strconv.Itoa(i) {
					t.Fatalf("row %d is %s", i, row[0].Text)
				}
			}
		}
		runtime.KeepAlive(source)
	}
}

func TestAWildcardOfParquet(t *testing.T) {
	dir := t.TempDir()
	for name, row := range map[string]string{"a": "1 AS id, 2 AS v", "b": "2 AS id, 3 AS v", "c": "2.5 AS V, 3 AS id, 'x' AS note"} {
		if err := desktop(t).Exec(t.Context(), "COPY (SELECT "+row+") TO '"+filepath.Join(dir, name+".parquet")+"'"); err != nil {
			t.Fatal(err)
		}
	}
	path, options := filepath.Join(dir, "*.parquet"), fixed("v", "decimal(5,1)", files.Detect)
	_ = refused(t, path, files.Options{}, `column "v" is decimal(2,1) in c.parquet, and int in the files before it`)
	options.FileNameField = "file"
	expect(t, path, options, "id int|v decimal(5,1)|note string|file string\n1|2.0|∅|a.parquet\n2|3.0|∅|b.parquet\n3|2.5|x|c.parquet\n! a.parquet lacks note")
	options.Remembered = []files.Override{{Name: "id", Type: "string"}}
	_ = refused(t, path, options, `"id" was string and is now int`)
}

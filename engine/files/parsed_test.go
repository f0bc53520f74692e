package files_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mescla/engine/diskcache"
	"mescla/engine/files"
	"mescla/engine/fingerprint"
	"mescla/engine/schema"
)

func lasting(paths ...string) {
	for _, path := range paths {
		for !fingerprint.Of(path).Settled() {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// TestParsedColumnsHoldEveryValueInOrder compares them with what the checking query reads from the same two files.
func TestParsedColumnsHoldEveryValueInOrder(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(5, 6)), t.TempDir()
	columns := map[string]func(row int) string{
		"whole": func(int) string { return fmt.Sprint((random.Int64N(2e18-1) - 1e18 + 1) >> random.IntN(60)) },
		"money": func(int) string {
			return fmt.Sprintf([]string{"%d.%02d", "-%d.%d", `"%d.%02d"`, "%[1]d"}[random.IntN(4)], random.Int64N(1e16)>>random.IntN(54), random.IntN(100))
		},
		"day":   func(int) string { return time.Unix(random.Int64N(3e11)-6e10, 0).UTC().Format(time.DateOnly) },
		"time":  func(int) string { return time.Unix(random.Int64N(3e11)-6e10, 0).UTC().Format(time.DateTime) },
		"truth": func(int) string { return fmt.Sprint(random.IntN(2) == 0) },
		"few": func(int) string {
			return []string{"a", "ab", "abcdefg", "abcdefgh", "İş", `"x""y"`, `"p,q"`, `""`, `"x"""`}[random.IntN(9)]
		},
		"many": func(row int) string { return fmt.Sprintf("n%x", random.IntN(1+row/3)) },
		"long": func(int) string { return fmt.Sprintf("%d.%016d", random.IntN(2e6)-1e6, random.Int64N(1e16)) },
		"priced": func(int) string {
			return fmt.Sprintf([]string{`"$%d,%03d.50%s"`, `"%[1]*[3]s"`}[random.IntN(9)/8], 1+random.IntN(9), random.IntN(1000), "")
		},
		"zoned": func(int) string {
			return time.UnixMicro(random.Int64N(2e15)).In(time.FixedZone("", 7200)).Format(time.RFC3339Nano)
		},
		"american": func(int) string { return time.Unix(random.Int64N(2e9), 0).UTC().Format("1/2/2006") },
		"one":      func(int) string { return "same" },
		"none":     func(row int) string { return strings.Repeat("x", max(0, 1-row/50)) },
	}
	var paths []string
	for i, names := range [][]string{slices.Sorted(maps.Keys(columns)), {"one", "whole", "many", "few"}} {
		text := []string{strings.Join(names, ",")}
		for row := range 60_000 >> i {
			values := make([]string, len(names))
			for at, name := range names {
				if name == "one" || random.IntN(10) > 0 {
					values[at] = columns[name](row)
				}
			}
			text = append(text, strings.Join(values, ","))
		}
		paths = append(paths, filepath.Join(dir, fmt.Sprint(i, ".csv")))
		if err := os.WriteFile(paths[i], []byte(strings.Join(text, []string{"\n", "\r\n"}[i])), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	lasting(paths...)
	d, kept := desktop(t), diskcache.New(t.TempDir(), t.TempDir())
	checking, err := files.Open(t.Context(), d, filepath.Join(dir, "*.csv"), files.Options{FileNameField: "file"})
	if err != nil {
		t.Fatal(err)
	}
	digest := func(query, list string) (string, error) {
		var rows schema.Rows
		err := d.Query(t.Context(), "SELECT sum(hash(n, "+list+")) FROM (SELECT row_number() OVER () AS n, "+list+" FROM ("+query+"))", &rows)
		return fmt.Sprint(rows.Values), err
	}
	for _, list := range []string{"few, money, file", "day, long, priced, zoned, american", `whole, "time", truth, many, one, "none", money`} {
		var required []bool
		for _, name := range checking.Columns().Names() {
			required = append(required, strings.Contains(list, name))
		}
		parsed, item := files.OptimizeScan(t.Context(), checking, files.Need{Columns: required}, kept)
		if item == nil {
			t.Fatal("the files were not parsed")
		}
		if strings.Contains(parsed.SQL(""), "regexp") {
			t.Errorf("a column is left to SQL: %s", parsed.SQL(""))
		}
		numbered, _ := parsed.(files.Numberer).NumberedSQL("", "place")
		want, _ := digest(checking.SQL(""), list)
		for _, query := range []string{parsed.SQL(""), "FROM (" + numbered + ") ORDER BY place"} {
			if got, err := digest(query, list); err != nil || got != want {
				t.Errorf("%s: got %s and %v, want %s", list, got, err, want)
			}
		}
		if _, err := digest(parsed.SQL(""), "whole"); (err != nil && files.IsUnparsedColumn(err)) == strings.Contains(list, "whole") {
			t.Errorf("with %s parsed, reading whole gave %v", list, err)
		}
		item.Release()
	}
}

func TestWhatIsNotPlainIsNotKept(t *testing.T) {
	d, kept := desktop(t), diskcache.New(t.TempDir(), t.TempDir())
	for _, row := range []string{"1.5,2026-01-01,a", "1,2026-02-29,a", "1,2026-13-01,a", "1,2026-00-10,a", "1,2026-01-00,a", "1,2026-01-01,\xff", "1,2026-01-01"} {
		path := saved(t, "in.csv", "a,b,c\n"+strings.Repeat("1,2026-01-31,some text\n", 25_000)+row+strings.Repeat("\n1,2026-01-31,some text", 25_000))
		lasting(path)
		source, err := files.Open(t.Context(), d, path, files.Options{})
		if err != nil {
			t.Fatal(err)
		}
		files.OptimizeScan(t.Context(), source, files.Need{Columns: []bool{true, true, true}}, kept) // the first reading
		if same, item := files.OptimizeScan(t.Context(), source, files.Need{Columns: []bool{true, true, true}}, kept); same != source || item != nil || kept.Size() > 0 {
			t.Errorf("%q was taken", row)
		}
	}
}

// TestParsingAgreesAtAFilesEdges tries each way in which a plain file can begin and end.
func TestParsingAgreesAtAFilesEdges(t *testing.T) {
	d, kept := desktop(t), diskcache.New(t.TempDir(), t.TempDir())
	digest := func(source files.Source) string {
		var rows schema.Rows
		err := d.Query(t.Context(), "SELECT count(*), sum(hash(r)) FROM ("+source.SQL("")+") AS r", &rows)
		return fmt.Sprint(rows.Values, err)
	}
	body := strings.Repeat("abc,12,some longer text in this column\r\n", 30_000)
	for start, headed := range map[string]bool{"": false, "\ufeff": false, "\ufeff\"q\",1,x\r\n": false, "\ufeffa,b,c\r\n": true, "\"a\",\"b\",\"c\"\r\n": true} {
		for _, end := range []string{"", "z,1,last", "z,1,", "z,1,\"last\"", "z,1,\"two\r\nlines\"\r\n", "z,1,last\r", "\r\n\r\n", "z,1,nul\x00\r\n"} {
			path := saved(t, "in.csv", start+body+end)
			lasting(path)
			checking, err := files.Open(t.Context(), d, path, shaped(files.Shape{NoHeader: !headed, LastRow: 1}))
			if err != nil {
				t.Fatal(err)
			}
			want := digest(checking)
			for range 2 {
				fast, item := files.OptimizeScan(t.Context(), checking, files.Need{Columns: []bool{true, true, true}}, kept)
				if got := digest(fast); got != want {
					t.Errorf("from %q to %q: got %s, want %s", start, end, got, want)
				}
				item.Release()
			}
		}
	}
}

package files_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"mescla/engine/files"
	"mescla/engine/schema"
	"mescla/engine/warehouse/duckdb"
)

func desktop(t *testing.T) *duckdb.Session {
	d := duckdb.NewSession(t.TempDir(), func(string) {})
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func saved(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// read gives a file's columns, its last few rows and its notes, as the engine reads it: on a guess first.
func read(t *testing.T, path string, options files.Options) (string, error) {
	d := desktop(t)
	source, err := files.Open(t.Context(), d, path, options)
	if err != nil {
		return "", err
	}
	source = files.ValidateCanonical(t.Context(), source)
	text, err := formatRows(t, d, source)
	if err != nil && files.IsSchemaMismatch(err) {
		if source, err = source.FinalizeSchema(t.Context(), d); err == nil {
			text, err = formatRows(t, d, source)
		}
	}
	if bad := files.BadRows(source); err == nil && bad != nil {
		var more string
		more, err = formatRows(t, d, bad)
		text += "\n" + more
	}
	for _, note := range files.GetInferenceReport(source).Notes {
		text += "\n! " + note.Error()
	}
	return text, err
}

func formatRows(t *testing.T, d *duckdb.Session, source files.Source) (string, error) {
	var rows schema.Rows
	if err := d.Query(t.Context(), source.SQL(""), &rows); err != nil {
		return "", err
	}
	var header []string
	for i, column := range source.Columns() {
		if header = append(header, column.Name+" "+column.Type.String()); rows.Columns[i].Type != column.Type {
			t.Errorf("%s is declared %s and read as %s", column.Name, column.Type, rows.Columns[i].Type)
		}
	}
	lines := []string{strings.Join(header, "|")}
	if len(rows.Values) > 3 {
		lines, rows.Values = append(lines, fmt.Sprint(len(rows.Values), " rows")), rows.Values[len(rows.Values)-1:]
	}
	for _, row := range rows.Values {
		cells := make([]string, len(row))
		for i, value := range row {
			if cells[i] = value.Text; value.Null {
				cells[i] = "∅"
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n"), nil
}

// expect takes a line of want that begins with "! " for a part of a note.
func expect(t *testing.T, path string, options files.Options, want string) {
	t.Helper()
	got, err := read(t, path, options)
	if err != nil {
		t.Fatal(err)
	}
	gots, wants := strings.Split(got, "\n! "), strings.Split(want, "\n! ")
	for i := 1; i < min(len(gots), len(wants)); i++ {
		if strings.Contains(gots[i], wants[i]) {
			gots[i] = wants[i]
		}
	}
	if diff := cmp.Diff(wants, gots); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func refused(t *testing.T, path string, options files.Options, want string) error {
	t.Helper()
	got, err := read(t, path, options)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("wanted the error %q, and got %.200q and the error %v", want, got, err)
	}
	return err
}

// answered expects a question, and returns the options after the answer whose label begins so.
func answered(t *testing.T, path string, options files.Options, question, label string) files.Options {
	t.Helper()
	if q, is := errors.AsType[*files.Question](refused(t, path, options, question)); is {
		for _, answer := range q.Fixes {
			if strings.HasPrefix(answer.Label, label) {
				options.Columns = slices.Clone(options.Columns)
				answer.Apply(&options)
				return options
			}
		}
	}
	t.Fatalf("%q is not offered", label)
	return options
}

func gzipped(t *testing.T, content string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write([]byte(content)); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func shaped(shape files.Shape) files.Options { return files.Options{Shape: shape} }

func fixed(name, as string, format files.Format) files.Options {
	return files.Options{Columns: []files.Override{{Name: name, Type: as, Format: format}}}
}

func TestWaysOfSavingOneTable(t *testing.T) {
	const clean = "id,name,price,day\n1,São,1234.50,2026-12-31\n2,\"a, b\",0.25,2026-02-01\n"
	const want = "id bigint|name string|price decimal(18,2)|day date\n1|São|1234.50|2026-12-31\n2|a, b|0.25|2026-02-01"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, content := range map[string]string{
		"clean":              clean,
		"byte-order mark":    "\ufeff" + clean,
		"UTF-16":             utf16,
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"mixed line ends":    strings.Replace(clean, "\n", "\r\n", 2),
		"blank rows":         strings.Replace(clean, "\n", "\n\n  \n,,,\n", 2) + ",,,\n\n",
		"title":              "Sales, by day\n\n" + clean,
		"padded title":       "Sales,,,\nExported,2026-01-01,,\n" + clean,
		"separator line":     "sep=,\n" + clean,
		"trailing separator": strings.ReplaceAll(clean, "\n", ",\n"),
		"spaces":             "id, name, price, day\n1, São, 1234.5 , 2026-12-31\n 2, \"a, b\" , 0.25, 2026-02-01",
		"all quoted":         `"id","name ","price","day"` + "\n" + `"1","São","1,234.50","12/31/2026"` + "\n" + `"2","a, b",".25","2/1/2026"`,
		"European":           "id;name;price;day\n1;São;1.234,50;31.12.2026\n2;a, b;0,25;01.02.2026\n",
		"French":             "id\tname\tprice\tday\n1\tSão\t1\u00a0234,50\t31/12/2026\n2\ta, b\t0,25\t01/02/2026\n",
		"currency":           "id,name,price,day\n1,São,\" $1,234.50 \",2026-12-31\n2,\"a, b\",$0.25,2026-02-01\n",
		"euros":              "id;name;price;day\n1;São;1.234,50\u00a0€;2026-12-31\n2;a, b;0,25 €;2026-02-01\n",
		"exponents":          "id,name,price,day\n1,São,1.234500E+03,2026-12-31\n2,\"a, b\",2.5e-1,2026-02-01\n",
		"full-width digits":  strings.Replace(clean, "1234.50", "１２３４．５０", 1),
		"offset table":       "Sales,,,,\n,,,,\n,id,name,price,day\n,1,São,1234.50,2026-12-31\n,2,\"a, b\",0.25,2026-02-01\n",
		"named months":       "id|name|price|day\n1|São|1234.50|31 Dec 2026\n2|a, b|0.25|1-feb-2026\n",
	} {
		t.Run(name, func(t *testing.T) { expect(t, saved(t, "in.csv", content), files.Options{}, want) })
	}
	t.Run("code page", func(t *testing.T) {
		western, _ := charmap.Windows1252.NewEncoder().String(clean)
		expect(t, saved(t, "in.csv", western), shaped(files.Shape{Encoding: 1}), want)
	})
	t.Run("gzip", func(t *testing.T) { expect(t, saved(t, "in.csv.gz", gzipped(t, clean)), files.Options{}, want) })
}

func TestValuesArriveExactly(t *testing.T) {
	for _, c := range []struct {
		content string
		options files.Options
		want    string
	}{
		{content: "v\n007\n8", want: "v string\n007\n8"},
		{content: "v\n+905321234567", want: "v string\n+905321234567"},
		{content: "v\n555 123 456", want: "v string\n555 123 456"},
		{content: "v\n12345678901234567890\n1", want: "v string\n12345678901234567890\n1"},
		{content: "v\nNA\nNO", want: "v string\nNA\nNO"},
		{content: "v\n1E5\n2E7", want: "v string\n1E5\n2E7"},
		{content: "v\n0x1F\n1_000", want: "v string\n0x1F\n1_000"},
		{content: "v\n1.5e-30\n2", want: "v double\n1.5E-30\n2.0"},
		{content: "v\n0.30000000000000004\n12", want: "v decimal(38,17)\n0.30000000000000004\n12.00000000000000000"},
		{content: "v\n(5.25)\n7.50-\n−1", want: "v decimal(18,2)\n-5.25\n-7.50\n-1.00"},
		{content: "v\n$(5)\n$-\n-$7", want: "v bigint\n-5\n0\n-7"},
		{content: "v\n$5\n€5", want: "v string\n$5\n€5\n! holds \"€5\""},
		{content: "v\n5%\n12.5%", want: "v string\n5%\n12.5%\n! have a unit"},
		{content: "v\n5\nn/a\n6", want: "v string\n5\nn/a\n6\n! holds \"n/a\""},
		{content: "k,v\n a ,1", want: "k string|v bigint\n a |1\n! spaces around it"},
		{content: "cafe\u0301\nSa\u0303o", want: "café string\nSa\u0303o\n! accents"},
		{content: "a,b;c\n\"x \"\"y\"\"\";z", want: "a,b string|c string\nx \"y\"|z"},
		{content: "# Exported today\na,b\nx,y", want: "a string|b string\nx|y"},
		{content: "salary\n46387", want: "salary bigint\n46387"},
		{content: "v\n2026-02-30", want: "v string\n2026-02-30"},
		{content: "v\nTRUE\nfalse", want: "v boolean\ntrue\nfalse"},
		{content: "v\n2026-01-05 10:00\n2026-01-06", want: "v timestamp_ntz\n2026-01-05 10:00:00\n2026-01-06 00:00:00"},
		{content: "v\n2026-01-05T10:00:00+03:00", want: "v timestamp\n2026-01-05 07:00:00"},
		{content: "v\n2026-01-05 10:00:00.123456789", want: "v string\n2026-01-05 10:00:00.123456789"},
		{content: "v\n1/25/2026 12:05 AM\n1/5/2026 12:05:09 PM\n1/5/2026 1:05 pm", want: "v timestamp_ntz\n2026-01-25 00:05:00\n2026-01-05 12:05:09\n2026-01-05 13:05:00"},
		{content: "a,b\n5\" pipe,\" x \"\n,\"l1\r\nl2\"", want: "a string|b string\n5\" pipe| x \n∅|l1\r\nl2\n! spaces"},
		{content: "a,,A,a_2\nw,x,y,z", want: "a string|column_2 string|A_3 string|a_2 string\nw|x|y|z"},
		{content: "city,2025,2026\nOslo,7,8", want: "city string|2025 bigint|2026 bigint\nOslo|7|8"},
		{content: "a;b\n1.234;7,5", want: "a bigint|b decimal(18,1)\n1234|7.5"},
		{content: "a,b\n1.234,x", want: "a decimal(18,3)|b string\n1.234|x"},
		{"1,x\n2,y", shaped(files.Shape{NoHeader: true}), "column_1 bigint|column_2 string\n1|x\n2|y"},
		{"k,v\na,1\nTotal,1", shaped(files.Shape{LastRow: 1}), "k string|v bigint\na|1\nTotal|1"},
		{"k,v\n7,1\nTotal,1", shaped(files.Shape{LastRow: 2}), "k bigint|v bigint\n7|1"},
		{long("7", "Total"), shaped(files.Shape{LastRow: 2}), "id bigint|v bigint\n9000 rows\n1|7"},
		{"v\n007\n+8", fixed("V", "int", files.Detect), "v int\n7\n8"},
		{"v\n1.50", fixed("v", "string", files.Detect), "v string\n1.50"},
		{"v\n01/02/2026", fixed("v", "", files.MonthFirst), "v date\n2026-01-02"},
		{"v\n01/02/2026", fixed("v", "timestamp", files.DayFirst), "v timestamp\n2026-02-01 00:00:00"},
		{"v\n\"1,234\"", fixed("v", "", files.DecimalComma), "v decimal(18,3)\n1.234"},
	} {
		t.Run(c.content[:min(len(c.content), 30)], func(t *testing.T) { expect(t, saved(t, "in.csv", c.content), c.options, c.want) })
	}
}

// long puts more ordinary rows before a last one than the sample holds.
func long(ordinary, last string) string {
	return "id,v\n" + strings.Repeat("1,"+ordinary+"\n", 9000) + last + "\n"
}

func TestWhatComesAfterTheSample(t *testing.T) {
	for _, c := range []struct{ ordinary, last, want string }{
		{"7", "2,1.5", "v decimal(18,1)\n9001 rows\n2|1.5"},
		{"7.5", "2,0.125", "v decimal(18,3)\n9001 rows\n2|0.125"},
		{"7", "2,007", "v string\n9001 rows\n2|007"},
		{"7", "2,1e3", "v string\n9001 rows\n2|1e3\n! is read as text"},
		{"7", "2,99999999999999999999", "v string\n9001 rows\n2|99999999999999999999"},
		{"", "2,1.5", "v decimal(18,1)\n9001 rows\n2|1.5"},
		{"7", "2,1.25E+01", "v decimal(18,1)\n9001 rows\n2|12.5"},
		{"7", "2, 8 ", "v bigint\n9001 rows\n2|8"},
		{"7", "2,\"1,234.5\"", "v decimal(18,1)\n9001 rows\n2|1234.5"},
		{"2026-01-01", "2,2026-01-05 10:30", "v timestamp_ntz\n9001 rows\n2|2026-01-05 10:30:00"},
		{"2026-01-01", "2,infinity", "v string\n9001 rows\n2|infinity\n! is read as text"},
		{"2026-01-01 10:00:00", "2,2026-01-05 10:30:00+03", "v string\n9001 rows\n2|2026-01-05 10:30:00+03\n! is read as text"},
		{"01/02/2026", "2,02/13/2026", "v date\n9001 rows\n2|2026-02-13"},
		{"true", "2,maybe", "v string\n9001 rows\n2|maybe\n! is read as text"},
		{"x", "2,y\r\n3,z\r", "v string\n9002 rows\n3|z"},
		{"x", "   \n2,y\n,", "v string\n9001 rows\n2|y"},
		{"x", "2," + strings.Repeat("y", 3<<20) + "\n3,z", "v string\n9002 rows\n3|z"},
	} {
		t.Run(c.last[:min(len(c.last), 30)], func(t *testing.T) {
			expect(t, saved(t, "in.csv", long(c.ordinary, c.last)), files.Options{}, "id bigint|"+c.want)
		})
	}
}

func TestLongFilesThatDuckDBCannotTake(t *testing.T) {
	content := long("São", "2,z")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
	for name, content := range map[string]string{"UTF-16": utf16, "CR": strings.ReplaceAll(content, "\n", "\r"), "title": "Sales\n\n" + content} {
		t.Run(name, func(t *testing.T) {
			expect(t, saved(t, "in.csv", content), files.Options{}, "id bigint|v string\n9001 rows\n2|z")
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		content string
		options files.Options
		want    string
	}{
		{content: "", want: "the file is empty"},
		{content: "a,b\n1,2\n3\n", want: "line 3 has 1 value where the table has 2 columns"},
		{content: "a,b\n1,2\n3,4,5\n6,7", want: "line 3 has 3 values"},
		{content: "a,b\n1,\"x\n2,y\n", want: "line 2 opens a quote that is never closed"},
		{content: "a,b\n1,S\xe3o\n", want: "line 2 is not UTF-8"},
		{content: "k,v\na,1\nTotal,1\n", want: "looks like a total"},
		{content: long("7", "Toplam,63000\n,"), want: "looks like a total"},
		{content: "k,v\n,kg\na,1\nb,2\n", want: "line 2 looks like units"},
		{content: "1,bolt\n2,nut\n", want: "looks like data"},
		{content: "name\nSmith, Jo\nDoe, Al\n", want: "the header could be line 1 or line 2"},
		{content: "a\tb\n1,234\tx\n", want: "decimal mark or a thousands mark"},
		{content: "a;b\n1.234;x\n", want: "decimal mark or a thousands mark"},
		{content: long("01/02/2026", "2,03/04/2026"), want: "the day or the month"},
		{content: long("x", "2"), want: "line 9002 has 1 value"},
		{content: long("x", "2,y,z"), want: "line 9002 has 3 values"},
		{content: long("x", "2,\"y\n3,z"), want: "line 9002 opens a quote"},
		{content: long("x", "2,S\xe3o"), want: "line 9002 is not UTF-8"},
		{content: "a\n" + strings.Repeat("x", files.MaxRowBytes+2), want: "longer than the limit"},
		{content: strings.Repeat("a,", files.MaxColumns+1), want: "more than the limit"},
		{"v\n1\n2.7", fixed("v", "int", files.Detect), `on line 3, column "v" holds "2.7", which does not fit int`},
		{long("7", "2,1.239"), fixed("v", "decimal(5,2)", files.DecimalPoint), `on line 9002, column "v" holds "1.239"`},
		{long("7", "2,3000000000"), fixed("v", "int", files.Detect), `on line 9002, column "v" holds "3000000000"`},
		{"v\n2026-01-05 10:00", fixed("v", "date", files.Detect), "does not fit date"},
		{"v\n1", fixed("w", "int", files.Detect), `no column "w"`},
	} {
		t.Run(c.want, func(t *testing.T) { _ = refused(t, saved(t, "in.csv", c.content), c.options, c.want) })
	}
}

func TestAPathIsNotAPattern(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "year=2026", "it's")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, last := range map[string]string{"sales[1].csv": "2,meant", "sales1.csv": "2,other"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(long("x", last)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, filepath.Join(dir, "sales[1].csv"), files.Options{}, "id bigint|v string\n9001 rows\n2|meant")
}

func TestParquet(t *testing.T) {
	path := filepath.Join(t.TempDir(), "in.parquet")
	err := desktop(t).Exec(t.Context(), `COPY (SELECT 200::UTINYINT AS u, 2.70 AS d, '2026-01-05 10:00:00.5'::TIMESTAMP_NS AS at, [1, 2] AS list) TO '`+path+`'`)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, path, fixed("d", "double", files.Detect), "u smallint|d double|at timestamp_ntz|list INTEGER[]\n200|2.7|2026-01-05 10:00:00.5|[1,2]")
	if _, err := read(t, path, fixed("d", "int", files.Detect)); err == nil || !strings.Contains(err.Error(), "does not fit int: 2.70") {
		t.Errorf("2.70 as an int: %v", err)
	}
	if _, err := read(t, saved(t, "in.parquet", "id\n1\n"), files.Options{}); err == nil || !strings.Contains(err.Error(), "cannot be read as Parquet") {
		t.Errorf("a text file as Parquet: %v", err)
	}
}

package files_test

import (
	"fmt"
	"strings"
	"testing"

	"mescla/engine/files"
)

func TestEachQuestionHasAnswers(t *testing.T) {
	for _, c := range []struct{ content, question, answer, want string }{
		{"v\n01/02/2026", "the day or the month", "Month first", "v date\n2026-01-02"},
		{"a;b\n1,234;x", "decimal mark or a thousands mark", "Decimal comma", "a decimal(18,3)|b string\n1.234|x"},
		{"v\n31/12/26\n01/02/85 10:30", "two-digit year", "31/12/26", "v timestamp_ntz\n2026-12-31 00:00:00\n1985-02-01 10:30:00"},
		{"v\n5-Mar-68\n5-Mar-69", "two-digit year", "31/12/26", "v date\n2068-03-05\n1969-03-05"},
		{"v\n1/2/26", "two-digit year", "12/31/26", "v date\n2026-01-02"},
		{"v\n10-11-12", "two-digit year", "Keep the text", "v string\n10-11-12"},
		{"ordered_on\n46387\n46054", "serial numbers", "Serial date", "ordered_on date\n2026-12-31\n2026-02-01"},
		{"Due Date\n46387.5", "serial numbers", "Serial date", "Due Date timestamp_ntz\n2026-12-31 12:00:00"},
		{"data\n46387", "serial numbers", "They are numbers", "data bigint\n46387"},
		{"card\n1.23457E+15\n42", "long identifier", "Keep the text", "card string\n1.23457E+15\n42"},
		{"v\n\xfeey", "line 2 is not UTF-8", "Turkish", "v string\nşey"},
		{"k,v\na,1\nTotal,1\n", "looks like a total", "Skip a total", "k string|v bigint\na|1"},
		{"k,v\n7,1\nTotal,1\nSource: sales\n", "line 3 begins with \"Total\"", "Skip a total", "k bigint|v bigint\n7|1"},
		{"k,v\n7,1\n,\nPrinted today,\n", "a note below the table", "Skip a total", "k bigint|v bigint\n7|1"},
		{long("7", "\nPrinted today,"), "line 9003", "Skip a total", "id bigint|v bigint\n9000 rows\n1|7"},
		{"k,v\n,kg\na,1\nb,2\n", "looks like units", "Skip it", "k string|v bigint\na|1\nb|2"},
		{"1,bolt\n2,nut\n", "looks like data", "There is no header", "column_1 bigint|column_2 string\n1|bolt\n2|nut"},
		{"name\nSmith, Jo\nDoe, Al\n", "the header could be", "It has one column", "name string\nSmith, Jo\nDoe, Al"},
	} {
		t.Run(c.question+" "+c.answer, func(t *testing.T) {
			path := saved(t, "in.csv", c.content)
			expect(t, path, answered(t, path, files.Options{}, c.question, c.answer), c.want)
		})
	}
}

func TestSkippingATotalKeepsALastRowThatIsNone(t *testing.T) {
	options := answered(t, saved(t, "in.csv", "k,v\na,1\nTotal,1\n"), files.Options{}, "a total", "Skip a total")
	expect(t, saved(t, "in.csv", "k,v\na,1\nb,2\n"), options, "k string|v bigint\na|1\nb|2")
}

func TestATotalEndsALargeGzippedFile(t *testing.T) {
	path := saved(t, "in.csv.gz", gzipped(t, "k,v\n"+strings.Repeat("a,1\n", 9000)+"Total,9000\n"))
	expect(t, path, answered(t, path, files.Options{}, "line 9002 begins with", "Skip a total"), "k string|v bigint\n9000 rows\na|1")
	path = saved(t, "in.csv.gz", gzipped(t, "k,v\n"+strings.Repeat("a,1\n", 9000)+"Total,9000\nb,2\n"))
	expect(t, path, files.Options{}, "k string|v bigint\n9002 rows\nb|2")
}

func TestBytesThatACodePageLacks(t *testing.T) {
	_ = refused(t, saved(t, "in.csv", "v\na\n\x81"), shaped(files.Shape{Encoding: 1}), "line 3 is not Western (Windows-1252) text. Set Encoding")
}

func TestAMergeFieldMustBeAsItLooks(t *testing.T) {
	keyed := files.Options{Keys: []string{"V"}}
	path := saved(t, "in.csv", long("x", "2,Sa\u0303o "))
	expect(t, path, answered(t, path, keyed, `on line 9002, column "v" holds`, "Trim spaces"), "id bigint|v string\n9001 rows\n2|São")
	expect(t, path, answered(t, path, keyed, "merge field", "Keep the text"), "id bigint|v string\n9001 rows\n2|Sa\u0303o ")
	_ = refused(t, saved(t, "in.csv", long("x", "2,Sa\u0303o")), keyed, "accents")
	path = saved(t, "in.csv", long("x", "2,a\u00a0b"))
	expect(t, path, answered(t, path, keyed, "no-break", "Trim spaces"), "id bigint|v string\n9001 rows\n2|a b")
	expect(t, saved(t, "in.csv", long("x", "2,São")), keyed, "id bigint|v string\n9001 rows\n2|São")
}

func remembering(t *testing.T, content string, options files.Options) files.Options {
	source, err := files.Open(t.Context(), desktop(t), saved(t, "first.csv", content), options)
	if err != nil {
		t.Fatal(err)
	}
	options.Remembered = files.GetInferenceReport(source).Columns
	return options
}

func TestNextMonthsFile(t *testing.T) {
	const header, types = "zip;price;day;note\n", "zip string|price decimal(18,2)|day date|note string\n"
	options := remembering(t, header+"007;1,25;31/12/2026;\n", files.Options{})
	for _, c := range []struct{ content, want string }{
		{header + "123;1.234;01/02/2027;x", types + "123|1234.00|2027-02-01|x"},
		{header + "123;;;", types + "123|∅|∅|∅"},
		{header, strings.TrimSpace(types)},
		{header + "1;0,125;2027-01-05;5", "zip string|price decimal(18,3)|day date|note bigint\n1|0.125|2027-01-05|5\n! \"price\" was decimal(18,2) and is now decimal(18,3)"},
		{"more;" + header + "y;1;2;;x", "more string|" + types + "y|1|2.00|∅|x\n! \"more\" is new"},
	} {
		expect(t, saved(t, "next.csv", c.content), options, c.want)
	}
	for content, question := range map[string]string{
		"zip;cost;day;note\n1;2;;":                                  `"price" is missing, "cost" is new`,
		header + "1;2;12/31/2026;":                                  `"day" was day_first and is now month_first`,
		header + strings.Repeat("1;2;;\n", 9000) + "1;about five;;": `"price" was decimal(18,2) and is now string, since it holds "about five"`,
	} {
		path := saved(t, "next.csv", content)
		if _, err := read(t, path, answered(t, path, options, question, "Accept")); err != nil {
			t.Error(err)
		}
	}
}

func TestBadRows(t *testing.T) {
	const bad = "bad_file string|bad_line bigint|bad_reason string|id string|v string\n"
	path := saved(t, "in.csv", "id,v\n1,5\n2,n/a\n3,6,7\n4,\n5,2.5\n")
	expect(t, path, answered(t, path, fixed("v", "int", files.Detect), "line 4 has 3 values", "Send bad rows"), "id bigint|v int\n1|5\n4|∅\n"+bad+
		"in.csv|3|column \"v\" holds \"n/a\", which does not fit int.|2|n/a\n"+
		"in.csv|4|line 4 has 3 values where the table has 2 columns. Mend the line, or set the separator.|3|6,7\n"+
		"in.csv|6|column \"v\" holds \"2.5\", which does not fit int.|5|2.5\n! gets 3 rows")

	path = saved(t, "in.csv", long("7", "2,-\n3,unknown value\n4,\"1,234.5\""))
	expect(t, path, answered(t, path, fixed("v", "decimal(9,1)", files.Detect), "on line 900", "Send bad rows"), "id bigint|v decimal(9,1)\n9001 rows\n4|1234.5\n"+bad+
		"in.csv|9002|column \"v\" holds \"-\", which does not fit decimal(9,1).|2|-\n"+
		"in.csv|9003|column \"v\" holds \"unknown value\", which does not fit decimal(9,1).|3|unknown value\n! gets 2 rows")
}

func TestManyDifferentBadValues(t *testing.T) {
	content, options := "id,v\n1,7\n", fixed("v", "int", files.Detect)
	for i := range 200 {
		content += fmt.Sprintf("2,bad %d\n", i)
	}
	options.BadRows = true
	if got, err := read(t, saved(t, "in.csv", content), options); err != nil || !strings.HasPrefix(got, "id bigint|v int\n1|7\n") || !strings.HasSuffix(got, "gets 200 rows.") {
		t.Error(got, err)
	}
}

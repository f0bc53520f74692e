package files_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"mescla/engine/files"
)

// A book is a workbook's XML, as writers other than excelize make it. A cell's style is its index among formatCodes.
type book struct {
	rows, after string // of the sheet
	index       string // more of workbook.xml
	texts       string
}

var formatCodes = []string{"General", "yyyy\\-mm\\-dd", "[$-409]d/m/yy h:mm AM/PM", "h:mm", "[h]:mm:ss", "0.0%", `[$R$-416] #,##0.00;[Red]\-#,##0.00`, "00000\\-000", `0 "days"`}

func (b book) saved(t *testing.T) string {
	relate := func(targets ...string) string {
		var list strings.Builder
		for pair := range slices.Chunk(targets, 2) {
			fmt.Fprintf(&list, `<Relationship Id="%[1]s" Type="http://example.org/%[1]s" Target="%s"/>`, pair[0], pair[1])
		}
		return "<Relationships>" + list.String() + "</Relationships>"
	}
	var formats, styles strings.Builder
	for i, code := range formatCodes {
		fmt.Fprintf(&formats, `<numFmt numFmtId="%d" formatCode='%s'/>`, 164+i, code)
		fmt.Fprintf(&styles, `<xf numFmtId="%d"/>`, 164+i)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range map[string]string{
		"_rels/.rels":                relate("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": relate("worksheet", "/xl/data.xml", "styles", "styles.xml", "sharedStrings", "texts.xml"),
		"xl/workbook.xml":            `<workbook xmlns:r="r"><sheets><sheet name="Data" r:id="worksheet"/></sheets>` + b.index + `</workbook>`,
		"xl/styles.xml":              "<styleSheet><numFmts>" + formats.String() + "</numFmts><cellXfs>" + styles.String() + `<xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/texts.xml":               "<sst>" + b.texts + "</sst>",
		"xl/data.xml":                `<x:worksheet xmlns:x="x"><x:dimension ref="A1"/><x:sheetData>` + b.rows + "</x:sheetData>" + b.after + "</x:worksheet>",
	} {
		part, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(part, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return saved(t, "in.xlsx", packed.String())
}

func text(value string) string { return `<c t="inlineStr"><is><t>` + value + `</t></is></c>` }

func number(style int, value string) string {
	return fmt.Sprintf(`<c s="%d"><v>%s</v></c>`, style, value)
}

// under makes a column of cells under the heading v. No row or cell says where it stands.
func under(cells ...string) string {
	return "<row>" + strings.Join(append([]string{text("v")}, cells...), "</row><row>") + "</row>"
}

func TestCellsArriveExactly(t *testing.T) {
	for want, b := range map[string]book{
		"v decimal(18,1)\n0.3\n1234.5":                       {rows: under(number(0, "0.30000000000000004"), number(0, "1234.4999999999998"))},
		"v decimal(18,3)\n1.234":                             {rows: under(number(0, "1.234"))},
		"v bigint\n1234567890123456789\n1234567890123450000": {rows: under(number(0, "1234567890123456789"), number(0, "1.23456789012345E+18"))},
		"v double\n1.0E-20\n2.0":                             {rows: under(number(0, "9.9999999999999995E-21"), number(0, "2"))},
		"v date\n2026-12-31\n1900-02-28\n1900-03-01":         {rows: under(number(9, "46387"), number(1, "59"), number(1, "61"))},
		"v date\n2026-12-31":                                 {rows: under(number(1, "44925")), index: `<workbookPr date1904="true"/>`},
		"v date\n2026-02-01":                                 {rows: under(`<c t="d" s="1"><v>2026-02-01T00:00:00</v></c>`)},
		"v timestamp_ntz\n2026-12-31 13:00:00":               {rows: under(number(2, "46387.541666666664"))},
		"v timestamp_ntz\n2026-12-31 12:00:00":               {rows: under(number(1, "46387.5"))},
		"v string\n09:30:00\n36:00:00":                       {rows: under(number(3, "0.39583333333333331"), number(4, "1.5"))},
		"v decimal(18,3)\n0.125":                             {rows: under(number(5, "0.125"))},
		"v decimal(18,2)\n-12.00":                            {rows: under(number(6, "-12"))},
		"v string\n01310-100":                                {rows: under(number(7, "1310100"))},
		"v bigint\n3\n0":                                     {rows: under(number(8, "3"), `<c><f>1-1</f><v>0</v></c>`, `<c t="str"><f>""</f><v></v></c>`)},
		"v boolean\ntrue\nfalse":                             {rows: under(`<c t="b"><v>1</v></c>`, `<c t="b"><v>0</v></c>`)},
		"v string\n007\n#N/A":                                {rows: under(text("007"), text("#N/A"))},
		"v string\na<b&amp;\nc\né\n>\nd": {rows: under(text("<![CDATA[a<b&amp;\r\nc]]>"), text("&#233;<!-- </t> -->\r\n>"),
			"<y:c xmlns:r='A' note=\"/>\"\n t = '&#115;tr' ><y:v>d</y:v ></y:c>")},
		"v string\n東京 tower\na\rb_x0041_&": {
			rows:  under(`<c t="s"><v>1</v></c>`, text("a_x000D_b_x005F_x0041_&amp;")),
			texts: "<si><t/></si><si>\n <r><t>東京</t></r><r><rPr><b/></rPr><t> tower</t></r><rPh><t>トウキョウ</t></rPh></si>",
		},
	} {
		t.Run(want, func(t *testing.T) { expect(t, b.saved(t), files.Options{}, want) })
	}
}

// TestTextsAgreeWithExcelize has texts of all lengths, so that tags and escapes fall across the reader's buffers.
func TestTextsAgreeWithExcelize(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 1)), []rune("a<>&\"'é東/=;#]! ")
	rows := make([][]any, 2)
	var header, values []string
	for n := range 400 {
		middle := make([]rune, random.IntN(2000))
		for i := range middle {
			middle[i] = letters[random.IntN(len(letters))]
		}
		name, value := fmt.Sprint("v", n), "x"+string(middle)+"x"
		rows[0], rows[1], header, values = append(rows[0], name), append(rows[1], value), append(header, name+" string"), append(values, value)
	}
	expect(t, report(t, rows, nil), files.Options{}, strings.Join(header, "|")+"\n"+strings.Join(values, "|"))
}

func TestCellsThatHoldNoValue(t *testing.T) {
	for i, c := range []struct {
		book
		want string
	}{
		{book{rows: under(number(0, "1"), `<c t="e"><f>NA()</f><v>#N/A</v></c>`)}, "cell A3 holds #N/A"},
		{book{rows: under(`<c><f>1+1</f><v/></c>`)}, "cell A2 has a formula that was never computed"},
		{book{rows: under(`<c t="str"><f>1+1</f></c>`)}, "cell A2 has a formula that was never computed"},
		{book{rows: under(`<c><f>1+1</f><v>0</v></c>`), index: `<calcPr fullCalcOnLoad="1"/>`}, "cell A2 has a formula that was never computed"},
		{book{rows: under(number(1, "60"))}, "cell A2 has a date's format and holds 60"},
		{book{rows: under(number(1, "0"))}, "no day of the calendar"},
		{book{rows: under(`<c t="s"><v>5</v></c>`)}, "damaged"},
		{book{rows: under(number(0, "1")) + "<row><c><v>2</v"}, "damaged"},
		{book{rows: under(text("caf\xe9"))}, "in row 2, a text is not UTF-8"},
		{book{rows: under(text("R&D"))}, "damaged"},
		{book{rows: under(`<c t><v>1</v></c>`)}, "damaged"},
		{book{rows: under(number(0, "1")), after: "<mergeCell ref='A1"}, "damaged"},
		{book{rows: under(text(strings.Repeat("x", 2*files.MaxRowBytes)))}, "row 2 is longer than the limit"},
		{book{rows: under(`<c r="XFD2"><v>1</v></c>`)}, "row 2 has more than the limit"},
		{book{}, `the sheet "Data" is empty`},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) { _ = refused(t, c.saved(t), files.Options{}, c.want) })
	}
	path := book{rows: under(number(0, "1"), `<c t="e"><v>#N/A</v></c>`)}.saved(t)
	expect(t, path, answered(t, path, files.Options{}, "#N/A", "Read errors as empty"), "v bigint\n1\n∅")
	expect(t, path, fixed("v", "string", files.Detect), "v string\n1\n#N/A")
}

func TestTextAmongAWorkbooksOwnValues(t *testing.T) {
	path := book{rows: under(number(0, "1.234"), text("2,5"))}.saved(t)
	expect(t, path, answered(t, path, files.Options{}, `"2,5"`, "Decimal comma"), "v decimal(18,3)\n1.234\n2.500")
	remembered := fixed("v", "decimal(9,3)", files.Detect)
	remembered.Remembered = []files.Override{{Name: "v", Type: "decimal(9,3)", Format: files.DecimalComma}}
	expect(t, book{rows: under(number(0, "1.234"))}.saved(t), remembered, "v decimal(9,3)\n1.234")
	path = book{rows: under(number(1, "46387"), text("01/02/2026"))}.saved(t)
	expect(t, path, files.Options{}, "v string\n2026-12-31\n01/02/2026\n! is read as text")
	expect(t, path, fixed("v", "", files.DayFirst), "v date\n2026-12-31\n2026-02-01")
}

func TestFilesThatAreNoWorkbook(t *testing.T) {
	var locked, bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: files.MaxUnpackedBytes + 1})
	if err := errors.Join(err, archive.Close(), excelize.NewFile().Write(&locked, excelize.Options{Password: "secret"})); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"in.xls", "", "save it as .xlsx"}, {"in.xlsb", "", "save it as .xlsx"}, {"in.xlsx", "id\n1\n", "not a workbook"},
		{"in.xlsx", locked.String(), "has a password"}, {"in.xlsx", bomb.String(), "more than the limit of 4 GiB"},
	} {
		_ = refused(t, saved(t, c[0], c[1]), files.Options{}, c[2])
	}
}

// report writes rows from B3, under a title, and lets a test add to the workbook.
func report(t *testing.T, rows [][]any, more func(*excelize.File) error) string {
	f, path := excelize.NewFile(), filepath.Join(t.TempDir(), "report.xlsx")
	err := f.SetCellStr("Sheet1", "A1", "Sales")
	for i, row := range rows {
		err = errors.Join(err, f.SetSheetRow("Sheet1", fmt.Sprint("B", i+3), &row))
	}
	if more != nil {
		err = errors.Join(err, more(f))
	}
	if err := errors.Join(err, f.SaveAs(path), f.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheTableInASheet(t *testing.T) {
	rows := [][]any{{"region", "amount"}, {"EU", 1.5}, {nil, 2}}
	const header = "region string|amount decimal(18,1)\nEU|1.5"
	path := report(t, rows, nil)
	expect(t, path, files.Options{}, header+"\n∅|2.0")
	expect(t, path, shaped(files.Shape{Range: "$c$3:c"}), "amount decimal(18,1)\n1.5\n2.0")
	_ = refused(t, path, fixed("amount", "int", files.Detect), `in cell C4, column "amount" holds "1.5"`)
	_ = refused(t, path, shaped(files.Shape{Range: "C3:B"}), "is not a range")

	short := shaped(files.Shape{Range: "B3:C4"})
	expect(t, path, answered(t, path, short, "row 5 has data below the range B3:C4", "Read to the last row"), header+"\n∅|2.0")
	expect(t, path, answered(t, path, short, "below the range", "Ignore"), header)
	expect(t, report(t, [][]any{rows[0], rows[1], nil, rows[2]}, nil), short, header+"\n! row 6 has data below")

	path = report(t, rows, func(f *excelize.File) error { return f.MergeCell("Sheet1", "B4", "B5") })
	expect(t, path, answered(t, path, files.Options{}, "B4:B5 are merged", "Repeat"), header+"\nEU|2.0")
	expect(t, path, answered(t, path, files.Options{}, "B4:B5 are merged", "Only"), header+"\n∅|2.0")

	path = report(t, rows, func(f *excelize.File) error {
		return errors.Join(f.SetRowVisible("Sheet1", 5, false), f.SetColVisible("Sheet1", "C", false))
	})
	expect(t, path, files.Options{}, header+"\n∅|2.0\n! hidden rows, such as row 5")

	path = report(t, [][]any{rows[0], rows[1], {"Total", 1.5}}, nil)
	expect(t, path, answered(t, path, files.Options{}, `row 5 begins with "Total"`, "Skip a total"), header)
}

func TestWhichSheetIsRead(t *testing.T) {
	second := func(f *excelize.File) error {
		_, err := f.NewSheet("Orders")
		return errors.Join(err, f.SetSheetRow("Orders", "A1", &[]any{"id", "day"}), f.SetSheetRow("Orders", "A2", &[]any{1, time.Date(2026, 2, 1, 8, 0, 0, 0, time.UTC)}))
	}
	const orders = "id bigint|day timestamp_ntz\n1|2026-02-01 08:00:00"
	path := report(t, nil, second)
	expect(t, path, answered(t, path, files.Options{}, "may be only notes", "Read the sheet Orders"), orders)
	expect(t, path, answered(t, path, shaped(files.Shape{Sheet: "Gone"}), `no sheet "Gone"`, "Read the sheet Orders"), orders)
	expect(t, report(t, [][]any{{"a", "b"}, {1, 2}}, second), files.Options{}, "a bigint|b bigint\n1|2\n! and not Orders")
	expect(t, report(t, nil, func(f *excelize.File) error {
		err := second(f)
		f.SetActiveSheet(1)
		return errors.Join(err, f.SetSheetVisible("Sheet1", false))
	}), files.Options{}, orders)
}

package alteryx_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/alteryx"
)

func formatDateTimeSettings(format string, toText bool) string {
	return fmt.Sprintf(`<IsFrom value="%t"/><InputFieldName>s</InputFieldName><Format>%s</Format><OutputFieldName>r</OutputFieldName>`, toText, format)
}

func TestDateTimeToolFormats(t *testing.T) {
	const date, dateTime = "2019-03-04", "2019-03-04 15:06:07"
	b := newBench(t)
	// The first text is the one that the format writes.
	for _, c := range []struct{ format, texts, value string }{
		{"day, dd Month, yyyy", "Monday, 04 March, 2019", date}, {"dy., Month dd, yyyy", "Mon, March 04, 2019;Mon., March 4, 2019", date},
		{"dd-Mon.-yy", "04-Mar-19;04-MAR-19;4-Mar.-19;4/march/2019", date}, {"Mon. dd, yyyy", "Mar 04, 2019;Mar. 4, 2019", date},
		{"dd-Mon-yy", "04-Mar-19", date}, {"dd Month, yyyy", "04 March, 2019", date}, {"Month dd, yyyy", "March 04, 2019", date},
		{"Month, yyyy", "March, 2019", "2019-03-01"}, {"EEEE dd MMMM yyyy", "Monday 04 March 2019", date}, {"dd MMM yyyy", "04 Mar 2019", date},
		{"dd-MM-yy", "04-03-19", date}, {"dd-MM-yyyy", "04-03-2019", date}, {"dd/MM/yy", "04/03/19", date}, {"dd/MM/yyyy", "04/03/2019", date},
		{"MM-dd-yy", "03-04-19", date}, {"MM-dd-yyyy", "03-04-2019", date}, {"MM/dd/yy", "03/04/19", date}, {"MM/dd/yyyy", "03/04/2019", date},
		{"dd.MM.yyyy", "04.03.2019", date}, {"yyyy-MM-dd", date, date}, {"yyyyMMdd", "20190304", date},
		{"yyyy-MM-dd hh:mm:ss", dateTime, dateTime}, {"MM/dd/yyyy hh:mm:ss", "03/04/2019 15:06:07", dateTime}, {"dd/MM/yy hh:mm:ss", "04/03/19 15:06:07", dateTime},
	} {
		texts := strings.Split(c.texts, ";")
		expected := "s|r;" + strings.Join(texts, "|"+c.value+";") + "|" + c.value
		b.expect("reading "+c.format, expected, b.shown(b.convert(on("s;"+c.texts, "DateTime", formatDateTimeSettings(c.format, false))).Flow, 2, ""))
		b.expect("writing "+c.format, "s|r;"+c.value+"|"+texts[0], b.shown(b.convert(on("s;"+c.value, "DateTime", formatDateTimeSettings(c.format, true))).Flow, 2, ""))
	}
	// These formats do not say which separator to write.
	for format, texts := range map[string][]string{
		"d/-Mon.-yy": {"4-Mar-19", "04/MAR/19"}, "M/-d/-yyyy": {"3/4/2019", "03-04-2019"}, "yyyy-/MM-/dd": {"2019/03/04"},
		"dd*MM*yyyy": {"04.03.2019", "4 3 2019"}, "dd.Mon.yyyy": {"04.Mar.2019"},
	} {
		expected := "s|r;" + strings.Join(texts, "|"+date+";") + "|" + date
		b.expect("reading "+format, expected, b.shown(b.convert(on("s;"+strings.Join(texts, ";"), "DateTime", formatDateTimeSettings(format, false))).Flow, 2, ""))
		b.expect("writing "+format, "marked: date format", b.shown(b.convert(on("s;"+date, "DateTime", formatDateTimeSettings(format, true))).Flow, 2, ""))
	}
}

func TestSelectKeepsEveryDigitOfANumber(t *testing.T) {
	const double, decimal, integer = `type="Double" size="8"`, `type="FixedDecimal" size="19.2"`, `type="Int64" size="8"`
	b := newBench(t)
	for _, c := range []struct{ fieldType, text, expected string }{
		{double, "1,234.50", "1234.5"}, {double, " -1,234,567 kg", "-1234567.0"}, {double, "1.5e3", "1500.0"}, {double, "7, or 8", "7.0"},
		{decimal, "1,234.50", "1234.50"}, {`type="Float" size="4"`, "1,234.5", "1234.5"}, {integer, "1,234", "1234"}, {integer, "12,345.9", "12345"},
		{double, "1,5", "error: 1,5"}, {double, "1.234,50", "error: 1.234,50"}, {double, "1,2345", "error: 1,2345"}, {double, "0,125", "error: 0,125"},
		{double, "1.234.567", "error: 1.234.567"}, {double, "1 234", "error: 1 234"}, {double, "1\u00a0234", "error: 234"}, {double, "1'234", "error: 234"},
		{decimal, "12,34,567", "error: 12,34,567"}, {integer, "1,234,56", "error: 1,234,56"}, {integer, "2024-01-31", "error: 2024-01-31"}, {integer, "1.5e3", "error: 1.5e3"},
	} {
		actual := b.shown(b.convert(on("s;"+c.text+";x", "AlteryxSelect", selecting("s,"+c.fieldType))).Flow, 2, "")
		b.expect(c.text+" as "+c.fieldType, c.expected, strings.TrimSuffix(strings.TrimPrefix(actual, "s;"), ";∅"))
	}
}

func TestConversionThatFailsForEveryValueStopsTheRun(t *testing.T) {
	const twoFormats = `Coalesce(DateTimeParse([s], "%Y-%m-%d"), DateTimeParse([s], "%d.%m.%Y"))`
	trimThenParse := strings.Replace(formulaOf("s", "V_WString 99", `Trim([s], "#")`)+formulaOf("r", "Date", `[s]`), "</FormulaFields><FormulaFields>", "", 1)
	for name, c := range map[string]struct{ kind, settings, invalid, valid string }{
		"DateTime":            {"DateTime", formatDateTimeSettings("yyyy-MM-dd", false), "04.03.2019", "2019-03-04"},
		"DateTime to text":    {"DateTime", formatDateTimeSettings("dd/MM/yy", true), "04.03.2019", "2019-03-04"},
		"Select to number":    {"AlteryxSelect", selecting(`s,type="Double" size="8"`), "$5", "5"},
		"Select to date":      {"AlteryxSelect", selecting(`s,type="Date" size="10"`), "3/4/2019", "2019-03-04"},
		"Select to Int16":     {"AlteryxSelect", selecting(`s,type="Int16" size="2"`), "70000", "7"},
		"DateTimeParse":       {"Formula", formulaOf("r", "Date", `DateTimeParse([s], "%d.%m.%Y")`), "soon", "04.03.2019"},
		"ToNumber":            {"Formula", formulaOf("r", "Double", `ToNumber([s]) * 2`), "$5", "5"},
		"DateTimeAdd":         {"Formula", formulaOf("r", "Date", `DateTimeAdd([s], 1, "days")`), "3/4/2019", "2019-03-04"},
		"either of two":       {"Formula", formulaOf("r", "Date", twoFormats), "soon", "04.03.2019"},
		"after a formula":     {"Formula", trimThenParse, "soon", "#2019-03-04"},
		"Multi-Row Formula":   {"MultiRowFormula", multiRow("r Date", "NULL", `ToDate([s])`, ""), "soon", "2019-03-04"},
		"Filter":              {"Filter", `<Expression>ToDate([s]) != "2000-01-01"</Expression>`, "soon", "2019-03-04"},
		"Multi-Field Formula": {"MultiFieldFormula", `<FieldType>Text</FieldType><Fields><Field name="s"/></Fields><Expression>ToDate([_CurrentField_])</Expression>`, "soon", "2019-03-04"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			addTools := func(d *drawing) *drawing {
				return d.add(c.kind, c.settings, "1").add("DbFileOutput", `<File FileFormat="0">out.csv</File>`, map[bool]string{true: "2.True", false: "2"}[c.kind == "Filter"])
			}
			assertRun := func(conversion *alteryx.Conversion, expectsFailure bool) {
				t.Helper()
				path := filepath.Join(b.dir, "out.csv")
				b.must(os.RemoveAll(path))
				_, err := b.Engine.Run(t.Context(), conversion.Flow, func(engine.Progress) {})
				_, statErr := os.Stat(path)
				namesValue := err != nil && strings.Contains(err.Error(), "no value of s") && strings.Contains(err.Error(), c.invalid)
				if (err != nil) != expectsFailure || (statErr != nil) != expectsFailure || namesValue != expectsFailure {
					t.Errorf("expected failure: %t. The run gave %v, and its output file %v", expectsFailure, err, statErr)
				}
			}
			isReported := func(conversion *alteryx.Conversion) bool {
				return slices.ContainsFunc(conversion.Findings, func(f alteryx.Finding) bool { return strings.Contains(f.Text, "No value of s") })
			}

			typed := b.convert(addTools(tables("s;" + c.invalid)))
			if assertRun(typed, true); !isReported(typed) {
				t.Errorf("the report lacks the failure: %v", typed.Findings)
			}

			b.file("in.csv", "id,s\n1,"+c.valid+"\n2,"+c.invalid+"\n")
			fromFile := b.convert(addTools(tables().add("DbFileInput", `<File FileFormat="0">in.csv</File>`)))
			if assertRun(fromFile, false); isReported(fromFile) {
				t.Errorf("the report has a failure: %v", fromFile.Findings)
			}
			b.file("in.csv", "id,s\n1,"+c.invalid+"\n2,\n")
			assertRun(fromFile, true)
			b.file("in.csv", "id,s\n1,\n")
			assertRun(fromFile, false)
		})
	}
}

func TestTypedRowsThatConvertNeedNoCheck(t *testing.T) {
	conversion := newBench(t).convert(on("s;5;n/a", "AlteryxSelect", selecting(`s,type="Double" size="8"`)))
	if len(conversion.Flow.Nodes) != 2 || len(conversion.Findings) > 0 {
		t.Errorf("got %d nodes and the findings %v", len(conversion.Flow.Nodes), conversion.Findings)
	}
}

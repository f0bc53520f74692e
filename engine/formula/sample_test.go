package formula_test

import (
	"fmt"
	"strings"
	"time"

	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// sampleColumn repeats its values down the sample table. They are separated by |, and ∅ is NULL.
type sampleColumn struct{ name, typ, values string }

var sampleColumns = []sampleColumn{
	{"b", "boolean", "true|false|∅"},
	{"b2", "boolean", "true|true|true|false|false|false|∅|∅|∅"},
	{"y", "tinyint", "1|-128|127|0|∅|-1|25"},
	{"h", "smallint", "300|-32768|∅|32767|0|-15"},
	{"i", "int", "7|-7|0|2147483647|-2147483648|∅|1|-1|25|1250|-35|100000|15|3"},
	{"n", "int", "2|3|0|1|-1|4|∅|-2|-7|10|-3|5|1"},
	{"l", "bigint", "9223372036854775807|-9223372036854775808|5|∅|0|-1|4294967296|9007199254740993|1700000000|-86401|321"},
	{"d", "decimal(10,2)", "1.25|-1.25|0|99999999.99|-99999999.99|∅|0.01|2.5|-0.5|1.28|1234.55|-0.04|3.5|150"},
	{"frac", "decimal(4,4)", "0.5|-0.9999|0.9999|∅|0|0.0001|0.125"},
	{"d18", "decimal(18,4)", "99999999999999.9999|-12345678901234.5678|1|∅|0.0005|7.77|0|-3"},
	{"wide", "decimal(38,2)", "1.1|999999999999999999999999999999999999.99|-123456789012345678901234.56|∅|0|3|-0.07|250000.5|19.99"},
	{"fine", "decimal(38,18)", "1.000000000000000001|-0.333333333333333333|12345.678|∅|0|99999999999999999999.999999999999999999|0.1|-2.5|1000000.000001|7"},
	{"r", "float", "1.1|-2.5|0|3.4028235E38|1.4E-45|NaN|∅|-Infinity|16777216|0.001|1.005|0.00012|3E9"},
	{"x", "double", "1.005|-2.5|0|-0.0|1.7976931348623157E308|4.9E-324|NaN|Infinity|-Infinity|∅|0.1|1E7|9999999.5|0.001|0.00099|1E-5|123456789.125|" +
		"9.223372036854775807E18|2147483647.9|-2147483648.9|0.5|1.5|2.675|-0.004|1E21|0.49999999999999994|1|-1|1234.5"},
	{"x2", "double", "2|0.5|-3|0|∅|NaN|10|Infinity|0.3|-1|1E300"},
	{"s", "string", "hello wORLD||∅|  pad  |São Paulo|İzmir ılık|Straße ﬁn|ΟΔΟΣ ΣΑΣ. Σ|日本語テキスト|a😀b🇧🇷e\u0301|a,b,,c|\u00a0nb\u00a0|it's 100%_\\|line\nend\n|" +
		"banana|ab12cd345|\ttab\r\n|მარი ვაშლი|o'neil mc-x|aaa|a\x00b|Привет, мир|$1 ${x}"},
	{"p", "string", "l|a|x| ||z|∅|Σ|本|😀|,|nb|%|\n|an|12|ab|ა|'|aa|b|р|$"},
	{"rare", "string", "ǆungla|ᾳδω|ŉ|plain"},
	{"num", "string", "12| 12 |+7|-0|007|2.7|-.5|5.|1e3|1E-2|1e400|1.5d|2f|abc||∅|2147483648|-2147483648|9223372036854775808|1_000|0x1F|1,5|NaN|nan|-inf|Infinity|" +
		"+NaN|-nan|\t3\n|3\x7f|\u00a03|1.239|999.995|-0.001|1e|.|-|1 2|123456789012345678901234567890123456789012|0.00000000000000000000000000000000000000000005|12.5e-1|infd|5e-3|0e99|1.d|0b1"},
	{"odd", "string", "0x1p3|١٢|12"},
	{"flag", "string", "true|T| yes |N|0|1|no|FALSE|on||∅|2|tru|yeſ"},
	{"day", "date", "2027-01-31|2028-02-29|1970-01-01|1969-12-31|∅|0001-01-01|9999-12-31|1582-10-10|2018-11-04|2027-01-03|2026-12-28|2018-02-17|2027-03-01"},
	{"day2", "date", "2027-02-28|2027-02-28|2000-06-15|∅|2027-01-01|1999-12-31|2030-03-31"},
	{"ts", "timestamp", "2027-01-31 13:05:09.123456|1970-01-01 00:00:00|1969-12-31 23:59:59.5|∅|2018-02-18 01:30:00|2018-02-18 02:30:00|2018-11-04 03:00:00|2018-11-03 03:30:00|" +
		"2018-02-17 01:30:00|2018-02-19 02:30:00|2027-03-01 00:00:00.01|1900-06-01 12:00:00|9999-12-30 23:59:59.999999|0001-01-02 00:00:00|2028-02-29 12:00:00|2018-11-04 14:00:00"},
	{"ts2", "timestamp", "2027-03-01 09:00:00|2027-01-31 13:05:09|∅|1999-12-31 23:59:59|2018-02-18 02:15:00|2018-12-04 02:00:00|2017-01-31 20:00:00"},
	{"ntz", "timestamp_ntz", "2027-01-31 13:05:09.12|2018-11-04 00:30:00|2018-02-17 23:30:00|∅|1969-12-31 23:59:59.999|2020-11-01 01:30:00|2020-03-08 02:30:00|2100-07-01 00:00:00"},
	{"stamp", "string", "2027-01-05|2027-1-5|2027|2027-02| 2027-01-05 |2027-02-30|2027-01-05T10:00:00|2027-01-05 10:00:00.1234567|2027-01-05 1:2:3|2027-01-05 10|2027-01-05 10:30|" +
		"2027-01-05T10:00:00Z|2027-01-05 10:00:00+03:00|2027-01-05 10:00:00 -0330|2027-01-05 10:00:00.5 UTC|2027-01-05 10:00:00+3|2027-01-05 10:00:00+19:00|2027-01-05 24:00:00|" +
		"2027-01-05 10:60:00|2027-01-05 10:00:60|2027-01-05 junk|2027-01-05T|05/01/2027|20270105||∅|27-01-05|2018-11-04 00:30:00|2018-02-17 23:30:00|+12027-01-05|-0001-01-05|0000-01-01|" +
		"2027-01-05 10:00Z|2027-01-05 10:00:00.|2027-13-01|epoch|infinity|2027-01-|2027-01-05 10:|2027-01-05  10:00:00|2027-01-05 10:00:00 GMT+1|2027-01-05 10:00:00+5:30"},
	{"oddstamp", "string", "10:30:00|2027-01-05 10:00:00 Europe/Paris|2027-01-05"},
	{"dmy", "string", "05/01/2027|5/1/2027|31/02/2027|05/01/27|05/01/2027 x| 05/01/2027|∅||29/02/2028|00/01/2027|005/01/2027|04/11/2018|05/13/2027|05/01/12027"},
	{"wordy", "string", "5 Jan 2027 3:04 PM|5 JAN 2027 12:00 am|5 January 2027 12:30 PM|5 Jan 2027 0:04 AM|5 Jan 2027 13:04 PM|∅|31 may 2027 11:59 pm"},
	{"iso", "string", "2027-01-05T10:00:00.5Z|2027-01-05T10:00:00.123+03:00|2027-01-05T10:00:00.1234-00:30|2027-01-05T24:00:00.0Z|2027-01-05t10:00:00.0z|∅|" +
		"2027-01-05T10:00:00.0+0300|2027-01-05T10:00:00.Z|2027-01-05T10:00:00.0+19:00"},
	{"zone", "string", "UTC|America/New_York|Asia/Kolkata|∅|Australia/Lord_Howe"},
	{"weekday", "string", "Mon|su|FRIDAY|∅|x|tue"},
	{"bin", "binary", "|616263|∅|00|C3A9"},
	{"bad", "binary", "FF00|61"},
	{"json", "string", `{"a":1,"b":{"c":[10,"x",null,{"d":true}]}}|{"a":"é\n\u00e9\"","b c":2}|{"a":null}|{"a": [1, 2.50, {"k" : "v"}]}|[{"a":1},5]|{"a":1.10}|{"a":1e3}|` +
		`{"A":1}|not json||∅|{"a":1|{"a":-0.00001}|{"a":false,"a":2}|{"a":""}|{"a":{}}|"text"|{"a":-0}|{"a":"info, ]"}`},
	{"oddjson", "string", `{'a':1}|{"a":1,}|{"a":1} x|{"a":[1e10]}|{"a":123456789012345678901234567890}|{"a":NaN}|{"a":null,"a":3}|{"a":2}`},
}

func (c sampleColumn) cells() []string { return strings.Split(c.values, "|") }

func sampleScope(zone string) formula.Scope {
	scope := formula.Scope{Zone: zone, Now: time.Date(2027, 1, 2, 1, 2, 3, 0, time.UTC)}
	for _, column := range sampleColumns {
		scope.Columns = append(scope.Columns, schema.Column{Name: column.name, Type: must(schema.ParseType(column.typ))})
	}
	return scope
}

// rowsFor is the number of rows in which each of the fields takes all its values.
func rowsFor(fields []string) int {
	rows := 1
	for _, column := range sampleColumns {
		for _, field := range fields {
			if field == column.name {
				rows = max(rows, len(column.cells()))
			}
		}
	}
	return rows
}

// sampleSQL selects the sample, with its rows numbered by id. It uses only the engine's own casts.
func sampleSQL(flavor sqltext.Flavor) string {
	columns := sampleScope("").Columns
	var rows, names []string
	for _, column := range columns {
		names = append(names, flavor.QuoteIdentifier(column.Name))
	}
	for id := range rowsFor(columns.Names()) {
		row := fmt.Sprint(id)
		for i, column := range columns {
			cells := sampleColumns[i].cells()
			cell := flavor.QuoteLiteral(cells[id%len(cells)])
			switch {
			case cell == "'∅'":
				cell = "NULL"
			case column.Type.Kind == schema.Binary:
				cell = "unhex(" + cell + ")"
			case column.Type.Kind == schema.Timestamp:
				cell = strings.TrimSuffix(cell, "'") + "+00:00'"
			}
			row += ", " + flavor.Cast(cell, column.Type)
		}
		rows = append(rows, "("+row+")")
	}
	return "SELECT * FROM (VALUES " + strings.Join(rows, ", ") + ") AS sample(id, " + strings.Join(names, ", ") + ")"
}

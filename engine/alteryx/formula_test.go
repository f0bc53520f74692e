package alteryx_test

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"mescla/engine/alteryx/expression"
)

const formulaInput = "s|n|x|d|t|b;Ab c|7|2.5|2024-01-31|2024-03-10 02:30:05|True;|||||"

func formulaOf(name, typeAndSize, text string) string {
	kind, size, _ := strings.Cut(typeAndSize, " ")
	return fmt.Sprintf(`<FormulaFields><FormulaField field="%s" type="%s" size="%s" expression="%s"/></FormulaFields>`, name, kind, size, html.EscapeString(text))
}

// formulaCases give, for each type of field, a formula and its results for a row of values and a row of Nulls.
var formulaCases = map[string][][2]string{
	"Bool": {
		{`[s] = "AB C"`, "true;false"}, {`[s] != "ab c"`, "false;true"}, {`[n] == [x]`, "false;true"}, {`[n] = Null()`, "false;true"},
		{`[n] >= [x]`, "true;true"}, {`[n] > [x]`, "true;false"}, {`!([n] > 9)`, "true;true"}, {`[s] NOT IN ("x", "ab C")`, "false;true"},
		{`[n] IN (1, Null())`, "false;true"}, {`[b] = 1 && True`, "true;false"}, {`[d] > "2024-01-30" /* a */ // b`, "true;false"},
		{`Contains([s], "B C") AND StartsWith([s], "a") AND EndsWith([s], "C")`, "true;false"}, {`Contains([s], "B", 0)`, "false;false"},
		{`IsNull([s])`, "false;true"}, {`IsEmpty(Left([s], 0))`, "true;true"}, {`EqualStrings([s], "ab c")`, "false;false"},
		{`REGEX_Match([s], "a\w")`, "false;false"}, {`REGEX_Match([s], "^a\l [[:alpha:]]$")`, "true;false"}, {`REGEX_Match("é", "\w")`, "true;true"},
		{`IsNumber(1) AND IsString("a") AND NOT IsNumber("1")`, "true;true"}, {`Between([n], 7, 8)`, "true;false"},
		{`Rand() < 1 AND RandInt(0) = 0 AND Length(UuidCreate()) = 36`, "true;true"},
		{`DateTimeNow() = DateTimeStart() AND DateTimeToday() = ToDate(DateTimeNow()) AND DateTimeFirstOfMonth() < DateTimeLastOfMonth()`, "true;true"},
		{`[n] = 1 OR [n] = 7 AND [x] = 0`, "marked: two ways"}, {`[s] = 1`, "marked: a number as text"}, {`REGEX_Match([s], "(?=a)b")`, "marked: would not run here"},
	},
	"Int32": {
		{`[x]`, "3;∅"}, {`-[x]`, "-3;∅"}, {`[n] * 2000000000`, "∅;∅"}, {`"12.9 kg"`, "12;12"}, {`[s]`, "∅;∅"}, {`Mod(-[n], 4)`, "-3;∅"},
		{`Length([s])`, "4;0"}, {`FindString([s], "c")`, "3;-1"}, {`CountWords([s])`, "2;0"}, {`CharToInt([s])`, "65;∅"},
		{`REGEX_CountMatches([s], "[ab]")`, "2;0"}, {`Ceil([x]) * 10 + Floor([x])`, "32;∅"}, {`Min([n], 3) + Max(1, 2) + Abs(-1) + Bound(9, 1, 2)`, "8;8"},
		{`BinaryAnd(6, 3) + BinaryOr(1, 2) + BinaryXor(1, 1)`, "5;5"}, {`Mod([x], 2)`, "error: has a fraction"},
		{`DateTimeDiff([t], [d], "days")`, "39;∅"}, {`DateTimeDiff("2024-02-29", [d], "month")`, "0;∅"},
		{`DateTimeYear([t]) + DateTimeQuarter([t]) + DateTimeMonth([t]) + DateTimeDay([t])`, "2038;∅"},
		{`DateTimeHour([t]) + DateTimeMinutes([t]) + DateTimeSeconds([t])`, "37;∅"}, {`[n] > 1`, "marked: puts a Bool"},
	},
	"Byte": {{`[n] - 8`, "∅;∅"}, {`[n] * 36`, "252;∅"}},
	"Double": {
		{`[n] / 2`, "3.5;∅"}, {`[n] / 0`, "∅;∅"}, {`1 - ([n] - 2) * 3`, "-14.0;∅"}, {`Round([n], 5)`, "5.0;∅"}, {`Round(1.2345, 0.01)`, "1.23;1.23"},
		{`Round([x], 1)`, "3.0;∅"}, {`Ceil([n], 5)`, "10.0;∅"}, {`ToNumber([s])`, "0.0;0.0"}, {`ToNumber([s], 1, 1)`, "∅;∅"}, {`ToNumber(" 1.5e1x")`, "15.0;15.0"},
		{`ToNumber("1,234")`, "error: 1,234"}, {`ToNumber("1'234")`, "error: 234"}, {"ToNumber('1\u00a0234')", "error: 234"}, {`"1,234"`, "1234.0;1234.0"}, {`Pow(2, 3) + Sqrt(4) + Exp(0) + Log(1) + Log10(100) + Average(1, 2)`, "14.5;14.5"}, {`Sqrt(-1)`, "∅;∅"},
		{`Sin(0) + Cos(0) + Tan(0) + ASin(0) + ACos(1) + ATan(0) + ATan2(0, 1) + ToDegrees(PI()) + ToRadians(0)`, "181.0;181.0"}, {`Coalesce([x], [n], 1)`, "2.5;1.0"},
	},
	"String 3":         {{`[s] + "!"`, "Ab ;!"}},
	"FixedDecimal 5.2": {{`[n] / 3`, "2.33;∅"}},
	"V_WString 1073741823": {
		{`[s] + [s]`, "Ab cAb c;∅"}, {`"$$a\" + '"'`, `$$a\";$$a\"`}, {`[n] / 3`, "2.33333333333333;∅"}, {`ToString([x] * 40)`, "100;∅"}, {`0.1 + 0.2`, "0.3;0.3"}, {`[b]`, "True;∅"},
		{`ToString([x] * 1000, 1, 1) + ToString(2.5, 0)`, "2,500.03;3"}, {`IIF([n] > 1, "a", [n])`, "a;∅"}, {`Switch([n], "other", 7, "seven")`, "seven;other"},
		{`IF [n] < 1 THEN "a" ELSEIF [n] < 9 THEN "b" ELSE "c" ENDIF`, "b;c"}, {`Uppercase(Left([s], 2)) + LowerCase(Right("XY", -1))`, "ABxy;xy"},
		{`Substring([s], 1, 2) + Substring("abc", 2)`, "b c;c"}, {`TitleCase([s])`, "Ab C;∅"}, {`TitleCase("o'neil")`, "error: title case"},
		{`Trim(" a" + CharFromInt(9)) + TrimLeft("xxb", "x") + TrimRight("c ")`, "abc;abc"}, {`PadLeft([s], 2, "0") + PadRight("a", 3, "-")`, "Ab ca--;a--"},
		{`Replace([s], "a", "-") + ReplaceFirst("aa", "a", "b") + ReplaceChar("abc", "ac", "xy")`, "Ab cbaxbx;baxbx"}, {`ReverseString([s])`, "c bA;∅"},
		{`GetWord([s], 1) + GetLeft("a-b", "-") + GetRight("a-b-c", "-") + GetPart("a-b-c", "-", 2) + StripQuotes("'q'")`, "cab-ccq;ab-ccq"},
		{`MD5_UTF8("")`, "d41d8cd98f00b204e9800998ecf8427e;d41d8cd98f00b204e9800998ecf8427e"}, {`REGEX_Replace([s], "(A)(B)", "$2\1$$")`, "bA$ c;∅"},
		{`DateTimeFormat([t], "%a %d %B %Y at %I:%M %p")`, "Sun 10 March 2024 at 02:30 AM;∅"}, {`DateTimeAdd([d], 1, "month")`, "2024-02-29;∅"},
		{`DateTimeAdd([t], -3, "hours")`, "2024-03-09 23:30:05;∅"}, {`DateTimeTrim([t], "month")`, "2024-03-01 00:00:00;∅"}, {`ToDateTime(45000.5)`, "2023-03-15 12:00:00;2023-03-15 12:00:00"},
		{`DateTimeParse("3-JANUARY-99", "%d/%b/%y")`, "1999-01-03;1999-01-03"}, {`DateTimeParse("1/2/24 7:05 pm", "%m/%d/%Y %I:%M %p")`, "2024-01-02 19:05:00;2024-01-02 19:05:00"},
		{`DateTimeParse("20240230", "%Y%m%d")`, "∅;∅"}, {`DateTimeParse("7:05", "%H:%M")`, "07:05:00;07:05:00"},
		{`DateTimeFormat([d], "%U")`, "marked: %U"}, {`Soundex([s])`, "marked: Soundex"}, {`Left([s])`, "marked: with 1 arguments"}, {`[gone]`, `marked: "gone"`}, {`(1`, "marked: ends too soon"},
		{strings.Repeat("(", 5000), "marked: nested"}, {strings.Repeat("PadLeft(", 40) + "[s]" + strings.Repeat(",1,'0')", 40), "marked: longer than the limit"},
	},
	"Date": {{`"2024-02-30"`, "∅;∅"}, {`[t]`, "2024-03-10;∅"}, {`ToDate(45000)`, "2023-03-15;2023-03-15"}},
}

func TestFormulasKeepTheirMeaning(t *testing.T) {
	b, written := newBench(t), ""
	for fieldType, cases := range formulaCases {
		for _, c := range cases {
			d := tables(formulaInput).add("Formula", formulaOf("r", fieldType, c[0]), "1").add("AlteryxSelect", selecting("r", "-*Unknown"), "2")
			b.expect(c[0][:min(len(c[0]), 200)], c[1], strings.TrimPrefix(b.shown(b.convert(d).Flow, 3, ""), "r;"))
			written += strings.ToLower(c[0])
		}
	}
	if untried := slices.DeleteFunc(expression.Functions(), func(name string) bool { return strings.Contains(written, name+"(") }); len(untried) > 0 {
		t.Errorf("no case calls %v", untried)
	}
}

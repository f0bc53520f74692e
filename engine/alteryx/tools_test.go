package alteryx_test

import (
	"fmt"
	"html"
	"strings"
	"testing"
)

// selecting makes a list of Select's. An entry is a name, with - before it if it is dropped, and perhaps attributes after a comma.
func selecting(entries ...string) string {
	list := ""
	for _, entry := range entries {
		name, attributes, _ := strings.Cut(entry, ",")
		name, dropped := strings.CutPrefix(name, "-")
		list += fmt.Sprintf(`<SelectField field="%s" selected="%t" %s/>`, name, !dropped, attributes)
	}
	return "<SelectFields>" + list + "</SelectFields>"
}

func multiRow(target, absent, text, more string) string {
	name, kind, makes := strings.Cut(target, " ")
	return fmt.Sprintf(`<UpdateField value="%t"/><UpdateField_Name>%s</UpdateField_Name><CreateField_Name>%[2]s</CreateField_Name><CreateField_Type>%s</CreateField_Type>`+
		`<OtherRows>%s</OtherRows><Expression>%s</Expression>%s`, !makes, name, kind, absent, html.EscapeString(text), more)
}

func loop(kind, first, condition, next string) string {
	return fmt.Sprintf(`<CreateField_Name>i</CreateField_Name><CreateField_Type>%s</CreateField_Type><Expression_Init>%s</Expression_Init><Expression_Cond>%s</Expression_Cond><Expression_Loop>%s</Expression_Loop>`,
		kind, first, html.EscapeString(condition), next)
}

func regex(pattern, method, settings string) string {
	return `<Field>s</Field><RegExExpression value="` + pattern + `"/><CaseInsensitve value="True"/><Method>` + method + "</Method>" + settings
}

func splitting(delimiters string, count int, rest string) string {
	return fmt.Sprintf(`<Field>s</Field><Delimeters value="%s"/><NumFields value="%d"/><RootName>s</RootName><ErrorHandling>%s</ErrorHandling><Flags value="0"/>`, delimiters, count, rest)
}

func finding(mode, more string) string {
	return "<FieldFind>s</FieldFind><FieldSearch>k</FieldSearch><ReplaceFoundField>v</ReplaceFoundField><FindMode>" + mode + `</FindMode><NoCase value="True"/>` + more
}

func summing(entries ...string) string {
	list := ""
	for _, entry := range entries {
		action, name, _ := strings.Cut(entry, " ")
		list += fmt.Sprintf(`<SummarizeField field="%s" action="%s" rename="%[2]s"/>`, name, action)
	}
	return "<SummarizeFields>" + list + "</SummarizeFields>"
}

const (
	sales     = "g|n;b|1;a|;b|3;a|4;|5"
	byG       = `<GroupByFields><Field field="g"/></GroupByFields>`
	onG       = `<JoinInfo connection="Left"><Field field="g"/></JoinInfo><JoinInfo connection="Right"><Field field="g"/></JoinInfo>`
	appending = `<ReplaceMode>Append</ReplaceMode><ReplaceAppendFields><Field field="v"/></ReplaceAppendFields>`
	replacing = `<ReplaceMode>Replace</ReplaceMode><ReplaceMultipleFound value="True"/><MatchWholeWord value="True"/>`
	crossing  = `<GroupFields><Field field="g"/></GroupFields><HeaderField field="h"/><DataField field="n"/>`
)

func on(table, kind, settings string) *drawing { return tables(table).add(kind, settings, "1") }

func onTwo(first, second, kind, settings, anchors string) *drawing {
	one, other, _ := strings.Cut(anchors, " ")
	return tables(first, second).add(kind, settings, "1>"+one, "2>"+other)
}

// toolCases give the last tool's rows. A want that begins with an output's name and = is for that output.
var toolCases = []struct {
	*drawing
	want string
}{
	{tables("a|b|c|d;007|1|$$x|1;1|2.50|y|x"), "a|b|c|d;007|1.0|$$x|1;1|2.5|y|x"},
	{on("s;abc", "Formula", formulaOf("S", "V_WString 99", `[s] + "d"`)), "s;abc"},
	{on("a|b|c;1.5|xyz|3", "AlteryxSelect", `<OrderChanged value="True"/>`+selecting(`c,rename="d"`, "*Unknown", `a,type="Int32" size="4"`, `gone`, `b,size="2"`)), "d|a|b;3|2|xy"},
	{on("a|b;1|2", "AlteryxSelect", selecting("b", "a")), "a|b;1|2"},
	{on(sales, "AlteryxSelect", `<CommaDecimal value="True"/>`), "marked: CommaDecimal"},
	{on(sales, "Filter", `<Mode>Simple</Mode><Simple><Field>n</Field><Operator>&gt;</Operator><Operands><Operand>3</Operand></Operands></Simple>`), "false=g|n;b|1;a|∅;b|3"},
	{on(sales, "Filter", `<Mode>Simple</Mode><Simple><Field>g</Field><Operator>NotContains</Operator><Operands><Operand>B</Operand></Operands></Simple>`), "g|n;a|∅;a|4;∅|5"},
	{on(sales, "Filter", `<Expression>n = 1</Expression><Novel value="1"/>`), "marked: Novel"},
	{on("a|b|n;x|y|1", "MultiFieldFormula", `<FieldType>Text</FieldType><Fields><Field name="*Unknown"/></Fields><CopyOutput value="True"/><NewFieldAddOn>New_</NewFieldAddOn>`+
		`<NewFieldAddOnPos>Prefix</NewFieldAddOnPos><Expression>Uppercase([_CurrentFieldName_])</Expression>`), "a|b|n|New_a|New_b;x|y|1|A|B"},
	{on("s;b10;B9;a", "Sort", `<SortInfo locale="1033"><Field field="s" order="Ascending"/></SortInfo>`), "s;a;B9;b10"},
	{on("s;b;B;;a", "Sort", `<SortInfo locale="0"><Field field="s" order="Descending"/></SortInfo>`), "s;b;a;B;∅"},
	{on(sales, "Sample", `<Mode>Last</Mode><N>1</N><GroupFields><Field name="g"/></GroupFields>`), "g|n;∅|5;a|4;b|3"},
	{on(sales, "SelectRecords.yxmc", "<Value name=\"Ranges\">-1\n3-3\n5+</Value>"), "g|n;b|1;b|3;∅|5"},
	{on(sales, "Unique", `<UniqueFields><Field field="g"/></UniqueFields>`), "duplicates=g|n;a|4;b|3"},
	{on("s;a;b", "RecordID", `<FieldName>id</FieldName><StartValue>9</StartValue><FieldType>String</FieldType><FieldSize>3</FieldSize><Position>1</Position>`), "s|id;a|009;b|010"},
	{on(sales, "CountRecords.yxmc", ""), "Count;5"},

	{on(sales, "MultiRowFormula", multiRow("r Int32", "Empty", "[Row-1:n] + [Row+1:n]", "")), "g|n|r;b|1|∅;a|∅|4;b|3|∅;a|4|8;∅|5|4"},
	{on("n;1;2", "MultiRowFormula", multiRow("r Int32", "Nearest", "[Row-1:n]", "")), "n|r;1|1;2|1"},
	{on(sales, "MultiRowFormula", multiRow("r Int32", "Empty", "[Row-1:r] + 1", byG)), "g|n|r;∅|5|1;a|∅|1;a|4|2;b|1|1;b|3|2"},
	{on(sales, "MultiRowFormula", multiRow("n", "Empty", "[n] + [Row-1:n]", byG)), "g|n;∅|5;a|∅;a|∅;b|1;b|4"},
	{on("n;1;2", "MultiRowFormula", multiRow("r Double", "NULL", "[Row-1:r] + [n]", "")), "n|r;1|∅;2|∅"},
	{on(sales, "MultiRowFormula", multiRow("r Int32", "Empty", `IIF([g] = "a", 10, [Row-1:r] - 2)`, "")), "g|n|r;b|1|-2;a|∅|10;b|3|8;a|4|10;∅|5|8"},
	{on("s;;a;;b", "MultiRowFormula", multiRow("s", "Empty", "IIF(IsNull([s]), [Row-1:s], [s])", "")), "s;;a;a;b"},
	{on("g|n;a|1;a|;b|2", "MultiRowFormula", multiRow("r Int32", "NULL", `IIF([g] = "a", [n], [Row-1:r])`, "")), "g|n|r;a|1|1;a|∅|∅;b|2|∅"},
	{on(sales, "MultiRowFormula", multiRow("r Int32", "Empty", "[Row-1:r] * 2", "")), "marked: no window"},
	{on(sales, "MultiRowFormula", multiRow("r Int32", "Empty", "[Row-2:r] + 1", "")), "marked: no window"},
	{on(sales, "MultiRowFormula", multiRow("r Int32", "Empty", "IIF([Row-1:r] > 2, 0, 1)", "")), "marked: no window"},
	{on(sales, "RunningTotal", byG+`<RunningTotalFields><Field field="n"/></RunningTotalFields>`), "g|n|RunTot_n;∅|5|5.0;a|∅|0.0;a|4|4.0;b|1|1.0;b|3|4.0"},
	{on("n;2.5;1;", "GenerateRows", loop("Int32", "1", "i < n", "i + 1")), "n|i;2.5|1;2.5|2"},
	{tables().add("GenerateRows", loop("Int16", "5", "i >= 1", "i - 2")), "i;5;3;1"},
	{tables().add("GenerateRows", loop("Date", "'2024-01-15'", "i <= '2024-05-15'", "DateTimeAdd(i, 2, 'months')")), "i;2024-01-15;2024-03-15;2024-05-15"},
	{tables().add("GenerateRows", loop("Int32", "1", "i < 9", "i * 2")), "marked: Its loop"},

	{onTwo(sales, "g|n;|7;b|8;B|9", "Join", onG, "Left Right"), "g|n|Right_g|Right_n;∅|5|∅|7;b|1|b|8;b|3|b|8"},
	{onTwo(sales, "g|n;|7;b|8;B|9", "Join", onG, "Left Right"), "right_only=g|n;B|9"},
	{onTwo(sales, "g|n;b|8", "Join", onG+"<SelectConfiguration><Configuration>"+selecting("-Left_n", "-Right_g", `Right_n,rename="m"`, "*Unknown")+"</Configuration></SelectConfiguration>", "Left Right"), "g|m;b|8;b|8"},
	{onTwo("g;1", "g;x", "Join", onG, "Left Right"), "marked: which is text"},
	{onTwo("a;1;2", "a;3", "AppendFields", "<CartesianMode>Error</CartesianMode>", "Targets Source"), "a|Source_a;1|3;2|3"},
	{onTwo("a|b;1.0|2", "a;x", "Union", `<Mode>ByName</Mode><SetOutputOrder value="True"/><OutputOrder><Connection>#2</Connection><Connection>#1</Connection></OutputOrder>`, "Input Input"), "a|b;x|∅;1|2"},
	{onTwo("a;1", "b|a;2|3", "Union", `<Mode>ByPos</Mode>`, "Input Input"), "a|a2;1|∅;2|3"},
	{onTwo("a;1", "b;2", "Union", `<Mode>ByName</Mode><ByName_ErrorMode>Error</ByName_ErrorMode>`, "Input Input"), "marked: set to fail"},
	{onTwo("s;st St. strasse", "k|v;ST|$1", "FindReplace", finding("FindAny", replacing), "Targets Source"), "s;$1 $1. strasse"},
	{onTwo("s;a", "k|v;a|b;b|c", "FindReplace", finding("FindAny", replacing), "Targets Source"), "marked: an order"},
	{onTwo("s;A;ab;", "k|v;a|z", "FindReplace", finding("FindWhole", replacing), "Targets Source"), "s;z;ab;∅"},
	{onTwo("s;a cat;cats;dog", "k|v;Cat|1", "FindReplace", finding("FindAny", appending+`<MatchWholeWord value="True"/>`), "Targets Source"), "s|v;a cat|1;cats|∅;dog|∅"},

	{on(sales, "Summarize", summing("Count n", "GroupBy g", "CountNonNull n", "CountDistinct n", "Sum n", "Avg n")), "Count|GroupBy|CountNonNull|CountDistinct|Sum|Avg;1|∅|1|1|5|5.0;2|a|1|2|4|4.0;2|b|2|2|4|2.0"},
	{on("n", "Summarize", summing("Count n")), "Count"},
	{on(sales, "Summarize", `<SummarizeFields><SummarizeField field="g" action="Concat"><Concat_Start>(</Concat_Start><Separator/></SummarizeField></SummarizeFields>`), "Concat_g;(baba"},
	{on(sales, "Summarize", summing("Mode n")), "marked: Mode"},
	{on("g|h|n;a|x y|1;a|x y|2;b||3", "CrossTab", crossing+`<Methods><Method method="Sum"/></Methods>`), "g|_Null_|x_y;a|∅|3;b|3|∅"},
	{on("g|h|n;a|10|1;a|10|2;b|9|3", "CrossTab", crossing+`<Methods><Method method="Concat"/><Separator>--</Separator><FieldSize value="3"/></Methods>`), "g|9|10;a||1--;b|3|"},
	{on("k|a|b|c;1|2.0|x|y", "Transpose", `<KeyFields><Field field="k"/></KeyFields><DataFields><Field field="c" selected="False"/><Field field="*Unknown" selected="True"/></DataFields>`), "k|Name|Value;1|a|2;1|b|x"},

	{on("s;a,b c,d;e", "TextToColumns", splitting(`,\s`, 2, "Last")), "s|s1|s2;a,b c,d|a|b c,d;e|e|∅"},
	{on("s|s1;a,b,c|x", "TextToColumns", splitting(",", 2, "Warn")), "s|s1|s1_2|s2;a,b,c|x|a|b"},
	{on("s;a,b-c", "TextToColumns", splitting(",-", 1, "Last")), "s;a;b;c"},
	{on("s;a1 b22;x", "RegEx", regex(`[a-z](\d+)`, "ParseSimple", `<ParseSimple><SplitToRows value="True"/></ParseSimple>`)), "s;1;22;∅"},
	{on("s;a1", "RegEx", regex(`.`, "ParseSimple", `<ParseSimple><RootName>t</RootName><NumFields value="3"/><ErrorHandling>Warn</ErrorHandling></ParseSimple>`)), "s|t1|t2|t3;a1|a|1|∅"},
	{on("s;abcdefghij", "RegEx", regex(strings.Repeat("(.)", 10), "ParseComplex", "<ParseComplex>"+strings.Repeat(`<Field field="p" type="String" size="1"/>`, 10)+"</ParseComplex>")),
		"s|p|p2|p3|p4|p5|p6|p7|p8|p9|p10;abcdefghij|a|b|c|d|e|f|g|h|i|j"},
	{on("s;a1 b2 c", "RegEx", regex(`\d`, "Replace", `<Replace expression="$0-"><CopyUnmatched value="False"/></Replace>`)), "s;1-2-"},
	{on("s;a1;1;", "RegEx", regex(`\d*`, "Match", `<Match><Field>m</Field></Match>`)), "s|m;a1|false;1|true;∅|false"},
	{on("s;Mar 4, 2021 9:05;soon", "DateTime", `<InputFieldName>s</InputFieldName><Format>Mon dd, yyyy HH:mm:ss</Format><OutputFieldName>d</OutputFieldName>`), "s|d;Mar 4, 2021 9:05|2021-03-04 09:05:00;soon|∅"},
	{on("s|n; a  1! |;|2", "Cleanse.yxmc", `<Value name="List Box (11)">"s","n"</Value><Value name="Check Box (84)">True</Value><Value name="Check Box (117)">True</Value>`+
		`<Value name="Check Box (15)">True</Value><Value name="Check Box (109)">True</Value><Value name="Check Box (70)">True</Value><Value name="Check Box (77)">True</Value><Value name="Drop Down (81)">upper</Value>`), "s|n;A 1|0;|2"},
	{tables("a|b|c;x||x;1|2|3").add("DynamicRename", `<RenameMode>FirstRow</RenameMode><Fields><Field name="*Unknown"/></Fields>`, "1>Targets"), "x|Field_3|x2;1|2|3"},
	{tables("a b|c;1|2").add("DynamicRename", `<RenameMode>Formula</RenameMode><Fields><Field name="a b"/></Fields><Expression>Replace([_CurrentField_], " ", "_")</Expression>`, "1>Targets"), "a_b|c;1|2"},
	{tables("a;1").add("DynamicRename", `<RenameMode>Add</RenameMode><Fields><Field name="a"/></Fields><AddPrefixSuffix><Type>Suffix</Type><Text>_x</Text></AddPrefixSuffix>`, "1>Targets"), "a_x;1"},

	{tables().add("DbFileInput", `<File FileFormat="0">%Engine.WorkflowDirectory%\in.csv</File><FormatSpecificOptions><Delimeter>;</Delimeter><CodePage>28591</CodePage></FormatSpecificOptions>`).
		add("Sort", `<SortInfo><Field field="n" order="Ascending"/></SortInfo>`, "1"), "n|d|s;10|01/02/2024|é;9|03/04/2024|∅"},
	{tables().add("DbFileInput", `<File FileFormat="19">in.yxdb</File>`), "marked: .yxdb"},
	{on(sales, "DbFileOutput", `<File FileFormat="0" MaxRecords="5">out.csv</File>`), "marked: MaxRecords"},
	{on(sales, "Sort", "").add("FuzzyMatch", "", "2").add("Sample", "<Mode>First</Mode><N>1</N>", "3"), "marked: FuzzyMatch"},
	{tables(sales).add("Sort", "", "1", "1>Action"), "marked: Action"},
}

func TestToolsKeepTheirMeaning(t *testing.T) {
	b := newBench(t)
	b.file("in.csv", "n;d;s\n9;03/04/2024;\n10;01/02/2024;\xe9\n")
	for _, c := range toolCases {
		output, want, named := strings.Cut(c.want, "=")
		if !named {
			output, want = "", c.want
		}
		b.expect(c.nodes[strings.LastIndex(c.nodes, "<Node "):], want, b.shown(b.convert(c.drawing).Flow, c.count, output))
	}
}

func TestJoinByPosition(t *testing.T) {
	b, d := newBench(t), onTwo("a;x;y", "a;z", "Join", "§", "Left Right").add("Union", "<Mode>ByName</Mode>", "3.Join", "3.Left")
	d.nodes = strings.Replace(d.nodes, "<Configuration></Configuration>", `<Configuration joinByRecordPos="True"/>`, 1)
	b.expect("rows", "a|Right_a;x|z;y|∅", b.shown(b.convert(d).Flow, 4, ""))
}

package formula_test

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mescla/engine/formula"
	"mescla/engine/sqltext"
)

var (
	randomCount = flag.Int("formulas", 60, "how many random formulas to compare in each time zone")
	randomSeed  = flag.Uint64("seed", 1, "the seed of the random formulas")
)

// grammar makes formulas of a sort: Boolean, Integer, Exact decimal, Floating, Number (any of the three), String, Date or Time stamp.
// In a form, {S} is a formula of sort S, and {a,b} is one of the words. The leaves come first, before ‖.
var grammar = map[string]string{
	"B": `b;b2;true;false ‖ {N} {=,<>,<,<=,>,>=,<=>} {N};{S} {=,<,>=} {S};{D} {=,<,>=} {D};{T} {=,<,>=} {T};{D} < {T};{B} {AND,OR} {B};{B} AND {B} AND {B};NOT {B};` +
		`{N} IS NULL;{S} IS NOT NULL;{N} BETWEEN {N} AND {N};{I} IN ({I}, 1, 7);{N} NOT IN (0, 1, 2, 3, 2.5, 7);{S} IN ({S}, 'a');{contains,startswith,endswith}({S}, {S});` +
		`{S} {LIKE,ILIKE} {'%a%','_','a%','%.0','%\\_%'};{S} RLIKE {'\\d','^[a-z]+$','(?i)[A-L]{2}','\\s','.\\..'};{S} RLIKE r'{R}';s RLIKE r'{R}';isnan({F});{CAST,try_cast}({N} AS BOOLEAN);try_cast({S} AS BOOLEAN)`,
	"I": `i;n;n;y;h;l;0;1;2;-3;10;100L;2147483647;7Y;CAST(NULL AS INT) ‖ {I} {+,-,*,%,div,&,|,^} {I};{E} div {E};- {I};abs({I});pmod({I}, {I});try_{add,subtract,multiply,mod}({I}, {I});` +
		`{CAST,try_cast}({N} AS {TINYINT,SMALLINT,INT,BIGINT});{CAST,try_cast}({S} AS INT);CAST({B} AS INT);{length,ascii,octet_length}({S});instr({S}, {S});locate({S}, {S}, {I});` +
		`levenshtein({S}, {S});regexp_count({S}, r'{R}');try_cast('{Q}' || left(p, 0) AS BIGINT);{floor,ceil}({F});{round,bround}({I}, {-1,-2,1});{year,quarter,month,day,dayofweek,weekday,dayofyear,weekofyear,unix_date}({D});` +
		`{hour,minute,second,day,unix_timestamp}({T});datediff({D}, {D});timestampdiff({YEAR,MONTH,WEEK,DAY,HOUR,SECOND}, {T}, {T})`,
	"E": `d;d;frac;d18;wide;fine;1.5;0.001;-2.50;100.00;0.0 ‖ {E} {+,-,*,/,%} {E};{E} {+,-,*,/,%} {I};{I} {+,*,/} {E};- {E};abs({E});pmod({E}, {E});try_{add,subtract,multiply,divide,mod}({E}, {E});` +
		`{round,bround,floor,ceil}({E}, {-2,-1,0,1,2,5});{round,floor,ceil}({E});{CAST,try_cast}({N} AS DECIMAL({5,10,18,19,38}, {0,2,5}));try_cast({S} AS DECIMAL({9,20}, {0,3,9}));extract(SECOND FROM {T});` +
		`try_cast('{Q}' || left(p, 0) AS DECIMAL({3,12,38}, {0,2,3}));try_cast('{Q}' AS DECIMAL({12,20,38}, {0,2,6}))`,
	"F": `x;x2;r;2.5D;1e-3;0.1F ‖ {F} {+,-,*,/,%} {N};{I} / {I};- {F};{abs,sqrt,sign,rint,degrees}({F});pmod({F}, {F});try_divide({N}, {F});{round,bround}({F}, {-1,0,1,2,6});` +
		`CAST({N} AS {DOUBLE,FLOAT});try_cast({S} AS DOUBLE);try_cast('{Q}' || left(p, 0) AS {DOUBLE,FLOAT});try_cast('{Q}' AS DOUBLE);nanvl({F}, {F});months_between({T}, {T})`,
	"S": `s;s;p;num;stamp;'';'a';' x ';'12';'é' ‖ {S} || {S};concat_ws({S}, {S}, {I});{upper,lower,initcap,trim,ltrim,rtrim,reverse,md5,sha1,hex,base64,url_encode}({S});btrim({S}, {S});` +
		`substring({S}, {I}, {I});{left,right,substr}({S}, {I});{lpad,rpad}({S}, {n,5,12}, {S});repeat({S}, n);{replace,translate}({S}, {S}, {S});{split_part,substring_index}({S}, {S}, {I});` +
		`overlay({S}, {S}, n);chr({I});regexp_replace({S}, {'[aeiou]','\\s+','(\\d)\\.','^.','\\W'}, {'','<$0>'});regexp_extract({S}, {'(\\d+)','(.)a','([^ ]*) '});` +
		`regexp_replace(s, r'{R}', {'','<$0>'});regexp_extract(s, r'({R})', {0,1});regexp_substr({S}, r'{R}');string({I});string({E});string({D});string({T});string({B});string({x,x2,r});hex({I});format_number({E}, {0,2});{dayname,monthname}({D});date_format({T}, {'yyyy-MM-dd','d MMM yy h:mm a','HH:mm:ss.SSSXXX'})`,
	"D": `day;day2;DATE '2018-11-04' ‖ {D} {+,-} {n,y,h,7};add_months({D}, {n,h});last_day({D});next_day({D}, 'Fri');trunc({D}, {'YEAR','QUARTER','MONTH','WEEK'});date({T});{CAST,try_cast}({S} AS DATE);` +
		`{D} {+,-} INTERVAL {1,13} {DAY,MONTH,YEAR};try_cast('{M}' || left(p, 0) AS DATE);make_date(2024, {I}, {I});try_to_date({S}, {'yyyy-MM-dd','y-M-d','yyyy'})`,
	"T": `ts;ts;ts2;ntz;TIMESTAMP '2018-02-17 23:30:00' ‖ {T} {+,-} INTERVAL {1,24,90} {MINUTE,HOUR,DAY,MONTH};timestampadd({YEAR,MONTH,WEEK,DAY,HOUR,SECOND}, {n,y}, {T});` +
		`date_trunc({'YEAR','MONTH','WEEK','DAY','HOUR','MINUTE'}, {T});CAST({D} AS {TIMESTAMP,TIMESTAMP_NTZ});CAST({T} AS {TIMESTAMP,TIMESTAMP_NTZ});try_cast({S} AS {TIMESTAMP,TIMESTAMP_NTZ});` +
		`{from,to}_utc_timestamp({T}, {zone,'Europe/Berlin','-03:30'});try_cast('{M}' || left(p, 0) AS {TIMESTAMP,TIMESTAMP_NTZ});try_cast('{M}' AS TIMESTAMP);` +
		`timestamp_{seconds,millis}({i,h});try_to_timestamp({S}, 'yyyy-MM-dd HH:mm:ss')`,
}

// sampleTexts make the text inside quotes: a Regular expression, a Moment, or a Quantity. They join one choice from each list.
var sampleTexts = map[string][]string{
	"R": {`;;;^;(?i);(?s)`, patternAtoms, patternRepeats, `;|;(a|n);(?:\w|,);(\D)`, patternAtoms, patternRepeats, `;;;$;\z;\b`},
	"M": {`;;; ;+;-`, `2018;1999;0001;987;12018`, `-11-04;-2-17;-02-29;-1;-12-31;`, `; ;T; 0; 23:30;T00:15:07; 1:2:3; 23:59:59; 23:59:59; 12:00:00`, `;;;.;.5;.1234567;:`,
		`;;;;Z; Z;+01;-1:30; +0530;UTC; GMT-2;+18:01;+1:5;x;+013`, `;;; ;\t`},
	"Q": {`;;;-;+; `, `;0;1;9;12;999;2147483647;0000123;123456789012345678`, `;;.;.5;.005;.995;.4999999999999999999;.125;.045`, `;;;;e0;E2;e-3;e+17;e-20;e37;d`, `;;;; `},
}

const (
	patternAtoms   = `a;n;l;.;\w;\W;\d;\s;\S;[a-m];[^a-m];[^\s,];\p{L};\p{Lu};\P{Ll};é;Σ;\.;(an);(l|lo);\h;\V;😀;[A-Z\d];\n`
	patternRepeats = `;;;+;*;?;+?;*?;??;{2};{1,2}`
)

// anySortForms have @ for their own sort.
const anySortForms = `;if({B}, {@}, {@});coalesce({@}, {@});nullif({@}, {@});{greatest,least}({@}, {@});CASE WHEN {B} THEN {@} WHEN {B} THEN {@} END;CASE {I} WHEN 1 THEN {@} ELSE {@} END`

// gap does not match a repetition in a regular expression, such as {2}.
var gap = regexp.MustCompile(`\{(?:[A-Z]|(?:[^{}]|\{\d\})*,(?:[^{}]|\{\d\})*)\}`)

// takesInt are the forms with a hidden part: the cast of a bigint argument.
var takesInt = regexp.MustCompile(`substr|locate|make_date`)

type generator struct {
	*rand.Rand
	parts []string // every formula made so far, inner ones first
}

func (g *generator) pick(list, separator string) string {
	choices := strings.Split(list, separator)
	return choices[g.IntN(len(choices))]
}

func (g *generator) formula(sort string, depth int) string {
	if sort == "N" {
		sort = g.pick("I,E,F", ",")
	}
	if lists, isSampleText := sampleTexts[sort]; isSampleText {
		var text string
		for _, list := range lists {
			text += g.pick(list, ";")
		}
		return text
	}
	leaves, forms, _ := strings.Cut(grammar[sort], " ‖ ")
	if depth == 0 {
		return g.pick(leaves, ";")
	}
	form := strings.ReplaceAll(g.pick(forms+anySortForms, ";"), "@", sort)
	text := "(" + gap.ReplaceAllStringFunc(form, func(gap string) string {
		if inside := gap[1 : len(gap)-1]; len(inside) > 1 {
			return g.pick(inside, ",")
		}
		inner := g.formula(gap[1:2], g.IntN(depth))
		if gap == "{I}" && takesInt.MatchString(form) {
			g.parts = append(g.parts, "int("+inner+")")
		}
		return inner
	}) + ")"
	g.parts = append(g.parts, text)
	return text
}

// randomFormula returns a formula, and the formulas inside it.
func randomFormula(source *rand.Rand) (text string, parts []string) {
	g := generator{Rand: source}
	text = g.formula(g.pick("B,I,E,E,F,S,S,D,T", ","), 4)
	return text, g.parts[:len(g.parts)-1]
}

const randomRows = 24

// TestRandomFormulasAgree compares DuckDB, the SQL printed for Databricks and the formula as typed.
func TestRandomFormulasAgree(t *testing.T) {
	spark, local := openSpark(t), openLocal(t)
	source := rand.New(rand.NewPCG(*randomSeed, 0))
	counts := map[string]int{}
	for _, zone := range testZones {
		var cases []testCase
		var typed, printed []question
		parts := map[string][]string{}
		for range *randomCount {
			text, inner := randomFormula(source)
			e, err := formula.Compile(text, sampleScope(zone))
			if err != nil {
				t.Errorf("%s: %v", text, err)
				continue
			}
			cases, parts[text] = append(cases, testCase{Zone: zone, Formula: text, expr: e}), inner
			typed, printed = append(typed, question{text, e.Type().Kind}), append(printed, question{mustPrint(t, e, sqltext.Databricks), e.Type().Kind})
		}
		want, remote := spark.answers(t, zone, typed), spark.answers(t, "UTC", printed)
		for i, c := range cases {
			if want[i].Type == uncaught {
				counts["formulas that failed in Spark for an unknown row"]++
				continue
			}
			for engine, got := range map[string]answer{"the warehouse": remote[i], "DuckDB": local.answer(t, c.expr, randomRows)} {
				tally(counts, engine, got, local.excuseSkippedFailures(c, parts[c.Formula], got, want[i]))
				c.check(t, engine, got, want[i])
			}
		}
	}
	t.Logf("%d formulas: %v", *randomCount*len(testZones), counts)
}

// excuseSkippedFailures allows for the one freedom that an optimizer has: to skip a failing part whose value cannot matter,
// as in NULL + 1/0. It gives those rows Spark's value, and counts them.
func (l localEngine) excuseSkippedFailures(c testCase, parts []string, got, want answer) (excused int) {
	if got.Type != want.Type {
		return 0
	}
	for _, row := range differingRows(c.Formula, got, want) {
		partFails := func(part string) bool {
			text, err := must(formula.Compile(part, sampleScope(c.Zone))).SQL(sqltext.DuckDB, sqltext.DuckDB.QuoteIdentifier)
			return err == nil && l.values(text, row, row+1)[0] == failed
		}
		if (got.Values[row] == failed || want.Values[row] == failed) && slices.ContainsFunc(parts, partFails) {
			got.Values[row] = want.Values[row]
			excused++
		}
	}
	return excused
}

func tally(counts map[string]int, engine string, got answer, excused int) {
	counts[engine+" skipped-failure"] += excused
	for _, value := range got.Values {
		if value != failed && value != refused {
			value = "value"
		}
		counts[engine+" "+strings.ToLower(value)]++
	}
}

// TestRandomFormulasComputeChanceOnce puts rand() in the place of a field.
func TestRandomFormulasComputeChanceOnce(t *testing.T) {
	chance := map[string]string{"s": "string(rand())", "i": "int(rand())", "n": "int(rand())", "d": "CAST(rand() AS DECIMAL(10,2))", "x": "rand()", "b": "(rand() < 1)",
		"wide": "CAST(rand() AS DECIMAL(38,2))", "ts": "timestamp(rand())", "day2": "date(timestamp(rand()))", "zone": "string(rand())"}
	source := rand.New(rand.NewPCG(*randomSeed, 0))
	for i := range 2000 {
		text, _ := randomFormula(source)
		for _, token := range slices.Backward(formula.Tokens(text)) {
			if replacement, found := chance[text[token.Offset:][:token.Length]]; found {
				text = text[:token.Offset] + replacement + text[token.Offset+token.Length:]
			}
		}
		e := must(formula.Compile(text, sampleScope(testZones[i%2])))
		for flavor, literalText := range map[sqltext.Flavor]string{sqltext.DuckDB: "random()", sqltext.Databricks: "rand()"} {
			sql, err := e.SQL(flavor, flavor.QuoteIdentifier)
			if got, want := strings.Count(sql, literalText), strings.Count(text, "rand()"); err == nil && (got != want || e.Volatile() != (want > 0)) {
				t.Errorf("%s has %s %d times in its SQL, and Volatile is %t", text, literalText, got, e.Volatile())
			}
		}
	}
}

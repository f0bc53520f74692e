package files

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"mescla/engine/exactcast"
	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// A valueFormat is one way in which people write a kind of value. Its rewrites turn such a
// text into the plain one that package exactcast reads. Go applies them to the sample and DuckDB
// to the whole file, and both use RE2.
type valueFormat struct {
	kinds    []schema.Kind // that it may be inferred as, in order of preference
	format   Format
	pattern  lazy.Pattern
	narrows  bool // it takes full-width digits and signs, and the typographic minus
	rewrites []rewrite
	// fixedOnly keeps a format from inference: 007 is a number only if the user says so.
	fixedOnly bool
	// onRequest keeps a value format from all columns but those whose settings name it.
	onRequest bool
}

// padding is trimmed from every value that is not read as text.
const padding = " \t\u00a0\u202f\u3000"

var (
	exactKinds   = []schema.Kind{schema.BigInt, schema.Decimal}
	dayKinds     = []schema.Kind{schema.Date, schema.TimestampNTZ}
	valueFormats = sync.OnceValue(listValueFormats)
)

func listValueFormats() []*valueFormat {
	all := []*valueFormat{
		{kinds: []schema.Kind{schema.Boolean}, pattern: exactcast.Whole(`(?i:true|false)`)},
		{kinds: []schema.Kind{schema.Boolean}, pattern: exactcast.Whole(`.+`), fixedOnly: true},
	}
	all = append(all, listNumberFormats(DecimalPoint, `\.`, `,`)...)
	all = append(all, listNumberFormats(DecimalComma, `,`, `\.`)...)
	return append(all, listDateFormats()...)
}

func listNumberFormats(format Format, point, group string) []*valueFormat {
	marks := group + "'’\u00a0\u202f"
	fraction := point + `[0-9]+`
	grouped := func(marks string) string { return `[1-9][0-9]{0,2}(?:[` + marks + `][0-9]{3})+` }
	plain := `(?:0|[1-9][0-9]*)(?:` + fraction + `)?|` + fraction
	// Plain spaces count as marks only beside a fraction: 555 123 456 is a phone number.
	marked := plain + `|` + grouped(marks) + `(?:` + fraction + `)?|` + grouped(" ") + fraction
	scientific := `(?:0|[1-9][0-9]{0,14})(?:` + fraction + `)?|[0-9](?:` + fraction + `[eE][+-]?|[eE][+-])[0-9]+`
	// A greater exponent marks a measurement, or an identifier that a spreadsheet has cut short.
	modest := plain + `|[0-9](?:` + point + `[0-9]{1,14}[eE](?:[+-]?0*[0-9]|\+?10)|[eE][+-]0*[0-9])`
	loose := `[+-]?(?:(?:[0-9]+|` + grouped(marks+" ") + `)(?:` + fraction + `)?|` + fraction + `)(?:[eE][+-]?[0-9]+)?|NaN|-?Infinity`

	var toPoint []rewrite
	if format == DecimalComma {
		toPoint = []rewrite{replacing(`,`, `.`)}
	}
	unmark := append([]rewrite{replacing(`[`+marks+` ]`, ``)}, toPoint...)
	unpad := append([]rewrite{replacing(`^\+`, ``), replacing(`^(-?)0+([0-9])`, `\1\2`)}, unmark...)
	all := []*valueFormat{
		{kinds: exactKinds, format: format, pattern: exactcast.Whole(`-?(?:` + plain + `)`), rewrites: toPoint},
		{kinds: exactKinds, format: format, pattern: exactcast.Whole(`-?(?:` + marked + `)`), rewrites: unmark},
		{kinds: exactKinds, format: format, pattern: exactcast.Whole(`-?(?:` + modest + `)`), rewrites: append(toPoint, unscaling)},
		{kinds: []schema.Kind{schema.Double}, format: format, pattern: exactcast.Whole(`-?(?:` + scientific + `)`), rewrites: toPoint},
	}
	for _, currency := range currencies {
		all = append(all, newAmountFormat(format, currency, marked, `(?:[0-9]+|`+grouped(marks+" ")+`)`+fraction+`|`+grouped(marks), unmark))
	}
	return append(all, &valueFormat{kinds: exactKinds, format: format, pattern: exactcast.Whole(loose), rewrites: unpad, fixedOnly: true})
}

// currencies are the signs that a column of amounts may have. It has only one of them.
var currencies = []string{`\$`, `€`, `£`, `[¥￥]`, `R\$`, `₺|TL`, `₹`}

// newAmountFormat is how accountants write: $5, (5.00), 5.00- and, for zero, $-.
// With no currency, only a number that has a mark may be negative in these ways: (212) is an area code.
func newAmountFormat(format Format, currency, number, withMark string, unmark []rewrite) *valueFormat {
	sign, amount := `[ \x{a0}\x{202f}]*(?:`+currency+`)[ \x{a0}\x{202f}]*`, `(?:`+number+`)`
	priced := `(?:` + sign + amount + `|` + amount + sign + `|` + withMark + `)`
	pattern := `-?` + amount + `|-?` + priced + `|\(` + priced + `\)|` + priced + `-|` + sign + `(?:-` + amount + `?|\(` + amount + `\))`
	rewrites := []rewrite{replacing(sign, ``), replacing(`^\((.+)\)$|^(.+)-$`, `-\1\2`), replacing(`^-$`, `0`)}
	return &valueFormat{kinds: exactKinds, format: format, pattern: exactcast.Whole(pattern), narrows: true, rewrites: append(rewrites, unmark...)}
}

func listDateFormats() []*valueFormat {
	const (
		small = `([0-9]{1,2})`
		year  = `([0-9]{4})`
		name  = `([A-Za-z]{3,9})\.?`
		rest  = `(?:[ T].*)?`
	)
	newFormat := func(format Format, day, order string, more ...rewrite) *valueFormat {
		rewrites := append([]rewrite{replacing(`^`+day, order)}, more...)
		return &valueFormat{kinds: dayKinds, format: format, pattern: exactcast.Whole(day + rest), rewrites: rewrites}
	}
	// A format that the user gives also takes 2026-12-31, as which a workbook's own dates arrive.
	requested := func(format Format, dayAndMonth, order string, more []rewrite) *valueFormat {
		years, rewrites := year, []rewrite(nil)
		if format == DayFirstShort || format == MonthFirstShort {
			years, rewrites = `(?:[0-9]{2}){1,2}`, centuries
		}
		rewrites = slices.Concat(rewrites, []rewrite{replacing(`^`+dayAndMonth+year, order)}, more)
		pattern := exactcast.Whole(`(?:` + dayAndMonth + years + `|` + year + `-` + small + `-` + small + `)` + rest)
		return &valueFormat{kinds: dayKinds, format: format, pattern: pattern, rewrites: rewrites, onRequest: true}
	}
	all := []*valueFormat{
		{kinds: dayKinds, pattern: exactcast.Whole(year + `-` + small + `-` + small + rest)},
		{kinds: []schema.Kind{schema.Timestamp}, pattern: exactcast.Whole(exactcast.Instant)},
		{kinds: []schema.Kind{schema.Timestamp}, pattern: exactcast.Whole(`.+`), fixedOnly: true},
	}
	for _, clock := range [][]rewrite{nil, twelveHourClock()} {
		named := append(monthNumbers(), clock...)
		all = append(all,
			newFormat(Detect, year+`[-/.]`+small+`[-/.]`+small, `\1-\2-\3`, clock...),
			newFormat(DayFirst, small+`[-/.]`+small+`[-/.]`+year, `\3-\2-\1`, clock...),
			newFormat(MonthFirst, small+`[-/]`+small+`[-/]`+year, `\3-\1-\2`, clock...),
			newFormat(Detect, small+`[- ]`+name+`[- ]`+year, `\3-\2-\1`, named...),
			newFormat(Detect, name+` `+small+`,? `+year, `\3-\1-\2`, named...),
			requested(DayFirst, small+`[-/.]`+small+`[-/.]`, `\3-\2-\1`, clock),
			requested(MonthFirst, small+`[-/.]`+small+`[-/.]`, `\3-\1-\2`, clock),
			requested(DayFirstShort, small+`[-/. ]([0-9]{1,2}|[A-Za-z]{3,9})[-/. ]`, `\3-\2-\1`, named),
			requested(MonthFirstShort, small+`[-/.]`+small+`[-/.]`, `\3-\1-\2`, clock))
	}
	return append(all, &valueFormat{
		kinds: dayKinds, format: SerialDate, pattern: exactcast.Whole(`[1-9][0-9]{2,5}(?:[.,][0-9]+)?`), onRequest: true,
		rewrites: []rewrite{replacing(`,`, `.`), counting, replacing(` 00:00:00$`, ``)},
	})
}

// centuries put a two-digit year in 1969 to 2068, as POSIX does.
var centuries = []rewrite{
	replacing(`^([0-9]{1,2}[-/. ]\w+[-/. ])(69|[7-9][0-9])([ T]|$)`, `\119\2\3`),
	replacing(`^([0-9]{1,2}[-/. ]\w+[-/. ])([0-9]{2})([ T]|$)`, `\120\2\3`),
}

func monthNumbers() []rewrite {
	names := strings.Fields("jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?")
	rewrites := make([]rewrite, len(names))
	for i, name := range names {
		rewrites[i] = replacing(`(?i)-`+name+`-`, fmt.Sprintf("-%d-", i+1))
	}
	return rewrites
}

func twelveHourClock() []rewrite {
	const minutes = `(:[0-9:.]+) ?`
	rewrites := []rewrite{replacing(`(?i) 12`+minutes+`AM$`, ` 0\1`), replacing(`(?i)( 0?[1-9]| 1[01])`+minutes+`AM$`, `\1\2`)}
	for hour := 1; hour <= 12; hour++ {
		rewrites = append(rewrites, replacing(fmt.Sprintf(`(?i) 0?%d%sPM$`, hour, minutes), fmt.Sprintf(` %d\1`, hour%12+12)))
	}
	return rewrites
}

// plain rewrites a trimmed value, if it is written in this way.
func (s *valueFormat) plain(value string) (string, bool) {
	if s.narrows {
		value = strings.Map(narrow, value)
	}
	if !s.pattern().MatchString(value) {
		return "", false
	}
	for _, step := range s.rewrites {
		value = step.inGo(value)
	}
	return value, true
}

// plainSQL is plain for DuckDB, with NULL for another format.
func (s *valueFormat) plainSQL(value string) string {
	if s.narrows {
		value = "translate(" + value + ", " + duck.QuoteLiteral(wideForms) + ", " + duck.QuoteLiteral(narrowForms) + ")"
	}
	rewritten := value
	for _, step := range s.rewrites {
		rewritten = step.inSQL(rewritten)
	}
	return "CASE WHEN regexp_matches(" + value + ", " + duck.QuoteLiteral(s.pattern().String()) + ") THEN " + rewritten + " END"
}

// serves reports whether the format can be read as a type that the user fixed.
func (s *valueFormat) serves(t schema.Type) bool {
	own := schema.Of(s.kinds[0])
	return own == t || own.IsNumeric() && t.IsNumeric() || own.IsTemporal() && t.IsTemporal()
}

package files

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"mescla/engine/exactcast"
	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// A columnParser takes a column's text as values of a type. With no format it keeps the text as it is.
type columnParser struct {
	valueFormat *valueFormat
	as          schema.Type
	trims       bool // text is made neat
}

var asText = columnParser{as: schema.Of(schema.String)}

// fastPrecision is the most digits that DuckDB keeps in one machine word.
const fastPrecision = 18

// A typeConstraint is what the parsers of a column must be like. The zero value leaves all to be inferred.
type typeConstraint struct {
	fixed  schema.Type // Void unless the user set it
	format Format
	usual  schema.Type // to keep if it takes the values; may be Void
}

// readings returns the first reading of each format that takes all the trimmed values.
func (w typeConstraint) readings(values []string) []columnParser {
	var found []columnParser
	for _, s := range valueFormats() {
		taken := slices.ContainsFunc(found, func(r columnParser) bool { return w.format != Detect || r.valueFormat.format == s.format })
		if taken || !w.admits(s) {
			continue
		}
		if as, reads := w.read(s, values); reads {
			found = append(found, columnParser{valueFormat: s, as: as})
		}
	}
	return found
}

func (w typeConstraint) admits(s *valueFormat) bool {
	switch {
	case s.format != w.format && (s.onRequest || w.format != Detect && s.format != Detect):
		return false
	case w.fixed.Kind != schema.Void:
		return s.serves(w.fixed)
	}
	return !s.fixedOnly
}

func (w typeConstraint) read(s *valueFormat, values []string) (schema.Type, bool) {
	if len(values) > 1 {
		if _, matches := s.plain(values[len(values)-1]); !matches {
			return schema.Type{}, false
		}
	}
	plains := make([]string, len(values))
	for i, value := range values {
		plain, matches := s.plain(value)
		if !matches {
			return schema.Type{}, false
		}
		plains[i] = plain
	}
	candidates := []schema.Type{w.fixed}
	if w.fixed.Kind == schema.Void {
		candidates = typesFor(s.kinds, plains)
		if slices.Contains(s.kinds, w.usual.Kind) || w.usual.IsFloating() && s.serves(w.usual) && !slices.ContainsFunc(plains, tooLongForDouble) {
			candidates = slices.Insert(candidates, 0, w.usual)
		}
	}
	for _, t := range candidates {
		if !slices.ContainsFunc(plains, func(plain string) bool { return !exactcast.Text(plain, t) }) {
			return t, true
		}
	}
	return schema.Type{}, false
}

// tooLongForDouble reports whether a number has more whole digits than a double keeps.
func tooLongForDouble(plain string) bool { return strings.IndexAny(plain+".", ".eE") > 15 }

// typesFor lists the types to try. Whole numbers too long for a bigint get none: they are identifiers.
func typesFor(kinds []schema.Kind, plains []string) []schema.Type {
	scale := 0
	for _, plain := range plains {
		if point := strings.IndexByte(plain, '.'); point >= 0 {
			scale = max(scale, len(plain)-point-1)
		}
	}
	var types []schema.Type
	for _, kind := range kinds {
		switch {
		case kind == schema.Decimal && scale > 0 && scale <= schema.MaxPrecision:
			types = append(types, schema.DecimalOf(max(fastPrecision, min(scale+1, schema.MaxPrecision)), scale), schema.DecimalOf(schema.MaxPrecision, scale))
		case kind != schema.Decimal && (kind != schema.BigInt || scale == 0):
			types = append(types, schema.Of(kind))
		}
	}
	return types
}

// findAmbiguousValue returns a value that two readings take differently.
func findAmbiguousValue(a, b columnParser, values []string) (string, bool) {
	for _, value := range values {
		first, _ := a.valueFormat.plain(value)
		second, _ := b.valueFormat.plain(value)
		if first != second || !a.as.IsNumeric() {
			return value, true
		}
	}
	return "", false
}

// sql prints the value of a raw column, or of orElse where the text is not blank and does not fit.
func (r columnParser) sql(raw, zone, column, orElse string) string {
	if r.trims {
		return "nullif(" + normalizeTextSQL(raw) + ", '')"
	} else if r.valueFormat == nil {
		return r.conversionSQL(raw, zone, column)
	}
	return "CASE" + r.shortcut(raw, duck.Cast(raw, r.as)) +
		"\n    WHEN " + raw + " IS NULL OR " + trimSQL(raw) + " = '' THEN NULL" +
		"\n    ELSE coalesce(" + r.carefulSQL(raw, zone, column) + ", " + orElse + ") END"
}

// carefulSQL is NULL where the text does not fit. Its lambda computes the rewritten text once.
func (r columnParser) carefulSQL(raw, zone, column string) string {
	return "list_transform([" + r.valueFormat.plainSQL(trimSQL(raw)) + "], lambda v: " + r.conversionSQL("v", zone, column) + ")[1]"
}

func (r columnParser) conversionSQL(text, zone, column string) string {
	converter := exactcast.Converter{Flavor: duck, Zone: zone, RoundsText: true}
	if r.as.Kind == schema.Timestamp {
		return converter.RequireInstant(text, column)
	}
	conversion, _ := converter.Convert(text, asText.as, r.as)
	return conversion.SQL
}

func trimSQL(raw string) string { return "trim(" + raw + ", " + duck.QuoteLiteral(padding) + ")" }

// normalizeText is a text as it looks: with no spaces around it, plain spaces for no-break ones, and each accent joined to its letter.
func normalizeText(value string) string {
	return norm.NFC.String(strings.ReplaceAll(trim(value), "\u00a0", " "))
}

// isNormalized takes a text that is not empty.
func isNormalized(text []byte) bool {
	var all byte
	for _, b := range text {
		all |= b
	}
	return all < utf8.RuneSelf && text[0] > ' ' && text[len(text)-1] > ' ' || normalizeText(string(text)) == string(text)
}

// normalizeTextSQL has a fast path for most ASCII text, since trimming it would take as long as reading it.
func normalizeTextSQL(raw string) string {
	return "CASE WHEN strlen(" + raw + ") = length(" + raw + ") AND ascii(" + raw + ") > 32 AND NOT suffix(" + raw + ", ' ') AND NOT suffix(" + raw + ", chr(9)) THEN " + raw +
		"\n    ELSE nfc_normalize(replace(" + trimSQL(raw) + ", chr(160), ' ')) END"
}

var plainForms = map[schema.Kind]lazy.Pattern{
	schema.Boolean: exactcast.Whole(`true|false|`), schema.BigInt: exactcast.Whole(`0|-?[1-9][0-9]*|`),
	schema.Date: exactcast.Whole(`\d{4}-\d\d-\d\d|`), schema.TimestampNTZ: exactcast.Whole(`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|`),
}

// plainly reports whether the shortcut alone takes all of a column's untrimmed values, given that the reading does.
func (r columnParser) plainly(values []string) bool {
	form := plainForms[r.as.Kind]
	if short := shortDecimal(r.as); short != "" {
		form = exactcast.Whole(short + "|")
	}
	return form != nil && r.shortcut("", "") != "" && !slices.ContainsFunc(values, func(value string) bool { return !form().MatchString(value) })
}

// plainSQL is sql for values that are expected to be plain. It takes DuckDB a fraction of the time to plan.
func (r columnParser) plainSQL(raw, orElse string) string {
	return "CASE" + r.shortcut(raw, duck.Cast(raw, r.as)) + "\n    WHEN " + raw + " IS NOT NULL THEN " + orElse + " END"
}

// shortDecimal is the pattern of the plain numbers that a decimal type holds, or empty for any other type.
func shortDecimal(t schema.Type) string {
	if t.Kind != schema.Decimal || t.Scale == 0 || t.Scale == t.Precision {
		return ""
	}
	return "-?(0|[1-9][0-9]{0," + strconv.Itoa(t.Precision-t.Scale-1) + `})(\.[0-9]{1,` + strconv.Itoa(t.Scale) + "})?"
}

// shortcut prints the WHEN clauses that give a result for the values that a plain cast reads exactly, which in most files is all of them.
func (r columnParser) shortcut(raw, result string) string {
	if len(r.valueFormat.rewrites) > 0 && r.valueFormat.format != DecimalPoint {
		return ""
	}
	tests := []string{duck.Cast(duck.TryCast(raw, r.as), asText.as) + " = " + raw}
	switch {
	case shortDecimal(r.as) != "":
		if wide(r.as) { // whose casts take ten times as long as the pattern
			tests = nil
		}
		tests = append(tests, "regexp_full_match("+raw+", "+duck.QuoteLiteral(shortDecimal(r.as))+")")
	case r.as.Kind == schema.Timestamp || r.as.IsFloating():
		return ""
	case r.as.IsTemporal(): // DuckDB also prints infinity, and years before Christ
		tests[0] = "strlen(" + raw + ") IN (10, 19) AND " + raw + " < ':' AND " + tests[0]
	}
	var sql strings.Builder
	for _, test := range tests {
		sql.WriteString("\n    WHEN " + test + " THEN " + result)
	}
	return sql.String()
}

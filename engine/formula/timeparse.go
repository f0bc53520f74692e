package formula

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

const (
	shortMonths = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
	longMonths  = "january|february|march|april|may|june|july|august|september|october|november|december"
)

// timeGroup says how a field is read: the text that fits it, and the name of its group.
type timeGroup struct{ name, form string }

// Java reads one letter as any number of digits, and two as exactly two.
var timeGroups = map[string]timeGroup{
	"yyyy": {"year", `\d{4}|-\d{4,6}|\+\d{5,6}`}, "yy": {"year", `\d\d`}, "y": {"year", `-?\d{1,6}`},
	"M": {"month", `\d{1,9}`}, "MM": {"month", `\d\d`}, "MMM": {"month", shortMonths}, "MMMM": {"month", longMonths},
	"d": {"day", `\d{1,9}`}, "dd": {"day", `\d\d`},
	"H": {"hour", `\d{1,9}`}, "HH": {"hour", `\d\d`}, "h": {"hour", `\d{1,9}`}, "hh": {"hour", `\d\d`}, "a": {"half", `am|pm`},
	"m": {"minute", `\d{1,9}`}, "mm": {"minute", `\d\d`}, "s": {"second", `\d{1,9}`}, "ss": {"second", `\d\d`},
}

// timeReader is a date pattern as a regular expression with a named group for each field.
type timeReader struct {
	form    string
	names   []string
	letters map[string]string // by a group's name
}

func (f timeField) group() (timeGroup, bool) {
	if zero, separator, isOffset := f.offsetStyle(); isOffset {
		return timeGroup{"zone", regexp.QuoteMeta(zero) + `|[+-]\d\d` + separator + `[0-5]\d`}, true
	}
	if strings.HasPrefix(f.letters, "S") {
		return timeGroup{"fraction", fmt.Sprintf(`\d{1,%d}`, len(f.letters))}, true
	}
	group, known := timeGroups[f.letters]
	return group, known
}

// newTimeReader returns the reader, or else what keeps the local engine from reading the pattern.
func newTimeReader(fields []timeField) (timeReader, string) {
	r := timeReader{letters: map[string]string{}}
	afterDigits := false
	for _, field := range fields {
		group, known := field.group()
		switch {
		case field.letters == "":
			r.form += regexp.QuoteMeta(field.text)
		case !known:
			return r, field.letters
		case r.letters[group.name] != "":
			return r, "the " + group.name + " twice"
		case afterDigits && len(field.letters) == 1 && !field.isZone() && strings.Contains(group.form, `\d`):
			return r, field.letters + " right after another number"
		default:
			r.form += "(" + group.form + ")"
			r.names, r.letters[group.name] = append(r.names, group.name), field.letters
		}
		afterDigits = strings.Contains(group.form, `\d`)
	}
	if len(r.names) == 0 || r.letters["half"] != "" && !strings.HasPrefix(r.letters["hour"], "h") {
		return r, "no field, or an a without an h,"
	}
	return r, ""
}

// number is the SQL of a group of $1, or of what Spark assumes in its absence.
func (r timeReader) number(name, absent string) string {
	group := `($1)."` + name + `"`
	switch letters := r.letters[name]; {
	case letters == "":
		return absent
	case letters == "yy":
		return "(2000 + CAST(" + group + " AS INTEGER))"
	case strings.HasPrefix(letters, "MMM"):
		return "list_position(string_split('" + shortMonths + "', '|'), lower(left(" + group + ", 3)))"
	case name == "fraction":
		return "CAST(rpad(" + group + ", 6, '0') AS INTEGER)"
	}
	return "CAST(" + group + " AS INTEGER)"
}

// wall is the SQL of the clock reading in the groups $1, or NULL if there is none.
func (r timeReader) wall() string {
	hour, minute, second := r.number("hour", "0"), r.number("minute", "0"), r.number("second", "0")
	valid := hour + " < 24"
	if strings.HasPrefix(r.letters["hour"], "h") {
		valid, hour = hour+" BETWEEN 1 AND 12", hour+" % 12"
	}
	if r.letters["half"] != "" {
		hour += " + CASE WHEN lower(($1).half) = 'pm' THEN 12 ELSE 0 END"
	}
	return fmt.Sprintf("TRY(CASE WHEN %s AND %s < 60 AND %s < 60 THEN make_date(%s, %s, %s) + to_microseconds((((%s) * 60 + %[2]s) * 60 + %[3]s) * CAST(1000000 AS BIGINT) + %[8]s) END)",
		valid, minute, second, r.number("year", "1970"), r.number("month", "1"), r.number("day", "1"), hour, r.number("fraction", "0"))
}

// read gives NULL for text that does not fit.
func (r timeReader) read(s Scope, text Expr, t schema.Type) Expr {
	names := make([]string, len(r.names))
	for i, name := range r.names {
		names[i] = sqltext.DuckDB.QuoteLiteral(name)
	}
	groups := newDuckDBExpr(scratchType, "regexp_extract($1, $2, ["+strings.Join(names, ", ")+"])", text, textLiteral("(?i)^"+r.form+"$"))
	wall := newDuckDBExpr(wallType, r.wall(), groups)
	switch {
	case r.letters["zone"] != "":
		minutes := offsetMinutes(newDuckDBExpr(stringType, "upper(($1).zone)", groups))
		return sharing(atOffset(wall, minutes, t), groups)
	case t == timestampType:
		return s.instant(wall)
	}
	return wall
}

// parseTime reads text by a pattern, as a timestamp or a timestamp_ntz.
func (c *call) parseTime(text, pattern Expr, t schema.Type, try bool) Expr {
	spark := "to_timestamp($1, $2)"
	if t == wallType {
		spark = "to_timestamp_ntz($1, $2)"
	} else if try {
		spark = "try_" + spark
	}
	constant, isConstant := pattern.text()
	if !isConstant {
		c.requireUTC(pattern, "a pattern that is computed")
		return translated(refused(t, c.name+" with a pattern that is computed"), spark, text, pattern)
	}
	fields := timeFields(constant, pattern.span)
	if i := slices.IndexFunc(fields, func(f timeField) bool { return strings.ContainsAny(f.letters, "EFQq") }); i >= 0 {
		pattern.span.fail("%s can be written but not read. Cut it from the text first", fields[i].letters)
	}
	if t == timestampType && !c.inUTC() && !slices.ContainsFunc(fields, timeField.isZone) {
		spark = "to_utc_timestamp(" + spark + ", $3)"
	} else if strings.Contains(constant, "[") && t == timestampType {
		c.requireUTC(pattern, "both a zone and an optional section in its pattern")
	}
	reader, obstacle := newTimeReader(fields)
	if obstacle != "" {
		return translated(refused(t, c.name+" with "+obstacle+" in its pattern"), spark, text, pattern, c.zone())
	}
	local := reader.read(c.Scope, text, t)
	if !try {
		local = newDuckDBExpr(t, "coalesce($1, CASE WHEN $2 IS NOT NULL THEN "+
			raise(`The text "$2" is no time of the pattern $3. Correct one of them, or use try_to_timestamp to get NULL`)+" END)", local, text, pattern)
	}
	return translated(sharing(local, text), spark, text, pattern, c.zone())
}

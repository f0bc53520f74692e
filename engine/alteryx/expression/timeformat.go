package expression

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"mescla/engine/lazy"
)

var (
	specifier = lazy.Regexp(`(?s)%.?|[^%]+`)
	shorthand = strings.NewReplacer("%%", "%%", "%T", "%H:%M:%S", "%X", "%H:%M:%S", "%D", "%m/%d/%y", "%h", "%b")
	// letters are the date pattern that writes each specifier.
	letters = map[string]string{
		"%a": "E", "%A": "EEEE", "%b": "MMM", "%B": "MMMM", "%d": "dd", "%H": "HH", "%I": "hh", "%j": "DDD",
		"%m": "MM", "%M": "mm", "%p": "a", "%S": "ss", "%y": "yy", "%Y": "yyyy", "%%": "%",
	}
)

// WriteTime is DateTimeFormat.
func WriteTime(v Value, format string) Value {
	switch v = v.moment(); format {
	case "%w":
		return made(Text, "string(dayofweek(%s) - 1)", v)
	case "%u":
		return made(Text, "string(weekday(%s) + 1)", v)
	}
	pattern := ""
	for _, piece := range specifier().FindAllString(shorthand.Replace(format), -1) {
		translated, known := letters[piece]
		switch {
		case piece[0] == '%' && (!known || strings.HasSuffix(pattern, translated[:1])), strings.Contains(piece, "'"):
			Refuse("The date format has %q, which is not converted there.", piece)
		case !known && strings.Trim(piece, " -/:,.") == "":
			translated = piece
		case !known:
			translated = "'" + piece + "'"
		}
		pattern += translated
	}
	text := made(Text, "date_format(%s, %s)", v, Literal(pattern))
	text.longest = len(pattern) + 5*strings.Count(format, "%")
	return text
}

// readings give, for each specifier, the part of a time that it reads and the text that it takes.
var readings = map[string]struct{ part, pattern string }{
	"%Y": {"year", `(\d{4}|\d\d)`}, "%y": {"year", `(\d{4}|\d\d)`}, "%m": {"month", `(\d\d?)`}, "%d": {"day", `(\d\d?)`}, "%e": {"day", `(\d\d?)`},
	"%b": {"name", `([a-z]{3})[a-z]*\.?`}, "%B": {"name", `([a-z]{3})[a-z]*`}, "%a": {"weekday", `([a-z]+)\.?`}, "%A": {"weekday", `([a-z]+)`},
	"%H": {"hour", `(\d\d?)`}, "%I": {"clock hour", `(\d\d?)`}, "%M": {"minute", `(\d\d?)`}, "%S": {"second", `(\d\d?)`},
	"%p": {"half", `([ap])m?`}, "%P": {"half", `([ap])m?`},
}

// ReadTime is DateTimeParse. As in Alteryx, it passes over spaces and what follows, takes - and / alike, and needs
// no leading zeros. It puts the parts in one order, and reads that.
func ReadTime(v Value, format string) Value {
	pattern, groups := timePattern(format)
	month, clockHour := cmp.Or(groups["month"], groups["name"]), groups["clock hour"]
	hour := cmp.Or(groups["hour"], clockHour)
	if (clockHour == "") != (groups["half"] == "") || groups["year"] == "" && (month != "" || hour == "") || month == "" && groups["day"] != "" {
		Refuse("The date format %q lacks a part that the others need.", format)
	}
	layout, parts := "yyyy|"+Either(groups["name"] == "", "M", "MMM")+"|d", cmp.Or(groups["year"], "2000")+"|"+cmp.Or(month, "1")+"|"+cmp.Or(groups["day"], "1")
	if hour != "" {
		layout, parts = layout+" H m s", parts+" 0"+hour+" 0"+groups["minute"]+" 0"+groups["second"]
	}
	if clockHour != "" {
		layout, parts = strings.Replace(layout, "H", "h", 1)+" a", parts+" "+groups["half"]+"M"
	}
	text := made(Text, "regexp_replace(%s, %s, '%s')", v.text(), rawText(pattern), parts)
	if groups["year"] == "" {
		return made(Text, "date_format(try_to_timestamp(%s, '%s'), 'HH:mm:ss')", text, layout)
	}
	// A year of two digits lies between 66 years ago and 33 from now.
	last := (time.Now().Year() + 33) % 100
	text = made(Text, `regexp_replace(regexp_replace(%s, r'^([0-%d]\d|%d[0-%d])\|', '20$1|'), r'^\d\d\|', '19$0')`, text, last/10-1, last/10, last%10)
	if hour == "" {
		return made(Date, "try_to_date(%s, '%s')", text, layout)
	}
	return made(DateTime, "CAST(try_to_timestamp(%s, '%s') AS TIMESTAMP_NTZ)", text, layout)
}

// timePattern returns a regular expression for a format, and the reference to each part's group.
func timePattern(format string) (pattern string, groups map[string]string) {
	pattern, groups = `(?is)^\s*`, map[string]string{}
	separator, closing := "", ""
	pieces := specifier().FindAllString(shorthand.Replace(format), -1)
	for i, piece := range pieces {
		reading, known := readings[piece]
		if piece[0] != '%' {
			separator = separatorPattern(piece)
			continue
		} else if !known || groups[reading.part] != "" || len(groups) == 9 {
			Refuse("The date format has %q, which is not converted there.", piece)
		} else if next := strings.Join(pieces[i+1:], ""); piece == "%y" && strings.HasPrefix(next, "%") {
			Refuse("The date format has %%y with no separator after it, where Alteryx may read up to four digits.")
		}
		if groups[reading.part] = "$" + strconv.Itoa(len(groups)+1); reading.part == "year" && i+1 < len(pieces) && pieces[i+1][0] == '%' {
			reading.pattern = `(\d{4})`
		}
		if clock := reading.part == "hour" || reading.part == "minute" || reading.part == "second"; clock && i > 0 && !strings.Contains(format, "%I") &&
			!strings.ContainsAny(strings.Join(pieces[i:], ""), "YymdebBaA") {
			separator, closing = "(?:"+separator, closing+")?" // a text may end before its time does
		}
		if separator == "" && i > 0 && strings.HasSuffix(pattern, `?)`) { // adjacent numbers take all their digits
			pattern = strings.TrimSuffix(pattern, "?)") + ")"
		}
		pattern, separator = pattern+separator+reading.pattern, ""
	}
	return pattern + closing + ".*", groups
}

func separatorPattern(text string) string {
	pattern := `\s*`
	for _, r := range text {
		switch {
		case r == '-' || r == '/':
			pattern += `[-/]\s*`
		case r == '*':
			pattern += `\D\s*`
		case !unicode.IsSpace(r):
			pattern += regexp.QuoteMeta(string(r)) + `\s*`
		}
	}
	if pattern == `\s*` {
		return `\s+`
	}
	return pattern
}

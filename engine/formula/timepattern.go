package formula

import (
	"strings"

	"mescla/engine/lazy"
)

// timeField is a run of one letter of a date-time pattern, or else literal text.
type timeField struct {
	letters string
	text    string
}

var (
	timePatternPart = lazy.Regexp(`(?s)'(?:[^']|'')*'|[^A-Za-z]|[A-Za-z]`)
	// knownLetters are the runs that Spark accepts.
	knownLetters = lazy.Regexp(`^(G{1,4}|y{1,6}|D{1,3}|M{1,4}|L{1,4}|dd?|Q{1,4}|q{1,4}|E{1,4}|F|a|hh?|KK?|kk?|HH?|mm?|ss?|S{1,9}|VV|z{1,4}|O|O{4}|X{1,5}|x{1,5}|Z{1,5})$`)
)

// timeFields splits a pattern. The brackets of an optional section count as letters.
func timeFields(pattern string, at sourceSpan) []timeField {
	var fields []timeField
	for _, part := range timePatternPart().FindAllString(pattern, -1) {
		last := len(fields) - 1
		switch isLetter := 'a' <= part[0]|0x20 && part[0]|0x20 <= 'z'; {
		case isLetter && last >= 0 && strings.HasPrefix(fields[last].letters, part):
			fields[last].letters += part
		case isLetter, part == "[", part == "]":
			fields = append(fields, timeField{letters: part})
		case part == "''":
			fields = append(fields, timeField{text: "'"})
		case strings.ContainsAny(part, "'#{}") && len(part) == 1:
			at.fail("The pattern has a %s that stands alone. Put text between two single quotes", part)
		case part[0] == '\'':
			fields = append(fields, timeField{text: strings.ReplaceAll(part[1:len(part)-1], "''", "'")})
		default:
			fields = append(fields, timeField{text: part})
		}
	}
	for _, field := range fields {
		if strings.Trim(field.letters, "[]") != "" && !knownLetters().MatchString(field.letters) {
			at.fail("%s is not part of a date pattern. Use yyyy, MM, dd, HH, mm and ss, and put other text between single quotes", field.letters)
		}
	}
	return fields
}

func (f timeField) isZone() bool { return strings.ContainsAny(f.letters, "VzOXxZ") }

// offsetStyle says how a run of X, x or Z formats an offset: what stands for zero, and between hours and minutes.
func (f timeField) offsetStyle() (zero, separator string, known bool) {
	switch f.letters {
	case "XXX":
		return "Z", ":", true
	case "XX":
		return "Z", "", true
	case "xxx":
		return "+00:00", ":", true
	case "xx", "Z", "ZZ", "ZZZ":
		return "+0000", "", true
	}
	return "", "", false
}

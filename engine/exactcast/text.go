package exactcast

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// The formats that a text must have to become another type. Go, RE2 and Java read them alike.
const (
	number   = `-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)`
	floating = number + `(?:[eE][+-]?[0-9]+)?|NaN|-?Infinity`
	date     = `[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}`
	clock    = `[ T](?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]{1,6}0*)?)?`
	local    = date + `(?:` + clock + `)?`

	// Instant is the format of a time stamp that carries its offset from UTC.
	Instant = date + clock + `(?:Z|[+-](?:0[0-9]|1[0-8])(?::?[0-5][0-9])?)`
)

var (
	trueWords  = []string{"true", "t", "yes", "y", "1"}
	falseWords = []string{"false", "f", "no", "n", "0"}

	isNumber   = Whole(number)
	isFloating = Whole(floating)
	isDate     = Whole(date)
	isLocal    = Whole(local)
	isInstant  = Whole(Instant)

	integerBits = map[schema.Kind]int{schema.TinyInt: 8, schema.SmallInt: 16, schema.Int: 32, schema.BigInt: 64}
	floatBits   = map[schema.Kind]int{schema.Float: 32, schema.Double: 64}
)

// Whole returns a pattern that must match all of a text.
func Whole(pattern string) lazy.Pattern { return lazy.Regexp(`^(?:` + pattern + `)$`) }

// Text reports whether the type holds exactly the value that text denotes.
func Text(text string, t schema.Type) bool {
	switch t.Kind {
	case schema.Boolean:
		word := strings.ToLower(text)
		return slices.Contains(trueWords, word) || slices.Contains(falseWords, word)
	case schema.TinyInt, schema.SmallInt, schema.Int, schema.BigInt, schema.Decimal:
		return isNumber().MatchString(text) && holdsDigits(text, t)
	case schema.Float, schema.Double:
		_, err := strconv.ParseFloat(text, floatBits[t.Kind])
		return err == nil && isFloating().MatchString(text)
	case schema.Date:
		return isDate().MatchString(text) && inCalendar(text)
	case schema.TimestampNTZ:
		return isLocal().MatchString(text) && inCalendar(text)
	case schema.Timestamp:
		return (isLocal().MatchString(text) || isInstant().MatchString(text)) && inCalendar(text)
	default:
		return true
	}
}

func holdsDigits(text string, t schema.Type) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	if len(strings.TrimRight(fraction, "0")) > t.Scale {
		return false
	}
	digits := strings.TrimLeft(whole, "-0")
	if t.Kind == schema.Decimal {
		return len(digits) <= t.Precision-t.Scale
	}
	_, err := strconv.ParseInt(whole, 10, integerBits[t.Kind])
	return digits == "" || err == nil
}

func inCalendar(text string) bool {
	if end := strings.IndexAny(text, " T"); end >= 0 {
		text = text[:end]
	}
	day, err := time.Parse("2006-1-2", text)
	return err == nil && day.Year() > 0
}

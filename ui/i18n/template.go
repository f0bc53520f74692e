package i18n

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var (
	// verbs are fmt's, and the $1 of a message that a formula raises in the database.
	verbs = regexp.MustCompile(`%%|%(\[\d+\])?[-+#0-9.]*[a-zA-Z]|\$\d`)
	// plurals are endings that a count other than 1 calls for.
	plurals      = regexp.MustCompile(`\{\d:\pL+\}`)
	placeholders = regexp.MustCompile(`\{([+!#]?)(\d)\}`)
)

// What a hole holds, as its placeholder is marked.
const (
	ownText     = ""
	messageText = "+"
	labelText   = "!"
	countText   = "#"
)

// A hole is the place of a verb. One with no verb stands for whatever a fragment, such as "by ", is joined to.
type hole struct {
	verb   string
	number int // from 1
	holds  string
}

// A template is a format and its translation.
type template struct {
	literals    []string // before each hole, and after the last
	holes       []hole
	translation string
	longest     string // of the literals
	letters     int    // in the literals
}

func newTemplate(format, translation string) *template {
	t := &template{literals: []string{""}, translation: translation}
	if strings.IndexAny(format, " ,") == 0 || strings.HasPrefix(format, ". ") {
		t.open(hole{holds: messageText})
	}
	from, number := 0, 0
	for _, at := range verbs.FindAllStringIndex(format, -1) {
		t.extend(format[from:at[0]])
		if verb := format[at[0]:at[1]]; verb == "%%" {
			t.extend("%")
		} else {
			number++
			t.open(hole{verb, number, markOf(translation, number)})
		}
		from = at[1]
	}
	t.extend(format[from:])
	if strings.HasSuffix(format, ": ") || strings.HasSuffix(format, ", ") {
		t.open(hole{holds: messageText})
	} else if strings.HasSuffix(format, " ") {
		t.open(hole{holds: ownText})
	}
	return t
}

func (t *template) open(h hole) { t.holes, t.literals = append(t.holes, h), append(t.literals, "") }

func (t *template) extend(text string) {
	last := &t.literals[len(t.literals)-1]
	if *last += text; len(*last) > len(t.longest) {
		t.longest = *last
	}
	t.letters += lettersIn(text)
}

func markOf(translation string, number int) string {
	for _, mark := range []string{messageText, labelText, countText} {
		if strings.Contains(translation, "{"+mark+strconv.Itoa(number)+"}") {
			return mark
		}
	}
	return ownText
}

func lettersIn(text string) (letters int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters
}

// filled returns the translation with a value for each hole.
func (t *template) filled(values []string) string {
	before, after := "", ""
	if t.holes[len(t.holes)-1].verb == "" && t.literals[len(t.holes)] == "" {
		after = values[len(values)-1]
	}
	if t.holes[0].verb == "" && t.literals[0] == "" {
		before, values = values[0], values[1:]
	}
	agreeing := plurals.ReplaceAllStringFunc(t.translation, func(plural string) string {
		if values[plural[1]-'1'] == "1" {
			return ""
		}
		return plural[len("{1:") : len(plural)-1]
	})
	return before + placeholders.ReplaceAllStringFunc(agreeing, func(placeholder string) string {
		return values[placeholder[len(placeholder)-2]-'1']
	}) + after
}

var (
	digits = regexp.MustCompile(`^-?\d+(,\d{3})*$`)
	quoted = regexp.MustCompile(`^"(\\.|[^"\\])*"$`)
)

// takes reports whether the verb could have made a text.
func (h hole) takes(text string) bool {
	switch {
	case h.verb == "%d":
		return digits.MatchString(text)
	case strings.HasSuffix(h.verb, "q"):
		return quoted.MatchString(text)
	}
	return !endsInQuotes(text)
}

func endsInQuotes(text string) bool {
	return (strings.Count(text, `"`)-strings.Count(strings.ReplaceAll(text, `\\`, ""), `\"`))%2 == 1
}

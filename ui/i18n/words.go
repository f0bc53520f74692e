package i18n

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"mescla/engine/schema"
)

// Text translates a label, or returns it if there is no translation. It must never be given the user's own text.
func Text(label string) string {
	c := current.Load()
	if c == nil {
		return label
	}
	return c.text(label)
}

// Texts translates labels into a new list.
func Texts(labels []string) []string {
	translated := make([]string, len(labels))
	for i, label := range labels {
		translated[i] = Text(label)
	}
	return translated
}

// Format is fmt.Sprintf with a translated format.
func Format(format string, args ...any) string {
	c := current.Load()
	if c == nil || c.templates[format] == nil {
		return fmt.Sprintf(format, args...)
	}
	t := c.templates[format]
	values := make([]string, len(t.holes))
	for i, h := range t.holes {
		if h.verb != "" {
			formatted := fmt.Sprintf(h.verb, args[h.number-1])
			values[i] = c.readerOf(formatted).fill(h, formatted).text
		}
	}
	return t.filled(values)
}

// Message translates what the engine or the store has said. The parts that it does not know stay as they are.
func Message(message string) string {
	c := current.Load()
	if c == nil {
		return message
	}
	return c.message(message)
}

// Sentence is a Message that begins with a capital, unless it begins with a name.
func Sentence(message string) string {
	text, letters := message, unicode.SpecialCase(nil)
	if c := current.Load(); c != nil {
		text, letters = c.message(message), c.letters
	}
	word, _, _ := strings.Cut(text, " ")
	carriedOver := text != message && len(word) > len("no") && strings.Contains(message, strings.TrimRight(word, ",;"))
	if text == "" || carriedOver || strings.ContainsAny(word, "._:/") {
		return text
	} else if text == message {
		letters = nil
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(letters.ToUpper(first)) + text[size:]
}

// Upper puts a translated label in capitals.
func Upper(label string) string {
	if c := current.Load(); c != nil {
		return strings.ToUpperSpecial(c.letters, label)
	}
	return strings.ToUpper(label)
}

// Ungrouped undoes Thousands, for a number that the user may have edited.
func Ungrouped(number string) string {
	if c := current.Load(); c != nil {
		return strings.ReplaceAll(number, c.thousands, "")
	}
	return strings.ReplaceAll(number, ",", "")
}

// Count formats a number of things, given the English for one.
func Count(n int64, thing string) string { return Message(schema.Count(n, thing)) }

// Thousands formats a count with its digits in groups of three.
func Thousands(n int64) string {
	if c := current.Load(); c != nil {
		return c.number(schema.Thousands(n))
	}
	return schema.Thousands(n)
}

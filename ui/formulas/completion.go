// Package formulas is the editor of a formula: colours, completion, and menus that build a condition.
package formulas

import (
	"slices"
	"strings"

	"mescla/engine/exactcast"
	"mescla/engine/formula"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/ui/i18n"
)

const maxSuggestions = 4

// A suggestion replaces the word before the cursor.
type suggestion struct{ text, help string }

// wordBefore returns the unfinished name that a text ends in.
func wordBefore(text string) string {
	tokens := formula.Tokens(text)
	if len(tokens) == 0 {
		return ""
	}
	last := tokens[len(tokens)-1]
	named := last.Kind == formula.TokenField || last.Kind == formula.TokenFunction || last.Kind == formula.TokenKeyword
	if word := text[last.Offset:]; named && len(word) == last.Length && (last.Unclosed || !strings.ContainsAny(word, "[`")) {
		return word
	}
	return ""
}

// suggest lists the fields and then the functions that could finish a word.
func suggest(word string, columns schema.Columns) []suggestion {
	if word == "" {
		return nil
	}
	start := strings.ToLower(strings.TrimLeft(word, "[`"))
	var found []suggestion
	for _, column := range columns {
		if text := formula.QuoteField(column.Name); strings.HasPrefix(strings.ToLower(column.Name), start) && text != word {
			found = append(found, suggestion{text, column.Type.String()})
		}
	}
	for _, function := range formula.Functions() {
		if strings.HasPrefix(function.Name, start) && len(start) == len(word) {
			found = append(found, suggestion{function.Name + "(", i18n.Text(function.Help)})
		}
	}
	return found[:min(len(found), maxSuggestions)]
}

// enclosing returns the function whose brackets are open at the end of a text.
func enclosing(text string) (formula.Function, bool) {
	var open []string
	previous := ""
	for _, token := range formula.Tokens(text) {
		word := strings.ToLower(text[token.Offset : token.Offset+token.Length])
		if word == "(" {
			open = append(open, previous)
		} else if word == ")" && len(open) > 0 {
			open = open[:len(open)-1]
		}
		previous = word
	}
	functions := formula.Functions()
	for _, name := range slices.Backward(open) {
		if at := slices.IndexFunc(functions, func(function formula.Function) bool { return function.Name == name }); at >= 0 {
			return functions[at], true
		}
	}
	return formula.Function{}, false
}

// A comparison is one entry of the builder's middle menu. In its template, $f is the field and $v the value.
type comparison struct{ label, template string }

var comparisons = []comparison{
	{"equals", "$f = $v"}, {"does not equal", "$f <> $v"}, {"is more than", "$f > $v"}, {"is at least", "$f >= $v"},
	{"is less than", "$f < $v"}, {"is at most", "$f <= $v"}, {"is one of (a, b)", "$f IN ($v)"},
	{"contains", "contains($f, $v)"}, {"starts with", "startswith($f, $v)"}, {"ends with", "endswith($f, $v)"},
	{"is in the last N days", "$f >= date_sub(current_date(), $v)"}, {"is NULL", "$f IS NULL"}, {"is not NULL", "$f IS NOT NULL"},
}

func (c comparison) takesValue() bool { return strings.Contains(c.template, "$v") }

// condition words a comparison as a formula. The value is data, whatever was typed, and may hold references.
func (c comparison) condition(column schema.Column, value string) string {
	values, as := []string{value}, column.Type
	switch {
	case strings.Contains(c.template, " IN "):
		values = strings.Split(value, ",")
	case strings.Contains(c.template, "date_sub"):
		as = schema.Of(schema.Int)
	case !strings.HasPrefix(c.template, "$f"):
		as = schema.Of(schema.String)
	}
	for i, text := range values {
		trimmed := strings.TrimSpace(text)
		found := parameter.Names{}.In(trimmed)
		switch {
		case len(found) == 1 && found[0].End-found[0].Start == len(trimmed), as.IsNumeric() && exactcast.Text(trimmed, schema.DecimalOf(schema.MaxPrecision, 18)):
			values[i] = trimmed
		case len(values) > 1 || as.Kind != schema.String:
			values[i] = formula.QuoteTemplate(trimmed)
		default:
			values[i] = formula.QuoteTemplate(text)
		}
	}
	return strings.NewReplacer("$f", formula.QuoteField(column.Name), "$v", strings.Join(values, ", ")).Replace(c.template)
}

// conjoin adds a condition to a formula.
func conjoin(text, condition string) string {
	if strings.TrimSpace(text) == "" {
		return condition
	}
	if slices.ContainsFunc(formula.Tokens(text), func(token formula.Token) bool {
		return strings.EqualFold(text[token.Offset:token.Offset+token.Length], "OR")
	}) {
		text = "(" + text + "\n)"
	}
	return text + "\nAND " + condition
}

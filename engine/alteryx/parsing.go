package alteryx

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/parameter"
	"mescla/engine/tool"
)

// maxPieces leaves Text to Columns room for a field that takes the rest.
const maxPieces = 99

// textToColumns splits at each of the delimiter's characters. A count of 1 means rows.
func (s *step) textToColumns() {
	in, count := s.input(""), s.config.number("NumFields")
	f, delimiters := in.field(s.config.text("Field")), []rune(unescaped.Replace(s.config.text("Delimeters")))
	s.config.oneOf("Flags", "", "0")
	if len(delimiters) == 0 || count < 1 || count > maxPieces {
		expression.Refuse("It has no delimiter, or more than %d columns.", maxPieces)
	}
	source, separator := field{f.name, expression.Type{Name: expression.AnyText.Name, Size: f.Size}}, string(delimiters[0])
	text := f.value().AsText()
	if len(delimiters) > 1 {
		text = expression.Raw(expression.Text, "translate(%s, %s, %s)", text, expression.Literal(string(delimiters)), expression.Literal(strings.Repeat(separator, len(delimiters))))
	}
	if count == 1 {
		s.config.ignore("RootName", "ErrorHandling")
		if text.Formula != f.value().Formula {
			in = s.set(in, source, text)
		}
		s.give(s.then(in, &tool.TextToColumns{Column: f.name, Separator: parameter.Escape(separator), Into: tool.IntoRows}).with(source))
		return
	}
	keepsRest := s.config.oneOf("ErrorHandling", "Last", "Warn", "Ignore") == "Last"
	if keepsRest && len(delimiters) > 1 { // the rest has to keep its own delimiters
		s.give(s.piecesByPattern(in, f, source.Type, delimiters, count))
		return
	}
	s.give(s.pieces(in, source, text, &tool.TextToColumns{Separator: parameter.Escape(separator), Count: count + expression.Either(keepsRest, 0, 1)}, count))
}

// pieces splits a text, and names the first so many pieces as Alteryx does.
func (s *step) pieces(in stream, source field, text expression.Value, settings *tool.TextToColumns, count int) stream {
	root, named := s.config.text("RootName"), in
	var dropped []string
	if text.Formula != source.value().Formula || in.open || slices.ContainsFunc(in.fields, func(f field) bool {
		return strings.HasPrefix(strings.ToLower(f.name), strings.ToLower(source.name)+"_")
	}) {
		source.name = in.spare("text")
		in, dropped = s.set(in, source, text), []string{source.name}
	}
	settings.Column = source.name
	out := s.then(in, settings)
	var picks []pick
	for n := 1; n <= settings.Count; n++ {
		piece := field{source.name + "_" + strconv.Itoa(n), source.Type}
		if out = out.with(piece); n > count {
			dropped = append(dropped, piece.name)
			continue
		}
		name := named.free(root + strconv.Itoa(n))
		named, picks = named.with(field{name: name}), append(picks, pick{piece.name, name})
	}
	return s.amend(out, dropped, picks, false)
}

func (s *step) piecesByPattern(in stream, f field, t expression.Type, delimiters []rune, count int) stream {
	class := ""
	for _, r := range delimiters {
		class += fmt.Sprintf(`\x{%X}`, r)
	}
	for n := range count {
		piece := expression.Either(n == count-1, ".*", "[^"+class+"]*")
		pattern := expression.ReadPattern(fmt.Sprintf(`\A(?:[^%[1]s]*[%[1]s]){%[2]d}(%[3]s)`, class, n, piece), false)
		in = s.set(in, field{in.free(s.config.text("RootName") + strconv.Itoa(n+1)), t}, pattern.Group(f.value().AsText(), 1))
	}
	return in
}

func (s *step) regEx() {
	in, method := s.input(""), s.config.oneOf("Method", "Replace", "ParseSimple", "ParseComplex", "Match")
	f, settings := in.field(s.config.text("Field")), s.config.at(method)
	text, pattern := f.value().AsText(), expression.ReadPattern(s.config.text("RegExExpression"), s.config.flag("CaseInsensitve"))
	s.config.ignore(slices.DeleteFunc([]string{"Replace", "ParseSimple", "ParseComplex", "Match"}, func(other string) bool { return other == method })...)
	switch method {
	case "Replace":
		replaced := pattern.Replace(text, settings.attribute("expression"))
		if settings.at("CopyUnmatched") != nil && !settings.flag("CopyUnmatched") {
			replaced = pattern.ReplaceOnly(text, settings.attribute("expression"))
		}
		in = s.store(in, f, replaced)
	case "Match":
		settings.oneOf("ErrorUnmatched", "", "False")
		in = s.store(in, field{in.free(settings.text("Field")), expression.Type{Name: "Bool"}}, pattern.Matches(text))
	case "ParseComplex":
		for i, entry := range settings.all("Field") {
			in = s.store(in, field{in.free(entry.attribute("field")), typeAt(entry)}, pattern.Group(text, i+1))
		}
	default:
		in = s.tokenize(in, f, settings, pattern.Tokens(text))
	}
	s.give(in)
}

func (s *step) tokenize(in stream, f field, settings *element, tokens expression.Value) stream {
	piece := expression.Type{Name: expression.AnyText.Name, Size: f.Size}
	if settings.flag("SplitToRows") {
		settings.ignore("RootName", "NumFields", "ErrorHandling")
		return s.then(s.set(in, field{f.name, piece}, tokens), &tool.TextToColumns{Column: f.name, Separator: expression.Mark, Into: tool.IntoRows})
	}
	settings.oneOf("ErrorHandling", "Warn", "Ignore")
	list, count := field{in.spare("tokens"), expression.AnyText}, settings.number("NumFields")
	in = s.set(in, list, tokens)
	for n := 1; n <= min(count, maxFields); n++ {
		in = s.set(in, field{in.free(settings.text("RootName") + strconv.Itoa(n)), piece},
			expression.Raw(expression.Text, "nullif(split_part(%s, %s, %d), '')", list.value(), expression.Literal(expression.Mark), n))
	}
	return s.drop(in, list.name)
}

package alteryx

import (
	"cmp"

	"mescla/engine/alteryx/expression"
	"mescla/engine/lazy"
)

var (
	formatWord = lazy.Regexp(`%.|Month|Mon\.?|day|dy\.?|yyyy|yy|E+|M{2,}|d{2,}|HH|hh|mm|ss|/-|-/|[A-Za-z*]`)
	// formatWords give the specifier for each word of the DateTime tool's formats. The dot of Mon. and dy. is no literal.
	formatWords = map[string]string{
		"yyyy": "%Y", "yy": "%y", "Month": "%B", "MMMM": "%B", "Mon": "%b", "Mon.": "%b", "MMM": "%b", "MM": "%m", "dd": "%d",
		"day": "%A", "EEEE": "%A", "dy": "%a", "dy.": "%a", "HH": "%H", "hh": "%H", "mm": "%M", "ss": "%S",
	}
	// parseOnlyWords can be read but not written. ReadTime takes - for either - or /, and * for any separator.
	parseOnlyWords = map[string]string{"H": "%H", "d": "%d", "M": "%m", "/-": "-", "-/": "-", "*": "*"}
	// ambiguousDot finds a dot that may end a word or separate two.
	ambiguousDot = lazy.Regexp(`(?:Mon|dy)\.[A-Za-z]`)
)

func (s *step) dateTime() {
	in, writes := s.input(""), s.config.flag("IsFrom")
	s.config.oneOf("Language", "", "English")
	source, name := in.field(s.config.text("InputFieldName")).value(), in.free(s.config.text("OutputFieldName"))
	format := translateDateFormat(s.config.text("Format"), writes)
	if writes {
		s.requireConversions(in, source.FindParse(expression.Type{Name: "DateTime"}))
		s.give(s.set(in, field{name, expression.AnyText}, expression.WriteTime(source, format)))
		return
	}
	read := expression.ReadTime(source.AsText(), format)
	s.requireConversions(in, source.FindTimeParse(format))
	s.give(s.set(in, field{name, expression.Type{Name: map[expression.Kind]string{expression.Date: "Date", expression.DateTime: "DateTime", expression.Text: "Time"}[read.Kind]}}, read))
}

// translateDateFormat returns a format of the DateTime tool in the % specifiers of DateTimeParse and DateTimeFormat.
func translateDateFormat(format string, writes bool) string {
	if word := ambiguousDot().FindString(format); writes && word != "" {
		expression.Refuse("The date format has %q, which is not converted.", word)
	}
	return formatWord().ReplaceAllStringFunc(format, func(word string) string {
		specifier := formatWords[word]
		if !writes {
			specifier = cmp.Or(specifier, parseOnlyWords[word])
		}
		if word[0] != '%' && specifier == "" {
			expression.Refuse("The date format has %q, which is not converted.", word)
		}
		return cmp.Or(specifier, word)
	})
}

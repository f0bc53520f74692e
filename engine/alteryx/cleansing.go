package alteryx

import (
	"encoding/csv"
	"strings"

	"mescla/engine/alteryx/expression"
)

// The questions of the Data Cleansing macro.
const (
	cleansedFields  = "List Box (11)"
	dropNullRows    = "Check Box (135)"
	dropNullColumns = "Check Box (136)"
	blankForNull    = "Check Box (84)"
	zeroForNull     = "Check Box (117)"
	changeCase      = "Check Box (77)"
	newCase         = "Drop Down (81)"
)

// cleansings are the macro's changes to text, in their order.
var cleansings = []struct{ question, formula string }{
	{blankForNull, "coalesce(%s, '')"},
	{"Check Box (53)", `regexp_replace(%s, r'\p{L}', '')`},
	{"Check Box (58)", `regexp_replace(%s, r'\d', '')`},
	{"Check Box (70)", `regexp_replace(%s, r'\p{Punct}', '')`},
	{"Check Box (109)", `regexp_replace(%s, r'\s+', ' ')`},
	{"Check Box (122)", `regexp_replace(%s, r'\s', '')`},
	{"Check Box (15)", `trim(' \t\r\n', %s)`},
}

// answer returns the element that holds the answer to a macro's question.
func (s *step) answer(question string) *element {
	for _, value := range s.config.all("Value") {
		if value.attribute("name") == question {
			return value
		}
	}
	return nil
}

func (s *step) agrees(question string) bool { return truth(question, s.answer(question).value()) }

func (s *step) cleansing() {
	out := s.input("")
	if s.agrees(dropNullColumns) {
		expression.Refuse("It removes the columns that are all Null, so its fields would depend on the rows.")
	} else if s.agrees(dropNullRows) {
		var present []string
		for _, f := range out.closed().fields {
			present = append(present, f.value().Formula+" IS NOT NULL")
		}
		out = s.where(out, expression.Raw(expression.Bool, "%s", strings.Join(present, " OR ")))
	}
	listed := s.answer(cleansedFields).value()
	names, err := csv.NewReader(strings.NewReader(listed)).Read()
	if err != nil {
		among(cleansedFields, listed, "")
	}
	zero := s.agrees(zeroForNull)
	s.cleansed(field{"any", expression.AnyText}) // reads the questions, though no field may be text
	for _, name := range names {
		if !out.open && !out.has(name) {
			continue
		}
		switch f := out.field(name); {
		case f.Kind() == expression.Unknown:
			expression.Refuse("What it does to %q depends on that field's type, which is not known.", name)
		case f.Kind().IsNumber() && zero:
			out = s.set(out, f, expression.Raw(f.Kind(), "coalesce(%s, CAST(0 AS %s))", f.value(), f.Held()))
		case f.Kind() == expression.Text && f.Name != "Time":
			out = s.set(out, f, s.cleansed(f))
		}
	}
	s.give(out)
}

func (s *step) cleansed(f field) expression.Value {
	v := f.value()
	for _, change := range cleansings {
		if s.agrees(change.question) {
			v = expression.Raw(expression.Text, change.formula, v)
		}
	}
	if letters := s.answer(newCase).value(); s.agrees(changeCase) && among(newCase, letters, "upper", "lower", "title") == "title" {
		return expression.TitleCase(v)
	} else if s.agrees(changeCase) {
		return expression.Raw(expression.Text, "%s(%s)", letters, v)
	}
	return v
}

package alteryx

import (
	"cmp"
	"slices"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// reductions are the actions that are one of Summarize's functions.
var reductions = map[string]string{
	"Sum": "sum", "Avg": "average", "Min": "min", "Max": "max", "First": "first", "Last": "last", "Median": "median", "StdDev": "stddev",
	"Count": "count", "CountNonNull": "count", "CountDistinctNonNull": "count_distinct", "Concat": "concatenate",
}

// prepared are the actions that are a function of a formula over the field.
var prepared = map[string]struct{ function, formula string }{
	"CountDistinct": {"count_distinct", "coalesce('=' || string(%s), '')"},
	"CountNull":     {"count", "CASE WHEN %s IS NULL THEN 1 END"},
	"CountBlank":    {"count", "CASE WHEN coalesce(string(%s), '') = '' THEN 1 END"},
	"CountNonBlank": {"count", "nullif(string(%s), '')"},
	"AvgNo0":        {"average", "nullif(%s, 0)"},
}

var unescaped = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\s`, " ", `\r`, "\r")

// A summary converts Summarize, on this computer or In-DB.
type summary struct {
	*step
	in       stream
	settings *tool.Summarize
	results  stream
	// finishes are the formulas that complete some results.
	finishes []tool.FieldFormula
}

func (s *step) summarize() {
	m := &summary{step: s, in: s.input(""), settings: &tool.Summarize{}}
	var picks []pick
	var groups []field
	entries := s.config.all("SummarizeFields/SummarizeField")
	grouped := func(name string) bool {
		return slices.ContainsFunc(entries, func(e *element) bool {
			return e.attribute("action") == "GroupBy" && strings.EqualFold(e.attribute("field"), name)
		})
	}
	for _, entry := range entries {
		f, action := m.in.field(entry.attribute("field")), entry.attribute("action")
		name := cmp.Or(entry.attribute("rename"), strings.TrimPrefix(action+"_", "GroupBy_")+f.name)
		if action == "GroupBy" {
			groups, m.settings.GroupBy, picks = append(groups, f), append(m.settings.GroupBy, f.name), append(picks, pick{f.name, name})
			continue
		}
		held := freeName(name, func(name string) bool { return grouped(name) || m.results.has(name) })
		m.aggregate(entry, f, action, held)
		picks = append(picks, pick{held, name})
	}
	if len(groups) == 0 && !s.inDB() { // Alteryx makes no row of no rows
		groups = []field{{m.in.spare("all"), expression.Int32}}
		m.in, m.settings.GroupBy = s.set(m.in, groups[0], expression.Blank(expression.Whole)), []string{groups[0].name}
	}
	out := s.then(m.in, m.settings).only(groups...).with(m.results.fields...)
	for _, finish := range m.finishes {
		out = s.set(out, out.field(finish.Column), expression.Raw(expression.Text, "%s", finish.Expression))
	}
	s.give(s.keep(out, distinct(picks)))
}

func (m *summary) aggregate(entry *element, f field, action, name string) {
	function, column := reductions[action], f.name
	if m.inDB() && action == "CountDistinct" {
		function = "count_distinct" // as SQL has it
	} else if preparation, is := prepared[action]; is {
		helper := field{m.in.spare(f.name), expression.AnyText}
		m.in, function, column = m.set(m.in, helper, expression.Raw(expression.Unknown, preparation.formula, f.value())), preparation.function, helper.name
	} else if function == "" || m.inDB() && (function == "first" || function == "last" || function == "concatenate") {
		among("action", action)
	} else if action == "Count" && !m.inDB() {
		column = ""
	}
	aggregate := tool.Aggregate{Column: column, Function: option[tool.Reduction](function), As: name}
	if function == "concatenate" {
		aggregate.Separator = m.concatenation(entry, f, name)
	}
	m.settings.Aggregates, m.results = append(m.settings.Aggregates, aggregate), m.results.with(field{name, reducedType(function, f.Type)})
}

func reducedType(function string, of expression.Type) expression.Type {
	switch {
	case strings.HasPrefix(function, "count"), function == "sum" && of.Kind() == expression.Whole:
		return expression.Int64
	case function == "concatenate":
		return expression.AnyText
	case function == "min" || function == "max" || function == "first" || function == "last":
		return of
	case of.Kind() != expression.Unknown && !of.Kind().IsNumber():
		expression.Refuse("It takes the %s of %s.", function, of.Kind())
	case of.Name == "FixedDecimal" && function == "sum":
		return expression.TypeOf(of.Name, schema.MaxPrecision, of.Scale)
	}
	return expression.Double
}

// concatenation returns the separator. An empty one is a mark that is then removed.
func (m *summary) concatenation(entry *element, f field, name string) string {
	if f.Kind() == expression.Real || f.Kind() == expression.Bool {
		expression.Refuse("It concatenates %s.", f.Kind())
	}
	separator, text := ",", expression.Quote(name)
	if entry.at("Separator") != nil {
		separator = unescaped.Replace(entry.text("Separator"))
	}
	if separator == "" {
		separator, text = expression.Mark, "replace("+text+", "+expression.Literal(expression.Mark).Formula+")"
	}
	if start, end := unescaped.Replace(entry.text("Concat_Start")), unescaped.Replace(entry.text("Concat_End")); start+end != "" {
		text = "concat(" + expression.Literal(start).Formula + ", " + text + ", " + expression.Literal(end).Formula + ")"
	}
	if text != expression.Quote(name) {
		m.finishes = append(m.finishes, tool.FieldFormula{Column: name, Expression: text})
	}
	return parameter.Escape(separator)
}

func (s *step) countRecords() {
	count := field{"Count", expression.Int64}
	s.give(s.then(s.input(""), &tool.Summarize{Aggregates: []tool.Aggregate{{As: count.name}}}).only(count))
}

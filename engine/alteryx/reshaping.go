package alteryx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// nullHeading is the name of the field for a header that is Null.
const nullHeading = "_Null_"

func (s *step) crossTab() {
	in := s.input("")
	header, data := in.field(s.config.at("HeaderField").attribute("field")), in.field(s.config.at("DataField").attribute("field"))
	groups, methods := in.named(s.config.each("GroupFields/Field", "field")), s.config.each("Methods/Method", "method")
	if len(methods) != 1 {
		expression.Refuse("It has %d methods, and converts with one.", len(methods))
	}
	function := reductions[among("method", methods[0], "Sum", "Avg", "First", "Last", "Concat")]
	separator, size := unescaped.Replace(s.config.text("Methods/Separator")), s.config.number("Methods/FieldSize")
	cell := reducedType(function, data.Type)
	heading, value := field{in.spare("heading"), expression.AnyText}, data
	in = s.set(in, heading, expression.Raw(expression.Text, `coalesce(regexp_replace(%s, r'[^\p{L}\d]', '_'), '%s')`, header.value().AsText(), nullHeading))
	if function == "concatenate" {
		value = field{in.spare("value"), expression.AnyText}
		in, cell.Size = s.store(in, value, data.value()), size
	}
	settings := &tool.CrossTab{GroupBy: groups, Header: heading.name, Value: value.name, Function: option[tool.Reduction](function), Separator: parameter.Escape(cmp.Or(separator, expression.Mark))}
	out := in.only()
	for _, name := range groups {
		out = out.with(in.field(name))
	}
	for _, name := range s.headings(in, heading, header.Kind().IsNumber(), len(groups)) {
		if name == "" || out.has(name) {
			expression.Refuse("The header %q cannot name a field, or names two.", name)
		}
		settings.Headings, out = append(settings.Headings, schema.Text(name)), out.with(field{name, cell})
	}
	if out = s.then(out, settings); function == "concatenate" {
		text := expression.Raw(expression.Text, "coalesce(%s, '')", tool.CurrentField)
		if separator == "" {
			text = expression.Raw(expression.Text, "replace(%s, %s)", text, expression.Literal(expression.Mark))
		}
		out = s.then(out, &tool.Formula{Each: []tool.SharedFormula{{Columns: out.names()[len(groups):], Expression: text.As(cell).Formula}}})
	} else {
		settings.Separator = ""
	}
	s.give(out)
}

// headings are those of the rows as they are now, or else those that Alteryx last saw. A new one stops the flow.
func (s *step) headings(in stream, heading field, numeric bool, groups int) (names []string) {
	sideStep := *s
	sideStep.nodes = slices.Clone(s.nodes)
	if rows, seen := sideStep.look(sideStep.then(in, &tool.Summarize{GroupBy: []string{heading.name}}), maxFields+1); seen {
		for _, row := range rows.Values {
			names = append(names, row[0].Text)
		}
	} else if recorded := s.recorded("Output"); len(recorded) > groups {
		names, numeric = stream{fields: recorded[groups:]}.names(), false
	}
	if len(names) == 0 || len(names) > maxFields {
		expression.Refuse("Its fields come from rows that cannot be read now, or are none, or more than %d.", maxFields)
	} else if numeric {
		slices.SortStableFunc(names, func(a, b string) int {
			first, _ := strconv.ParseFloat(strings.ReplaceAll(a, "_", "."), 64)
			second, _ := strconv.ParseFloat(strings.ReplaceAll(b, "_", "."), 64)
			return cmp.Compare(first, second)
		})
	}
	return names
}

func (s *step) transpose() {
	in, list := s.input(""), s.config.all("DataFields/Field")
	keys := in.named(s.config.each("KeyFields/Field", "field"))
	for _, entry := range list {
		if name := entry.attribute("field"); s.config.text("ErrorWarn") == "Error" && name != unknownFields && entry.attribute("selected") != "False" {
			in.field(name)
		}
	}
	s.config.oneOf("ErrorWarn", "", "Warn", "Ignore", "Error")
	turned := slices.DeleteFunc(in.ticked(list, "field"), func(f field) bool { return slices.Contains(keys, f.name) })
	if len(turned) == 0 {
		expression.Refuse("It has no data fields.")
	}
	out, common := in.only(), turned[0].Type
	for _, f := range turned {
		common = expression.Common(common, f.Type)
	}
	for _, f := range turned {
		in = s.harmonize(in, f.name, common)
	}
	for _, name := range keys {
		out = out.with(in.field(name))
	}
	name, value := field{out.free("Name"), expression.AnyText}, field{out.free("Value"), common}
	s.give(s.then(in, &tool.Transpose{Keys: keys, Columns: stream{fields: turned}.names(), NameAs: name.name, ValueAs: value.name}).only(out.with(name, value).fields...))
}

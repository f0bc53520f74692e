package alteryx

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"mescla/engine/alteryx/expression"
	"mescla/engine/lazy"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

func cells(text string) []schema.Value { return []schema.Value{schema.Text(parameter.Escape(text))} }

func (s *step) textInput() {
	s.refuseRecordLimit()
	s.config.ignore("NumRows")
	names, table, out := s.config.each("Fields/Field", "name"), &tool.TextInput{}, stream{}
	rows := s.config.all("Data/r")
	if len(names) == 0 || len(names) > maxFields || len(names)*len(rows) > maxElements {
		expression.Refuse("It has no fields, or more than the limit of %d fields or %d cells.", maxFields, maxElements)
	}
	for _, row := range rows {
		values := slices.Repeat([]schema.Value{schema.Null}, len(names))
		for i, cell := range row.all("c") {
			if cell.read = i < len(names); cell.read && cell.content != "" && cell.value() != "" {
				values[i] = schema.Text(cell.content)
			}
		}
		table.Rows = append(table.Rows, values)
	}
	for i, name := range names {
		f := field{out.free(name), inferred(table.Rows, i)}
		out.fields, table.Columns = append(out.fields, f), append(table.Columns, tool.TypedColumn{Name: f.name, Type: f.Held().String()})
		for _, row := range table.Rows {
			row[i].Text = parameter.Escape(row[i].Text)
		}
	}
	s.give(s.add(table).only(out.fields...))
}

func (s *step) refuseRecordLimit() {
	if s.workflow.properties.number("GlobalRecordLimit") > 0 {
		expression.Refuse("The workflow limits the records of all its inputs.")
	}
}

// inferred is the type that Alteryx gives a column of a Text Input: the smallest that holds all its values.
func inferred(rows [][]schema.Value, column int) expression.Type {
	var found expression.Type
	longest := 0
	for _, row := range rows {
		if cell := row[column]; !cell.Null {
			own := expression.Type{Name: cellType(cell.Text)}
			if longest = max(longest, utf8.RuneCountInString(cell.Text)); found.Name == "" {
				found = own
			} else if own != found && (!own.Kind().IsNumber() || !found.Kind().IsNumber()) {
				found = expression.AnyText
			} else {
				found = expression.Common(found, own)
			}
		}
	}
	if found.Name == "" {
		return expression.Type{Name: "Bool"}
	}
	return expression.TypeOf(found.Name, longest, 0)
}

// plainNumber has no leading zero, which makes a cell text.
var plainNumber = lazy.Regexp(`^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?$`)

func cellType(text string) string {
	if plainNumber().MatchString(text) {
		return numberType(text)
	} else if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return "Bool"
	}
	for name, layout := range map[string]string{"Date": time.DateOnly, "DateTime": time.DateTime, "Time": time.TimeOnly} {
		if len(text) == len(layout) {
			if at, err := time.Parse(layout, text); err == nil && (name == "Time" || at.Year() >= 1400) {
				return name
			}
		}
	}
	return expression.AnyText.Name
}

func numberType(text string) string {
	n, err := strconv.ParseInt(text, 10, 64)
	_, tooLarge := strconv.ParseFloat(text, 64)
	switch {
	case err != nil && (tooLarge != nil || !strings.ContainsAny(text, ".eE")):
		return expression.AnyText.Name
	case err != nil:
		return "Double"
	case n >= 0 && n <= math.MaxUint8:
		return "Byte"
	case n == int64(int16(n)):
		return "Int16"
	case n == int64(int32(n)):
		return "Int32"
	}
	return "Int64"
}

package alteryx

import (
	"strconv"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// target is the field that a Multi-Row Formula or Generate Rows fills.
func (s *step) target(in stream) field {
	defer s.config.ignore("UpdateField_Name", "CreateField_Name", "CreateField_Type", "CreateField_Size", "CreateField_Scale")
	if s.config.flag("UpdateField") {
		return in.field(s.config.text("UpdateField_Name"))
	}
	f := field{s.config.text("CreateField_Name"), typeOf(s.config.text("CreateField_Type"), s.config.text("CreateField_Size"), s.config.text("CreateField_Scale"))}
	if in.has(f.name) {
		expression.Refuse("It makes the field %q, which its input already has.", f.name)
	}
	return f
}

// reading returns a test for the parts of a formula that read a field.
func reading(f field) func(*expression.Node) bool {
	return func(n *expression.Node) bool { return n.Op == expression.FieldOp && strings.EqualFold(n.Text, f.name) }
}

// generateRows converts a loop that goes in equal steps to a bound.
func (s *step) generateRows() {
	s.config.ignore("RecordCount") // of the last run
	var in stream
	var spares []string
	if len(s.inputs("")) > 0 {
		in = s.input("")
	} else {
		spares = []string{"_once"}
		in = s.add(&tool.TextInput{Columns: []tool.TypedColumn{{Name: spares[0]}}, Rows: [][]schema.Value{cells("1")}}).only(field{spares[0], expression.AnyText})
	}
	f := s.target(in)
	scope, condition := s.scope(in), expression.Parse(s.config.text("Expression_Cond"))
	stride, unit := strideOf(expression.Parse(s.config.text("Expression_Loop")), f)
	if len(condition.Args) != 2 || !reading(f)(condition.Args[0]) || condition.Args[1].Holds(reading(f)) ||
		strings.TrimSuffix(condition.Op, "=") != expression.Either(stride > 0, "<", ">") {
		expression.Refuse("Its condition is not a bound that the loop goes towards.")
	}
	first := scope.Translate(expression.Parse(s.config.text("Expression_Init"))).As(f.Type)
	last := lastOf(scope.Translate(condition.Args[1]), condition.Op, f)
	if f.Kind() == expression.Real {
		first = first.Whole()
	}
	settings := &tool.GenerateRows{Column: f.name, From: s.checked(in, first), To: s.checked(in, last), Step: strconv.Itoa(stride)}
	if unit == "MONTH" {
		settings.Step = strconv.Itoa(stride / max(stride, -stride))
		out := s.set(in, field{in.spare("first"), f.Type}, first)
		spares = append(spares, in.spare("first"))
		settings.From = expression.Quote(in.spare("first"))
		in = s.monthly(s.then(out, settings).with(f), f, settings.From, stride)
	} else if in = s.then(in, settings); f.Kind() == expression.Date {
		in = in.with(f)
	} else if in = in.with(field{f.name, expression.Int64}); f.Type == expression.Int32 {
		in = in.with(f)
	} else {
		in = s.retype(in, f.name, f.Type)
	}
	s.give(s.drop(in, spares...))
}

// monthly keeps, of all the days, those that are so many months apart.
func (s *step) monthly(days stream, f field, first string, months int) stream {
	return s.where(days, expression.Raw(expression.Bool, "CASE WHEN day(%[2]s) > 28 THEN %[4]s ELSE day(%[1]s) = day(%[2]s) AND months_between(%[1]s, %[2]s) %% %[3]d = 0 END",
		f.value(), first, months, expression.Stop("steps of months are converted only from a day that every month has.")))
}

// strideOf reads a loop that adds a constant to the field: a whole number, days or months.
func strideOf(loop *expression.Node, f field) (stride int, unit string) {
	if len(loop.Args) >= 2 && reading(f)(loop.Args[0]) && loop.Args[1].Op == expression.NumberOp {
		stride, _ = strconv.Atoi(loop.Args[1].Text)
	}
	switch {
	case stride == 0 || max(stride, -stride) >= 1<<24:
	case f.Kind().IsNumber() && loop.Op == "+":
		return stride, ""
	case f.Kind().IsNumber() && loop.Op == "-":
		return -stride, ""
	case f.Kind() == expression.Date && loop.Op == "datetimeadd" && len(loop.Args) == 3 && loop.Args[2].Op == expression.TextOp:
		if unit = among("unit", expression.Unit(loop.Args[2].Text), "DAY", "MONTH", "YEAR"); unit == "YEAR" {
			return 12 * stride, "MONTH"
		}
		return stride, unit
	}
	expression.Refuse("Its loop does not add a fixed whole number, or fixed days or months to a Date.")
	return 0, ""
}

// lastOf is the furthest value that meets a bound.
func lastOf(bound expression.Value, operator string, f field) expression.Value {
	if f.Kind() == expression.Date {
		bound = bound.Day()
	} else if bound.Kind != expression.Whole {
		bound = expression.Raw(expression.Whole, "%s(%s)", expression.Either(operator == "<=" || operator == ">", "floor", "ceil"), bound.As(expression.Double))
	}
	return expression.Raw(bound.Kind, "%s%s", bound, map[string]string{"<": " - 1", ">": " + 1"}[operator])
}

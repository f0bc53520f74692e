package alteryx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mescla/engine/alteryx/expression"
	"mescla/engine/lazy"
	"mescla/engine/tool"
)

func (s *step) filter() {
	in := s.input("")
	var condition *expression.Node
	if s.config.oneOf("Mode", "", "Custom", "Simple") == "Simple" {
		condition = basicCondition(in, s.config.at("Simple"))
	} else {
		condition = expression.Parse(s.config.text("Expression"))
	}
	s.config.ignore("Simple", "Expression")
	s.branch(s.where(in, s.scope(in).Translate(condition)), "True", "False")
	s.requireConversions(in, s.scope(in).FindConversions(condition, expression.Value{}))
}

// branch gives a node's outputs to anchors, in order.
func (s *step) branch(out stream, anchors ...string) {
	for i, anchor := range anchors {
		s.outputs[anchor] = out.port(i)
	}
}

// basicCondition is the formula of a filter that was built from menus.
func basicCondition(in stream, basic *element) *expression.Node {
	f, text := in.field(basic.text("Field")), basic.text("Operands/Operand")
	subject, operand := &expression.Node{Op: expression.FieldOp, Text: f.name}, &expression.Node{Op: expression.TextOp, Text: text}
	operator := basic.oneOf("Operator", "=", "!=", "<", "<=", ">", ">=", "IsNull", "IsNotNull", "IsEmpty", "IsNotEmpty", "Contains", "NotContains", "IsTrue", "IsFalse")
	switch test := strings.ToLower(strings.Replace(operator, "Not", "", 1)); test {
	case "istrue":
		return subject
	case "isfalse":
		return expression.Apply("=", subject, expression.Apply("false"))
	case "isnull", "isempty", "contains":
		condition := expression.Apply(test, []*expression.Node{subject, operand}[:expression.Either(test == "contains", 2, 1)]...)
		if strings.Contains(operator, "Not") {
			return expression.Apply("not", condition)
		}
		return condition
	}
	switch kind := f.Kind(); {
	case kind.IsNumber():
		operand = &expression.Node{Op: expression.NumberOp, Text: strings.TrimSpace(text)}
	case kind == expression.Unknown && (plainNumber().MatchString(text) || cellType(text) != expression.AnyText.Name || text == ""):
		expression.Refuse("It compares %q, whose type is not known, with what may be a number, a date or text.", f.name)
	case kind == expression.Date || kind == expression.DateTime:
		return dateCondition(operator, subject, basic.at("Operands"), kind)
	}
	return expression.Apply(operator, subject, operand)
}

func dateCondition(operator string, subject *expression.Node, operands *element, kind expression.Kind) *expression.Node {
	byDay := kind == expression.Date || operands.flag("IgnoreTimeInDateTime")
	if byDay {
		subject = expression.Apply("todate", subject)
	}
	when := operands.oneOf("DateType", "", "fixed", "today", "yesterday", "tomorrow")
	if days, relative := map[string]string{"today": "0", "yesterday": "-1", "tomorrow": "1"}[when]; relative && byDay {
		return expression.Apply(operator, subject, expression.Parse("DateTimeAdd(DateTimeToday(), "+days+", 'days')"))
	}
	operand := &expression.Node{Op: expression.TextOp, Text: operands.text("Operand")}
	if among("Operand", cellType(operand.Text), "Date", "DateTime"); byDay {
		operand.Text = operand.Text[:len(time.DateOnly)]
	}
	among("DateType", when, "", "fixed")
	return expression.Apply(operator, subject, operand)
}

func (s *step) formulas() {
	out := s.input("")
	for _, entry := range s.config.all("FormulaFields/FormulaField") {
		f, text := field{entry.attribute("field"), typeAt(entry)}, entry.attribute("expression")
		if strings.EqualFold(entry.attribute("enabled"), "false") {
			continue
		} else if at := out.index(f.name); at >= 0 && out.fields[at].Kind() != expression.Unknown {
			if own := out.fields[at]; own.Kind() != f.Kind() || own.Size > 0 && own.Size < f.Size {
				s.note(fmt.Sprintf("%s keeps the type and size that it has in the input, though the formula records others.", f.name))
			}
			f = out.fields[at] // which keeps its type
		}
		out = s.storeFormula(out, f, s.scope(out), expression.Parse(text))
	}
	s.give(out)
}

// multiField computes every field from the row as it came.
func (s *step) multiField() {
	in, source := s.input(""), expression.Parse(s.config.text("Expression"))
	s.config.ignore("Fields@orderChanged")
	chosen := s.fieldsOfType(in)
	copies, retypes := s.config.flag("CopyOutput"), s.config.flag("ChangeFieldType")
	out := in
	for i, f := range chosen {
		scope := s.scope(in)
		read := scope.Field
		scope.Field = func(name string, row int) expression.Value {
			switch {
			case strings.EqualFold(name, "_CurrentFieldName_"):
				return expression.Literal(f.name)
			case strings.EqualFold(name, "_CurrentField_"):
				return f.value()
			case strings.EqualFold(name, "_CurrentFieldType_"), !copies && in.only(chosen[:i]...).has(name):
				expression.Refuse("It reads %s, which it also changes or which is not converted.", name)
			}
			return read(name, row)
		}
		target := f
		if retypes {
			target.Type = typeAt(s.config.at("OutputFieldType"))
		}
		if copies {
			target.name = out.free(s.copyName(f.name))
		}
		out = s.storeFormula(out, target, scope, source)
	}
	s.config.ignore("OutputFieldType", "NewFieldAddOn", "NewFieldAddOnPos")
	s.give(out)
}

func (s *step) copyName(name string) string {
	if s.config.oneOf("NewFieldAddOnPos", "Prefix", "Suffix") == "Prefix" {
		return s.config.text("NewFieldAddOn") + name
	}
	return name + s.config.text("NewFieldAddOn")
}

func (s *step) fieldsOfType(in stream) []field {
	fieldType := s.config.oneOf("FieldType", "Text", "Numeric", "DateTime", "All", "AllTypes", "All Types")
	return slices.DeleteFunc(in.ticked(s.config.all("Fields/Field"), "name"), func(f field) bool {
		own := map[expression.Kind]string{expression.Text: "Text", expression.Whole: "Numeric", expression.Real: "Numeric", expression.Date: "DateTime", expression.DateTime: "DateTime"}[f.Kind()]
		if f.Name == "Time" {
			own = "DateTime"
		}
		return own != fieldType && !strings.HasPrefix(fieldType, "All") && f.Kind() != expression.Unknown
	})
}

func (s *step) sort() { s.give(s.sortedAs(s.input(""), s.config.at("SortInfo"))) }

func (s *step) sortedAs(in stream, order *element) stream {
	dictionary := among("locale", order.attribute("locale"), "", "0", "1033", "2057") > "0"
	var by []tool.SortField
	var keys []string
	for _, entry := range order.all("Field") {
		f := in.field(entry.attribute("field"))
		if dictionary && f.Kind() == expression.Unknown {
			expression.Refuse("It sorts %q in dictionary order, and that field's type is not known.", f.name)
		} else if dictionary && f.Kind() == expression.Text && f.Name != "Time" {
			key := field{in.spare(f.name), expression.AnyText}
			in, f, keys = s.set(in, key, dictionaryKey(f)), key, append(keys, key.name)
		}
		by = append(by, tool.SortField{Column: f.name, Descending: among("order", entry.attribute("order"), "Ascending", "Descending") == "Descending"})
	}
	if len(by) == 0 {
		return in
	}
	return s.drop(s.then(in, &tool.Sort{By: by}), keys...)
}

// dictionaryKey sorts without regard to case, and numbers by their size. The ranks of other signs are not known.
func dictionaryKey(f field) expression.Value {
	return expression.Raw(expression.Text, `CASE WHEN %[1]s RLIKE r'[^A-Za-z0-9 ]|\d{19}' THEN %[2]s ELSE regexp_replace(regexp_replace(lower(%[1]s), r'\d+', '%[3]s$0'), r'0*(\d{18})', '$1') END`,
		f.value(), expression.Stop(f.name+" has signs or accents, whose places in Alteryx's dictionary order are not known. Sort by the field itself."), strings.Repeat("0", 17))
}

// A grouped tool of Alteryx's gives its rows sorted by the groups.
func (s *step) sample() {
	in, n := s.input(""), s.config.number("N")
	s.config.ignore("GroupFields@orderChanged")
	groups := in.named(s.config.each("GroupFields/Field", "name"))
	mode := translated(s.config, "Mode", map[string]string{"First": "first", "Last": "last", "Skip": "skip", "Sample": "every", "Random": "random"})
	switch in = s.sorted(in, groups); {
	case n == 0 && mode == "skip":
		s.give(in)
	case n < 1:
		among("N", strconv.Itoa(n))
	case mode == "random":
		s.give(s.where(in, expression.Raw(expression.Bool, "rand() * %d < 1", n)))
	default:
		s.give(s.then(in, &tool.Sample{Mode: option[tool.SampleMode](mode), N: n, GroupBy: groups}))
	}
}

var recordRange = lazy.Regexp(`^(?:(\d{1,18})|(\d{0,18})-(\d{1,18})|(\d{1,18})\+)$`)

func (s *step) selectRecords() {
	settings := s.config.all("Value")
	if len(settings) != 1 || settings[0].attribute("name") == "" {
		expression.Refuse("Its settings are not those of a list of ranges.")
	}
	in, number := s.numbered(s.input(""), nil)
	var tests []string
	for _, text := range strings.Fields(strings.ReplaceAll(settings[0].value(), ",", " ")) {
		switch parts := recordRange().FindStringSubmatch(text); {
		case parts == nil:
			among("Ranges", text)
		case parts[4] != "":
			tests = append(tests, fmt.Sprintf("%s >= %s", number.value(), parts[4]))
		default:
			tests = append(tests, fmt.Sprintf("%s BETWEEN %s AND %s", number.value(), cmp.Or(parts[1], parts[2], "1"), cmp.Or(parts[1], parts[3])))
		}
	}
	s.give(s.drop(s.where(in, expression.Raw(expression.Bool, "%s", strings.Join(tests, " OR "))), number.name))
}

func (s *step) unique() {
	in := s.input("")
	keys := in.named(s.config.each("UniqueFields/Field", "field"))
	if len(keys) == 0 {
		expression.Refuse("It has no field to compare.")
	}
	s.branch(s.then(s.sorted(in, keys), &tool.Unique{Columns: keys}), "Unique", "Duplicates")
}

func (s *step) recordID() {
	in, size := s.input(""), s.config.number("FieldSize")
	name, groups := s.config.text("FieldName"), in.named(s.config.each("GroupFields/Field", "name"))
	s.config.ignore("GroupFields@orderChanged")
	if in.has(name) {
		expression.Refuse("Its input already has the field %q.", name)
	}
	id := field{name, expression.TypeOf(s.config.oneOf("FieldType", "Int16", "Int32", "Int64", "Double", "String", "WString"), size, 0)}
	out := s.then(s.sorted(in, groups), &tool.RecordID{Column: name, Start: strconv.Itoa(s.config.number("StartValue")), GroupBy: groups})
	out.fields = append([]field{{name, expression.Int64}}, in.fields...)
	switch {
	case id.Kind() == expression.Text:
		out = s.set(out, id, expression.Raw(expression.Text, "CASE WHEN length(string(%[1]s)) > %[2]d OR %[1]s < 0 THEN %[3]s ELSE lpad(string(%[1]s), %[2]d, '0') END",
			id.value(), size, expression.Stop("a record's number does not fit its field.")))
	case id.Type == expression.Int32:
		out = out.with(id)
	default:
		out = s.retype(out, name, id.Type)
	}
	if s.config.oneOf("Position", "0", "1") == "1" && in.open {
		s.note("The new field comes first here, and came last in Alteryx.")
	} else if s.config.text("Position") == "1" {
		out = s.keep(out, picksOf(append(in.names(), name)))
	}
	s.give(out)
}

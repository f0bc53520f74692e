package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// CrossTab turns the values of one field into fields. They are listed, so that the result's fields never depend on the data.
type CrossTab struct {
	GroupBy   []string       `key:"group_by" label:"One row for each" edit:"column"`
	Header    string         `key:"header" label:"One field for each value of" edit:"column"`
	Headings  []schema.Value `key:"headings" label:"Those values, one to a line" edit:"headings"`
	Others    Others         `key:"others" label:"A value that is not listed"`
	Value     string         `key:"value" label:"Fill with" edit:"column"`
	Function  Reduction      `key:"function" label:"Combined as"`
	Separator string         `key:"separator" label:"Separator" hint:"A comma"`
}

// Others is what happens to a row whose header is not listed.
type Others int

// The actions of such a row.
const (
	RefuseOthers Others = iota
	IgnoreOthers
)

var specialHeadings = map[string]schema.Value{"(null)": schema.Null, "(empty)": schema.Text("")}

// HeadingName is the name of a value's field.
func HeadingName(value schema.Value) string {
	for name, special := range specialHeadings {
		if value == special {
			return name
		}
	}
	return value.Text
}

// HeadingNamed is the value whose field has a name.
func HeadingNamed(name string) schema.Value {
	if value, special := specialHeadings[name]; special {
		return value
	}
	return schema.Text(name)
}

// Options implements enum.Setting.
func (Others) Options() []enum.Option {
	return []enum.Option{{Name: "stop", Label: "Stops the flow"}, {Name: "ignore", Label: "Is left out"}}
}

// Spec implements Tool.
func (*CrossTab) Spec() Spec {
	return transform("cross_tab", "Cross Tab", "Turns values into fields", Reshape)
}

// Summary implements Tool.
func (t *CrossTab) Summary() string { return cmp.Or(t.Header, "not set up") }

// Hides implements ConditionalSettings.
func (t *CrossTab) Hides(key string) bool {
	return key == "separator" && t.Function.function() != relation.Concatenate
}

// Build implements Tool.
func (t *CrossTab) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	if t.Function.function() != relation.Concatenate {
		b.resultType(t.Function.function(), b.column(t.Value)) // rejected here, under the field's own name
	}
	const header, value = computed + "_header", computed + "_cell"
	b = b.project(append(passing(b.keyColumns(t.GroupBy)),
		item{name: header, value: b.formula("%s", b.textOf(t.Header))}, item{name: value, value: formula.Field(b.column(t.Value))}))
	if len(t.Headings) == 0 {
		b.failf("list the values that become fields, or fetch them from the data.")
	}
	var cells []item
	var aggregates []Aggregate
	tests := make([]string, len(t.Headings))
	for i, heading := range t.Headings {
		if tests[i] = header + " = " + formula.QuoteText(heading.Text); heading.Null {
			tests[i] = header + " IS NULL"
		}
		cell := item{name: value + strconv.Itoa(i+1), value: b.formula("CASE WHEN %s THEN %s END", tests[i], value)}
		cells, aggregates = append(cells, cell), append(aggregates, Aggregate{Column: cell.name, Function: t.Function, Separator: t.Separator, As: HeadingName(heading)})
	}
	if t.Others == RefuseOthers {
		b = b.where(b.formula("CASE WHEN %s THEN TRUE ELSE raise_error(concat(%s, coalesce(%s, 'NULL'), %s)) END", strings.Join(tests, " OR "),
			formula.QuoteText(env.Node()+": the value "), header, formula.QuoteText(" is not listed. Add it, or have such values left out.")))
	}
	if function := t.Function.function(); function == relation.First || function == relation.Last {
		// Reduced first, each cell has one row, and the NULLs of the other headings cannot be taken for it.
		b = b.summarize(append(slices.Clone(t.GroupBy), header), []Aggregate{{Column: value, Function: t.Function, As: value}})
		for i := range aggregates {
			aggregates[i].Function, cells[i].typeIsConfirmed = Reduction(relation.Max-relation.CountValues), true
		}
	}
	return b.set(cells...).summarize(t.GroupBy, aggregates).done()
}

package tool

import (
	"cmp"
	"strconv"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Summarize gives one row for each group.
type Summarize struct {
	GroupBy    []string    `key:"group_by" label:"Group by" edit:"column"`
	Aggregates []Aggregate `key:"aggregates" label:"Compute" add:"Add a result"`
}

// Aggregate is one result of a group. A count of no column counts rows.
type Aggregate struct {
	Column    string    `key:"column" edit:"column"`
	Function  Reduction `key:"function"`
	Separator string    `key:"separator" hint:"Separator: a comma"`
	As        string    `key:"as" edit:"name" hint:"Name of the result"`
}

// Hides implements ConditionalSettings.
func (a *Aggregate) Hides(key string) bool {
	return key == "separator" && a.Function.function() != relation.Concatenate
}

// Reduction makes one value of a group's. All but first and last pass over NULL.
type Reduction int

func (r Reduction) function() relation.Function { return relation.CountValues + relation.Function(r) }

// Options implements enum.Setting. They follow relation.Function.
func (Reduction) Options() []enum.Option {
	return []enum.Option{
		{Name: "count", Label: "Count"}, {Name: "count_distinct", Label: "Count of distinct values"}, {Name: "sum", Label: "Sum"},
		{Name: "average", Label: "Average"}, {Name: "min", Label: "Least"}, {Name: "max", Label: "Greatest"}, {Name: "median", Label: "Median"},
		{Name: "stddev", Label: "Standard deviation"}, {Name: "first", Label: "First"}, {Name: "last", Label: "Last"},
		{Name: "concatenate", Label: "Concatenate"},
	}
}

// Spec implements Tool.
func (*Summarize) Spec() Spec {
	return transform("summarize", "Summarize", "Counts and totals by group", Reshape)
}

// Summary implements Tool.
func (t *Summarize) Summary() string {
	if len(t.GroupBy) == 0 {
		return summary("", t.Aggregates, Aggregate.name)
	}
	return summary("by ", t.GroupBy, itself)
}

func (a Aggregate) name() string {
	if a.Column == "" {
		return cmp.Or(a.As, enum.Of(a.Function).Name)
	}
	return cmp.Or(a.As, enum.Of(a.Function).Name+"_"+a.Column)
}

// Build implements Tool.
func (t *Summarize) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	if len(t.GroupBy)+len(t.Aggregates) == 0 {
		b.failf("choose fields to group by, or add a result.")
	}
	return b.summarize(t.GroupBy, t.Aggregates).done()
}

// A grouping gathers the calls of a summary under names of its own, so that a result may have any name.
type grouping struct {
	builder
	calls     []relation.Call
	made      schema.Columns
	converted []item // to compute first
}

func (g *grouping) call(call relation.Call, t schema.Type) formula.Expr {
	column := schema.Column{Name: computed + strconv.Itoa(len(g.calls)+1), Type: t}
	if t == textType && call.Function != relation.Concatenate {
		input, _ := g.rows.Columns.Find(call.Column)
		column.Irregularity = input.Irregularity
	}
	g.calls, g.made = append(g.calls, call), append(g.made, column)
	return formula.Field(column)
}

func (b builder) summarize(groups []string, aggregates []Aggregate) builder {
	g := &grouping{builder: b}
	items := passing(b.keyColumns(groups))
	for _, aggregate := range aggregates {
		items = append(items, item{name: aggregate.name(), value: g.result(aggregate)})
	}
	if len(g.converted) > 0 {
		b = b.set(g.converted...)
	}
	return b.aggregate(groups, g.calls, g.made...).project(items)
}

func (g *grouping) result(a Aggregate) formula.Expr {
	function := a.Function.function()
	if function == relation.CountValues && a.Column == "" {
		return g.call(relation.Call{Function: relation.CountRows}, countType)
	}
	column := g.column(a.Column)
	call := relation.Call{Function: function, Column: column.Name}
	switch {
	case function == relation.Concatenate:
		call.Column, call.Separator = g.convertFirst(column, textType), cmp.Or(a.Separator, ",")
		return g.call(call, textType)
	case function == relation.Average && column.Type.Kind == schema.Decimal:
		sum := g.call(relation.Call{Function: relation.Sum, Column: column.Name}, g.resultType(relation.Sum, column))
		count := g.call(relation.Call{Function: relation.CountValues, Column: column.Name}, countType)
		t := schema.DecimalOf(min(column.Type.Precision+4, schema.MaxPrecision), min(column.Type.Scale+4, schema.MaxPrecision))
		return formula.DecimalAverage(sum, count, g.call(call, t))
	}
	t := g.resultType(function, column)
	if t.Kind == schema.Double && (column.Type.Kind == schema.BigInt || column.Type.Kind == schema.Decimal) {
		call.Column = g.convertFirst(column, t)
	}
	return g.call(call, t)
}

// convertFirst returns the name under which the calls find a column as another type.
func (g *grouping) convertFirst(column schema.Column, to schema.Type) string {
	if column.Type == to {
		return column.Name
	}
	name := computed + "_converted" + strconv.Itoa(len(g.converted)+1)
	g.converted = append(g.converted, item{name: name, value: g.convertExactly(column, to)})
	return name
}

// resultType is the type that Spark gives a function of a column.
func (b builder) resultType(function relation.Function, column schema.Column) schema.Type {
	switch function {
	case relation.CountValues:
		return countType
	case relation.CountDistinct:
		b.keyColumn(column.Name)
		return countType
	case relation.Min, relation.Max:
		b.checkOrder([]SortField{{Column: column.Name}})
		return b.keyColumn(column.Name).Type
	case relation.First, relation.Last, relation.Earlier, relation.Later, relation.FillDown:
		return column.Type
	}
	switch t := column.Type; {
	case !t.IsNumeric():
		b.failf("the field %q is %s, and this needs numbers. Give it a number's type first, with Select.", column.Name, t)
	case function == relation.Sum && t.IsInteger():
		return countType
	case function == relation.Sum && t.Kind == schema.Decimal:
		return schema.DecimalOf(min(t.Precision+10, schema.MaxPrecision), t.Scale)
	}
	return schema.Of(schema.Double)
}

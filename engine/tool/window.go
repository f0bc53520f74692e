package tool

import (
	"cmp"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Window computes fields from the other rows of a row's group. The rows stay in their order.
type Window struct {
	Results []WindowResult `key:"results" label:"Compute" add:"Add a result"`
	GroupBy []string       `key:"group_by" label:"In each group of" edit:"column"`
	OrderBy []SortField    `key:"order_by" label:"Taking rows by (none: as they come)" add:"Add a field"`
}

// WindowResult is one computed field. It replaces a field that has its name.
type WindowResult struct {
	Function WindowFunction `key:"function"`
	Column   string         `key:"column" edit:"column"`
	Distance int            `key:"distance" hint:"Rows away: 1"`
	As       string         `key:"as" edit:"name" hint:"Name of the result"`
}

// Hides implements ConditionalSettings.
func (r *WindowResult) Hides(key string) bool {
	function := windowFunctions[r.Function]
	return key == "distance" && function != relation.Earlier && function != relation.Later || key == "column" && ranks(function)
}

func ranks(function relation.Function) bool {
	return function == relation.RowNumber || function == relation.Rank || function == relation.DenseRank
}

// WindowFunction is how a result follows from the group's rows.
type WindowFunction int

var windowFunctions = []relation.Function{
	relation.Earlier, relation.Later, relation.Sum, relation.CountValues, relation.Min, relation.Max,
	relation.FillDown, relation.RowNumber, relation.Rank, relation.DenseRank,
}

// Options implements enum.Setting.
func (WindowFunction) Options() []enum.Option {
	return []enum.Option{
		{Name: "earlier", Label: "Value in an earlier row"}, {Name: "later", Label: "Value in a later row"},
		{Name: "running_sum", Label: "Running total"}, {Name: "running_count", Label: "Running count"},
		{Name: "running_min", Label: "Least so far"}, {Name: "running_max", Label: "Greatest so far"},
		{Name: "fill_down", Label: "Fill down over NULLs"}, {Name: "row_number", Label: "Row number"},
		{Name: "rank", Label: "Rank (1, 1, 3)"}, {Name: "dense_rank", Label: "Dense rank (1, 1, 2)"},
	}
}

// Spec implements Tool.
func (*Window) Spec() Spec {
	return transform("window", "Window", "Looks at earlier and later rows", Reshape)
}

// Summary implements Tool.
func (t *Window) Summary() string { return summary("", t.Results, WindowResult.name) }

func (r WindowResult) name() string {
	name := enum.Of(r.Function).Name
	switch function := windowFunctions[r.Function]; {
	case function == relation.FillDown:
		name = r.Column
	case !ranks(function):
		name += "_" + r.Column
	}
	return cmp.Or(strings.TrimSpace(r.As), name)
}

// Build implements Tool.
func (t *Window) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	if len(t.Results) == 0 {
		b.failf("add a result.")
	}
	g := &grouping{builder: b}
	var results []item
	for _, result := range t.Results {
		results = append(results, item{name: result.name(), value: t.value(g, result)})
	}
	b.checkOrder(t.OrderBy)
	b = b.window(t.GroupBy, b.sortKeys(t.OrderBy), g.calls, g.made...)
	return b.project(overlaid(without(b.rows.Columns, g.made.Names()), results)).done()
}

func (t *Window) value(g *grouping, result WindowResult) formula.Expr {
	function := windowFunctions[result.Function]
	switch {
	case result.Distance < 0 || result.Distance >= 1<<31:
		g.failf("set the distance to 1 or more rows.")
	case function == relation.RowNumber:
		return g.call(relation.Call{Function: function}, countType)
	case ranks(function) && len(t.OrderBy) == 0:
		g.failf("a rank needs a field to take the rows by.")
	case ranks(function):
		return g.call(relation.Call{Function: function}, schema.Of(schema.Int))
	}
	column := g.column(result.Column)
	return g.call(relation.Call{Function: function, Column: column.Name, Distance: cmp.Or(result.Distance, 1)}, g.resultType(function, column))
}

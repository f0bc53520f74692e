package tool

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/selectparser"
	"mescla/engine/sqltext"
)

// A clause is the part of a selection that a formula is compiled for. It implements formula.Clause.
type clause struct {
	*selection
	name        string
	inAggregate bool
}

func (s *selection) compile(name, text string, compile func(string, formula.Scope) (formula.Expr, error)) formula.Expr {
	known := make(schema.Columns, len(s.fields))
	for i, field := range s.fields {
		known[i].Name = field.name
	}
	scope := s.env.Scope(known)
	scope.Clause = &clause{selection: s, name: name}
	e, err := compile(text, scope)
	if err != nil { // not wrapped, since the error's span is not one in the whole query
		err = errors.New(name + ": " + err.Error())
	}
	return s.checked(e, err)
}

func (s *selection) condition(name, text string) formula.Expr {
	return s.compile(name, text, formula.CompileCondition)
}

// Field implements formula.Clause. ORDER BY prefers the SELECT list's names, and HAVING prefers them to a field that is not grouped by.
func (c *clause) Field(table, name string) (formula.Expr, error) {
	fields := matching(c.fields, table, name)
	grouped := len(fields) == 1 && slices.ContainsFunc(c.keys, func(key item) bool { return key.name == fields[0].column.Name })
	if table == "" && !c.inAggregate && (c.name == "ORDER BY" || c.name == "HAVING" && !grouped) {
		outputs := slices.DeleteFunc(slices.Clone(c.outputs), func(output item) bool { return !strings.EqualFold(output.name, name) })
		if slices.ContainsFunc(outputs, func(output item) bool { return !sameValue(output.value, outputs[0].value) }) {
			return formula.Expr{}, fmt.Errorf("The SELECT list has %q twice. Give one another name, with AS", name)
		} else if len(outputs) > 0 {
			return outputs[0].value, nil
		}
	}
	switch {
	case name == "":
		return formula.Expr{}, errors.New("A field's name cannot be empty")
	case len(fields) > 1:
		return formula.Expr{}, fmt.Errorf("More than one table has a field %q. Write its table's name and a dot before it", name)
	case len(fields) == 1:
		return formula.Field(fields[0].column), nil
	case table != "":
		return formula.Expr{}, fmt.Errorf("There is no field %s.%s. The query's tables are %s", table, name, listed(c.aliases))
	}
	return formula.Expr{}, nil
}

var aggregates = map[string]relation.Function{
	"count": relation.CountValues, "sum": relation.Sum, "avg": relation.Average, "mean": relation.Average, "min": relation.Min,
	"max": relation.Max, "median": relation.Median, "stddev": relation.Deviation, "stddev_samp": relation.Deviation,
}

// IsAggregate implements formula.Clause.
func (*clause) IsAggregate(function string) bool {
	_, is := aggregates[function]
	return is
}

// Aggregate implements formula.Clause.
func (c *clause) Aggregate(name string, distinct bool, argument func() formula.Expr) (formula.Expr, error) {
	function, g := aggregates[name], &c.groups
	switch counts := function == relation.CountValues; {
	case c.inAggregate:
		return formula.Expr{}, errors.New("One aggregate cannot stand inside another. Put the inner one in a SELECT after FROM")
	case c.name != "SELECT" && c.name != "HAVING" && c.name != "ORDER BY":
		return formula.Expr{}, fmt.Errorf("%s cannot stand here. Use it in the SELECT list, HAVING or ORDER BY", name)
	case argument == nil && (distinct || !counts), distinct && !counts:
		return formula.Expr{}, errors.New("Only count takes * or DISTINCT, and only one of them")
	case argument == nil:
		return c.reduced("*", func() formula.Expr { return g.call(relation.Call{Function: relation.CountRows}, countType) }), nil
	case distinct:
		function = relation.CountDistinct
	}
	c.inAggregate = true
	value := c.held(argument(), "argument", len(c.arguments))
	c.inAggregate = false
	if t := value.value.Type(); function != relation.CountValues && t.Kind == schema.Other || !t.IsNumeric() && slices.Contains(needNumbers, function) {
		return formula.Expr{}, fmt.Errorf("%s cannot take a value that is %s. Cast it first", name, t)
	}
	return c.reduced(fmt.Sprint(function, formatExpr(value.value)), func() formula.Expr {
		c.arguments, g.builder = append(c.arguments, value), c.at(&relation.Relation{Columns: schema.Columns{value.column()}})
		return g.result(Aggregate{Column: value.name, Function: Reduction(function - relation.CountValues)})
	}), nil
}

var needNumbers = []relation.Function{relation.Sum, relation.Average, relation.Median, relation.Deviation}

// reduced computes an aggregate once, however often the query has it.
func (s *selection) reduced(key string, compute func() formula.Expr) formula.Expr {
	if _, known := s.results[key]; !known {
		s.results[key] = compute()
	}
	return s.results[key]
}

// held makes an item of a value, in the type that a projection will give it.
func (s *selection) held(value formula.Expr, purpose string, number int) item {
	if value.Type().Kind == schema.Void {
		value = s.cast(value, textType)
	}
	return item{name: scratchName(purpose, number), value: value}
}

// Grouped implements formula.Clause.
func (c *clause) Grouped(part formula.Expr) formula.Expr {
	for _, key := range c.keys {
		if c.name != "GROUP BY" && len(part.Fields()) > 0 && sameValue(key.value, part) {
			return formula.Field(key.column())
		}
	}
	return part
}

func formatExpr(e formula.Expr) string {
	sql, _ := e.SQL(sqltext.Databricks, sqltext.Databricks.QuoteIdentifier) // which rejects nothing
	return sql
}

func sameValue(a, b formula.Expr) bool {
	return a == b || a.Type() == b.Type() && !a.Volatile() && slices.Equal(a.Fields(), b.Fields()) && formatExpr(a) == formatExpr(b)
}

// groupBy computes the keys. One may be a position in the SELECT list, or a name there that no table's field has.
func (s *selection) groupBy(terms []selectparser.Term, listings []listing) {
	var computedKeys []item
	for _, term := range terms {
		key := listing{text: term.Text}
		if term.Position != nil {
			at, valid := s.position("GROUP BY", *term.Position, len(listings))
			if !valid {
				return
			}
			key = listings[at]
		} else if at := slices.IndexFunc(listings, func(l listing) bool { return strings.EqualFold(l.name, term.Field) }); at >= 0 && term.Table == "" && matching(s.fields, "", term.Field) == nil {
			key = listings[at]
		}
		held := s.held(s.value("GROUP BY", key), "group", len(s.keys))
		if fields := held.value.Fields(); len(fields) == 1 && formatExpr(held.value) == sqltext.Databricks.QuoteIdentifier(fields[0]) {
			held.name = fields[0]
		} else {
			computedKeys = append(computedKeys, held)
		}
		s.keys = append(s.keys, held)
	}
	if len(computedKeys) > 0 {
		s.builder = s.set(computedKeys...)
	}
}

// summarize groups the rows, if the query does, and applies HAVING.
func (s *selection) summarize(statement *selectparser.Select, order []sortItem) {
	var values []formula.Expr
	if statement.Having != "" {
		values = append(values, s.condition("HAVING", statement.Having))
	}
	g := &s.groups
	if len(s.keys)+len(g.calls)+len(values) == 0 || *s.err != nil {
		return
	} else if len(s.keys)+len(g.calls) == 0 { // HAVING alone makes one group
		g.call(relation.Call{Function: relation.CountRows}, countType)
	}
	keys := make([]string, len(s.keys))
	for i, key := range s.keys {
		keys[i] = key.name
	}
	for _, items := range [][]item{s.arguments, g.converted} {
		if len(items) > 0 {
			s.builder = s.set(items...)
		}
	}
	s.builder = s.aggregate(keys, g.calls, g.made...)
	for _, output := range s.outputs {
		values = append(values, output.value)
	}
	for _, key := range order {
		values = append(values, key.value)
	}
	if s.checkGrouped(values); statement.Having != "" {
		s.builder = s.where(values[0])
	}
}

func (s *selection) checkGrouped(values []formula.Expr) {
	for _, value := range values {
		for _, field := range s.fields {
			if name := field.column.Name; slices.Contains(value.Fields(), name) && s.rows.Columns.Index(name) < 0 {
				s.failf("%q is neither in GROUP BY nor inside an aggregate. Group by it, or take its min or max.", field.name)
			}
		}
	}
}

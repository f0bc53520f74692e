package alteryx

import (
	"fmt"
	"slices"

	"mescla/engine/alteryx/expression"
	"mescla/engine/tool"
)

// A multiRow converts a formula that reads other rows of a group.
type multiRow struct {
	*step
	rows   stream
	target field
	groups []string
	// absent is what a row outside the group holds: Empty, NULL or Nearest.
	absent string
	// neighbours are the fields that fetch other rows' values, and spares all that have to go at the end.
	neighbours map[neighbour]field
	spares     []string
	number     field
}

type neighbour struct {
	name string
	row  int
}

func (s *step) multiRow() {
	in, source := s.input(""), expression.Parse(s.config.text("Expression"))
	s.config.ignore("NumRows")
	m := &multiRow{step: s, groups: in.named(s.config.each("GroupByFields/Field", "field")), absent: s.config.oneOf("OtherRows", "Empty", "NULL", "Nearest"), neighbours: map[neighbour]field{}}
	m.target = s.target(in)
	if slices.Contains(m.groups, m.target.name) {
		expression.Refuse("It changes a field that it groups by.")
	}
	m.rows = s.sorted(in, m.groups)
	if m.counts(source) {
		s.give(s.then(m.rows, &tool.Window{GroupBy: m.groups, Results: []tool.WindowResult{result("row_number", field{}, m.target)}}).with(m.target))
		return
	}
	m.fetch(source)
	if source.Holds(m.isOwnPast) {
		m.accumulate(source)
	} else {
		m.rows = s.storeFormula(m.rows, m.target, m.getRowScope(), source)
	}
	s.give(s.drop(m.rows, m.spares...))
}

// counts reports whether a formula only numbers the rows.
func (m *multiRow) counts(n *expression.Node) bool {
	return n.Op == "+" && m.isOwnPast(n.Args[0]) && n.Args[0].Row == -1 && n.Args[1].Op == expression.NumberOp && n.Args[1].Text == "1" &&
		m.absent == "Empty" && (m.target.Type == expression.Int32 || m.target.Type == expression.Int64)
}

// isOwnPast reports whether a part of the formula is one of its own earlier results.
func (m *multiRow) isOwnPast(n *expression.Node) bool { return reading(m.target)(n) && n.Row < 0 }

func (m *multiRow) spare(purpose string, t expression.Type) field {
	f := field{freeName("_"+purpose, func(name string) bool { return m.rows.has(name) || slices.Contains(m.spares, name) }), t}
	m.spares = append(m.spares, f.name)
	return f
}

// window adds fields in each group, or in each part of one.
func (m *multiRow) window(groups []string, results []tool.WindowResult, made ...field) {
	m.rows = m.then(m.rows, &tool.Window{GroupBy: groups, Results: results}).with(made...)
}

func result(function string, of, as field) tool.WindowResult {
	return tool.WindowResult{Function: option[tool.WindowFunction](function), Column: of.name, As: as.name}
}

// fetch brings the values of other rows into each. A row's number tells a row that is absent from a value that is NULL.
func (m *multiRow) fetch(source *expression.Node) {
	var results []tool.WindowResult
	var made []field
	add := func(f field, row int) {
		if _, has := m.neighbours[neighbour{f.name, row}]; !has {
			fetched := m.spare(fmt.Sprintf("%s%+d", f.name, row), f.Type)
			r := result(expression.Either(row < 0, "earlier", "later"), f, fetched)
			r.Distance, m.neighbours[neighbour{f.name, row}] = max(row, -row), fetched
			results, made = append(results, r), append(made, fetched)
		}
	}
	source.Holds(func(n *expression.Node) bool {
		if n.Op != expression.FieldOp || n.Row == 0 || m.isOwnPast(n) {
			return false
		}
		if add(m.rows.field(n.Text), n.Row); m.absent != "NULL" {
			if m.number.name == "" {
				m.rows, m.number = m.numbered(m.rows, m.groups)
				m.spares = append(m.spares, m.number.name)
			}
			if n.Row > 0 {
				add(m.number, n.Row)
			}
		}
		return false
	})
	if len(results) > 0 {
		m.window(m.groups, results, made...)
	}
}

func (m *multiRow) translate(n *expression.Node) expression.Value {
	return m.getRowScope().Translate(n)
}

// getRowScope lets a formula read the neighbouring rows that have been fetched.
func (m *multiRow) getRowScope() expression.Scope {
	scope := m.scope(m.rows)
	own := scope.Field
	scope.Field = func(name string, row int) expression.Value {
		if row == 0 {
			return own(name, 0)
		}
		f := m.rows.field(name)
		fetched := m.neighbours[neighbour{f.name, row}].value()
		exists := expression.Raw(expression.Bool, "%s > %d", m.number.value(), -row)
		if row > 0 {
			exists = expression.Raw(expression.Bool, "%s IS NOT NULL", m.neighbours[neighbour{m.number.name, row}].value())
		}
		switch {
		case m.absent == "NULL":
			return fetched
		case m.absent == "Empty":
			return expression.Choice(exists, fetched, expression.Blank(f.Kind()))
		case row != 1 && row != -1:
			expression.Refuse("It takes the closest valid row for one that is several rows away.")
		}
		return expression.Choice(exists, fetched, f.value())
	}
	return scope
}

// An outcome is what one branch of a formula that reads its own result does: it starts again, keeps the result, or adds to it.
type outcome struct {
	starts, adds bool
	value        expression.Value
}

// each maps a formula's branches, and keeps the conditions that choose among them.
func (m *multiRow) each(n *expression.Node, change func(outcome) expression.Value) expression.Value {
	if n.Op != expression.IfOp || !n.Holds(m.isOwnPast) {
		return change(m.outcome(n))
	}
	parts := make([]expression.Value, len(n.Args))
	for i, arg := range n.Args {
		if i%2 == 1 || i == len(n.Args)-1 {
			parts[i] = m.each(arg, change)
			continue
		}
		if arg.Holds(m.isOwnPast) {
			expression.Refuse("A condition reads the formula's own earlier result, which no window can express.")
		}
		parts[i] = m.translate(arg)
	}
	return expression.Choice(parts...)
}

func (m *multiRow) outcome(n *expression.Node) outcome {
	if !n.Holds(m.isOwnPast) {
		return outcome{starts: true, value: m.translate(n)}
	} else if m.isOwnPast(n) && n.Row == -1 {
		return outcome{}
	}
	added := m.translate(m.increment(n))
	if kind := m.target.Kind(); !kind.IsNumber() || m.target.Name == "FixedDecimal" || m.target.Name == "Float" {
		expression.Refuse("It adds to its own earlier result, which is of the type %s.", m.target.Name)
	} else if kind == expression.Whole {
		added = added.Whole() // since Alteryx would round at each row
	}
	return outcome{adds: true, value: added}
}

// increment returns a sum with 0 in place of the last result, which has to be one of its terms.
func (m *multiRow) increment(n *expression.Node) *expression.Node {
	switch {
	case m.isOwnPast(n) && n.Row == -1:
		return &expression.Node{Op: expression.NumberOp, Text: "0"}
	case (n.Op == "+" || n.Op == "-") && !n.Args[1].Holds(m.isOwnPast):
		return expression.Apply(n.Op, m.increment(n.Args[0]), n.Args[1])
	case n.Op == "+" && !n.Args[0].Holds(m.isOwnPast):
		return expression.Apply("+", n.Args[0], m.increment(n.Args[1]))
	}
	expression.Refuse("It does more with its own earlier result than keep it or add to it, which no window can express.")
	return nil
}

// accumulate cuts each group into runs, at the rows that start again. A result is then the first value of its run, or the sum so far.
func (m *multiRow) accumulate(source *expression.Node) {
	among("OtherRows", m.absent, "Empty", "NULL")
	var adds, restarts bool
	zero, none := expression.Blank(expression.Whole), expression.Blank(expression.Null)
	starts := m.each(source, func(o outcome) expression.Value {
		adds, restarts = adds || o.adds, restarts || o.starts
		return expression.Either(o.starts, zero, none)
	})
	amount, run := m.spare("value", m.target.Type), field{}
	m.rows = m.set(m.rows, amount, m.each(source, func(o outcome) expression.Value {
		if o.starts {
			stored := o.value.As(m.target.Type)
			return expression.Raw(m.target.Kind(), "%s", stored)
		}
		return expression.Either(o.adds, o.value, expression.Either(adds, zero, none))
	}))
	groups, begun := m.groups, expression.Raw(expression.Bool, "FALSE")
	if restarts {
		run = m.spare("run", expression.Int64)
		m.rows = m.set(m.rows, run, starts)
		m.window(groups, []tool.WindowResult{result("running_count", run, run)})
		groups, begun = append(slices.Clone(groups), run.name), expression.Raw(expression.Bool, "%s > 0", run.value())
	}
	if adds {
		m.total(groups, amount, begun)
		return
	}
	m.window(groups, []tool.WindowResult{result("fill_down", amount, amount)})
	if m.absent == "NULL" {
		m.rows = m.set(m.rows, m.target, amount.value())
	} else {
		m.rows = m.store(m.rows, m.target, expression.Choice(begun, amount.value(), expression.Blank(m.target.Kind())))
	}
}

// total is NULL from the first NULL of a run onwards, as a sum in Alteryx is.
func (m *multiRow) total(groups []string, amount field, begun expression.Value) {
	values, rows := m.spare("values", expression.Int64), m.spare("rows", expression.Int64)
	amount.Type = expression.Either(m.target.Kind() == expression.Whole, expression.Int64, expression.Double)
	m.window(groups, []tool.WindowResult{result("running_count", amount, values), result("row_number", field{}, rows), result("running_sum", amount, amount)}, values, rows, amount)
	unbroken := expression.Raw(expression.Bool, "%s = %s", values.value(), rows.value())
	if m.absent == "NULL" {
		unbroken = expression.Raw(expression.Bool, "%s AND %s", unbroken, begun)
	}
	m.rows = m.store(m.rows, m.target, expression.Choice(unbroken, expression.Raw(amount.Kind(), "CAST(%s AS %s)", amount.value(), amount.Held()), expression.Blank(expression.Null)))
}

func (s *step) runningTotal() {
	in := s.input("")
	groups := in.named(s.config.each("GroupByFields/Field", "field"))
	out, settings := s.sorted(in, groups), &tool.Window{GroupBy: groups}
	for _, name := range s.config.each("RunningTotalFields/Field", "field") {
		f := in.field(name)
		total := field{out.free("RunTot_" + f.name), expression.Double}
		out = s.set(out, total, expression.Raw(expression.Real, "coalesce(%s, 0)", f.value().As(expression.Double)))
		settings.Results = append(settings.Results, result("running_sum", total, total))
	}
	s.give(s.then(out, settings))
}

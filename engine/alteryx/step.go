package alteryx

import (
	"context"
	"slices"
	"strings"
	"time"

	"mescla/engine/alteryx/expression"
	"mescla/engine/flow"
	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/tool"
)

// The limits of a step.
const (
	maxFields = 2000
	// lookTime bounds one look at the rows.
	lookTime = 20 * time.Second
)

// A step makes the nodes of one tool. Its methods reject by panicking; see package expression.
type step struct {
	*converter
	*original
	config *element
	nodes  []*flow.Node
	// outputs are by Alteryx's anchors. The empty anchor is the only one of a tool that has one.
	outputs map[string]stream
	taken   map[*link]bool
	remarks []string
	checks  []conversionCheck
}

func (c *converter) newStep(t *original) *step {
	return &step{converter: c, original: t, config: t.settings(), outputs: map[string]stream{}, taken: map[*link]bool{}}
}

func (s *step) convert() {
	r := recipes[s.kind]
	if r.convert == nil {
		expression.Refuse("This tool is not converted.")
	}
	if strings.Contains(s.kind, "Browse") {
		s.config = nil // which says only how the rows were shown
	} else if s.group != nil && slices.ContainsFunc(s.group.controls, func(container *original) bool { return len(container.in) > 0 }) {
		expression.Refuse("A wire to its container decides whether or when it runs.")
	}
	s.refuseSubstitutions()
	r.convert(s)
	s.config.refuseUnread()
	s.addConversionChecks()
	for _, l := range s.in {
		if !s.taken[l] {
			expression.Refuse("Its input %s is not converted.", l.input)
		}
	}
	for _, l := range s.out {
		if s.carried(l).node == nil {
			expression.Refuse("Its output %s is not converted.", l.output)
		}
	}
}

// carried returns what a link carries, which has no node if its origin has no such anchor.
func (s *step) carried(l *link) stream {
	origin := s.steps[l.from]
	if l.from == s.original {
		origin = s
	}
	if out, has := origin.outputs[l.output]; has {
		return out
	}
	return origin.outputs[""]
}

// inputs returns the links that end at an anchor, or at any but an app's Action if that is empty.
func (s *step) inputs(anchor string) (links []*link) {
	for _, l := range s.in {
		if l.input == anchor || anchor == "" && l.input != "Action" {
			links, s.taken[l] = append(links, l), true
		}
	}
	return links
}

func (s *step) input(anchor string) stream {
	links := s.inputs(anchor)
	if len(links) != 1 {
		expression.Refuse("It has %d wires at an input that takes one.", len(links))
	}
	return s.carried(links[0])
}

// give sets a tool's only output. A tool that changes nothing still gets a node, to bear its number.
func (s *step) give(out stream) {
	if len(s.nodes) == 0 {
		out = s.then(out, &tool.Select{})
	}
	s.outputs[""] = out
}

func (s *step) isRead(anchor string) bool {
	return slices.ContainsFunc(s.out, func(l *link) bool { return l.output == anchor })
}

func (s *step) note(text string) {
	if !slices.Contains(s.remarks, text) {
		s.remarks = append(s.remarks, text)
	}
}

// add makes a node, and wires the inputs to its ports in order. Its stream has the first input's fields.
func (s *step) add(t tool.Tool, inputs ...stream) (out stream) {
	spec, n := t.Spec(), len(s.nodes)
	node := &flow.Node{Name: spec.ID + "_" + s.id + strings.Repeat("z", n/26) + string(rune('a'+n%26)), Tool: t}
	for i, in := range inputs {
		if i == 0 {
			out = in
		}
		wire := flow.Wire{From: in.ref(), Port: spec.Inputs[min(i, len(spec.Inputs)-1)].Name}
		if slices.Contains(node.Wires, wire) || len(in.fields) > maxFields {
			expression.Refuse("It reads one output twice, or more than the limit of %d fields.", maxFields)
		}
		node.Wires, out.remote, out.filed = append(node.Wires, wire), out.remote || in.remote, out.filed || in.filed
	}
	s.nodes, out.node, out.output = append(s.nodes, node), node, 0
	return out
}

func (s *step) then(in stream, t tool.Tool) stream { return s.add(t, in) }

// nameLast gives the last node the tool's number alone.
func (s *step) nameLast() string {
	last := s.nodes[len(s.nodes)-1]
	last.Name = last.Tool.Spec().ID + "_" + s.id
	return last.Name
}

// checked rejects a formula that the local engine would not run.
func (s *step) checked(in stream, v expression.Value) string {
	if s.written += len(v.Formula); s.written > flow.MaxBytes {
		expression.Refuse("The workflow's formulas come to more than the limit of %d MiB.", flow.MaxBytes>>20)
	}
	if columns, all := in.columns(); all {
		values := s.Flow.Values()
		e, err := formula.Compile(v.Formula, formula.Scope{Columns: columns, Parameters: &values})
		if err == nil {
			_, err = e.SQL(sqltext.DuckDB, sqltext.DuckDB.QuoteIdentifier)
		}
		if err != nil {
			expression.Refuse("A formula of its own would not run here: %v", err)
		}
	}
	return v.Formula
}

// set computes a field, in the step's last node if that is a Formula and is the input.
func (s *step) set(in stream, f field, v expression.Value) stream {
	assignment := tool.FieldFormula{Column: f.name, Expression: s.checked(in, v)}
	if _, is := s.getOpenFormula(in); !is {
		in = s.then(in, &tool.Formula{})
	}
	settings := in.node.Tool.(*tool.Formula)
	settings.Formulas = append(settings.Formulas, assignment)
	return in.with(f)
}

// getOpenFormula returns the Formula that set would add to, if there is one.
func (s *step) getOpenFormula(in stream) (*tool.Formula, bool) {
	settings, is := in.node.Tool.(*tool.Formula)
	return settings, is && len(s.nodes) > 0 && s.nodes[len(s.nodes)-1] == in.node
}

// store is set, by Alteryx's rules for putting a value in a field.
func (s *step) store(in stream, f field, v expression.Value) stream {
	s.requireConversions(in, v.FindParse(f.Type))
	return s.set(in, f, v.As(f.Type))
}

// storeFormula is store for the value of one of the workflow's formulas.
func (s *step) storeFormula(in stream, f field, scope expression.Scope, source *expression.Node) stream {
	v := scope.Translate(source)
	s.requireConversions(in, scope.FindConversions(source, v))
	return s.store(in, f, v)
}

// retype gives a field another type, if it has to change for that.
func (s *step) retype(in stream, name string, to expression.Type) stream {
	old := in.field(name)
	if converted := old.value().As(to); converted.Formula != old.value().Formula {
		s.requireConversions(in, old.value().FindParse(to))
		return s.set(in, field{old.name, to}, converted)
	}
	return in.with(field{old.name, to})
}

// harmonize is retype for a tool that widens numbers by itself.
func (s *step) harmonize(in stream, name string, to expression.Type) stream {
	if from := in.field(name); to.Kind() == expression.Unknown || from.Kind() == expression.Whole && to.Kind().IsNumber() {
		return in
	}
	return s.retype(in, name, to)
}

func (s *step) where(in stream, condition expression.Value) stream {
	return s.then(in, &tool.Filter{Condition: s.checked(in, condition.Condition())})
}

func (s *step) sorted(in stream, names []string) stream {
	if len(names) == 0 {
		return in
	}
	by := make([]tool.SortField, len(names))
	for i, name := range in.named(names) {
		by[i].Column = name
	}
	return s.then(in, &tool.Sort{By: by})
}

// numbered adds a first field that counts the rows of each group from 1.
func (s *step) numbered(in stream, groups []string) (stream, field) {
	number := field{in.spare("row"), expression.Int64}
	out := s.then(in, &tool.RecordID{Column: number.name, GroupBy: groups})
	out.fields = append([]field{number}, in.fields...)
	return out, number
}

func (s *step) drop(in stream, names ...string) stream {
	if len(names) == 0 {
		return in
	}
	out := s.then(in, &tool.Select{Columns: names})
	out.fields = slices.DeleteFunc(slices.Clone(in.fields), func(f field) bool { return slices.Contains(names, f.name) })
	return out
}

// scope lets a formula read a stream's fields, and the workflow's constants.
func (s *step) scope(in stream) expression.Scope {
	return expression.Scope{
		Field: func(name string, row int) expression.Value {
			space, _, dotted := strings.Cut(strings.ToLower(name), ".")
			if row != 0 {
				expression.Refuse("It reads another row, which only a Multi-Row Formula can.")
			} else if dotted && !in.has(name) && slices.Contains([]string{"user", "engine", "question"}, space) {
				found := s.constant(name)
				return expression.Parameter(found.parameter, found.numeric)
			}
			return in.field(name).value()
		},
		Zone: func() string {
			zone := flow.SystemZone()
			s.note("It reads the clock of " + expression.Either(zone == "", "UTC", zone) + ", and Alteryx read that of the computer it ran on.")
			return zone
		},
	}
}

// look reads the first rows of a stream, if they can be had on this computer. A limit of 0 is none.
func (s *step) look(in stream, limit int) (rows schema.Rows, seen bool) {
	if in.remote {
		return rows, false
	}
	ctx, cancel := context.WithTimeout(s.ctx, lookTime)
	defer cancel()
	f := *s.Flow
	f.Nodes = slices.Concat(f.Nodes, s.nodes)
	f.Nodes, _ = f.Upstream(in.node) // the links have no cycle
	_, err := s.engine.Preview(ctx, &f, in.ref(), limit, &rows)
	return rows, err == nil
}

// recorded returns the fields that Alteryx last saw at an anchor, or nil.
func (s *step) recorded(anchor string) (fields []field) {
	for _, record := range s.node.all("Properties/MetaInfo") {
		if entries := record.all("RecordInfo/Field"); record.attribute("connection") == anchor && fields == nil && len(entries) <= maxFields {
			for _, entry := range entries {
				f := field{name: entry.attribute("name")}
				_ = expression.Catch(func() { f.Type = typeAt(entry) }) // which leaves it unknown
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// browse makes no node, since every node shows its rows.
func (s *step) browse() {
	for _, l := range s.inputs("") {
		s.outputs[""] = s.carried(l)
	}
}

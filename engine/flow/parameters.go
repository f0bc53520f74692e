package flow

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/parameter"
	"mescla/engine/tool"
)

// ZoneKey stands for the flow's time zone where a node's name is expected.
const ZoneKey = "time_zone"

// texts yields each text that can hold a reference, with its owner: a node, ZoneKey, or $$name for an expression.
func (f *Flow) texts() iter.Seq2[string, tool.Text] {
	return func(yield func(string, tool.Text) bool) {
		more := yield(ZoneKey, tool.Text{Value: &f.TimeZone})
		for i, p := range f.Parameters {
			more = more && (p.Type != parameter.Expression || yield(parameter.Mark+p.Name, tool.Text{Edit: tool.FormulaText, Value: &f.Parameters[i].Value}))
		}
		for _, node := range f.Nodes {
			for i, number := range node.Numbers {
				more = more && yield(node.Name, tool.Text{Key: number.Key, Value: &node.Numbers[i].Text})
			}
			for _, text := range tool.Texts(node.Tool) {
				more = more && (text.Edit.NamesColumn() || yield(node.Name, text))
			}
		}
	}
}

// Parameter returns the parameter that has a name, or nil.
func (f *Flow) Parameter(name string) *parameter.Parameter {
	if at := slices.IndexFunc(f.Parameters, func(p parameter.Parameter) bool { return p.Name == name }); at >= 0 {
		return &f.Parameters[at]
	}
	return nil
}

// Effective returns the parameters with the given values in place of their own.
func (f *Flow) Effective() []parameter.Parameter {
	effective := slices.Clone(f.Parameters)
	for _, name := range f.Given.Names() {
		given := parameter.Parameter{Name: name, Value: f.Given[name]}
		if at := slices.IndexFunc(effective, func(p parameter.Parameter) bool { return p.Name == name }); at >= 0 {
			effective[at] = given
		} else {
			effective = append(effective, given)
		}
	}
	return effective
}

var errUncomputed = errors.New("the value is computed when the flow runs")

// Values returns the computed values or, before they are computed, those that are written out.
func (f *Flow) Values() parameter.Values {
	if f.Computed != nil {
		return *f.Computed
	}
	var values parameter.Values
	for _, p := range f.Effective() {
		value := parameter.Value{Name: p.Name, Text: p.Value}
		if p.Type == parameter.Expression {
			value = parameter.Value{Name: p.Name, Err: errUncomputed}
		}
		values.List = append(values.List, value)
	}
	return values
}

// With returns the flow with a saved set's values, if one is named, and then the given ones. The two share their nodes.
func (f *Flow) With(set string, given parameter.Given) (*Flow, error) {
	with := *f
	with.Given, with.Computed = parameter.Given{}, nil
	if at := slices.IndexFunc(f.Sets, func(s parameter.Set) bool { return s.Name == set }); at >= 0 {
		maps.Copy(with.Given, f.Sets[at].Values)
	} else if set != "" {
		return nil, fmt.Errorf("the flow has no set of values %q.%s", set, hint(set, f.SetNames()))
	}
	maps.Copy(with.Given, given)
	for _, name := range with.Given.Names() {
		if f.Parameter(name) == nil && !f.mentions(name) {
			return nil, fmt.Errorf("the flow neither defines nor refers to a parameter %q.%s", name, hint(name, f.Values().Names()))
		}
	}
	return &with, nil
}

func hint(name string, known []string) string {
	if near := formula.Nearest(name, known); near != "" {
		return " Did you mean " + near + "?"
	} else if len(known) > 0 {
		return " It has " + strings.Join(known, ", ") + "."
	}
	return ""
}

// mentions reports whether a reference contains the whole of a name.
func (f *Flow) mentions(name string) bool {
	for _, text := range f.texts() {
		if slices.ContainsFunc(parameter.Names{}.In(*text.Value), func(r parameter.Reference) bool { return r.Name == name }) {
			return true
		}
	}
	return false
}

// SetNames returns the names of the saved sets of values.
func (f *Flow) SetNames() []string {
	names := make([]string, len(f.Sets))
	for i, set := range f.Sets {
		names[i] = set.Name
	}
	return names
}

// SaveSet puts values in the set that has a name, which it adds if need be.
func (f *Flow) SaveSet(name string, values parameter.Given) error {
	at := slices.Index(f.SetNames(), name)
	if at < 0 {
		at, f.Sets = len(f.Sets), append(f.Sets, parameter.Set{Name: name})
	}
	merged := parameter.Given{}
	maps.Copy(merged, f.Sets[at].Values)
	maps.Copy(merged, values)
	f.Sets[at].Values = merged
	if err := parameter.Check(nil, f.Sets); err != nil {
		return fmt.Errorf("%w.", err)
	}
	_, err := f.With(name, nil)
	return err
}

// References lists, for each name that is referred to, the nodes, expressions and flow settings that do.
// Names that no parameter has are among them.
func (f *Flow) References() map[string][]string {
	names, owners := f.Values().Names(), map[string][]string{}
	for owner, text := range f.texts() {
		for _, r := range names.In(*text.Value) {
			if listed := owners[r.Name]; len(listed) == 0 || listed[len(listed)-1] != owner {
				owners[r.Name] = append(listed, owner)
			}
		}
	}
	return owners
}

// SetParameters replaces the parameters. renamed gives the new name of each old one whose references follow it.
// The references to any other that has gone stay unreplaced: no shorter name captures them.
func (f *Flow) SetParameters(parameters []parameter.Parameter, renamed map[string]string) error {
	if err := parameter.Check(parameters, f.Sets); err != nil {
		return fmt.Errorf("%w.", err)
	}
	before := f.Values().Names()
	f.Parameters = slices.Clone(parameters)
	after, moved := f.Values().Names(), map[string]string{}
	for _, name := range before {
		outgrown := slices.ContainsFunc(slices.Collect(maps.Values(renamed)), func(longer string) bool { return strings.HasPrefix(longer, name) })
		if outgrown || !slices.Contains(after, name) {
			moved[name] = name
		}
	}
	maps.Copy(moved, renamed)
	f.rewriteReferences(before, after, moved)
	follow := func(values parameter.Given) parameter.Given {
		followed := parameter.Given{}
		for name, value := range values {
			if now, moves := moved[name]; !moves {
				followed[name] = value
			} else if slices.Contains(after, now) {
				followed[now] = value
			}
		}
		return followed
	}
	for i, set := range f.Sets {
		f.Sets[i].Values = follow(set.Values)
	}
	for i, test := range f.Tests {
		f.Tests[i].Parameters = follow(test.Parameters)
	}
	return nil
}

func (f *Flow) rewriteReferences(before, after parameter.Names, moved map[string]string) {
	for _, text := range f.texts() {
		*text.Value = before.Rewrite(*text.Value, after, moved)
	}
	for _, table := range f.tables() {
		table.Key, table.Path = before.Rewrite(table.Key, after, moved), before.Rewrite(table.Path, after, moved)
	}
}

// SameParameters reports whether two flows have the same parameters and sets.
func (f *Flow) SameParameters(other *Flow) bool {
	return slices.Equal(f.Parameters, other.Parameters) &&
		slices.EqualFunc(f.Sets, other.Sets, func(a, b parameter.Set) bool { return a.Name == b.Name && maps.Equal(a.Values, b.Values) })
}

// holder returns the static parameter that a text is nothing but a reference to, or nil.
func (f *Flow) holder(text string) *parameter.Parameter {
	if found := f.Values().Names().In(text); len(found) == 1 && found[0].End-found[0].Start == len(text) {
		if p := f.Parameter(found[0].Name); p != nil && p.Type == parameter.Static {
			return p
		}
	}
	return nil
}

// current returns what a text comes to, as far as that is known before a run.
func (f *Flow) current(text string) string {
	values := parameter.Values{List: slices.Clone(f.Values().List)}
	for i, value := range values.List {
		if value.Err != nil {
			values.List[i] = parameter.Value{Name: value.Name, Text: parameter.Exact(value.Name)}
		}
	}
	resolved, _ := values.Text(text)
	return resolved
}

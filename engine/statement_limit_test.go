package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
)

const threeRows = "name: n0, tool: text_input, columns: [{name: a, type: int}], rows: [[2], [3], [1]]"

// repeating follows the node n0 with rounds of nodes. In them < is the last round's name, and > is this round's.
func repeating(first []string, rounds int, round ...string) []string {
	for i := range rounds {
		names := strings.NewReplacer("<", fmt.Sprint("n", i), ">", fmt.Sprint("n", i+1))
		for _, node := range round {
			first = append(first, names.Replace(node))
		}
	}
	return first
}

var diamond = []string{"name: >f, tool: filter, input: <, condition: a = 1", "name: >, tool: union, inputs: [>f, >f.false]"}

func TestLongFlowsKeepTheirRowsAndOrder(t *testing.T) {
	s := newLocalHarness(t)
	for name, c := range map[string]struct {
		rounds int
		round  []string
		want   string
	}{
		"branches that join again": {40, diamond, "1;2;3"},
		"joins to itself":          {40, []string{"name: >, tool: join, left: <, right: <, keys: [{left: a, right: a}]"}, "2;3;1"},
		"sorts":                    {100, []string{"name: >, tool: sort, input: <, by: [{column: a, descending: true}]"}, "3;2;1"},
		"deeper than DuckDB binds": {400, []string{"name: >, tool: unique, input: <"}, "2;3;1"},
		"formulas that read twice": {60, []string{"name: >, tool: formula, input: <, formulas: [{column: a, expression: 'greatest(a, a, 2)'}]"}, "2;3;2"},
	} {
		nodes := append(repeating([]string{threeRows}, c.rounds, c.round...), fmt.Sprint("name: last, tool: filter, condition: a > 0, input: n", c.rounds))
		assertLinesEqual(t, name, []string{s.shown(s.flowOf(t, nodes...), "last")}, "a int;"+c.want)
	}
}

func TestRenumberedRowsKeepTheirOrder(t *testing.T) {
	onBothEngines(t, func(t *testing.T, s *engineHarness) {
		first := []string{strings.Replace(threeRows, "n0", "typed", 1), "name: n0, tool: stream_in, input: typed, connection: db"}
		keys := strings.Repeat("{column: a, descending: true}, ", 700)
		f := s.flowOf(t, append(first, "name: sorted, tool: sort, input: n0, by: ["+keys+"]")...)
		assertLinesEqual(t, "the rows", []string{s.shown(f, "sorted")}, "a int;3;2;1")
	})
}

func TestAUnionOfManyInputs(t *testing.T) {
	s := newLocalHarness(t)
	var nodes, names, want []string
	for i := range 600 {
		nodes = append(nodes, fmt.Sprintf("name: n%d, tool: text_input, columns: [{name: a, type: int}], rows: [[%[1]d], [-1]]", i))
		names, want = append(names, fmt.Sprint("n", i)), append(want, fmt.Sprint(i), "-1")
	}
	f := s.flowOf(t, append(nodes, "name: all, tool: union, inputs: ["+strings.Join(names, ", ")+"]", "name: count, tool: summarize, input: all, aggregates: [{function: count, as: n}]")...)
	assertLinesEqual(t, "the rows", strings.Split(s.shown(f, "all"), ";")[1:], want...)
	assertLinesEqual(t, "the count", []string{s.shown(f, "count")}, "n bigint;1200")
}

func TestAShortFlowThatWouldGrowWithoutEndIsRefused(t *testing.T) {
	s := newLocalHarness(t)
	doubling := "parameters:\n- {name: n0, value: ab}\n" + strings.Join(repeating(nil, 60, `- {name: >, type: expression, value: "'$${<}$${<}'"}`+"\n"), "")
	long := "parameters: [{name: long, value: " + strings.Repeat("x", 1<<20) + "}]"
	cells := func(rows string) *flow.Flow {
		return s.flowOf(t, "name: n0, tool: text_input, columns: [{name: a}], rows: ["+rows+"]")
	}
	for _, c := range []struct {
		flow *flow.Flow
		want string
	}{
		{with(t, s.flowOf(t, threeRows), doubling), "more than the limit of 16 MiB"},
		{with(t, cells(strings.Repeat("[$$long], ", 10_000)), long), "more than the limit of 16 MiB"},
		{with(t, cells("["+strings.Repeat("$$long", 10_000)+"]"), long), "more than the limit of 16 MiB"},
		{s.flowOf(t, repeating([]string{threeRows}, 60, "name: >, tool: append_fields, target: <, source: <")...), "too many fields are named like"},
		{s.flowOf(t, repeating([]string{threeRows}, 60, "name: >, tool: join, left: <, right: <, prefix: >_, keys: [{left: a, right: a}]")...), "limit of 16,384 fields"},
	} {
		wantFailure(t, problemsOf(t, s.Engine, c.flow), c.want)
	}
}

func problemsOf(t *testing.T, e *engine.Engine, f *flow.Flow) error {
	report, err := e.Check(t.Context(), f)
	must(t, err)
	return report.Err()
}

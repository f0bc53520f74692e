package alteryx

import (
	"fmt"
	"slices"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/flow"
	"mescla/engine/tool"
)

// maxChecksPerNode keeps the condition of one Expect within the length limit of a formula.
const maxChecksPerNode = 100

// A conversionCheck fails if a conversion has input values and converts none of them.
type conversionCheck struct {
	expression.Conversion
	// in is the conversion's input, which is the output at origin after the assignments.
	in          stream
	origin      flow.Ref
	assignments []tool.FieldFormula
}

// requireConversions notes the conversions that the step is about to make of a stream's rows.
func (s *step) requireConversions(in stream, conversions []expression.Conversion) {
	for _, conversion := range conversions {
		check := conversionCheck{Conversion: conversion, in: in, origin: in.ref()}
		if settings, is := s.getOpenFormula(in); is { // whose later assignments may overwrite the input
			check.origin, check.assignments = in.node.Wires[0].From, slices.Clone(settings.Formulas)
		}
		s.checked(in, conversion.Succeeded)
		s.checks = append(s.checks, check)
	}
}

// addConversionChecks adds a side branch that ends in an Expect, and so stops a run before any write.
// The tool's own last node stays last.
func (s *step) addConversionChecks() {
	ownCount := len(s.nodes)
	for pending := s.checks; len(pending) > 0; {
		count := 1
		for count < min(len(pending), maxChecksPerNode) && pending[count].origin == pending[0].origin {
			count++
		}
		s.addCheckBranch(pending[:count])
		pending = pending[count:]
	}
	if len(s.nodes) > ownCount {
		s.nodes = slices.Concat(s.nodes[:ownCount-1], s.nodes[ownCount:], s.nodes[ownCount-1:ownCount])
	}
}

// addCheckBranch reports each check that fails on the rows as they are now. It adds no node if the rows are typed into
// the workflow and pass. The checks have one origin.
func (s *step) addCheckBranch(checks []conversionCheck) {
	in, nodeCount := checks[0].in, len(s.nodes)
	var assignments []tool.FieldFormula
	var aggregates []tool.Aggregate
	var helpers, conditions []string
	copiedCount := 0
	for i, check := range checks {
		converted, example := check.in.spare(fmt.Sprintf("converted_%d_", i+1)), check.in.spare(fmt.Sprintf("example_%d_", i+1))
		assignments = append(slices.Concat(assignments, check.assignments[min(copiedCount, len(check.assignments)):]),
			tool.FieldFormula{Column: converted, Expression: fmt.Sprintf("CASE WHEN %s THEN 1 END", check.Succeeded)},
			tool.FieldFormula{Column: example, Expression: check.Text.Formula})
		copiedCount, helpers = max(copiedCount, len(check.assignments)), append(helpers, converted, example)
		aggregates = append(aggregates,
			tool.Aggregate{Column: converted, Function: option[tool.Reduction]("count"), As: converted},
			tool.Aggregate{Column: example, Function: option[tool.Reduction]("min"), As: example})
		message := fmt.Sprintf("no value of %.60s can be converted to %s. Correct the data or the conversion, or delete this node. One value is: ", check.Source, check.Target)
		conditions = append(conditions, fmt.Sprintf("CASE WHEN %s > 0 OR %s IS NULL THEN TRUE ELSE raise_error(concat(%s, left(%[2]s, 80))) END",
			converted, example, expression.Literal(message)))
	}
	flags := s.then(in, &tool.Formula{Formulas: removeUnusedAssignments(assignments, helpers)})
	flags.node.Wires[0].From = checks[0].origin
	totals := s.then(flags, &tool.Summarize{Aggregates: aggregates})

	rows, seen := s.look(totals, 1)
	passes := seen
	for i, check := range checks {
		if seen && rows.Values[0][2*i].Text == "0" && !rows.Values[0][2*i+1].Null {
			passes = false
			s.note(fmt.Sprintf("No value of %.60s can be converted to %s, so a run stops before it writes. One value is %.80q.", check.Source, check.Target, rows.Values[0][2*i+1].Text))
		}
	}
	if passes && !in.filed {
		s.nodes = s.nodes[:nodeCount]
		return
	}
	s.then(totals, &tool.Expect{Condition: strings.Join(conditions, "\nAND ")})
}

// removeUnusedAssignments keeps the assignments to the required columns, and the earlier ones that those may read.
func removeUnusedAssignments(assignments []tool.FieldFormula, required []string) (kept []tool.FieldFormula) {
	for _, assignment := range slices.Backward(assignments) {
		name := strings.ToLower(strings.ReplaceAll(assignment.Column, "]", "]]"))
		if slices.Contains(required, assignment.Column) || slices.ContainsFunc(kept, func(later tool.FieldFormula) bool { return strings.Contains(strings.ToLower(later.Expression), name) }) {
			kept = append(kept, assignment)
		}
	}
	slices.Reverse(kept)
	return kept
}

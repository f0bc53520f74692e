package ui

import (
	"fmt"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/storage"
)

// runElsewhere runs the flow "example" from this process, as the command line does.
func (s *windowHarness) runElsewhere() {
	s.t.Helper()
	entry, _, err := s.workspace.Find("example")
	s.must(err)
	f, entry, err := s.workspace.Load(entry.ID)
	s.must(err)
	_, err = s.workspace.Run(s.t.Context(), f, entry.History(), func(engine.Progress) {})
	s.must(err)
}

func TestTheTestsTabListsTheTestsOfAnOpenedFlow(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: rows, tool: text_input, columns: [{name: id}], rows: [[1]]}\ntests: [{name: one row, expect: {totals: totals.csv}}]")
	s.click("Tests")
	s.waitForText("one row")
	s.waitForText("Run the tests")
}

func TestTheRunsTabFollowsOtherProcesses(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(devAndProd)
	s.waitForText("box save")
	s.runElsewhere()
	s.click("Runs")
	s.waitForText("Run 1 of version 1*")
	s.runElsewhere()
	s.waitForText("Run 2 of version 1*")

	s.click("1 ·*")
	s.runElsewhere()
	s.waitForText("3 ·*")
	s.waitForText("Run 1 of version 1*") // an older run stays selected
}

const twoWarnings = `- {name: first, tool: text_input, columns: [{name: id}], rows: [[$$one]]}
- {name: second, tool: text_input, columns: [{name: id}], rows: [[$$two]]}
- {name: save, tool: output, input: first, path: first.csv}
- {name: also, tool: output, input: second, path: second.csv}`

func TestTheBannerShowsEveryWarning(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(twoWarnings)
	s.click("Run")
	s.waitForText("Warning: second: there is no parameter two*")
	s.waitForText("Warning: first: there is no parameter one*")
	s.shoot("history-banner")
}

func TestTheRunsTabShowsWarnings(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(twoWarnings)
	s.runElsewhere()
	s.click("Runs")
	s.waitForText("Warning: first: there is no parameter one*")
	s.waitForText("Warning: second: there is no parameter two*")
	s.shoot("history-warnings")
}

func TestARunThatFailsBeforeTheProductionQuestionIsListed(t *testing.T) {
	s := newProductionScreen(t)
	s.click("t1", "Edit version 1")
	s.write("a.b.c.d")
	s.click("Run")
	s.waitForText("Stopped at save*")
	s.click("Runs")
	s.waitForText("Run 2 of version 1*")
}

func TestTabsWithEqualNodeNamesRememberTheirOwnColumns(t *testing.T) {
	s := newWindowHarness(t)
	s.file("days.csv", "id,day\n1,01/02/2026\n")
	s.file("ids.csv", "id\n1\n")
	for _, nameAndPath := range [][]any{{"example", "''"}, {"other", "ids.csv"}} {
		f, err := flow.Decode(fmt.Appendf(nil, "{mescla: 1, name: %s, nodes: [{name: file, tool: input, path: %s}]}", nameAndPath...))
		s.must(err)
		f.Dir = s.home
		_, err = s.workspace.Add(f, storage.Refuse)
		s.must(err)
	}
	s.start()
	s.click("box file")
	s.press("Return")
	s.write("days.csv")
	s.waitForText("Day first*") // remembering waits for this answer

	s.click("Flows")
	s.typeIn("other")
	s.press("Return")
	s.click("box file")
	s.waitForText("Remember the columns")

	s.click("example", "Day first*")
	s.waitForText("Remembers 2 columns*")
}

package ui

import (
	"testing"

	"golang.org/x/sync/errgroup"

	"mescla/engine"
)

// TestTheDesignerSharesItsWorkspaceWithRuns has another process merge into a table while the designer previews and runs.
func TestTheDesignerSharesItsWorkspaceWithRuns(t *testing.T) {
	s := newWindowHarness(t)
	s.query("CREATE TABLE counter AS SELECT 1 AS id, 100 AS n")
	s.opening(`- {name: old, tool: connect, connection: local, table: counter}
- {name: next, tool: formula, input: old, formulas: [{column: n, expression: n + 1}]}
- {name: save, tool: write, input: next, table: counter, mode: merge, merge: {keys: [{source: id, target: id}]}}`)
	entry, _, err := s.workspace.Find("example")
	s.must(err)
	f, _, err := s.workspace.LoadVersion(entry.ID, 0)
	s.must(err)
	s.click("box old")
	s.waitForText("100")
	var runs errgroup.Group
	for range 8 {
		runs.Go(func() error {
			_, err := s.workspace.Run(t.Context(), f, entry.History(), func(engine.Progress) {})
			return err
		})
	}
	s.click("Run")
	s.waitForText("1 updated")
	s.must(runs.Wait())
	s.click("Data")
	s.waitForText("109")
}

package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"mescla/engine"
)

// newProductionScreen shows the form of a write, in a default version that has written to production.
func newProductionScreen(t *testing.T) *windowHarness {
	s := newWindowHarness(t)
	live, err := engine.NewConnection("live", "duckdb:"+filepath.Join(s.home, "live.duckdb"))
	s.must(err)
	live.Production = true
	s.must(s.workspace.AddConnection(live, ""))
	s.opening(`- {name: rows, tool: text_input, columns: [{name: id}], rows: [[1]]}
- {name: priced, tool: formula, input: rows, formulas: [{column: gross, expression: "CASE WHEN id = 1 THEN 'jon smith' ELSE 'another customer' END"}]}
- {name: save, tool: stream_in, input: priced, connection: live, mode: overwrite, table: t1}`)
	s.click("box save", "Run", "Write to production")
	s.waitForText("1 row. This is t1 now.")
	s.click("Log") // so that only the form shows the table's name
	return s
}

func TestTheDraftQuestionPrecedesTyping(t *testing.T) {
	s := newProductionScreen(t)
	s.shoot("drafts-locked")
	s.click("t1")
	s.waitForText("Make a draft?")
	s.click("Edit version 1")
	s.typeIn("_new")
	s.awaitStored("example", "table: t1_new")
}

func TestALockedFormulaIsEditedInADraft(t *testing.T) {
	s := newProductionScreen(t)
	s.click("box priced")
	s.shoot("drafts-formula-locked")
	s.click("CASE WHEN*", "Make a draft", "Data")
	s.click("CASE WHEN*")
	s.write("id + 41")
	s.waitForText("42")
	s.waitForText("Version 2")
	s.shoot("drafts-formula-edited")
}

func TestTypingGoesIntoTheDraft(t *testing.T) {
	s := newProductionScreen(t)
	original := s.stored("example")
	s.press("F2")
	s.click("Cancel")
	s.press("F4")
	s.typeIn("_lost")
	s.press("space") // on Edit…
	s.click("Cancel", "t1", "Make a draft")
	s.waitForText("Version 2")
	s.typeIn("_new")
	s.await("t1_new in version 2", func([]mark) bool {
		draft, _, err := s.workspace.LoadVersion(1, 2)
		s.must(err)
		return strings.Contains(draft.Node("save").Tool.Summary(), "t1_new")
	})
	s.expect("the default version", original, s.stored("example"))
}

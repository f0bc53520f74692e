package ui

import "testing"

// expectDiscardQuestion presses Escape in a dialog with edits, declines, checks that the edit still shows, and then discards it.
func (s *windowHarness) expectDiscardQuestion(edit string) {
	s.t.Helper()
	s.press("Escape")
	s.waitForText("Discard the changes?")
	s.shoot("dialogs-discard")
	s.press("Escape")
	s.waitForText(edit)
	s.press("Escape")
	s.click("Discard")
	s.waitForTextAbsent(edit)
}

// expectEscapeCloses checks that a dialog with no edits closes with no question.
func (s *windowHarness) expectEscapeCloses(content, behind string) {
	s.t.Helper()
	s.waitForText(content)
	s.press("Escape")
	s.waitForText(behind)
}

func TestEscapeAsksBeforeDiscardingAFlowDialog(t *testing.T) {
	s := withGoods(t)
	s.opening(upsertFlow + "\n- {name: typed, tool: text_input}\nparameters: [{name: env, value: dev}]")
	original := s.stored("example")
	for _, dialog := range []struct {
		open  []string
		entry string
	}{
		{[]string{"Parameters (1)"}, "dev"},
		{[]string{"button Run with other values", "Run with…"}, "dev"},
		{[]string{"box typed", "Edit the table…"}, "null"},
		{[]string{"box save", "Configure merge…"}, "No limit; or 5000, or 10%"},
	} {
		s.click(dialog.open...)
		s.expectEscapeCloses(dialog.entry, "canvas")
		s.click(dialog.open...)
		s.click(dialog.entry)
		s.write("4711")
		s.expectDiscardQuestion("4711")
	}

	s.click("box file", "Layout and columns…")
	s.expectEscapeCloses("Found: bigint", "canvas")
	s.click("Layout and columns…", "Found: bigint", "decimal(18,2)")
	s.expectDiscardQuestion("decimal(18,2)")

	s.press("ctrl+shift+m")
	s.expectEscapeCloses("Comment", "canvas")
	s.press("ctrl+shift+m")
	s.typeIn("4711")
	s.expectDiscardQuestion("4711")

	s.click("Test locally", "Make one…")
	s.expectEscapeCloses("Every row", "canvas")
	s.click("Make one…", "Every row")
	s.write("4711")
	s.expectDiscardQuestion("4711")
	s.expect("the flow", original, s.stored("example"))
}

func TestEscapeAsksBeforeDiscardingASpacesDialog(t *testing.T) {
	s := newWindowHarness(t)
	s.customers()
	s.applySpaces(emeaSpaces)
	s.opening("- {name: typed, tool: text_input}")
	s.click("Spaces", "emea")
	for _, dialog := range []struct {
		open  []string
		entry string
	}{
		{[]string{"Filter…"}, "region = 'EU'"},
		{[]string{"DMOs", "New DMO…"}, "individual"},
		{[]string{"All DLOs", "Add a DLO…"}, "catalog.schema.table"},
	} {
		s.click(dialog.open...)
		s.expectEscapeCloses(dialog.entry, "Data spaces")
		s.click(dialog.open...)
		s.click(dialog.entry)
		s.write("4711")
		s.expectDiscardQuestion("4711")
	}
	s.click("Query Editor", "SELECT … FROM*")
	s.write("SELECT 4711")
	s.click("Close", "Cancel")
	s.expectDiscardQuestion("SELECT 4711")
	s.waitForText("canvas")
}

func TestEscapeAsksBeforeDiscardingAnImportsAnswers(t *testing.T) {
	s := newWindowHarness(t)
	s.file("theirs.flow.yaml", "{mescla: 1, nodes: [{name: a, tool: input, path: inbox/in.csv}]}")
	s.opening("- {name: a, tool: input}")
	s.click("Flows", "Import…", "theirs.flow.yaml", "Open", "Leave it as it is")
	s.write("4711")
	s.expectDiscardQuestion("4711")
}

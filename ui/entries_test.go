package ui

import (
	"strings"
	"testing"

	"mescla/engine/flow"
	"mescla/engine/tool"
)

// wrappingLines has a space in every column of a row, in one line or the other, so one falls on the wrap edge at any width.
var wrappingLines = []string{strings.Repeat("a ", 45) + "b", "c" + strings.Repeat("d ", 45) + "e"}

func (s *windowHarness) typeLines(lines []string, newlineKey string) {
	for i, line := range lines {
		if i > 0 {
			s.press(newlineKey)
		}
		s.typeIn(line)
	}
}

func TestWrappedEntriesStoreTheTypedText(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: source, tool: connect, connection: local}\n- {name: kept, tool: filter, input: source}")
	expected := strings.Join(wrappingLines, "\n")

	s.click("box source", "SELECT …")
	s.typeLines(wrappingLines, "Return")
	s.storedFlow("the query", func(f *flow.Flow) bool { return f.Node("source").Tool.(*tool.Connect).Query == expected })
	s.shoot("entries-sql")

	s.press("Escape", "ctrl+shift+m")
	s.waitForText("Comment")
	s.typeLines(wrappingLines, "shift+Return")
	s.press("Return")
	s.storedFlow("the comment", func(f *flow.Flow) bool { return len(f.Comments) == 1 && f.Comments[0].Text == expected })
}

func TestAFormulaKeepsItsCursorAtTheWrapEdge(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: rows, tool: text_input, columns: [{name: id}]}\n- {name: kept, tool: filter, input: rows}")
	s.click("box kept", "amount > 100*")
	s.typeIn(strings.Repeat("1", 50))
	s.press("Home", "Return")
	s.typeIn("+2")
	s.storedFlow("+2 at the start of the second line", func(f *flow.Flow) bool {
		return strings.Contains(f.Node("kept").Tool.(*tool.Filter).Condition, "1\n+21")
	})
}

func TestTheQueryEditorRunsTheTypedText(t *testing.T) {
	s := newWindowHarness(t)
	s.customers()
	s.applySpaces(emeaSpaces)
	s.opening("- {name: typed, tool: text_input}")
	s.click("Spaces", "emea", "Query Editor", "SELECT … FROM*")
	padding := strings.Repeat("a ", 70)
	s.typeLines([]string{"SELECT max(length('" + padding + "')", " * 1000 + length('" + padding + "')) AS total FROM web"}, "Return")
	s.click("Run the query")
	s.waitForText("140140")
}

func TestARejectedValueLeavesNoPrefix(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: rows, tool: text_input, columns: [{name: id}]}\n- {name: few, tool: sample, input: rows, n: 7}\ntime_zone: Europe/Lisbon")
	s.click("Europe/Lisbon")
	s.write("UTC+3")
	s.click("box few", "7")
	s.write("15.5")
	s.waitForText("This is not a whole number*")
	s.press("Escape", "F2")
	s.typeIn("f_$$env")
	s.waitForText("box few")
	s.shoot("entries-rejected")

	s.write("second")
	s.press("Escape", "F2")
	s.typeIn("third!")
	s.waitForText("box second") // the value when the entry got the focus, not when the form opened
	s.storedFlow("the last valid values", func(f *flow.Flow) bool {
		return f.TimeZone == "Europe/Lisbon" && f.Node("second") != nil && f.Node("second").Tool.(*tool.Sample).N == 7
	})
}

package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mescla/engine/flow"
	"mescla/storage"
)

func (s *windowHarness) typeIn(text string) {
	s.xdotool("type", "--", text)
	s.marks()
}

func (s *windowHarness) awaitStored(name, part string) {
	s.t.Helper()
	s.await("the stored "+name+" to hold "+part, func([]mark) bool { return strings.Contains(s.stored(name), part) })
}

func TestTabsKeepTheirFlowsAndComeBack(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: first, tool: text_input}")
	s.click("box first")
	s.press("F4")
	s.write("renamed")
	s.waitForText("box renamed")
	s.press("ctrl+n")
	s.waitForText("New flow")
	s.write("second")
	s.press("Return")
	s.waitForTextAbsent("box *")
	s.click("Filter")
	s.waitForText("box filter")
	s.shoot("window-tabs")
	s.workspace.User = "colleague"
	if _, err := s.workspace.Lock(1); err == nil {
		t.Error("the tab behind does not hold its lock")
	}

	s.press("ctrl+shift+Tab")
	s.waitForText("A small table that you type in") // the selection
	s.press("ctrl+z")
	s.waitForText("box first")
	s.click("second")
	s.waitForText("box filter")
	before := s.waitForText("Fields")
	s.drag(mark{X: before.X + 600, Y: s.waitForText("divider").Y}, mark{X: before.X + 600, Y: 300})
	moved := s.waitForText("Fields")
	if moved.Y > before.Y-50 {
		t.Fatalf("the results moved from y %v only to %v", before.Y, moved.Y)
	}
	s.quit()

	s.start()
	s.waitForText("box filter")
	if restored := s.waitForText("Fields"); restored.Y != moved.Y {
		t.Errorf("the results are at y %v, and were left at %v", restored.Y, moved.Y)
	}
	s.press("ctrl+w")
	s.waitForText("box first")
	s.waitForTextAbsent("second")
	s.press("ctrl+w")
	s.waitForText("Recent flows")
	s.typeIn("sec")
	s.waitForTextAbsent("example")
	s.press("Return")
	s.waitForText("box filter")
}

func TestARunStaysWithItsFlow(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(`- {name: slow, tool: connect, connection: local, query: "SELECT sum(hash(i)) AS total FROM range(1000000000000) AS r(i)"}
- {name: save, tool: write, input: slow, table: totals}`)
	s.waitForText("box save")
	s.click("Run")
	s.waitForText("Cancel")
	s.press("ctrl+w")
	s.waitForText("The tab cannot be closed")
	s.press("Return")
	s.newFlow("other")
	s.waitForText("Run")
	s.shoot("window-running")
	s.press("ctrl+q")
	s.waitForText("Quit during a run?")
	s.press("Return") // confirms nothing dangerous
	s.waitForText("Quit during a run?")
	s.press("Escape")
	s.click("example", "Cancel")
	s.waitForText("The run was cancelled*")
	s.click("other", "Changes")
	s.waitForText("Plan shows what a run would change*")
}

func TestTheStartPageOpensEverySample(t *testing.T) {
	s := newWindowHarness(t)
	s.start()
	s.click("Flows", "Change feed")
	s.waitForText("box feed")
	s.click("Run")
	s.waitForText("1 deleted")
	s.expect("the stock", "101,35\n102,12\n103,4\n104,31\n106,20", s.query("SELECT sku, on_hand FROM samples.sales.stock ORDER BY sku"))
	s.click("Flows", "Dev and prod by parameter")
	s.waitForText("Parameters (1)")
	s.click("button Run with other values", "prod", "Run")
	s.waitForText("14 inserted")
	s.expect("dev and prod", "240,254", s.query("SELECT (SELECT count(*) FROM samples.dev.orders), (SELECT count(*) FROM samples.prod.orders)"))
	s.click("Flows", "Data space")
	s.waitForText("Data Object Input")
	s.shoot("window-four-tabs")
	s.click("Flows")
	marks := s.await("the list", func(marks []mark) bool { return slices.ContainsFunc(marks, matches("city_sales_dmo")) })
	marks = slices.DeleteFunc(marks[slices.IndexFunc(marks, matches("Recent flows")):], func(m mark) bool { return !strings.Contains(m.Text, "_") || strings.Contains(m.Text, " ") })
	var names []string
	for _, m := range marks {
		names = append(names, m.Text)
	}
	s.expect("the recent flows", "city_sales_dlo dev_and_prod change_feed daily_orders city_sales_dmo", strings.Join(names, " "))
	s.shoot("window-start-page")
}

func TestMenusTooltipsAndShortcuts(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: first, tool: text_input}")
	s.point(s.waitForText("button Undo"))
	s.waitForText("Undo")
	s.shoot("window-tooltip")
	s.press("F1")
	s.waitForText("Ctrl+Shift+Z")
	s.shoot("shortcuts")
	s.press("Escape")
	s.waitForTextAbsent("Keyboard shortcuts")

	s.press("F7")
	s.waitForText("Select a node that has no problem to see its fields.")

	s.click("box first")
	s.press("F4", "ctrl+a", "ctrl+c", "End", "ctrl+v")
	s.waitForText("box firstfirst")
	s.press("ctrl+z")
	s.waitForText("box first")

	s.click("menu Edit")
	s.press("Escape")
	s.waitForTextAbsent("menu Duplicate")
	s.click("Fields") // nothing has the keyboard now
	s.press("Delete")
	s.waitForTextAbsent("box first")

	s.click("menu View", "menu Language")
	s.shoot("window-menu")
	s.click("menu Türkçe")
	s.waitForText("The language applies*")
	s.quit()
	stored, err := os.ReadFile(filepath.Join(s.home, ".config", "fyne", appID, "preferences.json"))
	if s.must(err); !strings.Contains(string(stored), `"language":"tr"`) {
		t.Errorf("the preferences are %s", stored)
	}
}

func TestAProblemLeadsToItsField(t *testing.T) {
	s := newWindowHarness(t)
	s.file("in.csv", "price\n2\n")
	s.opening(`- {name: file, tool: input, path: in.csv}
- {name: sums, tool: formula, input: file, formulas: [{column: a, expression: price + 1}, {column: b, expression: cost}]}`)
	s.click("Problems (1)", "The formula of b*")
	s.write("price * 21")
	s.waitForTextAbsent("marked *")
	s.awaitStored("example", "price * 21")
	if stored := s.stored("example"); !strings.Contains(stored, "price + 1") || strings.Contains(stored, "cost") {
		t.Errorf("the wrong field was changed:\n%s", stored)
	}
}

func TestFormsFindOneOf500Fields(t *testing.T) {
	s := newWindowHarness(t)
	var names, changes []string
	for i := range 500 {
		names = append(names, fmt.Sprint("field_", i))
		changes = append(changes, fmt.Sprintf("{column: field_%d, rename: new_%[1]d}", i))
	}
	s.file("wide.csv", strings.Join(names, ",")+"\n"+strings.Repeat("1,", 499)+"1\n")
	s.query("CREATE TABLE wide (" + strings.Join(names, " BIGINT, ") + " BIGINT, extra BIGINT)")
	s.opening(`- {name: file, tool: input, path: wide.csv}
- {name: staged, tool: stream_in, input: file, connection: local}
- {name: save, tool: write, input: staged, mode: merge, table: wide}
- {name: renamed, tool: select, input: file, changes: [` + strings.Join(changes, ", ") + "]}")
	s.click("box renamed", "1 to 20 of 500")
	s.typeIn("481")
	s.press("Return")
	s.waitForText("new_480")
	s.shoot("window-wide-select")
	s.click("marked save", "Configure merge…")
	s.waitForText("wide is a table with 501 fields")
	s.click("Source field")
	s.typeIn("_49")
	s.waitForText("field_495")
	s.press("Down")
	s.shoot("window-picker")
	s.press("Return")
	s.waitForText("field_490")
	s.waitForTextAbsent("extra")
	s.click("Unmapped only")
	s.waitForText("extra")
	s.waitForTextAbsent("field_0")
	s.shoot("window-wide-merge")
}

func TestAPanicIsLoggedAndLosesNoSavedEdit(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: first, tool: text_input}")
	s.click("Filter")
	s.awaitStored("example", "tool: filter")
	_, err := fmt.Fprintln(s.questions, panicRequest)
	if s.must(err); s.designer.Wait() == nil {
		t.Fatal("the designer did not crash")
	}
	log, err := os.ReadFile(crashLog(s.workspace.Dir))
	if s.must(err); !strings.Contains(string(log), "panic: "+panicRequest) {
		t.Errorf("the crash log is %q", log)
	}
	s.start()
	s.waitForText("Mescla crashed last time*")
	s.waitForText("box filter")
}

func TestADamagedStoreIsRestored(t *testing.T) {
	s := newWindowHarness(t)
	f, err := flow.Decode([]byte("{mescla: 1, name: example, nodes: [{name: first, tool: text_input}]}"))
	s.must(err)
	_, err = s.workspace.Add(f, storage.Refuse)
	s.must(err)
	s.must(os.RemoveAll(filepath.Join(s.workspace.Dir, "backups")))
	_, err = s.workspace.Add(newFlow("later"), storage.Refuse) // makes a backup that holds the first
	s.must(err)
	damage := func() { s.file(".mescla/mescla.db", strings.Repeat("not a store ", 4000)) }
	damage()
	s.start()
	s.waitForText("The workspace is damaged")
	s.shoot("window-damaged")
	s.press("Return")
	s.waitForText("box first")

	damage()
	s.click("Filter", "Restore the backup…", "Restore the backup")
	s.waitForText("example_2")
	s.awaitStored("example_2", "tool: filter")
}

func TestEscapeAsksBeforeLosingAConnectionsEdits(t *testing.T) {
	s := newWindowHarness(t)
	s.start()
	s.click("Connections", "Databricks warehouse", "jdbc:databricks*")
	s.reach("shift+Tab", "Production*")
	s.press("space", "Escape")
	s.waitForText("Discard the changes?")
	s.reach("Tab", "Discard")
	s.press("Return")
	s.waitForText("box save")
}

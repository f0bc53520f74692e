package ui

import (
	"slices"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/warehouse/databricks/databrickstest"
	"mescla/storage"
)

func TestARunCanBeCancelled(t *testing.T) {
	s := newWindowHarness(t)
	s.query("CREATE TABLE total AS SELECT 7 AS n")
	s.opening(`- {name: slow, tool: connect, connection: local, query: 'SELECT max(hash(i)) AS n FROM range(10000000000000) AS numbers(i)'}
- {name: save, tool: write, input: slow, table: total, mode: overwrite}`)
	s.click("box slow", "Stop")
	s.waitForText("The preview was stopped.")
	s.click("Run")
	s.waitForText("Reading the source")
	s.click("box save") // the window still answers
	s.waitForText("Overwrite the table")
	s.shoot("running")
	s.click("Cancel")
	s.waitForText("The run was cancelled*")
	s.clickAt(s.onCanvas(20, 60))
	s.expect("the table", "7", s.query("SELECT n FROM total"))
}

func TestACopiedCellStaysText(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: rows, tool: text_input, columns: [{name: a}], rows: [['=1+1']]}")
	s.click("box rows", "=1+1")
	s.keys("ctrl+c")
	s.click("Search tools*")
	s.keys("ctrl+v")
	s.waitForText("'=1+1")
}

func TestVersionsAreMadeOpenedAndDeleted(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: a, tool: input}")
	s.click("Version 1 · default", "New from this…", "Create", "Open")
	s.waitForTextAbsent("Versions")
	s.addTool("Sort")
	s.waitForText("box sort")
	s.click("Version 2", "Delete…", "Delete", "Close")
	s.waitForText("Version 1 · default")
	s.waitForTextAbsent("box sort")
}

// newWarehouseScreen has the connection "sales", to the test warehouse.
func newWarehouseScreen(t *testing.T, production bool) (*windowHarness, *databrickstest.Warehouse) {
	w := databrickstest.Open(t)
	for _, variable := range w.Environment() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	s := newWindowHarness(t)
	connection, err := engine.NewConnection("sales", w.URL)
	s.must(err)
	connection.Production = production
	s.must(s.workspace.AddConnection(connection, ""))
	return s, w
}

func TestAMergeOnWarehouse(t *testing.T) {
	s, w := newWarehouseScreen(t, true)
	w.Exec(t, "CREATE TABLE goods AS SELECT 1 AS id, 'bolt' AS name")
	s.file("in.csv", "id,name\n1,nut\n2,screw\n")
	s.opening(`- {name: file, tool: input, path: in.csv}
- {name: staged, tool: stream_in, input: file, connection: sales}
- {name: save, tool: write, input: staged}`)
	s.click("marked save", "Create a new table", "Merge Tables", "Browse…", w.Catalog)
	s.click(w.Schema, "goods", "Choose")
	s.waitForText(w.Catalog + "." + w.Schema + ".goods is a Delta table with 2 fields")
	s.click("Source field", "id", "Insert")
	s.waitForText("MERGE INTO*")
	s.shoot("warehouse-dialog")
	s.click("Save")
	s.waitForText("PRODUCTION: sales")
	s.waitForText("Load the rows")
	s.click("Run")
	s.waitForText("bolt → nut")
	s.click("Write to production")
	s.waitForText("2 rows. This is*")
	s.waitForText("1 updated")
	s.shoot("warehouse-run")
	if rows := w.Query(t, "SELECT name FROM goods ORDER BY id").Values; len(rows) != 2 || rows[0][0].Text != "nut" {
		t.Errorf("the table has %v", rows)
	}
	s.click("Runs")
	s.waitForText("Undo this write…")
	s.shoot("warehouse-history")
	s.click("Undo this write…", "Restore the table")
	s.waitForText("Run 1*")
	s.await("the undo", func(marks []mark) bool {
		return slices.ContainsFunc(marks, func(m mark) bool { return strings.Contains(m.Text, "undone by analyst") })
	})
	if rows := w.Query(t, "SELECT name FROM goods").Values; len(rows) != 1 || rows[0][0].Text != "bolt" {
		t.Errorf("after the undo, the table has %v", rows)
	}
}

func TestALongHistoryShowsItsLatestRun(t *testing.T) {
	s := newWindowHarness(t)
	f := newFlow("example")
	entry, err := s.workspace.Add(f, storage.Refuse)
	s.must(err)
	for range 20 {
		s.must(s.workspace.AddRun(entry.History(), storage.Run{User: "analyst"}, f))
	}
	s.start()
	s.click("Runs")
	s.waitForText("20 ·*")
}

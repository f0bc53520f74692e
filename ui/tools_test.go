package ui

import (
	"os"
	"path/filepath"
	"testing"

	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/storage"
)

// opening stores a flow, so that the designer starts with it.
func (s *windowHarness) opening(nodes string) {
	s.t.Helper()
	f, err := flow.Decode([]byte("mescla: 1\nname: example\nnodes:\n" + nodes))
	s.must(err)
	f.Dir = s.home
	_, err = s.workspace.Add(f, storage.Refuse)
	s.must(err)
	s.start()
}

func (s *windowHarness) addTool(title string) {
	s.click("Search tools*")
	s.write(title)
	s.keys("Return")
}

func TestTransformingWithForms(t *testing.T) {
	s := newWindowHarness(t)
	s.file("sales.csv", "city,quantity,unit price,day\nOslo,2,1.50,01/02/2026\nBursa,1,9.00,03/02/2026\nOslo,5,0.20,04/02/2026\nLyon,0,3.00,05/02/2026\n")
	s.opening("- {name: sales, tool: input, path: sales.csv}")
	s.click("box sales", "Day first*")
	s.waitForText("2026-02-03")

	s.addTool("Filter")
	s.click("Field", "quantity", "equals", "is more than", "Value")
	s.write("0")
	s.click("Add")
	s.waitForText("3 rows.")
	s.click("out filter.false")
	s.waitForText("Lyon")
	s.shoot("tools-filter")

	s.click("out filter.true")
	s.addTool("Formula")
	s.click("Add a formula", "A new or existing field")
	s.write("total")
	s.click("price * quantity")
	s.write("round(quantiy * un")
	s.waitForText("Tab · decimal(18,2)")
	s.keys("Tab")
	s.xdotool("type", ", 1)")
	s.waitForText("There is no field*")
	s.shoot("tools-formula")
	s.write("quantity * [unit price]")
	s.waitForText("First row: 3.00*")

	s.addTool("Summarize")
	s.click("city", "Add a result", "Choose a field", "total", "Count", "Sum")
	s.waitForText("4.00")
	s.shoot("tools-summarize")
	s.addTool("Output Data")
	s.click("result.csv or*")
	s.write("out/report.csv")
	s.click("Run")
	s.waitForText("2 written")
	report, err := os.ReadFile(filepath.Join(s.home, "out", "report.csv"))
	s.must(err)
	s.expect("the report", "city,sum_total\nBursa,9.00\nOslo,4.00\n", string(report))
}

func TestTwoLocationsAreJoinedWithOneClick(t *testing.T) {
	s := newWindowHarness(t)
	s.query("CREATE TABLE shops AS SELECT 1 AS id, 'Oslo' AS city")
	s.opening(`- {name: typed, tool: text_input, columns: [{name: id, type: int}], rows: [[1]]}
- {name: shops, tool: connect, connection: local, table: shops}
- {name: both, tool: join, at: [480, 90], left: typed, right: shops, keys: [{left: id, right: id}]}`)
	s.click("marked both", "Insert Data Stream In")
	s.waitForText("wire stream_in both")
	s.waitForText("Oslo")
	s.shoot("tools-join")
}

func TestEveryToolHasAForm(t *testing.T) {
	s := newWindowHarness(t)
	s.file("in.csv", "id,name\n1,bolt\n")
	s.opening("- {name: file, tool: input, path: in.csv}")
	for _, each := range tool.All() {
		spec := each.Spec()
		s.click("box file")
		s.addTool(spec.Help)
		s.waitForText(spec.Help)
		s.waitForText("box " + spec.ID)
		s.shoot("form-" + spec.ID)
		s.keys("ctrl+z")
		s.waitForTextAbsent("box " + spec.ID)
	}
}

func TestEditingOnTheCanvas(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(`- {name: a, tool: text_input, columns: [{name: id}]}
- {name: b, tool: stream_in, input: a, connection: local}
- {name: c, tool: stream_out, input: b}`)
	s.wire("c.output", "b.input")
	s.waitForText("That wire would make a cycle*")
	s.drag(s.onCanvas(10, 100), s.waitForText("box b"))
	s.keys("Delete")
	s.waitForTextAbsent("box a")
	s.waitForTextAbsent("box b")
	s.waitForText("marked c")
	s.keys("ctrl+z")
	s.waitForText("wire a b")
	s.click("wire b c")
	s.keys("Delete")
	s.waitForTextAbsent("wire b c")
	s.keys("ctrl+z")
	s.waitForText("wire b c")
	s.keys("ctrl+shift+z")
	s.waitForTextAbsent("wire b c")

	s.click("box a", "Edit the table…", "Add a row", "null")
	s.write("typed value")
	s.shoot("text-input")
	s.click("Save")
	s.waitForText("1 row.")
	s.waitForText("typed value")
}

func TestAFlowChangedElsewhereIsNotOverwritten(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: a, tool: input}")
	s.click("Parameters", "Add Parameter") // an open dialog keeps the designer from loading the change
	s.write("mine")
	s.saveElsewhere()
	s.click("Save")
	s.waitForText("Not saved")
	s.shoot("not-saved")
	s.click("Save as a copy")
	s.waitForText("example_2")
	s.waitForText("Parameters (1)")
	s.expect("the other's flow", "mescla: 1\nname: example\nnodes: []\n", s.stored("example"))

	s.click("Flows", "example", "Move to trash", "Trash", "example", "Restore", "Trash", "example", "Rename…")
	s.write("renamed")
	s.click("Rename", "Duplicate")
	s.waitForText("renamed_2")
	s.shoot("flows")
	s.click("Export…", "Export", "Import…", "renamed_2.flow.yaml", "Open")
	s.waitForTextAbsent("Trash")
	s.waitForText("renamed_2")
	s.waitForText("Version 2")
}

func TestAFirstLoadCreatesItsTarget(t *testing.T) {
	s := newWindowHarness(t)
	s.file("in.csv", "id,price\n1,2.50\n")
	s.opening(`- {name: file, tool: input, path: in.csv}
- {name: staged, tool: stream_in, input: file, connection: local}
- {name: save, tool: write, input: staged, mode: merge, table: shop.sales.prices}`)
	s.click("marked save", "Configure merge…", "Create the target from the source")
	s.waitForText("shop.sales.prices is a table with 2 fields")
	s.click("Source field", "id", "Insert", "Custom", "price", "[none]")
	s.waitForText(`The field "price" has no source*`)
	s.shoot("merge-custom")
	s.click("[none]", "price", "Browse…", "shop", "prices")
	s.shoot("catalog")
	s.click("Choose")
	s.waitForText("SET preserve_insertion_order*")
	s.click("Save", "Run")
	s.waitForText("1 inserted")
	s.expect("the table", "1,2.50,DECIMAL(38,2)", s.query("SELECT *, typeof(price) FROM shop.sales.prices"))
}

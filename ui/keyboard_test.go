package ui

import (
	"os"
	"path/filepath"
	"testing"
)

// build adds a tool after the selected node, waits for its check, and goes to its first setting.
func (s *windowHarness) build(title, node string) {
	s.t.Helper()
	s.command(title)
	s.waitForText("marked " + node)
	s.press("Return")
}

// search picks from the focused list by typing.
func (s *windowHarness) search(hint, typed string) {
	s.t.Helper()
	s.waitForText("focused " + hint)
	s.typeIn(typed)
	s.press("Return")
}

func (s *windowHarness) buildInput(node, path string) {
	s.t.Helper()
	s.build("Input Data", node)
	s.typeIn(path)
	s.waitForText("Remembers*")
}

func TestAChangeFeedNeedsNoMouse(t *testing.T) {
	s := newWindowHarness(t)
	s.file("feed.csv", "sku,on_hand,op,seq\n1,7,U,2\n1,5,U,1\n2,0,D,3\n4,9,I,4\n")
	s.query("CREATE TABLE stock AS SELECT * FROM (VALUES (1, 1), (2, 2), (3, 3)) AS t(sku, on_hand)")
	s.opening("")
	s.buildInput("input", "feed.csv")
	s.command("Data Stream In")
	s.build("Write Data In-DB", "write")
	s.search("Create a new table", "merge")
	s.waitForText("Merge fields")
	s.press("Tab", "space") // Browse
	s.waitForText("stock")
	s.search("Search", "sto")
	s.search("Source field", "sku")
	s.waitForText("focused sku") // a change keeps the keyboard where it is
	s.reach("Tab", "Insert")
	s.press("space")
	s.press("Tab", "Tab", "Tab", "Tab", "Tab") // which scrolls
	s.search("Stop the flow", "seq")
	s.press("Tab", "Tab")
	s.typeIn("op = 'D'")
	s.reach("Tab", "Preview changes")
	s.press("space")
	s.waitForText("1 → 7")
	s.press("Escape", "Tab", "Tab", "Return") // past Cancel, to Save
	s.waitForText("Deletes when")
	s.press("ctrl+r")
	s.waitForText("1 deleted")
	s.expect("the stock", "1,7\n3,3\n4,9", s.query("SELECT * FROM stock ORDER BY sku"))
}

func TestAReportByParameterNeedsNoMouse(t *testing.T) {
	s := newWindowHarness(t)
	s.file("customers.csv", "id,name,city\n10,Ana,Lisboa\n11,Can,Bursa\n")
	s.query("CREATE TABLE sales_dev AS SELECT * FROM (VALUES (1, 10, 5, 'a'), (2, 11, 7, 'b'), (3, 10, 1, 'c')) AS t(sale, customer, amount, note)")
	s.opening("")
	s.press("ctrl+shift+p")
	s.reach("Tab", "Add Parameter")
	s.press("space")
	s.typeIn("env\t\tdev") // past the type, to the value
	s.waitForText("Now: dev")
	s.press("Return")
	s.buildInput("input", "customers.csv")
	s.build("Join", "join")
	s.build("Connect In-DB", "connect")
	s.press("Tab")
	s.typeIn("sales_$$env")
	s.waitForTextAbsent("marked connect")
	s.command("Data Stream Out")
	s.press("ctrl+l")
	s.take("join.right")
	s.press("ctrl+f")
	s.take("join")
	s.waitForText("Add a pair of fields*")
	s.press("Return", "space")
	s.search("Left field", "id")
	s.press("Tab")
	s.search("Right field", "cust")
	s.build("Summarize", "summarize")
	s.search("Search", "city")
	s.reach("Tab", "Add a result")
	s.press("space")
	s.search("Choose a field", "am")
	s.press("Tab")
	s.search("Count", "sum")
	s.build("Output Data", "output")
	s.typeIn("report_$$env.csv")
	s.waitForTextAbsent("marked *")
	s.press("ctrl+r")
	s.waitForText("2 written")
	report, err := os.ReadFile(filepath.Join(s.home, "report_dev.csv"))
	s.must(err)
	s.expect("the report", "city,sum_amount\nBursa,7\nLisboa,6\n", string(report))
}

func TestASpaceAndItsTransformNeedNoMouse(t *testing.T) {
	s := newWindowHarness(t)
	s.query("CREATE TABLE people AS SELECT * FROM (VALUES (1, 'EU'), (2, 'US')) AS t(id, region)")
	s.opening("")
	s.command("Manage data spaces")
	s.reach("Tab", "New space…")
	s.press("space")
	s.waitForText("Create")
	s.typeIn("emea")
	s.press("Return")
	s.reach("Tab", "Add a member…")
	s.press("space")
	s.reach("Tab", "New DLO…")
	s.press("space")
	s.search("catalog.schema.table", "people")
	s.waitForText("2 of 2*")
	s.press("Tab")
	s.typeIn("region = 'EU'")
	s.waitForText("1 of 2*")
	s.reach("Tab", "Save")
	s.press("Return")
	s.waitForText("Filter…")
	s.press("F7")
	s.reach("Tab", "New DMO…")
	s.press("space")
	s.typeIn("person\t")
	s.search("Map a member…", "peo")
	s.waitForText("region")
	s.press("Return")
	s.waitForText("Fields and mappings…")
	s.press("Escape", "ctrl+n")
	s.typeIn("europeans")
	s.reach("Tab", "DMO transform")
	s.press("space", "Tab")
	s.search("Choose a space", "emea")
	s.press("Return")
	s.build("Data Object Input", "object_input")
	s.search("Choose an object", "per")
	s.build("Data Object Output", "object_output")
	s.typeIn("european")
	s.waitForTextAbsent("marked *")
	s.press("ctrl+r")
	s.waitForText("1 written")
}

package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
)

const sales = `- {name: sales, tool: text_input, columns: [{name: region}, {name: amount, type: int}], rows: [[EU, 5], [US, 50], [EU, 500]]}
- {name: kept, tool: filter, input: sales}
- {name: save, tool: stream_in, input: kept, connection: local, mode: overwrite}`

func (s *windowHarness) seeStored(part string) {
	s.t.Helper()
	s.await(part+" in the stored flow", func([]mark) bool { return strings.Contains(s.stored("example"), part) })
}

func TestParametersAreAddedUsedAndRun(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(sales)
	s.click("Parameters", "Add Parameter")
	s.write("env")
	s.click("value")
	s.write("dev")
	s.click("Add Parameter")
	s.write("my-limit")
	s.click("Static", "Expression", "value")
	s.write("6 * 10")
	s.click("Save")
	s.waitForText(`"my-limit" cannot name a parameter*`)
	s.click("my-limit")
	s.write("limit")
	s.waitForText("Now: 60")
	s.click("Save", "box kept", "amount > 100*")
	s.write("amount < $$l")
	s.waitForText("Tab · 60")
	s.keys("Tab")
	s.waitForText("= amount < 60")
	s.waitForText("2 rows.")
	s.click("box save", "catalog.schema.table")
	s.write("sales_$$")
	s.waitForText("Enter · dev")
	s.shoot("parameters-completion")
	s.keys("Return")
	s.waitForText("= sales_dev")
	s.click("Run")
	s.waitForText("2 rows. This is sales_dev now.")
	s.expect("the table", "EU,5\nUS,50", s.query("SELECT * FROM sales_dev ORDER BY amount"))

	s.click("icon *drop*", "Run with…", "dev")
	s.write("prod")
	s.click("Save as a set…")
	s.write("live")
	s.click("Save", "Computed: 6 * 10")
	s.write("6")
	s.shoot("parameters-run-with")
	s.click("Run")
	s.waitForText("1 row. This is sales_prod now.")
	s.click("env=prod,…", "live")
	s.waitForText("= sales_prod")
	s.shoot("parameters-set")

	s.click("Parameters (2)", "env")
	s.write("stage")
	s.waitForText("Rewrite the references to $$env in save")
	s.click("icon *delete*")
	s.waitForText("These refer to it, and their references will no longer be replaced: kept.")
	s.click("Cancel")
	s.shoot("parameters-form")
	s.click("Save")
	s.waitForText("sales_$$stage")
	s.seeStored("values: {stage: prod}")

	s.click("box sales", "Data")
	s.addTool("Sample")
	s.click("A whole number")
	s.write("$$li")
	s.keys("Return")
	s.waitForText("= 60")
	s.waitForText("3 rows.")
	s.seeStored("n: $$limit")
}

func TestMenusUseTheCurrentValueAndKeepTheReference(t *testing.T) {
	s := newWindowHarness(t)
	s.query("CREATE TABLE sales_dev (region STRING, amount INT)")
	s.opening(`- {name: sales, tool: text_input, columns: [{name: region}, {name: amount, type: int}], rows: [[EU, 5], [US, 50]]}
- {name: kept, tool: filter, input: sales}
- {name: staged, tool: stream_in, input: kept, connection: $$place}
- {name: save, tool: write, input: staged, mode: merge, table: sales_$$env}
parameters: [{name: env, value: dev}, {name: place, value: local}, {name: region, value: US}]`)
	s.click("box kept", "Field", "region", "Value")
	s.write("$$region")
	s.click("Add")
	s.waitForText("= region = US")
	s.waitForText("1 row.")
	s.click("box staged")
	s.waitForText("= local")
	s.click("box save", "Configure merge…")
	s.waitForText("sales_dev is a table with 2 fields")
	s.click("Source field", "region", "Insert", "Save", "Run")
	s.waitForText("1 inserted")
	s.seeStored("table: sales_$$env")
	s.expect("the table", "US,50", s.query("SELECT * FROM sales_dev"))
}

const toProduction = `- {name: rows, tool: text_input, columns: [{name: id}], rows: [[1]]}
- {name: unwritten, tool: text_input, columns: [{name: id}], rows: [[$$gone]]}
- {name: save, tool: stream_in, input: rows, connection: sales_warehouse, mode: overwrite, table: goods}`

func TestDraftsVersionsAndLocks(t *testing.T) {
	s := newWindowHarness(t)
	live, err := engine.NewConnection("sales_warehouse", "duckdb:"+filepath.Join(s.home, "live.duckdb"))
	s.must(err)
	live.Production = true
	s.must(s.workspace.AddConnection(live, ""))
	s.opening(toProduction)
	s.waitForText("warned unwritten")
	s.click("icon *drop*", "Run with…")
	s.waitForText("With these values the run writes to PRODUCTION: sales_warehouse")
	s.click("Cancel")
	s.click("Run", "Write to production")
	s.waitForText("1 row. This is goods now.")
	s.addTool("Sort")
	s.waitForText("Make a draft?")
	s.shoot("versions-draft")
	s.click("Make a draft")
	s.waitForText("box sort")
	if strings.Contains(s.stored("example"), "sort") {
		t.Fatal("the edit went into the default version")
	}
	s.click("Parameters")
	s.waitForText("Parameters can be edited only in the flow's default version*")
	s.click("Cancel", "Version 2")
	s.waitForText("node sort · (added)")
	s.shoot("versions-panel")
	s.click("Make default", "Close")
	s.waitForText("Version 2 · default")
	s.seeStored("sort")

	s.workspace.User = "colleague"
	_, err = s.workspace.TakeOver(1, true)
	s.must(err)
	s.waitForText("Read-only: locked by colleague since*")
	s.click("box save")
	s.addTool("Unique")
	s.waitForText("Example is locked by colleague*")
	s.waitForTextAbsent("box unique")
	s.shoot("versions-locked")
	s.click("Take over…", "Take over")
	s.waitForTextAbsent("Read-only*")
	if _, err := s.workspace.Lock(1); err == nil {
		t.Error("the designer does not hold the lock")
	}
	s.click("Runs", "Restore as a version…", "Restore")
	s.waitForText("Version 3")
	s.waitForTextAbsent("box sort")
	s.quit()
	_, err = s.workspace.Lock(1)
	s.must(err)
}

func TestSharingAFlowFile(t *testing.T) {
	s := newWindowHarness(t)
	s.must(os.Mkdir(filepath.Join(s.home, "data"), 0o700))
	s.file("data/in.csv", "id\nfound\n")
	s.file("theirs.flow.yaml", "{mescla: 1, nodes: [{name: a, tool: input, path: inbox/in.csv}, {name: b, tool: stream_in, input: a, connection: lake}]}")
	s.opening("- {name: a, tool: input}")
	s.click("Flows", "Import…", "theirs.flow.yaml", "Open", "Keep its name", "local", "Leave it as it is")
	s.write("data")
	s.shoot("sharing-import")
	s.click("Import", "box b")
	s.waitForText("found")

	path := filepath.Join(s.home, "linked"+flow.Suffix)
	s.click("Version 1 · default", "Link to a flow file…")
	s.write(path)
	s.click("Link", "Close")
	linked, err := flow.ReadFile(path)
	s.must(err)
	linked.Remove("b")
	s.must(flow.WriteFile(path, linked))
	s.click("Compare…")
	s.waitForText("node b · (removed)")
	s.shoot("sharing-outside")
	s.click("Make the file the default")
	s.waitForText("Version 2 · default")
	s.waitForTextAbsent("box b")
	s.waitForTextAbsent("Compare…")
}

func TestAChangeElsewhereIsLoaded(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("- {name: a, tool: input}")
	s.saveElsewhere()
	s.waitForText("The flow was changed elsewhere*")
	s.waitForTextAbsent("box a")
}

// saveElsewhere empties the flow "example" from this process.
func (s *windowHarness) saveElsewhere() {
	entry, _, err := s.workspace.Find("example")
	s.must(err)
	_, err = s.workspace.Save(entry, &flow.Flow{Name: "example", Dir: s.home})
	s.must(err)
}

package ui

import (
	"path/filepath"
	"testing"

	"mescla/engine"
)

const upsertFlow = `- {name: file, tool: input, path: in.csv}
- {name: staged, tool: stream_in, input: file, connection: local}
- {name: save, tool: write, input: staged, table: goods, mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert}}`

func withGoods(t *testing.T) *windowHarness {
	s := newWindowHarness(t)
	s.query("CREATE TABLE goods AS SELECT * FROM (VALUES (1, 'bolt'), (3, 'pin')) AS rows(id, name)")
	s.file("in.csv", "id,name\n1,nut\n2,cog\n")
	return s
}

func TestAPlanShowsRowsRefusalsAndLimits(t *testing.T) {
	s := withGoods(t)
	s.opening(upsertFlow)
	s.click("Plan")
	s.waitForText("bolt → nut")
	s.click("Show…", "Only the inserted")
	s.waitForTextAbsent("bolt → nut")
	s.waitForText("cog")

	s.click("box save", "Configure merge…", "No limit; or 5000, or 10%")
	s.write("some")
	s.waitForText("max_deleted: *")
	s.write("0")
	s.click("No limit; or 5000, or 10%")
	s.write("10%")
	s.shoot("plan-limits")
	s.click("Save")
	s.waitForText("The flow has been edited since*")
	s.click("Plan")
	s.waitForText("Stopped at save: 1 row of 2 in goods would be updated*")
	s.waitForText("bolt → nut")

	s.file("in.csv", "id,name\n7,first\n7,second\n,keyless\n")
	s.click("Plan")
	s.waitForText("keyless")
	s.click("Next reason (1 of 2)")
	s.waitForText("second")
	s.shoot("plan-refusal")
}

func TestALocalTestIsSetUpSavedAndFails(t *testing.T) {
	s := withGoods(t)
	s.opening(upsertFlow)
	s.click("Test locally")
	s.waitForText("has no stand-in")
	s.click("Make one…", "Type rows…", "null")
	s.write("typed")
	s.click("null")
	s.write("2")
	s.click("Save")
	s.waitForText("typed → cog")

	s.click("Stand-ins", "Change…", "Only the rows that the source*")
	s.shoot("test-stand-in")
	s.click("Pull a snapshot")
	s.waitForText("bolt → nut")
	s.click("Save as test…")
	s.waitForText("Its name*")
	s.write("names change")
	s.click("Save", "Save the rows")
	s.waitForText("passed")
	s.shoot("test-passed")

	s.click("box save", "Configure merge…", "Ignore", "Save")
	s.waitForText("not run since the last edit")
	s.click("Run the tests", "Show why")
	s.waitForText("goods is not as expected: 1 row missing, 0 unexpected.")
	s.waitForText("cog")
	s.waitForText("Tests (1 failed)")
	s.shoot("test-failed")
	s.expect("the real table", "1,bolt\n3,pin", s.query("SELECT * FROM goods ORDER BY id"))
}

func TestTheDesignerAsksBeforeProductionAndBeforeARepeat(t *testing.T) {
	s := withGoods(t)
	connection, err := engine.NewConnection("sales", "duckdb:"+filepath.Join(s.home, "sales.duckdb"))
	s.must(err)
	connection.Production = true
	s.must(s.workspace.AddConnection(connection, ""))
	s.opening(`- {name: file, tool: input, path: in.csv}
- {name: staged, tool: stream_in, input: file, connection: local}
- {name: save, tool: write, input: staged, table: goods, mode: append}
- {name: copy, tool: stream_in, input: file, connection: sales, mode: overwrite, table: copies}`)
	s.click("Run")
	s.waitForText("Write to production?")
	s.waitForText("copies")
	s.click("Cancel", "Run")
	s.waitForTextAbsent("in.csv was loaded*")
	s.expect("the table after a cancel", "2", s.query("SELECT count(*) FROM goods"))
	s.click("Write to production")
	s.waitForText("2 rows. This is*")
	s.click("Run")
	s.waitForText("in.csv was loaded into goods by analyst*")
	s.shoot("production")
	s.click("Cancel", "box copy")
	s.keys("Delete")
	s.click("Edit version 1")
	s.waitForTextAbsent("box copy")
	s.click("Run", "Append again")
	s.waitForText("6 rows. This is goods now.")
	s.file("in.csv", "id,name\n5,rod\n")
	s.click("Run")
	s.waitForText("7 rows. This is goods now.")
	s.click("Runs")
	s.waitForText("Run 3 of version 1*")
	s.shoot("runs")
	s.click("SQL…")
	s.waitForText("-- save: Reading the source, in local")
}

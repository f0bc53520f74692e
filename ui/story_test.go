package ui

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"mescla/engine/flow"
)

func (s *windowHarness) stored(name string) string {
	s.t.Helper()
	entry, _, err := s.workspace.Find(name)
	s.must(err)
	f, _, err := s.workspace.Load(entry.ID)
	s.must(err)
	return string(flow.Encode(f))
}

func (s *windowHarness) expect(what, want, got string) {
	s.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// TestMergeStory builds a merge with the mouse, runs it, and finds it again after a restart.
func TestMergeStory(t *testing.T) {
	s := newWindowHarness(t)
	s.file("prices.csv", "sku,name,price\n1,bolt,1.50\n2,nut,0.30\n4,screw,0.75\n")
	s.query("CREATE TABLE goods (id INT, name STRING, price DECIMAL(10,2))")
	s.query("INSERT INTO goods VALUES (1, 'bolt', 1.50), (2, 'nut', 0.25), (3, 'washer', 0.10)")
	s.start()
	s.newFlow("prices")
	s.shoot("story-1-empty")

	s.drag(s.waitForText("Write Data In-DB"), s.onCanvas(660, 90))
	s.drag(s.waitForText("Data Stream In"), s.onCanvas(390, 230))
	s.drag(s.waitForText("Input Data"), s.onCanvas(120, 90))
	s.waitForText("marked input")
	s.wire("input.output", "write.input")
	s.waitForText("Write Data In-DB takes rows that are in a database*")
	s.waitForTextAbsent("wire *")
	s.wire("input.output", "stream_in.input")
	s.wire("stream_in.output", "write.input")
	s.waitForText("wire stream_in write")

	s.click("box write", "Create a new table")
	s.shoot("story-2-greyed")
	s.click("Merge Tables")
	s.keys("Escape")
	s.waitForText("Merge Tables needs a working*")
	s.waitForText("Create a new table")

	s.click("box input", "Browse…", "prices.csv", "Open")
	s.waitForText("screw")
	s.waitForTextAbsent("marked input")
	s.shoot("story-3-input")

	s.click("box write", "Create a new table", "Merge Tables")
	s.waitForText("Merge fields")
	s.write("goods")
	s.click("Apply")
	s.waitForText("goods is a table with 3 fields")
	s.click("Source field", "sku", "Target field", "id", "Save")
	s.waitForText("Choose whether source rows with no match*")
	s.click("Insert")
	s.waitForText("SET preserve_insertion_order*")
	s.click("Preview changes")
	s.waitForText("0.25 → 0.30")
	s.click("Back")
	s.waitForText("1 updated")
	s.shoot("story-4-dialog")
	s.click("Save")
	s.waitForText("sku = id")
	s.waitForTextAbsent("marked *")
	s.expect("the table before the run", "1,bolt,1.50\n2,nut,0.25\n3,washer,0.10", s.query("SELECT * FROM goods ORDER BY id"))

	s.click("Run")
	for _, text := range []string{"1 updated", "1 inserted", "0 deleted", "1 unchanged", "4 rows. This is goods now.", "0.30", "Saved"} {
		s.waitForText(text)
	}
	s.shoot("story-5-run")
	s.expect("the table", "1,bolt,1.50\n2,nut,0.30\n3,washer,0.10\n4,screw,0.75", s.query("SELECT * FROM goods ORDER BY id"))

	s.drag(s.waitForText("box input"), s.onCanvas(120, 230)) // an edit just before quitting is saved too
	s.quit()
	left := s.stored("prices")
	s.start()
	s.waitForText("wire input stream_in")
	if input, staged := s.waitForText("box input"), s.waitForText("box stream_in"); input.Y != staged.Y {
		t.Errorf("the move was lost: input is at y %v, and stream_in at %v", input.Y, staged.Y)
	}
	s.click("box write", "Runs")
	s.waitForText("sku = id")
	s.waitForText("write: goods: 1 updated, 1 inserted*")
	s.quit()
	s.expect("the flow after reopening", left, s.stored("prices"))
}

// TestSample runs the flow that a new workspace opens on. Its screenshots are those of the manual.
func TestSample(t *testing.T) {
	s := newWindowHarness(t)
	s.start()
	s.click("box save", "Configure merge…")
	s.waitForText("SET preserve_insertion_order*")
	s.click("Preview changes", "Back")
	s.waitForText("40 updated")
	s.shoot("merge-dialog")
	s.click("Cancel", "Plan")
	s.waitForText("updated")
	s.point(mark{X: 700, Y: 12})
	s.shoot("designer")
	s.click("Run")
	s.waitForText("14 inserted")
	s.waitForText("254 rows*")
	s.expect("the orders", "254", s.query("SELECT count(*) FROM samples.sales.orders"))
}

package ui

import (
	"strings"
	"testing"
)

func TestAStoppedWriteOffersItsChoices(t *testing.T) {
	s := newWindowHarness(t)
	s.file("in.csv", "id,name\n1,bolt\n2,nut,extra\n")
	s.query("CREATE TABLE goods (id INT PRIMARY KEY)")
	s.opening(`- {name: file, tool: input, path: in.csv, bad_rows: true}
- {name: staged, tool: stream_in, input: file, connection: local}
- {name: save, tool: write, input: staged, table: goods, mode: overwrite, merge: {delete_when: id = 1}}`)
	s.click("box save")
	s.waitForText("merge.delete_when has no effect in the mode overwrite*")
	s.shoot("inapplicable-setting")
	s.click("Remove the setting")
	s.waitForText("The source's columns differ from those of goods*")
	s.shoot("overwrite-definition")
	s.click("Drop keys, constraints and comments")
	s.waitForText("Nothing is written until this is resolved in file*")
	s.shoot("hazard")
	s.click("Write without the bad rows")
	s.waitForTextAbsent("marked *")
	s.awaitStored("example", "ignore_bad_rows: true")
	if stored := s.stored("example"); strings.Contains(stored, "delete_when") || !strings.Contains(stored, "drop_definition: true") {
		t.Errorf("the stored flow is\n%s", stored)
	}
	s.click("box file", "Layout and columns…")
	s.waitForText("Write without the bad rows")
	s.shoot("input-choices")
}

package ui

import (
	"fmt"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/dataspace"
	"mescla/engine/warehouse/databricks/databrickstest"
)

func (s *windowHarness) customers() {
	s.query("CREATE TABLE web AS FROM (VALUES (1, 'Oslo', 'EU'), (2, 'Austin', 'US'), (3, 'Lyon', 'EU')) v(id, city, region)")
	s.query("CREATE TABLE shop AS FROM (VALUES (1, 'Bursa', 'TR'), (7, 'Recife', 'BR')) v(id, town, country)")
}

func (s *windowHarness) newTransform(name string, choices ...string) {
	s.t.Helper()
	s.click("Flows", "New flow…")
	s.waitForText("New flow")
	s.write(name)
	s.click(choices...)
	s.shoot("spaces-new-" + name)
	s.click("Create")
	s.waitForTextAbsent("box *")
	s.waitForTextAbsent("Connect In-DB")
}

func (s *windowHarness) addMember(table, field, value string, seen, all int) {
	s.t.Helper()
	share := fmt.Sprintf("%d of %d rows", seen, all)
	s.click("Add a member…", "New DLO…")
	s.waitForText("Name of the DLO")
	s.write(table)
	s.click("Save")
	s.waitForText("Member of a space")
	s.waitForText(fmt.Sprintf("%[1]d of %[1]d rows", all))
	s.click("Field", field, "Value")
	s.write(value)
	s.click("Add")
	s.waitForText(share)
	s.shoot("spaces-member")
	s.click("Save")
	s.waitForText("Data spaces")
	s.waitForText(share)
}

// TestManagingSpaces builds a space with the mouse, and looks through it.
func TestManagingSpaces(t *testing.T) {
	s := newWindowHarness(t)
	s.customers()
	s.opening("- {name: typed, tool: text_input, columns: [{name: id}]}")
	s.click("Spaces", "New space…")
	s.waitForText("New space")
	s.write("emea")
	s.click("Create")
	s.addMember("web", "region", "EU", 2, 3)
	s.addMember("shop", "country", "TR", 1, 2)
	s.shoot("spaces-members")

	s.click("DMOs", "New DMO…")
	s.waitForText("DMO of emea")
	s.write("place")
	s.click("Map a member…", "web")
	s.waitForText("region")
	s.click("Map a member…", "shop")
	s.waitForText("(NULL)")
	s.clickAt(mark{X: s.waitForText("(NULL)").X, Y: s.waitForText("city").Y})
	s.click("town")
	s.shoot("spaces-model")
	s.click("Save")
	s.waitForText("web + shop")

	s.click("Data Explorer", "place")
	s.waitForText("3 rows in the space emea.")
	s.waitForText("Bursa")
	s.waitForTextAbsent("Austin")
	s.shoot("spaces-explorer")
	s.click("Query Editor", "SELECT … FROM*")
	s.write("SELECT upper(max(city)) AS last FROM place WHERE id < 3")
	s.click("Run the query")
	s.waitForText("OSLO")
	s.shoot("spaces-query")
	s.click("default")
	s.waitForTextAbsent("OSLO")
	s.click("Run the query")
	s.waitForText("Place is not in the space default*")

	s.click("All DLOs", "icon *cancel*")
	s.waitForText("That affects the member shop of the space emea; the mapping onto the DMO place*")
	s.shoot("spaces-remove")
	s.click("Remove")
	s.waitForText("web in local")
	s.waitForTextAbsent("shop in local")
}

// TestTransformsOfBothKinds builds one of each, and checks its preview and its run.
func TestTransformsOfBothKinds(t *testing.T) {
	s := newWindowHarness(t)
	s.customers()
	s.applySpaces(`{mescla: 1,
	  lake_objects: [{name: web, connection: local, table: web}, {name: shop, connection: local, table: shop}],
	  spaces: [{name: emea, members: [{object: web, filter: region = 'EU'}, {object: shop, filter: country = 'TR'}],
	    model_objects: [{name: place, columns: [{name: city, type: string}],
	      mappings: [{object: web, fields: [{source: city, target: city}]}, {object: shop, fields: [{source: town, target: city}]}]}]}]}`)
	s.opening("- {name: typed, tool: text_input, columns: [{name: id}]}")
	addOutput := func(name string) {
		s.click("Data Object Output", "customers_clean")
		s.write(name)
		s.waitForTextAbsent("marked *")
	}

	s.newTransform("lake", "DLO transform")
	s.click("Data Object Input", "Choose an object", "web")
	s.waitForText("object_input: choose the space to preview web in.")
	s.waitForTextAbsent("Oslo")
	s.click("Choose a space", "emea")
	s.waitForText("space emea: 2 of 3 rows; a run processes all 3")
	s.waitForText("Lyon")
	s.waitForTextAbsent("Austin")
	s.shoot("spaces-dlo")
	addOutput("all_web")
	s.waitForText("space emea: 2 of 3 input rows; a run processes all 3")
	s.click("Run")
	s.waitForText("3 written")
	s.waitForTextAbsent("Austin")
	s.shoot("spaces-dlo-run")
	s.expect("the DLO", "Austin\nLyon\nOslo", s.query("SELECT city FROM all_web ORDER BY 1"))

	s.click("Data", "Add the output to a space")
	s.waitForText("2 of 3 rows")
	s.click("Save", "Copy this filter into a Filter node")
	s.waitForText("wire filter object_output")
	s.waitForTextAbsent("Copy this filter*")
	s.click("Run")
	s.waitForText("2 written")
	s.expect("the DLO behind a Filter", "Lyon\nOslo", s.query("SELECT city FROM all_web ORDER BY 1"))

	s.newTransform("model", "DMO transform", "Choose a space", "emea")
	s.click("Data", "Data Object Input", "Choose an object", "place")
	s.waitForText("Bursa")
	s.waitForText("3 rows*")
	s.waitForTextAbsent("Preview in the space")
	s.shoot("spaces-dmo")
	addOutput("places")
	s.click("Run")
	s.waitForText("3 written")
	s.expect("the DMO", "Bursa\nLyon\nOslo", s.query("SELECT city FROM emea__places ORDER BY 1"))

	s.click("Data", "box object_input", "Spaces")
	s.waitForText("2 of 3 rows")
	s.waitForText("2 of 2 rows") // of all_web
	s.clickAt(mark{X: s.waitForText("Filter…").X, Y: s.waitForText("1 of 2 rows").Y})
	s.click("country = 'TR'")
	s.write("id > 1")
	s.click("Save")
	s.waitForText("id > 1")
	s.click("Close")
	s.waitForText("Recife")
	s.waitForTextAbsent("Bursa")
}

// TestSpacesOnWarehouse checks that no row of a warehouse is counted or read until the user asks.
func TestSpacesOnWarehouse(t *testing.T) {
	w := databrickstest.Open(t)
	w.Exec(t, "CREATE VIEW many AS SELECT id FROM range(9310)")
	for _, variable := range w.Environment() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	s := newWindowHarness(t)
	connection, err := engine.NewConnection("lake", w.URL)
	s.must(err)
	s.must(s.workspace.AddConnection(connection, ""))
	s.applySpaces(`{mescla: 1, lake_objects: [{name: many, connection: lake, table: many}], spaces: [{name: emea, members: [{object: many, filter: id < 1204}]}]}`)
	s.opening("- {name: many, tool: object_input, object: many, preview_space: emea}\ntransform: dlo")
	s.click("box many")
	s.waitForText("Load the rows")
	s.waitForText("space emea: only its rows show; a run processes all rows")
	s.shoot("spaces-warehouse")
	s.click("Count the rows")
	s.waitForText("space emea: 1,204 of 9,310 rows; a run processes all 9,310")
	s.click("Spaces")
	s.waitForText("Data spaces")
	s.click("Count the rows")
	s.waitForText("1,204 of 9,310 rows")
	s.click("Data Explorer", "many", "Load the rows")
	s.waitForText("The first 500 rows in the space emea.")
}

func (s *windowHarness) applySpaces(file string) {
	s.t.Helper()
	catalog, err := dataspace.Decode(strings.NewReader(file))
	s.must(err)
	s.must(s.workspace.ApplySpaces(catalog, false))
}

const (
	emeaSpaces = `{mescla: 1, lake_objects: [{name: web, connection: local, table: web}], spaces: [{name: emea, members: [{object: web, filter: region = 'EU'}]}]}`
	copyOfWeb  = `- {name: source, tool: object_input, object: web, preview_space: emea}
- {name: save, tool: object_output, input: source, object: all_web}
transform: dlo`
)

func newTransformScreen(t *testing.T) *windowHarness {
	s := newWindowHarness(t)
	s.customers()
	s.applySpaces(emeaSpaces)
	s.opening(copyOfWeb)
	return s
}

func TestAFilteredOutputIsNotShownAsTheWholeTable(t *testing.T) {
	s := newTransformScreen(t)
	s.click("Run")
	s.waitForText("3 written")
	s.click("box save", "Data", "Add the output to a space")
	s.waitForText("2 of 3 rows")
	s.click("Save", "Run")
	s.waitForText("2 rows. The space emea sees 2 of 3 rows of all_web.")
	s.waitForTextAbsent("Austin")
	s.shoot("spaces-filtered-output")
}

func TestClosingSpacesLeavesAPlanLabelled(t *testing.T) {
	s := newTransformScreen(t)
	s.click("Plan")
	s.waitForText("3 written")
	s.click("Spaces", "Close")
	s.waitForText("3 rows. This is a plan*")

	s.click("Spaces", "Filter…", "region = 'EU'")
	s.write("id = 1")
	s.click("Save")
	s.waitForText("1 of 3 rows")
	s.click("Close")
	s.waitForText("canvas")
	s.waitForTextAbsent("3 written")
}

package ui

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// tutorialScreen starts on the sample, with the file that the tutorial prints.
func tutorialScreen(t *testing.T) *windowHarness {
	s := newWindowHarness(t)
	page, err := os.ReadFile("../docs/tutorial.md")
	s.must(err)
	_, rest, _ := strings.Cut(string(page), "```csv\n")
	rows, _, _ := strings.Cut(rest, "```")
	s.file("new_orders.csv", rows)
	s.start()
	return s
}

func (s *windowHarness) expectPaidOrders() {
	s.t.Helper()
	s.waitForText("242 rows. This is*")
	s.expect("the orders", "10401,paid\n10402,shipped\n20001,paid\n20002,paid",
		s.query("SELECT order_id, status FROM samples.sales.orders WHERE order_id IN (10401, 10402) OR order_id > 20000 ORDER BY 1"))
}

// TestTutorial follows docs/tutorial.md, and takes its pictures.
func TestTutorial(t *testing.T) {
	s := tutorialScreen(t)
	picture := func(name string) {
		s.point(mark{X: 700, Y: 12})
		s.shoot(name)
	}
	s.click("Flows")
	picture("start-page")
	s.newFlow("paid_orders")
	s.click("Input Data", "Browse…", "new_orders.csv", "Open")
	s.waitForText("Office chair")
	picture("tutorial-input")
	s.click("Filter")
	s.press("F8")
	s.write("status = 'paid'")
	s.waitForText("3 rows*")
	s.waitForTextAbsent("Office chair")
	picture("tutorial-filter")
	s.click("Data Stream In", "Write Data In-DB", "Create a new table", "Merge Tables")
	s.waitForText("Merge fields")
	s.write("samples.sales.orders")
	s.click("Apply")
	s.waitForText("samples.sales.orders is a table with 8 fields")
	s.click("Source field", "order_id", "Insert")
	s.waitForText("SET preserve_insertion_order*")
	picture("tutorial-merge")
	s.click("Save")
	s.press("ctrl+0")
	s.click("Plan")
	s.waitForText("1 updated")
	s.waitForText("2 inserted")
	picture("tutorial-plan")
	s.click("Run")
	s.expectPaidOrders()
}

// reach presses a key until the control that shows a text has the keyboard.
func (s *windowHarness) reach(key, text string) {
	s.t.Helper()
	s.waitForText(text)
	s.await(key+" to reach "+text, func(marks []mark) bool {
		reached := slices.ContainsFunc(marks, matches("focused "+text))
		if !reached {
			s.keys(key)
		}
		return reached
	})
}

func TestTheTutorialNeedsNoMouse(t *testing.T) {
	s := tutorialScreen(t)
	add := func(title, node string) {
		s.reach("F6", "Search tools*")
		s.typeIn(title)
		s.press("Return")
		s.waitForText("marked " + node)
	}
	s.press("ctrl+n")
	s.write("paid_orders")
	s.press("Return")
	s.waitForTextAbsent("box *")
	add("Input Data", "input")
	s.press("F8")
	s.write("new_orders.csv")
	s.waitForText("Office chair")
	add("Filter", "filter")
	s.press("F8")
	s.write("status = 'paid'")
	s.waitForText("3 rows*")
	s.press("Escape")
	s.command("Data Stream In")
	s.waitForText("box stream_in")
	add("Write Data In-DB", "write")
	s.press("F4")
	s.reach("Tab", "Create a new table")
	s.press("space", "Up", "Return")
	s.waitForText("Merge fields")
	s.write("samples.sales.orders")
	s.press("Return")
	s.waitForText("samples.sales.orders is a table with 8 fields")
	s.reach("Tab", "Source field")
	s.press("space", "Down", "Return")
	s.reach("Tab", "Insert")
	s.press("space")
	s.waitForText("SET preserve_insertion_order*")
	s.press("Return")
	s.waitForText("order_id = order_id")
	s.press("ctrl+r")
	s.expectPaidOrders()
}

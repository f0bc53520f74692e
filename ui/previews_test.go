package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func (s *windowHarness) rightClick(pattern string) {
	s.t.Helper()
	s.point(s.waitForText(pattern))
	s.xdotool("click", "3")
}

func salesCSV(rows int) string {
	var csv strings.Builder
	csv.WriteString("id,code,amount,remark\n")
	for n := 1; n <= rows; n++ {
		fmt.Fprintf(&csv, "%d,c%05d,%d,%s\n", n, n, n*n%977, []string{"late", "", "=SUM(A1)"}[n%3])
	}
	return csv.String()
}

func TestPagingSortingAndProfiling(t *testing.T) {
	s := newWindowHarness(t)
	s.file("sales.csv", salesCSV(12_480))
	s.opening(`- {name: sales, tool: input, path: sales.csv}
- {name: early, tool: filter, input: sales, condition: id <= 9102}
- {name: long, tool: formula, input: early, formulas: [{column: story, expression: "concat(code, repeat(' and so on', 30), ' to the end')"}]}`)
	s.click("box long")
	s.waitForText("Rows 1–500 of 9,102.")
	s.click("icon *arrow-forward*")
	s.waitForText("c00501")
	s.click("icon *skip-next*")
	s.waitForText("Rows 9,001–9,102 of 9,102.")
	s.click("19")
	s.write("7")
	s.keys("Return")
	s.waitForText("c03001")

	s.click("code")
	s.waitForText("c00001")
	s.click("code")
	s.waitForText("c09102")
	s.click("Profile")
	s.waitForText("Profile of id")
	s.waitForText("The tallest bar is 456 rows.")
	s.drag(s.waitForText("c09102"), s.waitForText("c09100"))
	s.waitForText("Profile of code")
	s.rightClick("amount")
	s.click("Profile amount")
	s.waitForText("976")
	s.shoot("preview-histogram")
	s.clickAt(mark{X: s.waitForText("late").X, Y: s.waitForText("c09102").Y})
	s.waitForText("3,034 (33.3%)")
	s.shoot("preview-top-values")
	title := s.waitForText("Profile of remark")
	s.clickAt(mark{X: s.waitForText("Refresh").X + 26, Y: title.Y})
	s.waitForTextAbsent(title.Text)

	before := s.waitForText("amount")
	edge := mark{X: before.X - 33, Y: before.Y} // half the name, and its inset
	s.drag(edge, mark{X: edge.X + 60, Y: edge.Y})
	s.await("a wider column", func([]mark) bool { return s.waitForText("amount").X > before.X+40 })

	s.click("c09101 and*")
	s.keys("Return")
	s.waitForText("c09101" + strings.Repeat(" and so on", 30) + " to the end")
	s.shoot("preview-cell")
	s.click("Close")
	s.drag(s.waitForText("c09102"), s.waitForText("c09101"))
	s.keys("ctrl+c")
	s.click("Search tools*")
	s.keys("ctrl+v")
	s.waitForText("c09102 c09101")
}

func TestPreviewsAndCountsFollowEditsAndFiles(t *testing.T) {
	s := newWindowHarness(t)
	s.file("sales.csv", salesCSV(700))
	s.opening(`- {name: sales, tool: input, path: sales.csv}
- {name: early, tool: filter, input: sales, condition: id <= 6}
- {name: drawn, tool: formula, input: early, formulas: [{column: luck, expression: rand()}]}`)
	s.click("box early")
	s.waitForText("6 rows.")
	s.click("c00002")
	s.click("id <= 6")
	s.write("id > 100")
	s.waitForText("Rows 1–500 of 600.")
	s.file("sales.csv", salesCSV(900))
	s.waitForText("Rows 1–500 of 800.")
	s.click("c00102")
	s.keys("ctrl+z") // the grid has the focus, and hands this on
	s.waitForText("6 rows.")
	s.click("box drawn")
	s.waitForText("A run draws other random values.")
	s.shoot("preview-counts")
}

func TestACountFitsOnAWire(t *testing.T) {
	for count, want := range map[int64]string{0: "0", 999_999: "999,999", 1e6: "1M", 12_345_678: "12.3M", 999_600_000: "1B", 25e11: "2.5T"} {
		if got := brief(count); got != want {
			t.Errorf("%d is spelled %s", count, got)
		}
	}
}

func TestPreviewsOnWarehouse(t *testing.T) {
	s, w := newWarehouseScreen(t, false)
	w.Exec(t, "CREATE VIEW many AS SELECT concat('row ', id) AS name FROM range(1200)")
	s.opening(`- {name: many, tool: connect, connection: sales, table: many}
- {name: few, tool: filter, input: many, condition: "name = 'row 7'"}`)
	s.click("box many", "Load the rows")
	s.waitForText("Rows 1–500.")
	s.waitForText("Fetched at*")
	s.shoot("preview-warehouse")
	s.click("Count")
	s.waitForText("Rows 1–500 of 1,200.")
	w.Exec(t, "CREATE OR REPLACE VIEW many AS SELECT 'row 7' AS name FROM range(2)")
	s.click("box few")
	s.waitForText("Load the rows")
	s.click("box many")
	s.waitForText("Rows 1–500 of 1,200.")
	s.click("Refresh")
	s.waitForText("2 rows.")
	s.click("Refresh automatically", "box few")
	s.waitForText("2 rows.")
	s.quit()
	s.start()
	s.click("box few")
	s.waitForText("2 rows.")
}

// untilShown returns the time from an action until a widget has a text. That includes starting xdotool, and not painting the last frame.
func (s *windowHarness) untilShown(pattern string, action ...string) time.Duration {
	probe := func() (marks []mark) {
		_, err := fmt.Fprintln(s.questions)
		s.must(err)
		s.must(s.answers.Decode(&marks))
		return marks
	}
	time.Sleep(300 * time.Millisecond)
	began := time.Now()
	for s.xdotool(action...); !slices.ContainsFunc(probe(), matches(pattern)); time.Sleep(3 * time.Millisecond) {
		if time.Since(began) > waitTimeout {
			s.t.Fatalf("waited in vain for %s", pattern)
		}
	}
	return time.Since(began)
}

// TestPreviewLatency only measures. $MESCLA_ORDERS names a CSV file with the fields id and amount.
func TestPreviewLatency(t *testing.T) {
	orders := os.Getenv("MESCLA_ORDERS")
	if orders == "" {
		t.Skip("set MESCLA_ORDERS")
	}
	s := newWindowHarness(t)
	s.must(os.Symlink(orders, filepath.Join(s.home, "orders.csv")))
	s.opening(`- {name: orders, tool: input, path: orders.csv}
- {name: large, tool: filter, input: orders, condition: amount > 100}
- {name: gross, tool: formula, input: large, formulas: [{column: id, expression: 0 * id + 71}]}`)
	s.point(s.waitForText("box gross"))
	t.Log("selecting:", s.untilShown("71", "mousedown", "1", "mouseup", "1"))
	s.click("0 * id + 71")
	s.keys("End")
	var edits []time.Duration
	for number := "71"; len(number) < 13; {
		number += "3"
		edits = append(edits, s.untilShown(number, "key", "--delay", "0", "3").Round(time.Millisecond))
	}
	slices.Sort(edits)
	t.Log("edits:", edits)
}

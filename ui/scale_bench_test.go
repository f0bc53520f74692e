//go:build linux

package ui

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/storage"
)

// TestLargeInputs only measures: from a click or a key until the window has the answer.
func TestLargeInputs(t *testing.T) {
	if os.Getenv("MESCLA_BENCH") == "" {
		t.Skip("set MESCLA_BENCH=1 to measure")
	}
	for _, part := range []struct {
		name    string
		measure func(*windowHarness)
	}{{"workspace", measureFullWorkspace}, {"columns", measureWideTable}, {"rows", measureLongFile}, {"cancelling", measureCancelling}} {
		t.Run(part.name, func(t *testing.T) { part.measure(newWindowHarness(t)) })
	}
}

// timeClick logs how long a text takes to show after a click on another.
func (s *windowHarness) timeClick(what, target, answer string) {
	s.t.Helper()
	s.point(s.waitForText(target))
	s.t.Log(what+":", s.untilShown(answer, "mousedown", "1", "mouseup", "1").Round(time.Millisecond))
}

func (s *windowHarness) timeKey(what, key, answer string) {
	s.t.Helper()
	s.marks()
	s.t.Log(what+":", s.untilShown(answer, "key", "--delay", "0", key).Round(time.Millisecond))
}

func measureFullWorkspace(s *windowHarness) {
	f, err := flow.Decode([]byte("{mescla: 1, name: f, nodes: [{name: typed, tool: text_input, columns: [{name: a}]}]}"))
	run := storage.Run{User: "analyst", Steps: []engine.Record{{Statements: []string{strings.Repeat("SELECT ", 500)}}}}
	var first storage.Entry
	for i := 999; i >= 0 && err == nil; i-- {
		f.Name = fmt.Sprint("flow_", i)
		first, err = s.workspace.Add(f, storage.Refuse)
	}
	for i := 0; i < 10_000 && err == nil; i++ {
		err = s.workspace.AddRun(first.History(), run, f)
	}
	s.must(errors.Join(err, s.workspace.SetDesk(storage.WindowState{Front: first.ID, Tabs: []storage.Tab{{ID: first.ID}}})))
	s.start()
	s.timeClick("listing the runs", "Runs", "10000 ·*")
	s.timeKey("the start page", "ctrl+o", "In a tab")
	s.typeIn("_77")
	s.timeKey("a key of a search", "7", "focused _777")
	s.timeKey("opening a flow", "Return", "box typed")
}

func measureWideTable(s *windowHarness) {
	var names, changes []string
	for i := range 1000 {
		names = append(names, fmt.Sprint("field_", i))
		changes = append(changes, fmt.Sprintf("{column: field_%d, rename: new_%[1]d}", i))
	}
	s.file("wide.csv", strings.Join(names, ",")+"\n"+strings.Repeat(strings.Repeat("71,", 999)+"72\n", 1000))
	s.query("CREATE TABLE wide (" + strings.Join(names, " BIGINT, ") + " BIGINT)")
	s.opening(`- {name: file, tool: input, path: wide.csv}
- {name: staged, tool: stream_in, input: file, connection: local}
- {name: save, tool: write, input: staged, mode: merge, table: wide, merge: {keys: [{source: field_0, target: field_0}], unmatched: insert}}
- {name: renamed, tool: select, input: file, changes: [` + strings.Join(changes, ", ") + "]}")
	s.click("Problems")
	s.waitForText("The flow has no problems.")
	s.click("Data")
	s.timeClick("the first rows", "box file", "71")
	s.click("71")
	s.timeKey("the last column", "End", "72")
	s.timeClick("Select's form", "box renamed", "1 to 20 of 1000")
	s.waitForText("71")
	s.clickAt(s.inForm("new_0"))
	s.keys("End")
	s.timeKey("a key in Select", "x", "focused new_0x")
	s.click("box save")
	s.timeClick("the merge dialog", "Configure merge…", "wide is a table with 1,000 fields")
	s.waitForText("SET preserve_insertion_order*")
	s.timeClick("a custom mapping", "Custom", "focused Custom")
	s.click("Search fields")
	s.typeIn("_99")
	s.timeKey("a key of its search", "9", "focused _999")
}

// inForm finds a text that the results may show too.
func (s *windowHarness) inForm(text string) mark {
	marks := s.marks()
	return marks[slices.IndexFunc(marks, func(m mark) bool { return m.Text == text && m.X > 980 })]
}

func measureLongFile(s *windowHarness) {
	s.query(fmt.Sprintf(`COPY (SELECT i AS id, 'city ' || i %% 50 AS city, (i %% 9973 / 10)::DECIMAL(9, 2) AS amount, DATE '2026-01-01' + (i %% 365)::INT AS day
		FROM range(10000000) AS numbers(i)) TO '%s/orders.csv'`, s.home))
	s.opening(`- {name: orders, tool: input, path: orders.csv}
- {name: large, tool: filter, input: orders, condition: amount > 100}
- {name: totals, tool: summarize, input: large, group_by: [city], aggregates: [{column: amount, function: sum}]}
- {name: save, tool: output, input: totals, path: totals.csv}`)
	s.timeClick("the first rows", "box large", "100.10")
	s.timeClick("a summary of all rows", "box totals", "50 rows*")
	s.timeClick("a run", "Run", "50 written")
}

// measureCancelling also logs the processor's use in the half second that follows, which shows that the query has stopped.
func measureCancelling(s *windowHarness) {
	s.opening(`- {name: slow, tool: connect, connection: local, query: 'SELECT max(hash(i)) AS n FROM range(10000000000000) AS numbers(i)'}
- {name: save, tool: write, input: slow, table: total}`)
	stop := func(what, start, button, answer string) {
		s.click(start)
		time.Sleep(time.Second)
		s.timeClick(what, button, answer)
		time.Sleep(200 * time.Millisecond)
		before := s.processorTime()
		time.Sleep(500 * time.Millisecond)
		s.t.Log("  CPU afterwards:", s.processorTime()-before)
	}
	stop("a preview", "box slow", "Stop", "The preview was stopped.")
	for _, start := range []string{"Run", "Plan", "Test locally"} {
		s.clickAt(s.onCanvas(20, 20))
		stop(start, start, "Cancel", start)
	}
}

func (s *windowHarness) processorTime() time.Duration {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.designer.Process.Pid))
	s.must(err)
	fields := strings.Fields(string(status))
	user, _ := strconv.Atoi(fields[13])
	system, _ := strconv.Atoi(fields[14])
	return time.Duration(user+system) * 10 * time.Millisecond
}

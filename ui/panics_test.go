package ui

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"mescla/engine"
)

// backgroundPanics start background work that panics, in the designer's process. The key is the probe's request and the panic's value.
var backgroundPanics = map[string]func(*Designer){
	"check": func(d *Designer) {
		d.previews.awaitsCheck = true
		d.checking.Start(0, func(context.Context) func() { panic("check") })
	},
	"task result": func(d *Designer) {
		d.reading.Start(0, func(context.Context) func() { return func() { panic("task result") } })
	},
	"operation": func(d *Designer) {
		d.start("Run", func(context.Context, func(engine.Progress)) func() error { panic("operation") })
	},
}

func TestABackgroundPanicLeavesTheWindowOpen(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(devAndProd)
	s.click("box rows")
	for cause := range backgroundPanics {
		s.waitForText("Run")
		_, err := fmt.Fprintln(s.questions, cause)
		s.must(err)
		s.must(s.answers.Decode(new([]mark)))
		s.waitForText("Internal error: " + cause + ".*")
		s.shoot("panics-" + cause)
		s.click("Dismiss")
		s.waitForTextAbsent("Dismiss")
		log, err := os.ReadFile(crashLog(s.workspace.Dir))
		if s.must(err); !strings.Contains(string(log), "panic: "+cause) || !strings.Contains(string(log), "panics_test.go") {
			t.Errorf("the crash log lacks the panic %q or its stack:\n%s", cause, log)
		}
	}
	s.click("Run")
	s.waitForText("2 rows. This is sales_dev now.")
	s.quit()
	log, err := os.ReadFile(crashLog(s.workspace.Dir))
	if s.must(err); strings.Count(string(log), "[recovered ") != len(backgroundPanics) {
		t.Errorf("expected %d panics in the crash log:\n%s", len(backgroundPanics), log)
	}

	s.start()
	s.waitForText("box rows")
	for _, m := range s.marks() {
		if strings.HasPrefix(m.Text, "Mescla crashed") {
			t.Error("a recovered panic is reported as a crash")
		}
	}
}

func TestTheLayoutDialogReadsADisabledInput(t *testing.T) {
	s := withGoods(t)
	s.opening("- {name: file, tool: input, path: in.csv}\ncontainers: [{title: off, nodes: [file], disabled: true}]")
	s.click("disabled file", "Layout and columns…")
	s.waitForText("cog")
	s.click("Save")
	s.waitForText("Remembers 2 columns*")
}

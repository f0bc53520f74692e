//go:build linux

package bench

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/relation"
)

const previewed = `mescla: 1
nodes:
- {name: orders, tool: input, path: orders.csv}
- {name: large, tool: filter, input: orders, condition: "amount > 100 AND region IN ('EU', 'BR')"}
- {name: gross, tool: formula, input: large, formulas: [{column: gross, expression: 'round(amount * 1.2, 2) + %d'}]}
`

const (
	previewRounds = 15
	// keyDelay is the time between two keys of a quick typist.
	keyDelay = 100 * time.Millisecond
)

// A previewer does what the designer does between a user's action and the rows.
type previewer struct {
	*testing.B
	dir     string
	engine  *engine.Engine
	outputs *engine.Outputs
	edits   int
}

func (p *previewer) open() {
	var err error
	p.engine, err = engine.Open(engine.Config{Workspace: p.dir, Connections: func() ([]engine.Connection, error) { return nil, nil }})
	must(p.B, err)
	opened := p.engine
	p.Cleanup(func() { _ = opened.Close() })
}

func (p *previewer) check(surcharge int) {
	f, err := flow.Decode(fmt.Appendf(nil, previewed, surcharge))
	must(p.B, err)
	f.Dir = p.dir
	report, err := p.engine.Check(p.Context(), f)
	must(p.B, err)
	p.outputs, err = report.Outputs(p.Context(), f)
	must(p.B, err)
}

func (p *previewer) page(window engine.PageRequest) engine.Page {
	page, err := p.outputs.Page(p.Context(), flow.Ref{Node: "gross"}, window)
	must(p.B, err)
	return page
}

// firstRows times rounds that each end with the first page, and fails if a page is wrong.
func (p *previewer) firstRows(name string, before func()) {
	var times, work []time.Duration
	for range previewRounds {
		time.Sleep(keyDelay)
		surcharge, began := p.edits, time.Now()
		p.edits++
		worked := processorTime()
		before()
		p.check(surcharge)
		page := p.page(engine.PageRequest{})
		times, work = append(times, time.Since(began)), append(work, processorTime()-worked)
		last := page.Values[engine.PageRows-1]
		want := duck(p.B, "", fmt.Sprintf(`SELECT id || ' ' || round(CAST(amount AS DECIMAL(10,2)) * 1.2, 2) + %d FROM 'orders.csv'
			WHERE amount > 100 AND region IN ('EU', 'BR') LIMIT 1 OFFSET %d`, surcharge, engine.PageRows-1))
		if got := last[0].Text + " " + last[len(last)-1].Text; got != want || page.At.Before(began) {
			p.Fatalf("the page ends in %s, not %s, or it came from the cache", got, want)
		}
	}
	slices.Sort(times)
	p.report(name+"-best", times[0])
	p.report(name+"-median", times[len(times)/2])
	p.report(name+"-cpu", slices.Min(work))
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (p *previewer) report(name string, took time.Duration) {
	p.ReportMetric(took.Seconds()*1000, name+"-ms")
}

// BenchmarkPreview times the rows of a CSV file behind Filter and Formula. To select is to begin with an engine that has
// never seen the file. To edit is to change the formula. The other figures are single runs, in the order given.
func BenchmarkPreview(b *testing.B) {
	p := &previewer{B: b, dir: b.TempDir()}
	b.Chdir(p.dir)
	duck(b, "COPY ("+orders(*rows, "i", 0)+") TO 'orders.csv'")
	engine.ExpectPreviews()
	for b.Loop() {
		p.firstRows("select", p.open)
		p.firstRows("edit", func() {})
		for _, step := range []struct {
			name   string
			window engine.PageRequest
		}{
			{"second-page", engine.PageRequest{Number: 1}}, {"last-page", engine.PageRequest{Number: engine.LastPage}},
			{"any-page", engine.PageRequest{Number: 3000}}, {"sort", engine.PageRequest{Sort: relation.SortKey{Column: "gross"}}},
		} {
			began := time.Now()
			p.page(step.window)
			p.report(step.name, time.Since(began))
		}
	}
	b.ReportMetric(0, "ns/op")
}

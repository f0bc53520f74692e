package ui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/ui/widgets"
)

const (
	// typingDelay is how long after an edit the flow is checked. A check that the next key cancels costs little,
	// unless it asks a warehouse about half a name; then remoteDelay holds.
	typingDelay = time.Millisecond
	remoteDelay = 80 * time.Millisecond
	// slowCheck is how long the wires keep the counts from before an edit.
	slowCheck = 150 * time.Millisecond
	// dataWatch is how often the flow's files and local databases are looked at.
	dataWatch = 500 * time.Millisecond
	// manyNodes is the size above which a flow's problems show ahead of its data, at the cost of drawing twice.
	manyNodes = 100
)

// check compiles the flow in the background, and then shows what it found and the selected node's data.
// An edit gives typingDelay. No delay says that more than the flow may have changed, as in a run, so rows from a warehouse are dropped.
func (d *Designer) check(delay time.Duration) {
	if d.previews.asked = false; delay == 0 {
		d.Engine().ForgetFetched()
	} else if d.previews.usesRemote {
		delay = max(delay, remoteDelay)
	}
	d.recheck(delay)
}

// recheck is check for a flow that may be as it was.
func (d *Designer) recheck(delay time.Duration) {
	f, err := d.chosen()
	if err != nil {
		d.showStatus(widgets.Sentence(err))
		f = d.Flow()
	}
	d.stopPreview()
	d.previews.awaitsCheck = true
	d.previews.watching.Start(slowCheck, func(context.Context) func() { return d.dropOutputs })
	focus := d.focus
	if d.running != nil {
		focus = flow.Ref{}
	}
	d.checking.Start(delay, func(ctx context.Context) func() {
		var outputs *engine.Outputs
		report, err := d.Engine().Check(ctx, f)
		if err == nil && len(f.Nodes) > manyNodes {
			fyne.Do(func() {
				if ctx.Err() == nil {
					d.report = report
					d.showProblems()
				}
			})
		}
		if err == nil {
			outputs, err = report.Outputs(ctx, f)
		}
		if err != nil {
			return func() {
				d.previews.awaitsCheck = false
				d.dropOutputs()
				d.showStatus(widgets.Sentence(err))
			}
		}
		connections, ahead := d.connectionNames(), prefetchFirstPage(ctx, outputs, focus)
		return func() {
			d.report, d.connections = report, connections
			d.showCheck(outputs, ahead)
		}
	})
}

func (d *Designer) showCheck(outputs *engine.Outputs, ahead *fetch) {
	p := &d.previews
	p.outputs, p.usesRemote, p.awaitsCheck, p.ahead = outputs, outputs.UsesRemote(), false, ahead
	d.watchData()
	if d.showFocus(); p.ahead != nil {
		p.ahead.cancel()
		p.ahead = nil
	}
	d.toolbar.refresh()
	d.showProblems()
}

func (d *Designer) showProblems() {
	d.canvas.SetScene(d.scene())
	d.results.ShowProblems(d.report.Problems, d.report.Warnings)
	d.inspector.refresh()
}

func (d *Designer) dropOutputs() {
	d.previews.outputs = nil
	d.redraw()
	if d.previews.awaitsCheck && d.previews.page != nil {
		d.results.Data.Wait()
	}
}

// watchData checks the flow again when its data has changed.
func (d *Designer) watchData() {
	outputs := d.previews.outputs
	d.previews.watching.Start(dataWatch, func(context.Context) func() {
		outdated := outputs.Outdated()
		return func() {
			if outdated && d.running == nil && !d.previews.loading { // a slow page of a file that keeps growing must still end
				d.recheck(0)
			} else {
				d.watchData()
			}
		}
	})
}

func (d *Designer) connectionNames() (names []string) {
	connections, _ := d.Engine().Connections() // a failure shows on the nodes that need one
	for _, connection := range connections {
		names = append(names, connection.Name)
	}
	return names
}

package ui

import (
	"context"
	"fmt"
	"slices"
	"time"

	"mescla/engine/flow"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// countingDelay is how long the designer must have been left alone before it counts.
const countingDelay = 400 * time.Millisecond

// countLabel is what a wire from an output says. A count that another reading could change shows only beside its rows.
func (d *Designer) countLabel(ref flow.Ref) string {
	outputs := d.previews.outputs
	if outputs == nil || d.report == nil {
		return ""
	}
	count, known := outputs.Counted(ref)
	if _, traits := outputs.Version(ref); !known || traits.IsVolatile() && !outputs.Countable(ref) && ref != d.focus {
		return ""
	}
	return brief(count)
}

// brief formats a count so that it fits between two boxes.
func brief(count int64) string {
	if count < 1e6 {
		return i18n.Thousands(count)
	}
	units, scaled := "MBTQ", float64(count)/1e6
	for ; scaled >= 999.5 && len(units) > 1; units = units[1:] {
		scaled /= 1000
	}
	return fmt.Sprintf("%.3g%c", scaled, units[0])
}

// countWires counts the rows of the selected output and of each wire, as far as that asks no warehouse.
// Whatever the user does next cancels it.
func (d *Designer) countWires() {
	outputs := d.previews.outputs
	if outputs == nil || d.report == nil || d.previews.awaitsCheck || d.running != nil {
		return
	}
	refs := []flow.Ref{d.focus}
	for _, node := range d.Flow().Nodes {
		for _, wire := range node.Wires {
			refs = append(refs, wire.From)
		}
	}
	d.countAfterDelay(refs)
}

func (d *Designer) countAfterDelay(refs []flow.Ref) {
	d.previewing.Start(countingDelay, func(context.Context) func() { return func() { d.countEach(refs) } })
}

// countEach waits while a mouse button is held on the canvas, which then needs the processor.
func (d *Designer) countEach(refs []flow.Ref) {
	outputs := d.previews.outputs
	if outputs == nil {
		return
	} else if d.canvas.Held() {
		d.countAfterDelay(refs)
		return
	}
	at := slices.IndexFunc(refs, func(ref flow.Ref) bool {
		_, known := outputs.Counted(ref)
		return !known && outputs.Countable(ref)
	})
	if at < 0 {
		return
	}
	d.previewing.Start(0, func(ctx context.Context) func() {
		_, _ = outputs.Count(ctx, refs[at]) // a wire whose rows fail has no count
		return func() {
			d.showCounts()
			d.countEach(refs[at+1:])
		}
	})
}

func (d *Designer) showCounts() {
	d.canvas.SetScene(d.scene())
	if page := d.previews.page; page != nil && page.Total < 0 {
		d.drawPage()
	}
}

// askForCount counts rows that are in a warehouse, or that must be kept to be counted.
func (d *Designer) askForCount() {
	if !d.ready() || d.previews.loading || d.previews.page == nil {
		return
	}
	outputs, ref := d.previews.outputs, d.focus
	d.awaitRows()
	d.previewing.Start(0, func(ctx context.Context) func() {
		_, err := outputs.Count(ctx, ref)
		return func() {
			if d.previews.loading = false; err != nil {
				d.showStatus(widgets.Sentence(err))
			}
			d.afterReading()
		}
	})
}

// afterReading shows what a count or a profile has found out. Fleeting rows have been kept for it, and those are the ones to show.
func (d *Designer) afterReading() {
	if d.showCounts(); d.previews.page.IsVolatile() {
		d.loadPage(0)
	} else {
		d.showPage(*d.previews.page)
	}
}

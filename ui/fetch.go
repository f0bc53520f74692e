package ui

import (
	"context"
	"time"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

// joinedWait is how long a check's result waits for the rows, so that one frame shows both.
const joinedWait = 80 * time.Millisecond

// A fetch is a first page on its way.
type fetch struct {
	ref    flow.Ref
	cancel context.CancelFunc
	// done is closed when page and err are set.
	done chan struct{}
	page engine.Page
	err  error
}

// prefetchFirstPage begins to read an output's first page right after a check, since the window may be busy drawing.
// It returns nil if the rows cost money or are hidden by a problem.
func prefetchFirstPage(ctx context.Context, outputs *engine.Outputs, ref flow.Ref) *fetch {
	if version, traits := outputs.Version(ref); version == (engine.CacheKey{}) || traits.Remote {
		return nil
	}
	f := &fetch{ref: ref, done: make(chan struct{})}
	ctx, f.cancel = context.WithCancel(ctx)
	go func() {
		defer close(f.done)
		if err := widgets.CatchPanic(func() { f.page, f.err = outputs.Page(ctx, ref, engine.PageRequest{}) }); err != nil {
			f.err = err
		}
	}()
	select {
	case <-f.done:
	case <-time.After(joinedWait):
	}
	return f
}

func (f *fetch) ended() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

// loadPage uses the head start if that is for the requested rows.
func (d *Designer) loadPage(delay time.Duration) {
	p := &d.previews
	outputs, ref, window, ahead := p.outputs, d.focus, p.window, p.ahead
	load := func(ctx context.Context) (engine.Page, error) { return outputs.Page(ctx, ref, window) }
	if ahead != nil && ahead.ref == ref && window == (engine.PageRequest{}) {
		if p.ahead = nil; ahead.ended() {
			d.pageLoaded(ahead.page, ahead.err)
			return
		}
		load = func(ctx context.Context) (engine.Page, error) {
			defer context.AfterFunc(ctx, ahead.cancel)()
			<-ahead.done
			return ahead.page, ahead.err
		}
	}
	d.previewing.Start(delay, func(ctx context.Context) func() {
		page, err := load(ctx)
		return func() { d.pageLoaded(page, err) }
	})
	d.awaitRows()
}

// awaitRows follows the start of a reading that the user can cancel.
func (d *Designer) awaitRows() {
	d.previews.loading = true
	d.results.Data.Wait(results.Action{Label: i18n.Text("Stop"), Do: d.cancelPreview})
}

func (d *Designer) cancelPreview() {
	if p := &d.previews; p.loading {
		d.stopPreview()
		p.page = nil
		d.results.Data.Say(i18n.Text("The preview was stopped."), results.Action{Label: i18n.Text("Load the rows"), Do: func() { d.turnTo(engine.PageRequest{}) }})
	}
}

func (d *Designer) pageLoaded(page engine.Page, err error) {
	if d.previews.loading = false; err != nil {
		d.previews.page = nil
		d.results.Data.Fail(err, results.Action{Label: i18n.Text("Try again"), Do: d.refreshRows})
		d.countWires()
		return
	}
	d.showPage(page)
	d.canvas.SetScene(d.scene())
}

package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

// running is a run, a plan or a test in progress.
type running struct {
	cancel context.CancelFunc
	ended  chan struct{}
	node   string // whose step it is
}

// stopAndWait accepts nil.
func (r *running) stopAndWait() {
	if r != nil {
		r.cancel()
		<-r.ended
	}
}

func (d *Designer) run()  { d.withChosen(d.runFlow) }
func (d *Designer) plan() { d.withChosen(d.planFlow) }

func (d *Designer) withChosen(start func(*flow.Flow)) {
	if f, err := d.chosen(); err != nil {
		widgets.ShowError(d.window, i18n.Text("The set of values cannot be used"), err)
	} else {
		start(f)
	}
}

func (d *Designer) runFlow(f *flow.Flow) {
	history := d.document.Entry().History()
	d.start("", func(ctx context.Context, progress func(engine.Progress)) func() error {
		started := time.Now()
		consent, err := d.findConsent(ctx, f, progress)
		if err == nil {
			err = ctx.Err()
		} else if ctx.Err() == nil {
			d.workspace.RecordFailedRun(cmp.Or(consent.flow, f), history, started, err)
		}
		return func() error {
			if err != nil {
				d.showResult(results.Result{Outcomes: consent.plan, Err: err, Note: i18n.Text("Nothing has been written.")})
				d.listRuns()
			} else {
				if len(consent.production)+len(consent.repeats) > 0 {
					d.bringToFront(d) // the question is about this flow
				}
				d.ask(consent)
			}
			return err
		}
	})
}

// write runs a flow that needs no further consent.
func (d *Designer) write(f *flow.Flow) {
	history := d.document.Entry().History()
	d.start(i18n.Text("Run"), func(ctx context.Context, progress func(engine.Progress)) func() error {
		run, err := d.workspace.Run(ctx, f, history, progress)
		return func() error {
			if values := (parameter.Values{List: run.Values}).String(); values != "" {
				d.results.Log(i18n.Format("Parameters: %s", values))
			}
			d.Engine().ForgetFetched()
			d.wrote = map[string]bool{}
			for _, outcome := range run.Outcomes {
				d.wrote[outcome.Node] = true
				d.results.Log(i18n.Message(run.Describe(outcome)))
			}
			if err != nil && len(run.Outcomes) > 0 {
				err = fmt.Errorf("%w %s", err, engine.Committed(run.Outcomes))
			}
			d.showResult(results.Result{Outcomes: run.Outcomes, Err: err, Open: d.showTable, Note: i18n.Message(engine.Committed(run.Outcomes))})
			d.listRuns()
			_ = d.reloadEntry() // the version may now have written to production
			return err
		}
	})
}

func (d *Designer) planFlow(f *flow.Flow) {
	d.start(i18n.Text("Plan"), func(ctx context.Context, progress func(engine.Progress)) func() error {
		outcomes, err := d.Engine().PlanRows(ctx, f, results.ShownChanges, progress)
		return func() error {
			d.showResult(results.Result{Outcomes: outcomes, Err: err, Note: i18n.Text("This is a plan: nothing has been written.")})
			return err
		}
	})
}

func (d *Designer) cancel() {
	if d.running != nil {
		d.running.cancel()
		d.toolbar.step.Set(i18n.Text("Cancelling…"), d.toolbar.step.Color)
	} else {
		d.cancelPreview()
	}
}

// An operation works in the background, and returns what shows its end and gives its error. That may start another.
type operation func(context.Context, func(engine.Progress)) (end func() error)

// start runs an operation, unless one is running. The log tells of it if it has a name.
func (d *Designer) start(name string, operate operation) {
	if d.running != nil {
		return
	}
	d.checking.Stop() // the flow is checked when the operation ends
	d.stopPreview()
	d.reading.Stop()
	ctx, cancel := context.WithCancel(context.Background())
	this := &running{cancel: cancel, ended: make(chan struct{})}
	d.running, d.wrote = this, nil
	d.showProgress(engine.Progress{Title: i18n.Text("Starting"), Of: 1})
	began, startedWith := time.Now(), d.document.Flow()
	go func() {
		var end func() error
		if err := widgets.CatchPanic(func() {
			end = operate(ctx, func(progress engine.Progress) { fyne.Do(func() { d.showProgress(progress) }) })
		}); err != nil {
			end = func() error {
				d.showResult(results.Result{Err: err})
				d.listRuns()
				return err
			}
		}
		cancel()
		close(this.ended)
		headline := i18n.Format("%s ended after %s", cmp.Or(name, i18n.Text("The check before the run")), time.Since(began).Round(time.Millisecond))
		fyne.Do(func() {
			d.running = nil
			var err error
			if panicErr := widgets.CatchPanic(func() { err = end() }); panicErr != nil {
				err = panicErr
			}
			if len(flow.Compare(startedWith, d.document.Flow())) > 0 {
				d.outdatePlan()
			}
			if err != nil {
				d.failedUnseen = d != d.front
				d.results.Log(headline + ": " + widgets.OneLine(i18n.Message(worded(err).Error())))
			} else if name != "" {
				d.results.Log(headline)
			}
			if d.redraw(); d.running == nil {
				d.previews.asked = false
				d.recheck(0)
			}
		})
	}()
}

func (d *Designer) showProgress(progress engine.Progress) {
	if d.running == nil {
		return
	}
	d.running.node = progress.Node
	d.toolbar.step.Set(i18n.Message(progress.Title), d.toolbar.step.Color)
	d.toolbar.progress.SetValue((float64(progress.Done) + progress.Part) / float64(progress.Of))
	d.redraw()
}

// worded spares the user the words of Go's own error for a cancel.
func worded(err error) error {
	if errors.Is(err, context.Canceled) {
		return errors.New("cancelled.")
	}
	return err
}

// showResult brings the Changes tab to the front, and goes to the node that has failed.
func (d *Designer) showResult(result results.Result) {
	d.reading.Stop()
	if problem, onNode := errors.AsType[*engine.Problem](worded(result.Err)); onNode {
		d.reveal(problem.Node)
		result.Err = fmt.Errorf("stopped at %w", result.Err)
	}
	result.Err = worded(result.Err)
	d.results.Changes.Show(result)
	d.results.Select(results.ChangesTab)
}

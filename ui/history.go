package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mescla/engine"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

const shownRuns = 200

func (d *Designer) bindRuns() {
	runs := d.results.Runs
	runs.OnOpen, runs.OnSQL, runs.OnUndo, runs.OnRestore = d.openRun, d.showRunSQL, d.askToUndo, d.askToRestore
	d.results.Object.OnSelected = func(*container.TabItem) { d.refreshVisibleRuns() }
}

// refreshVisibleRuns lists the runs again if they show, since another process may have added one.
func (d *Designer) refreshVisibleRuns() {
	if d == d.front && d.hasFlow() && d.results.IsSelected(results.RunsTab) {
		d.listRuns()
	}
}

func (d *Designer) listRuns() {
	history := d.document.Entry().History()
	d.listing.Start(0, func(context.Context) func() {
		runs, err := d.workspace.Runs(history, shownRuns)
		return func() { d.results.Runs.Show(runs, err) }
	})
}

func (d *Designer) openRun(number uint64) {
	history := d.document.Entry().History()
	d.openingRun.Start(0, func(context.Context) func() {
		run, err := d.workspace.PastRun(history, number)
		return func() { d.results.Runs.ShowRun(run, err) }
	})
}

func (d *Designer) showRunSQL(run storage.Run) {
	code := widgets.NewCode()
	code.SetText(run.Script())
	modal := &widgets.Modal{Title: i18n.Format("The SQL of run %d", run.Number), Body: widgets.Panel(6, code.Object)}
	modal.Left = []fyne.CanvasObject{widgets.Button(i18n.Text("Copy"), func() { fyne.CurrentApp().Clipboard().SetContent(run.Script()) })}
	modal.Right = []fyne.CanvasObject{widgets.Primary(i18n.Text("Close"), modal.Close)}
	modal.Show(d.window, 900, 600)
}

func (d *Designer) askToUndo(run storage.Run, write engine.WriteResult) {
	name, history := d.Flow().Name, d.document.Entry().History()
	question := i18n.Format("%s in %s goes back to the rows that it had at version %d, before run %d. If anything has written to it since, nothing is changed.",
		write.Target, write.Connection, write.Commit.Version-1, run.Number)
	widgets.Confirm(d.window, i18n.Text("Undo this write?"), question, i18n.Text("Restore the table"), func() {
		d.start(i18n.Text("Undo"), func(ctx context.Context, _ func(engine.Progress)) func() error {
			err := d.workspace.Undo(ctx, name, history, run, write)
			return func() error {
				d.Engine().ForgetFetched()
				if d.listRuns(); err != nil {
					widgets.ShowError(d.window, i18n.Text("Undo this write"), worded(err))
				} else {
					d.results.Changes.Say(i18n.Format("%s has been restored.", write.Target))
				}
				return err
			}
		})
	})
}

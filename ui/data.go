package ui

import (
	"context"
	"errors"

	"mescla/engine"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

// How many rows of a written table show at first, and at most.
const (
	firstRows = 500
	maxRows   = 50_000
)

// showFocus fills the results pane for the selected output.
func (d *Designer) showFocus() {
	d.stopPreview()
	wire, known := d.Wire(d.focus)
	d.results.ShowFields(wire, known)
	d.showScope()
	switch {
	case d.report == nil:
	case d.focus.Node == "":
		d.results.SQL.SetText(engine.Script(d.report.Steps))
	default:
		d.results.SQL.SetText(engine.Script(d.report.StepsOf(d.focus)))
	}
	d.showData()
}

// showData fills the Data tab.
func (d *Designer) showData() {
	_, known := d.Wire(d.focus)
	d.showAutomatic(false)
	switch problem := d.problem(d.focus.Node); {
	case d.focus.Node == "":
		d.previews.ref = d.focus
		d.results.Data.Say(i18n.Text("Select a node to see its data."))
	case d.Flow().Disabled()[d.focus.Node]:
		d.results.Data.Say(i18n.Text(disabledNote))
	case d.previews.awaitsCheck:
		d.results.Data.Wait()
	case problem != nil:
		d.results.Data.Fail(problem.Err)
	case !known || d.previews.outputs == nil:
		d.results.Data.Say(i18n.Text("There is no data here until the nodes before this one work."))
	case d.running != nil:
		d.results.Data.Say(i18n.Text("The data shows when the run has ended."))
	default:
		d.preview()
		return
	}
	d.previews.page, d.previews.asked = nil, false
	d.countWires()
}

// showTable shows the target of a write that has been made.
func (d *Designer) showTable(outcome engine.WriteResult) {
	if d.reading.Stop(); outcome.Connection == "" {
		d.results.Table.Say(i18n.Format("The file is %s.", outcome.Target))
		return
	}
	d.results.Table.Say("") // what showed before must not pass for the table
	d.readTable(outcome, firstRows)
}

func (d *Designer) readTable(outcome engine.WriteResult, limit int) {
	f := d.Flow()
	d.results.Table.Wait()
	d.reading.Start(0, func(ctx context.Context) func() {
		var rows schema.Rows
		err := d.Engine().ReadTable(ctx, f, outcome.Connection, outcome.Target, limit+1, &rows)
		if _, unseen := errors.AsType[*engine.UnseenOutput](err); unseen {
			return func() { d.results.Table.Say(widgets.Sentence(err)) }
		}
		var filtered *engine.OutputShare
		if err == nil {
			filtered, err = d.Engine().CountFilteredOutput(ctx, f, outcome.Target)
		}
		note := i18n.Format(" This is %s now.", outcome.Target)
		if filtered != nil {
			note = " " + i18n.Format("The space %s sees %s of %s.", filtered.Space, i18n.Message(filtered.String()), outcome.Target)
		}
		return func() {
			showRows(d.results.Table, rows, err, limit, note, func(limit int) { d.readTable(outcome, limit) })
		}
	})
}

// showRows shows a result that was asked for with one row over the limit.
func showRows(view *results.View, rows schema.Rows, err error, limit int, note string, load func(limit int)) {
	if err != nil {
		view.Fail(err, results.Action{Label: i18n.Text("Try again"), Do: func() { load(limit) }})
		return
	}
	actions := []results.Action{{Label: i18n.Text("Refresh"), Do: func() { load(limit) }}}
	caption := i18n.Count(int64(len(rows.Values)), "row")
	if len(rows.Values) > limit {
		rows.Values, caption = rows.Values[:limit], i18n.Format("The first %s", i18n.Count(int64(limit), "row"))
		if limit < maxRows {
			actions = append(actions, results.Action{Label: i18n.Text("More rows"), Do: func() { load(limit * 10) }})
		}
	}
	view.ShowRows(rows, caption+"."+note, actions...)
}

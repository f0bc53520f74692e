package results

import (
	"errors"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// ShownChanges is how many rows of each action a plan is asked for.
const ShownChanges = 200

// listedWrites is how many writes show at once. The others scroll.
const listedWrites = 3

var actionColors = map[engine.RowAction]fyne.ThemeColorName{
	engine.Updated: theme.ColorNameWarning, engine.Inserted: theme.ColorNameSuccess, engine.Deleted: theme.ColorNameError,
	engine.Ignored: theme.ColorNameWarning, engine.Unchanged: style.ColorMuted,
	engine.Missing: theme.ColorNameError, engine.Unexpected: theme.ColorNameWarning,
}

// Result is what a plan, a local test or a run came to.
type Result struct {
	Outcomes   []engine.WriteResult
	Mismatches []engine.Mismatch
	Err        error
	// Note stands under the rows, before the Actions.
	Note    string
	Actions []Action
	// Open, if set, fills the view for a write, in place of its changed rows.
	Open func(engine.WriteResult)
}

// Changes shows each write's counts, and the rows of one write or those behind a failure.
type Changes struct {
	Object *fyne.Container
	View   *View

	result  Result
	writes  *fyne.Container
	scroll  *container.Scroll
	problem *widgets.Note
	stale   *widgets.Note
}

// NewChanges returns a view that shows nothing.
func NewChanges() *Changes {
	c := &Changes{View: NewView(), writes: widgets.Column(4), problem: widgets.NewNote(), stale: widgets.NewNote()}
	c.scroll = container.NewScroll(widgets.Pad(4, 10, c.writes))
	c.Object = widgets.Above(widgets.Column(0, c.stale, c.scroll, c.problem), c.View.Object)
	c.Say("")
	return c
}

// Say shows only a message.
func (c *Changes) Say(message string, actions ...Action) {
	c.list(Result{})
	c.View.Say(message, actions...)
}

// ClearPlan replaces the result of a plan or a test, if one shows, with a message. The result of a run stays.
func (c *Changes) ClearPlan(message string) {
	if c.result.Open == nil && (len(c.result.Outcomes) > 0 || c.result.Err != nil) {
		c.View.Grid.SetRows(schema.Rows{})
		c.Say(message)
	}
}

// ReloadRun shows the result of a run again, if one shows, and so reads its table again.
func (c *Changes) ReloadRun() {
	if c.result.Open != nil {
		c.Show(c.result)
	}
}

// Outdate says why a plan or a test no longer holds, if one shows.
func (c *Changes) Outdate(reason string) {
	if c.result.Open == nil && len(c.result.Outcomes) > 0 && c.stale.Hidden {
		c.stale.Say(reason, widget.WarningImportance)
		c.Object.Refresh()
	}
}

// Show shows a result, with its failure or else its last write in front.
func (c *Changes) Show(result Result) {
	c.list(result)
	reasons := engine.Reasons(result.Err)
	switch {
	case len(result.Mismatches) > 0:
		c.showMismatch(0)
	case len(reasons) > 0 && len(reasons[0].Rows.Values) > 0:
		c.showReason(reasons, 0)
	case result.Err != nil && (result.Open != nil || len(result.Outcomes) == 0):
		c.View.Fail(result.Err, result.Actions...)
	case len(result.Outcomes) == 0:
		c.View.Say(i18n.Text("The flow writes nothing. Add Write Data In-DB or Output Data."))
	default:
		c.open(result.Outcomes[len(result.Outcomes)-1])
	}
}

func (c *Changes) list(result Result) {
	c.result, c.View.Grid.Mark = result, nil
	c.stale.Fail(nil)
	c.problem.Fail(nil)
	c.writes.RemoveAll()
	var height float32
	for i, outcome := range result.Outcomes {
		row := Counts(outcome)
		if len(result.Outcomes) > 1 || result.Err != nil {
			row.Objects = slices.Insert(row.Objects, 0, widgets.Button(outcome.Node, func() { c.open(outcome) }))
		}
		row.Add(widgets.Caption(outcome.Target))
		if c.writes.Add(row); i < listedWrites {
			height = c.scroll.Content.MinSize().Height
		}
	}
	c.scroll.SetMinSize(fyne.NewSize(0, height))
	widgets.Show(c.scroll, height > 0)
	c.Object.Refresh()
}

func (c *Changes) open(outcome engine.WriteResult) {
	c.problem.Fail(c.result.Err)
	if c.View.Grid.Mark = nil; c.result.Open != nil {
		c.result.Open(outcome)
	} else {
		c.showActions(outcome, engine.RowActions)
	}
	c.Object.Refresh()
}

// showActions shows some of a write's rows, and offers each other kind that it has.
func (c *Changes) showActions(outcome engine.WriteResult, rowActions []engine.RowAction) {
	rows, total := outcome.Changes.Only(rowActions...).Arranged(), int64(0)
	for _, rowAction := range rowActions {
		total += outcome.Of(rowAction)
	}
	var actions []Action
	met := slices.DeleteFunc(slices.Clone(engine.RowActions), func(rowAction engine.RowAction) bool { return outcome.Of(rowAction) == 0 })
	if len(met) > 1 {
		actions = []Action{{Label: i18n.Text("Show…"), Do: func() { c.offerActions(outcome, met) }}}
	}
	caption := i18n.Count(total, "row")
	if int64(len(rows.Rows)) < total {
		caption = i18n.Format("%s of %s: the first of each kind", i18n.Thousands(int64(len(rows.Rows))), caption)
	}
	c.showChanged(rows, caption+". "+c.result.Note, actions)
}

func (c *Changes) offerActions(outcome engine.WriteResult, met []engine.RowAction) {
	items := []*fyne.MenuItem{fyne.NewMenuItem(i18n.Text("All rows"), func() { c.showActions(outcome, engine.RowActions) })}
	for _, rowAction := range met {
		items = append(items, fyne.NewMenuItem(i18n.Format("Only the %s", string(rowAction)), func() { c.showActions(outcome, []engine.RowAction{rowAction}) }))
	}
	size := c.Object.Size()
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), fyne.CurrentApp().Driver().CanvasForObject(c.Object), fyne.NewPos(size.Width-260, size.Height-40), c.Object)
}

func (c *Changes) showChanged(rows engine.Changes, caption string, actions []Action) {
	c.View.Grid.Mark = nil // the grid may draw its old rows once more
	c.View.ShowRows(tableOf(rows), caption, slices.Concat(actions, c.result.Actions)...)
	c.View.Grid.Mark = func(row, column int) fyne.ThemeColorName {
		if row < len(rows.Rows) && (column == 0 || rows.Rows[row].Changed(column-1)) {
			return actionColors[rows.Rows[row].Action]
		}
		return ""
	}
	c.View.Object.Refresh()
}

// tableOf translates the first column, which has each row's action.
func tableOf(changes engine.Changes) schema.Rows {
	table := changes.Table()
	table.Columns[0].Name = i18n.Text("change")
	for _, row := range table.Values {
		row[0].Text = i18n.Text(row[0].Text)
	}
	return table
}

func next(label string, at, count int, show func(int)) []Action {
	if count < 2 {
		return nil
	}
	return []Action{{Label: i18n.Format("%s (%d of %d)", label, at+1, count), Do: func() { show((at + 1) % count) }}}
}

func (c *Changes) showReason(reasons []engine.Reason, at int) {
	reason, caption := reasons[at], i18n.Text("The source rows behind this.")
	if problem, is := errors.AsType[*engine.Problem](c.result.Err); is {
		reason.Err = &engine.Problem{Node: problem.Node, Err: reason.Err}
	}
	if len(reason.Rows.Values) == engine.RefusedRows {
		caption = i18n.Format("The first %d source rows behind this.", engine.RefusedRows)
	}
	c.problem.Fail(fmt.Errorf("stopped at %w", reason.Err))
	c.View.ShowRows(reason.Rows, caption+" "+c.result.Note, slices.Concat(next(i18n.Text("Next reason"), at, len(reasons), func(at int) { c.showReason(reasons, at) }), c.result.Actions)...)
	c.Object.Refresh()
}

func (c *Changes) showMismatch(at int) {
	mismatch := c.result.Mismatches[at]
	c.problem.Say(i18n.Message(mismatch.Error()), widget.DangerImportance)
	c.showChanged(mismatch.Rows, c.result.Note, next(i18n.Text("Next table"), at, len(c.result.Mismatches), c.showMismatch))
	c.Object.Refresh()
}

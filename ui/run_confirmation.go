package ui

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

// A consent is what the user must agree to before a run.
type consent struct {
	// flow has the values with which it was planned, so that the run writes to the same tables.
	flow       *flow.Flow
	production []string
	plan       []engine.WriteResult
	repeats    []storage.DuplicateLoad
}

func (d *Designer) findConsent(ctx context.Context, f *flow.Flow, progress func(engine.Progress)) (c consent, err error) {
	if c.flow, err = d.Engine().Compute(ctx, f); err != nil {
		return c, err
	}
	if c.repeats, err = d.workspace.Repeats(ctx, c.flow); err != nil {
		return c, err
	}
	connections, err := d.Engine().Connections()
	connections = slices.DeleteFunc(connections, func(connection engine.Connection) bool { return !connection.Production })
	if err != nil || len(connections) == 0 {
		return c, err
	}
	// A problem may hide a write, and be gone once the schemas are read afresh.
	if report, err := d.Engine().Check(ctx, c.flow); err != nil || len(report.Production())+len(report.Problems) == 0 {
		return c, err
	}
	c.plan, err = d.Engine().PlanRows(ctx, c.flow, results.ShownChanges, progress)
	for _, connection := range connections {
		if slices.ContainsFunc(c.plan, func(write engine.WriteResult) bool { return write.Connection == connection.Name }) {
			c.production = append(c.production, connection.Name)
		}
	}
	return c, err
}

// ask runs the flow at once if there is nothing to agree to.
func (d *Designer) ask(c consent) {
	var repeats []string
	for _, repeat := range c.repeats[:min(len(c.repeats), 3)] {
		repeats = append(repeats, i18n.Message(repeat.String()))
	}
	if more := len(c.repeats) - len(repeats); more > 0 {
		repeats = append(repeats, i18n.Format("So were %s.", i18n.Count(int64(more), "other file")))
	}
	if len(repeats) > 0 {
		repeats = append(repeats, i18n.Text("Appending the very same bytes again would repeat those rows."))
	}
	switch {
	case len(c.production) > 0:
		d.askAboutProduction(c, strings.Join(repeats, " "))
	case len(repeats) > 0:
		widgets.Confirm(d.window, i18n.Text("Append the same file again?"), strings.Join(repeats, " "), i18n.Text("Append again"), func() { d.write(c.flow) })
	default:
		d.write(c.flow)
	}
}

func (d *Designer) askAboutProduction(c consent, repeats string) {
	changes, warning := results.NewChanges(), widgets.NewNote()
	warning.Say(repeats, widget.DangerImportance)
	changes.Show(results.Result{Outcomes: c.plan, Note: i18n.Text("Nothing has been written yet.")})
	modal := &widgets.Modal{Title: i18n.Text("Write to production?"), TitleAccessory: widgets.Caption(strings.Join(c.production, ", ")), Body: widgets.Above(warning, changes.Object)}
	modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), modal.Close), &widget.Button{Text: i18n.Text("Write to production"), Importance: widget.DangerImportance, OnTapped: func() {
		modal.Close()
		d.write(c.flow)
	}}}
	modal.Show(d.window, 900, 520)
}

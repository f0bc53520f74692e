package ui

import (
	"cmp"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
	"github.com/mattn/go-runewidth"

	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/parameters"
	"mescla/ui/widgets"
)

// chosen returns the flow with the selected values.
func (d *Designer) chosen() (*flow.Flow, error) { return d.valueSelection.Apply(d.document.Flow()) }

// selectValues also removes a plan that was made with other values, since Run would not do what that shows.
func (d *Designer) selectValues(selection parameters.Selection) {
	if !selection.Equal(d.valueSelection) {
		d.valueSelection = selection
		d.results.Changes.ClearPlan(i18n.Text("Other values are selected. Plan again to see what a run would change."))
		d.changed()
	}
}

// Values implements form.Host.
func (d *Designer) Values() parameter.Values {
	if d.report == nil {
		return d.Flow().Values()
	}
	return d.report.Values
}

func (d *Designer) parameterRequest() parameters.Request {
	obstacle := d.workspace.Editable(d.stored)
	if obstacle == nil && !d.stored.IsDefault() {
		obstacle = fmt.Errorf("%w, in the Versions panel.", storage.ErrNotDefault)
	}
	return parameters.Request{
		Window: d.window, Engine: d.Engine(), Obstacle: obstacle, Flow: func() *flow.Flow { return d.document.Flow() },
		Edit: func(change func(*flow.Flow) error) error {
			err := d.document.Edit("", change)
			if err == nil {
				d.changed()
				d.inspector.show() // its references may have been rewritten
			} else if errors.Is(err, errHeld) {
				return nil
			}
			return err
		},
	}
}

func (d *Designer) showParameters() { parameters.Show(d.parameterRequest()) }

// maxSelectionWidth is the most characters of a selection that the menu shows.
const maxSelectionWidth = 60

// showRunMenu offers Run with…, and the sets, under a button.
func (d *Designer) showRunMenu(under fyne.CanvasObject) {
	withSelection := func(start func()) func(parameters.Selection) {
		return func(selection parameters.Selection) {
			d.selectValues(selection)
			start()
		}
	}
	items := []*fyne.MenuItem{
		fyne.NewMenuItem(i18n.Text("Run with…"), func() {
			parameters.AskForValues(d.parameterRequest(), d.valueSelection, withSelection(d.plan), withSelection(d.run))
		}),
		fyne.NewMenuItemSeparator(),
	}
	selections := []parameters.Selection{{}}
	for _, set := range d.Flow().SetNames() {
		selections = append(selections, parameters.Selection{Set: set})
	}
	if len(d.valueSelection.Given) > 0 {
		selections = append(selections, d.valueSelection)
	}
	for _, selection := range selections {
		label := cmp.Or(runewidth.Truncate(widgets.OneLine(selection.String()), maxSelectionWidth, "…"), i18n.Text(parameters.OwnValues))
		items = append(items, &fyne.MenuItem{Label: label, Checked: selection.Equal(d.valueSelection), Action: func() { d.selectValues(selection) }})
	}
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), d.window.Canvas(), fyne.NewPos(0, under.Size().Height), under)
}

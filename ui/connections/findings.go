package connections

import (
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/warehouse/databricks"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// findings shows the result of a test: a mark for each check, and under them what went wrong.
func findings(checks []databricks.Check) fyne.CanvasObject {
	marks := widgets.Row(18)
	all := widgets.Column(0, marks)
	for _, check := range checks {
		var icon fyne.Resource = theme.NewErrorThemedResource(theme.ErrorIcon())
		note := widgets.NewNote()
		switch {
		case check.Err == nil:
			icon = theme.NewSuccessThemedResource(theme.ConfirmIcon())
		case errors.Is(check.Err, databricks.ErrNotChecked):
			icon = theme.NewDisabledResource(theme.ContentRemoveIcon())
		case errors.Is(check.Err, databricks.ErrNoVolume):
			icon = theme.NewWarningThemedResource(theme.WarningIcon())
			note.Say(widgets.Sentence(check.Err), widget.WarningImportance)
		default:
			note.Fail(check.Err)
		}
		marks.Add(widgets.Row(4, widget.NewIcon(icon), container.NewCenter(widgets.NewText(i18n.Text(check.Name)))))
		all.Add(note)
	}
	return widgets.Panel(6, widgets.Pad(8, 10, all))
}

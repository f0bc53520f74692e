package results

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"mescla/engine"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// Counts shows what a write did with its rows.
func Counts(outcome engine.WriteResult) *fyne.Container {
	row := widgets.Row(8)
	pill := func(count int64, rowAction string, color fyne.ThemeColorName) {
		text := widgets.Heading(i18n.Message(fmt.Sprint(schema.Thousands(count), " ", rowAction)), 0.95)
		if text.Color = color; count == 0 {
			text.Color = style.ColorMuted
		}
		row.Add(container.NewCenter(widgets.Panel(12, widgets.Pad(4, 14, text))))
	}
	if !outcome.IsMerge() {
		if pill(outcome.Inserted, "written", theme.ColorNameSuccess); outcome.Deleted > 0 {
			pill(outcome.Deleted, "deleted", theme.ColorNameError)
		}
		return row
	}
	pill(outcome.Updated, "updated", theme.ColorNameWarning)
	pill(outcome.Inserted, "inserted", theme.ColorNameSuccess)
	pill(outcome.Deleted, "deleted", theme.ColorNameError)
	pill(outcome.Unchanged, "unchanged", style.ColorMuted)
	pill(outcome.Ignored, "ignored", theme.ColorNameWarning)
	return row
}

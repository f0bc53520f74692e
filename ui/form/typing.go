package form

import (
	"fyne.io/fyne/v2"

	"mescla/engine/parameter"
	"mescla/engine/tool"
	"mescla/ui/references"
)

// TypeRows opens Text Input's table for rows that are no node's.
func TypeRows(window fyne.Window, values func() parameter.Values, rows *tool.TextInput, save func(*tool.TextInput)) {
	editCells(window, tool.Clone(rows), references.New(values), save)
}

package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/ui/i18n"
	"mescla/ui/style"
)

// Code shows SQL of any length, with a button that copies it.
type Code struct {
	Object fyne.CanvasObject
	text   string
	lines  []string
	list   *widget.List
}

// codeWidth is the most characters on a row. Longer lines continue on the next.
const codeWidth = 110

// NewCode returns an empty view.
func NewCode() *Code {
	c := &Code{}
	c.list = widget.NewList(func() int { return len(c.lines) },
		func() fyne.CanvasObject {
			line := NewText("")
			line.Style.Monospace, line.Scale = true, 0.9
			return line
		},
		func(row widget.ListItemID, object fyne.CanvasObject) {
			var color fyne.ThemeColorName
			if strings.HasPrefix(c.lines[row], "--") {
				color = style.ColorMuted
			}
			object.(*Text).Set(OneLine(c.lines[row]), color)
		})
	c.list.HideSeparators, c.list.OnSelected = true, c.list.Unselect
	copier := NewFlatButton(i18n.Text("Copy"), theme.ContentCopyIcon(), func() { fyne.CurrentApp().Clipboard().SetContent(c.text) })
	c.Object = Pad(6, 12, Trailing(c.list, container.NewVBox(copier)))
	return c
}

// SetText replaces the SQL.
func (c *Code) SetText(text string) {
	if text == c.text {
		return
	}
	c.text, c.lines = text, nil
	for line := range strings.Lines(strings.TrimSpace(text)) {
		runes := []rune(strings.TrimRight(line, "\n"))
		for len(runes) > codeWidth {
			cut := codeWidth
			for cut > codeWidth/2 && runes[cut-1] != ' ' {
				cut--
			}
			c.lines, runes = append(c.lines, string(runes[:cut])), runes[cut:]
		}
		c.lines = append(c.lines, string(runes))
	}
	c.list.Refresh()
}

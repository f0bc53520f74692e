package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Focusable is a control that takes the keyboard.
type Focusable interface {
	fyne.Focusable
	fyne.CanvasObject
}

// BeforeCursor returns an entry's text up to its cursor.
func BeforeCursor(entry *widget.Entry) string {
	runes := []rune(entry.Text)
	return string(runes[:min(len(runes), entry.CursorTextOffset())])
}

// Suggestion returns one row of a list of completions.
func Suggestion(text, help string, accept func()) fyne.CanvasObject {
	return Border(nil, nil, NewFlatButton(text, nil, accept), nil, Caption(help).Cutting())
}

// Complete replaces the runes before an entry's cursor, and gives the keyboard to control: the entry, or the widget
// that extends it. It types, so that the cursor and the entry's own undo follow.
func Complete(control Focusable, entry *widget.Entry, runes int, text string) {
	changed := entry.OnChanged
	entry.OnChanged = nil
	for range runes {
		entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyBackspace})
	}
	for _, r := range text {
		entry.TypedRune(r)
	}
	entry.OnChanged = changed
	if changed != nil {
		changed(entry.Text)
	}
	if c := fyne.CurrentApp().Driver().CanvasForObject(control); c != nil {
		c.Focus(control)
	}
}

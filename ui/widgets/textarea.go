package widgets

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// TextArea is a multi-line entry that wraps. Use it in place of a wrapping widget.Entry.
//
// Fyne stores the cursor as a row and a column, and loses its offset at a wrap edge: word wrapping drops the space there,
// and Enter and Delete do not follow the new rows. So TextArea wraps at any character, and restores the offset.
type TextArea struct{ widget.Entry }

// NewTextArea returns a TextArea that starts with text. onChanged may be nil.
func NewTextArea(text, hint string, onChanged func(string)) *TextArea {
	area := &TextArea{}
	area.Extend(area, text, hint)
	area.OnChanged = onChanged
	return area
}

// Extend initializes a TextArea that is embedded in outer.
func (a *TextArea) Extend(outer fyne.Widget, text, hint string) {
	a.Text, a.PlaceHolder, a.MultiLine, a.Wrapping = text, hint, true, fyne.TextWrapBreak
	a.ExtendBaseWidget(outer)
}

// TypedKey implements fyne.Focusable.
func (a *TextArea) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		if a.OnSubmitted != nil && isShiftHeld() {
			a.OnSubmitted(a.Text)
		} else {
			a.TypedRune('\n')
		}
	case fyne.KeyBackspace, fyne.KeyDelete:
		a.deleteText(event.Name, func() { a.Entry.TypedKey(event) })
	default:
		a.Entry.TypedKey(event)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (a *TextArea) TypedShortcut(shortcut fyne.Shortcut) {
	if keys, is := shortcut.(*desktop.CustomShortcut); is && (keys.KeyName == fyne.KeyBackspace || keys.KeyName == fyne.KeyDelete) {
		a.deleteText(keys.KeyName, func() { a.Entry.TypedShortcut(shortcut) })
	} else {
		a.Entry.TypedShortcut(shortcut)
	}
}

// deleteText calls apply, which handles key, and then moves the cursor to the start of the deleted range.
func (a *TextArea) deleteText(key fyne.KeyName, apply func()) {
	if a.SelectedText() != "" { // Fyne deletes a selection by offset
		apply()
		return
	}
	before, offset, onChanged := a.Text, a.CursorTextOffset(), a.OnChanged
	a.OnChanged = nil // it may read the cursor
	apply()
	a.OnChanged = onChanged
	if a.Text == before {
		return
	}
	if key == fyne.KeyBackspace {
		offset -= utf8.RuneCountInString(before) - utf8.RuneCountInString(a.Text)
	}
	a.moveCursorTo(offset)
	if onChanged != nil {
		onChanged(a.Text)
	}
}

// moveCursorTo finds the row of a rune offset with CursorTextOffset, which gives 0 for the start of a row past the last.
func (a *TextArea) moveCursorTo(offset int) {
	row, rowStart := 0, 0
	for {
		a.CursorRow, a.CursorColumn = row+1, 0
		nextStart := a.CursorTextOffset()
		if nextStart <= rowStart || nextStart > offset {
			break
		}
		row, rowStart = row+1, nextStart
	}
	a.CursorRow, a.CursorColumn = row, offset-rowStart
	a.Refresh()
}

func isShiftHeld() bool {
	driver, is := fyne.CurrentApp().Driver().(desktop.Driver)
	return is && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// ValidatedEntry applies its text at each key. While that text is rejected, the value from before the typing applies,
// never the valid prefix that was typed on the way.
type ValidatedEntry struct {
	widget.Entry
	// fallback is the last valid text with which the entry got the focus.
	fallback   string
	isRejected bool
}

// NewValidatedEntry returns a one-line entry. apply stores a text or rejects it, and onResult gets its result after each change.
func NewValidatedEntry(text, hint string, apply func(string) error, onResult func(error)) *ValidatedEntry {
	e := &ValidatedEntry{fallback: text}
	e.Text, e.PlaceHolder, e.Wrapping = text, hint, fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	e.OnChanged = func(text string) {
		err := apply(text)
		if e.isRejected = err != nil; e.isRejected {
			_ = apply(e.fallback) // err is the one to show
		}
		onResult(err)
	}
	return e
}

// FocusGained implements fyne.Focusable.
func (e *ValidatedEntry) FocusGained() {
	if !e.isRejected {
		e.fallback = e.Text
	}
	e.Entry.FocusGained()
}

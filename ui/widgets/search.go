package widgets

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Search is an entry whose up and down keys move through a list.
type Search struct {
	widget.Entry
	move func(by int)
}

// NewSearch returns an empty one.
func NewSearch(hint string, changed func(), move func(by int), submitted func()) *Search {
	s := &Search{move: move}
	s.ExtendBaseWidget(s)
	s.PlaceHolder, s.Wrapping = hint, fyne.TextWrap(fyne.TextTruncateClip)
	s.OnChanged, s.OnSubmitted = func(string) { changed() }, func(string) { submitted() }
	return s
}

// TypedKey implements fyne.Focusable.
func (s *Search) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeyUp:
		s.move(-1)
	case fyne.KeyDown:
		s.move(1)
	default:
		s.Entry.TypedKey(event)
	}
}

// Finds reports whether a name holds what was searched for, in any case.
func Finds(search, name string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(strings.TrimSpace(search)))
}

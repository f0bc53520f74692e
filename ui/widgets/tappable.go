package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Tappable is any content that can be clicked. Unlike a button, it does not take the keyboard.
type Tappable struct {
	widget.BaseWidget
	content fyne.CanvasObject
	tapped  func()
}

// NewTappable returns one.
func NewTappable(content fyne.CanvasObject, tapped func()) *Tappable {
	t := &Tappable{content: content, tapped: tapped}
	t.ExtendBaseWidget(t)
	return t
}

// CreateRenderer implements fyne.Widget.
func (t *Tappable) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(t.content) }

// Tapped implements fyne.Tappable.
func (t *Tappable) Tapped(*fyne.PointEvent) { t.tapped() }

// Cursor implements desktop.Cursorable.
func (t *Tappable) Cursor() desktop.Cursor { return desktop.PointerCursor }

package widgets

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/ui/style"
)

const tipDelay = 450 * time.Millisecond

// Tips is the layer that the window's tooltips are drawn on. Stack it on the window's content.
// An overlay would take the pointer and the keyboard away from the button.
var Tips = container.NewWithoutLayout()

var tip struct {
	waiting Task
	layer   *fyne.Container
}

// HideTip takes the tooltip away, also one that is about to show.
func HideTip() {
	if tip.waiting.Stop(); tip.layer != nil {
		tip.layer.Objects = nil
		tip.layer.Refresh()
		tip.layer = nil
	}
}

// ShowTip puts a text under an object, after a moment.
func ShowTip(owner fyne.CanvasObject, text string) {
	HideTip()
	tip.waiting.Start(tipDelay, func(context.Context) func() { return func() { drawTip(owner, text) } })
}

func drawTip(owner fyne.CanvasObject, text string) {
	driver, layer := fyne.CurrentApp().Driver(), Tips
	c := driver.CanvasForObject(owner)
	if c == nil {
		return
	} else if top := c.Overlays().Top(); top != nil {
		if dialogs[top] == nil || dialogs[top].tips == nil {
			return
		}
		layer = dialogs[top].tips
	}
	line := Caption(text)
	line.Color = theme.ColorNameBackground
	bubble := container.NewStack(style.Surface(theme.ColorNameForeground, 4), Pad(4, 8, line))
	size, room := bubble.MinSize(), layer.Size()
	at := driver.AbsolutePositionForObject(owner).Subtract(driver.AbsolutePositionForObject(layer))
	y := at.Y + owner.Size().Height + 4
	if y+size.Height > room.Height {
		y = at.Y - size.Height - 4
	}
	bubble.Resize(size)
	bubble.Move(fyne.NewPos(max(4, min(at.X+(owner.Size().Width-size.Width)/2, room.Width-size.Width-4)), y))
	tip.layer, layer.Objects = layer, []fyne.CanvasObject{bubble}
	layer.Refresh()
}

// IconButton is a button that says what it does when the pointer rests on it, or it has the keyboard.
type IconButton struct {
	widget.Button
	Tip string
}

// NewIconButton returns a button with no fill.
func NewIconButton(icon fyne.Resource, tip string, tapped func()) *IconButton {
	b := &IconButton{widget.Button{Icon: icon, OnTapped: tapped, Importance: widget.LowImportance}, tip}
	b.ExtendBaseWidget(b)
	return b
}

// MouseIn implements desktop.Hoverable.
func (b *IconButton) MouseIn(event *desktop.MouseEvent) {
	b.Button.MouseIn(event)
	ShowTip(b, b.Tip)
}

// MouseOut implements desktop.Hoverable.
func (b *IconButton) MouseOut() {
	b.Button.MouseOut()
	HideTip()
}

// FocusGained implements fyne.Focusable.
func (b *IconButton) FocusGained() {
	b.Button.FocusGained()
	ShowTip(b, b.Tip)
}

// Tapped implements fyne.Tappable.
func (b *IconButton) Tapped(event *fyne.PointEvent) {
	HideTip()
	b.Button.Tapped(event)
}

package canvas

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// The canvas is not DoubleTappable, which would delay every click. Being
// Scrollable also makes Fyne clip it.
var (
	_ desktop.Mouseable  = (*Canvas)(nil)
	_ desktop.Hoverable  = (*Canvas)(nil)
	_ desktop.Cursorable = (*Canvas)(nil)
	_ fyne.Draggable     = (*Canvas)(nil)
	_ fyne.Scrollable    = (*Canvas)(nil)
)

const (
	// wheelStep is the scrolling that makes a zoom step: a notch, or a short swipe on a touchpad.
	wheelStep    = 10
	wheelPanRate = 2
	zoomKeys     = fyne.KeyModifierControl | fyne.KeyModifierSuper
)

// heldModifiers serves the events that carry no modifiers.
func heldModifiers() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}

// MouseDown implements desktop.Mouseable.
func (c *Canvas) MouseDown(e *desktop.MouseEvent) {
	if window := c.window(); window != nil {
		window.Focus(c)
	}
	p := press{at: e.Position, absolute: e.AbsolutePosition, time: time.Now()}
	p.extend = e.Modifier&(fyne.KeyModifierShift|fyne.KeyModifierShortcutDefault) != 0
	switch {
	case e.Button == desktop.MouseButtonSecondary:
		p.button = menuButton
	case e.Button != desktop.MouseButtonPrimary || c.spaceHeld:
		p.button = panButton
	}
	c.fitPending = false
	c.board.press(p)
	c.Refresh()
}

// Held reports whether a mouse button is down on the canvas.
func (c *Canvas) Held() bool { return c.board.gesture != nil }

// MouseUp implements desktop.Mouseable.
func (c *Canvas) MouseUp(e *desktop.MouseEvent) {
	c.board.release(e.Position)
	c.Refresh()
}

// MouseIn implements desktop.Hoverable.
func (c *Canvas) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable. A drag with the right button arrives here.
func (c *Canvas) MouseMoved(e *desktop.MouseEvent) {
	if e.Button == 0 && c.board.gesture != nil { // the release went to another widget
		c.board.cancel()
		c.Refresh()
	}
	c.follow(e.Position)
}

// MouseOut implements desktop.Hoverable.
func (c *Canvas) MouseOut() {
	if c.board.hover != (hit{}) {
		c.board.hover = hit{}
		c.Refresh()
	}
}

// Dragged implements fyne.Draggable, which follows the pointer outside the widget too.
func (c *Canvas) Dragged(e *fyne.DragEvent) { c.follow(e.Position) }

// DragEnd implements fyne.Draggable. MouseUp has ended the gesture by now.
func (c *Canvas) DragEnd() {}

func (c *Canvas) follow(at fyne.Position) {
	if c.board.move(at) {
		c.Refresh()
	}
	if c.board.dragging() {
		c.moved()
	}
}

func (c *Canvas) moved() {
	if c.OnMotion != nil {
		c.OnMotion()
	}
}

// Scrolled implements fyne.Scrollable. The wheel pans, sideways with Shift, and zooms with Ctrl.
func (c *Canvas) Scrolled(e *fyne.ScrollEvent) {
	c.scroll(e, heldModifiers())
	c.moved()
}

func (c *Canvas) scroll(e *fyne.ScrollEvent, held fyne.KeyModifier) {
	v, by := c.board.view, Point{e.Scrolled.DX, e.Scrolled.DY}
	if held&zoomKeys != 0 {
		c.wheel += by.Y
		if steps := int(clamp(c.wheel/wheelStep, -1, 1)); steps != 0 {
			c.wheel = 0
			c.look(v.stepped(steps, e.Position))
		}
		return
	}
	if held&fyne.KeyModifierShift != 0 && by.X == 0 {
		by = Point{X: by.Y}
	}
	c.look(View{v.Origin.sub(by.times(wheelPanRate / v.Zoom)), v.Zoom})
}

// Cursor implements desktop.Cursorable.
func (c *Canvas) Cursor() desktop.Cursor {
	switch b := c.board; {
	case b.hover.onPort || b.draggedWire() != nil:
		return desktop.CrosshairCursor
	case c.spaceHeld || b.onControls(b.pointer):
		return desktop.PointerCursor
	default:
		return desktop.DefaultCursor
	}
}

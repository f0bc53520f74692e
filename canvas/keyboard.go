package canvas

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

var (
	_ desktop.Keyable   = (*Canvas)(nil)
	_ fyne.Shortcutable = (*Canvas)(nil)
)

// longNudge multiplies an arrow key's step while Shift is held.
const longNudge = 5

var arrows = map[fyne.KeyName]Point{
	fyne.KeyLeft:  {X: -GridStep},
	fyne.KeyRight: {X: GridStep},
	fyne.KeyUp:    {Y: -GridStep},
	fyne.KeyDown:  {Y: GridStep},
}

func (c *Canvas) window() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(c) }

// ShiftHeld reports whether Shift is down, which a key's event does not say.
func ShiftHeld() bool { return heldModifiers()&fyne.KeyModifierShift != 0 }

// FocusGained implements fyne.Focusable.
func (c *Canvas) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (c *Canvas) FocusLost() { c.spaceHeld = false }

// TypedRune implements fyne.Focusable.
func (c *Canvas) TypedRune(rune) {}

// KeyDown implements desktop.Keyable.
func (c *Canvas) KeyDown(e *fyne.KeyEvent) { c.spaceHeld = c.spaceHeld || e.Name == fyne.KeySpace }

// KeyUp implements desktop.Keyable.
func (c *Canvas) KeyUp(e *fyne.KeyEvent) { c.spaceHeld = c.spaceHeld && e.Name != fyne.KeySpace }

// TypedKey implements fyne.Focusable. During a drag only Escape counts. Keys
// that mean nothing here go to the window's OnTypedKey.
func (c *Canvas) TypedKey(e *fyne.KeyEvent) {
	step, isArrow := arrows[e.Name]
	switch selection := c.Selection(); {
	case e.Name == fyne.KeyEscape:
		c.board.escape()
		c.Refresh()
	case c.board.gesture != nil:
	case isArrow && ShiftHeld():
		c.board.nudge(step.times(longNudge))
	case isArrow:
		c.board.nudge(step)
	case (e.Name == fyne.KeyDelete || e.Name == fyne.KeyBackspace) && !selection.Empty():
		emit(c.OnDelete, selection)
	case (e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter) && len(selection.Placed()) == 1:
		emit(c.OnOpen, selection.Placed()[0])
	case c.window() != nil:
		emit(c.window().OnTypedKey(), e)
	}
}

// TypedShortcut implements fyne.Shortcutable. Fyne gives every shortcut to the
// focused widget, so all but Select All are passed on to the window.
func (c *Canvas) TypedShortcut(shortcut fyne.Shortcut) {
	if _, all := shortcut.(*fyne.ShortcutSelectAll); all {
		c.SelectAll()
	} else if window, ok := c.window().(fyne.Shortcutable); ok {
		window.TypedShortcut(shortcut)
	}
}

package widgets

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/go-gl/glfw/v3.4/glfw"
)

// WatchKeys makes Escape close a dialog, Enter confirm it and F7 turn its tabs, and scrolls to the control that Tab reaches.
// Outside dialogs it offers Escape and the function keys to take, which reports whether it did. Call it once the window shows.
//
// Fyne gives a plain key only to the focused control, so this listens one level below it.
func WatchKeys(window fyne.Window, take func(fyne.KeyName) bool) {
	var native *glfw.Window
	window.(interface{ RunWithContext(func()) }).RunWithContext(func() { native = glfw.GetCurrentContext() })
	c := window.Canvas()
	var toFyne glfw.KeyCallback
	var typist fyne.Focusable // that had the keyboard when the last key went down
	toFyne = native.SetKeyCallback(func(w *glfw.Window, key glfw.Key, code int, action glfw.Action, held glfw.ModifierKey) {
		HideTip()
		if action != glfw.Release {
			typist = c.Focused()
		}
		if name := plainKey(key); name != "" && action == glfw.Press && held == 0 && pressed(c, name, take) {
			return
		}
		if toFyne(w, key, code, action, held); key == glfw.KeyTab && action != glfw.Release {
			root := window.Content()
			if top := dialogs[c.Overlays().Top()]; top != nil {
				root = top.content
			}
			ScrollToFocused(c, root)
		}
	})
	var typeInFyne glfw.CharCallback
	typeInFyne = native.SetCharCallback(func(w *glfw.Window, char rune) {
		if char != ' ' || typist == c.Focused() { // a space that has opened a dialog is not typed into it
			typeInFyne(w, char)
		}
	})
}

func plainKey(key glfw.Key) fyne.KeyName {
	switch {
	case key == glfw.KeyEscape:
		return fyne.KeyEscape
	case key == glfw.KeyEnter || key == glfw.KeyKPEnter:
		return fyne.KeyReturn
	case key == glfw.KeySpace:
		return fyne.KeySpace
	case key >= glfw.KeyF1 && key <= glfw.KeyF12:
		return fyne.KeyName(fmt.Sprint("F", int(key-glfw.KeyF1)+1))
	}
	return ""
}

func pressed(c fyne.Canvas, key fyne.KeyName, take func(fyne.KeyName) bool) bool {
	top := c.Overlays().Top()
	switch button := buttonOf(c.Focused()); {
	case button != nil && (key == fyne.KeyReturn || key == fyne.KeySpace):
		press(c, button)
	case key == fyne.KeySpace:
		return false
	case top == nil:
		return key != fyne.KeyReturn && take(key)
	case dialogs[top] == nil:
		return false
	case key == fyne.KeyEscape:
		dialogs[top].close()
	case key == fyne.KeyF7 && NextTab(dialogs[top].content):
		c.Unfocus() // what had the keyboard may now be hidden
	case key == fyne.KeyReturn && dialogs[top].primary != nil && !usesEnter(c.Focused()):
		dialogs[top].primary.Tapped(&fyne.PointEvent{})
	default:
		return false
	}
	return true
}

// ConfirmDialogOf does what Enter does in a dialog, for an entry that has had no use for the key.
func ConfirmDialogOf(control fyne.CanvasObject) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(control); c != nil {
		if dialog := dialogs[c.Overlays().Top()]; dialog != nil && dialog.primary != nil {
			dialog.primary.Tapped(&fyne.PointEvent{})
		}
	}
}

func buttonOf(control fyne.Focusable) *widget.Button {
	if icon, is := control.(*IconButton); is {
		return &icon.Button
	}
	button, _ := control.(*widget.Button)
	return button
}

// press leaves the keyboard on the focused button, which a tap would not. So the button may since have left the window.
func press(c fyne.Canvas, button *widget.Button) {
	if fyne.CurrentApp().Driver().AbsolutePositionForObject(c.Focused().(fyne.CanvasObject)).IsZero() {
		c.Unfocus()
	} else if !button.Disabled() && button.OnTapped != nil {
		button.OnTapped()
	}
}

func isEntry(control fyne.Focusable) bool {
	_, is := control.(interface{ Undo() })
	return is
}

func usesEnter(control fyne.Focusable) bool {
	switch typed := control.(type) {
	case *widget.Entry:
		return typed.MultiLine || typed.OnSubmitted != nil
	case *widget.SelectEntry:
		return false
	}
	return isEntry(control)
}

// An openDialog is what the keyboard and the tooltips need of a dialog.
type openDialog struct {
	close    func()
	hasEdits func() bool       // may be nil
	primary  *widget.Button    // may be nil
	content  fyne.CanvasObject // may be nil
	tips     *fyne.Container   // may be nil
}

// dialogs are keyed by their overlays.
var dialogs = map[fyne.CanvasObject]*openDialog{}

// opened records the dialog that has just been shown.
func opened(c fyne.Canvas, dialog *openDialog) {
	HideTip()
	for overlay := range dialogs {
		if !slices.Contains(c.Overlays().List(), overlay) {
			delete(dialogs, overlay)
		}
	}
	dialogs[c.Overlays().Top()] = dialog
}

func parts(object fyne.CanvasObject) []fyne.CanvasObject {
	switch typed := object.(type) {
	case *fyne.Container:
		return typed.Objects
	case *container.Scroll:
		return []fyne.CanvasObject{typed.Content}
	case *Tappable:
		return []fyne.CanvasObject{typed.content}
	case *container.Split:
		return []fyne.CanvasObject{typed.Leading, typed.Trailing}
	case *container.AppTabs:
		return []fyne.CanvasObject{typed.Selected().Content}
	}
	return nil
}

// pathTo returns the first visible object for which accepts is true, and then each that holds it, up to the root.
func pathTo(root fyne.CanvasObject, accepts func(fyne.CanvasObject) bool) []fyne.CanvasObject {
	if root == nil || !root.Visible() {
		return nil
	} else if accepts(root) {
		return []fyne.CanvasObject{root}
	}
	for _, part := range parts(root) {
		if path := pathTo(part, accepts); path != nil {
			return append(path, root)
		}
	}
	return nil
}

func pathToFocused(c fyne.Canvas, root fyne.CanvasObject) []fyne.CanvasObject {
	focused, _ := c.Focused().(fyne.CanvasObject)
	return pathTo(root, func(object fyne.CanvasObject) bool { return object == focused })
}

// HoldsFocus reports whether the keyboard is in a part of the window.
func HoldsFocus(c fyne.Canvas, part fyne.CanvasObject) bool { return pathToFocused(c, part) != nil }

// FocusIn gives the keyboard to a part's first entry, or else its first control, and reports whether it has one.
func FocusIn(c fyne.Canvas, part fyne.CanvasObject) bool {
	return focusFirst(c, part, isEntry) || FocusFirst(c, part)
}

// FocusFirst gives the keyboard to a part's first control of any kind, and reports whether it has one.
func FocusFirst(c fyne.Canvas, part fyne.CanvasObject) bool {
	return focusFirst(c, part, func(fyne.Focusable) bool { return true })
}

func focusFirst(c fyne.Canvas, part fyne.CanvasObject, suits func(fyne.Focusable) bool) bool {
	path := pathTo(part, func(object fyne.CanvasObject) bool {
		control, focusable := object.(fyne.Focusable)
		locked, disableable := object.(fyne.Disableable)
		return focusable && suits(control) && (!disableable || !locked.Disabled())
	})
	if path == nil {
		return false
	}
	control := path[0].(fyne.Focusable)
	if c.Focus(control); isEntry(control) {
		control.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown}) // to the end of its text
	}
	return true
}

// NextTab brings the next of a part's tabs to the front, and reports whether it has tabs.
func NextTab(part fyne.CanvasObject) bool {
	path := pathTo(part, func(object fyne.CanvasObject) bool {
		_, is := object.(*container.AppTabs)
		return is
	})
	if path != nil {
		tabs := path[0].(*container.AppTabs)
		tabs.SelectIndex((tabs.SelectedIndex() + 1) % len(tabs.Items))
	}
	return path != nil
}

// ScrollToFocused brings the focused control into view.
func ScrollToFocused(c fyne.Canvas, root fyne.CanvasObject) {
	const margin = 24
	path, top := pathToFocused(c, root), float32(0)
	for i := 1; i < len(path); i++ {
		if scroll, is := path[i].(*container.Scroll); is {
			lowest := top + path[0].Size().Height + margin - scroll.Size().Height
			scroll.ScrollToOffset(fyne.NewPos(scroll.Offset.X, max(0, min(max(scroll.Offset.Y, lowest), top-margin))))
			return
		}
		top += path[i-1].Position().Y
	}
}

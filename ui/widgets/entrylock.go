package widgets

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
)

// A lockableEntry is a widget.Entry, or a widget that extends one.
type lockableEntry interface {
	Focusable
	fyne.Disableable
	Undo()
}

// An entryLock is a disabled entry, and the wrapper that has replaced it in its parent.
type entryLock struct {
	entry           lockableEntry
	parent, wrapper *fyne.Container
}

// EntryLocks disables the entries of a part of the window, keeps their text legible, and reports clicks on them.
type EntryLocks struct{ locks []entryLock }

// Lock disables each enabled entry under root, however deep. A click on one calls onTapped with it.
// A Search edits nothing, and stays enabled.
func (l *EntryLocks) Lock(root *fyne.Container, onTapped func(Focusable)) {
	for i, child := range root.Objects {
		switch typed := child.(type) {
		case *fyne.Container:
			l.Lock(typed, onTapped)
		case *Search:
		case lockableEntry:
			if !typed.Disabled() {
				typed.Disable()
				cover := NewTappable(canvas.NewRectangle(color.Transparent), func() { onTapped(typed) })
				wrapper := container.NewStack(container.NewThemeOverride(typed, legibleTheme{fyne.CurrentApp().Settings().Theme()}), cover)
				root.Objects[i], l.locks = wrapper, append(l.locks, entryLock{typed, root, wrapper})
			}
		}
	}
}

// Unlock undoes Lock. Refresh the part afterwards.
func (l *EntryLocks) Unlock() {
	for _, lock := range l.locks {
		if index := slices.Index(lock.parent.Objects, fyne.CanvasObject(lock.wrapper)); index >= 0 {
			lock.parent.Objects[index] = lock.entry
		}
		lock.entry.Enable()
	}
	l.locks = nil
}

// A legibleTheme draws disabled text in the foreground colour, so that a value does not look like a placeholder.
type legibleTheme struct{ fyne.Theme }

func (legibleTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if name == theme.ColorNameDisabled {
		name = theme.ColorNameForeground
	}
	return fyne.CurrentApp().Settings().Theme().Color(name, variant) // theme.Color would call this override again
}

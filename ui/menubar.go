package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"mescla/ui/i18n"
)

var menuNames = []string{"File", "Edit", "View", "Arrange", "Flow", "Help"}

// A menuBar holds the commands of the tab in front.
type menuBar struct {
	of    *Designer
	shown []menuEntry
}

type menuEntry struct {
	title   string
	enabled bool
}

// entryOf keeps an editing key's item enabled, since it may be meant for an entry.
func entryOf(c command) menuEntry {
	return menuEntry{c.title, c.possible() || forControl(c.shortcut, true) != nil}
}

// refresh leaves menus that are current alone, since making them again closes the one that is open.
func (b *menuBar) refresh(d *Designer) {
	if b.of != d || !slices.EqualFunc(d.commands(), b.shown, func(c command, shown menuEntry) bool { return entryOf(c) == shown }) {
		b.rebuild(d)
	}
}

func (b *menuBar) rebuild(d *Designer) {
	bar, items := fyne.NewMainMenu(), map[string][]*fyne.MenuItem{}
	b.of, b.shown = d, nil
	for _, c := range d.commands() {
		if c.divided && len(items[c.menu]) > 0 {
			items[c.menu] = append(items[c.menu], fyne.NewMenuItemSeparator())
		}
		entry := entryOf(c)
		b.shown = append(b.shown, entry)
		items[c.menu] = append(items[c.menu], &fyne.MenuItem{Label: c.title, Shortcut: c.shortcut, Disabled: !entry.enabled, Action: func() { d.executeCommand(c) }})
	}
	items["File"][len(items["File"])-1].IsQuit = true
	items["View"] = append(items["View"], d.preferenceMenus()...)
	for _, name := range menuNames {
		if len(items[name]) > 0 {
			bar.Items = append(bar.Items, fyne.NewMenu(i18n.Text(name), formatShortcuts(items[name])...))
		}
	}
	d.window.SetMainMenu(bar)
}

// executeCommand carries out a command, unless its key means something to the control that has the keyboard, or a dialog is open.
func (d *Designer) executeCommand(c command) {
	focused := d.window.Canvas().Focused()
	if control, takes := focused.(fyne.Shortcutable); takes && focused != fyne.Focusable(d.canvas) {
		_, isEntry := focused.(interface{ Undo() })
		if shortcut := forControl(c.shortcut, isEntry); shortcut != nil {
			if locked, can := focused.(fyne.Disableable); !can || !locked.Disabled() || shortcut.ShortcutName() == "Copy" {
				control.TypedShortcut(shortcut)
			}
			return
		}
	}
	if d.window.Canvas().Overlays().Top() == nil && c.possible() {
		c.do()
		d.follow()
	}
}

var cursorKeys = []fyne.KeyName{fyne.KeyLeft, fyne.KeyRight, fyne.KeyUp, fyne.KeyDown, fyne.KeyHome, fyne.KeyEnd, fyne.KeyBackspace, fyne.KeyDelete}

// forControl returns what a menu's shortcut is to an entry or a grid, or nil. Fyne gives it to the menu alone.
func forControl(shortcut fyne.Shortcut, isEntry bool) fyne.Shortcut {
	keys, has := shortcut.(fyne.KeyboardShortcut)
	if !has {
		return nil
	}
	clipboard := fyne.CurrentApp().Clipboard()
	switch key, plain := keys.Key(), keys.Mod() == fyne.KeyModifierShortcutDefault; {
	case plain && key == fyne.KeyC:
		return &fyne.ShortcutCopy{Clipboard: clipboard}
	case plain && key == fyne.KeyX:
		return &fyne.ShortcutCut{Clipboard: clipboard}
	case plain && key == fyne.KeyV:
		return &fyne.ShortcutPaste{Clipboard: clipboard}
	case plain && key == fyne.KeyA:
		return &fyne.ShortcutSelectAll{}
	case isEntry && plain && key == fyne.KeyZ:
		return &fyne.ShortcutUndo{}
	case isEntry && key == fyne.KeyZ:
		return &fyne.ShortcutRedo{}
	case isEntry && keys.Mod() != 0 && slices.Contains(cursorKeys, key):
		return shortcut
	}
	return nil
}

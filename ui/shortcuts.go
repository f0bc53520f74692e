package ui

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// keysOf formats a shortcut as the platform does. It is empty for none.
func keysOf(shortcut fyne.Shortcut) string {
	keys, has := shortcut.(fyne.KeyboardShortcut)
	if !has {
		return ""
	}
	alt := "Alt"
	if runtime.GOOS == "darwin" {
		alt = "Option"
	}
	var names []string
	for _, modifier := range []struct {
		bit  fyne.KeyModifier
		name string
	}{{fyne.KeyModifierControl, "Ctrl"}, {fyne.KeyModifierSuper, "Cmd"}, {fyne.KeyModifierAlt, alt}, {fyne.KeyModifierShift, "Shift"}} {
		if keys.Mod()&modifier.bit != 0 {
			names = append(names, modifier.name)
		}
	}
	if keys.Key() == fyne.KeyReturn {
		return strings.Join(append(names, "Enter"), "+")
	}
	return strings.Join(append(names, string(keys.Key())), "+")
}

// otherKeys are those that belong to no command.
var otherKeys = [][2]string{
	{"Go to the next control", "Tab"}, {"Press a button, or open a list", "Space"}, {"Search a list", "A–Z"},
	{"Confirm a dialog", "Enter"}, {"Show a dialog's next tab", "F7"}, {"Close a dialog, or go to the canvas", "Esc"}, {"Open the menu bar", "Alt"},
}

// showShortcuts lists the commands that have keys, in three columns.
func (d *Designer) showShortcuts() {
	var lines []fyne.CanvasObject
	line := func(title, keys string) {
		lines = append(lines, widgets.Trailing(widgets.NewText(title).Cutting(), widgets.Caption(keys)))
	}
	for _, menu := range menuNames {
		headed := false
		for _, c := range d.commands() {
			if c.menu == menu && c.shortcut != nil {
				if !headed {
					lines, headed = append(lines, widgets.Heading(i18n.Text(menu), 1.1)), true
				}
				line(strings.TrimSuffix(c.title, "…"), keysOf(c.shortcut))
			}
		}
	}
	lines = append(lines, widgets.Heading(i18n.Text("Everywhere"), 1.1))
	for _, other := range otherKeys {
		line(i18n.Text(other[0]), other[1])
	}
	columns := container.NewGridWithColumns(3)
	for left := 3; left > 0; left-- {
		count := (len(lines) + left - 1) / left
		if _, isHeading := lines[count-1].(*widgets.Text); isHeading {
			count--
		}
		columns.Add(widgets.Pad(0, 12, widgets.Column(7, lines[:count]...)))
		lines = lines[count:]
	}
	m := &widgets.Modal{Title: i18n.Text("Keyboard shortcuts"), Body: container.NewVScroll(columns)}
	m.Right = []fyne.CanvasObject{widgets.Primary(i18n.Text("Close"), m.Close)}
	m.Show(d.window, 1100, columns.MinSize().Height+130)
}

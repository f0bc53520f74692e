package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mescla/ui/i18n"
)

// A command is something that the menu bar, its shortcut, the search and the sheet of shortcuts all offer.
type command struct {
	// menu is File, Edit, View, Arrange, Flow or Help.
	menu, title string
	shortcut    fyne.Shortcut // may be nil
	do          func()
	// enabled may be nil, for a command that always is.
	enabled func() bool
	// divided puts a line above it in its menu.
	divided bool
}

func (c command) possible() bool { return c.enabled == nil || c.enabled() }

// withControl is a key with Ctrl, or with Command on macOS.
func withControl(name fyne.KeyName, more fyne.KeyModifier) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault | more}
}

func functionKey(name fyne.KeyName) fyne.Shortcut { return &desktop.CustomShortcut{KeyName: name} }

// commands lists them all, in the order that each menu has.
func (d *Designer) commands() []command {
	turn := func(more fyne.KeyModifier) fyne.Shortcut {
		return &desktop.CustomShortcut{KeyName: fyne.KeyTab, Modifier: fyne.KeyModifierControl | more}
	}
	return slices.Concat([]command{
		{menu: "File", title: i18n.Text("New flow…"), shortcut: withControl(fyne.KeyN, 0), do: d.askForNewFlow},
		{menu: "File", title: i18n.Text("Open a flow or a sample…"), shortcut: withControl(fyne.KeyO, 0), do: d.showFlows},
		{menu: "File", title: i18n.Text("Import…"), shortcut: withControl(fyne.KeyI, 0), do: func() {
			d.showFlows()
			d.library.importFile()
		}},
	}, d.needingFlow(d.flowCommands(), d.canvasCommands(), d.paneCommands()), []command{
		{menu: "File", title: i18n.Text("Manage connections…"), do: d.showConnections, divided: true},
		{menu: "File", title: i18n.Text("Manage data spaces…"), do: d.showSpaces},
		{menu: "File", title: i18n.Text("Clear the cache of parsed files"), do: d.clearCache},
		{menu: "File", title: i18n.Text("Next tab"), shortcut: turn(0), do: func() { d.turn(1) }, divided: true},
		{menu: "File", title: i18n.Text("Previous tab"), shortcut: turn(fyne.KeyModifierShift), do: func() { d.turn(-1) }},
		{menu: "File", title: i18n.Text("Close the tab"), shortcut: withControl(fyne.KeyW, 0), do: func() { d.askToClose(d) }, enabled: d.hasFlow},
		{menu: "File", title: i18n.Text("Quit"), shortcut: withControl(fyne.KeyQ, 0), do: d.quit, divided: true},
		{menu: "Help", title: i18n.Text("Keyboard shortcuts"), shortcut: functionKey(fyne.KeyF1), do: d.showShortcuts},
	})
}

// needingFlow joins lists, and disables them on the start page.
func (d *Designer) needingFlow(lists ...[]command) []command {
	commands := slices.Concat(lists...)
	if !d.hasFlow() {
		for i := range commands {
			commands[i].enabled = d.hasFlow
		}
	}
	return commands
}

func (d *Designer) flowCommands() []command {
	idle := func() bool { return d.running == nil }
	return []command{
		{menu: "File", title: i18n.Text("Export the flow…"), do: func() { d.export(d.Flow()) }},
		{menu: "Edit", title: i18n.Text("Undo"), shortcut: &fyne.ShortcutUndo{}, do: d.undo},
		{menu: "Edit", title: i18n.Text("Redo"), shortcut: withControl(fyne.KeyZ, fyne.KeyModifierShift), do: d.redo},
		{menu: "Flow", title: i18n.Text("Run the flow"), shortcut: withControl(fyne.KeyR, 0), do: d.run, enabled: idle},
		{menu: "Flow", title: i18n.Text("Run with other values…"), do: func() { d.showRunMenu(d.toolbar.values) }, enabled: idle},
		{menu: "Flow", title: i18n.Text("Plan the run"), shortcut: withControl(fyne.KeyP, 0), do: d.plan, enabled: idle},
		{menu: "Flow", title: i18n.Text("Test the flow locally"), shortcut: withControl(fyne.KeyT, 0), do: d.tryOut, enabled: idle},
		{menu: "Flow", title: i18n.Text("Cancel the run or preview"), shortcut: withControl(fyne.KeyPeriod, 0), do: d.cancel},
		{menu: "Flow", title: i18n.Text("Go to the next problem"), shortcut: functionKey(fyne.KeyF8), do: d.nextProblem, enabled: d.hasProblems, divided: true},
		{menu: "Flow", title: i18n.Text("Parameters…"), shortcut: withControl(fyne.KeyP, fyne.KeyModifierShift), do: d.showParameters, divided: true},
		{menu: "Flow", title: i18n.Text("Versions…"), do: d.showVersions},
		{menu: "Flow", title: i18n.Text("Read the tables' fields again"), shortcut: withControl(fyne.KeyR, fyne.KeyModifierShift), do: d.refreshSchemas},
	}
}

func (d *Designer) paneCommands() []command {
	return []command{
		{menu: "View", title: i18n.Text("Go to the form"), shortcut: functionKey(fyne.KeyF4), do: func() { d.goTo(d.inspector.object) }, divided: true},
		{menu: "View", title: i18n.Text("Go to the next pane"), shortcut: functionKey(fyne.KeyF6), do: d.nextPane},
		{menu: "View", title: i18n.Text("Show the next tab of results"), shortcut: functionKey(fyne.KeyF7), do: d.nextResultsTab},
	}
}

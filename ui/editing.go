package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"mescla/canvas"
	"mescla/engine/flow"
	"mescla/ui/i18n"
)

// canvasCommands are those that act on the canvas and its selection.
func (d *Designer) canvasCommands() []command {
	return slices.Concat(
		inMenu("File", []command{{title: i18n.Text("Export the canvas as a picture…"), do: d.exportPicture, enabled: d.hasNodes}}),
		inMenu("Edit", d.clipboardCommands(), []command{d.pasteCommand(d.viewCorner), d.selectAllCommand()}, d.removalCommands(), d.nodeCommands(), d.wireCommands()),
		inMenu("View", d.searchCommands(), d.zoomCommands(), d.stepCommands()),
		inMenu("Arrange", []command{d.tidyCommand()}, d.alignCommands(), []command{d.commentCommand(d.viewCorner)}, d.containerCommands()),
	)
}

// inMenu puts a line between groups.
func inMenu(menu string, groups ...[]command) (commands []command) {
	for _, group := range groups {
		for i, c := range group {
			c.menu, c.divided = menu, i == 0
			commands = append(commands, c)
		}
	}
	return commands
}

// contextMenu offers what can be done with the target, which the canvas has selected.
func (d *Designer) contextMenu(target canvas.Target, at fyne.Position) {
	here := func() canvas.Point { return target.At }
	var commands []command
	switch {
	case target.OnGroup:
		commands = inMenu("", d.containerCommands()[1:], d.clipboardCommands(), d.removalCommands()[:1], []command{d.tidyCommand()})
	case target.Box != "" || target.Wire != nil:
		commands = inMenu("", d.nodeCommands(), d.wireCommands(), d.clipboardCommands(), d.removalCommands(), d.alignCommands(), d.containerCommands())
	default:
		add := command{title: i18n.Text("Add a tool here…"), do: func() { d.offerAt(target.At, canvas.Drop{At: target.At.Snapped()}) }}
		commands = inMenu("", []command{add, d.commentCommand(here), d.pasteCommand(here)}, []command{d.selectAllCommand(), d.tidyCommand()}, d.zoomCommands())
	}
	menu, divided := fyne.NewMenu(""), false
	for _, c := range commands {
		if divided = divided || c.divided; !c.possible() {
			continue
		} else if divided && len(menu.Items) > 0 {
			menu.Items = append(menu.Items, fyne.NewMenuItemSeparator())
		}
		menu.Items, divided = append(menu.Items, &fyne.MenuItem{Label: c.title, Shortcut: c.shortcut, Action: c.do}), false
	}
	formatShortcuts(menu.Items)
	widget.ShowPopUpMenuAtPosition(menu, d.window.Canvas(), at)
}

func (d *Designer) hasNodes() bool { return len(d.Flow().Nodes) > 0 }

func (d *Designer) selects(nodes int) func() bool {
	return func() bool { return len(d.selected().Nodes) >= nodes }
}

func (d *Designer) selectsPart() bool { return d.selects(1)() || len(d.selected().Comments) > 0 }

func (d *Designer) clipboardCommands() []command {
	return []command{
		{title: i18n.Text("Cut"), shortcut: &fyne.ShortcutCut{}, do: d.cutSelection, enabled: d.selectsPart},
		{title: i18n.Text("Copy"), shortcut: &fyne.ShortcutCopy{}, do: d.copySelection, enabled: d.selectsPart},
		{title: i18n.Text("Duplicate"), shortcut: withControl(fyne.KeyD, 0), do: d.duplicate, enabled: d.selectsPart},
	}
}

func (d *Designer) pasteCommand(at func() canvas.Point) command {
	return command{title: i18n.Text("Paste"), shortcut: &fyne.ShortcutPaste{}, do: func() { d.pasteAt(at()) }}
}

func (d *Designer) selectAllCommand() command {
	return command{title: i18n.Text("Select all"), shortcut: &fyne.ShortcutSelectAll{}, do: d.canvas.SelectAll}
}

func (d *Designer) removalCommands() []command {
	return []command{
		{title: i18n.Text("Delete"), do: func() { d.remove(d.canvas.Selection()) }, enabled: func() bool { return !d.canvas.Selection().Empty() }},
		{title: i18n.Text("Delete and connect around"), shortcut: withControl(fyne.KeyDelete, 0), do: d.bypass, enabled: d.selects(1)},
	}
}

func (d *Designer) nodeCommands() []command {
	return []command{
		{title: i18n.Text("Rename the node"), shortcut: functionKey(fyne.KeyF2), do: d.renameNode, enabled: func() bool { return d.focus.Node != "" }},
		{title: i18n.Text("Edit the comment…"), do: func() { d.editComment(d.selected().Comments[0]) }, enabled: func() bool { return len(d.selected().Comments) == 1 }},
	}
}

func (d *Designer) wireCommands() []command {
	outputs := func(least int) func() bool {
		return func() bool {
			node := d.Flow().Node(d.focus.Node)
			return node != nil && len(node.Tool.Spec().Outputs) >= least
		}
	}
	return []command{
		{title: i18n.Text("Wire to…"), shortcut: withControl(fyne.KeyL, 0), do: d.offerWires, enabled: outputs(1)},
		{title: i18n.Text("Select the next output"), shortcut: withControl(fyne.KeyJ, 0), do: d.focusNextOutput, enabled: outputs(2)},
		{title: i18n.Text("Select a wire…"), shortcut: withControl(fyne.KeyL, fyne.KeyModifierShift), do: d.offerOwnWires, enabled: outputs(0)},
		{title: i18n.Text("Insert a tool in the wire…"), do: d.offerInsertion, enabled: func() bool { return len(d.canvas.Selection().Wires) == 1 }},
	}
}

func (d *Designer) searchCommands() []command {
	return []command{
		{title: i18n.Text("Search tools and commands…"), shortcut: withControl(fyne.KeyK, 0), do: d.searchEverything},
		{title: i18n.Text("Find a node…"), shortcut: withControl(fyne.KeyF, 0), do: d.findNode},
	}
}

func (d *Designer) zoomCommands() []command {
	return []command{
		{title: i18n.Text("Zoom in"), shortcut: withControl(fyne.KeyEqual, 0), do: d.canvas.ZoomIn},
		{title: i18n.Text("Zoom out"), shortcut: withControl(fyne.KeyMinus, 0), do: d.canvas.ZoomOut},
		{title: i18n.Text("Fit to window"), shortcut: withControl(fyne.Key0, 0), do: d.canvas.Fit},
	}
}

func (d *Designer) stepCommands() []command {
	step := func(title string, key fyne.KeyName, direction canvas.Point) command {
		return command{title: title, shortcut: &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierAlt}, enabled: d.hasNodes, do: func() {
			d.window.Canvas().Focus(d.canvas)
			d.canvas.Step(direction)
		}}
	}
	return []command{
		step(i18n.Text("Select the node to the left"), fyne.KeyLeft, canvas.Point{X: -1}),
		step(i18n.Text("Select the node to the right"), fyne.KeyRight, canvas.Point{X: 1}),
		step(i18n.Text("Select the node above"), fyne.KeyUp, canvas.Point{Y: -1}),
		step(i18n.Text("Select the node below"), fyne.KeyDown, canvas.Point{Y: 1}),
	}
}

func (d *Designer) tidyCommand() command {
	return command{title: i18n.Text("Tidy the layout"), shortcut: withControl(fyne.KeyT, fyne.KeyModifierShift), do: d.tidy, enabled: d.hasNodes}
}

func (d *Designer) alignCommands() []command {
	by := func(title string, least int, how func(*flow.Flow, []string, flow.Axis), axis flow.Axis) command {
		return command{title: title, enabled: d.selects(least), do: func() { d.arrange(func(f *flow.Flow) { how(f, d.selected().Nodes, axis) }) }}
	}
	return []command{
		by(i18n.Text("Align in a row"), 2, (*flow.Flow).Align, flow.Across),
		by(i18n.Text("Align in a column"), 2, (*flow.Flow).Align, flow.Down),
		by(i18n.Text("Distribute horizontally"), 3, (*flow.Flow).Distribute, flow.Across),
		by(i18n.Text("Distribute vertically"), 3, (*flow.Flow).Distribute, flow.Down),
		{title: i18n.Text("Snap to the grid"), do: d.snap, enabled: d.selects(1)},
	}
}

func (d *Designer) commentCommand(at func() canvas.Point) command {
	return command{title: i18n.Text("Add a comment…"), shortcut: withControl(fyne.KeyM, fyne.KeyModifierShift), do: func() { d.addComment(at()) }}
}

func (d *Designer) containerCommands() []command {
	inOne := func() bool { return d.selectedContainer() != nil }
	inAny := func() bool {
		return slices.ContainsFunc(d.selected().Nodes, func(name string) bool { return d.Flow().ContainerOf(name) != nil })
	}
	return []command{
		{title: i18n.Text("Put in a new container"), shortcut: withControl(fyne.KeyG, 0), do: d.contain, enabled: d.selects(1)},
		{title: i18n.Text("Fold or unfold the container"), do: d.foldSelected, enabled: inOne},
		{title: i18n.Text("Disable or enable the container"), do: d.toggleDisabled, enabled: inOne},
		{title: i18n.Text("Rename the container…"), do: d.renameContainer, enabled: inOne},
		{title: i18n.Text("Take out of the container"), shortcut: withControl(fyne.KeyG, fyne.KeyModifierShift), do: d.releaseSelection, enabled: inAny},
	}
}

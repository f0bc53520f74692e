package ui

import (
	"fyne.io/fyne/v2"

	"mescla/canvas"
	"mescla/engine/flow"
	"mescla/ui/widgets"
)

func partOf(selection canvas.Selection) flow.Part {
	part := flow.Part{Nodes: selection.Boxes}
	for _, id := range selection.Notes {
		at, _ := commentOf(id)
		part.Comments = append(part.Comments, at)
	}
	return part
}

func (d *Designer) selected() flow.Part { return partOf(d.canvas.Selection()) }

// choose selects a part and brings its start into view.
func (d *Designer) choose(part flow.Part) {
	selection := canvas.Selection{Boxes: part.Nodes}
	for _, at := range part.Comments {
		selection.Notes = append(selection.Notes, commentID(at))
	}
	d.canvas.SetSelection(selection)
	d.followSelection(selection)
	if all := selection.Placed(); len(all) > 0 {
		d.canvas.Reveal(all[0])
	}
	d.window.Canvas().Focus(d.canvas)
}

func (d *Designer) followSelection(selection canvas.Selection) {
	if len(selection.Boxes) != 1 {
		d.setFocus(flow.Ref{})
	} else if selection.Boxes[0] != d.focus.Node {
		d.setFocus(flow.Ref{Node: selection.Boxes[0]})
	}
}

// viewCorner is where something new goes when no position is given: the corner of a box in the middle of the view.
func (d *Designer) viewCorner() canvas.Point {
	center := d.canvas.Center()
	return canvas.Point{X: center.X - canvas.BoxWidth/2, Y: center.Y - canvas.BoxHeight/2}.Snapped()
}

// openBox edits a comment, or goes to a node's settings.
func (d *Designer) openBox(id string) {
	if at, is := commentOf(id); is && at < len(d.Flow().Comments) {
		d.editComment(at)
	} else if d.Flow().Node(id) == nil {
		return
	} else if d.Configure(id); d.window.Canvas().Overlays().Top() == nil {
		d.inspector.focusSettings()
	}
}

// renameNode selects the name at the top of the node's form.
func (d *Designer) renameNode() {
	d.inspector.unlockEntries(func() {
		d.goTo(d.inspector.object)
		if name, is := d.window.Canvas().Focused().(*widgets.ValidatedEntry); is {
			name.TypedShortcut(&fyne.ShortcutSelectAll{})
		}
	})
}

// tidy lays out the selected nodes or, with fewer than two, all.
func (d *Designer) tidy() {
	names := d.selected().Nodes
	whole := len(names) < 2
	if whole {
		names = nil
		for _, node := range d.Flow().Nodes {
			names = append(names, node.Name)
		}
	}
	if d.arrange(func(f *flow.Flow) { f.Tidy(names) }) && whole {
		d.canvas.Fit()
	}
}

func (d *Designer) snap() {
	d.arrange(func(f *flow.Flow) {
		for _, name := range d.selected().Nodes {
			node := f.Node(name)
			node.At = pointOf(toCanvasPoint(node.At).Snapped())
		}
	})
}

func (d *Designer) bypass() {
	names := d.selected().Nodes
	d.takeAway(func(f *flow.Flow) error {
		for _, name := range names {
			if err := f.Bypass(name); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *Designer) remove(selection canvas.Selection) {
	d.takeAway(func(f *flow.Flow) error {
		for _, link := range selection.Wires {
			disconnect(f, link)
		}
		f.RemovePart(partOf(selection))
		return nil
	})
}

// takeAway makes an edit that removes what is selected. If that is rejected, the selection stays.
func (d *Designer) takeAway(change func(*flow.Flow) error) {
	focus := d.focus
	if d.setFocus(flow.Ref{}); d.edit("", change) {
		d.canvas.SetSelection(canvas.Selection{})
	} else {
		d.setFocus(focus)
	}
}

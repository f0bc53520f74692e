package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"mescla/canvas"
)

func markCanvas(d *Designer, note func(string, fyne.Position)) {
	note("canvas", fyne.NewPos(0, 0))
	note("minimap", fyne.NewPos(d.canvas.Size().Width-78, d.canvas.Size().Height-48))
	scene, selected := d.scene(), d.canvas.Selection().Boxes
	for i, group := range scene.Groups {
		note("container "+group.Title, d.canvas.GroupPosition(i))
	}
	for _, comment := range scene.Notes {
		view := d.canvas.View()
		at := fyne.NewPos((comment.At.X-view.Origin.X)*view.Zoom, (comment.At.Y-view.Origin.Y)*view.Zoom)
		note("comment "+comment.Text, at.AddXY(20, 10))
		note("grip "+comment.Text, at.AddXY(comment.Size.X*view.Zoom-6, comment.Size.Y*view.Zoom-6))
	}
	for _, box := range scene.Boxes {
		at, shows := d.canvas.BoxPosition(box.ID)
		if !shows {
			continue
		}
		if box.State == canvas.StateDisabled {
			note("disabled "+box.ID, at)
		}
		if slices.Contains(selected, box.ID) {
			note("selected "+box.ID, at)
		}
		note("box "+box.ID, at)
		if box.State == canvas.StateProblem {
			note("marked "+box.ID, at)
		}
		if box.State == canvas.StateWarning {
			note("warned "+box.ID, at)
		}
		for _, port := range box.Inputs {
			at, _ = d.canvas.InputPosition(canvas.PortRef{Box: box.ID, Port: port.Name})
			note("in "+box.ID+"."+port.Name, at)
		}
		for _, port := range box.Outputs {
			at, _ = d.canvas.OutputPosition(canvas.PortRef{Box: box.ID, Port: port.Name})
			note("out "+box.ID+"."+port.Name, at)
		}
	}
	for _, wire := range scene.Wires {
		at, _ := d.canvas.WirePosition(wire.Link())
		note("wire "+wire.From.Box+" "+wire.To.Box, at)
	}
}

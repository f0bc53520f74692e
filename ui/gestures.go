package ui

import (
	"cmp"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mescla/canvas"
	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/document"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

func (d *Designer) bindCanvas() {
	c := d.canvas
	c.EmptyHint = i18n.Text("Drag Input Data or Connect In-DB here, or drop a file.\nCtrl+K searches every tool and command.")
	c.FitLabel = i18n.Text("Fit")
	c.OnSelect, c.OnFold, c.OnResize = d.followSelection, d.fold, d.resizeComment
	c.OnPortSelect = func(port canvas.PortRef) { d.setFocus(outputOf(d.Flow(), port)) }
	c.CanConnect = func(from, to canvas.PortRef) error {
		return d.Flow().CanConnect(wireOf(d.Flow(), canvas.Link{From: from, To: to}))
	}
	c.OnConnect = func(from, to canvas.PortRef) { d.rewire(nil, &canvas.Link{From: from, To: to}) }
	c.OnReplug = func(old canvas.Link, to canvas.PortRef) { d.rewire(&old, &canvas.Link{From: old.From, To: to}) }
	c.OnDisconnect = func(old canvas.Link) { d.rewire(&old, nil) }
	c.OnRefused = func(reason error) { d.showStatus(widgets.Sentence(reason)) }
	c.OnMove, c.OnDelete, c.OnMotion = d.move, d.remove, d.putOffCounts
	// These three give the keyboard to something else. Fyne would take it back once it had reported the button's release.
	c.OnOpen = func(id string) { fyne.Do(func() { d.openBox(id) }) }
	c.OnWireToEmpty = func(from canvas.PortRef, at canvas.Point) { fyne.Do(func() { d.offerNext(from, at) }) }
	c.OnContextMenu = func(target canvas.Target, at fyne.Position) { fyne.Do(func() { d.contextMenu(target, at) }) }
}

// putOffCounts starts the pause before the wires are counted again, unless the Data tab may be waiting for something.
func (d *Designer) putOffCounts() {
	if p := &d.previews; !p.loading && p.profiled == "" && (p.page == nil || p.page.Total >= 0) {
		d.countWires()
	}
}

func (d *Designer) undo() { d.applyHistoryStep((*document.Document).Undo) }
func (d *Designer) redo() { d.applyHistoryStep((*document.Document).Redo) }

// arrange makes an edit that changes nothing of what the flow means, and so needs no check. It reports whether that was accepted.
func (d *Designer) arrange(change func(*flow.Flow)) bool {
	err := d.document.Edit("", func(f *flow.Flow) error {
		change(f)
		return nil
	})
	if err != nil {
		d.refused(err)
	}
	d.redraw()
	return err == nil
}

// move lets nodes join the container that they land in, unless they move along with some container's own.
func (d *Designer) move(moves []canvas.Move) {
	loose := !slices.ContainsFunc(moves, func(move canvas.Move) bool { return d.Flow().ContainerOf(move.Box) != nil })
	d.arrange(func(f *flow.Flow) {
		for _, move := range moves {
			if at, is := commentOf(move.Box); is {
				f.Comments[at].At = pointOf(move.To)
				continue
			}
			f.Node(move.Box).At = pointOf(move.To)
			if loose {
				d.join(f, move.Box, move.To)
			}
		}
	})
}

func disconnect(f *flow.Flow, link canvas.Link) {
	node, wire := wireOf(f, link)
	node.Disconnect(wire)
}

// rewire removes a wire, adds one, or both.
func (d *Designer) rewire(old, added *canvas.Link) {
	d.edit("", func(f *flow.Flow) error {
		if old != nil {
			disconnect(f, *old)
		}
		if added == nil {
			return nil
		}
		return f.Connect(wireOf(f, *added))
	})
}

// addDroppedTool adds a new tool to a flow, with the wires that its drop asks for.
func addDroppedTool(f *flow.Flow, id string, drop canvas.Drop) (*flow.Node, error) {
	settings, _ := tool.New(id)
	for _, field := range tool.FieldsOf(settings) {
		if field.Edit == tool.Connection {
			field.Value.SetString(cmp.Or(f.LastConnection(), engine.Local))
		}
	}
	node, spec := f.Add(settings, pointOf(drop.At)), settings.Spec()
	switch {
	case drop.Wire == nil && drop.Output == nil:
		return node, nil
	case len(spec.Inputs) == 0:
		return nil, fmt.Errorf("%s has no input.", spec.Title)
	case drop.Wire != nil:
		reader, wire := wireOf(f, *drop.Wire)
		f.MakeRoom(f.Node(wire.From.Node), node, reader)
		return node, f.Splice(node, reader, wire)
	}
	return node, f.Connect(node, flow.Wire{From: outputOf(f, *drop.Output), Port: spec.Inputs[0].Name})
}

// wirable returns a drop without the wires that would be rejected.
func (d *Designer) wirable(id string, drop canvas.Drop) canvas.Drop {
	if drop.Wire != nil || drop.Output != nil {
		if _, err := addDroppedTool(d.Flow().Clone(), id, drop); err != nil {
			return canvas.Drop{At: drop.At}
		}
	}
	return drop
}

func (d *Designer) add(id string, drop canvas.Drop) {
	var node *flow.Node
	if d.edit("", func(f *flow.Flow) (err error) {
		node, err = addDroppedTool(f, id, d.wirable(id, drop))
		if err == nil {
			d.join(f, node.Name, drop.At)
		}
		return err
	}) {
		d.reveal(node.Name)
		d.window.Canvas().Focus(d.canvas)
	}
}

// addNext adds a tool in the selected wire, after the selected node, or else on a free spot in the middle of the view.
func (d *Designer) addNext(t tool.Tool) {
	if wires := d.canvas.Selection().Wires; len(wires) == 1 {
		d.add(t.Spec().ID, d.dropInto(wires[0]))
		return
	}
	var drop canvas.Drop
	at := pointOf(d.viewCorner())
	if from := d.Flow().Node(d.focus.Node); from != nil && len(t.Spec().Inputs) == 0 {
		at = from.At
	} else if from != nil {
		at = flow.Point{X: from.At.X + flow.ColumnWidth, Y: from.At.Y}
	} else if !d.hasNodes() { // a flow grows to the right
		at.X = pointOf(d.canvas.View().Origin.Snapped()).X + 4*canvas.GridStep
	}
	if output, has := d.focusedOutput(); has {
		drop.Output = &output
	}
	drop.At = toCanvasPoint(d.Flow().FreeSpot(at))
	d.add(t.Spec().ID, drop)
}

// dropInto puts a tool between a wire's ends.
func (d *Designer) dropInto(wire canvas.Link) canvas.Drop {
	f := d.Flow()
	from, to := f.Node(wire.From.Box).At, f.Node(wire.To.Box).At
	return canvas.Drop{At: toCanvasPoint(flow.Point{X: (from.X + to.X) / 2, Y: to.Y}).Snapped(), Wire: &wire}
}

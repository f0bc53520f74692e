package ui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"mescla/canvas"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

var groupColors = map[tool.Group]fyne.ThemeColorName{
	tool.InOut: style.ColorInOut, tool.InDB: style.ColorInDB, tool.Prepare: style.ColorPrepare, tool.Parse: style.ColorParse,
	tool.Combine: style.ColorCombine, tool.Reshape: style.ColorReshape, tool.Check: style.ColorCheck,
}

var locationColors = map[tool.PortLocation]fyne.ThemeColorName{
	tool.AnyRows: style.ColorMuted, tool.DesktopRows: style.ColorInOut, tool.WarehouseRows: style.ColorInDB,
}

const disabledNote = "This node is disabled, so it does not run. Enable its container to see its data."

func (d *Designer) scene() canvas.Scene {
	f := d.Flow()
	wires, disabled := f.Index(), f.Disabled()
	scene := canvas.Scene{Groups: groupsOf(f), Notes: notesOf(f)}
	for _, node := range f.Nodes {
		scene.Boxes = append(scene.Boxes, d.box(node, wires, disabled[node.Name]))
		for _, wire := range node.Wires {
			portLocation := wires.PortLocation(wire.From)
			link := linkOf(f, node, wire)
			scene.Wires = append(scene.Wires, canvas.Wire{
				From: link.From, To: link.To, Color: locationColors[portLocation], Thick: portLocation == tool.WarehouseRows, Label: d.countLabel(wire.From),
			})
		}
		if d.report == nil {
			continue
		}
		if location := d.report.Location(node.Output(0)); location.InDB() {
			title := i18n.Format("Runs in %s", location.Connection)
			at := slices.IndexFunc(scene.Regions, func(region canvas.Region) bool { return region.Title == title })
			if at < 0 {
				at, scene.Regions = len(scene.Regions), append(scene.Regions, canvas.Region{Title: title})
			}
			scene.Regions[at].Boxes = append(scene.Regions[at].Boxes, node.Name)
		}
	}
	return scene
}

func groupsOf(f *flow.Flow) (groups []canvas.Group) {
	for _, container := range f.Containers {
		group := canvas.Group{Title: container.Title, Boxes: container.Nodes, Folded: container.Folded}
		if container.Disabled {
			group.Caption = i18n.Text("Disabled")
		} else if container.Folded {
			group.Caption = i18n.Format("Nodes: %d", len(container.Nodes))
		}
		groups = append(groups, group)
	}
	return groups
}

func notesOf(f *flow.Flow) (notes []canvas.Note) {
	for i, comment := range f.Comments {
		notes = append(notes, canvas.Note{ID: commentID(i), Text: comment.Text, At: toCanvasPoint(comment.At), Size: toCanvasPoint(cmp.Or(comment.Size, usualComment))})
	}
	return notes
}

// summaryOf translates a tool's summary, unless that would change any of the user's texts in it.
func summaryOf(t tool.Tool) string {
	english := t.Summary()
	translated := i18n.Message(english)
	if translated == english {
		return english
	}
	for _, text := range tool.Texts(t) {
		for _, own := range []string{strings.Join(strings.Fields(*text.Value), " "), filepath.Base(*text.Value), *text.Value} {
			if containsWords(english, own) && !containsWords(translated, own) {
				return english
			}
		}
	}
	return translated
}

func containsWords(text, part string) bool {
	spaced := strings.NewReplacer(",", " , ")
	return strings.Contains(" "+spaced.Replace(text)+" ", " "+spaced.Replace(part)+" ")
}

// toolBox is a tool as it looks before it is wired.
func toolBox(t tool.Tool) canvas.Box {
	spec := t.Spec()
	ports := func(declared []tool.Port) []canvas.Port {
		ports := make([]canvas.Port, len(declared))
		for i, port := range declared {
			ports[i] = canvas.Port{Name: port.Name, Label: strings.ReplaceAll(port.Name, "_", " "), Color: locationColors[port.Carries]}
		}
		return ports
	}
	return canvas.Box{
		Title: i18n.Text(spec.Title), Summary: widgets.OneLine(summaryOf(t)), Icon: style.ToolIcon(spec.ID), Accent: groupColors[spec.Group],
		Inputs: ports(spec.Inputs), Outputs: ports(spec.Outputs),
	}
}

func (d *Designer) box(node *flow.Node, wires *flow.Index, disabled bool) canvas.Box {
	box := toolBox(node.Tool)
	box.ID, box.Title, box.At = node.Name, node.Name, toCanvasPoint(node.At)
	for _, number := range node.Numbers { // the tool's own summary does not know of them
		box.Summary = widgets.OneLine(number.Key + ": " + number.Text)
	}
	for i := range box.Outputs {
		box.Outputs[i].Color = locationColors[wires.PortLocation(node.Output(i))]
		box.Outputs[i].Active = len(box.Outputs) > 1 && d.focus == node.Output(i)
	}
	for i, port := range box.Inputs {
		if sources := node.Sources(port.Name); len(sources) > 0 {
			box.Inputs[i].Color = locationColors[wires.PortLocation(sources[0])]
		}
	}
	switch problem := d.problem(node.Name); {
	case disabled:
		box.State, box.Hint = canvas.StateDisabled, i18n.Text(disabledNote)
	case d.running != nil && d.running.node == node.Name:
		box.State, box.Hint = canvas.StateRunning, i18n.Text("This node is running.")
	case problem != nil:
		box.State, box.Hint = canvas.StateProblem, widgets.Sentence(problem.Err)
	case d.warning(node.Name) != nil:
		box.State, box.Hint = canvas.StateWarning, widgets.Sentence(d.warning(node.Name))
	case d.wrote[node.Name]:
		box.State, box.Hint = canvas.StateDone, i18n.Text("This node wrote in the last run.")
	}
	return box
}

func linkOf(f *flow.Flow, to *flow.Node, wire flow.Wire) canvas.Link {
	from, at, _ := f.Resolve(wire.From)
	return canvas.Link{
		From: canvas.PortRef{Box: from.Name, Port: from.Tool.Spec().Outputs[at].Name},
		To:   canvas.PortRef{Box: to.Name, Port: wire.Port},
	}
}

// outputOf returns the shortest reference to an output port.
func outputOf(f *flow.Flow, port canvas.PortRef) flow.Ref {
	node, at, _ := f.Resolve(flow.Ref{Node: port.Box, Output: port.Port})
	return node.Output(at)
}

func wireOf(f *flow.Flow, link canvas.Link) (*flow.Node, flow.Wire) {
	return f.Node(link.To.Box), flow.Wire{From: outputOf(f, link.From), Port: link.To.Port}
}

func toCanvasPoint(at flow.Point) canvas.Point {
	return canvas.Point{X: float32(at.X), Y: float32(at.Y)}
}

func pointOf(at canvas.Point) flow.Point { return flow.Point{X: int(at.X), Y: int(at.Y)} }

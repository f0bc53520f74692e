package ui

import (
	"fmt"

	"fyne.io/fyne/v2"

	"mescla/canvas"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

const pickerWidth = 520

// pick opens a picker at the top of the canvas.
func (d *Designer) pick(hint string, offers []widgets.Offer) {
	corner := d.canvas.AbsolutePosition(d.canvas.View().Origin)
	d.pickAt(corner.AddXY((d.canvas.Size().Width-pickerWidth)/2, 12), hint, offers)
}

func (d *Designer) pickAt(at fyne.Position, hint string, offers []widgets.Offer) {
	d.window.Canvas().Focus(d.canvas) // which has the keyboard again when the picker closes
	(&widgets.Picker{Hint: hint, Offers: offers}).Show(d.window.Canvas(), at, pickerWidth)
}

// toolOffers are the tools that the flow admits and that suit, each to be added in some way.
func (d *Designer) toolOffers(suits func(tool.Spec) bool, add func(tool.Tool)) (offers []widgets.Offer) {
	for _, t := range matching("", d.Flow().Transform) {
		if spec := t.Spec(); suits(spec) {
			offers = append(offers, widgets.Offer{Title: i18n.Text(spec.Title), Detail: i18n.Text(spec.Help), Do: func() { add(t) }})
		}
	}
	return offers
}

func anyTool(tool.Spec) bool { return true }

func (d *Designer) searchEverything() {
	offers := d.toolOffers(anyTool, d.addNext)
	for _, c := range d.commands() {
		if c.possible() {
			offers = append(offers, widgets.Offer{Title: c.title, Detail: i18n.Text(c.menu), Do: c.do})
		}
	}
	d.pick(i18n.Text("Search tools and commands"), offers)
}

// offerAt lists the tools that can go where a drop says, with its wires.
func (d *Designer) offerAt(at canvas.Point, drop canvas.Drop) {
	suits := func(spec tool.Spec) bool { return d.wirable(spec.ID, drop) == drop }
	d.pickAt(d.canvas.AbsolutePosition(at), i18n.Text("Search for the tool to add"), d.toolOffers(suits, func(t tool.Tool) { d.add(t.Spec().ID, drop) }))
}

// offerNext lists the tools that can take a wire which was dropped on empty space.
func (d *Designer) offerNext(from canvas.PortRef, at canvas.Point) {
	d.offerAt(at, canvas.Drop{At: canvas.Point{X: at.X, Y: at.Y - canvas.BoxHeight/2}.Snapped(), Output: &from})
}

func (d *Designer) offerInsertion() {
	drop := d.dropInto(d.canvas.Selection().Wires[0])
	d.offerAt(drop.At, drop)
}

func (d *Designer) findNode() {
	var offers []widgets.Offer
	for _, node := range d.Flow().Nodes {
		detail := fmt.Sprintf("%s: %s", i18n.Text(node.Tool.Spec().Title), summaryOf(node.Tool))
		offers = append(offers, widgets.Offer{Title: node.Name, Detail: detail, Do: func() { d.reveal(node.Name) }})
	}
	for i, comment := range d.Flow().Comments {
		offers = append(offers, widgets.Offer{Title: comment.Text, Detail: i18n.Text("Comment"), Do: func() { d.choose(flow.Part{Comments: []int{i}}) }})
	}
	d.pick(i18n.Text("Find a node by its name, tool or settings"), offers)
}

// portName leaves out a port that is alone on its side.
func portName(node string, ports []tool.Port, port string) string {
	if len(ports) == 1 {
		return node
	}
	return node + "." + port
}

func linkName(f *flow.Flow, link canvas.Link) string {
	from, to := f.Node(link.From.Box), f.Node(link.To.Box)
	return portName(from.Name, from.Tool.Spec().Outputs, link.From.Port) + " → " + portName(to.Name, to.Tool.Spec().Inputs, link.To.Port)
}

// offerWires lists the inputs that the selected output can be wired to.
func (d *Designer) offerWires() {
	f := d.Flow()
	from, _ := d.focusedOutput()
	var free, taken []widgets.Offer
	for _, node := range f.Nodes {
		inputs := node.Tool.Spec().Inputs
		for _, port := range inputs {
			link := canvas.Link{From: from, To: canvas.PortRef{Box: node.Name, Port: port.Name}}
			if f.CanConnect(wireOf(f, link)) != nil {
				continue
			}
			o := widgets.Offer{Title: portName(node.Name, inputs, port.Name), Detail: i18n.Text(node.Tool.Spec().Title), Do: func() { d.rewire(nil, &link) }}
			if sources := node.Sources(port.Name); len(sources) > 0 && !port.Many {
				o.Detail = i18n.Format("Replaces the wire from %s", sources[0])
				taken = append(taken, o)
			} else {
				free = append(free, o)
			}
		}
	}
	d.pick(i18n.Format("Wire %s to…", portName(from.Box, f.Node(from.Box).Tool.Spec().Outputs, from.Port)), append(free, taken...))
}

// offerOwnWires lists the selected node's wires, to select one.
func (d *Designer) offerOwnWires() {
	f := d.Flow()
	var offers []widgets.Offer
	for _, node := range f.Nodes {
		for _, wire := range node.Wires {
			if link := linkOf(f, node, wire); node.Name == d.focus.Node || wire.From.Node == d.focus.Node {
				offers = append(offers, widgets.Offer{Title: linkName(f, link), Do: func() {
					d.setFocus(flow.Ref{})
					d.canvas.SetSelection(canvas.Selection{Wires: []canvas.Link{link}})
				}})
			}
		}
	}
	d.pick(i18n.Text("Select a wire"), offers)
}

// focusedOutput is the output whose data shows, if the selected node has any.
func (d *Designer) focusedOutput() (canvas.PortRef, bool) {
	node, at, err := d.Flow().Resolve(d.focus)
	if err != nil || len(node.Tool.Spec().Outputs) == 0 {
		return canvas.PortRef{}, false
	}
	return canvas.PortRef{Box: node.Name, Port: node.Tool.Spec().Outputs[at].Name}, true
}

func (d *Designer) focusNextOutput() {
	node, at, _ := d.Flow().Resolve(d.focus)
	d.setFocus(node.Output((at + 1) % len(node.Tool.Spec().Outputs)))
}

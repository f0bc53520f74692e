package canvas

import "image/color"

const (
	thinWire  = 2
	thickWire = 3
)

// shownWires leaves out a wire that the user has lifted or that the drop preview would split.
func (r *renderer) shownWires(yield func(Wire, curve) bool) {
	var absent *Link
	if g := r.board.draggedWire(); g != nil {
		absent = g.lifted
	} else if g := r.widget.dropPreview; g != nil {
		absent = g.drop.Wire
	}
	near := r.board.visible().grow(BoxHeight)
	for _, w := range r.board.Wires {
		c := r.board.curve(w.Link())
		if c.bounds().touches(near) && (absent == nil || *absent != w.Link()) && !yield(w, c) {
			return
		}
	}
}

func (r *renderer) stroke(c curve, ink color.NRGBA, width float32) {
	v := r.board.view
	r.pen.curve(v.projectCurve(c), ink, max(1, width*v.Zoom))
}

func (r *renderer) drawWires() {
	selected := r.board.highlighted()
	for w, c := range r.shownWires {
		ink, width := r.colors.named(w.Color), float32(thinWire)
		if w.Thick {
			width = thickWire
		}
		if it := (item{wire: w.Link()}); selected[it] {
			r.stroke(c, mix(r.colors.paper, ink, 0.35), width+8)
		} else if r.board.hover.item == it {
			r.stroke(c, mix(r.colors.paper, ink, 0.18), width+6)
		}
		r.stroke(c, ink, width)
	}
	for w, c := range r.shownWires {
		r.drawWireLabel(w.Label, c)
	}
}

// drawWireLabel sets a label above a level wire, and on any other.
func (r *renderer) drawWireLabel(label string, c curve) {
	v := r.board.view
	if label == "" || v.Zoom <= detailZoom {
		return
	}
	f := font{10 * v.Zoom, false, r.colors.muted}
	label = r.cut(label, 90*v.Zoom, f)
	at := v.project(c.at(0.5))
	if c.bounds().height() <= portSpacing {
		r.pen.centeredText(label, at.sub(Point{Y: 13 * v.Zoom}), f)
		return
	}
	half := Point{f.width(label)/2 + 5*v.Zoom, 8 * v.Zoom}
	r.pen.rect(rect{at.sub(half), at.add(half)}, paint{r.colors.box, r.colors.border, 1, half.Y})
	r.pen.centeredText(label, at, f)
}

// drawLooseWires draws the wires that are not in the scene yet.
func (r *renderer) drawLooseWires() {
	b := r.board
	if g := b.draggedWire(); g != nil {
		ink := r.colors.named(b.port(g.fixed).Color)
		if g.refusal != nil {
			ink = r.colors.refused
		}
		r.stroke(g.curve(b), ink, thinWire)
	}
	g := r.widget.dropPreview
	if g == nil || len(g.box.Inputs) == 0 {
		return
	}
	ink, from := mix(r.colors.paper, r.colors.primary, 0.6), g.drop.Output
	if w := g.drop.Wire; w != nil && b.links[*w] && len(g.box.Outputs) > 0 {
		from = &w.From
		r.stroke(wireCurve(g.box.portPoint(outputSide, 0), b.point(socket{w.To, inputSide})), ink, thinWire)
	}
	if from != nil && b.has(socket{*from, outputSide}) {
		r.stroke(wireCurve(b.point(socket{*from, outputSide}), g.box.portPoint(inputSide, 0)), ink, thinWire)
	}
}

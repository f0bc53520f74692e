package canvas

import "strings"

// A box's inner layout, in scene units.
const (
	boxRadius = 10
	tileLeft  = 13
	tileSize  = 30
	glyphSize = 20
	textLeft  = 51
	textRoom  = BoxWidth - textLeft - 11
)

func (r *renderer) shownBoxes(yield func(*Box) bool) {
	near := r.board.visible().grow(portSpacing)
	for i := range r.board.Boxes {
		if box := &r.board.Boxes[i]; near.touches(boxRect(box.At)) && r.board.folds[box.ID] == nil && !yield(box) {
			return
		}
	}
}

func (r *renderer) drawBoxes() {
	selected := r.board.highlighted()
	for box := range r.shownBoxes {
		r.drawBox(box, r.boxPaint(box, selected[item{box: box.ID}]))
	}
}

func (r *renderer) boxPaint(box *Box, selected bool) paint {
	p := paint{r.colors.box, r.colors.border, 1, boxRadius * r.board.view.Zoom}
	switch {
	case selected:
		p.stroke, p.width = r.colors.primary, 2
	case box.State == StateProblem:
		p.stroke = r.colors.refused
	case r.board.hover.box == box.ID:
		p.stroke = mix(r.colors.border, r.colors.primary, 0.5)
	}
	return p
}

func (r *renderer) drawDropPreview() {
	g, v := r.widget.dropPreview, r.board.view
	if g == nil {
		return
	}
	body := paint{faded(r.colors.box, 0xc8), mix(r.colors.paper, r.colors.primary, 0.6), 2, boxRadius * v.Zoom}
	if v.detailed() {
		r.drawBox(&g.box, body)
	} else {
		r.pen.rect(v.projectRect(boxRect(g.box.At)), body)
	}
}

func (r *renderer) drawBox(box *Box, body paint) {
	zoom := r.board.view.Zoom
	corner := r.board.view.project(box.At)
	corner = Point{round(corner.X), round(corner.Y)}
	inside := func(x, y float32) Point { return corner.add(Point{x, y}.times(zoom)) }

	r.pen.rect(rect{corner, inside(BoxWidth, BoxHeight)}, body)
	tile := inside(tileLeft+tileSize/2, BoxHeight/2)
	accent, ink := r.colors.named(box.Accent), r.colors.text
	if box.State == StateDisabled {
		accent, ink = r.colors.border, r.colors.muted
	}
	r.pen.rect(square(tile, round(tileSize/2*zoom)), paint{fill: accent, radius: 7 * zoom})
	r.pen.icon(box.Icon, square(tile, round(glyphSize/2*zoom)))

	title, titleY := font{max(13*zoom, 9), true, ink}, float32(BoxHeight/2)
	if box.Summary != "" && zoom > detailZoom {
		summary := font{11 * zoom, false, r.colors.muted}
		r.pen.text(r.cut(box.Summary, textRoom*zoom, summary), inside(textLeft, 38), summary)
		titleY = 20
	}
	r.pen.text(r.cut(box.Title, textRoom*zoom, title), inside(textLeft, titleY), title)

	for _, s := range []side{inputSide, outputSide} {
		for i := range box.ports(s) {
			if r.showsPort(box, s, i) {
				r.drawPort(box, s, i)
			}
		}
	}
	r.drawBadge(box)
}

// showsPort leaves out, at the least zoom that has ports, those that a wire marks well enough.
// Without a graphics card each object takes time to draw, however small it is.
func (r *renderer) showsPort(box *Box, s side, i int) bool {
	b := r.board
	return b.view.Zoom > detailZoom || !b.wired[box.socket(s, i)] || box.ports(s)[i].Active || b.hover.box == box.ID || b.draggedWire() != nil
}

func (r *renderer) drawPort(box *Box, s side, i int) {
	b, port := r.board, box.ports(s)[i]
	ring, fill := r.colors.named(port.Color), r.colors.box
	lettered := len(box.ports(s)) > 1 && port.Label != "" && b.view.Zoom > detailZoom
	radius, width := float32(5.5), float32(2)
	if lettered {
		radius, width = 7.5, 1.4
	}
	lit := b.hover.onPort && b.hover.socket == box.socket(s, i)
	if g := b.draggedWire(); g != nil && g.target != nil && *g.target == box.socket(s, i) {
		if lit = g.refusal == nil; !lit {
			ring = r.colors.refused
		}
	}
	at := b.view.project(box.portPoint(s, i))
	if lit {
		r.pen.circle(at, (radius+4)*b.view.Zoom, paint{fill: faded(ring, 0x40)})
	}
	letter := ring
	if lit || port.Active {
		fill, letter = ring, fill
	}
	r.pen.circle(at, radius*b.view.Zoom, paint{fill: fill, stroke: ring, width: max(1, width*b.view.Zoom)})
	if lettered {
		r.pen.centeredText(strings.ToUpper(string(head(port.Label, 1))), at, font{9 * b.view.Zoom, true, letter})
	}
}

package canvas

import (
	"fmt"
	"image/color"
)

const (
	tooltipRoom    = 320
	tooltipLines   = 12
	tooltipPadding = 8
	lineHeight     = 17
	// minimapDensity is the minimap's pixels to a widget unit.
	minimapDensity = 2
)

func (r *renderer) card() paint { return paint{r.colors.box, r.colors.border, 1, 6} }

func (r *renderer) drawEmptyHint() {
	if !r.board.empty() || r.widget.dropPreview != nil {
		return
	}
	const spacing = 22
	f := font{14, false, r.colors.muted}
	lines := wrap(r.widget.EmptyHint, min(460, r.board.size.Width-4*controlMargin), tooltipLines, f.width)
	for i, line := range lines {
		fromMiddle := float32(i) - float32(len(lines))/2
		r.pen.centeredText(line, r.board.frame().center().add(Point{Y: fromMiddle * spacing}), f)
	}
}

func (r *renderer) drawBand() {
	if g, ok := r.board.gesture.(*marqueeGesture); ok && r.board.dragged {
		r.pen.rect(r.board.view.projectRect(g.band(r.board)), paint{faded(r.colors.primary, 0x18), r.colors.primary, 1, 2})
	}
}

func (r *renderer) drawZoomBar() {
	r.pen.rect(r.board.zoomBarRect(), r.card())
	f := font{13, false, r.colors.text}
	for i, label := range []string{
		zoomOutButton:    "–",
		actualSizeButton: fmt.Sprintf("%.0f%%", r.board.view.Zoom*100),
		zoomInButton:     "+",
		fitButton:        r.widget.FitLabel,
	} {
		area := r.board.zoomButtonRect(i)
		r.pen.centeredText(r.cut(label, area.width(), f), area.center(), f)
	}
}

// minimapContent is what the minimap's picture was made from. The picture is
// made again when that changes, and so not on each frame of a drag.
type minimapContent struct {
	diagram *diagram
	ink     color.NRGBA
	view    View
}

func (r *renderer) drawMinimap() {
	b := r.board
	if !b.hasMinimap() {
		return
	}
	if ink := mix(r.colors.box, r.colors.muted, 0.5); r.mapped.diagram != b.diagram || r.mapped.ink != ink {
		r.mapped = minimapContent{b.diagram, ink, b.minimapView()}
		r.sketchMinimap()
	}
	area := b.minimapRect()
	r.pen.rect(area, r.card())
	r.pen.position(&r.minimap.object, area)

	seen, inner := r.mapped.view.projectRect(b.visible()), area.grow(-2)
	seen = rect{inner.nearest(seen.min.add(area.min)), inner.nearest(seen.max.add(area.min))}
	if all := b.bounds(); !b.visible().contains(all.min) || !b.visible().contains(all.max) {
		r.pen.rect(seen.grow(1), paint{faded(r.colors.primary, 0x14), faded(r.colors.primary, 0xa0), 1, 3})
	}
}

func (r *renderer) sketchMinimap() {
	v := View{r.mapped.view.Origin, r.mapped.view.Zoom * minimapDensity}
	r.minimap.begin(minimapWidth*minimapDensity, minimapHeight*minimapDensity)
	for i := range r.board.Boxes {
		box, ink := &r.board.Boxes[i], r.mapped.ink
		area := v.projectRect(r.board.area(box))
		if box.State == StateProblem { // a cross, and not only a colour
			ink = r.colors.refused
			r.minimap.fill(rectAt(Point{area.center().X - 2, area.min.Y - 5}, 4, area.height()+10), ink)
		}
		r.minimap.fill(area, ink)
	}
	r.minimap.end()
}

// tooltip returns the text that explains what is under the pointer, and the
// part of the widget that it is about.
func (b *board) tooltip() (text string, about rect) {
	atPointer := square(Point(b.pointer), portReach)
	switch g := b.draggedWire(); {
	case g != nil && g.refusal != nil:
		return g.refusal.Error(), atPointer
	case g != nil && g.target != nil:
		return b.port(*g.target).Label, atPointer
	case b.hover.onPort:
		return b.port(b.hover.socket).Label, square(b.view.project(b.point(b.hover.socket)), portReach)
	case b.hover.onGroup && b.Groups[b.hover.group].Folded:
		f := b.folds[b.Groups[b.hover.group].Boxes[0]]
		return f.hint, b.view.projectRect(boxRect(f.anchor.At))
	case b.byID[b.hover.box] != nil:
		box := b.byID[b.hover.box]
		if text = box.Hint; !b.view.detailed() {
			text = box.Title + "\n" + text
		}
		return text, b.view.projectRect(boxRect(box.At))
	}
	return "", rect{}
}

// drawTooltip sets the tooltip below its subject, or above when there is no room.
func (r *renderer) drawTooltip() {
	text, about := r.board.tooltip()
	f, room := font{12, false, r.colors.box}, r.board.frame().grow(-4)
	lines := wrap(text, min(tooltipRoom, room.width()-2*tooltipPadding), tooltipLines, f.width)
	if len(lines) == 0 {
		return
	}
	var width float32
	for _, line := range lines {
		width = max(width, f.width(line)+2*tooltipPadding)
	}
	height := float32(len(lines))*lineHeight + tooltipPadding
	corner := Point{about.min.X, about.max.Y + tooltipPadding}
	if corner.Y+height > room.max.Y {
		corner.Y = about.min.Y - tooltipPadding - height
	}
	corner = rect{room.min, room.max.sub(Point{width, height})}.nearest(corner)

	fill := r.colors.text
	if g := r.board.draggedWire(); g != nil && g.refusal != nil {
		fill = r.colors.refused
	}
	r.pen.rect(rectAt(corner, width, height), paint{fill: fill, radius: 6})
	for i, line := range lines {
		r.pen.text(line, corner.add(Point{tooltipPadding, tooltipPadding/2 + (float32(i)+0.5)*lineHeight}), f)
	}
}

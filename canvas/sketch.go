package canvas

import (
	"image"
	"image/color"
	"image/draw"

	shapes "fyne.io/fyne/v2/canvas"
)

// sketch draws any number of plain boxes and wires as one object, where an
// object for each would be too slow: in the minimap, and when zoomed far out.
type sketch struct {
	object shapes.Image
	pixels *image.RGBA
}

func (s *sketch) begin(width, height float32) {
	bounds := image.Rect(0, 0, int(round(width)), int(round(height)))
	if s.pixels == nil || s.pixels.Rect != bounds {
		s.pixels = image.NewRGBA(bounds)
	}
	clear(s.pixels.Pix)
}

// fill covers a pixel at least.
func (s *sketch) fill(area rect, ink color.NRGBA) {
	corner := image.Pt(int(round(area.min.X)), int(round(area.min.Y)))
	size := image.Pt(max(1, int(round(area.width()))), max(1, int(round(area.height()))))
	draw.Draw(s.pixels, image.Rectangle{corner, corner.Add(size)}, image.NewUniform(ink), image.Point{}, draw.Src)
}

// trace draws a hairline in an opaque colour.
func (s *sketch) trace(c curve, ink color.NRGBA) {
	steps := clamp(1.5*c.length(), 1, 4000)
	for i := float32(0); i <= steps; i++ {
		p := c.at(i / steps)
		s.pixels.SetRGBA(int(p.X), int(p.Y), color.RGBA(ink))
	}
}

func (s *sketch) end() {
	s.object.Image = s.pixels
	s.object.Refresh()
}

// drawOverview draws the scene when it is too small to read.
func (r *renderer) drawOverview() {
	v, c, s := r.board.view, r.colors, &r.overview
	selected := r.board.highlighted()
	s.begin(r.board.size.Width, r.board.size.Height)
	for w, path := range r.shownWires {
		ink := c.named(w.Color)
		if selected[item{wire: w.Link()}] {
			ink = c.text
		}
		s.trace(v.projectCurve(path), ink)
	}
	for box := range r.shownBoxes {
		area, accent := v.projectRect(boxRect(box.At)), c.named(box.Accent)
		if selected[item{box: box.ID}] {
			s.fill(area.grow(2), c.text)
		}
		s.fill(area, mix(c.box, accent, 0.3))
		s.fill(rectAt(area.min, area.height(), area.height()), accent)
	}
	s.end()
	r.pen.position(&s.object, r.board.frame())
	for box := range r.shownBoxes {
		if box.State != StateDone {
			r.drawBadge(box)
		}
	}
}

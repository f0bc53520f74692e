package canvas

import (
	"slices"

	"fyne.io/fyne/v2/theme"
)

// A note's layout, in scene units.
const (
	notePadding = 10
	noteGrip    = 16
	// noteHandle is the strip by which a note is taken while boxes lie on it.
	noteHandle = 30
	// maxNoteLines bounds the work on a long text in a large note.
	maxNoteLines = 200
)

var minNote = Point{80, 40}

func (n *Note) area() rect {
	return rectAt(n.At, max(n.Size.X, minNote.X), max(n.Size.Y, minNote.Y))
}
func (n *Note) grip() rect { return rect{n.area().max.sub(Point{noteGrip, noteGrip}), n.area().max} }

// noteAt returns the top note that takes the pointer at p, or nil. The body of one that is a backdrop to boxes is empty space.
func (d *diagram) noteAt(p Point) *Note {
	for i := range slices.Backward(d.Notes) {
		note := &d.Notes[i]
		under := func(box Box) bool { return note.area().touches(d.area(&box)) }
		if note.area().contains(p) && (p.Y <= note.At.Y+noteHandle || note.grip().contains(p) || !slices.ContainsFunc(d.Boxes, under)) {
			return note
		}
	}
	return nil
}

// sizing drags a note's corner. Like moving, it changes the board's copy, and puts that back before it reports.
type sizing struct {
	inert
	id         string
	home, size Point
}

func (g *sizing) resume(b *board) bool {
	note := b.notes[g.id]
	if note != nil {
		g.home = note.Size
	}
	return note != nil
}

func (g *sizing) drag(b *board) {
	note := b.notes[g.id]
	size := b.pointerInScene().sub(note.At).Snapped()
	g.size = Point{max(size.X, minNote.X), max(size.Y, minNote.Y)}
	note.Size = g.size
}

func (g *sizing) cancel(b *board) { b.notes[g.id].Size = g.home }

func (g *sizing) drop(b *board) {
	g.cancel(b)
	emitPair(b.events.OnResize, g.id, g.size)
}

func (r *renderer) drawNotes() {
	v, c, selected := r.board.view, r.colors, r.board.highlighted()
	tint := c.named(theme.ColorNameWarning)
	for i := range r.board.Notes {
		note := &r.board.Notes[i]
		area, body := v.projectRect(note.area()), paint{faded(tint, 0x16), mix(c.paper, tint, 0.35), 1, 6 * v.Zoom}
		chosen := selected[item{box: note.ID}]
		if chosen {
			body.stroke, body.width = c.primary, 2
		}
		if r.pen.rect(area, body); !v.detailed() || !area.touches(r.pen.clip) {
			continue
		}
		if chosen || r.board.hover.box == note.ID {
			r.pen.rect(v.projectRect(note.grip().grow(-4)), paint{fill: body.stroke, radius: 2})
		}
		for n, line := range r.linesOf(note) {
			r.pen.text(line, v.project(note.At.add(Point{notePadding, notePadding + (float32(n)+0.5)*lineHeight})), font{12 * v.Zoom, false, c.text})
		}
	}
}

// linesOf wraps a note's text as at 100%, so that zooming does not move the breaks.
func (r *renderer) linesOf(note *Note) []string {
	key := Note{Text: note.Text, Size: note.Size}
	lines, known := r.wraps[key]
	if !known {
		if len(r.wraps) >= maxCuts {
			clear(r.wraps)
		}
		room := note.area().grow(-notePadding)
		lines = wrap(note.Text, room.width(), int(clamp(room.height()/lineHeight, 1, maxNoteLines)), font{size: 12}.width)
		r.wraps[key] = lines
	}
	return lines
}

package canvas

import "maps"

// gesture is what a held mouse button is doing. It ends in one of click, drop and cancel.
type gesture interface {
	// resume adopts the board's scene, and reports whether the gesture can go on in it.
	resume(b *board) bool
	drag(b *board)
	click(b *board)
	drop(b *board)
	cancel(b *board)
}

// inert gives a gesture the steps in which it does nothing.
type inert struct{}

func (inert) resume(*board) bool { return true }
func (inert) drag(*board)        {}
func (inert) click(*board)       {}
func (inert) drop(*board)        {}
func (inert) cancel(*board)      {}

// panning keeps a point of the scene under the pointer. As a right click it asks for a menu.
type panning struct {
	inert
	grabbed Point
}

func (g *panning) drag(b *board) { b.view = b.view.pinned(g.grabbed, b.pointer) }

func (g *panning) click(b *board) {
	if b.down.button != menuButton || b.onControls(b.pointer) {
		return
	}
	h := b.hitAt(b.pointer)
	it, target := h.item, Target{At: b.pointerInScene(), Box: h.box, OnGroup: h.onGroup}
	if h.onGroup {
		b.chooseGroup(h.group)
	}
	if it.wire != (Link{}) {
		target.Wire = &it.wire
	}
	if it != (item{}) && !b.selected[it] {
		b.choose(items{it: true})
	}
	emitPair(b.events.OnContextMenu, target, b.down.absolute)
}

// moving drags the selected boxes. It shifts them in the board's own copy of the
// scene, and puts them back before it reports.
type moving struct {
	held        item
	wasSelected bool
	grabbed     Point
	homes       []Move // where the scene has the selected boxes
	anchor      Point  // where the scene has the held box
	by          Point
}

func startMoving(b *board, held item) gesture {
	g := &moving{held: held, wasSelected: b.selected[held], grabbed: b.pointerInScene()}
	switch {
	case g.wasSelected:
	case b.down.extend:
		b.choose(b.selected.toggled(held))
	default:
		b.choose(items{held: true})
	}
	return g
}

func (g *moving) resume(b *board) bool {
	if !b.selected[g.held] {
		return false
	}
	g.anchor, g.homes = *b.corner(g.held.box), nil
	for _, id := range b.selection(b.selected).Placed() {
		g.homes = append(g.homes, Move{id, *b.corner(id)})
	}
	return true
}

func (g *moving) shift(b *board, by Point) {
	for _, home := range g.homes {
		*b.corner(home.Box) = home.To.add(by)
	}
}

func (g *moving) drag(b *board) {
	g.by = g.anchor.add(b.pointerInScene().sub(g.grabbed)).Snapped().sub(g.anchor)
	g.shift(b, g.by)
}

func (g *moving) cancel(b *board) { g.shift(b, Point{}) }

func (g *moving) drop(b *board) {
	g.cancel(b)
	if g.by == (Point{}) {
		return
	}
	moves := make([]Move, len(g.homes))
	for i, home := range g.homes {
		moves[i] = Move{home.Box, home.To.add(g.by)}
	}
	emit(b.events.OnMove, moves)
}

func (g *moving) click(b *board) {
	if b.down.extend {
		if g.wasSelected {
			b.choose(b.selected.toggled(g.held))
		}
		return
	}
	b.choose(items{g.held: true})
	if b.doubleClicked() {
		emit(b.events.OnOpen, g.held.box)
	}
}

// doubleClicked notes a click, and reports whether it is the second of two.
func (b *board) doubleClicked() bool {
	first := b.clicked
	b.clicked = b.down
	if b.down.time.Sub(first.time) <= doubleClickTime && Point(first.at).distance(Point(b.down.at)) <= dragThreshold {
		b.clicked = press{}
		return true
	}
	return false
}

// marqueeGesture selects the boxes that a rectangle touches and the notes that it holds, and reports them at the end.
type marqueeGesture struct {
	inert
	corner  Point
	kept    items // what stays selected beside the band's boxes
	pending items
}

// startBanding also selects the wire, if any, on which the press landed.
func startBanding(b *board, wire item) gesture {
	g := &marqueeGesture{corner: b.pointerInScene(), kept: items{}}
	if b.down.extend {
		g.kept = b.selected
	}
	if wire == (item{}) {
		b.choose(g.kept)
	} else {
		b.choose(g.kept.toggled(wire))
	}
	return g
}

func (g *marqueeGesture) band(b *board) rect { return span(g.corner, b.pointerInScene()) }

func (g *marqueeGesture) drag(b *board) {
	g.pending = maps.Clone(g.kept)
	band := g.band(b)
	for i := range b.Boxes {
		if box := &b.Boxes[i]; band.touches(b.area(box)) {
			g.pending[item{box: box.ID}] = true
		}
	}
	for i := range b.Notes {
		if note := &b.Notes[i]; band.contains(note.area().min) && band.contains(note.area().max) {
			g.pending[item{box: note.ID}] = true
		}
	}
}

func (g *marqueeGesture) drop(b *board) { b.choose(b.selection(g.pending).items()) }

// highlighted is the selection as it would be if the gesture ended now.
func (b *board) highlighted() items {
	if g, ok := b.gesture.(*marqueeGesture); ok && b.dragged {
		return g.pending
	}
	return b.selected
}

package canvas

import (
	"maps"
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"
)

// Distances in widget units, which do not change with the zoom.
const (
	dragThreshold = 4
	portReach     = 10
	wireReach     = 10
	snapReach     = 20
)

// autoConnectReach is how near, in scene units, a dropped box's input must be to a free output.
const autoConnectReach = 100

const doubleClickTime = 400 * time.Millisecond

// board is the canvas's whole state and behaviour, apart from Fyne's events and objects.
type board struct {
	*diagram
	events   *Events
	size     fyne.Size
	view     View
	selected items

	pointer fyne.Position
	hover   hit
	down    press   // the press that began the gesture
	gesture gesture // nil while no button is down
	dragged bool    // whether the gesture has passed dragThreshold
	clicked press   // the last click on a box, which may become a double click
}

type button int

const (
	primaryButton button = iota
	menuButton
	panButton
)

// press is a mouse button going down.
type press struct {
	at, absolute fyne.Position
	button       button
	extend       bool // Shift or Ctrl is held
	time         time.Time
}

// hit is what lies under the pointer. On a port, the item is the port's box.
type hit struct {
	item
	socket socket
	onPort bool
	// onGroup says that the pointer is on the handle of the group at a position.
	onGroup bool
	group   int
}

func newBoard(events *Events) *board {
	return &board{diagram: newDiagram(Scene{}), events: events, view: View{Zoom: 1}, selected: items{}}
}

// setScene keeps the selection and the gesture, as far as the new scene has their parts.
func (b *board) setScene(scene Scene) {
	b.diagram = newDiagram(scene)
	b.setSelection(b.selection(b.selected))
	if b.hover != (hit{}) {
		b.hover = b.hitAt(b.pointer)
	}
	if b.gesture != nil && !b.gesture.resume(b) {
		b.gesture = nil
	}
	if b.dragging() {
		b.gesture.drag(b)
	}
}

func (b *board) setSelection(s Selection) { b.selected = b.selection(s.items()).items() }

// choose changes the selection on the user's behalf.
func (b *board) choose(set items) {
	if !maps.Equal(set, b.selected) {
		b.selected = set
		emit(b.events.OnSelect, b.selection(set))
	}
}

func (b *board) frame() rect           { return rectAt(Point{}, b.size.Width, b.size.Height) }
func (b *board) middle() fyne.Position { return fyne.Position(b.frame().center()) }
func (b *board) pointerInScene() Point { return b.view.toScene(b.pointer) }
func (b *board) dragging() bool        { return b.gesture != nil && b.dragged }

func (b *board) visible() rect {
	return rect{b.view.Origin, b.view.toScene(fyne.Position(b.frame().max))}
}

func (b *board) hitAt(at fyne.Position) hit {
	if b.onControls(at) {
		return hit{}
	}
	p := b.view.toScene(at)
	box := b.boxAt(p)
	uncovered := func(s socket) bool { return b.view.detailed() && (box == nil || box.ID == s.Box) }
	if s, ok := b.socketNear(p, portReach/min(1, b.view.Zoom), uncovered); ok {
		return hit{item: item{box: s.Box}, socket: s, onPort: true}
	}
	if box != nil {
		return hit{item: item{box: box.ID}}
	}
	if group := b.groupAt(p, b.handle); group >= 0 {
		return hit{onGroup: true, group: group}
	}
	if link := b.wireNear(p, wireReach/b.view.Zoom); link != nil {
		return hit{item: item{wire: *link}}
	}
	if note := b.noteAt(p); note != nil {
		return hit{item: item{box: note.ID}}
	}
	return hit{}
}

// press begins a gesture. A second button during one cancels it.
func (b *board) press(p press) {
	if b.gesture != nil {
		b.cancel()
		return
	}
	b.pointer, b.down, b.dragged, b.hover = p.at, p, false, hit{}
	g := b.gestureFor(p)
	// Selecting calls out, and the caller may have replaced the scene.
	if g.resume(b) {
		b.gesture = g
	}
}

func (b *board) gestureFor(p press) gesture {
	h, grabbed := b.hitAt(p.at), b.view.toScene(p.at)
	switch {
	case p.button != primaryButton:
		return &panning{grabbed: grabbed}
	case b.onMinimap(p.at):
		return startSteering(b)
	case b.onControls(p.at):
		return zoomClick{}
	case h.onPort:
		return startWiring(b, h.socket)
	case h.onGroup:
		return startOnGroup(b, h.group)
	case b.notes[h.box] != nil && b.notes[h.box].grip().contains(grabbed):
		return &sizing{id: h.box}
	case h.box != "":
		return startMoving(b, h.item)
	default:
		return startBanding(b, h.item)
	}
}

// move follows the pointer, and reports whether the picture changed.
func (b *board) move(at fyne.Position) bool {
	b.pointer = at
	if b.gesture == nil {
		before := b.hover
		b.hover = b.hitAt(at)
		return b.hover != before
	}
	b.dragged = b.dragged || Point(at).distance(Point(b.down.at)) >= dragThreshold
	if b.dragged {
		b.gesture.drag(b)
	}
	return b.dragged
}

func (b *board) release(at fyne.Position) {
	b.move(at)
	g := b.gesture
	b.gesture = nil
	switch {
	case g == nil:
	case b.dragged:
		b.clicked = press{}
		g.drop(b)
	default:
		g.click(b)
	}
}

func (b *board) cancel() {
	if g := b.gesture; g != nil {
		b.gesture = nil
		g.cancel(b)
	}
}

// escape cancels the gesture or, when there is none, clears the selection.
func (b *board) escape() {
	if b.gesture == nil {
		b.choose(items{})
	}
	b.cancel()
}

// look changes the view, under a gesture too.
func (b *board) look(v View) {
	b.view, b.hover = v, hit{}
	if b.dragging() {
		b.gesture.drag(b)
	}
}

func (b *board) fit() {
	if b.empty() {
		b.look(View{Zoom: 1})
		return
	}
	room := b.frame().grow(-controlMargin)
	room.max.Y -= zoomBarHeight
	b.look(fitted(b.bounds(), room))
}

// reveal brings a box or a note's start into plain view, at a zoom that can be read.
// One that is nearly there slides in, which keeps its neighbours in view. Any other is centred.
func (b *board) reveal(id string) {
	var area rect
	if box := b.byID[id]; box != nil {
		area = b.area(box)
	} else if note := b.notes[id]; note != nil {
		area = boxRect(note.At)
	} else {
		return
	}
	v := b.view
	if !v.detailed() {
		b.look(View{Zoom: 1}.pinned(area.center(), b.middle()))
		return
	} else if b.inPlainView(v.projectRect(area)) {
		return
	}
	shown := v.projectRect(area).grow(2 * controlMargin)
	if near := b.frame().grow(BoxWidth * v.Zoom); near.touches(shown) {
		by := Point{slide(shown.min.X, shown.max.X, b.size.Width), slide(shown.min.Y, shown.max.Y, b.size.Height)}
		v.Origin = v.Origin.sub(by.times(1 / v.Zoom))
	}
	if !b.inPlainView(v.projectRect(area)) {
		v = v.pinned(area.center(), b.middle())
	}
	b.look(v)
}

// slide is the least move that puts a range between 0 and room.
func slide(from, to, room float32) float32 { return max(0, -from) + min(0, room-to) }

func (b *board) inPlainView(shown rect) bool {
	return b.frame().contains(shown.min) && b.frame().contains(shown.max) && !shown.touches(b.minimapRect()) && !shown.touches(b.zoomBarRect())
}

func (b *board) selectAll() {
	all := items{}
	for id := range b.byID {
		all[item{box: id}] = true
	}
	for id := range b.notes {
		all[item{box: id}] = true
	}
	b.choose(all)
}

// step selects the nearest box in a direction from the selected one or, if there is none, the one nearest the view's middle.
func (b *board) step(direction Point) {
	from := b.view.toScene(b.middle())
	if ids := b.selection(b.selected).Boxes; len(ids) > 0 {
		from = b.area(b.byID[ids[0]]).center()
	} else {
		direction = Point{}
	}
	nearest, least := "", float32(math.Inf(1))
	for i := range b.Boxes {
		to := b.area(&b.Boxes[i]).center()
		ahead := to.sub(from).dot(direction)
		sideways := to.distance(from.add(direction.times(ahead)))
		if cost := ahead + 3*sideways; cost < least && (ahead > 0 || direction == Point{}) {
			nearest, least = b.Boxes[i].ID, cost
		}
	}
	if nearest != "" {
		b.choose(b.withFolds(items{{box: nearest}: true}))
		b.reveal(nearest)
	}
}

// withFolds adds the other members of each fold that has one in a set.
func (d *diagram) withFolds(set items) items {
	for _, group := range d.Groups {
		if group.Folded && slices.ContainsFunc(group.Boxes, func(id string) bool { return set[item{box: id}] }) {
			maps.Copy(set, Selection{Boxes: group.Boxes}.items())
		}
	}
	return set
}

// nudge moves the selected boxes together, so that the first lands on the grid.
func (b *board) nudge(by Point) {
	ids := b.selection(b.selected).Placed()
	if len(ids) == 0 {
		return
	}
	first := *b.corner(ids[0])
	by = first.add(by).Snapped().sub(first)
	moves := make([]Move, len(ids))
	for i, id := range ids {
		moves[i] = Move{id, b.corner(id).add(by)}
	}
	emit(b.events.OnMove, moves)
}

// dropAt says where a box would land with its centre at a widget position.
func (b *board) dropAt(box Box, at fyne.Position) Drop {
	p := b.view.toScene(at)
	drop := Drop{At: p.sub(Point{BoxWidth / 2, BoxHeight / 2}).Snapped()}
	if len(box.Inputs) == 0 {
		return drop
	}
	if len(box.Outputs) > 0 && b.boxAt(p) == nil {
		drop.Wire = b.wireNear(p, snapReach/b.view.Zoom)
	}
	free := func(s socket) bool { return s.side == outputSide && !b.wired[s] && b.point(s).X <= p.X }
	if s, ok := b.socketNear(drop.At.add(Point{Y: BoxHeight / 2}), autoConnectReach, free); ok && drop.Wire == nil {
		drop.Output = &s.PortRef
	}
	return drop
}

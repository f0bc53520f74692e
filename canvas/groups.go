package canvas

import "slices"

// A group's frame, in scene units. It clears a region's shading and title.
const (
	groupMargin = 24
	groupHeader = 28
	foldButton  = 26
)

// fold is a folded group as it shows: one box, in the place of the member that is nearest the top left.
type fold struct {
	anchor *Box
	state  State
	hint   string
}

// urgency orders the states, for a fold to show its members' most pressing.
var urgency = []State{StateNormal, StateDone, StateDisabled, StateWarning, StateProblem, StateRunning}

// addGroup keeps a group's members that the diagram has.
func (d *diagram) addGroup(group Group) {
	group.Boxes = slices.DeleteFunc(slices.Clone(group.Boxes), func(id string) bool { return d.byID[id] == nil })
	d.Groups = append(d.Groups, group)
	if !group.Folded {
		return
	}
	f := &fold{}
	for _, id := range group.Boxes {
		box := d.byID[id]
		if d.folds[id] = f; f.anchor == nil || box.At.X+box.At.Y < f.anchor.At.X+f.anchor.At.Y {
			f.anchor = box
		}
		if slices.Index(urgency, box.State) > slices.Index(urgency, f.state) {
			f.state, f.hint = box.State, box.Title+"\n"+box.Hint
		}
	}
}

// area is where a box shows: at its own position, or in its fold's.
func (d *diagram) area(box *Box) rect {
	if f := d.folds[box.ID]; f != nil {
		box = f.anchor
	}
	return boxRect(box.At)
}

// groupRect needs a group that has members.
func (d *diagram) groupRect(group Group) rect {
	all := d.area(d.byID[group.Boxes[0]])
	if group.Folded {
		return all
	}
	for _, id := range group.Boxes {
		all = all.union(boxRect(d.byID[id].At))
	}
	all = all.grow(groupMargin)
	all.min.Y -= groupHeader + regionHeader
	return all
}

// handle is the part of a group that takes the pointer.
func (d *diagram) handle(group Group) rect {
	area := d.groupRect(group)
	if !group.Folded {
		area.max.Y = area.min.Y + groupHeader
	}
	return area
}

// groupAt returns the position of the top group of which a part holds p, or -1.
func (d *diagram) groupAt(p Point, part func(Group) rect) int {
	for i, group := range slices.Backward(d.Groups) {
		if len(group.Boxes) > 0 && part(group).contains(p) {
			return i
		}
	}
	return -1
}

// groupPress moves a group by its handle. A click folds or opens it, on the button or twice anywhere.
type groupPress struct {
	moving
	group int
}

func startOnGroup(b *board, group int) gesture {
	b.chooseGroup(group)
	return &groupPress{moving{held: item{box: b.Groups[group].Boxes[0]}, grabbed: b.pointerInScene()}, group}
}

// chooseGroup selects a group's members.
func (b *board) chooseGroup(group int) {
	members := b.Groups[group].Boxes
	if b.down.extend {
		members = slices.Concat(members, b.selection(b.selected).Boxes)
	}
	b.choose(Selection{Boxes: members}.items())
}

func (g *groupPress) resume(b *board) bool { return g.group < len(b.Groups) && g.moving.resume(b) }

func (g *groupPress) click(b *board) {
	if g.grabbed.X < b.handle(b.Groups[g.group]).min.X+foldButton || b.doubleClicked() {
		emit(b.events.OnFold, g.group)
	}
}

func (r *renderer) drawGroups(folded bool) {
	selected := r.board.highlighted()
	for _, group := range r.board.Groups {
		if group.Folded == folded && len(group.Boxes) > 0 {
			chosen := len(slices.DeleteFunc(slices.Clone(group.Boxes), func(id string) bool { return !selected[item{box: id}] }))
			r.drawGroup(group, chosen == len(group.Boxes) || folded && chosen > 0)
		}
	}
}

func (r *renderer) drawGroup(group Group, selected bool) {
	b, c, zoom := r.board, r.colors, r.board.view.Zoom
	area, handle := b.view.projectRect(b.groupRect(group)), b.view.projectRect(b.handle(group))
	if !area.grow(portSpacing).touches(r.pen.clip) {
		return
	}
	body, button := paint{faded(c.muted, 0x10), c.border, 1, boxRadius * zoom}, "–"
	if group.Folded {
		r.pen.rect(rectAt(area.min.add(Point{4, 4}.times(zoom)), area.width(), area.height()), paint{c.box, c.border, 1, body.radius})
		body.fill, button = mix(c.box, c.muted, 0.1), "+"
	}
	if selected {
		body.stroke, body.width = c.primary, 2
	}
	if r.pen.rect(area, body); !b.view.detailed() {
		return
	}
	title, caption := font{max(9, 13*zoom), true, c.text}, font{11 * zoom, false, c.muted}
	left, room := Point{handle.min.X + foldButton*zoom, handle.center().Y}, handle.width()-(foldButton+8)*zoom
	r.pen.centeredText(button, left.sub(Point{X: foldButton / 2 * zoom}), title)
	if group.Folded {
		r.pen.text(r.cut(group.Title, room, title), left.sub(Point{Y: 8 * zoom}), title)
		r.pen.text(r.cut(group.Caption, room, caption), left.add(Point{Y: 10 * zoom}), caption)
		f := b.folds[group.Boxes[0]]
		r.drawBadge(&Box{At: f.anchor.At, State: f.state})
		return
	}
	name := r.cut(group.Title, room-caption.width(group.Caption)-8*zoom, title)
	r.pen.text(name, left, title)
	r.pen.text(group.Caption, left.add(Point{X: title.width(name) + 8*zoom}), caption)
}

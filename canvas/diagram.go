package canvas

import (
	"math"
	"slices"
)

const (
	portSpacing  = 17
	regionMargin = 18
	regionHeader = 20
)

type side int

const (
	inputSide side = iota
	outputSide
)

// socket is a port together with its side of the box.
type socket struct {
	PortRef
	side side
}

func (b *Box) ports(s side) []Port {
	if s == inputSide {
		return b.Inputs
	}
	return b.Outputs
}

func (b *Box) socket(s side, i int) socket { return socket{PortRef{b.ID, b.ports(s)[i].Name}, s} }

func (b *Box) portPoint(s side, i int) Point {
	fromMiddle := float32(i) - float32(len(b.ports(s))-1)/2
	return b.At.add(Point{float32(s) * BoxWidth, BoxHeight/2 + fromMiddle*portSpacing})
}

// diagram is a private copy of a scene, indexed for geometry. Every wire in it
// has both of its ports.
type diagram struct {
	Scene
	byID  map[string]*Box
	wired map[socket]bool
	links map[Link]bool
	notes map[string]*Note
	folds map[string]*fold // by member
}

func newDiagram(scene Scene) *diagram {
	d := &diagram{
		Scene: Scene{Boxes: slices.Clone(scene.Boxes), Regions: scene.Regions, Notes: slices.Clone(scene.Notes)},
		byID:  make(map[string]*Box, len(scene.Boxes)),
		wired: map[socket]bool{},
		links: map[Link]bool{},
		notes: map[string]*Note{},
		folds: map[string]*fold{},
	}
	for i := range d.Boxes {
		d.byID[d.Boxes[i].ID] = &d.Boxes[i]
	}
	for i := range d.Notes {
		d.notes[d.Notes[i].ID] = &d.Notes[i]
	}
	for _, group := range scene.Groups {
		d.addGroup(group)
	}
	for _, w := range scene.Wires {
		from, to := socket{w.From, outputSide}, socket{w.To, inputSide}
		if f := d.folds[from.Box]; d.has(from) && d.has(to) && (f == nil || f != d.folds[to.Box]) {
			d.Wires = append(d.Wires, w)
			d.wired[from], d.wired[to], d.links[w.Link()] = true, true, true
		}
	}
	return d
}

func (d *diagram) empty() bool { return len(d.Boxes)+len(d.Notes) == 0 }

// corner is the top left corner of a box or a note that the diagram has.
func (d *diagram) corner(id string) *Point {
	if note := d.notes[id]; note != nil {
		return &note.At
	}
	return &d.byID[id].At
}

// locate returns a socket's box and its index on its side, or -1.
func (d *diagram) locate(s socket) (*Box, int) {
	box := d.byID[s.Box]
	if box == nil {
		return nil, -1
	}
	return box, slices.IndexFunc(box.ports(s.side), func(p Port) bool { return p.Name == s.Port })
}

func (d *diagram) has(s socket) bool {
	_, i := d.locate(s)
	return i >= 0
}

// port and point need a socket that the diagram has.
func (d *diagram) port(s socket) Port {
	box, i := d.locate(s)
	return box.ports(s.side)[i]
}

func (d *diagram) point(s socket) Point {
	if f := d.folds[s.Box]; f != nil {
		return f.anchor.At.add(Point{float32(s.side) * BoxWidth, BoxHeight / 2})
	}
	box, i := d.locate(s)
	return box.portPoint(s.side, i)
}

func (d *diagram) curve(l Link) curve {
	return wireCurve(d.point(socket{l.From, outputSide}), d.point(socket{l.To, inputSide}))
}

// bounds holds everything, with room for regions. The diagram must not be empty.
func (d *diagram) bounds() rect {
	far := float32(math.Inf(1))
	all := rect{Point{far, far}, Point{-far, -far}}
	for i := range d.Boxes {
		all = all.union(regionAround(d.area(&d.Boxes[i])))
	}
	for i := range d.Notes {
		all = all.union(d.Notes[i].area())
	}
	for _, group := range d.Groups {
		if len(group.Boxes) > 0 {
			all = all.union(d.groupRect(group))
		}
	}
	return all
}

func regionAround(r rect) rect {
	r = r.grow(regionMargin)
	r.min.Y -= regionHeader
	return r
}

// shading returns the rectangles that shade a region. The first has room for the title.
func (d *diagram) shading(region Region) []rect {
	var parts []rect
	members := make(map[string]bool, len(region.Boxes))
	for _, id := range region.Boxes {
		if box := d.byID[id]; box != nil {
			members[id] = true
			parts = append(parts, d.area(box))
		}
	}
	if len(parts) == 0 {
		return nil
	}
	hull := parts[0]
	for _, part := range parts {
		hull = hull.union(part)
	}
	for i := range d.Boxes {
		if box := &d.Boxes[i]; hull.touches(d.area(box)) && !members[box.ID] {
			return halos(slices.Compact(parts))
		}
	}
	return []rect{regionAround(hull)}
}

func halos(boxes []rect) []rect {
	for i := range boxes {
		boxes[i] = boxes[i].grow(regionMargin * 2 / 3)
	}
	boxes[0].min.Y -= regionHeader
	return boxes
}

// boxAt returns the top box at p, or nil.
func (d *diagram) boxAt(p Point) *Box {
	for i := len(d.Boxes) - 1; i >= 0; i-- {
		if boxRect(d.Boxes[i].At).contains(p) && d.folds[d.Boxes[i].ID] == nil {
			return &d.Boxes[i]
		}
	}
	return nil
}

// socketNear returns the closest socket within reach of p for which accepts is true.
func (d *diagram) socketNear(p Point, reach float32, accepts func(socket) bool) (nearest socket, found bool) {
	for i := range d.Boxes {
		box := &d.Boxes[i]
		if !boxRect(box.At).grow(reach).contains(p) || d.folds[box.ID] != nil {
			continue
		}
		for _, s := range []side{inputSide, outputSide} {
			for n := range box.ports(s) {
				if gap := p.distance(box.portPoint(s, n)); gap <= reach && accepts(box.socket(s, n)) {
					nearest, found, reach = box.socket(s, n), true, gap
				}
			}
		}
	}
	return nearest, found
}

// wireNear returns the closest wire within reach of p, or nil.
func (d *diagram) wireNear(p Point, reach float32) (nearest *Link) {
	for _, w := range d.Wires {
		c := d.curve(w.Link())
		if !c.bounds().grow(reach).contains(p) {
			continue
		}
		if gap := c.distance(p); gap <= reach {
			nearest, reach = new(w.Link()), gap
		}
	}
	return nearest
}

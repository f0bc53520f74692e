package canvas

import (
	"maps"
	"slices"
)

// Selection is the chosen boxes, wires and notes, in the scene's order.
type Selection struct {
	Boxes []string
	Wires []Link
	Notes []string
}

// Empty reports whether nothing is selected.
func (s Selection) Empty() bool { return len(s.Boxes)+len(s.Wires)+len(s.Notes) == 0 }

// Placed lists the boxes and then the notes.
func (s Selection) Placed() []string { return slices.Concat(s.Boxes, s.Notes) }

// item is a box or a note, by its ID, or a wire. The zero item is neither.
type item struct {
	box  string
	wire Link
}

// items is a set, which holds true values only.
type items map[item]bool

func (s Selection) items() items {
	set := items{}
	for _, id := range s.Placed() {
		set[item{box: id}] = true
	}
	for _, link := range s.Wires {
		set[item{wire: link}] = true
	}
	return set
}

func (set items) toggled(it item) items {
	next := maps.Clone(set)
	if next[it] {
		delete(next, it)
	} else {
		next[it] = true
	}
	return next
}

// selection lists the members of set that the diagram has.
func (d *diagram) selection(set items) Selection {
	var s Selection
	for i := range d.Boxes {
		if id := d.Boxes[i].ID; set[item{box: id}] {
			s.Boxes = append(s.Boxes, id)
		}
	}
	for _, note := range d.Notes {
		if set[item{box: note.ID}] {
			s.Notes = append(s.Notes, note.ID)
		}
	}
	for _, w := range d.Wires {
		if set[item{wire: w.Link()}] {
			s.Wires = append(s.Wires, w.Link())
		}
	}
	return s
}

package canvas

import "fyne.io/fyne/v2"

// Events are the canvas's reports of what the user did. Any may be nil, and
// any but CanConnect may call back into the canvas.
type Events struct {
	// OnSelect reports a change that the user made to the selection.
	OnSelect func(Selection)
	// OnPortSelect reports a click on an output, after its box is selected.
	OnPortSelect func(output PortRef)
	// OnMove reports new places once, at the end of a drag or on an arrow key.
	OnMove func([]Move)
	// CanConnect is asked once for each port that a dragged wire approaches. An
	// error rejects the port, and its text shows beside the pointer. A wire that
	// is being re-plugged is still in the scene.
	CanConnect func(from, to PortRef) error
	// OnConnect reports a new wire that CanConnect accepted.
	OnConnect func(from, to PortRef)
	// OnRefused reports a wire dropped on a port that CanConnect rejected.
	OnRefused func(reason error)
	// OnReplug reports a wire's end dragged to another input.
	OnReplug func(wire Link, to PortRef)
	// OnDisconnect reports a wire's end dragged off its input into empty space.
	OnDisconnect func(wire Link)
	// OnWireToEmpty reports a new wire dragged from an output into empty space.
	OnWireToEmpty func(from PortRef, at Point)
	// OnDelete reports Delete or Backspace while something is selected.
	OnDelete func(Selection)
	// OnOpen reports a double click on a box or a note, or Enter on the one that is selected.
	OnOpen func(box string)
	// OnMotion reports each step of a drag, a pan or a zoom with the mouse, so that other work can give way.
	OnMotion func()
	// OnFold reports a request to fold or open the group at a position of the scene's.
	OnFold func(group int)
	// OnResize reports a note's new size, at the end of a drag.
	OnResize func(note string, size Point)
	// OnContextMenu reports a right click, after its target is selected.
	OnContextMenu func(target Target, absolute fyne.Position)
}

// Move is the new top left corner of a box or a note.
type Move struct {
	Box string
	To  Point
}

// Target is what lies at a point: a box, a note, a wire, a group, or nothing.
type Target struct {
	At      Point
	Box     string // or a note; empty if none
	Wire    *Link  // nil if none
	OnGroup bool
}

// Drop says where a box that is dragged in from outside would land. At most one
// of Wire and Output is set.
type Drop struct {
	At     Point    // the top left corner, on the grid
	Wire   *Link    // the wire under the pointer, to insert the box in
	Output *PortRef // a free output close by, to connect the box to
}

func emit[T any](callback func(T), value T) {
	if callback != nil {
		callback(value)
	}
}

func emitPair[A, B any](callback func(A, B), a A, b B) {
	if callback != nil {
		callback(a, b)
	}
}

package canvas

import "fyne.io/fyne/v2"

// The size of every box, and the step that moved boxes snap to, in scene units.
const (
	BoxWidth  = 170
	BoxHeight = 56
	GridStep  = 10
)

// Scene is everything that the canvas draws. Later boxes lie on top. A wire or
// a region's member that names no box or port of the scene is left out.
type Scene struct {
	Boxes   []Box
	Wires   []Wire
	Regions []Region
	Groups  []Group
	Notes   []Note
}

// Group is a frame around boxes, which move with it. A box is in one at most.
type Group struct {
	Title, Caption string
	Boxes          []string
	// Folded shows one box in place of the members, at which their wires end.
	Folded bool
}

// Note is text that lies behind all else. It is selected and moved as a box is, and no box may have its ID.
type Note struct {
	ID, Text string
	At, Size Point
}

// Box is one node. Its title and summary are cut to fit.
type Box struct {
	ID              string
	Title, Summary  string
	Icon            fyne.Resource       // a white glyph, or nil
	Accent          fyne.ThemeColorName // the icon's tile; the primary colour if empty
	At              Point               // the top left corner
	Inputs, Outputs []Port              // three a side at most
	State           State
	Hint            string // the tooltip, such as the text of a problem
}

// State is shown as a badge on a box's corner, with a glyph of its own.
type State int

// The states of a box.
const (
	StateNormal State = iota
	StateProblem
	StateWarning
	StateRunning
	StateDone
	StateDisabled
)

// Port is where wires meet a box.
type Port struct {
	Name   string              // unique on its side of the box
	Label  string              // the tooltip; among several ports, each shows its label's initial
	Color  fyne.ThemeColorName // the primary colour if empty
	Active bool                // drawn filled, as for the output that is being previewed
}

// PortRef names a port. Its use says whether that is an input or an output.
type PortRef struct{ Box, Port string }

// Link identifies a wire by the output and the input that it joins.
type Link struct{ From, To PortRef }

// Wire runs from an output to an input. Either may have several.
type Wire struct {
	From, To PortRef
	Color    fyne.ThemeColorName // the primary colour if empty
	Thick    bool
	Label    string // shown at the middle, such as a count of rows
}

// Link returns the wire's identity.
func (w Wire) Link() Link { return Link{w.From, w.To} }

// Region shades a group of boxes. When one rectangle around them would touch a
// box from outside the group, each member is shaded on its own.
type Region struct {
	Title string
	Boxes []string
}

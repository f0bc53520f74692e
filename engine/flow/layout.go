package flow

import "slices"

// The room that the automatic layout gives a node.
const (
	ColumnWidth = 220
	RowHeight   = 100
	margin      = 40
)

// FreeSpot returns the first position, from a point downwards, that is clear of every node.
func (f *Flow) FreeSpot(at Point) Point { return freeArea(f.Nodes, at, Point{}) }

// freeArea finds room for nodes whose corners span a size.
func freeArea(nodes []*Node, at, size Point) Point {
	var near []int
	for _, node := range nodes {
		if max(node.At.X-at.X-size.X, at.X-node.At.X) < ColumnWidth-margin {
			near = append(near, node.At.Y)
		}
	}
	slices.Sort(near)
	for _, y := range near {
		if max(y-at.Y-size.Y, at.Y-y) < RowHeight-margin/2 {
			at.Y = y + RowHeight
		}
	}
	return at
}

// assignPositions puts each node of a sorted list that has no position to the right of what it reads.
func (f *Flow) assignPositions(sorted []*Node, unplaced map[*Node]bool) {
	placed := slices.DeleteFunc(slices.Clone(sorted), func(node *Node) bool { return unplaced[node] })
	for _, node := range sorted {
		if !unplaced[node] {
			continue
		}
		at := Point{margin, margin}
		for i, wire := range node.Wires {
			from := f.Node(wire.From.Node).At
			if at.X = max(at.X, from.X+ColumnWidth); i == 0 {
				at.Y = from.Y
			}
		}
		node.At = freeArea(placed, at, Point{})
		placed = append(placed, node)
	}
}

package flow

import (
	"cmp"
	"slices"
)

// Axis is a direction on the canvas.
type Axis int

// The axes.
const (
	Across Axis = iota
	Down
)

// containerGap is the room that Tidy leaves for a container's frame and title.
const containerGap = 60

func (a Axis) of(p *Point) *int { return []*int{&p.X, &p.Y}[a] }

// step is the least distance at which nodes are clear of each other.
func (a Axis) step() int { return []int{ColumnWidth - margin, RowHeight - margin/2}[a] }

func extentOf(positions []*Point) (low, high Point) {
	for i, p := range positions {
		if i == 0 {
			low, high = *p, *p
		}
		low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	return low, high
}

// positionsAlong returns where the named nodes are, in their order along an axis.
func (f *Flow) positionsAlong(names []string, axis Axis) []*Point {
	positions := make([]*Point, len(names))
	for i, name := range names {
		positions[i] = &f.Node(name).At
	}
	slices.SortStableFunc(positions, func(a, b *Point) int { return cmp.Compare(*axis.of(a), *axis.of(b)) })
	return positions
}

// Align puts nodes in a line that runs along an axis from the first of them. Those that would overlap move along it.
func (f *Flow) Align(names []string, along Axis) {
	positions, cross := f.positionsAlong(names, along), Down-along
	for i := 1; i < len(positions); i++ {
		*cross.of(positions[i]) = *cross.of(positions[0])
		*along.of(positions[i]) = max(*along.of(positions[i]), *along.of(positions[i-1])+along.step())
	}
}

// Distribute makes the gaps between nodes equal along an axis. The first and the last stay.
func (f *Flow) Distribute(names []string, along Axis) {
	positions := f.positionsAlong(names, along)
	for i, last := 1, len(positions)-1; i < last; i++ {
		start, end := *along.of(positions[0]), *along.of(positions[last])
		*along.of(positions[i]) = start + (end-start)*i/last
	}
}

// Tidy lays nodes out from left to right, each after those that it reads. A container's nodes get rows of their own.
// The layout starts at the nodes' top left corner, or as far below as the other nodes leave room.
func (f *Flow) Tidy(names []string) {
	chosen := setOf(names)
	sorted, _ := f.Sorted() // a flow that is open has no cycle
	others := slices.DeleteFunc(slices.Clone(sorted), func(node *Node) bool { return chosen[node.Name] })
	tidied := &Flow{Nodes: slices.DeleteFunc(sorted, func(node *Node) bool { return !chosen[node.Name] })}
	corner, _ := tidied.extent()
	columns, bandOf := columnsOf(tidied.Nodes), map[string]int{}
	for i, container := range f.Containers {
		for _, name := range container.Nodes {
			bandOf[name] = i + 1
		}
	}
	bands := make([][]*Node, len(f.Containers)+1)
	for _, node := range tidied.Nodes {
		bands[bandOf[node.Name]] = append(bands[bandOf[node.Name]], node)
	}
	top := 0
	for _, band := range bands {
		if len(band) > 0 {
			top += stack(band, columns, top)*RowHeight + containerGap
		}
	}
	tidied.moveClearOf(&Flow{Nodes: others}, corner)
}

// columnsOf puts each of some sorted nodes after those that it reads, and then as close to its readers as it can be.
func columnsOf(sorted []*Node) map[string]int {
	columns, latest := map[string]int{}, map[string]int{}
	for _, node := range sorted {
		columns[node.Name] = 0
		for _, wire := range node.Wires {
			if from, among := columns[wire.From.Node]; among {
				columns[node.Name] = max(columns[node.Name], from+1)
			}
		}
	}
	for _, node := range slices.Backward(sorted) {
		if column, read := latest[node.Name]; read {
			columns[node.Name] = column
		}
		for _, wire := range node.Wires {
			if column, read := latest[wire.From.Node]; !read || columns[node.Name] <= column {
				latest[wire.From.Node] = columns[node.Name] - 1
			}
		}
	}
	return columns
}

// stack puts each of some sorted nodes in the row of what it reads if the way there is free, or else in a new row. It counts the rows.
func stack(sorted []*Node, columns map[string]int, top int) int {
	rowOf := map[string]int{}
	var ends []string // the last node of each row
	for _, node := range sorted {
		row := len(ends)
		for _, wire := range node.Wires {
			if from, among := rowOf[wire.From.Node]; among && ends[from] == wire.From.Node {
				row = min(row, from)
			}
		}
		if row == len(ends) {
			ends = append(ends, "")
		}
		rowOf[node.Name], ends[row] = row, node.Name
		node.At = Point{columns[node.Name] * ColumnWidth, top + row*RowHeight}
	}
	return len(ends)
}

// MakeRoom clears a node that lies in a wire of both its ends, by moving it and all that lies from the reader onwards to the right.
// It does nothing if the wire runs backwards, or the node is in another row than the reader.
func (f *Flow) MakeRoom(source, node, reader *Node) {
	if source.At.X >= reader.At.X || max(node.At.Y-reader.At.Y, reader.At.Y-node.At.Y) >= Down.step() {
		return
	}
	node.At.X = max(node.At.X, source.At.X+ColumnWidth)
	edge, lack := reader.At.X, max(0, node.At.X+ColumnWidth-reader.At.X)
	for _, location := range f.listPositions() {
		if location.X >= edge && location != &node.At {
			location.X += lack
		}
	}
}

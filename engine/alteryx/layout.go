package alteryx

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"mescla/engine/flow"
)

// Alteryx's tools are squares of toolSize, some 90 apart.
const (
	toolSize = 60
	// The scales, in tenths.
	wider, taller = 22, 15
	// annotationHeight is the room of a tool's own note, under its nodes.
	annotationHeight = 44
	boxWidth         = flow.ColumnWidth - 50
	boxHeight        = 56
)

// A stretch moves everything from a position in the workflow onwards further to the right.
type stretch struct{ from, by int }

type stretches []stretch

func (all stretches) x(x int) int {
	moved := x * wider / 10
	for _, s := range all {
		if x >= s.from {
			moved += s.by
		}
	}
	return moved
}

func (all stretches) point(p flow.Point) flow.Point {
	return flow.Point{X: all.x(p.X), Y: p.Y * taller / 10}
}

// arrange keeps the workflow's picture, and stretches it wherever a tool's nodes need more room.
func (c *converter) arrange() {
	steps := slices.DeleteFunc(slices.Collect(maps.Values(c.steps)), func(s *step) bool { return len(s.nodes) == 0 })
	slices.SortFunc(steps, func(a, b *step) int { return cmp.Or(a.at.X-b.at.X, a.at.Y-b.at.Y, strings.Compare(a.id, b.id)) })
	var all stretches
	var placed flow.Flow
	var annotations []flow.Comment
	for i, s := range steps {
		if lack := s.leftBound(steps[:i]) - all.x(s.at.X); lack > 0 {
			all = append(all, stretch{s.at.X - toolSize/4, lack})
		}
		at := all.point(s.at)
		for _, node := range s.nodes {
			node.At = placed.FreeSpot(at)
			placed.Nodes, at = append(placed.Nodes, node), flow.Point{X: at.X + flow.ColumnWidth - 20, Y: node.At.Y}
		}
		if text := strings.TrimSpace(s.node.text("Properties/Annotation/AnnotationText")); text != "" {
			note := flow.Comment{Text: withoutSecrets(text), At: s.nodes[0].At, Size: flow.Point{X: boxWidth, Y: annotationHeight}}
			note.At.Y += boxHeight + 4
			annotations, placed.Nodes = append(annotations, note), append(placed.Nodes, &flow.Node{At: flow.Point{X: note.At.X, Y: note.At.Y - 30}})
		}
	}
	for _, comment := range c.workflow.comments {
		corner := all.point(flow.Point{X: comment.At.X + comment.Size.X, Y: comment.At.Y + comment.Size.Y})
		comment.At = all.point(comment.At)
		comment.Size = flow.Point{X: max(corner.X-comment.At.X, 0), Y: max(corner.Y-comment.At.Y, 0)}
		c.Flow.Comments = append(c.Flow.Comments, comment)
	}
	c.Flow.Comments = append(c.Flow.Comments, annotations...)
}

// pinNotes keeps the report's notes in a comment above the flow. A placeholder keeps its own reason.
func (c *converter) pinNotes() {
	const width, lineHeight, lineLength = 760, 20, 100
	note, lines := flow.Comment{Text: "Notes from the conversion"}, 2
	for _, finding := range c.Findings {
		if !finding.Marked {
			line := strings.TrimPrefix(finding.Node+": "+finding.Text, ": ")
			note.Text, lines = note.Text+"\n"+line, lines+1+len(line)/lineLength
		}
	}
	if lines == 2 || len(c.Flow.Nodes) == 0 {
		return
	}
	note.At = c.Flow.Nodes[0].At
	for _, node := range c.Flow.Nodes {
		note.At = flow.Point{X: min(note.At.X, node.At.X), Y: min(note.At.Y, node.At.Y)}
	}
	for _, comment := range c.Flow.Comments {
		note.At.Y = min(note.At.Y, comment.At.Y)
	}
	note.Size = flow.Point{X: width, Y: lines * lineHeight}
	note.At.Y -= note.Size.Y + boxHeight
	c.Flow.Comments = append(c.Flow.Comments, note)
}

// leftBound is the least X that clears the steps to the left which are in the same row, or which this one reads.
func (s *step) leftBound(earlier []*step) int {
	bound := math.MinInt32
	for _, other := range earlier {
		reads := slices.ContainsFunc(s.in, func(l *link) bool { return l.from == other.original })
		if s.at.X-other.at.X >= toolSize/2 && (reads || max(s.at.Y-other.at.Y, other.at.Y-s.at.Y) < toolSize) {
			bound = max(bound, other.nodes[len(other.nodes)-1].At.X+flow.ColumnWidth)
		}
	}
	return bound
}

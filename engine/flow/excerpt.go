package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mescla/engine/lazy"
	"mescla/engine/parameter"
)

// farthest bounds a pasted position or size, which the canvas must be able to show.
const farthest = 1_000_000

// Part is some of a flow's nodes, by name, and comments, by position.
type Part struct {
	Nodes    []string
	Comments []int
}

// Excerpt returns a part as a flow that stands alone: with the wires within it, the parameters that it needs, and absolute paths.
func (f *Flow) Excerpt(part Part) *Flow {
	excerpt := f.excerpt(part)
	names := excerpt.names()
	for _, node := range excerpt.Nodes {
		node.Wires = slices.DeleteFunc(node.Wires, func(wire Wire) bool { return !names[wire.From.Node] })
	}
	excerpt.MoveTo("")
	excerpt.dropUnusedParameters()
	return excerpt
}

// excerpt keeps a container if it is there whole, or is disabled: a copy must not run where its original does not.
func (f *Flow) excerpt(part Part) *Flow {
	whole, selected := f.Clone(), setOf(part.Nodes)
	excerpt := &Flow{Dir: f.Dir, TimeZone: f.TimeZone, Parameters: whole.Parameters, Sets: whole.Sets}
	excerpt.Nodes = slices.DeleteFunc(whole.Nodes, func(node *Node) bool { return !selected[node.Name] })
	for _, container := range whole.Containers {
		all := len(container.Nodes)
		container.Nodes = slices.DeleteFunc(container.Nodes, func(name string) bool { return !selected[name] })
		if len(container.Nodes) == all || container.Disabled && len(container.Nodes) > 0 {
			excerpt.Containers = append(excerpt.Containers, container)
		}
	}
	for _, at := range part.Comments {
		excerpt.Comments = append(excerpt.Comments, f.Comments[at])
	}
	return excerpt
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func (f *Flow) names() map[string]bool {
	names := make(map[string]bool, len(f.Nodes))
	for _, node := range f.Nodes {
		names[node.Name] = true
	}
	return names
}

func (f *Flow) dropUnusedParameters() {
	for before := -1; before != len(f.Parameters); {
		before = len(f.Parameters)
		used := f.References()
		f.Parameters = slices.DeleteFunc(f.Parameters, func(p parameter.Parameter) bool { return used[p.Name] == nil })
	}
	for _, set := range f.Sets {
		maps.DeleteFunc(set.Values, func(name, _ string) bool { return f.Parameter(name) == nil })
	}
	f.Sets = slices.DeleteFunc(f.Sets, func(set parameter.Set) bool { return len(set.Values) == 0 })
}

// Pasted is what a paste added, and where that may now mean something else.
type Pasted struct {
	Part
	// Renamed are the new names of the nodes whose own were taken.
	Renamed []string
	// Added are the parameters that came along. Kept are those that the flow had already, with another value.
	Added, Kept []string
	// OtherZone is the time zone that the nodes had, if it is not the flow's.
	OtherZone string
}

// Paste adds another flow's nodes, containers and comments, with their top left corner at a point or as far below as is free.
// A node whose name is taken gets a number. It takes the other flow apart, and leaves this one half changed if it fails.
func (f *Flow) Paste(other *Flow, at Point) (pasted Pasted, err error) {
	if zone := cmp.Or(other.current(other.TimeZone), "UTC"); len(other.Nodes) > 0 && zone != cmp.Or(f.current(f.TimeZone), "UTC") {
		pasted.OtherZone = zone
	}
	other.TimeZone = ""
	other.dropUnusedParameters()
	if pasted.Added, pasted.Kept, err = f.adoptParameters(other); err != nil {
		return pasted, err
	}
	here := Flow{Dir: parameter.Escape(f.Dir)}
	for _, path := range other.paths() {
		*path.Value = here.Relative(*path.Value)
	}
	err = f.adopt(other, at, &pasted)
	return pasted, err
}

// Duplicate adds a copy of a part below it, which reads what the part reads.
func (f *Flow) Duplicate(part Part) (pasted Pasted, err error) {
	twin := f.excerpt(part)
	low, high := twin.extent()
	err = f.adopt(twin, Point{low.X, high.Y + RowHeight}, &pasted)
	return pasted, err
}

// adoptParameters adds those that the flow lacks, with their values in the sets that both flows have.
// Each reference, in both flows, goes on naming what it named.
func (f *Flow) adoptParameters(other *Flow) (added, kept []string, err error) {
	ours, theirs := f.Values().Names(), other.Values().Names()
	var fresh []parameter.Parameter
	for _, p := range other.Parameters {
		if own := f.Parameter(p.Name); own == nil {
			fresh, added = append(fresh, p), append(added, p.Name)
		} else if own.Type != p.Type || own.Value != p.Value {
			kept = append(kept, p.Name)
		}
	}
	all := slices.Concat(ours, added)
	f.pinReferences(ours, all)
	other.pinReferences(theirs, all)
	for _, p := range fresh {
		f.Parameters = append(f.Parameters, *other.Parameter(p.Name))
	}
	for _, set := range other.Sets {
		maps.DeleteFunc(set.Values, func(name, _ string) bool { return !slices.Contains(added, name) })
		if len(set.Values) > 0 && slices.Contains(f.SetNames(), set.Name) {
			if err := f.SaveSet(set.Name, set.Values); err != nil {
				return nil, nil, err
			}
		}
	}
	return added, kept, parameter.Check(f.Parameters, f.Sets)
}

func (f *Flow) pinReferences(before, after parameter.Names) {
	if len(before) == len(after) {
		return
	}
	same := make(map[string]string, len(before))
	for _, name := range before {
		same[name] = name
	}
	f.rewriteReferences(before, after, same)
}

func (f *Flow) adopt(other *Flow, at Point, part *Pasted) (err error) {
	if len(f.Nodes)+len(other.Nodes) > MaxNodes {
		return fmt.Errorf("the flow would have more than the limit of %d nodes. Split it into several flows.", MaxNodes)
	}
	if part.Renamed, err = f.renumber(other); err != nil {
		return err
	}
	other.moveClearOf(f, at)
	for _, node := range other.Nodes {
		f.Nodes, part.Nodes = append(f.Nodes, node), append(part.Nodes, node.Name)
	}
	for _, comment := range other.Comments {
		part.Comments, f.Comments = append(part.Comments, len(f.Comments)), append(f.Comments, comment)
	}
	f.Containers = append(f.Containers, other.Containers...)
	if len(Encode(f)) > MaxBytes {
		return fmt.Errorf("the flow would be larger than the limit of %d MiB. Split it into several flows.", MaxBytes>>20)
	}
	return nil
}

// stem is a name without its number, and short enough to take another.
var stem = lazy.Regexp(`^(.{1,90}?)(_\d+)?$|^(.{90})`)

// renumber renames the other flow's nodes whose names this one has.
func (f *Flow) renumber(other *Flow) (renamed []string, err error) {
	both, next := &Flow{Nodes: slices.Concat(f.Nodes, other.Nodes)}, map[string]int{}
	for _, node := range other.Nodes {
		if f.Node(node.Name) == nil {
			continue
		}
		found := stem().FindStringSubmatch(node.Name)
		base, name := found[1]+found[3], node.Name
		for both.Node(name) != nil {
			next[base]++
			name = fmt.Sprintf("%s_%d", base, next[base]+1)
		}
		if err := other.Rename(node, name); err != nil {
			return nil, err
		}
		renamed = append(renamed, name)
	}
	return renamed, nil
}

// listPositions returns where each node and comment is.
func (f *Flow) listPositions() []*Point {
	var positions []*Point
	for _, node := range f.Nodes {
		positions = append(positions, &node.At)
	}
	for i := range f.Comments {
		positions = append(positions, &f.Comments[i].At)
	}
	return positions
}

func (f *Flow) extent() (low, high Point) { return extentOf(f.listPositions()) }

func (f *Flow) moveClearOf(other *Flow, at Point) {
	for _, location := range f.listPositions() {
		*location = location.within(-farthest, farthest)
	}
	for i := range f.Comments {
		f.Comments[i].Size = f.Comments[i].Size.within(0, farthest)
	}
	low, high := f.extent()
	at = freeArea(other.Nodes, at, Point{high.X - low.X, high.Y - low.Y})
	for _, location := range f.listPositions() {
		*location = Point{location.X - low.X + at.X, location.Y - low.Y + at.Y}
	}
}

func (p Point) within(low, high int) Point {
	return Point{max(low, min(p.X, high)), max(low, min(p.Y, high))}
}

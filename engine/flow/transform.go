package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mescla/engine/dataspace"
	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/parameter"
	"mescla/engine/tool"
)

// Transform is a flow's kind.
type Transform int

// The kinds.
const (
	Plain Transform = iota
	DLOTransform
	DMOTransform
)

// Options implements enum.Setting.
func (Transform) Options() []enum.Option {
	return []enum.Option{{Name: "", Label: "Plain flow"}, {Name: "dlo", Label: "DLO transform"}, {Name: "dmo", Label: "DMO transform"}}
}

// Admits returns why a flow of this kind cannot use a tool, or nil.
func (t Transform) Admits(settings tool.Tool) error {
	switch settings.(type) {
	case *tool.ObjectInput, *tool.ObjectOutput:
		if t == Plain {
			return fmt.Errorf("%s works only in a transform. Make a DLO or DMO transform with New flow, or set transform in the flow's file.", settings.Spec().Title)
		}
	}
	if t == Plain {
		return nil
	}
	return tool.Outsider(settings, t == DMOTransform)
}

// CheckSpace returns why the flow's space does not suit its kind, or nil.
func (f *Flow) CheckSpace() error {
	switch {
	case f.Transform == DMOTransform && f.Space == "":
		return errors.New("a DMO transform needs a space. Set space in the flow's file.")
	case f.Transform != DMOTransform && f.Space != "":
		return fmt.Errorf("the flow has the space %s, but only a DMO transform has one, so no filter would apply. Set transform to dmo, or remove the space.", f.Space)
	}
	return nil
}

// ObjectUse is a node that reads or writes a data object, with the flow's values. Its Space may be empty.
type ObjectUse struct {
	Node string
	dataspace.Item
}

// ObjectInputs returns what some of the flow's nodes read, and the space that each is previewed in.
func (f *Flow) ObjectInputs(nodes []*Node) (uses []ObjectUse) {
	for _, node := range nodes {
		if input, is := node.Tool.(*tool.ObjectInput); is {
			uses = append(uses, f.use(node, input.Object, input.PreviewSpace))
		}
	}
	return uses
}

// ObjectOutputs returns what the flow writes.
func (f *Flow) ObjectOutputs() (uses []ObjectUse) {
	for _, node := range f.Nodes {
		if output, is := node.Tool.(*tool.ObjectOutput); is {
			uses = append(uses, f.use(node, output.Object, ""))
		}
	}
	return uses
}

func (f *Flow) use(node *Node, object, previewSpace string) ObjectUse {
	// A value that cannot be computed is a problem of the node itself.
	object, _ = f.Values().Text(object)
	previewSpace, _ = f.Values().Text(previewSpace)
	return ObjectUse{node.Name, dataspace.Item{Space: cmp.Or(f.Space, previewSpace), Object: object}}
}

// Objects returns the space of a DMO transform, and each object that a transform reads or writes.
func (f *Flow) Objects() (items []dataspace.Item) {
	if f.Space != "" {
		items = append(items, dataspace.Item{Space: f.Space})
	}
	for _, use := range append(f.ObjectInputs(f.Nodes), f.ObjectOutputs()...) {
		if use.Object != "" {
			items = append(items, use.Item)
		}
	}
	return items
}

// copied respells a space's filter, in which nothing is a reference, for a flow.
func copied(filter string) string {
	for _, token := range slices.Backward(formula.Tokens(filter)) {
		if end := token.Offset + token.Length; token.Kind == formula.TokenText {
			filter = filter[:token.Offset] + parameter.Escape(filter[token.Offset:end]) + filter[end:]
		}
	}
	return filter
}

// FiltersAfter reports whether a node's only reader is a Filter with a space's filter.
func (f *Flow) FiltersAfter(node *Node, spaceFilter string) bool {
	return f.Readers(node.Name) == 1 && slices.ContainsFunc(f.Nodes, func(reader *Node) bool {
		filter, is := reader.Tool.(*tool.Filter)
		return is && filter.Condition == copied(spaceFilter) && slices.Contains(reader.Sources("input"), node.Output(0))
	})
}

// FilterAfter puts a Filter with a space's filter between a node and all that read it.
func (f *Flow) FilterAfter(node *Node, spaceFilter string) (*Node, error) {
	for _, other := range f.Nodes {
		if other.At.X > node.At.X && f.Readers(node.Name) > 0 {
			other.At.X += ColumnWidth
		}
	}
	filter := f.Add(&tool.Filter{Condition: copied(spaceFilter)}, f.FreeSpot(Point{X: node.At.X + ColumnWidth, Y: node.At.Y}))
	for _, reader := range f.Nodes {
		for i, wire := range reader.Wires {
			if wire.From.Node == node.Name {
				reader.Wires[i].From = filter.Output(0)
			}
		}
	}
	return filter, f.Connect(filter, Wire{From: node.Output(0), Port: "input"})
}

package flow

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"mescla/engine/tool"
)

// Add puts a tool on the canvas under a free name.
func (f *Flow) Add(t tool.Tool, at Point) *Node {
	node := &Node{Name: f.FreeName(t.Spec().ID), Tool: t, At: at}
	f.Nodes = append(f.Nodes, node)
	return node
}

// Remove deletes a node and its wires.
func (f *Flow) Remove(name string) {
	f.Release(name)
	f.Nodes = slices.DeleteFunc(f.Nodes, func(node *Node) bool { return node.Name == name })
	for _, node := range f.Nodes {
		node.Wires = slices.DeleteFunc(node.Wires, func(wire Wire) bool { return wire.From.Node == name })
	}
}

// Rename renames a node and keeps its wires.
func (f *Flow) Rename(node *Node, name string) error {
	if !strings.EqualFold(node.Name, name) {
		if err := f.CheckName(name); err != nil {
			return err
		}
	}
	for _, reader := range f.Nodes {
		for i := range reader.Wires {
			if reader.Wires[i].From.Node == node.Name {
				reader.Wires[i].From.Node = name
			}
		}
	}
	for _, table := range f.tables() {
		if f.KeyedNode(table.Key) == node {
			table.Key = f.NodeKey(name)
		}
	}
	if container := f.ContainerOf(node.Name); container != nil {
		container.Nodes[slices.Index(container.Nodes, node.Name)] = name
	}
	node.Name = name
	return nil
}

func (n *Node) input(name string) (tool.Port, bool) {
	inputs := n.Tool.Spec().Inputs
	if at := slices.IndexFunc(inputs, func(port tool.Port) bool { return port.Name == name }); at >= 0 {
		return inputs[at], true
	}
	return tool.Port{}, false
}

// CanConnect returns why a wire cannot end at a node, or nil.
func (f *Flow) CanConnect(to *Node, wire Wire) error {
	from, _, err := f.Resolve(wire.From)
	if err != nil {
		return err
	}
	port, exists := to.input(wire.Port)
	if !exists || len(from.Tool.Spec().Outputs) == 0 {
		return fmt.Errorf("A wire goes from an output to an input, and %s to %s does not.", wire.From, to.Name)
	}
	if upstream, _ := f.Upstream(from); slices.Contains(upstream, to) {
		return errors.New("That wire would make a cycle: rows cannot flow back to where they came from.")
	}
	return port.Refuses(to.Tool.Spec(), f.PortLocation(wire.From))
}

// Connect adds a wire. At a port that takes one, it replaces the wire that was there.
func (f *Flow) Connect(to *Node, wire Wire) error {
	if err := f.CanConnect(to, wire); err != nil {
		return err
	}
	from, at, _ := f.Resolve(wire.From)
	wire.From = from.Output(at)
	port, _ := to.input(wire.Port)
	to.Wires = slices.DeleteFunc(to.Wires, func(old Wire) bool { return old == wire || old.Port == wire.Port && !port.Many })
	to.Wires = append(to.Wires, wire)
	return nil
}

// Disconnect removes a wire.
func (n *Node) Disconnect(wire Wire) {
	n.Wires = slices.DeleteFunc(n.Wires, func(old Wire) bool { return old == wire })
}

// Bypass deletes a node and gives its readers what it read. It fails where that would be a guess.
func (f *Flow) Bypass(name string) error {
	node, outputs := f.Node(name), map[Ref]bool{}
	for _, reader := range f.Nodes {
		for i, wire := range reader.Wires {
			if wire.From.Node != name || len(node.Wires) == 0 {
				continue
			}
			if outputs[wire.From] = true; len(node.Wires) > 1 || len(outputs) > 1 {
				return fmt.Errorf("%s has several wires in, or several outputs in use, so it is not clear what to connect. Remove the extra wires first.", name)
			}
			wire.From = node.Wires[0].From
			if err := f.CanConnect(reader, wire); err != nil {
				return err
			} else if slices.Contains(reader.Wires, wire) {
				return fmt.Errorf("%s reads %s already, and cannot read it twice. Delete %s instead.", reader.Name, wire.From, name)
			}
			reader.Wires[i] = wire
		}
	}
	f.Remove(name)
	return nil
}

// Splice puts a node that has no wires into one that ends at a reader. The wire keeps its turn among those at its port.
func (f *Flow) Splice(node, reader *Node, wire Wire) error {
	if err := f.Connect(node, Wire{From: wire.From, Port: node.Tool.Spec().Inputs[0].Name}); err != nil {
		return err
	}
	onward := Wire{From: node.Output(0), Port: wire.Port}
	if err := f.CanConnect(reader, onward); err != nil {
		return err
	}
	reader.Wires[slices.Index(reader.Wires, wire)] = onward
	return nil
}

// Share makes the flow use an earlier snapshot's nodes where its own are equal, and reports whether the two have the same file.
// Neither may change afterwards.
func (f *Flow) Share(earlier *Flow) (same bool) {
	ours, theirs := *f, *earlier
	ours.Nodes, theirs.Nodes = nil, nil
	for i, node := range f.Nodes[:min(len(f.Nodes), len(earlier.Nodes))] {
		if old := earlier.Nodes[i]; reflect.DeepEqual(node, old) {
			f.Nodes[i] = old
		} else {
			ours.Nodes, theirs.Nodes = append(ours.Nodes, node), append(theirs.Nodes, old)
		}
	}
	return len(f.Nodes) == len(earlier.Nodes) && bytes.Equal(Encode(&ours), Encode(&theirs))
}

// RemovePart deletes nodes, with their wires, and comments.
func (f *Flow) RemovePart(part Part) {
	for _, name := range part.Nodes {
		f.Remove(name)
	}
	for _, at := range slices.Backward(slices.Sorted(slices.Values(part.Comments))) {
		f.Comments = slices.Delete(f.Comments, at, at+1)
	}
}

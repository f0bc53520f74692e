package flow

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"mescla/engine/lazy"
	"mescla/engine/parameter"
	"mescla/engine/tool"
)

// Flow is a graph of tools.
type Flow struct {
	Name string
	// TimeZone is the IANA zone in which time stamps are read and shown. Empty is UTC.
	TimeZone string
	// Transform says which data objects the flow reads and writes, and Space where those of a DMO transform are.
	Transform  Transform
	Space      string
	Parameters []parameter.Parameter
	Sets       []parameter.Set
	Nodes      []*Node
	Containers []Container
	Comments   []Comment
	// StandIns take the place of tables in a local test that is not one of the saved Tests.
	StandIns Tables
	Tests    []Test
	// Dir is where relative paths start. It is not part of the file.
	Dir string
	// Given are one run's values, which With sets. Computed, once it is set, is what the parameters come to in that run.
	// Neither is part of the file.
	Given    parameter.Given
	Computed *parameter.Values
}

// Node is one use of a tool.
type Node struct {
	Name string
	Tool tool.Tool
	// Numbers take the place of whole numbers among the tool's settings.
	Numbers []Number
	At      Point
	// Wires are those that end at the node. Their order at one port matters.
	Wires []Wire
}

// Point is a place on the canvas.
type Point struct{ X, Y int }

// Wire ends at a node's input.
type Wire struct {
	From Ref
	Port string
}

// Ref names an output. An empty Output is the node's first.
type Ref struct{ Node, Output string }

// ParseRef reads node or node.output.
func ParseRef(text string) Ref {
	node, output, _ := strings.Cut(text, ".")
	return Ref{Node: node, Output: output}
}

func (r Ref) String() string {
	if r.Output == "" {
		return r.Node
	}
	return r.Node + "." + r.Output
}

// lastFound remembers, by a name's hash, at which position a node of that name was last found in any flow.
// It is a guess that Node checks, so a flow can be changed freely, and it spares nearly every search.
var (
	lastFound [1 << 15]atomic.Int32
	nameSeed  = maphash.MakeSeed()
)

// Node returns the node that has a name, in any case, or nil.
func (f *Flow) Node(name string) *Node {
	guess := &lastFound[maphash.String(nameSeed, name)%uint64(len(lastFound))]
	if at := int(guess.Load()); at < len(f.Nodes) && f.Nodes[at].Name == name {
		return f.Nodes[at]
	}
	for at, node := range f.Nodes {
		if strings.EqualFold(node.Name, name) {
			guess.Store(int32(at))
			return node
		}
	}
	return nil
}

// Resolve returns the node that a reference names, and the position of the output.
// A node with no outputs resolves to position 0.
func (f *Flow) Resolve(ref Ref) (*Node, int, error) {
	node := f.Node(ref.Node)
	if node == nil {
		return nil, 0, fmt.Errorf("the flow has no node %q", ref.Node)
	}
	if ref.Output == "" {
		return node, 0, nil
	}
	outputs := node.Tool.Spec().Outputs
	at := slices.IndexFunc(outputs, func(port tool.Port) bool { return port.Name == ref.Output })
	if at < 0 {
		return nil, 0, fmt.Errorf("%s has no output %q", node.Name, ref.Output)
	}
	return node, at, nil
}

// Output returns the shortest reference to one of the node's outputs.
func (n *Node) Output(position int) Ref {
	if position == 0 {
		return Ref{Node: n.Name}
	}
	return Ref{Node: n.Name, Output: n.Tool.Spec().Outputs[position].Name}
}

// Sources returns the outputs that are wired to a port.
func (n *Node) Sources(port string) []Ref {
	var refs []Ref
	for _, wire := range n.Wires {
		if wire.Port == port {
			refs = append(refs, wire.From)
		}
	}
	return refs
}

var nodeName = lazy.Regexp(`^[\pL\pN_]([\pL\pM\pN_ -]{0,98}[\pL\pM\pN_])?$`)

// CheckName returns why a new node could not have a name, or nil.
func (f *Flow) CheckName(name string) error {
	if !nodeName().MatchString(name) {
		return fmt.Errorf("%q cannot name a node. Use up to 100 letters, digits, underscores, hyphens and spaces", name)
	}
	if f.Node(name) != nil {
		return fmt.Errorf("another node is named %q. Give each its own name", name)
	}
	return nil
}

// FreeName returns a name, numbered if need be, that no node has.
func (f *Flow) FreeName(base string) string {
	name := base
	for n := 2; f.Node(name) != nil; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	return name
}

package flow

import "mescla/engine/tool"

// Index answers questions about the wires in constant time, for those who ask of every node.
// The flow must not change while it is used, and it is for one goroutine.
type Index struct {
	flow      *Flow
	readers   map[string][]*Node // one for each wire
	carriages map[Ref]tool.PortLocation
}

// Index indexes the flow as it is now.
func (f *Flow) Index() *Index {
	x := &Index{flow: f, readers: make(map[string][]*Node, len(f.Nodes)), carriages: map[Ref]tool.PortLocation{}}
	for _, node := range f.Nodes {
		for _, wire := range node.Wires {
			x.readers[wire.From.Node] = append(x.readers[wire.From.Node], node)
		}
	}
	return x
}

// Readers counts the wires that start at a node.
func (x *Index) Readers(name string) int { return len(x.readers[name]) }

// Branches reports whether a node's rows reach the end of the flow by more than one way.
func (x *Index) Branches(node *Node) bool {
	for x.Readers(node.Name) == 1 {
		node = x.readers[node.Name][0]
	}
	return x.Readers(node.Name) > 1
}

// PortLocation returns where the rows at an output live, or tool.AnyRows if the wires do not yet say.
func (x *Index) PortLocation(ref Ref) tool.PortLocation {
	if carries, known := x.carriages[ref]; known {
		return carries
	}
	node, at, err := x.flow.Resolve(ref)
	if err != nil || len(node.Tool.Spec().Outputs) == 0 {
		return tool.AnyRows
	}
	carries := node.Tool.Spec().Outputs[at].Carries
	if carries == tool.AnyRows && len(node.Wires) > 0 {
		carries = x.PortLocation(node.Wires[0].From)
	}
	x.carriages[ref] = carries
	return carries
}

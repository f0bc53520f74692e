package flow

import (
	"fmt"
	"strings"

	"mescla/engine/tool"
)

// Sorted returns the nodes so that each follows those that it reads, and otherwise in the flow's order.
// It fails if the wires form a cycle.
func (f *Flow) Sorted() ([]*Node, error) { return f.upstream(f.Nodes) }

// Upstream returns a node and all that it reads, sorted.
func (f *Flow) Upstream(node *Node) ([]*Node, error) { return f.upstream([]*Node{node}) }

func (f *Flow) upstream(ends []*Node) ([]*Node, error) {
	byName := make(map[string]*Node, len(f.Nodes))
	for _, node := range f.Nodes {
		byName[node.Name] = node
	}
	var sorted []*Node
	finished := map[*Node]bool{}
	var visit func(node *Node, path []string) error
	visit = func(node *Node, path []string) error {
		path = append(path, node.Name)
		if done, begun := finished[node]; done {
			return nil
		} else if begun {
			return fmt.Errorf("the wires form a cycle: %s. Remove one of them", strings.Join(path, " ← "))
		}
		finished[node] = false
		for _, wire := range node.Wires {
			if err := visit(byName[wire.From.Node], path); err != nil {
				return err
			}
		}
		finished[node], sorted = true, append(sorted, node)
		return nil
	}
	for _, node := range ends {
		if err := visit(node, nil); err != nil {
			return nil, err
		}
	}
	return sorted, nil
}

// PortLocation is Index.Carriage, for one question.
func (f *Flow) PortLocation(ref Ref) tool.PortLocation { return f.Index().PortLocation(ref) }

// Readers is Index.Readers, for one question.
func (f *Flow) Readers(name string) int { return f.Index().Readers(name) }

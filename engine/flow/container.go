package flow

import (
	"errors"
	"fmt"
	"slices"
)

// Comment is a note on the canvas.
type Comment struct {
	Text string `key:"text"`
	At   Point  `key:"at"`
	// Size is its width and height. Zero is the usual size.
	Size Point `key:"size"`
}

// Container groups nodes. A node is in at most one.
type Container struct {
	Title  string   `key:"title"`
	Nodes  []string `key:"nodes"`
	Folded bool     `key:"folded"`
	// Disabled leaves its nodes out of checks and runs. A node outside that reads one of them has a problem.
	Disabled bool `key:"disabled"`
}

// ContainerOf returns the container that holds a node, or nil.
func (f *Flow) ContainerOf(node string) *Container {
	if at := slices.IndexFunc(f.Containers, func(c Container) bool { return slices.Contains(c.Nodes, node) }); at >= 0 {
		return &f.Containers[at]
	}
	return nil
}

// Disabled returns the names of the nodes that are in a disabled container.
func (f *Flow) Disabled() map[string]bool {
	disabled := map[string]bool{}
	for _, container := range f.Containers {
		for _, name := range container.Nodes {
			if container.Disabled {
				disabled[name] = true
			}
		}
	}
	return disabled
}

// Release takes a node out of its container, and removes a container that is then empty.
func (f *Flow) Release(node string) {
	if container := f.ContainerOf(node); container != nil {
		container.Nodes = slices.DeleteFunc(container.Nodes, func(name string) bool { return name == node })
		f.Containers = slices.DeleteFunc(f.Containers, func(c Container) bool { return len(c.Nodes) == 0 })
	}
}

// resolveContainer checks that a container's nodes exist and are in no other, and normalizes the case of their names.
func (f *Flow) resolveContainer(container *Container, held map[*Node]bool) error {
	if len(container.Nodes) == 0 {
		return fmt.Errorf("the container %q holds no node. List some, or remove it", container.Title)
	}
	for i, name := range container.Nodes {
		node, _, err := f.Resolve(Ref{Node: name})
		if err != nil {
			return err
		} else if held[node] {
			return fmt.Errorf("%s is listed in containers twice. Keep it in one", name)
		}
		container.Nodes[i], held[node] = node.Name, true
	}
	return nil
}

func cloneContainers(containers []Container) []Container {
	clone := slices.Clone(containers)
	for i := range clone {
		clone[i].Nodes = slices.Clone(clone[i].Nodes)
	}
	return clone
}

// Contain puts nodes in a new container, out of any that they were in. What was disabled stays so, and nothing else becomes so.
func (f *Flow) Contain(title string, nodes []string) error {
	disabled := f.Disabled()
	container := Container{Title: title, Nodes: slices.Clone(nodes), Disabled: disabled[nodes[0]]}
	if slices.ContainsFunc(nodes, func(name string) bool { return disabled[name] != container.Disabled }) {
		return errors.New("Some of these nodes are disabled, and others are not. Enable their container first.")
	}
	for _, name := range nodes {
		f.Release(name)
	}
	f.Containers = append(f.Containers, container)
	return nil
}

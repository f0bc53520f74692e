package engine

import (
	"cmp"
	"fmt"

	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/tool"
)

// LocationMismatchError says that a node's inputs live in different locations.
type LocationMismatchError struct {
	// Wire is the one whose rows should move, and Carrier the tool that would move them.
	Wire    flow.Wire
	Carrier tool.Tool

	from, to relation.Location
}

func (e *LocationMismatchError) Error() string {
	name := func(location relation.Location) string { return cmp.Or(location.Connection, "this computer") }
	return fmt.Sprintf("one input is in %s and another in %s, and a tool works in one place. Put %s after %s.",
		name(e.from), name(e.to), e.Carrier.Spec().Title, e.Wire.From)
}

// checkLocations prefers to move the embedded engine's rows, which are usually the fewer.
func (c *compiler) checkLocations() error {
	var home relation.Location
	for _, wire := range c.node.Wires {
		home = cmp.Or(home, c.output(wire.From).Location)
	}
	for _, wire := range c.node.Wires {
		switch location := c.output(wire.From).Location; {
		case location == home:
		case location.InDB():
			return &LocationMismatchError{Wire: wire, Carrier: &tool.StreamOut{}, from: location, to: home}
		default:
			return &LocationMismatchError{Wire: wire, Carrier: &tool.StreamIn{Connection: home.Connection}, from: location, to: home}
		}
	}
	return nil
}

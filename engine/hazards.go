package engine

import (
	"fmt"
	"slices"

	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/tool"
)

// HazardError says that a write stops for a hazard of a node upstream, or of its own.
type HazardError struct {
	// Node has the setting that resolves Cause. Cause is not unwrapped, since it is not about the write's settings.
	Node  string
	Cause error
}

func (e *HazardError) Error() string {
	return fmt.Sprintf("nothing is written until this is resolved in %s: %s", e.Node, e.Cause)
}

func (c *compiler) Warn(note error) { c.warn(note) }

func (c *compiler) AddHazard(hazard tool.Hazard) {
	c.hazards[c.node.Name] = append(c.hazards[c.node.Name], hazard)
}

// checkHazards rejects a write of a table or a file that a hazard could make wrong.
func (c *compiler) checkHazards(effect *relation.Relation) error {
	write, _ := effect.Op.(*relation.Write)
	if write == nil && !relation.Is[*relation.Export](effect) || len(c.hazards) == 0 || c.session.testRun != nil && c.session.testRun.inInternalFlow {
		return nil
	}
	upstream, err := c.flow.Upstream(c.node)
	if err != nil {
		return err
	}
	var lineage relation.RequiredColumns
	if write != nil {
		lineage = relation.FindLineage(write.Source, write.UsedColumns())
	}
	for _, node := range upstream {
		if len(c.hazards[node.Name]) == 0 {
			continue
		}
		used := findUsedColumns(lineage, node.Name)
		for _, hazard := range c.hazards[node.Name] {
			stops := true
			switch usesColumn := slices.ContainsFunc(hazard.Columns, func(name string) bool { return used[name] }); hazard.Kind {
			case tool.UnreliableValues:
				stops = write != nil
			case tool.RejectedRows:
				rejected := node.Output(1)
				stops = !c.readsOutput(upstream, rejected) && (!c.readsOutput(c.flow.Nodes, rejected) || write != nil && write.RemovesMissingRows())
			case tool.ColumnMissingFromFile:
				stops = usesColumn && write.Mode != relation.Create
			case tool.ColumnMissingFromInput:
				stops = usesColumn && write.ChangesExistingRows()
			}
			if stops {
				return &HazardError{Node: node.Name, Cause: hazard.Err}
			}
		}
	}
	return nil
}

// findUsedColumns returns the names of a node's columns that are in a lineage.
func findUsedColumns(lineage relation.RequiredColumns, node string) map[string]bool {
	used := map[string]bool{}
	for r, demanded := range lineage {
		for i, column := range r.Columns {
			if r.Node == node && demanded[i] {
				used[column.Name] = true
			}
		}
	}
	return used
}

// readsOutput reports whether an output is wired to one of nodes that is enabled.
func (c *compiler) readsOutput(nodes []*flow.Node, output flow.Ref) bool {
	return slices.ContainsFunc(nodes, func(node *flow.Node) bool {
		return !c.disabled[node.Name] && slices.ContainsFunc(node.Wires, func(wire flow.Wire) bool { return wire.From == output })
	})
}

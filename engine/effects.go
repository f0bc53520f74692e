package engine

import (
	"fmt"

	"mescla/engine/files"
	"mescla/engine/relation"
)

// noteEffect rejects two effects on one thing whose result would depend on an order that no wire shows.
func (c *compiler) noteEffect(r *relation.Relation) error {
	switch op := r.Op.(type) {
	case *relation.Write:
		if op.PreviousWrite != nil && !op.Source.Reads(op.PreviousWrite) && (replaces(op) || replaces(op.PreviousWrite.Op.(*relation.Write))) {
			return fmt.Errorf("%s writes %s too, and one would undo the other. Keep one write, or wire this one after it.", op.PreviousWrite.Node, op.Target.Name)
		}
	case *relation.Export:
		for _, other := range c.effects {
			if export, is := other.Op.(*relation.Export); is && files.IsSameFile(export.Destination.Path, op.Destination.Path) {
				return fmt.Errorf("%s writes the same file. Give each its own.", other.Node)
			}
		}
	case *relation.Expect:
		c.expectations = append(c.expectations, r)
		return nil
	default:
		return nil
	}
	c.effects = append(c.effects, r)
	return nil
}

func replaces(w *relation.Write) bool {
	return w.TargetRows == nil || w.Scope == nil && (w.Mode == relation.ReplaceRows || w.Merge.Missing == relation.DeleteMissing)
}

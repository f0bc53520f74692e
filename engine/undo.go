package engine

import (
	"cmp"
	"context"
	"fmt"

	"mescla/engine/schema"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/schemacache"
)

// ValidateUndo returns why a write cannot be undone whatever has happened since, or nil.
func (o WriteResult) ValidateUndo() error {
	switch {
	case o.Commit == nil:
		return fmt.Errorf("%s made no version of a Delta table, so there is none to go back from.", o.Node)
	case o.Commit.Version == 0:
		return fmt.Errorf("%s created %s, so there is no earlier version. Drop the table if it is not wanted.", o.Node, o.Target)
	}
	return nil
}

// Undo gives a Delta table the rows and fields that it had before a write. It rejects if anything has written to it since.
func (e *Engine) Undo(ctx context.Context, flow string, write WriteResult) error {
	table, err := schema.ParseTableName(write.Target)
	if err := cmp.Or(write.ValidateUndo(), err); err != nil {
		return err
	}
	err = e.connected(ctx, write.Connection, func(_ *session, w openConnection) error {
		far, is := w.Warehouse.(*schemacache.Warehouse)
		if !is {
			return fmt.Errorf("the connection %s no longer leads to Databricks. Edit it.", write.Connection)
		}
		connected, err := far.Session(ctx)
		if err != nil {
			return err
		}
		return connected.Undo(ctx, table, *write.Commit, databricks.Tag{Flow: flow, Run: "undo"})
	})
	_ = e.Refresh(write.Connection) // a run reads the fields afresh in any case
	return err
}

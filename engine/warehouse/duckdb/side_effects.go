package duckdb

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mescla/engine/lazy"
)

// A database's macro or view can hide a call to a table function that writes a file, so DuckDB itself must reject those.

// lockSettingsSQL disables enable_logging and enable_profiling. It leaves only the settings that Mescla changes after the start.
const lockSettingsSQL = "SET allowed_configs = ['memory_limit', 'threads', 'max_vacuum_tasks', 'preserve_insertion_order', 'max_expression_depth']; " +
	"SET lock_configuration = true"

// json_execute_serialized_sql runs a statement, which may hold COPY, on a further connection. That takes the global
// expression depth, at which it can bind nothing, while the Desktop's own connection keeps DuckDB's default.
const (
	blockConnectionsSQL   = "SET SESSION max_expression_depth = 1000; SET GLOBAL max_expression_depth = 0"
	unblockConnectionsSQL = "RESET GLOBAL max_expression_depth"
)

// AllowSideEffects is for a statement that the user runs directly. Call it before the first statement.
func (d *Session) AllowSideEffects() { d.allowsSideEffects = true }

// blockFurtherConnections applies while every file is read-only. DuckDB opens connections of its own to replay a log and to checkpoint.
func (d *Session) blockFurtherConnections(ctx context.Context) error {
	if d.allowsSideEffects || slices.ContainsFunc(d.databases, func(db *Database) bool { return db.file.Writes }) {
		return nil
	}
	return d.Exec(ctx, blockConnectionsSQL)
}

var (
	lockedSetting     = lazy.Regexp(`^Cannot change configuration option "(\w+)" - the configuration has been locked`)
	blockedConnection = lazy.Regexp(`^Max expression depth limit of 0 exceeded`)
)

// explainSideEffect returns nil unless DuckDB has rejected a side effect.
func explainSideEffect(err error) error {
	message := getMessage(err)
	if setting := lockedSetting().FindStringSubmatch(message); setting != nil {
		return fmt.Errorf("a macro or view of the database changes the setting %s, which a flow may not do. Remove the call from its definition.", setting[1])
	} else if blockedConnection().MatchString(message) {
		return errors.New("a macro or view of the database runs a further statement, as json_execute_serialized_sql does, which a flow may not do. Remove the call from its definition.")
	}
	return nil
}

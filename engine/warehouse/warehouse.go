// Package warehouse is what the engine needs of a database. Its subpackages are the databases.
package warehouse

import (
	"context"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Warehouse is an open connection, for one operation.
type Warehouse interface {
	Flavor() sqltext.Flavor
	Describe(ctx context.Context, name schema.TableName) (schema.Table, error)
	// ReadDefinition completes the definition of a described table that exists. It may leave out comments unless withComments is set.
	ReadDefinition(ctx context.Context, table schema.Table, withComments bool) (schema.Definition, error)
	// Subquery returns a user's SELECT in a form that can only read, with its columns.
	// It finds those under a WITH clause, which may be empty.
	Subquery(ctx context.Context, with, sql string) (string, schema.Columns, error)
	// List returns the catalogs, a catalog's schemas, or a schema's tables, for a path of 0, 1 or 2 names.
	List(ctx context.Context, path []string) ([]string, error)
	// Query runs one statement that a user wrote.
	Query(ctx context.Context, sql string, sink schema.Sink) error
	// Select runs a query of Mescla's own, whose columns are known.
	Select(ctx context.Context, sql string, columns schema.Columns, sink schema.Sink) error
	// Exec runs a statement of Mescla's own.
	Exec(ctx context.Context, sql string) error
}

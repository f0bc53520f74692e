package duckdb

import (
	"context"
	"fmt"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// readingFunction matches the table functions that only read. Others write files, make tables or run further SQL.
var readingFunction = lazy.Regexp(`(?i)^(range|generate_series|unnest|repeat|repeat_row|json_each|json_tree|glob|sniff_csv|(read|parquet|duckdb)_\w+)$`)

// Subquery is that of warehouse.Warehouse. DuckDB's query() takes one SELECT, and no WITH that changes rows.
func (d *Session) Subquery(ctx context.Context, with, query string) (string, schema.Columns, error) {
	if err := d.checkFunctions(ctx, query); err != nil {
		return "", nil, err
	}
	columns, safe, err := d.inspect(ctx, with, "query("+duck.QuoteLiteral(query)+")")
	if err != nil {
		return "", nil, fmt.Errorf("the query must be one SELECT that only reads. The database says: %w", err)
	}
	return safe, columns, nil
}

// checkFunctions only parses, since some table functions act as soon as they are bound. The user's own macros pass.
func (d *Session) checkFunctions(ctx context.Context, query string) error {
	called, err := d.rows(ctx, "SELECT value ->> '$' FROM json_tree(json_serialize_sql("+duck.QuoteLiteral(query)+")) WHERE fullkey LIKE '%.function.function_name'")
	for _, row := range called {
		if name := row[0].Text; err == nil && !readingFunction().MatchString(name) {
			var builtIn [][]schema.Value
			if builtIn, err = d.rows(ctx, "SELECT 1 FROM duckdb_functions() WHERE internal AND function_name = lower("+duck.QuoteLiteral(name)+")"); len(builtIn) > 0 {
				return fmt.Errorf("the query calls %s, which may do more than read. Remove the call.", name)
			}
		}
	}
	return err
}

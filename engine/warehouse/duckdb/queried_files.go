package duckdb

import (
	"context"
	"path/filepath"
	"strings"
)

// ListQueriedPaths returns the paths and wildcards that a query passes as literals to a table function, or names as a table.
// It only parses, so it finds no path that an expression computes or that a view holds.
func (d *Session) ListQueriedPaths(ctx context.Context, query string) ([]string, error) {
	rows, err := d.rows(ctx, "WITH nodes AS (SELECT fullkey, key, value ->> '$' AS text FROM json_tree(json_serialize_sql("+duck.QuoteLiteral(query)+`)) WHERE type = 'VARCHAR')
SELECT call.text, argument.text FROM nodes AS call JOIN nodes AS argument ON starts_with(argument.fullkey, call.fullkey[:-14])
WHERE call.fullkey LIKE '%.function.function_name' AND argument.key IN ('value', 'text')
UNION SELECT '', text FROM nodes WHERE key = 'table_name'`)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, row := range rows {
		switch function, text := row[0].Text, row[1].Text; {
		case strings.EqualFold(function, "query"):
			nested, err := d.ListQueriedPaths(ctx, text)
			if err != nil {
				return nil, err
			}
			paths = append(paths, nested...)
		case filepath.Ext(text) != "" || strings.HasSuffix(text, "*"):
			paths = append(paths, text)
		}
	}
	return paths, nil
}

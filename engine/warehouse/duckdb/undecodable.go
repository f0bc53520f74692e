package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// undecodableType matches a type that holds one which the driver rejects or changes. It decodes JSON numbers as doubles,
// and has no name for a type that it does not know.
var undecodableType = lazy.Regexp(`\b(JSON|VARIANT|TIME_NS|TIMESTAMPTZ_NS|TIMETZ|TIME WITH TIME ZONE)([,)\[]|$)|^$`)

func isUndecodable(column schema.Column) bool {
	return column.Type.Kind == schema.Other && undecodableType().MatchString(column.Type.Native)
}

// castUndecodableColumns wraps a query so that DuckDB itself formats such columns, nested ones as JSON.
func castUndecodableColumns(query string, columns schema.Columns) string {
	if !slices.ContainsFunc(columns, isUndecodable) {
		return query
	}
	items := make([]string, len(columns))
	for i, column := range columns {
		if items[i] = "#" + strconv.Itoa(i+1); !isUndecodable(column) {
			continue
		}
		if strings.ContainsAny(column.Type.Native, "([") {
			items[i] = "to_json(" + items[i] + ")"
		}
		items[i] = duck.Cast(items[i], schema.Of(schema.String))
	}
	return "SELECT " + strings.Join(items, ", ") + " FROM (\n" + query + "\n)"
}

// queryDecodable runs a query whose columns are known or nil. Rows on their way to Databricks are declared
// in its types, so an undecodable column may show only in the result, and the query then runs again.
func (d *Session) queryDecodable(ctx context.Context, query string, columns schema.Columns) (*sql.Rows, error) {
	query = castUndecodableColumns(query, columns)
	rows, err := d.conn.QueryContext(ctx, query)
	if err != nil || columns == nil {
		return rows, err
	}
	types, err := rows.ColumnTypes()
	actual := make(schema.Columns, len(types))
	for i, t := range types {
		actual[i].Type = typeNamed(t.DatabaseTypeName())
	}
	if err == nil && !slices.ContainsFunc(actual, isUndecodable) {
		return rows, nil
	}
	if err := errors.Join(err, rows.Close()); err != nil {
		return nil, err
	}
	return d.conn.QueryContext(ctx, castUndecodableColumns(query, actual))
}

// describeUndecodable returns a user's SELECT as a subquery with its columns, if one of them is undecodable.
// Otherwise it returns the statement as it is, and no columns.
func (d *Session) describeUndecodable(ctx context.Context, statement string) (string, schema.Columns) {
	subquery := "FROM query(" + duck.QuoteLiteral(statement) + ")"
	columns, _, err := d.inspect(ctx, "", "("+subquery+")")
	if err != nil || !slices.ContainsFunc(columns, isUndecodable) { // running the statement reports its own error
		return statement, nil
	}
	return subquery, columns
}

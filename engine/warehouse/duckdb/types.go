package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

var kinds = map[string]schema.Kind{
	"BOOLEAN": schema.Boolean, "TINYINT": schema.TinyInt, "SMALLINT": schema.SmallInt, "INTEGER": schema.Int,
	"BIGINT": schema.BigInt, "FLOAT": schema.Float, "DOUBLE": schema.Double, "VARCHAR": schema.String, "BLOB": schema.Binary,
	"DATE": schema.Date, "TIMESTAMP": schema.TimestampNTZ, "TIMESTAMPTZ": schema.Timestamp, "TIMESTAMP WITH TIME ZONE": schema.Timestamp,
}

// typeNamed returns the type that DuckDB calls so.
func typeNamed(name string) schema.Type {
	if kind, known := kinds[name]; known {
		return schema.Of(kind)
	}
	if decimal, err := schema.ParseType(name); err == nil && decimal.Kind == schema.Decimal {
		return decimal
	}
	return schema.Type{Kind: schema.Other, Native: name}
}

var adoptions = map[string]schema.Type{
	"UTINYINT": schema.Of(schema.SmallInt), "USMALLINT": schema.Of(schema.Int), "UINTEGER": schema.Of(schema.BigInt),
	"UBIGINT": schema.DecimalOf(20, 0), "HUGEINT": schema.DecimalOf(schema.MaxPrecision, 0),
	"TIMESTAMP_S": schema.Of(schema.TimestampNTZ), "TIMESTAMP_MS": schema.Of(schema.TimestampNTZ), "TIMESTAMP_NS": schema.Of(schema.TimestampNTZ),
	"UUID": schema.Of(schema.String), `"NULL"`: schema.Of(schema.String),
}

// adopt returns the type that a flow sees for a column, and the SELECT item that gives it.
func adopt(name, native string) (schema.Type, string) {
	column := duck.QuoteIdentifier(name)
	as, adopted := adoptions[native]
	if strings.HasPrefix(native, "ENUM(") && strings.HasSuffix(native, ")") {
		as, adopted = schema.Of(schema.String), true
	}
	if !adopted {
		return typeNamed(native), column
	}
	value := duck.Cast(column, as)
	switch native {
	case "TIMESTAMP_NS":
		message := duck.QuoteLiteral(fmt.Sprintf("column %s has nanoseconds, and a time stamp holds microseconds: ", column))
		value = "CASE WHEN CAST(" + value + " AS TIMESTAMP_NS) <> " + column + " THEN error(concat(" + message + ", " + column + ")) ELSE " + value + " END"
	case "HUGEINT":
		message := fmt.Sprintf("column %q holds %s, and a decimal has at most 38 digits. Cast the column to VARCHAR in the query.", name, sqltext.ValuePlaceholder)
		value = "CASE WHEN " + column + " IS NOT NULL THEN coalesce(" + duck.TryCast(column, as) + ", " + duck.ValueError(message, column) + ") END"
	}
	return as, value + " AS " + column
}

// collatedColumn finds a column with a collation in CREATE TABLE as DuckDB prints it, or passes over what is in quotes.
var collatedColumn = lazy.Regexp(`[(,] ?(` + quotedName + `|[^\s"'(,]+) VARCHAR COLLATE ((?:"\w+"|[\w.])+)|` + quotedName + `|'[^']*'`)

const quotedName = `(?:"[^"]*")+`

// noteCollations takes them from a table's definition, since DuckDB lists them nowhere else.
func noteCollations(columns schema.Columns, definition string) {
	if !strings.Contains(definition, " COLLATE ") {
		return
	}
	for _, found := range collatedColumn().FindAllStringSubmatch(definition, -1) {
		if at := slices.IndexFunc(columns, func(c schema.Column) bool { return c.Name == found[1] || duck.QuoteIdentifier(c.Name) == found[1] }); at >= 0 {
			columns[at].Collation = found[2]
		}
	}
}

package duckdb

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// sequenceCall finds a call of a sequence function, or passes over what is in quotes.
var sequenceCall = lazy.Regexp(`'[^']*'|(?i:\b(nextval|currval)"?\()`)

func callsSequence(expression string) bool {
	return expression != "" && slices.ContainsFunc(sequenceCall().FindAllStringSubmatch(expression, -1), func(found []string) bool { return found[1] != "" })
}

// ReadDefinition implements warehouse.Warehouse.
func (db *Database) ReadDefinition(ctx context.Context, table schema.Table, withComments bool) (schema.Definition, error) {
	named := db.within(storedSchema(table.Name.Catalog, table.Name.Schema)) + " AND lower(table_name) = lower(" + duck.QuoteLiteral(table.Name.Table) + ")"
	// Each row has a kind, a clause, a JSON list of columns and a condition.
	var queries []string
	if table.Constrained || table.Indexed {
		queries = append(queries, "SELECT constraint_type, CASE WHEN constraint_type = 'NOT NULL' THEN constraint_column_names[1] || ' NOT NULL' ELSE constraint_text END, "+
			"CAST(to_json(constraint_column_names) AS VARCHAR), expression FROM duckdb_constraints()"+named)
	}
	if table.Indexed {
		queries = append(queries, "SELECT CASE WHEN is_unique THEN 'UNIQUE INDEX' END, 'INDEX ' || index_name, "+
			"CAST(to_json(CAST(expressions AS VARCHAR[])) AS VARCHAR), NULL FROM duckdb_indexes()"+named)
	}
	if withComments {
		queries = append(queries,
			"SELECT NULL, 'TRIGGER ' || trigger_name, '[]', NULL FROM duckdb_triggers()"+named,
			"SELECT NULL, 'COMMENT', '[]', NULL FROM duckdb_tables()"+named+" AND comment <> '' AND NOT regexp_full_match(comment, "+duck.QuoteLiteral(schema.OwnerTagPattern)+")",
			"SELECT NULL, column_name || ' COMMENT', '[]', NULL FROM duckdb_columns()"+named+" AND comment <> ''")
	}
	var definition schema.Definition
	definition.AddColumnClauses(table.Columns)
	if len(queries) == 0 {
		return definition, nil
	}
	rows, err := db.rows(ctx, strings.Join(queries, "\nUNION ALL "))
	if err != nil {
		return definition, err
	}
	for _, row := range rows {
		var columns []string
		if err := json.Unmarshal([]byte(row[2].Text), &columns); err != nil {
			return definition, err
		}
		definition.AddClause(row[1].Text)
		switch row[0].Text {
		case "NOT NULL":
			definition.NotNull = append(definition.NotNull, columns...)
		case "CHECK":
			definition.Checks = append(definition.Checks, schema.Check{Text: row[3].Text, SQL: row[3].Text, Columns: columns})
		case "PRIMARY KEY", "UNIQUE":
			definition.UniqueKeys = append(definition.UniqueKeys, columns)
		case "UNIQUE INDEX":
			if key, plain := resolveIndexColumns(table.Columns, columns); plain {
				definition.UniqueKeys = append(definition.UniqueKeys, key)
			}
		}
	}
	return definition, nil
}

// resolveIndexColumns returns the columns that an index's expressions name. It reports false if one is no plain column.
func resolveIndexColumns(columns schema.Columns, expressions []string) (key []string, plain bool) {
	for _, expression := range expressions {
		index := slices.IndexFunc(columns, func(c schema.Column) bool {
			return strings.EqualFold(c.Name, expression) || strings.EqualFold(duck.QuoteIdentifier(c.Name), expression)
		})
		if index < 0 {
			return nil, false
		}
		key = append(key, columns[index].Name)
	}
	return key, true
}

package databricks

import (
	"context"
	"slices"

	"mescla/engine/sqltext"
)

// Catalogs lists the catalogs that the user may see, in order. Like Schemas and Tables, it costs one statement.
func (s *Session) Catalogs(ctx context.Context) ([]string, error) {
	return s.names(ctx, "SHOW CATALOGS")
}

// Schemas lists a catalog's schemas.
func (s *Session) Schemas(ctx context.Context, catalog string) ([]string, error) {
	return s.names(ctx, "SHOW SCHEMAS IN "+sqltext.Databricks.QuoteIdentifier(catalog))
}

// Tables lists a schema's tables and views.
func (s *Session) Tables(ctx context.Context, catalog, schemaName string) ([]string, error) {
	return s.names(ctx, "SHOW TABLES IN "+sqltext.Databricks.QuoteQualifiedName(catalog, schemaName))
}

func (s *Session) names(ctx context.Context, statement string) ([]string, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	rows, err := s.report(ctx, statement)
	if err != nil {
		return nil, err
	}
	var names []string
	column := max(rows.Columns.Index("tableName"), 0)
	for _, row := range rows.Values {
		if cell(rows.Columns, row, "isTemporary") != "true" {
			names = append(names, row[column].Text)
		}
	}
	slices.Sort(names)
	return names, nil
}

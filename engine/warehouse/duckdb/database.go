package duckdb

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse"
)

// The names that a table has when its own leaves them out.
const (
	defaultCatalog = "main"
	defaultSchema  = "default"
	duckDBSchema   = "main" // what the file calls the default schema
)

// Database is an attached DuckDB file. It implements warehouse.Warehouse.
//
// The file has schemas but no catalogs, so the schema of catalog.schema.table is named
// "catalog.schema". Those of the default catalog keep their plain names.
type Database struct {
	*Session
	file     File
	alias    string
	attached bool
}

// Flavor implements warehouse.Warehouse.
func (*Database) Flavor() sqltext.Flavor { return duck }

// Qualified fills in the catalog and the schema that a name leaves out.
func Qualified(name schema.TableName) schema.TableName {
	return name.Within(defaultCatalog, defaultSchema)
}

func storedSchema(catalog, name string) string {
	switch {
	case catalog != "" && !strings.EqualFold(catalog, defaultCatalog):
		return catalog + "." + name
	case name == "" || strings.EqualFold(name, defaultSchema):
		return duckDBSchema
	}
	return name
}

// within picks this file's rows of a catalog function, and those of one schema.
func (db *Database) within(stored string) string {
	return " WHERE database_name = " + duck.QuoteLiteral(db.alias) + " AND lower(schema_name) = lower(" + duck.QuoteLiteral(stored) + ")"
}

// Describe implements warehouse.Warehouse.
func (db *Database) Describe(ctx context.Context, name schema.TableName) (schema.Table, error) {
	stored := storedSchema(name.Catalog, name.Schema)
	table := schema.Table{Name: name, SQL: duck.QuoteQualifiedName(db.alias, stored, name.Table)}
	if stored != duckDBSchema {
		table.SchemaSQL = duck.QuoteQualifiedName(db.alias, stored)
	}
	var err error
	if table.Compressible, err = db.compressible(ctx); err != nil {
		return table, err
	}
	named := db.within(stored) + " AND lower(table_name) = lower(" + duck.QuoteLiteral(name.Table) + ")"
	found, err := db.rows(ctx, "SELECT index_count, sql, estimated_size, (SELECT min(trigger_name) FROM duckdb_triggers()"+named+
		") FROM duckdb_tables()"+named)
	if err != nil {
		return table, err
	}
	// duckdb_columns() first makes all of DuckDB's own views, which takes longer than a small merge.
	query := "SELECT column_name, data_type, column_default, is_generated FROM duckdb_columns()" + named + " ORDER BY column_index"
	if len(found) > 0 && !strings.Contains(strings.ToUpper(found[0][1].Text), "GENERATED") {
		query = `SELECT column_name, column_type, "default", false FROM (DESCRIBE ` + table.SQL + ")"
	}
	rows, err := db.rows(ctx, query)
	if err != nil || len(rows) == 0 {
		return table, err
	}
	for _, row := range rows {
		table.Columns = append(table.Columns, schema.Column{
			Name: row[0].Text, Type: typeNamed(row[1].Text), Default: row[2].Text, Generated: row[3].Text == "true",
			OpaqueDefault: callsSequence(row[2].Text),
		})
	}
	table.Exists, table.IsView, table.Indexed, table.Kind = true, len(found) == 0, len(found) > 0 && found[0][0].Text != "0", "a table"
	if table.IsView {
		table.Kind, table.MergeUnsupportedReason = "a view", "it is a view. Name a table."
		return table, nil
	}
	noteCollations(table.Columns, found[0][1].Text)
	table.Constrained = strings.Contains(found[0][1].Text, " NOT NULL") || strings.Contains(found[0][1].Text, "CHECK(")
	if trigger := found[0][3]; !trigger.Null { // an update by INSERT and DELETE would fire the wrong ones
		table.MergeUnsupportedReason = fmt.Sprintf("it has the trigger %q, and DuckDB does not merge into a table with triggers.", trigger.Text)
	}
	table.StoredRows, err = strconv.ParseInt(found[0][2].Text, 10, 64)
	return table, err
}

// compressible reports whether the file's format has Zstandard. One that is yet to be made will.
func (db *Database) compressible(ctx context.Context) (bool, error) {
	old, err := db.rows(ctx, "SELECT 1 FROM duckdb_databases() WHERE database_name = "+duck.QuoteLiteral(db.alias)+
		` AND regexp_matches(tags['storage_version'], '^v(0|1\.[01])\.')`)
	return len(old) == 0, err
}

// List implements warehouse.Warehouse.
func (db *Database) List(ctx context.Context, path []string) ([]string, error) {
	var names []string
	if len(path) == 2 {
		within := db.within(storedSchema(path[0], path[1]))
		rows, err := db.rows(ctx, "SELECT table_name FROM duckdb_tables()"+within+" UNION SELECT view_name FROM duckdb_views()"+within+" ORDER BY 1")
		for _, row := range rows {
			names = append(names, row[0].Text)
		}
		return names, err
	}
	schemas, err := db.schemas(ctx)
	for _, stored := range schemas {
		catalog, name, encoded := strings.Cut(stored, ".")
		if !encoded {
			catalog, name = defaultCatalog, stored
		}
		switch {
		case len(path) == 0:
			names = append(names, catalog)
		case strings.EqualFold(catalog, path[0]) && stored == duckDBSchema:
			names = append(names, defaultSchema)
		case strings.EqualFold(catalog, path[0]):
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (db *Database) schemas(ctx context.Context) ([]string, error) {
	rows, err := db.rows(ctx, "SELECT schema_name FROM duckdb_schemas() WHERE database_name = "+duck.QuoteLiteral(db.alias))
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row[0].Text
	}
	return names, err
}

// use makes this the file that a user's plain table names refer to.
func (db *Database) use(ctx context.Context) error {
	if db.using == db {
		return nil
	}
	db.using = db
	return db.Session.Exec(ctx, "USE "+duck.QuoteIdentifier(db.alias))
}

// Exec implements warehouse.Warehouse.
func (db *Database) Exec(ctx context.Context, statement string) error {
	if err := db.use(ctx); err != nil {
		return err
	}
	return db.Session.Exec(ctx, statement)
}

// Affect runs an INSERT or a DELETE, and returns the number of its rows.
func (db *Database) Affect(ctx context.Context, statement string) (int64, error) {
	var count schema.Rows
	if err := db.Select(ctx, statement, nil, &count); err != nil {
		return 0, err
	}
	return strconv.ParseInt(count.Values[0][0].Text, 10, 64)
}

// Select implements warehouse.Warehouse.
func (db *Database) Select(ctx context.Context, query string, columns schema.Columns, sink schema.Sink) error {
	if err := db.use(ctx); err != nil {
		return err
	}
	return db.Session.Select(ctx, query, columns, sink)
}

// Subquery implements warehouse.Warehouse.
func (db *Database) Subquery(ctx context.Context, with, query string) (string, schema.Columns, error) {
	query, err := db.localize(ctx, query)
	if err != nil {
		return "", nil, err
	}
	return db.Session.Subquery(ctx, with, query)
}

// ErrReadOnly says that a statement needs its database attached for writing.
var ErrReadOnly = errors.New("the database is open for reading only")

// Query implements warehouse.Warehouse.
func (db *Database) Query(ctx context.Context, statement string, sink schema.Sink) error {
	statement, err := db.localize(ctx, statement)
	if err != nil {
		return err
	}
	kind, err := db.statementKind(statement)
	if err != nil {
		return err
	}
	if !db.file.Writes && kind != duckdb.STATEMENT_TYPE_SELECT {
		return ErrReadOnly
	}
	var columns schema.Columns
	if kind == duckdb.STATEMENT_TYPE_SELECT {
		statement, columns = db.describeUndecodable(ctx, statement)
	}
	err = db.Select(ctx, statement, columns, sink)
	if !db.file.Writes && warehouse.HasMessagePrefix(err, "Cannot execute statement of type ") {
		return ErrReadOnly
	}
	return err
}

// statementKind rejects several statements, all of which the driver would run.
func (db *Database) statementKind(statement string) (kind duckdb.StmtType, err error) {
	err = db.conn.Raw(func(conn any) error {
		prepared, err := conn.(driver.Conn).Prepare(statement)
		// The driver's own errors quote no SQL.
		if err != nil && getMessage(err) == "" && strings.Contains(err.Error(), "multi-statement") {
			return errors.New("give one statement at a time.")
		} else if err != nil {
			return err
		}
		kind, err = prepared.(*duckdb.Stmt).StatementType()
		return errors.Join(err, prepared.Close())
	})
	return kind, err
}

// rowGroup is how many rows DuckDB stores together. One task of its vacuum frees one group, by merging up to four.
const rowGroup = 122_880

// WorthCompacting reports whether a write to a table calls for Compact, which counts the table's rows.
// After small updates of a large table, that waits until they have filled a row group.
func WorthCompacting(before schema.Table, inserted, updated, deleted int64) bool {
	group := before.StoredRows / rowGroup
	return deleted > 0 || updated > 0 && (group < 8 || (before.StoredRows+inserted+updated)/rowGroup > group)
}

// Compact reclaims the space of a table's deleted rows, as far as they are over a quarter of those stored.
// Reclaiming all at once would need room in the file for a second copy of the table.
func (db *Database) Compact(ctx context.Context, table schema.Table) error {
	rows, err := db.rows(ctx, "SELECT estimated_size, (SELECT count(*) FROM "+table.SQL+") FROM duckdb_tables()"+
		db.within(storedSchema(table.Name.Catalog, table.Name.Schema))+" AND lower(table_name) = lower("+duck.QuoteLiteral(table.Name.Table)+")")
	if err != nil || len(rows) == 0 {
		return err
	}
	stored, storedErr := strconv.ParseInt(rows[0][0].Text, 10, 64)
	live, liveErr := strconv.ParseInt(rows[0][1].Text, 10, 64)
	excess := stored - live*4/3
	if err := cmp.Or(storedErr, liveErr); err != nil || excess <= 0 {
		return err
	}
	return db.Exec(ctx, "SET max_vacuum_tasks = "+strconv.FormatInt(excess/rowGroup+1, 10)+"; CHECKPOINT "+duck.QuoteIdentifier(db.alias)+"; SET max_vacuum_tasks = 0")
}

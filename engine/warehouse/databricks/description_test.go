package databricks_test

import (
	"slices"
	"testing"

	"mescla/engine/schema"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/databricks/databrickstest"
)

func TestDescribe(t *testing.T) {
	w := databrickstest.Open(t)
	w.Exec(t,
		"CREATE TABLE orders (id INT NOT NULL, `unit price` DECIMAL(10,2) DEFAULT 1.5 COMMENT 'x', `# a``b` VARCHAR(5), Type ARRAY<INT>, at TIMESTAMP_NTZ, region STRING DEFAULT 'it\\'s') "+
			"PARTITIONED BY (region) TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.feature.allowColumnDefaults' = 'supported')",
		"CREATE VIEW recent AS SELECT id FROM orders", "CREATE VIEW collated AS SELECT 'a' COLLATE UTF8_LCASE AS name",
	)
	describe := func(name schema.TableName) schema.Table {
		table, err := w.Session.Describe(t.Context(), name)
		must(t, err)
		return table
	}
	named := func(table string) schema.TableName {
		return schema.TableName{Catalog: w.Catalog, Schema: w.Schema, Table: table}
	}
	id := schema.Column{Name: "id", Type: schema.Of(schema.Int)}
	equal(t, describe(schema.TableName{Table: "orders"}), schema.Table{Name: named("orders"), Exists: true, Kind: "a Delta table", Columns: schema.Columns{
		id,
		{Name: "unit price", Type: schema.DecimalOf(10, 2), Default: "1.5"},
		{Name: "# a`b", Type: schema.Of(schema.String)},
		{Name: "Type", Type: schema.Type{Kind: schema.Other, Native: "array<int>"}},
		{Name: "at", Type: schema.Of(schema.TimestampNTZ)},
		{Name: "region", Type: schema.Of(schema.String), Default: `'it\'s'`},
	}, Definition: schema.Definition{Clauses: []string{"unit price COMMENT", "PARTITIONED BY"}}})
	equal(t, describe(named("recent")), schema.Table{
		Name: named("recent"), Exists: true, IsView: true, Kind: "a view", Columns: schema.Columns{id}, MergeUnsupportedReason: "it is a view, not a Delta table",
	})
	equal(t, describe(named("collated")).Columns, schema.Columns{{Name: "name", Type: schema.Of(schema.String), Collation: "UTF8_LCASE"}})
	equal(t, describe(schema.TableName{Table: "absent"}), schema.Table{Name: named("absent")})
	equal(t, describe(schema.TableName{Schema: "mescla_absent", Table: "t"}).Exists, false)

	tables, err := w.Session.Tables(t.Context(), w.Catalog, w.Schema)
	must(t, err)
	equal(t, tables, []string{"collated", "orders", "recent"})
	schemas, err := w.Session.Schemas(t.Context(), w.Catalog)
	must(t, err)
	equal(t, slices.Contains(schemas, w.Schema), true)
	catalogs, err := w.Session.Catalogs(t.Context())
	must(t, err)
	equal(t, slices.Contains(catalogs, w.Catalog), true)
}

func TestDescribeNamesMergeObstacles(t *testing.T) {
	w := databrickstest.Open(t)
	gateway := w.Gateway(t)
	w.Exec(t, "CREATE TABLE plain (id INT)", "CREATE TABLE files (id INT) USING parquet")
	for name, obstacle := range map[schema.TableName]string{
		{Table: "plain"}: "",
		{Table: "files"}: "it is a table in the parquet format, not a Delta table",
		{Catalog: "hive_metastore", Schema: w.Schema, Table: "plain"}: "it is in hive_metastore, not in Unity Catalog",
	} {
		before := len(gateway.Statements())
		table, err := w.Session.Describe(t.Context(), name)
		must(t, err)
		equal(t, table.MergeUnsupportedReason, obstacle)
		equal(t, len(gateway.Statements())-before, 1)
	}
	gateway.Inject(fault{Kind: databrickstest.Denied})
	_, err := w.Session.Describe(t.Context(), schema.TableName{Table: "plain"})
	wantError(t, err, databricks.ErrPermission, "Ask the object's owner")
}

func TestDescribeAsksForTheDefaultsOnce(t *testing.T) {
	w := databrickstest.Open(t)
	gateway, connection := w.Gateway(t), w.Connection
	connection.Address = databricks.Address{Host: connection.Address.Host, Path: connection.Address.Path}
	session, err := connection.Open(t.Context())
	must(t, err)
	defer session.Close()
	for range 2 {
		table, err := session.Describe(t.Context(), schema.TableName{Table: "mescla_absent"})
		must(t, err)
		equal(t, table.Name, schema.TableName{Catalog: "main", Schema: "default", Table: "mescla_absent"})
	}
	equal(t, gateway.Count("current_catalog"), 1)
}

package dialect_test

import (
	"mescla/engine/flow"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/tool"
)

func newColumn(name, typeName string) schema.Column {
	t, _ := schema.ParseType(typeName)
	return schema.Column{Name: name, Type: t}
}

var orderColumns = schema.Columns{newColumn("id", "int"), newColumn("customer", "string"), newColumn("amount", "decimal(10,2)"), newColumn("placed", "timestamp_ntz")}

// fakeTables are the tables that exist. Writing orders to converted changes each column's type.
var fakeTables = map[string]schema.Table{
	"orders":    {Columns: orderColumns},
	"customers": {Columns: schema.Columns{newColumn("customer", "string"), newColumn("id", "bigint"), newColumn("amount", "double")}},
	"target":    {Columns: orderColumns},
	"converted": {Columns: schema.Columns{newColumn("id", "string"), newColumn("customer", "double"), newColumn("amount", "int"), newColumn("placed", "timestamp")}},
	"constrained": {Columns: orderColumns, Indexed: true, Definition: schema.Definition{
		NotNull: []string{"amount"}, MaxLengths: []schema.MaxLength{{Column: "customer", Characters: 8}}, UniqueKeys: [][]string{{"id"}, {"customer", "placed"}},
		Checks: []schema.Check{{SQL: "amount > 0", Columns: []string{"amount"}}}, Clauses: []string{"PRIMARY KEY(id)"},
	}},
}

// A fakeEnv builds tools against fakeTables, with no database. It lacks the methods for files and data objects.
type fakeEnv struct {
	tool.Env
	flow    *flow.Flow
	flavor  sqltext.Flavor
	node    *flow.Node
	outputs map[flow.Ref]*relation.Relation
}

func (e *fakeEnv) Node() string                         { return e.node.Name }
func (e *fakeEnv) Input(port string) *relation.Relation { return e.Tables(port)[0].Rows }
func (*fakeEnv) AddHazard(tool.Hazard)                  {}
func (*fakeEnv) InTransform() bool                      { return false }

func (e *fakeEnv) Tables(port string) (tables []relation.Named) {
	for _, source := range e.node.Sources(port) {
		tables = append(tables, relation.Named{Name: source.Node, Rows: e.outputs[source]})
	}
	return tables
}

func (e *fakeEnv) Scope(columns schema.Columns) formula.Scope {
	return formula.Scope{Columns: columns, Zone: e.flow.TimeZone, Now: fixedNow}
}

func (e *fakeEnv) Connect(connection string) (relation.Location, error) {
	return relation.Location{Connection: connection, Flavor: e.flavor}, nil
}

func (e *fakeEnv) Table(_ relation.Location, name schema.TableName) (schema.Table, error) {
	table, exists := fakeTables[name.Table]
	table.Name, table.SQL, table.Exists = name, e.flavor.QuoteQualifiedName("main", "sales", name.Table), exists
	return table, nil
}

func (*fakeEnv) Definition(_ relation.Location, table schema.Table, _ bool) (schema.Definition, error) {
	return table.Definition, nil
}

func (*fakeEnv) Query(_ relation.Location, sql string, _ []relation.Named) (string, schema.Columns, error) {
	return sql, orderColumns, nil
}

func (*fakeEnv) EarlierWrite(relation.Location, schema.Table) *relation.Relation { return nil }

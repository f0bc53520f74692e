package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/flow"
	"mescla/engine/formula"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/tool"
	"mescla/engine/warehouse"
	"mescla/engine/warehouse/duckdb"
	"mescla/engine/warehouse/schemacache"
)

// Fixture is a table, or a node, that a local test needs rows for.
type Fixture struct {
	// Key names it among a flow's stand-ins, and a test's given tables.
	Key string
	// Node is the first that needs it. Table is empty if the rows are the node's own.
	Node, Connection, Table string
	// Source says what stands in. It is empty if nothing does.
	Source string
	// Snapshot says that the rows came from the warehouse.
	Snapshot bool
	// Merge is a node that merges into the table, if there is one.
	Merge string
	// Columns are the real ones, if they are known.
	Columns schema.Columns

	// identity names its snapshot.
	identity string
}

// ErrNoFixture is the cause of a local test's problem with a table or a node that nothing stands in for.
var ErrNoFixture = errors.New("has no stand-in")

func (s Fixture) lack() error {
	what := "the table " + s.Table
	if s.Table == "" {
		what = "its SQL is the warehouse's own, and it"
	}
	return fmt.Errorf("%s %w. Give %q a file or typed rows, or pull a snapshot.", what, ErrNoFixture, s.Key)
}

// A tableCopy is a table of a scratch database, which may not exist yet.
type tableCopy struct {
	Fixture
	name   schema.TableName
	actual schema.Table
	// sql names the copy in a statement, once it has been described.
	sql string
	// askers are the nodes that have named it.
	askers []*flow.Node
	// path is that of the output file whose rows it holds, if it is one's.
	path string
	err  error
}

// A fixtureView is a scratch database as one node sees it. It fills a table when that is first named.
type fixtureView struct {
	openConnection
	testRun *testRun
	node    *flow.Node
}

var _ warehouse.Warehouse = fixtureView{}

func (v fixtureView) Describe(ctx context.Context, name schema.TableName) (schema.Table, error) {
	t := v.testRun
	copied := t.copyOf(ctx, v.openConnection, v.node, name)
	if copied.err != nil {
		return schema.Table{}, copied.err
	}
	table, err := v.openConnection.Describe(ctx, copied.name)
	copied.sql = table.SQL
	if table.Name = cmp.Or(copied.actual.Name, copied.name); table.Exists && copied.actual.Exists {
		table.IsView, table.MergeUnsupportedReason = copied.actual.IsView, copied.actual.MergeUnsupportedReason
		connection, _ := t.Connection(v.connection.Name)
		for i, column := range copied.actual.Columns {
			table.Columns[i].Generated, table.Columns[i].Identity = column.Generated, column.Identity
			table.Columns[i].OpaqueDefault = column.OpaqueDefault || column.Default != "" && table.Columns[i].Default == ""
			table.Columns[i].Collation = connection.embeddedCollation(column.Collation)
		}
	}
	return table, err
}

// ReadDefinition gives a copy the definition of the real table. A CHECK of another engine is translated, or left out with a notice.
func (v fixtureView) ReadDefinition(_ context.Context, table schema.Table, _ bool) (schema.Definition, error) {
	t := v.testRun
	copied := t.tables[slices.IndexFunc(t.tables, func(c *tableCopy) bool { return c.sql == table.SQL })]
	definition := copied.actual.Definition
	if connection, _ := t.Connection(v.connection.Name); connection.isFile() {
		return definition, nil
	}
	definition.Checks = nil
	for _, check := range copied.actual.Definition.Checks {
		condition, err := formula.CompileCondition(check.SQL, formula.Scope{Columns: table.Columns, Now: t.now})
		if err == nil {
			check.SQL, err = condition.SQL(sqltext.DuckDB, sqltext.DuckDB.QuoteIdentifier)
		}
		if err != nil {
			t.config.Notify(fmt.Sprintf("CHECK %s of %s cannot be evaluated in a local test. A plan checks it.", check.Text, copied.Table))
			continue
		}
		definition.Checks = append(definition.Checks, check)
	}
	return definition, nil
}

// embeddedCollation returns what the embedded engine has for a connection's collation, if anything.
func (c Connection) embeddedCollation(collation string) string {
	if c.isFile() {
		return collation
	} else if strings.HasSuffix(strings.ToUpper(collation), "UTF8_LCASE") {
		return "nocase"
	}
	return ""
}

// Subquery runs a user's SQL only if it was written for DuckDB, since another engine's could give other rows here.
func (v fixtureView) Subquery(ctx context.Context, with, sql string) (string, schema.Columns, error) {
	t := v.testRun
	at := slices.IndexFunc(t.tables, func(c *tableCopy) bool { return c.Table == "" && c.Node == v.node.Name })
	if at < 0 {
		copied := &tableCopy{name: schema.TableName{Table: t.freshName()}, askers: []*flow.Node{v.node}}
		copied.Fixture = Fixture{Key: t.flow.NodeKey(v.node.Name), Node: v.node.Name, Connection: v.connection.Name, identity: ownSQL(v.node)}
		at, t.tables = len(t.tables), append(t.tables, copied)
		copied.err = t.fill(ctx, v.openConnection, copied, slices.IndexFunc(t.given, func(table flow.Table) bool { return t.flow.KeyedNode(table.Key) == v.node }))
	}
	copied := t.tables[at]
	if actual, _ := t.Connection(v.connection.Name); copied.Source == "" && actual.isFile() {
		for _, table := range t.given {
			if name, names := t.keyedTable(table.Key, actual.Name); names && strings.Contains(strings.ToLower(sql), strings.ToLower(name.Table)) {
				if copied.err = t.copyOf(ctx, v.openConnection, v.node, name).err; copied.err != nil {
					return "", nil, copied.err
				}
			}
		}
		return v.openConnection.Subquery(ctx, with, sql)
	} else if copied.Source == "" {
		return "", nil, copied.lack()
	}
	table, err := v.openConnection.Describe(ctx, copied.name)
	return "SELECT * FROM " + table.SQL, table.Columns, cmp.Or(copied.err, err)
}

// ownSQL returns the SQL that a node holds, if it holds any.
func ownSQL(node *flow.Node) string {
	for _, text := range tool.Texts(node.Tool) {
		if text.Edit == tool.SQLText && strings.TrimSpace(*text.Value) != "" {
			return *text.Value
		}
	}
	return ""
}

func (c Connection) isFile() bool {
	_, is := c.File()
	return is
}

// qualified fills in a connection's default catalog and schema, as far as they are known without asking.
func (t *testRun) qualified(connection string, name schema.TableName) schema.TableName {
	actual, _ := t.Connection(connection)
	address, _ := actual.Address()
	return duckdb.Qualified(name.Within(address.Catalog, address.Schema))
}

func sameTable(a, b schema.TableName) bool { return strings.EqualFold(a.String(), b.String()) }

// keyedTable returns the table of a connection that a key names: TABLE, or CONNECTION:TABLE.
func (t *testRun) keyedTable(key, connection string) (schema.TableName, bool) {
	text, _ := t.flow.Values().Table(key)
	if prefix, rest, found := strings.Cut(text, ":"); found && connectionName().MatchString(prefix) {
		if text = rest; !strings.EqualFold(prefix, connection) {
			return schema.TableName{}, false
		}
	}
	name, err := schema.ParseTableName(text)
	return name, err == nil && t.flow.KeyedNode(key) == nil
}

// isKey reports whether a key names a table, by its name or by a node that only reads it.
func (t *testRun) isKey(key string, copied *tableCopy) bool {
	if node := t.flow.KeyedNode(key); node != nil && copied.Table != "" && slices.Contains(copied.askers, node) {
		return ownSQL(node) == ""
	} else if node != nil {
		// A data object's table is named by no setting, and its node may be named after it.
		return copied.Table == "" && node.Name == copied.Node
	}
	name, names := t.keyedTable(key, copied.Connection)
	return names && copied.Table != "" && sameTable(t.qualified(copied.Connection, name), copied.name)
}

// copyOf returns a table's scratch copy, which it fills the first time.
func (t *testRun) copyOf(ctx context.Context, db openConnection, node *flow.Node, declaredName schema.TableName) *tableCopy {
	connection := db.connection.Name
	name := t.qualified(connection, declaredName)
	if at := slices.IndexFunc(t.tables, func(c *tableCopy) bool { return c.Connection == connection && sameTable(c.name, name) }); at >= 0 {
		t.tables[at].askers = append(t.tables[at].askers, node)
		return t.tables[at]
	}
	copied := &tableCopy{name: name, askers: []*flow.Node{node}, actual: t.realTable(ctx, connection, declaredName, !needsTable(node))}
	copied.Fixture = Fixture{
		Key: parameter.Escape(declaredName.String()), Node: node.Name, Connection: connection, Table: declaredName.String(),
		Columns: copied.actual.Columns, identity: strings.ToLower(name.String()),
	}
	t.tables = append(t.tables, copied)
	given := -1
	for i, table := range t.given {
		if t.isKey(table.Key, copied) && (given < 0 || strings.Contains(table.Key, ":")) {
			given = i
		}
	}
	copied.err = t.fill(ctx, db, copied, given)
	return copied
}

// realTable returns what is known of a table without the network: what Databricks has said before, or a DuckDB file's own schema.
func (t *testRun) realTable(ctx context.Context, connection string, name schema.TableName, withComments bool) (table schema.Table) {
	actual, _ := t.Connection(connection)
	if far, is := t.Databricks(actual); is {
		cached := schemacache.New(far, t.memory, schemacache.Offline)
		table, _ = cached.Describe(ctx, name)
		table.Definition, _ = cached.ReadDefinition(ctx, table, withComments)
	} else if path, is := actual.File(); is {
		table, _ = t.desktop.Peek(ctx, duckdb.File{Connection: actual.Name + " itself", Path: path}, name, withComments)
	}
	return table
}

// fill loads the given table at a position or, if that is -1, a snapshot if there is one.
func (t *testRun) fill(ctx context.Context, db openConnection, copied *tableCopy, given int) error {
	var table flow.Table
	if given >= 0 {
		table = t.given[given]
		if other, used := t.used[table.Key]; used {
			copied.Source = sourceOf(table)
			return fmt.Errorf("%s names a table in both %s and %s. Put the connection first, as in %[2]s:%[1]s.", table.Key, other, copied.Connection)
		}
		t.used[table.Key], copied.Key, copied.Source = copied.Connection, table.Key, sourceOf(table)
	} else if snapshot, found := t.snapshotOf(copied.Fixture); found && t.snapshots {
		table.Path, copied.Source, copied.Snapshot = parameter.Escape(snapshot.path), snapshot.String(), true
	} else {
		return nil
	}
	if err := t.load(ctx, db, copied.name, table, t.columnsOf(copied)); err != nil {
		return fmt.Errorf("the stand-in for %s: %w", copied.Key, err)
	}
	return t.setDefaults(ctx, db, copied)
}

// needsTable reports whether a node cannot work unless the table that it names exists.
func needsTable(node *flow.Node) bool {
	write, is := node.Tool.(*tool.Write)
	return len(node.Wires) == 0 && ownSQL(node) == "" || is && !write.Hides("merge")
}

// discoverRemainingFixtures names the tables and the SQL of the nodes that a problem upstream has kept from being built.
func (t *testRun) discoverRemainingFixtures(ctx context.Context, c *compiled) {
	nodes, _ := t.flow.Sorted()
	connections, disabled := map[string]string{}, t.flow.Disabled()
	for _, copied := range t.tables {
		connections[copied.Node] = copied.Connection
	}
	for _, node := range nodes {
		own := &flow.Flow{Nodes: []*flow.Node{node}, Computed: t.flow.Computed}
		if named := own.Connections(); len(named) > 0 {
			connections[node.Name] = named[0]
		} else if len(node.Wires) > 0 && t.flow.PortLocation(node.Output(0)) == tool.WarehouseRows {
			connections[node.Name] = connections[node.Wires[0].From.Node]
		}
		if c.outputs[node.Name] != nil || disabled[node.Name] || connections[node.Name] == "" || len(c.among(c.problems, own.Nodes)) > 0 {
			continue
		}
		view, err := t.openFor(ctx, node, relation.Location{Connection: connections[node.Name]})
		if err != nil {
			continue
		}
		if actual, _ := t.Connection(connections[node.Name]); ownSQL(node) != "" && !actual.isFile() && t.flow.Transform == flow.Plain {
			_, _, _ = view.Subquery(ctx, "", "") // what it lacks is noted
		} else if write, is := node.Tool.(*tool.Write); is && !write.Hides("table") {
			text, _ := t.flow.Values().Table(write.Table)
			if name, err := schema.ParseTableName(text); err == nil {
				_, _ = view.Describe(ctx, name)
			}
		}
	}
}

// listing leaves out the tables that the flow makes itself, and SQL that runs here as it is.
func (t *testRun) listing(c *compiled) []Fixture {
	list := t.StandIns
	for _, copied := range t.tables {
		if copied.Source == "" && copied.Table != "" && slices.ContainsFunc(t.tables, func(other *tableCopy) bool { return other != copied && strings.EqualFold(other.Table, copied.Table) }) {
			copied.Key = copied.Connection + ":" + parameter.Escape(copied.Table)
		}
		for _, node := range copied.askers {
			if merges(node) && copied.Merge == "" {
				copied.Merge = node.Name
			}
		}
		if first := copied.askers[0]; copied.Source != "" || copied.err == nil && c.outputs[first.Name] == nil && (copied.Table == "" || needsTable(first)) {
			list = append(list, copied.Fixture)
		}
	}
	return list
}

func sourceOf(table flow.Table) string {
	return cmp.Or(table.Path, schema.Count(int64(len(table.Rows)), "typed row"))
}

package schemacache

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/codec"
	"mescla/engine/warehouse/databricks"
)

// Policy is how far saved answers are believed.
type Policy uint8

// The degrees of trust. Whichever holds, one Warehouse asks each question at most once.
const (
	Saved   Policy = iota // any saved answer will do
	Recent                // only one from the last minute
	Fresh                 // none
	Offline               // any saved answer will do, and the warehouse is never asked
)

var errOffline = errors.New("the warehouse has not been asked yet.")

// Warehouse is a connection, for one operation. It implements warehouse.Warehouse.
type Warehouse struct {
	*link
	trust Policy
}

type link struct {
	connection databricks.Connection
	memory     *Cache
	session    *databricks.Session
	failure    error           // of connecting
	asked      map[entry]reply // so that two compiles see one schema
}

type reply struct {
	answer any
	err    error
}

// New returns a warehouse that has not connected yet. It must be closed.
func New(connection databricks.Connection, memory *Cache, trust Policy) *Warehouse {
	return &Warehouse{&link{connection: connection, memory: memory, asked: map[entry]reply{}}, trust}
}

// Offline returns a view of the warehouse that answers only from memory.
func (w *Warehouse) Offline() *Warehouse { return &Warehouse{w.link, Offline} }

// Address is the connection's own address.
func (w *Warehouse) Address() databricks.Address { return w.connection.Address }

// Session connects, once.
func (w *Warehouse) Session(ctx context.Context) (*databricks.Session, error) {
	if w.session != nil || w.failure != nil {
		return w.session, w.failure
	}
	session, err := w.connection.Open(ctx)
	if w.session = session; ctx.Err() == nil {
		w.failure = err
		w.memory.noteOutage(w.connection, err)
	}
	return session, err
}

// Close ends the session. One that cannot be ended expires, and that is no failure of the operation.
func (w *Warehouse) Close() {
	if w.session != nil {
		_ = w.session.Close()
	}
}

// lookUp answers a question from memory if the trust allows, and else asks it.
func lookUp[T any](ctx context.Context, w *Warehouse, question string, ask func(*databricks.Session) (T, error)) (answer T, err error) {
	e := w.memory.entry(w.connection, question)
	if earlier, known := w.asked[e]; known {
		return earlier.answer.(T), earlier.err
	}
	saved, found := load[T](e)
	switch {
	case found && w.trust != Fresh && (w.trust != Recent || time.Since(saved.At) < time.Minute):
		return saved.Answer, nil
	case w.trust == Offline:
		return answer, errOffline
	case w.trust == Saved:
		if err := w.memory.recentOutage(w.connection); err != nil {
			return answer, err
		}
	}
	session, err := w.Session(ctx)
	if err != nil {
		return answer, err
	}
	if answer, err = ask(session); err == nil {
		save(e, answer)
	}
	w.asked[e] = reply{answer, err}
	return answer, err
}

// Flavor implements warehouse.Warehouse.
func (*Warehouse) Flavor() sqltext.Flavor { return sqltext.Databricks }

// Describe implements warehouse.Warehouse.
func (w *Warehouse) Describe(ctx context.Context, name schema.TableName) (schema.Table, error) {
	name, err := w.qualify(ctx, name)
	if err != nil {
		return schema.Table{}, err
	}
	return lookUp(ctx, w, aboutTable(name), func(session *databricks.Session) (schema.Table, error) {
		table, err := session.Describe(ctx, name)
		table.SQL = sqltext.Databricks.QuoteQualifiedName(table.Name.Parts()...)
		return table, cmp.Or(err, completeTypes(ctx, session, table.SQL, table.Columns))
	})
}

// ReadDefinition implements warehouse.Warehouse. Only an operation that needs fresh answers fails for want of one.
func (w *Warehouse) ReadDefinition(ctx context.Context, table schema.Table, _ bool) (schema.Definition, error) {
	definition, err := lookUp(ctx, w, aboutDefinition(table.Name), func(session *databricks.Session) (schema.Definition, error) {
		return session.ReadDefinition(ctx, table)
	})
	if err != nil && w.trust != Fresh {
		return table.Definition, ctx.Err()
	}
	return definition, err
}

func aboutDefinition(name schema.TableName) string { return "definition of " + aboutTable(name) }

func aboutTable(name schema.TableName) string { return "table " + strings.ToLower(name.String()) }

// qualify fills in the default catalog and schema, so that a table is remembered under one name.
func (w *Warehouse) qualify(ctx context.Context, name schema.TableName) (schema.TableName, error) {
	address := w.Address()
	if name = name.Within(address.Catalog, address.Schema); name.Catalog != "" && name.Schema != "" {
		return name, nil
	}
	defaults, err := lookUp(ctx, w, "defaults", func(session *databricks.Session) (schema.TableName, error) {
		return session.Qualify(ctx, schema.TableName{})
	})
	return name.Within(defaults.Catalog, defaults.Schema), err
}

// Made remembers a table that has just been created or replaced.
func (w *Warehouse) Made(table schema.Table) {
	save(w.memory.entry(w.connection, aboutTable(table.Name)), databricks.DeltaTable(table))
	save(w.memory.entry(w.connection, aboutDefinition(table.Name)), table.Definition)
}

// completeTypes makes the described types of a FROM item's columns fit for SQL.
// DESCRIBE cuts a struct short after 25 fields, and it costs a statement to learn the rest.
func completeTypes(ctx context.Context, session *databricks.Session, from string, columns schema.Columns) error {
	var cut []*schema.Column
	var items []string
	for i, column := range columns {
		if strings.Contains(column.Type.Native, " more field") {
			cut, items = append(cut, &columns[i]), append(items, "typeof(first("+sqltext.Databricks.QuoteIdentifier(column.Name)+"))")
		}
	}
	if len(cut) > 0 {
		var whole schema.Rows
		if err := session.QueryAs(ctx, "SELECT "+strings.Join(items, ", ")+" FROM (SELECT * FROM "+from+" LIMIT 0)", nil, &whole); err != nil {
			return err
		}
		for i, column := range cut {
			column.Type.Native = whole.Values[0][i].Text
		}
	}
	for i := range columns {
		columns[i].Type = codec.NormalizeType(columns[i].Type)
	}
	return nil
}

// Subquery implements warehouse.Warehouse.
func (w *Warehouse) Subquery(ctx context.Context, with, sql string) (string, schema.Columns, error) {
	query, err := databricks.Subquery(sql)
	if err != nil {
		return "", nil, err
	}
	described := with + "SELECT * FROM (\n" + query + "\n) AS own"
	columns, err := lookUp(ctx, w, "query "+described, func(session *databricks.Session) (schema.Columns, error) {
		columns, err := session.DescribeQuery(ctx, described)
		return columns, cmp.Or(err, completeTypes(ctx, session, "("+query+")", columns))
	})
	return query, columns, err
}

// MergeObstacle returns why no table here can be merged into, or nothing if Unity Catalog has been detected.
func (w *Warehouse) MergeObstacle(ctx context.Context) string {
	obstacle, err := lookUp(ctx, w, "unity catalog", func(session *databricks.Session) (string, error) { return session.MergeObstacle(ctx) })
	if err != nil {
		return "Unity Catalog has not been detected yet. " + err.Error()
	}
	return obstacle
}

// List implements warehouse.Warehouse.
func (w *Warehouse) List(ctx context.Context, path []string) ([]string, error) {
	session, err := w.Session(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(path) == 0:
		return session.Catalogs(ctx)
	case len(path) == 1:
		return session.Schemas(ctx, path[0])
	}
	return session.Tables(ctx, path[0], path[1])
}

// Query implements warehouse.Warehouse. A statement that is no SELECT may change any table, so all are forgotten.
func (w *Warehouse) Query(ctx context.Context, sql string, sink schema.Sink) error {
	session, err := w.Session(ctx)
	if err != nil {
		return err
	}
	err = session.Query(ctx, sql, sink)
	if _, notSelect := databricks.Subquery(sql); notSelect != nil {
		err = errors.Join(err, w.memory.Forget(w.connection))
	}
	return err
}

// Select implements warehouse.Warehouse.
func (w *Warehouse) Select(ctx context.Context, sql string, columns schema.Columns, sink schema.Sink) error {
	session, err := w.Session(ctx)
	if err != nil {
		return err
	}
	return session.QueryAs(ctx, sql, columns, sink)
}

// Exec implements warehouse.Warehouse.
func (w *Warehouse) Exec(ctx context.Context, sql string) error {
	session, err := w.Session(ctx)
	if err != nil {
		return err
	}
	return session.Exec(ctx, sql)
}

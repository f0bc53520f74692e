package engine

import (
	"cmp"
	"context"
	"errors"

	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/engine/warehouse/duckdb"
	"mescla/engine/warehouse/schemacache"
)

func (e *Engine) connected(ctx context.Context, connection string, operation func(*session, openConnection) error) error {
	return e.withSession(func(s *session) error {
		w, err := s.open(ctx, connection)
		if err != nil {
			return err
		}
		return operation(s, w)
	})
}

// Query runs one statement that a user wrote, in the warehouse's own SQL.
func (e *Engine) Query(ctx context.Context, connection, statement string, sink schema.Sink) error {
	return e.withSession(func(s *session) error {
		s.desktop.AllowSideEffects()
		w, err := s.open(ctx, connection)
		if err == nil {
			err = w.Query(ctx, statement, sink)
		}
		if !errors.Is(err, duckdb.ErrReadOnly) {
			return err
		}
		if err := s.reopen(ctx, map[string]bool{w.connection.Name: true}); err != nil {
			return err
		}
		if w, err = s.open(ctx, connection); err != nil {
			return err
		}
		return w.Query(ctx, statement, sink)
	})
}

// Describe says what a warehouse knows about a table's name. Like Check, it remembers the answer until Refresh.
func (e *Engine) Describe(ctx context.Context, connection, name string) (table schema.Table, err error) {
	parsed, err := schema.ParseTableName(name)
	if err != nil {
		return table, err
	}
	err = e.connected(ctx, connection, func(_ *session, w openConnection) (err error) {
		table, err = w.Describe(ctx, parsed)
		return err
	})
	return table, err
}

// List returns a warehouse's catalogs, a catalog's schemas, or a schema's tables, for a path of 0, 1 or 2 names.
func (e *Engine) List(ctx context.Context, connection string, path ...string) (names []string, err error) {
	err = e.connected(ctx, connection, func(_ *session, w openConnection) (err error) {
		names, err = w.List(ctx, path)
		return err
	})
	return names, err
}

// ReadTable sends a table's first rows to a sink, with time stamps in a flow's zone.
// A transform's output shows only through a space, and else the error is an *UnseenOutput.
func (e *Engine) ReadTable(ctx context.Context, as *flow.Flow, connection, name string, limit int, sink schema.Sink) error {
	if as.Transform != flow.Plain {
		return e.readOutput(ctx, as, name, limit, sink)
	}
	f := *as
	f.Nodes = nil
	return e.readAlone(ctx, &f, &tool.Connect{Connection: connection, Table: parameter.Escape(name)}, limit, sink)
}

// CreateTarget makes a table, empty, with the fields of an output. Files are read to their ends, so that the types are sure.
func (e *Engine) CreateTarget(ctx context.Context, f *flow.Flow, source flow.Ref, table string) error {
	node, _, err := f.Resolve(source)
	if err != nil {
		return err
	}
	upstream, err := f.Upstream(node)
	if err != nil {
		return err
	}
	return e.withSession(func(s *session) error {
		s.trust = schemacache.Fresh
		c, err := s.compile(ctx, f, upstream)
		if err := cmp.Or(err, joined(c.problems)); err != nil {
			return err
		}
		s.finalizeSchemas(ctx, func(files.Source) bool { return true })
		if err := s.reopen(ctx, map[string]bool{c.output(source).Location.Connection: true}); err != nil {
			return err
		}
		create := &flow.Node{Name: "new table", Tool: &tool.Write{Table: table}, Wires: []flow.Wire{{From: source, Port: "input"}}}
		c, err = s.compile(ctx, f, append(upstream, create))
		if err := cmp.Or(err, joined(c.problems)); err != nil {
			return err
		}
		r := c.outputs[create.Name][0]
		w := r.Op.(*relation.Write)
		w.Source = &relation.Relation{Node: r.Node, Location: r.Location, Columns: w.Source.Columns, Op: &relation.Values{}}
		p := s.program(c, running)
		p.apply(r, w)
		return p.execute(ctx, func(Progress) {})
	})
}

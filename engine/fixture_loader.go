package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"mescla/engine/dialect"
	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/formula"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/tool"
	"mescla/engine/warehouse/codec"
)

// readerOf returns the tool that reads a stand-in, or an expected table.
func readerOf(table flow.Table) tool.Tool {
	if table.Path == "" {
		return &tool.TextInput{Columns: table.Columns, Rows: table.Rows}
	}
	input := &tool.Input{Path: table.Path}
	for _, column := range table.Columns {
		input.Columns = append(input.Columns, files.Override{Name: column.Name, Type: column.Type})
	}
	return input
}

// chain makes a flow, with another's directory, zone and values, in which each tool feeds the next.
func chain(like *flow.Flow, tools ...tool.Tool) *flow.Flow {
	f := &flow.Flow{Name: like.Name, TimeZone: like.TimeZone, Dir: like.Dir, Computed: like.Computed}
	extend(f, nil, tools...)
	return f
}

// extend adds tools to a flow, one after another, and returns the last.
func extend(f *flow.Flow, after *flow.Node, tools ...tool.Tool) *flow.Node {
	for _, settings := range tools {
		node := f.Add(settings, flow.Point{})
		if after != nil {
			node.Wires = []flow.Wire{{From: after.Output(0), Port: settings.Spec().Inputs[0].Name}}
		}
		after = node
	}
	return after
}

// unwrapNodeError drops the name of a node that the user never made from its problem.
func unwrapNodeError(err error) error {
	if problem, is := errors.AsType[*Problem](err); is {
		return problem.Err
	}
	return err
}

// columnsOf returns a real table's columns in DuckDB's types, or nil if they are not known.
func (t *testRun) columnsOf(copied *tableCopy) (columns schema.Columns) {
	actual, _ := t.Connection(copied.Connection)
	for _, column := range copied.actual.Columns {
		if !actual.isFile() {
			column.Type = codec.Translate(column.Type, sqltext.Databricks, sqltext.DuckDB)
		}
		columns = append(columns, schema.Column{Name: column.Name, Type: column.Type})
	}
	return columns
}

// load makes a scratch table and writes rows to it, as a flow would. The table has the columns, or else the rows' own.
// A column that the rows lack is NULL.
func (t *testRun) load(ctx context.Context, db openConnection, name schema.TableName, rows flow.Table, columns schema.Columns) error {
	present, err := t.columnsIn(ctx, rows)
	if err != nil {
		return err
	}
	if columns == nil {
		columns, _ = tool.NewColumns(present)
	}
	if len(columns) == 0 {
		return errors.New("its fields are not known. List them, or give it a file.")
	}
	write := &tool.Write{Mode: relation.Append, Table: parameter.Escape(name.String()), Merge: tool.Merge{Mapping: tool.Custom}}
	for _, column := range present {
		if columns.Index(column.Name) < 0 {
			return fmt.Errorf("it has a field %q, and the table has none. Remove the field, or rename it.", column.Name)
		}
	}
	definitions := make([]string, len(columns))
	for i, column := range columns {
		source, found := present.Find(column.Name)
		write.Merge.Fields = append(write.Merge.Fields, tool.FieldMap{Target: column.Name, Source: source.Name, Keep: !found})
		column.PreferZstd = source.PreferZstd
		definitions[i] = dialect.Definition(column)
	}
	table, err := db.Describe(ctx, name)
	if err == nil && table.SchemaSQL != "" {
		err = db.Exec(ctx, "CREATE SCHEMA IF NOT EXISTS "+table.SchemaSQL)
	}
	if err == nil {
		err = db.Exec(ctx, "CREATE TABLE "+table.SQL+" ("+strings.Join(definitions, ", ")+")")
	}
	if err != nil || len(present) == 0 {
		return err
	}
	return t.runInternalFlow(ctx, func(c *compiled) error {
		_, err := t.execute(ctx, c, func(Progress) {})
		return err
	}, readerOf(rows), &tool.StreamIn{Connection: db.connection.Name}, write)
}

// columnsIn returns the columns of a stand-in or an expected table. One with no file and no fields has none.
func (t *testRun) columnsIn(ctx context.Context, rows flow.Table) (columns schema.Columns, err error) {
	if rows.Path == "" && len(rows.Columns)+len(rows.Rows) == 0 {
		return nil, nil
	}
	err = t.runInternalFlow(ctx, func(c *compiled) error {
		columns = c.outputs[c.flow.Nodes[0].Name][0].Columns
		return nil
	}, readerOf(rows))
	return columns, err
}

// runInternalFlow compiles a chain of the local test's own.
func (t *testRun) runInternalFlow(ctx context.Context, use func(*compiled) error, tools ...tool.Tool) error {
	announced, versions := t.announced, t.versions
	t.inInternalFlow, t.shownRows, t.announced, t.versions = true, 0, true, map[string]string{}
	defer func() {
		t.inInternalFlow, t.shownRows, t.announced, t.versions = false, testRowLimit, announced, versions
	}()
	c, err := t.compileSettled(ctx, chain(t.flow, tools...))
	if err == nil {
		err = use(c)
	}
	return unwrapNodeError(err)
}

// setDefaults gives a filled copy the real table's default values. One that cannot be computed here is NULL, as in a plan.
func (t *testRun) setDefaults(ctx context.Context, db openConnection, copied *tableCopy) error {
	actual, _ := t.Connection(copied.Connection)
	table, err := db.Describe(ctx, copied.name)
	for _, column := range copied.actual.Columns {
		if err != nil || column.Default == "" || column.Generated {
			continue
		}
		value, unfit := column.Default, error(nil)
		if !actual.isFile() {
			value, unfit = translated(column, formula.Scope{Zone: t.flow.TimeZone, Now: t.now})
		}
		if unfit != nil || db.Exec(ctx, "ALTER TABLE "+table.SQL+" ALTER "+sqltext.DuckDB.QuoteIdentifier(column.Name)+" SET DEFAULT "+value) != nil {
			t.config.Notify(fmt.Sprintf("The default of %s.%s cannot be computed in a local test, and is NULL there.", copied.Table, column.Name))
		}
	}
	return cmp.Or(err, ctx.Err())
}

// translated prints a Databricks column's default for DuckDB.
func translated(column schema.Column, scope formula.Scope) (string, error) {
	value, err := formula.Compile(column.Default, scope)
	if err == nil {
		value, err = formula.Cast(value, column.Type, scope)
	}
	if err != nil {
		return "", err
	}
	return value.SQL(sqltext.DuckDB, nil)
}

package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/lazy"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/sqltext"
	"mescla/engine/tool"
)

// ErrWarehouseRows rejects to save a test that would put a snapshot's rows in files, until the user has agreed.
var ErrWarehouseRows = errors.New("saving this test would put rows from the warehouse into files beside the flow")

// SaveTest tries out a flow, and writes what it read and what it left to a new directory under the flow's.
// It returns the test that expects the same. If it fails, it leaves no file.
func (e *Engine) SaveTest(ctx context.Context, f *flow.Flow, name string, withSnapshots bool, progress func(Progress)) (flow.Test, error) {
	if err := f.CheckTestName(name); err != nil {
		return flow.Test{}, fmt.Errorf("%w.", err)
	}
	k := &testRecorder{test: flow.Test{Name: name, Parameters: maps.Clone(f.Given)}}
	result := &testRun{}
	e.trying(ctx, result, f, nil, func(t *testRun, c *compiled) (err error) {
		if !withSnapshots && slices.ContainsFunc(t.StandIns, func(s Fixture) bool { return s.Snapshot }) {
			return ErrWarehouseRows
		}
		k.testRun, k.test.Now = t, t.flow.Computed.At.UTC().Format(time.RFC3339Nano)
		if k.into, err = freeDir(filepath.Join(f.Dir, "tests", slug(f.Name)), slug(name)); err != nil {
			return err
		}
		if err := k.keepGiven(ctx, c); err != nil {
			return err
		}
		if err := t.run(ctx, c, progress); err != nil {
			return err
		}
		return k.keepResults(ctx, c)
	})
	if result.Err != nil && k.into != "" {
		return flow.Test{}, errors.Join(result.Err, os.RemoveAll(k.into))
	}
	return k.test, result.Err
}

// GetTestDir returns the directory that SaveTest made for a test.
func GetTestDir(f *flow.Flow, test flow.Test) string {
	path, _ := f.Values().Text(test.Expect[0].Path)
	return filepath.Dir(f.Absolute(path))
}

// A testRecorder writes a local test's tables to a test's directory.
type testRecorder struct {
	*testRun
	test flow.Test
	into string
}

var unportable = lazy.Regexp(`[^\pL\pN_-]+`)

func slug(name string) string {
	return fmt.Sprintf("%.60s", cmp.Or(strings.Trim(unportable().ReplaceAllString(strings.ToLower(name), "_"), "_"), "unnamed"))
}

// freeDir makes a directory that was not there, numbered if need be.
func freeDir(parent, name string) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	for n, path := 2, filepath.Join(parent, name); ; n, path = n+1, filepath.Join(parent, name+"_"+strconv.Itoa(n)) {
		if err := os.Mkdir(path, 0o777); err == nil {
			return path, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}

func (k *testRecorder) formatPath(path string) string { return parameter.Escape(k.flow.Relative(path)) }

func (k *testRecorder) keepGiven(ctx context.Context, c *compiled) error {
	for _, node := range k.flow.Nodes {
		if c.outputs[node.Name] == nil { // it is disabled
			continue
		}
		var table flow.Table
		var err error
		switch settings := node.Tool.(type) {
		case *tool.Input:
			table, err = k.keepInput(node, settings, pathsOf(c.filesOf(node)))
		case *tool.TextInput:
			if !slices.ContainsFunc(k.StandIns, func(s Fixture) bool { return s.Node == node.Name }) {
				continue
			}
			table = flow.Table{Columns: settings.Columns, Rows: settings.Rows}
		default:
			continue
		}
		if table.Key = k.flow.NodeKey(node.Name); err != nil {
			return err
		}
		k.test.Given = append(k.test.Given, table)
	}
	for _, copied := range k.tables {
		if copied.Source != "" {
			table, err := k.keepTable(ctx, copied, "given")
			if k.test.Given = append(k.test.Given, table); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepInput copies files as they are, so that the test reads them as a run does.
func (k *testRecorder) keepInput(node *flow.Node, settings *tool.Input, paths []string) (table flow.Table, err error) {
	dir, err := freeDir(k.into, slug(node.Name))
	for _, path := range paths {
		if err == nil {
			err = copyFile(path, filepath.Join(dir, filepath.Base(path)))
		}
	}
	name, _ := k.flow.Values().Text(settings.Path)
	table.Path = k.formatPath(filepath.Join(dir, filepath.Base(name)))
	if at := slices.IndexFunc(k.given, func(given flow.Table) bool { return k.flow.KeyedNode(given.Key) == node }); at >= 0 {
		table.Columns = k.given[at].Columns
	}
	return table, err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

func (k *testRecorder) keepResults(ctx context.Context, c *compiled) error {
	for _, copied := range k.tables {
		if k.isWritten(c, copied) {
			table, err := k.keepTable(ctx, copied, "expected")
			if k.test.Expect = append(k.test.Expect, table); err != nil {
				return err
			}
		}
	}
	if len(k.test.Expect) == 0 {
		return errors.New("the flow writes nothing, so a test would have nothing to expect. Add Write Data In-DB or Output Data.")
	}
	return nil
}

// keepTable writes CSV, which people can read and review, unless that would not give the same rows back.
func (k *testRecorder) keepTable(ctx context.Context, copied *tableCopy, role string) (flow.Table, error) {
	db := k.getConnection(relation.Location{Connection: copied.Connection})
	stored, err := db.Describe(ctx, copied.name)
	if err != nil {
		return flow.Table{}, err
	}
	query := "FROM " + stored.SQL
	if copied.Table != "" { // a node's rows have an order
		query += " ORDER BY ALL"
	}
	base := filepath.Join(k.into, fmt.Sprintf("%s_%d_%s", role, slices.Index(k.tables, copied)+1, slug(copied.Key)))
	write := func(format, query string) error {
		return db.Exec(ctx, "COPY ("+query+") TO "+sqltext.DuckDB.QuoteLiteral(base+"."+format)+" (FORMAT "+format+")")
	}
	table := flow.Table{Key: copied.Key, Path: k.formatPath(base + ".csv")}
	for _, column := range stored.Columns {
		table.Columns = append(table.Columns, tool.TypedColumn{Name: column.Name, Type: column.Type.String()})
	}
	if err := write("csv", query); err != nil {
		return table, err
	}
	if mismatch, err := k.difference(ctx, copied, table); err == nil && mismatch.Missing+mismatch.Unexpected == 0 {
		return table, nil
	}
	return flow.Table{Key: copied.Key, Path: k.formatPath(base + ".parquet")}, errors.Join(os.Remove(base+".csv"), write("parquet", files.ParquetSQL(query, stored.Columns)))
}

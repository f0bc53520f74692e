package files

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse"
)

const duck = sqltext.DuckDB

// Desktop is the DuckDB that reads the files.
type Desktop interface {
	Query(ctx context.Context, sql string, sink schema.Sink) error
	// Inspect returns the columns of a FROM item, and a query that selects them in those types.
	Inspect(ctx context.Context, from string) (schema.Columns, string, error)
	// ScratchFile returns an unused path that lasts as long as the process.
	ScratchFile(suffix string) string
}

// Source is a file that is ready to be read. It never changes.
type Source interface {
	// Paths lists the files that are read.
	Paths() []string
	Columns() schema.Columns
	// SQL is a DuckDB query for the rows, in the file's order. Times without an offset are in the zone.
	SQL(zone string) string
	// Provisional reports whether a part of the file that has not been seen could change the columns.
	Provisional() bool
	// FinalizeSchema returns a Source that is not provisional.
	FinalizeSchema(ctx context.Context, desktop Desktop) (Source, error)
}

// Numberer is a Source that knows each row's index, so that several threads can number its rows.
type Numberer interface {
	// NumberedSQL is SQL with a further column, which grows from row to row. It reports false if it cannot be had.
	NumberedSQL(zone, name string) (string, bool)
}

// Kind is a file's format.
type Kind uint8

// The kinds.
const (
	Delimited Kind = iota
	Workbook
	JSON
	Parquet
)

// KindOf returns the format that a file's name stands for.
func KindOf(path string) Kind {
	switch extension(path) {
	case ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods":
		return Workbook
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".parquet", ".pq":
		return Parquet
	}
	return Delimited
}

// IsData reports whether a file's name says that it holds a table.
func IsData(path string) bool {
	return KindOf(path) != Delimited || slices.Contains([]string{".csv", ".tsv", ".tab", ".psv", ".txt", ".dat"}, extension(path))
}

// Open reads the start of a file, or of each that a wildcard matches.
func Open(ctx context.Context, desktop Desktop, path string, options Options) (Source, error) {
	return new(LayoutCache).Open(ctx, desktop, path, options)
}

// A LayoutCache keeps the rows last found in files that do not change, so that other types for their columns cost no second read.
type LayoutCache struct{ last atomic.Pointer[cachedLayout] }

type cachedLayout struct {
	request string
	parts   []*sourceFile
}

// Open is the package's Open. Every call names the same files.
func (s *LayoutCache) Open(ctx context.Context, desktop Desktop, path string, options Options) (Source, error) {
	paths, err := Match(path)
	if err != nil {
		return nil, err
	}
	if KindOf(paths[0]) == Parquet {
		return openParquet(ctx, desktop, path, paths, options)
	}
	r, last := requestOf(options), s.last.Load()
	if key := fmt.Sprintf("%q %#v", paths, r); last == nil || last.request != key {
		last = &cachedLayout{request: key}
		if last.parts, err = readParts(ctx, desktop, paths, r); err != nil {
			return nil, err
		}
		s.last.Store(last)
	}
	table, err := openTable(ctx, desktop, path, last.parts, options)
	if err != nil {
		return nil, err
	}
	return table, nil
}

// BadRows returns the rows that a source has set aside, or nil if it was not asked to.
func BadRows(source Source) Source {
	if t, is := source.(*table); is && t.options.BadRows {
		return badRows{t}
	}
	return nil
}

// IsSchemaMismatch reports whether a query failed because a provisional Source was wrong about its file.
func IsSchemaMismatch(err error) bool {
	return warehouse.HasMessagePrefix(err, mismatchPrefix) || refusedByReader(err)
}

// extension looks past .gz.
func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", filepath.Base(path), err)
}

var globEscapes = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// pathsSQL lists files. DuckDB would take sales[1].csv for a pattern, and read sales1.csv.
func pathsSQL(paths []string) string {
	return listSQL(paths, globEscapes.Replace)
}

func listSQL(items []string, text func(string) string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = duck.QuoteLiteral(text(item))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// overridden returns the column that an override names and the type that it fixes, or Void.
func overridden(names []string, override Override) (int, schema.Type, error) {
	at := indexOf(names, override.Name)
	if at < 0 {
		forget := Fix{"Remove the setting", func(o *Options) { o.Fix(Override{Name: override.Name}) }}
		return 0, schema.Type{}, ask([]Fix{forget}, "there is no column %q to set a type for. The file has %s.", override.Name, listed(names))
	}
	if override.Type == "" {
		return at, schema.Type{}, nil
	}
	fixed, err := schema.ParseType(override.Type)
	return at, fixed, err
}

func indexOf(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func listed(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

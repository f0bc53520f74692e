package files

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/exactcast"
	"mescla/engine/schema"
)

// A parquetTable is files that carry their own types, so nothing about it is provisional.
type parquetTable struct {
	path    string // as the user wrote it
	options Options
	parts   []parquetPart
	columns schema.Columns
	notes   []error
}

type parquetPart struct {
	path   string
	stored schema.Columns
	items  string // that select the stored columns
}

func readParquetSQL(paths ...string) string {
	return "read_parquet(" + pathsSQL(paths) + ", hive_partitioning = false)"
}

func openParquet(ctx context.Context, desktop Desktop, path string, paths []string, options Options) (Source, error) {
	t := &parquetTable{path: path, options: options}
	var all columnUnion
	var columnIndexes [][]int
	for _, path := range paths {
		stored, query, err := desktop.Inspect(ctx, readParquetSQL(path))
		if err != nil {
			return nil, about(path, fmt.Errorf("it cannot be read as Parquet: %w", err))
		}
		items := strings.TrimPrefix(strings.TrimSuffix(query, "\nFROM "+readParquetSQL(path)), "SELECT ")
		t.parts, columnIndexes = append(t.parts, parquetPart{path, stored, items}), append(columnIndexes, all.addColumns(stored.Names()))
	}
	err := t.declare(all.names)
	if err == nil {
		t.notes, err = changes(options, t.asRead(), func(int) string { return "" })
	}
	if err != nil {
		return nil, about(path, err)
	}
	t.notes = append(t.notes, all.lacking(paths, columnIndexes, options)...)
	return t, nil
}

// declare gives each column the type that the user fixed, or else the one that all the files agree on.
func (t *parquetTable) declare(names []string) error {
	t.columns = make(schema.Columns, len(names))
	fixed := make([]bool, len(names))
	for _, override := range t.options.Columns {
		at, as, err := overridden(names, override)
		if err != nil {
			return err
		}
		t.columns[at].Type, fixed[at] = as, as.Kind != schema.Void
	}
	for i, name := range names {
		column := &t.columns[i]
		column.Name = name
		for _, p := range t.parts {
			switch stored, has := p.stored.Find(name); {
			case !has || stored.Type == column.Type:
			case column.Type.Kind == schema.Void:
				column.Type = stored.Type
			case !fixed[i]:
				return fmt.Errorf("column %q is %s in %s, and %s in the files before it. Set the column's type.", name, stored.Type, filepath.Base(p.path), column.Type)
			case !exactcast.Possible(stored.Type, column.Type):
				return fmt.Errorf("column %q is %s, and cannot be read as %s.", name, stored.Type, column.Type)
			}
		}
	}
	return checkNameField(t.options.FileNameField, names)
}

func (t *parquetTable) asRead() []Override {
	columns := make([]Override, len(t.columns))
	for i, column := range t.columns {
		columns[i] = Override{Name: column.Name, Type: column.Type.String()}
	}
	return columns
}

func (t *parquetTable) findings() InferenceReport {
	return InferenceReport{Columns: t.asRead(), Notes: t.notes}
}
func (t *parquetTable) Columns() schema.Columns {
	return withNameField(t.columns, t.options.FileNameField)
}
func (t *parquetTable) Paths() []string                                         { return parquetPaths(t.parts) }
func (t *parquetTable) Provisional() bool                                       { return false }
func (t *parquetTable) FinalizeSchema(context.Context, Desktop) (Source, error) { return t, nil }

func parquetPaths(parts []parquetPart) []string {
	paths := make([]string, len(parts))
	for i, p := range parts {
		paths[i] = p.path
	}
	return paths
}

func (t *parquetTable) SQL(zone string) string { return t.selectSQL(zone, "") }

// NumberedSQL implements Numberer. A column of a file can hide DuckDB's own file_row_number.
func (t *parquetTable) NumberedSQL(zone, name string) (string, bool) {
	return t.selectSQL(zone, name), t.columns.Index("file_row_number") < 0 && t.columns.Index("file_index") < 0
}

func (t *parquetTable) selectSQL(zone, number string) string {
	var selects []string
	first := 0
	for _, run := range runsOf(t.parts, func(a, b parquetPart) bool {
		return slices.Equal(a.stored, b.stored) && a.items == b.items && a.stored.Index("file_index") < 0
	}) {
		file := strconv.Itoa(first)
		if len(run) > 1 {
			file = "(CAST(file_index AS BIGINT) + " + file + ")"
		}
		inner, outer := run[0].items, t.converted(zone, run[0].stored)
		if field := duck.QuoteIdentifier(t.options.FileNameField); t.options.FileNameField != "" {
			inner, outer = fileNameSQL(t.path, t.Paths(), file)+" AS "+field+", "+inner, append(outer, field)
		}
		if number != "" && len(t.parts) == 1 {
			inner, outer = "file_row_number AS "+number+", "+inner, append(outer, number)
		} else if number != "" {
			inner, outer = rowPositionSQL(file, "file_row_number")+" AS "+number+", "+inner, append(outer, number)
		}
		selects = append(selects, "SELECT "+strings.Join(outer, ", ")+"\nFROM (SELECT "+inner+"\nFROM "+readParquetSQL(parquetPaths(run)...)+")")
		first += len(run)
	}
	return strings.Join(selects, "\nUNION ALL\n")
}

// converted lists the requested columns over the stored ones.
func (t *parquetTable) converted(zone string, stored schema.Columns) []string {
	items := make([]string, len(t.columns))
	for i, column := range t.columns {
		name := duck.QuoteIdentifier(column.Name)
		own, _ := stored.Find(column.Name) // one that is absent is Void, and becomes NULL
		conversion, _ := exactcast.Converter{Flavor: duck, Zone: zone, RoundsText: true}.Convert(name, own.Type, column.Type)
		if items[i] = conversion.SQL; conversion.MayReject {
			message := duck.QuoteLiteral(fmt.Sprintf("column %q holds a value that does not fit %s: ", column.Name, column.Type))
			items[i] = "CASE WHEN " + name + " IS NOT NULL THEN coalesce(" + items[i] + ", error(concat(" + message + ", " + name + "))) END"
		}
		items[i] += " AS " + name
	}
	return items
}

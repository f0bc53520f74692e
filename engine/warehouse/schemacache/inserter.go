package schemacache

import (
	"context"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// maxInsert bounds a statement, unless one row alone is longer.
const maxInsert = 2 << 20

// InsertSQL is how each statement of an Inserter begins.
func InsertSQL(table string) string { return "INSERT INTO " + table + " VALUES " }

// Inserter is a schema.Sink that sends rows of text to a table in long INSERT statements. End it with Flush.
type Inserter struct {
	exec   func(statement string) error
	prefix string
	tuples []byte
}

// Inserter returns a sink that fills a table.
func (w *Warehouse) Inserter(ctx context.Context, table string) *Inserter {
	return &Inserter{prefix: InsertSQL(table), exec: func(statement string) error { return w.Exec(ctx, statement) }}
}

// Begin implements schema.Sink.
func (*Inserter) Begin(schema.Columns) error { return nil }

// Row implements schema.Sink.
func (in *Inserter) Row(row []schema.Value) error {
	tuple := []byte{'('}
	for _, value := range row {
		if value.Null {
			tuple = append(tuple, "NULL"...)
		} else {
			tuple = append(tuple, sqltext.Databricks.QuoteLiteral(value.Text)...)
		}
		tuple = append(tuple, ',')
	}
	tuple[len(tuple)-1] = ')'
	if len(in.prefix)+len(in.tuples)+len(tuple) > maxInsert {
		if err := in.Flush(); err != nil {
			return err
		}
	}
	in.tuples = append(append(in.tuples, tuple...), ',')
	return nil
}

// Flush sends the rows that are waiting.
func (in *Inserter) Flush() error {
	if len(in.tuples) == 0 {
		return nil
	}
	statement := in.prefix + string(in.tuples[:len(in.tuples)-1])
	in.tuples = in.tuples[:0]
	return in.exec(statement)
}

package duckdb

import (
	"context"
	"database/sql/driver"
	"errors"

	"github.com/duckdb/duckdb-go/v2"

	"mescla/engine/schema"
)

// Load appends to a temporary table of text the rows that fill sends. The table spills to disk as it grows.
// fill must not use the Desktop.
func (d *Session) Load(ctx context.Context, table string, fill func(schema.Sink) error) error {
	if err := d.start(ctx); err != nil {
		return err
	}
	return d.conn.Raw(func(conn any) error {
		appender, err := duckdb.NewAppender(conn.(driver.Conn), "temp", duckDBSchema, table)
		if err != nil {
			return err
		}
		err = fill(&loader{appender: appender})
		return errors.Join(err, appender.Close())
	})
}

type loader struct {
	appender *duckdb.Appender
	cells    []driver.Value
}

func (*loader) Begin(schema.Columns) error { return nil }

func (l *loader) Row(row []schema.Value) error {
	l.cells = l.cells[:0]
	for _, value := range row {
		if value.Null {
			l.cells = append(l.cells, nil)
		} else {
			l.cells = append(l.cells, value.Text)
		}
	}
	return l.appender.AppendRow(l.cells...)
}

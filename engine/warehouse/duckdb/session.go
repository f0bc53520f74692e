package duckdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"mescla/engine/lazy"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse"
)

const duck = sqltext.DuckDB

// Session is an in-memory DuckDB. It is for one goroutine.
type Session struct {
	scratch string
	waiting func(message string)

	instance
	spill                        string
	databases                    []*Database
	holdsAttachLock, usedScratch bool
	allowsSideEffects            bool
	using                        *Database
}

// NewSession returns a DuckDB that starts when it is first used. It spills into the scratch directory,
// and calls waiting when it has to wait for a file.
func NewSession(scratch string, waiting func(message string)) *Session {
	return &Session{scratch: scratch, waiting: waiting}
}

// ScratchFile implements files.Desktop.
func (d *Session) ScratchFile(suffix string) string {
	return filepath.Join(d.scratch, rand.Text()+suffix)
}

func (d *Session) start(ctx context.Context) error {
	if d.conn != nil {
		return nil
	}
	started, err := takeInstance()
	if err != nil {
		return err
	}
	spill := d.ScratchFile(".spill")
	setUp := "SET temp_directory = " + duck.QuoteLiteral(spill)
	if !d.allowsSideEffects {
		setUp += "; " + lockSettingsSQL
	}
	if _, err := started.conn.ExecContext(context.WithoutCancel(ctx), setUp); err != nil {
		return errors.Join(err, started.close())
	}
	d.instance, d.spill = started, spill
	return nil
}

// Close lets go of every file. A transaction that is still open is rolled back.
func (d *Session) Close() error {
	var err error
	if d.conn != nil {
		err = d.retire()
	}
	d.endTurn()
	*d = Session{scratch: d.scratch, waiting: d.waiting}
	return err
}

// Yield leaves half of the processors to other work.
func (d *Session) Yield(ctx context.Context) error {
	return d.Exec(ctx, "SET threads = "+strconv.Itoa(max(1, runtime.NumCPU()/2)))
}

// ScratchTable names the one table of a scratch database.
func ScratchTable(path string) string {
	return duck.QuoteQualifiedName(filepath.Base(path), duckDBSchema, "rows")
}

// WithScratch attaches a database in the scratch directory while work is done. No other process knows the file, and
// only the Desktop that creates it may write, so it takes no turn.
func (d *Session) WithScratch(ctx context.Context, path string, create bool, work func() error) error {
	alias, options := duck.QuoteIdentifier(filepath.Base(path)), "READ_ONLY"
	if create {
		options = "STORAGE_VERSION 'latest'"
	}
	d.usedScratch = true
	if err := d.Exec(ctx, "ATTACH "+duck.QuoteLiteral(path)+" AS "+alias+" (TYPE duckdb, "+options+")"); err != nil {
		return err
	}
	err := work()
	return cmp.Or(err, d.Exec(ctx, "DETACH "+alias))
}

// durableCommit starts the error of a commit that stands in the log, though it could not be moved into the file.
// Whoever opens the file next does that.
const durableCommit = "Transaction COMMIT succeeded and is durable, but the autocheckpoint failed."

// Exec runs a statement of Mescla's own.
func (d *Session) Exec(ctx context.Context, statement string) error {
	if err := d.start(ctx); err != nil {
		return err
	}
	_, err := d.conn.ExecContext(ctx, statement)
	if statement == "COMMIT" && strings.HasPrefix(getMessage(err), durableCommit) {
		return nil
	}
	return plainError(ctx, err)
}

// Query runs a query of Mescla's own.
func (d *Session) Query(ctx context.Context, query string, sink schema.Sink) error {
	return d.Select(ctx, query, nil, sink)
}

// Select is Query for a result whose columns are known.
func (d *Session) Select(ctx context.Context, query string, columns schema.Columns, sink schema.Sink) error {
	if err := d.start(ctx); err != nil {
		return err
	}
	rows, err := d.queryDecodable(ctx, query, columns)
	if err != nil {
		return plainError(ctx, err)
	}
	defer rows.Close()
	return drain(rows, columns, sink)
}

func (d *Session) rows(ctx context.Context, query string) ([][]schema.Value, error) {
	var result schema.Rows
	err := d.Query(ctx, query, &result)
	return result.Values, err
}

// Inspect implements files.Desktop. Types that Databricks lacks become the nearest that hold every value.
func (d *Session) Inspect(ctx context.Context, from string) (schema.Columns, string, error) {
	return d.inspect(ctx, "", from)
}

func (d *Session) inspect(ctx context.Context, with, from string) (schema.Columns, string, error) {
	described, err := d.rows(ctx, "DESCRIBE "+with+"SELECT * FROM "+from)
	if err != nil {
		return nil, "", err
	}
	columns, items := make(schema.Columns, len(described)), make([]string, len(described))
	for i, row := range described {
		columns[i].Name = row[0].Text
		columns[i].Type, items[i] = adopt(row[0].Text, row[1].Text)
	}
	return columns, "SELECT " + strings.Join(items, ", ") + "\nFROM " + from, nil
}

var (
	errorKind = lazy.Regexp(`^(Invalid Input|Catalog|Binder|Conversion|Out of Range|IO|Constraint|TransactionContext|Not implemented) Error: `)
	// errorAlarm is about the copy in memory. The file is as it was.
	errorAlarm = lazy.Regexp(`Checkpoint failed for database "[^"]*"\. The database has been invalidated\. Original error: `)
	// errorQuote is the last line of SQL, and the line of carets below it.
	errorQuote = lazy.Regexp(`\n+LINE \d+:[^\n]*\n *\^+\s*$`)
)

// getMessage returns what follows the type in an error of DuckDB's, and is empty for any other error.
func getMessage(err error) string {
	failure, is := errors.AsType[*duckdb.Error](err)
	if !is {
		return ""
	}
	_, message, _ := strings.Cut(failure.Msg, ": ")
	return message
}

// plainError drops what a DuckDB error quotes of SQL that the user did not write.
func plainError(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	text := errorKind().ReplaceAllString(err.Error(), "")
	if failure, is := errors.AsType[*duckdb.Error](err); is {
		switch failure.Type {
		case duckdb.ErrorTypeOutOfMemory:
			if !strings.Contains(text, "max_temp_directory_size") {
				return errOutOfMemory
			}
		case duckdb.ErrorTypeIO, duckdb.ErrorTypeTransaction, duckdb.ErrorTypeFatal:
			text = errorAlarm().ReplaceAllString(text, "")
		}
	}
	if rejected := explainSideEffect(err); rejected != nil {
		return rejected
	}
	return &warehouse.EmbeddedError{Message: errorQuote().ReplaceAllString(text, "")}
}

package duckdb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// attachLock lets one Desktop of the process hold files at a time. DuckDB's lock is the process's:
// it does not keep two Desktops apart, and when either closes the file, both lose it.
var attachLock = make(chan struct{}, 1)

const (
	retryInterval = 25 * time.Millisecond
	quietWait     = 300 * time.Millisecond // before a wait is worth a message
)

// File is a database file that an operation needs.
type File struct {
	Connection, Path string
	Writes           bool
}

// Attach opens files, and returns their databases in the same order. It waits while another process has one of them,
// and holds none meanwhile, so two processes never wait for each other. So attach all that a write needs at once.
func (d *Session) Attach(ctx context.Context, files ...File) ([]*Database, error) {
	if err := d.takeTurn(ctx); err != nil {
		return nil, err
	}
	known := len(d.databases)
	databases := make([]*Database, len(files))
	for i, file := range files {
		databases[i] = d.database(file)
	}
	for began, told := time.Now(), false; ; {
		blocked, err := d.attachAll(ctx)
		if blocked == nil {
			return databases, d.blockFurtherConnections(ctx)
		}
		holder := lockHolder(err)
		if holder == "" {
			d.databases = slices.Concat(d.databases[:known], slices.DeleteFunc(d.databases[known:], func(db *Database) bool { return !db.attached }))
			return nil, errors.Join(fmt.Errorf("the database of %s cannot be opened: %w", blocked.file.Connection, err), d.blockFurtherConnections(ctx))
		}
		if err := d.detachAll(ctx); err != nil {
			return nil, err
		}
		if !told && time.Since(began) > quietWait {
			told = true
			d.waiting(fmt.Sprintf("Waiting for %s, which %s is using", blocked.file.Connection, holder))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(retryInterval):
		}
	}
}

func (d *Session) database(file File) *Database {
	if target, err := filepath.EvalSymlinks(file.Path); err == nil {
		file.Path = target
	}
	for _, db := range d.databases {
		if db.file.Path == file.Path {
			db.file.Writes = db.file.Writes || file.Writes
			return db
		}
	}
	// A suffix keeps the alias apart from DuckDB's reserved names, and from those of schemas.
	db := &Database{Session: d, file: file, alias: file.Connection + " db"}
	d.databases = append(d.databases, db)
	return db
}

// attachAll returns the first database that cannot be attached, and why.
func (d *Session) attachAll(ctx context.Context) (*Database, error) {
	for _, db := range d.databases {
		if db.attached {
			continue
		}
		path, options := db.file.Path, "TYPE duckdb, READ_ONLY"
		if _, err := os.Stat(path); db.file.Writes {
			options = "TYPE duckdb"
		} else if errors.Is(err, fs.ErrNotExist) {
			path, options = ":memory:", "TYPE duckdb" // reading creates no file
		}
		if err := d.Exec(ctx, unblockConnectionsSQL+"; ATTACH "+duck.QuoteLiteral(path)+" AS "+duck.QuoteIdentifier(db.alias)+" ("+options+")"); err != nil {
			return db, err
		}
		db.attached = true
	}
	return nil, nil
}

func (d *Session) detachAll(ctx context.Context) error {
	statements := []string{"USE memory"}
	for _, db := range d.databases {
		if db.attached {
			statements, db.attached = append(statements, "DETACH "+duck.QuoteIdentifier(db.alias)), false
		}
	}
	d.using = nil
	return d.Exec(ctx, strings.Join(statements, "; "))
}

var (
	// openFailure separates the cause from the file's path, which may hold any text.
	openFailure  = lazy.Regexp(`(?s)^(Could not set lock on file|Cannot open file) ".*": (.*)$`)
	lockConflict = lazy.Regexp(`(?:Conflicting lock is held|File is already open) in\s+(.*?\(PID \d+\))( by user [^\s.]+)?`)
)

// lockHolder returns who has the file that an ATTACH failed on, or nothing if it failed otherwise.
func lockHolder(err error) string {
	failure := openFailure().FindStringSubmatch(err.Error())
	if failure == nil {
		return ""
	}
	action, cause := failure[1], failure[2]
	if found := lockConflict().FindStringSubmatch(cause); found != nil {
		return filepath.Base(found[1]) + strings.Replace(found[2], " by user", " of", 1)
	}
	// The holder may let go before DuckDB can ask who it is.
	if action == "Could not set lock on file" && !strings.Contains(cause, "not supported") {
		return "another program"
	}
	return ""
}

func (d *Session) takeTurn(ctx context.Context) error {
	for quiet := time.After(quietWait); !d.holdsAttachLock; {
		select {
		case attachLock <- struct{}{}:
			d.holdsAttachLock = true
		case <-quiet:
			d.waiting("Waiting for this window's other work in the database")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (d *Session) endTurn() {
	if d.holdsAttachLock {
		<-attachLock
	}
}

// Release detaches every file, so that they can be attached in another way.
func (d *Session) Release(ctx context.Context) error {
	err := d.detachAll(ctx)
	d.databases = nil
	return err
}

// Peek describes a table of a file, which it opens for reading and lets go of again.
func (d *Session) Peek(ctx context.Context, file File, name schema.TableName, withComments bool) (schema.Table, error) {
	databases, err := d.Attach(ctx, file)
	if err != nil {
		return schema.Table{}, err
	}
	table, err := databases[0].Describe(ctx, name)
	if err == nil && table.Exists {
		table.Definition, err = databases[0].ReadDefinition(ctx, table, withComments)
	}
	d.databases = slices.DeleteFunc(d.databases, func(db *Database) bool { return db == databases[0] })
	return table, errors.Join(err, d.Exec(context.WithoutCancel(ctx), "DETACH "+duck.QuoteIdentifier(databases[0].alias)))
}

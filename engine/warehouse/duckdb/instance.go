package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"sync"
	"sync/atomic"

	"github.com/duckdb/duckdb-go/v2"
)

// An instance is a started in-memory DuckDB. Each serves one Desktop, and is never used again.
type instance struct {
	db   *sql.DB
	conn *sql.Conn
}

// A poolMode is how a process starts and ends its instances. Both together take as long as a preview's query.
// The zero pace starts one when it is needed, and ends it after use.
type poolMode int32

const (
	// brief starts the first ahead of need, and leaves the last to the end of the process.
	brief poolMode = iota + 1
	// lasting keeps some ready, and ends in the background those that hold no file.
	lasting
)

var (
	currentPoolMode atomic.Int32
	// ahead holds instances that have started or are starting: one for a check, and two for the preview that follows it.
	ahead = make(chan func() (instance, error), 3)
	// idleInstance holds a used instance that has let go of its files.
	idleInstance = make(chan instance, 1)
)

// StartAhead is for a process that will run one command.
func StartAhead() {
	currentPoolMode.Store(int32(brief))
	if starting, queued := queueInstance(); queued {
		go starting() //nolint:errcheck // whoever takes it is told
	}
}

// KeepReady is for a process that will run many.
func KeepReady() {
	currentPoolMode.Store(int32(lasting))
	go replenish()
}

func queueInstance() (starting func() (instance, error), queued bool) {
	starting = sync.OnceValues(startInstance)
	select {
	case ahead <- starting:
		return starting, true
	default:
		return nil, false
	}
}

func replenish() {
	for starting, queued := queueInstance(); queued; starting, queued = queueInstance() {
		_, _ = starting() // whoever takes it is told
	}
}

func takeInstance() (instance, error) {
	select {
	case used := <-idleInstance:
		_ = used.close() // it holds nothing but memory
	default:
	}
	select {
	case starting := <-ahead:
		return starting()
	default:
		return startInstance()
	}
}

func startInstance() (instance, error) {
	settings := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		// Rewriting every row group that a merge touched takes longer than the merge. See Database.Compact.
		"max_vacuum_tasks": {"0"},
		// A larger commit goes straight to the file, and is not written to the log first.
		"checkpoint_threshold": {"1MB"},
	}
	setUp := "SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; " + limitSQL() + "; " + operatorLimitSQL
	connector, err := duckdb.NewConnector("?"+settings.Encode(), nil)
	if err != nil {
		return instance{}, err
	}
	db := sql.OpenDB(connector)
	conn, err := db.Conn(context.Background())
	if err == nil {
		_, err = conn.ExecContext(context.Background(), setUp)
		if limit := os.Getenv(limitVariable); err != nil && limit != "" {
			err = fmt.Errorf("%s is %q (%w). Set it to a size, such as 4GB.", limitVariable, limit, err)
		}
	}
	if err != nil {
		return instance{}, errors.Join(err, db.Close())
	}
	return instance{db, conn}, nil
}

func (i instance) close() error { return errors.Join(i.conn.Close(), i.db.Close()) }

// retire ends the Desktop's instance and removes its spill directory. It holds no database file when retire returns.
func (d *Session) retire() error {
	used, spill := d.instance, d.spill
	end := func() error { return errors.Join(used.close(), os.RemoveAll(spill)) }
	switch at := poolMode(currentPoolMode.Load()); {
	case at == lasting && (d.holdsAttachLock || d.usedScratch):
		defer func() { go replenish() }()
	case at == lasting:
		go func() {
			_ = end() // what is left goes with the scratch directory
			replenish()
		}()
		return nil
	case at == brief && d.letGo():
		select {
		case idleInstance <- used:
			return nil
		default:
		}
	}
	return end()
}

// letGo detaches the files, and reports whether the instance then holds only memory. BEGIN fails if a transaction is open.
func (d *Session) letGo() bool {
	ctx := context.Background()
	if d.usedScratch || d.Exec(ctx, "BEGIN; ROLLBACK") != nil || d.detachAll(ctx) != nil {
		return false
	}
	_, err := os.Stat(d.spill)
	return errors.Is(err, fs.ErrNotExist)
}

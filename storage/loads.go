package storage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/warehouse/duckdb"
)

// Load is a run that put a file's rows in a table.
type Load struct {
	File string    `json:"file"`
	Flow string    `json:"flow"`
	User string    `json:"user"`
	At   time.Time `json:"at"`
}

// DuplicateLoad is a file that a run would append to a table which has had the very same bytes.
type DuplicateLoad struct {
	File, Table string
	Earlier     Load
}

func (r DuplicateLoad) String() string {
	as := ""
	if filepath.Base(r.File) != filepath.Base(r.Earlier.File) {
		as = ", as " + filepath.Base(r.Earlier.File) + ","
	}
	return fmt.Sprintf("%s was loaded into %s%s by %s at %s, with the flow %s.", filepath.Base(r.File), r.Table, as, r.Earlier.User, r.Earlier.At.Local().Format(time.DateTime), r.Earlier.Flow)
}

func (w *Workspace) tableKey(write engine.WriteResult) []byte {
	connection, _ := w.Engine.Connection(write.Connection)
	return getTableKey(connection, write)
}

func getTableKey(connection engine.Connection, write engine.WriteResult) []byte {
	name, _ := schema.ParseTableName(write.Target)
	return []byte(connection.ID + " " + strings.ToLower(duckdb.Qualified(name).String()))
}

// noteLoads remembers the files that a write has put in a table, and forgets the earlier ones if it has made that again.
func noteLoads(tx *bbolt.Tx, table []byte, write engine.WriteResult, load Load) error {
	tables := getBucket(tx, loadsBucket)
	if write.ReplacedAllRows {
		if err := tables.deleteChild(table); err != nil {
			return err
		}
	}
	for _, file := range write.Files {
		loads, err := tables.ensureChild(table)
		if err != nil {
			return err
		}
		earlier, err := loads.getBytes([]byte(file.Digest))
		if load.File = file.Path; earlier == nil && err == nil {
			err = put(loads, []byte(file.Digest), load)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// forgetLoads drops the files that a run was the first to put in a table.
func forgetLoads(tx *bbolt.Tx, table []byte, run Run) (err error) {
	loads := getBucket(tx, loadsBucket).getChild(table)
	var digests [][]byte
	for r, err := range loads.scanForward() {
		var load Load
		if err := cmp.Or(err, json.Unmarshal(r.value, &load)); err != nil {
			return err
		} else if load.At.Equal(run.Started) {
			digests = append(digests, slices.Clone(r.key))
		}
	}
	for _, digest := range digests {
		err = errors.Join(err, loads.deleteRecord(digest))
	}
	return err
}

// Repeats returns the files that a run would append to a table for the second time, by any flow of the workspace.
func (w *Workspace) Repeats(ctx context.Context, f *flow.Flow) (repeats []DuplicateLoad, err error) {
	appends, err := w.Engine.Appends(ctx, f)
	for _, write := range appends {
		table := w.tableKey(write)
		err = errors.Join(err, w.view(func(tx *bbolt.Tx) error {
			loads := getBucket(tx, loadsBucket).getChild(table)
			for _, file := range write.Files {
				if load, found, err := get[Load](loads, []byte(file.Digest)); err != nil {
					return err
				} else if found {
					repeats = append(repeats, DuplicateLoad{File: file.Path, Table: write.Target, Earlier: load})
				}
			}
			return nil
		}))
	}
	return repeats, err
}

package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// lockTimeout is how long to wait for the file. Nobody holds it for longer than one small transaction.
// The wait can be given up after each attempt.
const (
	lockTimeout = 20 * time.Second
	attempt     = 400 * time.Millisecond
)

var (
	metaBucket        = []byte("meta")        // "format", the data spaces, and what the designer remembers
	flowsBucket       = []byte("flows")       // ID -> Entry
	documentsBucket   = []byte("documents")   // ID and version -> the flow file's content
	connectionsBucket = []byte("connections") // name in lower case -> engine.Connection
	runsBucket        = []byte("runs")        // a bucket for each flow: sequence -> Run
	snapshotsBucket   = []byte("snapshots")   // a bucket for each flow: digest -> the content of a flow as it ran; "steps N" -> a run's; "statement DIGEST" -> its text, in gzip

	loadsBucket = []byte("loads") // a bucket for each table: a file's digest -> Load
	// checksumsBucket has the buckets and keys of all the others, with a checksum for each value.
	checksumsBucket = []byte("checksums")

	formatKey = []byte("format")
)

// Store is the bbolt file of a workspace.
type Store struct {
	// User is the author of versions, and the holder of locks.
	User string
	// GiveUp, once it is closed, ends a wait for the file. A change that need not wait is still made.
	GiveUp <-chan struct{}
	// holder tells this Store's leases from those of the user's other windows.
	holder    string
	leaseTime time.Duration

	path string
	// accessMask holds the permission bits that the workspace's files may have.
	accessMask fs.FileMode
	notify     func(string)

	mutex sync.Mutex // spares this process's goroutines bbolt's slow polling for the lock
	// broken is set once bbolt has panicked outside a transaction's function, which may leave the file locked.
	broken error
	// reportedCorruption is set once the user has been told why backups have stopped.
	reportedCorruption bool
}

func (s *Store) getFileMode() fs.FileMode { return s.accessMask &^ 0o111 }

// view reads the store. A store that has never been written is empty, and read is not called.
func (s *Store) view(read func(*bbolt.Tx) error) error {
	return s.withDB(false, func(db *bbolt.DB) error {
		return s.transact(db, db.View, func(tx *bbolt.Tx) error {
			if isNew(tx) {
				return nil
			} else if err := checkFormat(tx); err != nil {
				return err
			}
			return read(tx)
		})
	})
}

// update changes the store, and then makes a backup if one is due.
func (s *Store) update(write func(*bbolt.Tx) error) error {
	return s.withDB(true, func(db *bbolt.DB) error {
		err := s.commit(db, write)
		if err == nil {
			s.backUp(db)
		}
		return err
	})
}

// updateWithoutBackup is for a record that a later update replaces.
func (s *Store) updateWithoutBackup(write func(*bbolt.Tx) error) error {
	return s.withDB(true, func(db *bbolt.DB) error { return s.commit(db, write) })
}

func (s *Store) commit(db *bbolt.DB, write func(*bbolt.Tx) error) error {
	_ = restrictAccess(filepath.Dir(s.path), s.accessMask) // for files that DuckDB has created; Open reports a failure
	return s.transact(db, db.Update, func(tx *bbolt.Tx) (err error) {
		if isNew(tx) {
			err = initialize(tx)
		} else if err = checkFormat(tx); err == nil {
			err = s.migrate(tx)
		}
		if err != nil {
			return err
		}
		return write(tx)
	})
}

// transact runs work through begin, which is db.View or db.Update. bbolt panics on a corrupt page, as work does on a bug,
// so a panic is reported as corruption only if the store then fails verification.
func (s *Store) transact(db *bbolt.DB, begin func(func(*bbolt.Tx) error) error, work func(*bbolt.Tx) error) error {
	err := begin(recoverPanic(work))
	if panicked, is := errors.AsType[*panicError](err); is && db.View(recoverPanic(verifyAll)) != nil {
		return s.damaged(panicked.message)
	}
	return s.wrapDecodeError(err)
}

// withDB opens the file for the duration of use. A reader's use is not called if there is no store yet.
func (s *Store) withDB(writes bool, use func(*bbolt.DB) error) (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.broken != nil {
		return s.broken
	}
	if cause := s.describeAbsence(); cause != "" {
		// The second look rules out a store that another process has just created and backed up.
		if len(s.backups()) > 0 && s.describeAbsence() != "" {
			return s.damaged(cause)
		} else if !writes {
			return nil
		}
	}
	// bbolt panics or faults on a damaged page, also while it opens the file or commits.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			s.broken = s.damaged(fmt.Sprint(cause))
			err = s.broken
		}
	}()
	db, file, err := s.open(writes)
	if errors.Is(err, context.Canceled) {
		return err
	} else if _, fromSystem := errors.AsType[*fs.PathError](err); fromSystem {
		return fmt.Errorf("the workspace cannot be opened: %w", err)
	} else if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("another program has held %s for %s. Close it and try again.", s.path, lockTimeout)
	} else if err != nil {
		return s.damaged(err.Error())
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := checkMetaPages(file, db.Info().PageSize); err != nil {
		return s.wrapDecodeError(err)
	}
	return use(db)
}

// describeAbsence says why bbolt would take the file for a new one, and is empty if it would not.
func (s *Store) describeAbsence() string {
	if info, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) {
		return "it is missing"
	} else if err == nil && info.Size() == 0 {
		return "it is empty"
	}
	return ""
}

// open also returns the database's file, which the database owns.
func (s *Store) open(writes bool) (db *bbolt.DB, file *os.File, err error) {
	options := &bbolt.Options{ReadOnly: !writes, Timeout: attempt, PreLoadFreelist: true}
	options.OpenFile = func(path string, flag int, mode fs.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(path, flag, mode)
		return file, err
	}
	for began := time.Now(); ; {
		db, err := bbolt.Open(s.path, s.getFileMode(), options)
		if !errors.Is(err, bolterrors.ErrTimeout) || time.Since(began) > lockTimeout {
			return db, file, err
		}
		select {
		case <-s.GiveUp:
			return nil, nil, context.Canceled
		default:
		}
	}
}

var errGarbled = errors.New("a record is garbled")

// wrapDecodeError takes a record that cannot be decoded for damage.
func (s *Store) wrapDecodeError(err error) error {
	if _, garbled := errors.AsType[*json.SyntaxError](err); garbled || errors.Is(err, errGarbled) {
		return s.damaged(errGarbled.Error())
	}
	return err
}

package storage

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"path/filepath"
	"runtime"
	"strings"

	"go.etcd.io/bbolt"
)

// Verify reads all of the store, and returns a *Damaged if some of it cannot be read.
func (s *Store) Verify() error { return s.view(verifyAll) }

func verifyAll(tx *bbolt.Tx) error {
	if err := verifyRecords(tx, checkSyntax); err != nil {
		return err
	}
	return verifyPages(tx)
}

// checkSyntax finds the corruption that can be seen without a checksum.
func checkSyntax(r record) error {
	switch {
	case len(r.value) > 0 && r.value[0] == '{' && !json.Valid(r.value):
		return errGarbled
	case bytes.HasPrefix(r.key, statementKey("")):
		_, err := unpacked(r.value)
		return err
	}
	return nil
}

// verifyRecords compares every record with its checksum, and passes it to check.
func verifyRecords(tx *bbolt.Tx, check func(record) error) error {
	for _, name := range dataBuckets {
		if err := verifyBucket(getBucket(tx, name), check); err != nil {
			return err
		}
	}
	return nil
}

func verifyBucket(b bucket, check func(record) error) error {
	if b.records == nil || !b.unverified && (b.checksums == nil || b.records.Sequence() != b.checksums.Sequence()) {
		return errGarbled
	}
	for r, err := range b.scanForward() {
		if err == nil && r.value == nil {
			err = verifyBucket(b.getChild(r.key), check)
		} else if err == nil {
			err = check(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// verifyPages checks the order of the keys and the list of free pages, which only a lookup or a write would use.
func verifyPages(tx *bbolt.Tx) (err error) {
	pageCount := int(tx.Size()) / tx.DB().Info().PageSize
	for id := 0; id < pageCount; id++ { // Check would allocate for each page that a corrupt overflow count claims
		page, err := tx.Page(id)
		if err != nil {
			return err
		} else if page.Type == "free" {
			continue
		} else if id += page.OverflowCount; id >= pageCount {
			return errGarbled
		}
	}
	for range tx.Check() {
		err = errGarbled
	}
	return err
}

// checkMetaPages verifies both of bbolt's meta pages. bbolt silently falls back from a corrupt one to the other,
// which would undo the last transaction. The layout is that of common.Page and common.Meta in bbolt's source.
func checkMetaPages(file io.ReaderAt, pageSize int) error {
	const pageHeaderSize, checksumOffset = 16, 56
	var meta [checksumOffset + 8]byte
	for id := range 2 {
		if _, err := file.ReadAt(meta[:], int64(id*pageSize+pageHeaderSize)); err != nil {
			return err
		}
		checksum := fnv.New64a()
		checksum.Write(meta[:checksumOffset])
		if checksum.Sum64() != binary.NativeEndian.Uint64(meta[checksumOffset:]) {
			return errGarbled
		}
	}
	return nil
}

// A panicError is a panic inside a transaction. It is a bug, unless the store fails verification.
type panicError struct{ message, location string }

func (e *panicError) Error() string {
	return fmt.Sprintf("internal error at %s: %s. The workspace is intact and unchanged. Please report this.", e.location, e.message)
}

// recoverPanic makes work return a panic as a *panicError, so that its transaction is rolled back as for any error.
func recoverPanic(work func(*bbolt.Tx) error) func(*bbolt.Tx) error {
	return func(tx *bbolt.Tx) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = &panicError{message: fmt.Sprint(cause), location: findPanicLocation()}
			}
		}()
		return work(tx)
	}
}

// findPanicLocation must be called by the deferred function that recovers.
func findPanicLocation() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
}

package storage

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"go.etcd.io/bbolt"
)

// Format is the layout of the file that this version writes. Format 2 is format 1 with the checksums bucket.
const Format = 2

// format1Backup is the file in the backup directory that holds a format 1 store as it was before its migration.
const format1Backup = "format-1.db"

var dataBuckets = [][]byte{metaBucket, flowsBucket, documentsBucket, connectionsBucket, runsBucket, snapshotsBucket, loadsBucket}

// isNew reports whether no transaction has been committed. bbolt begins a file at transaction 1, and a write takes the next ID.
func isNew(tx *bbolt.Tx) bool { return tx.ID() == 1 || tx.Writable() && tx.ID() == 2 }

func initialize(tx *bbolt.Tx) error {
	for _, name := range dataBuckets {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return addChecksums(tx)
}

// checkFormat fails if the store is from a newer Mescla, or lacks a bucket of its format.
func checkFormat(tx *bbolt.Tx) error {
	meta := getBucket(tx, metaBucket)
	if meta.records == nil {
		return errGarbled
	}
	format, _ := strconv.Atoi(string(meta.records.Get(formatKey))) // unverified, since a newer format may have other checksums
	if format > Format {
		return fmt.Errorf("the workspace is in format %d, and this Mescla reads up to %d. Install a newer Mescla.", format, Format)
	} else if format < 1 || meta.unverified != (format == 1) {
		return errGarbled
	}
	for _, name := range dataBuckets {
		if exists, _ := getBucket(tx, name).exists(); !exists {
			return errGarbled
		}
	}
	return nil
}

// migrate brings a format 1 store to Format in the caller's transaction, which must not have changed anything yet.
func (s *Store) migrate(tx *bbolt.Tx) error {
	if !getBucket(tx, metaBucket).unverified {
		return nil
	}
	err := s.writeBackup(filepath.Join(s.getBackupDir(), format1Backup), func(tempPath string) error { return tx.CopyFile(tempPath, s.getFileMode()) })
	if err != nil {
		return fmt.Errorf("the workspace cannot be backed up before its migration to format %d: %w", Format, err)
	}
	return addChecksums(tx)
}

// addChecksums builds the checksum tree of the existing records, and sets the format.
func addChecksums(tx *bbolt.Tx) error {
	root, err := tx.CreateBucket(checksumsBucket)
	if err != nil {
		return err
	}
	for _, name := range dataBuckets {
		if err := addBucketChecksums(root, name, tx.Bucket(name)); err != nil {
			return err
		}
	}
	return put(getBucket(tx, metaBucket), formatKey, Format)
}

func addBucketChecksums(parent *bbolt.Bucket, name []byte, records *bbolt.Bucket) error {
	checksums, err := parent.CreateBucket(name)
	if err != nil || records == nil {
		return cmp.Or(err, errGarbled)
	}
	return errors.Join(checksums.SetSequence(records.Sequence()), records.ForEach(func(key, value []byte) error {
		if value == nil {
			return addBucketChecksums(checksums, key, records.Bucket(key))
		}
		return checksums.Put(key, computeChecksum(key, value))
	}))
}

package storage

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"iter"

	"go.etcd.io/bbolt"
)

// A bucket is a bbolt bucket whose records are verified as they are read, since bbolt has no checksums for its data pages.
//
// The checksums are in a parallel tree with the same keys. So a record that is missing, or that comes from a stale page,
// fails as a changed one does: with errGarbled. A child bucket that does not exist reads as empty.
type bucket struct {
	records, checksums *bbolt.Bucket
	// unverified is set in format 1, which has no checksums and is only read.
	unverified bool
}

// A record has a nil value if its key is that of a child bucket.
type record struct{ key, value []byte }

// getBucket returns a top-level bucket. checkFormat has made sure that it exists.
func getBucket(tx *bbolt.Tx, name []byte) bucket {
	checksums := tx.Bucket(checksumsBucket)
	if checksums == nil {
		return bucket{records: tx.Bucket(name), unverified: true}
	}
	return bucket{records: tx.Bucket(name), checksums: checksums.Bucket(name)}
}

func computeChecksum(key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, value))
}

func checkRecord(key, value, checksum []byte) error {
	if value == nil && checksum == nil || value != nil && bytes.Equal(checksum, computeChecksum(key, value)) {
		return nil
	}
	return errGarbled
}

// exists fails if only one of the two trees has the bucket.
func (b bucket) exists() (bool, error) {
	if !b.unverified && (b.records == nil) != (b.checksums == nil) {
		return false, errGarbled
	}
	return b.records != nil, nil
}

func (b bucket) getChild(key []byte) bucket {
	if b.records != nil {
		b.records = b.records.Bucket(key)
	}
	if b.checksums != nil {
		b.checksums = b.checksums.Bucket(key)
	}
	return b
}

// ensureChild returns a child bucket, which it creates unless it exists.
func (b bucket) ensureChild(key []byte) (bucket, error) {
	if exists, err := b.getChild(key).exists(); exists || err != nil {
		return b.getChild(key), err
	}
	records, recordsErr := b.records.CreateBucket(key)
	checksums, checksumsErr := b.checksums.CreateBucket(key)
	return bucket{records: records, checksums: checksums}, cmp.Or(recordsErr, checksumsErr)
}

// deleteChild accepts a key that has no bucket.
func (b bucket) deleteChild(key []byte) error {
	if exists, err := b.getChild(key).exists(); !exists {
		return err
	}
	return errors.Join(b.records.DeleteBucket(key), b.checksums.DeleteBucket(key))
}

// getBytes returns nil for an unknown key. The value is valid until the transaction ends.
func (b bucket) getBytes(key []byte) ([]byte, error) {
	if exists, err := b.exists(); !exists {
		return nil, err
	}
	value := b.records.Get(key)
	if b.unverified {
		return value, nil
	} else if err := checkRecord(key, value, b.checksums.Get(key)); err != nil {
		return nil, err
	}
	return value, nil
}

func (b bucket) putBytes(key, value []byte) error {
	return errors.Join(b.records.Put(key, value), b.checksums.Put(key, computeChecksum(key, value)))
}

// putBytesIfAbsent leaves an existing record as it is.
func (b bucket) putBytesIfAbsent(key []byte, encode func() []byte) error {
	if value, err := b.getBytes(key); value != nil || err != nil {
		return err
	}
	return b.putBytes(key, encode())
}

func (b bucket) deleteRecord(key []byte) error {
	return errors.Join(b.records.Delete(key), b.checksums.Delete(key))
}

// nextSequence counts in both trees, since a corrupt counter would reuse the key of an existing record.
func (b bucket) nextSequence() (uint64, error) {
	if b.records.Sequence() != b.checksums.Sequence() {
		return 0, errGarbled
	}
	_, err := b.checksums.NextSequence()
	next, recordsErr := b.records.NextSequence()
	return next, cmp.Or(err, recordsErr)
}

// scanForward yields the records in key order. It ends after yielding an error.
func (b bucket) scanForward() iter.Seq2[record, error] {
	return b.scan((*bbolt.Cursor).First, (*bbolt.Cursor).Next)
}

// scanBackward is scanForward from the highest key.
func (b bucket) scanBackward() iter.Seq2[record, error] {
	return b.scan((*bbolt.Cursor).Last, (*bbolt.Cursor).Prev)
}

func (b bucket) scan(start, advance func(*bbolt.Cursor) (key, value []byte)) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		exists, err := b.exists()
		if !exists {
			if err != nil {
				yield(record{}, err)
			}
			return
		}
		records, checksums := b.records.Cursor(), cmp.Or(b.checksums, b.records).Cursor()
		// Seek panics if a bucket's root is not a data page. First and Last would follow it into an endless loop.
		records.Seek(nil)
		checksums.Seek(nil)
		for move := start; ; move = advance {
			key, value := move(records)
			if !b.unverified {
				if checksumKey, checksum := move(checksums); !bytes.Equal(key, checksumKey) || checkRecord(key, value, checksum) != nil {
					yield(record{}, errGarbled)
					return
				}
			}
			if key == nil || !yield(record{key, value}, nil) {
				return
			}
		}
	}
}

func number(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

func put[T any](b bucket, key []byte, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return b.putBytes(key, data)
}

func get[T any](b bucket, key []byte) (value T, found bool, err error) {
	data, err := b.getBytes(key)
	if data == nil {
		return value, false, err
	}
	return value, true, json.Unmarshal(data, &value)
}

// all returns no value if one cannot be read.
func all[T any](b bucket) ([]T, error) {
	var values []T
	for r, err := range b.scanForward() {
		var value T
		if err == nil {
			err = json.Unmarshal(r.value, &value)
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

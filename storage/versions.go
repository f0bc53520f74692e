package storage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"go.etcd.io/bbolt"

	"mescla/engine/flow"
	"mescla/engine/schema"
)

// Version is what the store knows about one version of a flow, beside its content.
type Version struct {
	Number   int       `json:"number"`
	Author   string    `json:"author"`
	Created  time.Time `json:"created"`
	Note     string    `json:"note,omitempty"`
	Dir      string    `json:"folder"`
	Revision int       `json:"revision"` // goes up with each change
	// Production says that a run of the version has written to a production connection.
	Production bool `json:"production,omitempty"`
}

// ErrChanged says that a version was saved or removed by somebody else since it was loaded.
var ErrChanged = errors.New("the flow has been changed in another window or by a command")

// ErrNotDefault rejects a change to the parameters of a version that is not the default.
var ErrNotDefault = errors.New("parameters can be edited only in the flow's default version. Make this version the default first")

// version returns the version that has a number, or the default for 0.
func (e Entry) version(number int) (*Version, error) {
	number = cmp.Or(number, e.Default)
	if at := slices.IndexFunc(e.Versions, func(v Version) bool { return v.Number == number }); at >= 0 {
		return &e.Versions[at], nil
	}
	return nil, fmt.Errorf("%s has no version %d. Choose one from its list of versions.", e.Name, number)
}

// Version returns the version that was loaded, or else the default. It is zero if that version has been deleted.
func (e Entry) Version() Version {
	if v, err := e.version(e.Loaded); err == nil {
		return *v
	}
	return Version{}
}

// IsDefault reports whether the version that was loaded is the default.
func (e Entry) IsDefault() bool { return e.Version().Number == e.Default }

// VersionRows lists a flow's versions for a person.
func (e Entry) VersionRows() schema.Rows {
	rows := make([][]string, len(e.Versions))
	for i, v := range e.Versions {
		rows[i] = []string{strconv.Itoa(v.Number), map[bool]string{true: "default"}[v.Number == e.Default], v.Author, v.Created.Local().Format(time.DateTime), v.Note}
	}
	return schema.TextRows([]string{"version", "state", "author", "created", "note"}, rows)
}

func documentKey(id uint64, version int) []byte {
	return append(number(id), number(uint64(version))...)
}

// Load returns a flow's default version, and its entry as of now.
func (s *Store) Load(id uint64) (*flow.Flow, Entry, error) { return s.LoadVersion(id, 0) }

// LoadVersion is Load for the version that has a number, or the default for 0.
func (s *Store) LoadVersion(id uint64, version int) (f *flow.Flow, entry Entry, err error) {
	entry, err = s.look(id, func(tx *bbolt.Tx, entry *Entry) (err error) {
		entry.Loaded = cmp.Or(version, entry.Default)
		f, err = read(tx, *entry, version)
		return err
	})
	return f, entry, err
}

func read(tx *bbolt.Tx, entry Entry, version int) (*flow.Flow, error) {
	v, err := entry.version(version)
	if err != nil {
		return nil, err
	}
	document, err := getBucket(tx, documentsBucket).getBytes(documentKey(entry.ID, v.Number))
	if err != nil {
		return nil, err
	}
	f, err := flow.Decode(document)
	if err != nil {
		return nil, fmt.Errorf("the stored flow %s cannot be read: %w.", entry.Name, err)
	}
	f.Name, f.Dir = entry.Name, v.Dir
	return f, nil
}

// write rejects a flow that could not be read back.
func write(tx *bbolt.Tx, entry *Entry, v *Version, f *flow.Flow) error {
	document := flow.Encode(f)
	if _, err := flow.Decode(document); err != nil {
		return fmt.Errorf("the flow cannot be stored: %w.", err)
	}
	v.Revision, v.Dir, entry.Modified = v.Revision+1, f.Dir, time.Now()
	return getBucket(tx, documentsBucket).putBytes(documentKey(entry.ID, v.Number), document)
}

// Save replaces the content of the version that was loaded. It rejects if that has changed since, if another user
// holds the lock, and if the parameters differ in a version that is not the default.
func (s *Store) Save(loaded Entry, f *flow.Flow) (Entry, error) {
	return s.edit(loaded.ID, func(tx *bbolt.Tx, entry *Entry) error { return save(tx, entry, loaded.Version(), f) })
}

func save(tx *bbolt.Tx, entry *Entry, loaded Version, f *flow.Flow) error {
	v, _ := entry.version(loaded.Number)
	if v == nil || v.Revision != loaded.Revision || entry.Trashed {
		return ErrChanged
	}
	if entry.Loaded = v.Number; !entry.IsDefault() {
		if stored, err := read(tx, *entry, v.Number); err != nil || !stored.SameParameters(f) {
			return cmp.Or(err, ErrNotDefault)
		}
	}
	return write(tx, entry, v, f)
}

// AddVersion stores a flow as a further version, which is the entry's Loaded. The default stays as it is.
func (s *Store) AddVersion(id uint64, f *flow.Flow, note string) (Entry, error) {
	return s.edit(id, func(tx *bbolt.Tx, entry *Entry) error { return s.addVersion(tx, entry, f, note) })
}

// SaveAsRecoveryVersion keeps edits that could not be saved as a version of their own. It alone needs no lock.
func (s *Store) SaveAsRecoveryVersion(loaded Entry, f *flow.Flow) (Entry, error) {
	return s.change(loaded.ID, func(tx *bbolt.Tx, entry *Entry) error {
		return s.addVersion(tx, entry, f, fmt.Sprintf("Unsaved edits to version %d", loaded.Version().Number))
	})
}

func (s *Store) addVersion(tx *bbolt.Tx, entry *Entry, f *flow.Flow, note string) error {
	entry.Latest++
	entry.Versions = append(entry.Versions, Version{Number: entry.Latest, Author: s.User, Created: time.Now(), Note: note})
	entry.Loaded = entry.Latest
	return write(tx, entry, &entry.Versions[len(entry.Versions)-1], f)
}

// SetDefault chooses the version that runs unless another is asked for.
func (s *Store) SetDefault(id uint64, version int) (Entry, error) {
	return s.edit(id, func(_ *bbolt.Tx, entry *Entry) error {
		v, err := entry.version(version)
		if err == nil {
			entry.Default, entry.Modified = v.Number, time.Now()
		}
		return err
	})
}

// DeleteVersion removes a version that is not the default. Its number is never used again.
func (s *Store) DeleteVersion(id uint64, version int) (Entry, error) {
	return s.edit(id, func(tx *bbolt.Tx, entry *Entry) error {
		if v, err := entry.version(version); err != nil {
			return err
		} else if v.Number == entry.Default {
			return fmt.Errorf("version %d is the default of %s. Make another the default first.", v.Number, entry.Name)
		}
		entry.Versions = slices.DeleteFunc(entry.Versions, func(v Version) bool { return v.Number == version })
		return getBucket(tx, documentsBucket).deleteRecord(documentKey(id, version))
	})
}

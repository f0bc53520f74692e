package storage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"go.etcd.io/bbolt"

	"mescla/engine/flow"
	"mescla/engine/lazy"
)

// Entry is what the store knows about a flow, beside its content.
type Entry struct {
	ID       uint64    `json:"id"`
	Name     string    `json:"name"`
	Modified time.Time `json:"modified"`
	Trashed  bool      `json:"trashed,omitempty"`
	Versions []Version `json:"versions"`
	// Default is the number of the version that runs, and Latest the highest that there has been.
	Default int  `json:"default"`
	Latest  int  `json:"latest"`
	Lock    Lock `json:"lock,omitzero"`
	Link    Link `json:"link,omitzero"`
	// Loaded is the number of the version that came with the entry. 0 stands for the default.
	Loaded int `json:"-"`
}

var flowName = lazy.Regexp(`^[\pL\pN_][^\pC/\\]*$`)

// Flows returns the flows by name, those in the trash among them.
func (s *Store) Flows() (entries []Entry, err error) {
	err = s.view(func(tx *bbolt.Tx) (err error) {
		entries, err = all[Entry](getBucket(tx, flowsBucket))
		return err
	})
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return entries, err
}

// Find returns the flow that has a name and is not in the trash.
func (s *Store) Find(name string) (entry Entry, found bool, err error) {
	err = s.view(func(tx *bbolt.Tx) (err error) {
		labels, err := all[label](getBucket(tx, flowsBucket))
		if match, is := named(labels, name); is && err == nil {
			entry, found, err = get[Entry](getBucket(tx, flowsBucket), number(match.ID))
		}
		return err
	})
	return entry, found, err
}

// A label is the part of an Entry that a search by name decodes.
type label struct {
	ID      uint64 `json:"id"`
	Name    string `json:"name"`
	Trashed bool   `json:"trashed"`
}

func named(labels []label, name string) (label, bool) {
	for _, l := range labels {
		if !l.Trashed && strings.EqualFold(l.Name, name) {
			return l, true
		}
	}
	return label{}, false
}

var errGone = errors.New("the flow is no longer in the workspace")

func entryOf(tx *bbolt.Tx, id uint64) (Entry, error) {
	entry, found, err := get[Entry](getBucket(tx, flowsBucket), number(id))
	if !found && err == nil {
		return entry, errGone
	}
	return entry, err
}

// NameConflictPolicy is what Add does if the flow's name is taken.
type NameConflictPolicy int

// The ways out of a clash.
const (
	Refuse   NameConflictPolicy = iota
	Renumber                    // the new flow gets a numbered name
)

// Add stores a new flow, as its version 1.
func (s *Store) Add(f *flow.Flow, clash NameConflictPolicy) (Entry, error) {
	return s.add(f, clash, "")
}

func (s *Store) add(f *flow.Flow, clash NameConflictPolicy, note string) (entry Entry, err error) {
	err = s.update(func(tx *bbolt.Tx) (err error) {
		entry = Entry{Name: f.Name, Default: 1}
		if entry.ID, err = getBucket(tx, flowsBucket).nextSequence(); err != nil {
			return err
		}
		return cmp.Or(claimName(tx, &entry, clash), s.addVersion(tx, &entry, f, note), putEntry(tx, &entry))
	})
	return entry, err
}

func claimName(tx *bbolt.Tx, entry *Entry, clash NameConflictPolicy) error {
	if !flowName().MatchString(entry.Name) || utf8.RuneCountInString(entry.Name) > 100 {
		return fmt.Errorf("%q cannot name a flow. Begin with a letter or a digit, use no slash, and keep to 100 characters.", entry.Name)
	}
	labels, err := all[label](getBucket(tx, flowsBucket))
	labels = slices.DeleteFunc(labels, func(other label) bool { return other.ID == entry.ID })
	for base, n := entry.Name, 2; err == nil; n++ {
		other, taken := named(labels, entry.Name)
		switch {
		case !taken:
			return nil
		case clash == Refuse:
			return fmt.Errorf("another flow is named %q. Choose another name.", other.Name)
		}
		entry.Name = base + "_" + strconv.Itoa(n)
	}
	return err
}

// putEntry ends every change of a flow.
func putEntry(tx *bbolt.Tx, entry *Entry) error {
	syncLinkedFile(tx, entry)
	return put(getBucket(tx, flowsBucket), number(entry.ID), *entry)
}

// Rename gives a flow another name.
func (s *Store) Rename(id uint64, name string) (Entry, error) {
	return s.edit(id, func(tx *bbolt.Tx, entry *Entry) error {
		entry.Name, entry.Modified = name, time.Now()
		return claimName(tx, entry, Refuse)
	})
}

// Trash puts a flow in the trash.
func (s *Store) Trash(id uint64) error {
	_, err := s.edit(id, func(_ *bbolt.Tx, entry *Entry) error {
		entry.Trashed, entry.Modified, entry.Lock = true, time.Now(), Lock{}
		return nil
	})
	return err
}

// Restore takes a flow out of the trash, under a numbered name if its own is taken.
func (s *Store) Restore(id uint64) (Entry, error) {
	return s.edit(id, func(tx *bbolt.Tx, entry *Entry) error {
		entry.Trashed, entry.Modified = false, time.Now()
		return claimName(tx, entry, Renumber)
	})
}

// Purge removes a flow that is in the trash, its versions and its runs, for good.
func (s *Store) Purge(id uint64) error {
	return s.update(func(tx *bbolt.Tx) error {
		entry, err := entryOf(tx, id)
		if err != nil {
			return err
		} else if !entry.Trashed {
			return fmt.Errorf("%s is not in the trash.", entry.Name)
		}
		for _, v := range entry.Versions {
			err = errors.Join(err, getBucket(tx, documentsBucket).deleteRecord(documentKey(id, v.Number)))
		}
		return errors.Join(err, getBucket(tx, flowsBucket).deleteRecord(number(id)), dropRuns(tx, entry.History()))
	})
}

// look reads a flow's entry, and more in the same transaction.
func (s *Store) look(id uint64, more func(*bbolt.Tx, *Entry) error) (entry Entry, err error) {
	err = s.view(func(tx *bbolt.Tx) (err error) {
		if entry, err = entryOf(tx, id); err != nil {
			return err
		}
		return more(tx, &entry)
	})
	if err == nil && entry.ID == 0 {
		err = errGone
	}
	return entry, err
}

// change changes a flow, whoever holds its lock.
func (s *Store) change(id uint64, edit func(*bbolt.Tx, *Entry) error) (entry Entry, err error) {
	err = s.update(func(tx *bbolt.Tx) (err error) {
		if entry, err = entryOf(tx, id); err != nil {
			return err
		}
		if err := edit(tx, &entry); err != nil {
			return err
		}
		return putEntry(tx, &entry)
	})
	return entry, err
}

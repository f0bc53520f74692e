package storage

import (
	"fmt"
	"maps"
	"time"

	"go.etcd.io/bbolt"

	"mescla/engine/flow"
)

// leaseTime is how long a lock outlives a designer that has crashed.
const leaseTime = time.Minute

// Lock says who may edit a flow. It is free unless it is kept, or one of its leases is running.
type Lock struct {
	User  string    `json:"user"`
	Since time.Time `json:"since"`
	// Kept says that the lock lasts until it is unlocked.
	Kept bool `json:"kept,omitempty"`
	// Leases say, for each of the user's open Stores, when its hold ends.
	Leases map[string]time.Time `json:"leases,omitempty"`
}

// Held reports whether anybody holds the lock now.
func (l Lock) Held() bool {
	held := l.Kept
	for _, end := range l.Leases {
		held = held || time.Now().Before(end)
	}
	return held
}

func (l Lock) String() string {
	if !l.Held() {
		return ""
	}
	return l.User + " since " + l.Since.Local().Format("2006-01-02 15:04")
}

// LockedError rejects a change to a flow whose lock another user holds.
type LockedError struct {
	Flow string
	Lock Lock
}

func (e *LockedError) Error() string {
	return fmt.Sprintf("%s is locked by %s. You can run or copy it; to edit it, wait or take the lock over.", e.Flow, e.Lock)
}

// Editable returns a *LockedError if another user holds an entry's lock, and otherwise nil.
func (s *Store) Editable(entry Entry) error {
	if entry.Lock.Held() && entry.Lock.User != s.User {
		return &LockedError{Flow: entry.Name, Lock: entry.Lock}
	}
	return nil
}

// edit is change, for all that another user's lock forbids.
func (s *Store) edit(id uint64, change func(*bbolt.Tx, *Entry) error) (Entry, error) {
	return s.change(id, func(tx *bbolt.Tx, entry *Entry) error {
		if err := s.Editable(*entry); err != nil {
			return err
		}
		return change(tx, entry)
	})
}

// take makes a lock the user's, for good or for the length of a lease.
func (s *Store) take(lock *Lock, keep bool) {
	if !lock.Held() || lock.User != s.User {
		*lock = Lock{User: s.User, Since: time.Now()}
	}
	if keep {
		lock.Kept = true
		return
	}
	leases := map[string]time.Time{}
	maps.Copy(leases, lock.Leases)
	maps.DeleteFunc(leases, func(_ string, end time.Time) bool { return time.Now().After(end) })
	leases[s.holder], lock.Leases = time.Now().Add(s.leaseTime), leases
}

// Lock takes a flow's lock until Unlock.
func (s *Store) Lock(id uint64) (Entry, error) {
	return s.edit(id, func(_ *bbolt.Tx, entry *Entry) error {
		s.take(&entry.Lock, true)
		return nil
	})
}

// Unlock frees a lock that is the user's own.
func (s *Store) Unlock(id uint64) (Entry, error) {
	return s.edit(id, func(_ *bbolt.Tx, entry *Entry) error {
		entry.Lock = Lock{}
		return nil
	})
}

// TakeOver takes a flow's lock from whoever holds it: until Unlock if keep is set, and otherwise as a lease.
func (s *Store) TakeOver(id uint64, keep bool) (Entry, error) {
	return s.change(id, func(_ *bbolt.Tx, entry *Entry) error {
		s.take(&entry.Lock, keep)
		return nil
	})
}

// SaveLeased is Save, and also takes the flow's lock as a lease. Watch renews that, and Release ends it.
func (s *Store) SaveLeased(loaded Entry, f *flow.Flow) (Entry, error) {
	return s.edit(loaded.ID, func(tx *bbolt.Tx, entry *Entry) error {
		s.take(&entry.Lock, false)
		return save(tx, entry, loaded.Version(), f)
	})
}

// Watch returns a flow's entry as of now, and renews this Store's lease on it, if it has one. Call it every few seconds.
func (s *Store) Watch(id uint64) (Entry, error) {
	due := func(entry *Entry) bool {
		end, leased := entry.Lock.Leases[s.holder]
		return leased && time.Until(end) < s.leaseTime*2/3
	}
	entry, err := s.look(id, func(*bbolt.Tx, *Entry) error { return nil })
	if err != nil || !due(&entry) {
		return entry, err
	}
	return s.change(id, func(_ *bbolt.Tx, entry *Entry) error {
		if due(entry) {
			s.take(&entry.Lock, false)
		}
		return nil
	})
}

// Release ends this Store's lease on a flow. The user's other windows keep theirs.
func (s *Store) Release(id uint64) error {
	_, err := s.change(id, func(_ *bbolt.Tx, entry *Entry) error {
		delete(entry.Lock.Leases, s.holder)
		return nil
	})
	return err
}

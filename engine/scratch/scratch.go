// Package scratch gives each process a private directory, and cleans up after processes that died.
//
// A directory's owner holds a lock on it while it lives. Before the owner puts anything
// elsewhere, it records that in the directory, so that whoever finds the lock free knows what to remove.
package scratch

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"mescla/engine/schema"
)

const (
	lockSuffix   = ".lock"
	recordSuffix = ".staged"
	// leftPrefix marks the record of something that its owner has given up on.
	leftPrefix = "left-"
)

// Staged is something temporary outside the directory.
type Staged struct {
	// Draft is the path of an unfinished output file.
	Draft string `json:"draft,omitempty"`

	// Connection and URL are the ID and the address of the warehouse that holds a Volume's Folder, or a Table.
	Connection string           `json:"connection,omitempty"`
	URL        string           `json:"url,omitempty"`
	Dir        string           `json:"folder,omitempty"`
	Table      schema.TableName `json:"table,omitzero"`
}

func (s Staged) String() string { return cmp.Or(s.Draft, s.Dir, s.Table.String()) }

// Dir is one process's scratch directory.
type Dir struct {
	Path string
	lock *flock.Flock
}

// Open makes a directory under root.
func Open(root string) (*Dir, error) {
	if err := os.MkdirAll(root, 0o777); err != nil {
		return nil, err
	}
	for {
		path := filepath.Join(root, rand.Text())
		lock := flock.New(path + lockSuffix)
		if err := lock.Lock(); err != nil {
			return nil, err
		}
		// A sweep may have taken the new lock for a dead one's, and removed it.
		if _, err := os.Stat(lock.Path()); err == nil {
			return &Dir{Path: path, lock: lock}, os.Mkdir(path, 0o700)
		}
		if err := lock.Close(); err != nil {
			return nil, err
		}
	}
}

// Record notes something that is about to be staged. Call settle after the attempt to remove it.
// If that has failed, any later Sweep tries again.
func (f *Dir) Record(staged Staged) (settle func(removed bool), err error) {
	name := rand.Text() + recordSuffix
	path := filepath.Join(f.Path, name)
	data, err := json.Marshal(staged)
	if err != nil {
		return nil, err
	}
	return func(removed bool) {
		if removed {
			_ = os.Remove(path)
		} else {
			_ = os.Rename(path, filepath.Join(f.Path, leftPrefix+name))
		}
	}, os.WriteFile(path, data, 0o600)
}

// Close removes the directory, but for the records of what is still staged.
func (f *Dir) Close() error {
	return f.empty(func(Staged) bool { return false })
}

// Sweep empties the directories of dead processes. It offers to remove what they staged, and what live ones have given up on.
// remove reports whether that is gone.
func (f *Dir) Sweep(remove func(Staged) bool) {
	root := filepath.Dir(f.Path)
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), lockSuffix)
		if !isLock {
			continue
		}
		other := &Dir{Path: filepath.Join(root, name), lock: flock.New(filepath.Join(root, entry.Name()))}
		if dead, _ := other.lock.TryLock(); dead {
			_ = other.empty(remove) // the next sweep tries again
		} else {
			other.removeLeft(remove)
		}
	}
}

func (f *Dir) removeLeft(remove func(Staged) bool) {
	entries, _ := os.ReadDir(f.Path)
	for _, entry := range entries {
		path := filepath.Join(f.Path, entry.Name())
		if staged, isRecord := readRecord(path); isRecord && strings.HasPrefix(entry.Name(), leftPrefix) && remove(staged) {
			_ = os.Remove(path)
		}
	}
}

func (f *Dir) empty(remove func(Staged) bool) error {
	entries, err := os.ReadDir(f.Path)
	var failures []error
	kept := errors.Is(err, fs.ErrPermission) // another user's, whose own next run empties it
	for _, entry := range entries {
		path := filepath.Join(f.Path, entry.Name())
		if staged, isRecord := readRecord(path); isRecord && !remove(staged) {
			kept = true
		} else {
			failures = append(failures, os.RemoveAll(path))
		}
	}
	if !kept {
		failures = append(failures, os.RemoveAll(f.Path), os.Remove(f.lock.Path()))
	}
	return errors.Join(append(failures, f.lock.Close())...)
}

func readRecord(path string) (Staged, bool) {
	var staged Staged
	if !strings.HasSuffix(path, recordSuffix) {
		return staged, false
	}
	data, err := os.ReadFile(path)
	return staged, err == nil && json.Unmarshal(data, &staged) == nil
}

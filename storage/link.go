package storage

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"go.etcd.io/bbolt"

	"mescla/engine/flow"
)

// Link ties a flow's default version to a flow file. The file is rewritten after each change, but never while it
// holds an outside change: content that the workspace has not seen.
type Link struct {
	Path string `json:"path"`
	// Seen is the digest of the file's flow when it was last in step.
	Seen string `json:"seen,omitempty"`
	// Failure is why the file could not be written the last time.
	Failure string `json:"failure,omitempty"`
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// digestAt tells flows apart as a file at a path would hold them. Their names, comments and layout do not count.
func digestAt(path string, f *flow.Flow) string {
	moved := f.Clone()
	moved.MoveTo(filepath.Dir(path))
	moved.Name = ""
	return digest(flow.Encode(moved))
}

// Link links a flow to the file at an absolute path, which it writes unless that exists. An empty path unlinks it.
// A file that exists with another flow is an outside change.
func (s *Store) Link(id uint64, path string) (Entry, error) {
	return s.edit(id, func(tx *bbolt.Tx, entry *Entry) error {
		if entry.Link = (Link{Path: path}); path == "" {
			return nil
		}
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			_, err := flow.ReadFile(path)
			return err
		}
		f, err := read(tx, *entry, 0)
		if err != nil {
			return err
		}
		return flow.WriteFile(path, f)
	})
}

// syncLinkedFile writes the default version to the linked file. A file that cannot be written never stops a save.
func syncLinkedFile(tx *bbolt.Tx, entry *Entry) {
	link := &entry.Link
	if link.Failure = ""; link.Path == "" || entry.Trashed {
		return
	}
	theirs, unreadable := flow.ReadFile(link.Path) // ReadExternalChange reports that
	own, err := read(tx, *entry, 0)
	if unreadable != nil || err != nil {
		return
	}
	switch found, expected := digestAt(link.Path, theirs), digestAt(link.Path, own); found {
	case expected:
		link.Seen = expected
	case link.Seen:
		if err := flow.WriteFile(link.Path, own); err != nil {
			link.Failure = err.Error()
		} else {
			link.Seen = expected
		}
	}
}

// ReadExternalChange returns the flow in the linked file if that holds an outside change, and otherwise nil.
// Its error says why the file is not being kept in step.
func (s *Store) ReadExternalChange(id uint64) (theirs *flow.Flow, err error) {
	_, err = s.look(id, func(tx *bbolt.Tx, entry *Entry) error {
		link := entry.Link
		if link.Path == "" {
			return nil
		}
		f, err := flow.ReadFile(link.Path)
		if err != nil {
			return fmt.Errorf("the linked file is not kept in step until it is mended, or linked again: %w", err)
		}
		found := digestAt(link.Path, f)
		if found == link.Seen && link.Failure != "" {
			return errors.New("the linked file is behind, since it cannot be written: " + link.Failure)
		} else if found == link.Seen {
			return nil
		}
		own, err := read(tx, *entry, 0)
		if err == nil && found != digestAt(link.Path, own) {
			theirs = f
		}
		return err
	})
	return theirs, err
}

// TakeOutsideChange stores what ReadExternalChange returned as a further version. Unless that is made the default,
// the file is then rewritten from the default.
func (s *Store) TakeOutsideChange(id uint64, theirs *flow.Flow, asDefault bool) (Entry, error) {
	return s.edit(id, func(tx *bbolt.Tx, entry *Entry) error {
		err := s.addVersion(tx, entry, theirs, "Changed outside, in "+filepath.Base(entry.Link.Path))
		if entry.Link.Seen = digestAt(entry.Link.Path, theirs); asDefault {
			entry.Default = entry.Loaded
		}
		return err
	})
}

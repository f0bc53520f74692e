package storage

import "go.etcd.io/bbolt"

// WindowState is how the designer's window was left.
type WindowState struct {
	Tabs []Tab `json:"tabs"`
	// Front is the ID of the flow in front, or 0 for the start page.
	Front uint64 `json:"front"`
	// Recent holds the IDs of the flows that have been in front, the latest first.
	Recent []uint64 `json:"recent"`
	// CanvasHeight and CanvasWidth are the shares that the results and the form leave. 0 is unset.
	CanvasHeight float64 `json:"canvas_height"`
	CanvasWidth  float64 `json:"canvas_width"`
	// CrashLog is the size of the crash log that the user has been told of.
	CrashLog int64 `json:"crash_log"`
}

// Tab is an open flow. Version is 0 for its default.
type Tab struct {
	ID      uint64 `json:"id"`
	Version int    `json:"version"`
}

var deskKey = []byte("desk")

// Desk returns the window as it was left, and reports whether there has been one.
func (s *Store) Desk() (desk WindowState, found bool, err error) {
	err = s.view(func(tx *bbolt.Tx) (err error) {
		desk, found, err = get[WindowState](getBucket(tx, metaBucket), deskKey)
		return err
	})
	return desk, found, err
}

// SetDesk remembers the window.
func (s *Store) SetDesk(desk WindowState) error {
	return s.update(func(tx *bbolt.Tx) error { return put(getBucket(tx, metaBucket), deskKey, desk) })
}

package schemacache

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"mescla/engine/warehouse/databricks"
)

// outageMemory is how long a failure to connect is taken to last, so that not every edit waits for it again.
const outageMemory = 30 * time.Second

// Cache holds what warehouses have answered. Each user's answers are private, as are their permissions.
type Cache struct {
	Dir string

	outages sync.Map // a connection's directory -> outage
}

type outage struct {
	err error
	at  time.Time
}

func digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

func (m *Cache) dir(connection databricks.Connection) string {
	return filepath.Join(m.Dir, digest(fmt.Sprintln(os.Getuid(), connection.ID, connection.Address)))
}

// Forget drops all that is known about a connection.
func (m *Cache) Forget(connection databricks.Connection) error {
	m.Retry(connection)
	return os.RemoveAll(m.dir(connection))
}

// Retry forgets that a connection has just failed.
func (m *Cache) Retry(connection databricks.Connection) { m.outages.Delete(m.dir(connection)) }

func (m *Cache) recentOutage(connection databricks.Connection) error {
	if last, known := m.outages.Load(m.dir(connection)); known && time.Since(last.(outage).at) < outageMemory {
		return last.(outage).err
	}
	return nil
}

func (m *Cache) noteOutage(connection databricks.Connection, err error) {
	m.outages.Store(m.dir(connection), outage{err, time.Now()})
}

// An entry is the file that holds the answer to one question.
type entry string

func (m *Cache) entry(connection databricks.Connection, question string) entry {
	return entry(filepath.Join(m.dir(connection), digest(question)+".json"))
}

type dated[T any] struct {
	Answer T
	At     time.Time
}

func load[T any](e entry) (saved dated[T], found bool) {
	data, err := os.ReadFile(string(e))
	return saved, err == nil && json.Unmarshal(data, &saved) == nil
}

// save gives up quietly, since an answer that is not saved is asked for again.
func save[T any](e entry, answer T) {
	dir := filepath.Dir(string(e))
	_ = os.MkdirAll(filepath.Dir(dir), 0o777)
	_ = os.Mkdir(dir, 0o700)
	draft, err := os.CreateTemp(dir, "draft")
	if err != nil {
		return
	}
	defer os.Remove(draft.Name())
	if errors.Join(json.NewEncoder(draft).Encode(dated[T]{answer, time.Now()}), draft.Close()) == nil {
		_ = os.Rename(draft.Name(), string(e))
	}
}

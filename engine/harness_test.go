package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/databricks/databrickstest"
)

// An engineHarness is an engine in an empty workspace, with one connection named db.
type engineHarness struct {
	*engine.Engine
	*databrickstest.Warehouse // nil if db is a file
	config                    engine.Config
	connection                engine.Connection

	mutex   sync.Mutex
	notices []string
}

// failer is what testing.TB and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, arguments ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func newEngineHarness(t testing.TB, url string) *engineHarness {
	s := &engineHarness{}
	var err error
	s.connection, err = engine.NewConnection("db", url)
	must(t, err)
	s.config = engine.Config{
		Workspace: t.TempDir(), Secrets: &databrickstest.Secrets{},
		Connections: func() ([]engine.Connection, error) { return []engine.Connection{s.connection}, nil },
		Notify: func(message string) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.notices = append(s.notices, message)
		},
	}
	s.Engine = s.another(t)
	return s
}

// another opens a further engine in the workspace, as another process would.
func (s *engineHarness) another(t testing.TB) *engine.Engine {
	e, err := engine.Open(s.config)
	must(t, err)
	t.Cleanup(func() { _ = e.Close() })
	return e
}

func newLocalHarness(t testing.TB) *engineHarness {
	return newEngineHarness(t, "duckdb:"+filepath.Join(t.TempDir(), "db.duckdb"))
}

// newWarehouseHarness skips the test if no warehouse is set, and fails it if it leaves anything staged.
func newWarehouseHarness(t testing.TB, edits ...func(*databricks.Address)) *engineHarness {
	w := databrickstest.Open(t)
	address := w.Connection.Address
	for _, edit := range edits {
		edit(&address)
	}
	s := newEngineHarness(t, address.String())
	if s.Warehouse = w; w.Token != "" {
		signIn, _ := s.Databricks(s.connection)
		must(t, signIn.SaveSecret(databricks.Secret(w.Token)))
	}
	t.Cleanup(func() { w.CheckNothingStaged(t) })
	return s
}

func withoutVolume(address *databricks.Address) { address.Volume = "" }

// byBothPaths runs a test with a Volume and without.
func byBothPaths(t *testing.T, test func(*testing.T, *engineHarness)) {
	t.Run("volume", func(t *testing.T) { test(t, newWarehouseHarness(t)) })
	t.Run("inserts", func(t *testing.T) { test(t, newWarehouseHarness(t, withoutVolume)) })
}

// sql runs statements in db, and returns the last one's rows.
func (s *engineHarness) sql(t failer, statements ...string) []string {
	t.Helper()
	return s.sqlIn(t, "db", statements...)
}

func (s *engineHarness) sqlIn(t failer, connection string, statements ...string) []string {
	t.Helper()
	var rows schema.Rows
	for _, statement := range statements {
		must(t, s.Engine.Query(context.Background(), connection, statement, &rows))
	}
	return lines(rows.Values)
}

func lines(rows [][]schema.Value) []string {
	var lines []string
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, value := range row {
			if cells[i] = value.Text; value.Null {
				cells[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

func sorted(lines []string) []string { return slices.Sorted(slices.Values(lines)) }

func discardProgress(engine.Progress) {}

func (s *engineHarness) run(t failer, f *flow.Flow) []engine.WriteResult {
	t.Helper()
	outcomes, err := s.Run(context.Background(), f, discardProgress)
	must(t, err)
	return outcomes
}

// flowOf makes a flow of nodes in YAML, whose files are in the workspace.
func (s *engineHarness) flowOf(t failer, nodes ...string) *flow.Flow {
	t.Helper()
	f, err := flow.Decode([]byte("mescla: 1\nname: example\nnodes:\n- {" + strings.Join(nodes, "}\n- {") + "}\n"))
	must(t, err)
	f.Dir = s.config.Workspace
	return f
}

func (s *engineHarness) path(name string) string { return filepath.Join(s.config.Workspace, name) }

func (s *engineHarness) writeFile(t failer, name, content string) {
	t.Helper()
	must(t, os.WriteFile(s.path(name), []byte(content), 0o600))
}

func assertLinesEqual(t failer, what string, got []string, want ...string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("%s, from line %d on:\n got %s\nwant %s", what, i+1, excerpt(got, i), excerpt(want, i))
		}
	}
}

func excerpt(lines []string, from int) string {
	return fmt.Sprintf("%.300q (%d lines)", lines[min(from, len(lines)):min(from+4, len(lines))], len(lines))
}

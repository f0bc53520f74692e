package engine_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/databricks/databrickstest"
)

const (
	upsert   = "mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert}"
	appended = "mode: append"
)

func (s *engineHarness) fileFlow(t failer, csv, write string) *flow.Flow {
	s.writeFile(t, "in.csv", "id,name\n"+csv)
	return s.flowOf(t, "name: file, tool: input, path: in.csv", "name: in, tool: stream_in, input: file, connection: db",
		"name: save, tool: write, input: in, table: goods, "+write)
}

func (s *engineHarness) withGoods(t testing.TB) *engineHarness {
	s.sql(t, "CREATE TABLE goods AS SELECT CAST(1 AS BIGINT) AS id, 'bolt' AS name")
	return s
}

func (s *engineHarness) goods(t failer) []string {
	return s.sql(t, "SELECT * FROM goods ORDER BY id, name")
}

// TestNoWriteIsAppliedTwice appends, since a merge that is applied twice looks like one.
func TestNoWriteIsAppliedTwice(t *testing.T) {
	s := newWarehouseHarness(t).withGoods(t)
	f, want := s.fileFlow(t, "2,nut\n", appended), []string{"1|bolt"}
	for _, test := range []struct {
		name  string
		fault databrickstest.FaultKind
		err   error
	}{
		{"cut before the commit", databrickstest.CutBefore, databricks.ErrNotApplied},
		{"cut after the commit", databrickstest.CutAfter, nil},
		{"429", databrickstest.TooManyRequests, nil},
		{"503 before the commit", databrickstest.Unavailable, databricks.ErrNotApplied},
		{"503 after the commit", databrickstest.UnavailableAfter, nil},
		{"conflict", databrickstest.Conflict, nil},
		{"no permission", databrickstest.Denied, databricks.ErrPermission},
	} {
		t.Run(test.name, func(t *testing.T) {
			s.Gateway(t).Inject(databrickstest.Fault{Kind: test.fault, Match: "INSERT INTO"})
			outcomes, err := s.Run(t.Context(), f, discardProgress)
			if !errors.Is(err, test.err) || (err == nil) != (len(outcomes) == 1 && outcomes[0].Inserted == 1) {
				t.Errorf("got %v and %v, want the error %v", outcomes, err, test.err)
			}
			if test.err == nil {
				want = append(want, "2|nut")
			}
			assertLinesEqual(t, "the table", s.goods(t), want...)
			s.CheckNothingStaged(t)
		})
	}
}

func TestCancelStopsTheStatementAndUnstages(t *testing.T) {
	s := newWarehouseHarness(t, withoutVolume).withGoods(t)
	gateway := s.Gateway(t)
	gateway.Inject(databrickstest.Fault{Kind: databrickstest.Slow, Match: "MERGE INTO"})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil && (gateway.Count("MERGE INTO") == 0 || gateway.Running() == 0) {
			time.Sleep(50 * time.Millisecond)
		}
	}()
	outcomes, err := s.Run(ctx, s.fileFlow(t, "2,nut\n", upsert), discardProgress)
	if !errors.Is(err, context.Canceled) || len(outcomes) > 0 || gateway.Running() > 0 {
		t.Errorf("got %v and %v, with %d statements running", outcomes, err, gateway.Running())
	}
	assertLinesEqual(t, "the table", s.goods(t), "1|bolt")
}

func TestTwoMergesAtOnce(t *testing.T) {
	s := newWarehouseHarness(t).withGoods(t)
	f, ready := s.fileFlow(t, "1,screw\n2,nut\n", upsert), make(chan struct{})
	var runs errgroup.Group
	var counts [2]engine.Counts
	for i, e := range []*engine.Engine{s.Engine, s.another(t)} {
		runs.Go(func() error {
			outcomes, err := e.Run(t.Context(), f, func(p engine.Progress) {
				if strings.HasPrefix(p.Title, "Writing main") { // both have counted, and neither has written
					select {
					case ready <- struct{}{}:
					case <-ready:
					case <-time.After(time.Minute):
					}
				}
			})
			if err == nil {
				counts[i] = outcomes[0].Counts
			}
			return err
		})
	}
	must(t, runs.Wait())
	assertLinesEqual(t, "the table", s.goods(t), "1|screw", "2|nut")
	if !slices.Contains(counts[:], engine.Counts{Updated: 1, Inserted: 1}) || !slices.Contains(counts[:], engine.Counts{Unchanged: 2}) {
		t.Errorf("they counted %+v", counts)
	}
}

// TestGuardHoldsAfterConflict has a repeated key that does nothing, until another write gets in after the guards.
func TestGuardHoldsAfterConflict(t *testing.T) {
	for _, test := range []struct {
		name, source, actions, other string
		want                         []string
	}{
		{"update", "2,same\n2,other\n", "matched: update", "INSERT INTO goods VALUES (2, 'same')", []string{"1|bolt", "2|same"}},
		{"insert", "1,one\n1,other\n", "matched: keep, unmatched: insert", "DELETE FROM goods", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newWarehouseHarness(t).withGoods(t)
			s.Gateway(t).Inject(databrickstest.Fault{Kind: databrickstest.Conflict, Match: "MERGE INTO"})
			f := s.fileFlow(t, test.source, "mode: merge, merge: {keys: [{source: id, target: id}], "+test.actions+"}")
			_, err := s.Run(t.Context(), f, func(p engine.Progress) {
				if strings.HasPrefix(p.Title, "Writing main") {
					s.Exec(t, test.other)
				}
			})
			if err == nil || !strings.Contains(err.Error(), "Another write has changed the table") {
				t.Errorf("got %v", err)
			}
			assertLinesEqual(t, "the table", s.goods(t), test.want...)
		})
	}
}

func TestSignInFaultsHaveTheirOwnMessages(t *testing.T) {
	s := newWarehouseHarness(t)
	f := s.flowOf(t, "name: rows, tool: connect, connection: db, query: SELECT 1 AS one")
	s.Gateway(t).Inject(databrickstest.Fault{Kind: databrickstest.Starting})
	s.run(t, f)
	assertLinesEqual(t, "the notices", s.notices, "Waiting for the warehouse of db to start")

	s.Gateway(t).Inject(databrickstest.Fault{Kind: databrickstest.ExpiredToken, Times: databrickstest.Always})
	defer s.Gateway(t).ClearFaults()
	if _, err := s.Run(t.Context(), f, discardProgress); !errors.Is(err, databricks.ErrSignIn) {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeUnstagedGoesWithTheNextRun(t *testing.T) {
	s := newWarehouseHarness(t, withoutVolume)
	s.Gateway(t).Inject(databrickstest.Fault{Kind: databrickstest.Denied, Match: "DROP TABLE"})
	s.run(t, s.fileFlow(t, "1,bolt\n", "mode: create"))
	if len(s.Staged(t)) != 1 || len(s.notices) != 1 || !strings.Contains(s.notices[0], "was left behind") {
		t.Fatalf("%v is staged, and the notices are %q", s.Staged(t), s.notices)
	}
	s.run(t, s.flowOf(t, "name: rows, tool: connect, connection: db, table: goods"))
}

// TestStagedRun is the process that TestOnlyADeadRunIsSwept kills. It stages a directory and a table, and waits.
func TestStagedRun(t *testing.T) {
	url := os.Getenv("STAGED_RUN_URL")
	if url == "" {
		t.Skip("only a part of TestOnlyADeadRunIsSwept")
	}
	s := newEngineHarness(t, url)
	s.config.Workspace = os.Getenv("STAGED_RUN_WORKSPACE")
	f := s.fileFlow(t, "2,nut\n", appended)
	f.Nodes = append(f.Nodes, s.flowOf(t, "name: rows, tool: connect, connection: db, table: goods",
		"name: copy, tool: write, input: rows, table: copied").Nodes...)
	_, err := s.another(t).Run(t.Context(), f, func(p engine.Progress) {
		if strings.HasPrefix(p.Title, "Writing main") {
			_, _ = os.Stdout.WriteString("!")
			time.Sleep(5 * time.Minute)
		}
	})
	t.Fatalf("nobody killed the run: %v", err)
}

func TestOnlyADeadRunIsSwept(t *testing.T) {
	s := newWarehouseHarness(t).withGoods(t)
	s.Gateway(t)
	s.Exec(t, "CREATE TABLE mescla_staging_of_a_user (id INT)")
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestStagedRun$")
	child.Env = slices.Concat(os.Environ(), s.Environment(), []string{"STAGED_RUN_URL=" + s.connection.URL, "STAGED_RUN_WORKSPACE=" + s.config.Workspace})
	out, err := child.StdoutPipe()
	must(t, errors.Join(err, child.Start()))
	signal := make([]byte, 500)
	if n, _ := out.Read(signal); string(signal[:n]) != "!" {
		t.Fatalf("the other run said %q", signal[:n])
	}
	staged, reader := s.Staged(t), s.flowOf(t, "name: rows, tool: connect, connection: db, table: goods")
	if len(staged) != 4 { // two tables, a directory and its file
		t.Fatalf("staged: %v", staged)
	}
	s.run(t, reader)
	assertLinesEqual(t, "while it lives", s.Staged(t), staged...)

	must(t, child.Process.Kill())
	_ = child.Wait()
	s.run(t, reader)
	assertLinesEqual(t, "once it is dead", s.Staged(t), "mescla_staging_of_a_user")
	s.Exec(t, "DROP TABLE mescla_staging_of_a_user")
}

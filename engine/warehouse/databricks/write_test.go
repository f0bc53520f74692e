package databricks_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"mescla/engine/schema"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/databricks/databrickstest"
)

type fault = databrickstest.Fault

var (
	counter = schema.TableName{Table: "counter"}
	tag     = databricks.Tag{Flow: "günlük */ orders; ${x} --", Run: "42"}
)

// increment shows in its result how often it was applied.
const increment = "MERGE INTO counter USING (SELECT 1 AS id) s ON counter.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1"

// pausing is increment's source, made slow by a function that SQL warehouses may lack.
func pausing(milliseconds int) string {
	return fmt.Sprintf("SELECT 1 AS id FROM range(1) WHERE reflect('java.lang.Thread', 'sleep', %dL) IS NOT NULL", milliseconds)
}

func withCounter(t *testing.T) *databrickstest.Warehouse {
	w := databrickstest.Open(t)
	w.Exec(t, "CREATE TABLE counter AS SELECT 1 AS id, 0 AS n")
	return w
}

func wantCount(t *testing.T, w *databrickstest.Warehouse, n int) {
	t.Helper()
	equal(t, texts(w.Query(t, "SELECT n FROM counter")), []string{fmt.Sprint(n)})
}

func TestEveryWriteIsCountedAndTagged(t *testing.T) {
	w := databrickstest.Open(t)
	gateway := w.Gateway(t)
	for version, step := range []struct {
		statement                  string
		updated, inserted, deleted int64
	}{
		{"CREATE TABLE counter AS SELECT id, 0 AS n FROM range(3)", 0, 3, 0},
		{"INSERT INTO counter VALUES (3, 0), (4, 0)", 0, 2, 0},
		{`MERGE INTO counter USING (SELECT id FROM range(3, 8)) s ON counter.id = s.id WHEN MATCHED THEN UPDATE SET n = 1
			WHEN NOT MATCHED THEN INSERT (id, n) VALUES (s.id, 2) WHEN NOT MATCHED BY SOURCE AND counter.id = 0 THEN DELETE`, 2, 3, 1},
		{"INSERT INTO counter REPLACE WHERE n = 2 SELECT 9, 2", 0, 1, 3},
	} {
		before := len(gateway.Statements())
		written, err := w.Session.Write(t.Context(), counter, step.statement, tag)
		must(t, err)
		equal(t, written.Commit.Version, int64(version))
		written.Commit = nil
		equal(t, written, databricks.Written{Updated: step.updated, Inserted: step.inserted, Deleted: step.deleted, Counted: true, Tagged: true})
		equal(t, len(gateway.Statements())-before, 4)
	}
	history := w.Query(t, "DESCRIBE HISTORY counter")
	equal(t, len(history.Values), 4)
	for _, row := range history.Values {
		if label := row[history.Columns.Index("userMetadata")].Text; !regexp.MustCompile(`^mescla flow günlük_orders_x_ run 42 write \w+$`).MatchString(label) {
			t.Errorf("a commit is tagged %q", label)
		}
	}
}

func TestWriteIsNeverAppliedTwice(t *testing.T) {
	w := withCounter(t)
	gateway, count := w.Gateway(t), 0
	untagged := fault{Kind: databrickstest.UnknownSetting, Match: "SET spark"}
	on := func(kind databrickstest.FaultKind) fault { return fault{Kind: kind, Match: "MERGE"} }
	done := databricks.Written{Updated: 1, Counted: true, Tagged: true}
	recovered := databricks.Written{Updated: 1, Counted: true, Tagged: true, Recovered: true}
	for _, c := range []struct {
		name          string
		faults        []fault
		sent, applied int
		written       databricks.Written
		err           error
	}{
		{"cut before the commit", []fault{on(databrickstest.CutBefore)}, 1, 0, databricks.Written{}, databricks.ErrNotApplied},
		{"cut after the commit", []fault{on(databrickstest.CutAfter)}, 1, 1, recovered, nil},
		{"429", []fault{{Kind: databrickstest.TooManyRequests, Match: "MERGE", Times: 2}}, 3, 1, done, nil},
		{"503 before the commit", []fault{on(databrickstest.Unavailable)}, 1, 0, databricks.Written{}, databricks.ErrNotApplied},
		{"503 after the commit", []fault{on(databrickstest.UnavailableAfter)}, 1, 1, recovered, nil},
		{"conflict", []fault{{Kind: databrickstest.Conflict, Match: "MERGE", Times: 2}}, 3, 1, done, nil},
		{"polled", []fault{on(databrickstest.Polled)}, 1, 1, done, nil},
		{"session expired while idle", []fault{{Kind: databrickstest.LostSession}}, 1, 1, done, nil},
		{"no permission", []fault{on(databrickstest.Denied)}, 1, 0, databricks.Written{}, databricks.ErrPermission},
		{"tag refused", []fault{untagged}, 1, 1, databricks.Written{Updated: 1, Counted: true}, nil},
		{"tag refused, cut before", []fault{untagged, on(databrickstest.CutBefore)}, 1, 0, databricks.Written{}, databricks.ErrNotApplied},
		{"tag refused, cut after", []fault{untagged, on(databrickstest.CutAfter)}, 1, 1, databricks.Written{}, databricks.ErrOutcomeUnknown},
		{
			"cut after, history unreadable", []fault{on(databrickstest.CutAfter), {Kind: databrickstest.Denied, Match: "HISTORY", Times: databrickstest.Always}},
			1, 1, databricks.Written{}, databricks.ErrOutcomeUnknown,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			defer gateway.ClearFaults()
			gateway.Inject(c.faults...)
			before := gateway.Count("MERGE")
			written, err := w.Session.Write(t.Context(), counter, increment, tag)
			if c.err == nil {
				must(t, err)
			} else {
				wantError(t, err, c.err, "")
			}
			if c.err == nil {
				equal(t, written.Commit.Version, int64(count+1))
			}
			written.Commit = nil
			equal(t, written, c.written)
			equal(t, gateway.Count("MERGE")-before, c.sent)
			count += c.applied
			wantCount(t, w, count)
		})
	}
}

func TestExecIsNotResent(t *testing.T) {
	w := withCounter(t)
	w.Gateway(t).Inject(fault{Kind: databrickstest.UnavailableAfter})
	wantError(t, w.Session.Exec(t.Context(), "INSERT INTO counter VALUES (2, 5)"), databricks.ErrUnreachable, "")
	equal(t, texts(w.Query(t, "SELECT count(*) FROM counter")), []string{"2"})
}

func TestRefusedWriteChangesNothing(t *testing.T) {
	w := withCounter(t)
	_, err := w.Session.Write(t.Context(), counter, strings.Replace(increment, "SELECT 1 AS id", "SELECT 1 AS id FROM range(2)", 1), tag)
	wantError(t, err, nil, "[DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE] Cannot perform Merge")
	wantCount(t, w, 0)
}

func TestCancelledWriteStopsAndChangesNothing(t *testing.T) {
	w := withCounter(t)
	gateway := w.Gateway(t)
	slow := strings.Replace(increment, "SELECT 1 AS id", pausing(50_000), 1)
	for _, statement := range []string{slow, increment} {
		if statement == increment {
			gateway.Inject(fault{Kind: databrickstest.Slow, Match: "MERGE"})
		}
		before := gateway.Count("MERGE")
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer cancel()
			waitUntil(t, "the merge runs", func() bool { return gateway.Count("MERGE") > before && gateway.Running() == 1 })
		}()
		_, err := w.Session.Write(ctx, counter, statement, tag)
		wantError(t, err, context.Canceled, "not applied")
		equal(t, gateway.Running(), 0)
		wantCount(t, w, 0)
	}
}

func TestTwoMergesAtOnceBothApplyOnce(t *testing.T) {
	w := withCounter(t)
	gateway := w.Gateway(t)
	var group errgroup.Group
	lingering := strings.Replace(increment, "SELECT 1 AS id", pausing(1000), 1)
	for range 2 {
		session, err := w.Connection.Open(t.Context())
		must(t, err)
		defer session.Close()
		group.Go(func() error {
			_, err := session.Write(t.Context(), counter, lingering, tag)
			return err
		})
	}
	must(t, group.Wait())
	wantCount(t, w, 2)
	if sent := gateway.Count("MERGE"); sent < 3 {
		t.Errorf("%d merges were sent, so the two did not collide", sent)
	}

}

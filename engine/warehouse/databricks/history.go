package databricks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"mescla/engine/schema"
)

const (
	absentVersion  = -1
	unknownVersion = math.MinInt64

	// How far back a write's own commit is sought: just after it, and after a lost answer.
	recentCommits, recoveryCommits = 10, 200

	recoveryTimeout = 2 * time.Minute
	// commitGrace is how long a commit that was under way when its session ended is given to show.
	commitGrace = 5 * time.Second
)

// commit is a row of DESCRIBE HISTORY.
type commit struct {
	version                                           int64
	operation, metrics, userMetadata, statementID, at string
}

// history returns the latest commits, newest first. An absent table has none.
func (s *Session) history(ctx context.Context, table schema.TableName, limit int) ([]commit, error) {
	rows, err := s.report(ctx, fmt.Sprintf("DESCRIBE HISTORY %s LIMIT %d", quoted(table), limit))
	if isAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	commits := make([]commit, len(rows.Values))
	for i, row := range rows.Values {
		text := func(name string) string { return cell(rows.Columns, row, name) }
		version, err := strconv.ParseInt(text("version"), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("the history of %s has no versions: %w", table, err)
		}
		commits[i] = commit{version, text("operation"), text("operationMetrics"), text("userMetadata"), text("queryHistoryStatementId"), text("timestamp")}
	}
	return commits, nil
}

func latestVersion(commits []commit) int64 {
	if len(commits) == 0 {
		return absentVersion
	}
	return commits[0].version
}

// isUpkeep reports whether the commit changed no row. One may follow a write, and bear its tag.
func (c commit) isUpkeep() bool {
	return c.operation == "OPTIMIZE" || strings.HasPrefix(c.operation, "VACUUM")
}

func (c commit) written(w *write) Written {
	var metrics struct {
		Updated        int64  `json:"numTargetRowsUpdated,string"`
		Inserted       int64  `json:"numTargetRowsInserted,string"`
		Deleted        int64  `json:"numTargetRowsDeleted,string"`
		Output         *int64 `json:"numOutputRows,string"`
		Copied         int64  `json:"numCopiedRows,string"`
		UpdatedPlainly int64  `json:"numUpdatedRows,string"`
		DeletedPlainly int64  `json:"numDeletedRows,string"`
	}
	if json.Unmarshal([]byte(c.metrics), &metrics) != nil {
		return Written{Tagged: w.tagged, Commit: c.identity()}
	}
	if c.operation != "MERGE" && metrics.Output != nil {
		metrics.Inserted = *metrics.Output - metrics.Copied
	}
	return Written{
		Updated: metrics.Updated + metrics.UpdatedPlainly, Inserted: metrics.Inserted, Deleted: metrics.Deleted + metrics.DeletedPlainly,
		Counted: true, Tagged: w.tagged, Commit: c.identity(),
	}
}

// find returns the write's own commit.
func (w *write) find(commits []commit) (commit, bool) {
	i := slices.IndexFunc(commits, func(c commit) bool {
		return !c.isUpkeep() && (c.userMetadata == w.label || c.statementID != "" && c.statementID == w.statementID)
	})
	if i < 0 {
		return commit{}, false
	}
	return commits[i], true
}

// onlyCommit returns the one commit that has changed rows since the write began, if there is just one.
func (w *write) onlyCommit(commits []commit) (commit, bool) {
	since := changesSince(commits, w.baseline)
	if len(since) != 1 || !reaches(commits, w.baseline) {
		return commit{}, false
	}
	return since[0], true
}

func changesSince(commits []commit, version int64) []commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c commit) bool { return c.version <= version || c.isUpkeep() })
}

// reaches reports whether commits hold all that came after a version.
func reaches(commits []commit, version int64) bool {
	return version != unknownVersion && latestVersion(commits) >= version && (len(commits) == 0 || commits[len(commits)-1].version <= version+1)
}

// newUnknownOutcomeError says why commits, among which the write's own was not found, fail to show that it made none.
func (w *write) newUnknownOutcomeError(commits []commit) error {
	if !reaches(commits, w.baseline) {
		return fmt.Errorf("the history of %s does not reach back to the write's start", w.table)
	}
	for _, c := range commits {
		anothers := w.tagged && c.userMetadata != "" || w.statementID != "" && c.statementID != ""
		if c.version > w.baseline && !c.isUpkeep() && !anothers {
			return fmt.Errorf("version %d (%s) may be this write or another", c.version, c.operation)
		}
	}
	return nil
}

// recover finds out what became of a write whose answer is lost. It never sends the write again.
func (s *Session) recover(ctx context.Context, w *write, cause error) (Written, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recoveryTimeout)
	defer cancel()
	stillRunning := s.disconnect()
	if stillRunning != nil {
		stillRunning = fmt.Errorf("the statement could not be stopped, and may still be running (%w)", stillRunning)
	}
	var newUnknownOutcomeError error
	for _, pause := range []time.Duration{0, commitGrace} {
		_ = sleep(ctx, pause) // reading the history reports a deadline
		commits, err := s.history(ctx, w.table, recoveryCommits)
		if own, found := w.find(commits); found {
			written := own.written(w)
			written.Recovered = true
			return written, nil
		}
		if newUnknownOutcomeError = cmp.Or(stillRunning, w.newUnknownOutcomeError(commits)); err != nil {
			newUnknownOutcomeError = fmt.Errorf("the table's history could not be read (%w)", err)
		}
	}
	if newUnknownOutcomeError != nil { // wraps no cause, lest a caller take it for a plain cancel
		return Written{}, problem(ErrOutcomeUnknown, "%v. Before you run the flow again, look for %q in DESCRIBE HISTORY %s and in the query history. It began with: %v", newUnknownOutcomeError, w.label, w.table, cause)
	}
	return Written{}, fmt.Errorf("%w, as the history of %s shows. %w", ErrNotApplied, w.table, cause)
}

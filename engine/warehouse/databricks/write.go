package databricks

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strconv"

	"github.com/databricks/databricks-sql-go/driverctx"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

const conflictRetries = 7

// Tag says who makes a write.
type Tag struct{ Flow, Run string }

var untaggable = lazy.Regexp(`(?:[^\pL\pN_.-]|--)+`)

// label formats the tag for one write. It is safe in a comment and as an unquoted setting.
func (t Tag) label() string {
	return fmt.Sprintf("mescla flow %s run %s write %s", untaggable().ReplaceAllString(t.Flow, "_"), untaggable().ReplaceAllString(t.Run, "_"), rand.Text()[:12])
}

// Written is what a write did.
type Written struct {
	Updated, Inserted, Deleted int64
	// Counted is false if neither the result nor the table's history gave the counts.
	Counted bool
	// Tagged says that the warehouse took the tag as the commit's userMetadata.
	// Either way, the statement begins with it in the workspace's query history.
	Tagged bool
	// Recovered says that the answer was lost, and that the table's history showed the commit.
	Recovered bool
	// Commit is nil if the statement made none, or if the table's history does not show which is its own.
	Commit *Commit
}

// write is one Write on its way.
type write struct {
	table       schema.TableName
	label       string
	tagged      bool
	baseline    int64  // the table's version beforehand
	statementID string // of the latest attempt, if its answer came
}

// Write runs one atomic statement that changes table, and never applies it twice. It costs four statements.
//
// If the answer is lost or ctx is cancelled, it stops the statement and reads the table's history. A commit that it
// finds there is a success. Any error but ErrOutcomeUnknown means that the table was not changed.
func (s *Session) Write(ctx context.Context, table schema.TableName, statement string, tag Tag) (Written, error) {
	if err := sendable(statement); err != nil {
		return Written{}, err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	w := &write{table: table, label: tag.label()}
	if err := s.prepare(ctx, w); err != nil {
		return Written{}, err
	}
	for attempt := 0; ; attempt++ {
		written, err := s.attempt(ctx, w, statement)
		if !isConflict(err) {
			return written, err
		}
		if attempt == conflictRetries {
			return Written{}, fmt.Errorf("%w: other writes to %s got in first %d times. Run the flow again when the table is quieter. %w", ErrNotApplied, table, attempt+1, err)
		}
		pause := backOff(attempt)
		if err := sleep(ctx, pause/2+mathrand.N(pause)); err != nil {
			return Written{}, err
		}
	}
}

// prepare notes the table's version and sets the tag. A warehouse may reject either, and the write goes on without.
func (s *Session) prepare(ctx context.Context, w *write) error {
	commits, err := s.history(ctx, w.table, 1)
	switch {
	case err == nil:
		w.baseline = latestVersion(commits)
	case refusal(err) != nil:
		w.baseline = unknownVersion
	default:
		return err
	}
	_, err = s.report(ctx, "SET spark.databricks.delta.commitInfo.userMetadata="+w.label)
	if w.tagged = err == nil; w.tagged {
		return nil
	}
	return errors.Join(ctx.Err(), s.connect(ctx))
}

func (s *Session) attempt(ctx context.Context, w *write, statement string) (Written, error) {
	if err := ctx.Err(); err != nil {
		return Written{}, err
	}
	w.statementID = ""
	watched := driverctx.NewContextWithQueryIdCallback(ctx, func(id string) {
		if id != "" && w.statementID == "" {
			w.statementID = id
		}
	})
	var result schema.Rows
	finished := false
	err := s.run(watched, "/* "+w.label+" */\n"+statement, func(rows *sql.Rows) error {
		finished = true
		return streamTo(&result, nil)(rows)
	})
	switch {
	case finished: // a result that breaks off costs only the counts
		return s.count(ctx, w, result), nil
	case isConflict(err) || isFinal(err):
		return Written{}, err
	case w.statementID == "" && isOneOf(err, ErrSignIn, ErrPermission, errRequestRejected, errSessionLost): // rejected at the door
		return Written{}, s.settled(err)
	}
	return s.recover(ctx, w, err)
}

// count reads the statement's commit, and prefers the counts in its result.
func (s *Session) count(ctx context.Context, w *write, result schema.Rows) Written {
	written := Written{Tagged: w.tagged}
	commits, _ := s.history(ctx, w.table, recentCommits) // the write is done, counted or not
	if own, found := w.find(commits); found {
		written = own.written(w)
	}
	if len(result.Values) == 1 && result.Columns.Index("num_inserted_rows") >= 0 {
		number := func(name string) int64 {
			n, _ := strconv.ParseInt(cell(result.Columns, result.Values[0], name), 10, 64) // absent means none
			return n
		}
		written.Updated, written.Inserted, written.Deleted, written.Counted = number("num_updated_rows"), number("num_inserted_rows"), number("num_deleted_rows"), true
	}
	if only, is := w.onlyCommit(commits); is && written.Commit == nil && written.Updated+written.Inserted+written.Deleted > 0 {
		written.Commit = only.identity()
	}
	return written
}

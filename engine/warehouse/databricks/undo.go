package databricks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mescla/engine/schema"
)

// Commit is one version of a Delta table. Its time tells it from the same version of a table that was made again.
type Commit struct {
	Version int64  `json:"version"`
	At      string `json:"at"`
}

func (c commit) identity() *Commit { return &Commit{Version: c.version, At: c.at} }

// String gives the versions before and after the commit.
func (c Commit) String() string {
	if c.Version == 0 {
		return "version 0, a new table"
	}
	return fmt.Sprintf("version %d → %d", c.Version-1, c.Version)
}

// Undo restores the version before a commit, unless anything has changed the table since.
// RESTORE cannot be made to depend on that, so a write that slips in just before it is reported afterwards.
func (s *Session) Undo(ctx context.Context, table schema.TableName, own Commit, tag Tag) error {
	commits, err := s.lockedHistory(ctx, table)
	if err != nil {
		return err
	}
	if later := changesSince(commits, own.Version); len(later) > 0 {
		first := later[len(later)-1]
		return fmt.Errorf("%s has been written to since (version %d, %s, at %s UTC), and undoing would lose that too. Nothing was changed.", table, first.version, first.operation, first.at)
	}
	if !slices.ContainsFunc(commits, func(c commit) bool { return *c.identity() == own }) {
		return fmt.Errorf("the history of %s no longer shows the write. The table may have been dropped or made anew. Nothing was changed.", table)
	}
	restored, err := s.Write(ctx, table, fmt.Sprintf("RESTORE TABLE %s TO VERSION AS OF %d", quoted(table), own.Version-1), tag)
	if err != nil || restored.Commit != nil && restored.Commit.Version == latestVersion(commits)+1 {
		return err
	}
	if commits, err = s.lockedHistory(ctx, table); err != nil {
		return fmt.Errorf("%w, but its history could not be read to see that no other write came between: %w", ErrUndone, err)
	}
	later := changesSince(commits, own.Version)
	if at := slices.IndexFunc(later, func(c commit) bool { return c.operation == "RESTORE" }); at+1 < len(later) {
		return fmt.Errorf("%w, and so was another that came just before (version %d, %s). To get both back, run RESTORE TABLE %s TO VERSION AS OF %[2]d.",
			ErrUndone, later[at+1].version, later[at+1].operation, table)
	}
	return nil
}

// ErrUndone opens an error that came after the table was restored.
var ErrUndone = errors.New("the write was undone")

func (s *Session) lockedHistory(ctx context.Context, table schema.TableName) ([]commit, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.history(ctx, table, recoveryCommits)
}

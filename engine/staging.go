package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/scratch"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/schemacache"
)

// removalTimeout is how long a warehouse is given to remove one staged thing.
const removalTimeout = time.Minute

// staging records something before it is staged, and has it removed when the session ends.
// What cannot be removed then is left to the next run, and does not make the operation a failure.
func (s *session) staging(staged scratch.Staged) error {
	settle, err := s.scratch.Record(staged)
	if err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, func() {
		err := s.unstage(context.Background(), staged)
		if settle(err == nil); err != nil {
			s.reportWarning(fmt.Sprintf("%s was left behind, and the next run will remove it. %v", staged, err))
		}
	})
	return nil
}

// stagingIn is staging for a remote location. Nothing is recorded if the location cannot be reached.
func (s *session) stagingIn(ctx context.Context, location relation.Location, staged scratch.Staged) (*databricks.Session, error) {
	connected, err := s.remote(location).Session(ctx)
	if err != nil {
		return nil, err
	}
	connection := s.getConnection(location).connection
	staged.Connection, staged.URL = connection.ID, connection.URL
	return connected, s.staging(staged)
}

// removeOrphanedStaging removes what runs that have ended left behind, on this computer and in the warehouses that the session uses.
func (s *session) removeOrphanedStaging(ctx context.Context) {
	s.scratch.Sweep(func(staged scratch.Staged) bool { return s.unstage(ctx, staged) == nil })
}

var errElsewhere = errors.New("it is in a warehouse that this flow does not use.")

func (s *session) unstage(ctx context.Context, staged scratch.Staged) error {
	if staged.Draft != "" {
		return removeDraft(staged.Draft)
	}
	for _, w := range s.warehouses {
		if far, is := w.Warehouse.(*schemacache.Warehouse); is && (w.connection.ID == staged.Connection || w.connection.URL == staged.URL) {
			return unstageFrom(ctx, far, staged)
		}
	}
	return errElsewhere
}

func removeDraft(path string) error {
	if _, err := os.Lstat(path); err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil //nolint:nilerr // it was published, or never made
	}
	return os.Remove(path)
}

func unstageFrom(ctx context.Context, far *schemacache.Warehouse, staged scratch.Staged) error {
	connected, err := far.Session(ctx)
	if err != nil {
		return err
	}
	if staged.Dir != "" {
		return connected.RemoveDir(ctx, staged.Dir)
	}
	drop, err := databricks.DropStagingSQL(staged.Table)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, removalTimeout)
	defer cancel()
	return connected.Exec(ctx, drop)
}

// stagingTable adds the step that makes a table which lasts as long as the session, and returns the table's SQL.
func (p *program) stagingTable(owner *relation.Relation, location relation.Location, title string, definition func(table string) string) string {
	name := p.session.remote(location).Address().StagingTable(rand.Text())
	table := sqltext.Databricks.QuoteQualifiedName(name.Parts()...)
	create := definition(table)
	p.addAt(owner, location, Step{Title: title, Statements: []string{create}, run: func(ctx context.Context) error {
		connected, err := p.session.stagingIn(ctx, location, scratch.Staged{Table: name})
		if err == nil {
			err = connected.Exec(ctx, create)
		}
		if errors.Is(err, databricks.ErrPermission) {
			return fmt.Errorf("%w. Mescla was making the staging table %s. That goes in the schema of the connection's Volume, or else in its own.", err, name)
		}
		return err
	}})
	drop := p.must(databricks.DropStagingSQL(name))
	p.removals = append(p.removals, Step{Node: owner.Node, Connection: location.Connection, Title: "Removing a staging table", Statements: []string{drop}})
	return table
}

// freeze keeps a remote relation's rows in a staging table. A rehearsal creates none, and reads the rows where they are.
func (p *program) freeze(owner, r *relation.Relation, ordered bool) {
	if p.purpose == running {
		table := p.stagingTable(owner, r.Location, "Reading the source", func(table string) string { return p.must(p.printer.Frozen(table, r, ordered)) })
		p.printer.Stored[r] = dialect.Stored{From: table, Ordered: ordered}
	}
}

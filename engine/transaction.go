package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/warehouse/duckdb"
)

// A transaction is a write to a local table.
type transaction struct {
	*program
	target   schema.Table
	location relation.Location
	db       *duckdb.Database
	counts   *Counts
}

// Without an order to keep, inserts use every processor.
const anyOrder, ownOrder = "SET preserve_insertion_order = false", "RESET preserve_insertion_order"

func (p *program) localWrite(r *relation.Relation, w *relation.Write, script dialect.Script) ([]string, writer) {
	statements := slices.Concat([]string{"BEGIN"}, script.Prepare, []string{script.CountBefore}, script.Change, []string{script.CountAfter, "COMMIT"})
	if m := script.Rewrite; m != nil {
		statements = slices.Concat([]string{anyOrder, m.Match}, m.Recheck, []string{m.Count}, m.Bitmaps, []string{"BEGIN"}, m.Inserts, []string{m.Removal, ownOrder, "COMMIT"})
	}
	source := p.printer.Stored[w.Source]
	return slices.DeleteFunc(statements, func(statement string) bool { return statement == "" }), func(ctx context.Context, outcome *WriteResult) (err error) {
		t := transaction{program: p, target: w.Target, location: r.Location, db: p.session.at(r.Location).(*duckdb.Database), counts: &outcome.Counts}
		if script.Rewrite == nil {
			err = t.commit(ctx, func() error { return t.change(ctx, script) })
		} else if err = t.classifyRows(ctx, script.Rewrite, *source.Rows); err == nil {
			err = t.commit(ctx, func() error { return t.rewrite(ctx, script.Rewrite) })
		}
		if err == nil && duckdb.WorthCompacting(w.Target, outcome.Inserted, outcome.Updated, outcome.Deleted) {
			_ = t.db.Compact(ctx, w.Target) // the write stands, and the next one tries again
		}
		return err
	}
}

// commit makes a change, or none of it. A cancel cannot come between the commit and the report of it.
func (t transaction) commit(ctx context.Context, change func() error) error {
	err := t.exec(ctx, "BEGIN")
	if err == nil {
		err = change()
	}
	if err == nil {
		err = t.checkFiles()
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		_ = t.db.Exec(context.WithoutCancel(ctx), "ROLLBACK") // it fails only if the transaction has ended
		return err
	}
	return t.db.Exec(context.WithoutCancel(ctx), "COMMIT")
}

func (t transaction) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if err := t.db.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (t transaction) count(ctx context.Context, query string) error {
	if query == "" {
		return nil
	}
	return t.session.queryRowCounts(ctx, t.location, query, t.counts)
}

func (t transaction) change(ctx context.Context, script dialect.Script) error {
	if err := t.exec(ctx, script.Prepare...); err != nil {
		return err
	}
	if err := t.count(ctx, script.CountBefore); err != nil {
		return err
	}
	if err := t.exec(ctx, script.Change...); err != nil {
		return err
	}
	return t.count(ctx, script.CountAfter)
}

// classifyRows finds and counts what a merge will do. Here and in rewrite, a statement is left out if the counts leave it no row.
func (t transaction) classifyRows(ctx context.Context, m *dialect.DeleteInsertPlan, sourceRows int64) error {
	if err := t.exec(ctx, anyOrder); err != nil {
		return err
	}
	if err := t.db.Match(ctx, m.Match, sourceRows, t.target); err != nil {
		return err
	}
	err := t.count(ctx, m.Count)
	if err == nil && t.counts.Unchanged > 0 && len(m.Recheck) > 0 {
		err = t.change(ctx, dialect.Script{Change: m.Recheck, CountAfter: m.Count})
	}
	if err != nil {
		return err
	}
	return t.exec(ctx, m.Bitmaps...)
}

var errUnbalanced = errors.New("the embedded engine wrote other rows than it had counted, so the merge was rolled back. Run it again, with MESCLA_MEMORY_LIMIT higher if you can.")

// rewrite checks the engine's work against the counts, since an updated row that is deleted and not added would be lost.
func (t transaction) rewrite(ctx context.Context, m *dialect.DeleteInsertPlan) error {
	if err := t.execExpectingRows(ctx, t.counts.Updated+t.counts.Inserted, m.Inserts...); err != nil {
		return err
	}
	if err := t.execExpectingRows(ctx, t.counts.Updated+t.counts.Deleted, m.Removal); err != nil {
		return err
	}
	return t.exec(ctx, ownOrder)
}

// execExpectingRows runs statements until they have changed a number of rows.
func (t transaction) execExpectingRows(ctx context.Context, rows int64, statements ...string) error {
	for ; rows > 0 && len(statements) > 0; statements = statements[1:] {
		affected, err := t.db.Affect(ctx, statements[0])
		if err != nil {
			return err
		}
		rows -= affected
	}
	if rows != 0 {
		return errUnbalanced
	}
	return nil
}

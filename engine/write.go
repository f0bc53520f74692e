package engine

import (
	"cmp"
	"context"
	"time"

	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/warehouse/databricks"
)

// prepareWrite freezes a write's source and checks it.
func (p *program) prepareWrite(r *relation.Relation, w *relation.Write) {
	p.stage(w.Source)
	p.store(r, w.Source, false)
	if r.Location.Remote() && p.purpose != previewing { // each round trip is costly
		p.estimatedCounts[r] = &Counts{}
	}
	p.guard(r, w, p.estimatedCounts[r])
}

// prepareSimulatedWrites prepares each write that a relation reads, so that a query for its outcome is the true one.
func (p *program) prepareSimulatedWrites(r *relation.Relation, prepared map[*relation.Relation]bool) {
	p.pending(r, func(r *relation.Relation) {
		if w, is := r.Op.(*relation.Write); is && !prepared[r] {
			prepared[r] = true
			p.prepareWrite(r, w)
		}
	})
	p.stage(r)
}

// apply adds the step that changes a write's target.
func (p *program) apply(r *relation.Relation, w *relation.Write) {
	script, err := p.printer.Script(r, w)
	p.fail(err)
	p.mark(r, w, script)
	step := p.localWrite
	if r.Location.Remote() {
		step = p.remoteWrite
	}
	statements, write := step(r, w, script)
	_, list := p.listChanges(r, w)
	p.add(r, Step{Title: "Writing " + w.Target.Name.String(), Statements: statements, Writes: true, run: func(ctx context.Context) (err error) {
		outcome, began := newWriteResult(r, w), time.Now()
		if outcome.Changes, err = list(ctx); err == nil {
			outcome.Files = p.session.loadedFiles(ctx, w)
			err = write(ctx, &outcome)
		}
		p.report(outcome, began, err)
		return err
	}})
	p.printer.Stored[r] = dialect.Stored{From: w.Target.SQL}
}

// A writer applies a write, and counts what it did.
type writer func(context.Context, *WriteResult) error

func (p *program) remoteWrite(r *relation.Relation, w *relation.Write, script dialect.Script) ([]string, writer) {
	far, forecast := p.session.remote(r.Location), p.estimatedCounts[r]
	return script.Change, func(ctx context.Context, outcome *WriteResult) error {
		counts := &outcome.Counts
		if forecast != nil {
			*counts = *forecast
		}
		connected, err := far.Session(ctx)
		if err = cmp.Or(err, p.checkFiles()); err != nil || len(script.Change) == 0 {
			return err
		}
		p.wrote = true
		tag := databricks.Tag{Flow: p.compiled.flow.Name, Run: p.session.now.UTC().Format("20060102T150405Z")}
		written, err := connected.Write(ctx, w.Target.Name, script.Change[0], tag)
		if err != nil {
			return err
		}
		if outcome.Commit = written.Commit; w.TargetRows == nil {
			far.Made(w.Target)
		}
		if written.Counted && (forecast == nil || w.Mode == relation.MergeTables) {
			counts.correct(written)
		} else if forecast == nil {
			p.session.reportWarning(w.Target.Name.String() + " has been written, but the warehouse did not say with how many rows.")
		}
		return nil
	}
}

func (p *program) report(outcome WriteResult, began time.Time, err error) {
	if err == nil {
		outcome.Took = time.Since(began)
		p.outcomes = append(p.outcomes, outcome)
		p.counted(outcome.Updated + outcome.Inserted + outcome.Deleted)
	}
}

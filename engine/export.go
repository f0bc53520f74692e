package engine

import (
	"context"
	"path/filepath"
	"strconv"
	"time"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/scratch"
)

// addExportSteps adds the step that writes a file beside its destination, and returns what adds the step that puts it in place.
func (p *program) addExportSteps(r *relation.Relation, export *relation.Export) (publish func()) {
	p.stage(export.Input)
	to := export.Destination
	statement := to.CopySQL(p.must(p.printer.SelectSorted(export.Input)), export.Input.Columns)
	fill := func(ctx context.Context, count *int64) error {
		return p.session.countInto(ctx, relation.Location{}, statement, count)
	}
	if to.IsSheet() {
		statement, fill = p.sheet(r, export)
	}
	outcome := WriteResult{Node: r.Node, Target: to.Path}
	var began time.Time
	p.add(r, Step{Title: "Writing " + filepath.Base(to.Path), Statements: []string{statement}, run: func(ctx context.Context) error {
		began = time.Now()
		if err := p.session.staging(scratch.Staged{Draft: to.Draft}); err != nil {
			return err
		}
		if err := to.Prepare(); err != nil {
			return err
		}
		return fill(ctx, &outcome.Inserted)
	}})
	return func() {
		p.add(r, Step{Title: "Replacing " + filepath.Base(to.Path), Writes: true, run: func(context.Context) error {
			err := p.checkFiles()
			if err == nil {
				err = to.Publish()
			}
			p.report(outcome, began, err)
			return err
		}})
	}
}

// sheet adds the step that computes a sheet's rows, so that too many are rejected before any is written.
// It returns the query for them, and what writes them.
func (p *program) sheet(r *relation.Relation, export *relation.Export) (string, func(context.Context, *int64) error) {
	p.store(r, export.Input, len(export.Input.Order) > 0)
	query, counting := p.must(p.printer.SelectSorted(export.Input)), p.countSQL(export)
	return query, func(ctx context.Context, count *int64) error {
		if err := p.countRows(ctx, export, counting, count); err != nil {
			return err
		}
		return export.Destination.WriteSheet(ctx, p.session.scratch.Path, func(sink schema.Sink) error {
			return p.session.desktop.Select(ctx, query, export.Input.Columns, inZone(p.compiled.flow.TimeZone, sink))
		})
	}
}

func (p *program) countSQL(export *relation.Export) string {
	return "SELECT count(*) FROM (\n" + p.must(p.printer.Contents(export.Input, false)) + "\n)"
}

// countRows finds how many rows a file would get, and rejects more than it can hold.
func (p *program) countRows(ctx context.Context, export *relation.Export, query string, count *int64) error {
	if err := p.session.countInto(ctx, relation.Location{}, query, count); err != nil {
		return err
	}
	return export.Destination.CheckSheet(ctx, *count, len(export.Input.Columns))
}

// countExport adds the step that finds how many rows a file would get.
func (p *program) countExport(r *relation.Relation, export *relation.Export) {
	query := p.countSQL(export)
	p.add(r, Step{Title: "Counting the rows", Statements: []string{query}, run: func(ctx context.Context) error {
		outcome, began := WriteResult{Node: r.Node, Target: export.Destination.Path}, time.Now()
		err := p.countRows(ctx, export, query, &outcome.Inserted)
		p.report(outcome, began, err)
		return err
	}})
}

// countInto runs a statement whose result is one number.
func (s *session) countInto(ctx context.Context, location relation.Location, statement string, count *int64) error {
	rows, err := s.rows(ctx, location, statement, schema.Columns{{Name: "total", Type: schema.Of(schema.BigInt)}})
	if err == nil {
		*count, err = strconv.ParseInt(rows[0][0].Text, 10, 64)
	}
	return err
}

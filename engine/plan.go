package engine

import (
	"context"
	"slices"
	"time"

	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/warehouse/schemacache"
)

// Plan counts what a run would do, and changes no table or file.
func (e *Engine) Plan(ctx context.Context, f *flow.Flow, progress func(Progress)) ([]WriteResult, error) {
	return e.PlanRows(ctx, f, 0, progress)
}

// PlanRows is Plan, and also gives each outcome the first rows of each action. A write over its limit has an outcome too.
func (e *Engine) PlanRows(ctx context.Context, f *flow.Flow, rows int, progress func(Progress)) (outcomes []WriteResult, err error) {
	err = e.withSession(func(s *session) error {
		s.trust = schemacache.Fresh
		return s.retryOnSchemaMismatch(ctx, func() error {
			c, err := s.compileWhole(ctx, f)
			if err != nil {
				return err
			}
			s.shownRows = rows
			s.optimizeFileScans(ctx, c, progress)
			p := s.planProgram(c)
			err = p.execute(ctx, progress)
			outcomes = p.outcomes
			return err
		})
	})
	return outcomes, err
}

func (s *session) planProgram(c *compiled) *program {
	p, rehearsed := s.program(c, planning), map[*relation.Relation]bool{}
	for _, effect := range slices.Concat(c.expectations, c.effects) {
		p.prepareSimulatedWrites(effect, rehearsed)
		switch op := effect.Op.(type) {
		case *relation.Expect:
			p.expect(effect, op)
		case *relation.Write:
			p.count(effect, op)
		case *relation.Export:
			p.countExport(effect, op)
			p.listExport(effect, op)
		}
	}
	return p
}

// count adds the steps that find what a write would do.
func (p *program) count(r *relation.Relation, w *relation.Write) {
	var queries []string
	counts, known := p.estimatedCounts[r]
	if !known {
		counts, queries = &Counts{}, []string{p.must(p.printer.Count(r, w))}
	}
	listing, list := p.listChanges(r, w)
	p.add(r, Step{Title: "Finding the changes", Statements: slices.Concat(queries, listing), run: func(ctx context.Context) (err error) {
		outcome, began := newWriteResult(r, w), time.Now()
		if !known {
			err = p.session.queryRowCounts(ctx, r.Location, queries[0], counts)
		}
		if outcome.Counts = *counts; err == nil {
			outcome.Changes, err = list(ctx)
		}
		p.report(outcome, began, err)
		return err
	}})
	if w.Merge.Limited() {
		p.limit(r, w, counts)
	}
}

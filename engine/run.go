package engine

import (
	"cmp"
	"context"
	"slices"

	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/warehouse/schemacache"
)

// Progress says which step is beginning, or how far it has come. It may be reported from any goroutine, by one at a time.
type Progress struct {
	Node, Title string
	Done, Of    int
	// Part is how much of the step is done, from 0 to 1, if that is known.
	Part float64
}

// Run runs a flow. The outcomes are those of the writes that were committed, even if a later one failed.
// A write that fails leaves its target as it was.
func (e *Engine) Run(ctx context.Context, f *flow.Flow, progress func(Progress)) (outcomes []WriteResult, err error) {
	err = e.withSession(func(s *session) error {
		s.trust, s.observer = schemacache.Fresh, getRunObserver(ctx)
		c, err := s.compileWhole(ctx, f)
		if s.removeOrphanedStaging(ctx); err != nil {
			return err
		}
		if err := s.reopen(ctx, c.written()); err != nil {
			return err
		}
		late := c.filesReadAfterWrite()
		s.finalizeSchemas(ctx, func(source files.Source) bool { return late[source.Paths()[0]] })
		var failure error
		err = s.retryOnSchemaMismatch(ctx, func() error {
			// The tables may have changed while the session let go of them.
			c, err := s.compileWhole(ctx, f)
			if err != nil {
				return err
			}
			s.optimizeFileScans(ctx, c, progress)
			p := s.runProgram(c)
			err = p.execute(ctx, progress)
			err = cmp.Or(err, s.register(c, p.outcomes))
			if outcomes = p.outcomes; p.wrote || len(outcomes) > 0 {
				failure, err = err, nil // what has been written must not be written again
			}
			return err
		})
		return cmp.Or(err, failure)
	})
	return outcomes, err
}

// compileWhole fails if any node has a problem.
func (s *session) compileWhole(ctx context.Context, f *flow.Flow) (*compiled, error) {
	nodes, err := f.Sorted()
	if err != nil {
		return nil, err
	}
	c, err := s.compile(ctx, f, nodes)
	if err != nil {
		return nil, err
	}
	return c, joined(c.problems)
}

// written is the set of connections that a run writes to.
func (c *compiled) written() map[string]bool {
	written := map[string]bool{}
	for _, effect := range c.effects {
		written[effect.Location.Connection] = true
	}
	return written
}

// filesReadAfterWrite holds the first path of each source that a run reads after it has written, when a wrong guess could no longer be corrected.
func (c *compiled) filesReadAfterWrite() map[string]bool {
	if c.late != nil {
		return c.late
	}
	c.late = map[string]bool{}
	for _, effect := range slices.Concat(c.expectations, c.effects) {
		if rows := effect.Op.Inputs()[0]; relation.Contains[*relation.Write](rows) {
			for _, source := range filesBehind(rows) {
				c.late[source.Paths()[0]] = true
			}
		}
	}
	return c.late
}

// A runner orders a run's steps: each effect is prepared as early as the writes that it reads allow,
// so every source is frozen and checked before anything else can change it. Files are put in place last.
type runner struct {
	*program
	waiting   []*relation.Relation
	publishes []func()
}

func (s *session) runProgram(c *compiled) *program {
	run := &runner{program: s.program(c, running), waiting: slices.Concat(c.expectations, c.effects)}
	if w, alone := c.loneCreate(); alone {
		run.stage(w.Source)
		run.waiting = nil
	}
	run.prepareReady()
	run.checkAhead()
	for _, effect := range c.effects {
		if w, is := effect.Op.(*relation.Write); is {
			run.apply(effect, w)
			run.prepareReady()
		}
	}
	for _, publish := range run.publishes {
		publish()
	}
	return run.program
}

// loneCreate returns the flow's only effect if that makes a new table. It has no guard, so its source need not be frozen.
func (c *compiled) loneCreate() (*relation.Write, bool) {
	if len(c.effects) != 1 || len(c.expectations) > 0 {
		return nil, false
	}
	w, is := c.effects[0].Op.(*relation.Write)
	return w, is && !w.Target.Exists
}

// awaitsWrite reports whether a relation reads a write that has not been applied.
func (run *runner) awaitsWrite(r *relation.Relation) bool {
	awaits := false
	for _, input := range r.Op.Inputs() {
		run.pending(input, func(r *relation.Relation) { awaits = awaits || relation.Is[*relation.Write](r) })
	}
	return awaits
}

func (run *runner) prepareReady() {
	run.waiting = slices.DeleteFunc(run.waiting, func(effect *relation.Relation) bool {
		if run.awaitsWrite(effect) {
			return false
		}
		switch op := effect.Op.(type) {
		case *relation.Expect:
			run.stage(effect)
			run.expect(effect, op)
		case *relation.Write:
			run.prepareWrite(effect, op)
		case *relation.Export:
			run.publishes = append(run.publishes, run.addExportSteps(effect, op))
		}
		return true
	})
}

// checkAhead freezes what the later effects read of no write, and runs their guards on the earlier writes' expected outcomes.
func (run *runner) checkAhead() {
	for _, effect := range run.waiting {
		checkable := true
		run.pending(effect, func(r *relation.Relation) {
			if !run.awaitsWrite(r) {
				run.stage(r)
			} else if needsMaterialization(r) && !relation.Is[*relation.Materialize](r) {
				checkable = false
			}
		})
		if op, is := effect.Op.(*relation.Expect); is && checkable {
			run.expect(effect, op)
		}
		w, is := effect.Op.(*relation.Write)
		if is && !relation.Contains[*relation.Write](w.Source) {
			run.store(effect, w.Source, false)
		}
		if is && checkable {
			run.guard(effect, w, nil)
		}
	}
}

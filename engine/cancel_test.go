package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/flow"
)

var cancels = flag.Int("cancels", 3, "how many times each operation is cancelled at a random moment")

// atEachStep cancels an operation at its first report of progress, then at its second, until it has none left.
func atEachStep(t *testing.T, operation func(context.Context, func(engine.Progress)) error, check func()) {
	for step := 1; ; step++ {
		ctx, cancel := context.WithCancel(t.Context())
		reports, title := 0, ""
		err := operation(ctx, func(p engine.Progress) {
			if reports++; reports == step {
				title = p.Title
				cancel()
			}
		})
		if cancel(); reports < step {
			must(t, err)
			return
		} else if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled at %q, it gave %v", title, err)
		}
		check()
	}
}

func TestALocalTestStopsAtEachStep(t *testing.T) {
	s := newLocalHarness(t)
	f := with(t, s.fileFlow(t, "1,nut\n", "mode: merge, merge: {keys: [{source: id, target: id}]}"), "tests: [{name: t, given: {goods: in.csv}, expect: {goods: in.csv}}]")
	before := state(t, s.config.Workspace)
	atEachStep(t, func(ctx context.Context, progress func(engine.Progress)) error {
		return s.Test(ctx, f, f.Tests[0], progress).Err
	}, func() { assertLinesEqual(t, "the files", state(t, s.config.Workspace), before...) })
}

// A hang shows as the test's timeout.
func TestACancelAtAnyMomentEndsAnOperationAndTellsWhatItWrote(t *testing.T) {
	const rows = "SELECT range AS id, md5(range::VARCHAR) AS name FROM range(150000)"
	for _, file := range []string{"in.csv", "in.csv.gz", "in.parquet"} {
		s, random := newLocalHarness(t), rand.New(rand.NewPCG(1, 2))
		s.sql(t, "CREATE TABLE goods AS "+rows, fmt.Sprintf("COPY (%s) TO '%s'", rows, s.path(file)))
		stamp, stored := 0, "0"
		stamping := func() *flow.Flow {
			stamp++
			return with(t, s.flowOf(t, "name: file, tool: input, path: "+file,
				fmt.Sprintf(`name: stamped, tool: formula, input: file, formulas: [{column: name, expression: "'%d'"}]`, stamp),
				"name: in, tool: stream_in, input: stamped, connection: db", "name: out, tool: output, input: file, path: out.parquet",
				"name: save, tool: write, input: in, table: goods, mode: merge, merge: {keys: [{source: id, target: id}]}"), "stand_ins: {goods: "+file+"}")
		}
		for _, operation := range []func(context.Context) error{
			func(ctx context.Context) error {
				outcomes, err := s.Run(ctx, stamping(), discardProgress)
				if slices.ContainsFunc(outcomes, engine.WriteResult.IsMerge) {
					stored = fmt.Sprint(stamp)
				}
				return err
			},
			func(ctx context.Context) error { _, err := s.Plan(ctx, stamping(), discardProgress); return err },
			func(ctx context.Context) error { return s.RunWithFixtures(ctx, stamping(), discardProgress).Err },
		} {
			began := time.Now()
			must(t, operation(t.Context()))
			span := time.Since(began)
			for range *cancels {
				ctx, cancel := context.WithCancel(t.Context())
				timer := time.AfterFunc(time.Duration(random.Int64N(int64(span))), cancel)
				if err := operation(ctx); err != nil && !errors.Is(err, context.Canceled) {
					t.Errorf("%s: a cancel gave %v", file, err)
				}
				timer.Stop()
				cancel()
				assertLinesEqual(t, "the table", s.sql(t, "SELECT name, count(*) FROM goods GROUP BY name"), stored+"|150000")
			}
		}
	}
}

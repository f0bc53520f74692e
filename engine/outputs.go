package engine

import (
	"context"
	"maps"
	"sync/atomic"
	"time"

	"mescla/engine/dialect"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/tool"
	"mescla/engine/warehouse/duckdb"
)

// Outputs gives the pages, counts and profiles of a flow's outputs, with the values and the now() of one moment.
// The engine caches them by their Version. The methods that take no context only look into that cache.
type Outputs struct {
	engine    *Engine
	flow      *flow.Flow
	zone      *time.Location
	standings map[flow.Ref]cacheKeys
	// watched has the version of each path that the flow reads, or would if the file were there.
	watched  map[string]string
	remote   bool
	outdated atomic.Bool
}

// ExpectPreviews has the process keep DuckDB started ahead of its operations, which spares each the wait.
func ExpectPreviews() { duckdb.KeepReady() }

// Outputs returns a flow's outputs as of now. It asks no remote warehouse.
func (e *Engine) Outputs(ctx context.Context, f *flow.Flow) (outputs *Outputs, err error) {
	err = e.withSession(func(s *session) error {
		c, err := s.compileToShow(ctx, f, nil)
		if err == nil {
			outputs = s.outputs(f, c)
		}
		return err
	})
	return outputs, err
}

// Outputs returns the outputs of the flow that was checked, as of the check.
func (r *Report) Outputs(ctx context.Context, checked *flow.Flow) (*Outputs, error) {
	if checked.Transform == flow.Plain { // it compiles alike to be shown and to be run
		return r.session.outputs(checked, r.compiled), nil
	}
	return r.session.Outputs(ctx, pinned(checked, r.compiled))
}

func pinned(f *flow.Flow, c *compiled) *flow.Flow {
	computed := *f
	computed.Computed = c.flow.Computed
	return &computed
}

func (s *session) outputs(f *flow.Flow, c *compiled) *Outputs {
	o := &Outputs{engine: s.Engine, flow: pinned(f, c), zone: time.UTC, standings: map[flow.Ref]cacheKeys{}, watched: map[string]string{}}
	if zone, err := time.LoadLocation(c.flow.TimeZone); err == nil {
		o.zone = zone
	}
	for _, w := range s.warehouses {
		o.remote = o.remote || w.getLocation().Remote()
		o.watch(databaseFiles(w.connection)...)
	}
	a := s.newKeyBuilder(c)
	for _, node := range f.Nodes {
		if input, is := node.Tool.(*tool.Input); is {
			if path, err := tool.OpenPath.Resolve(input.Path, c.flow.Values()); err == nil {
				o.watch(c.flow.Absolute(path))
			}
		}
		for i, r := range c.outputs[node.Name] {
			o.standings[node.Output(i)] = a.buildCacheKeys(r)
		}
	}
	return o
}

func (o *Outputs) watch(paths ...string) {
	for _, path := range paths {
		version, _ := versionOf(path)
		if o.watched[path] = version.Text; !version.Settled {
			o.outdated.Store(true)
		}
	}
}

// At is the moment that now() gives, in the flow's zone.
func (o *Outputs) At() time.Time { return o.flow.Computed.At.In(o.zone) }

// UsesRemote reports whether the flow names a remote warehouse.
func (o *Outputs) UsesRemote() bool { return o.remote }

// Outdated reports whether a file, a local database, a file's types or the day have changed since, so that new Outputs are due.
// Page, Count and Profile give the present rows even so.
func (o *Outputs) Outdated() bool {
	for path, earlier := range o.watched {
		if version, _ := versionOf(path); version.Text != earlier {
			return true
		}
	}
	return o.outdated.Load() || time.Now().In(o.zone).YearDay() != o.At().YearDay()
}

func (o *Outputs) standing(ref flow.Ref) (cacheKeys, bool) {
	node, at, err := o.flow.Resolve(ref)
	if err != nil {
		return cacheKeys{}, false
	}
	found, known := o.standings[node.Output(at)]
	return found, known
}

// Version returns an output's version and traits, which are zero if a problem hides it.
func (o *Outputs) Version(ref flow.Ref) (CacheKey, Volatility) {
	found, _ := o.standing(ref)
	return found.rows, found.Volatility
}

// Forget drops what is cached of an output, and of all others that are as remote or as local. New Outputs are due then.
func (o *Outputs) Forget(ref flow.Ref) {
	if found, _ := o.standing(ref); found.Remote {
		o.engine.ForgetFetched()
	} else {
		o.engine.previews.localGeneration.Add(1)
	}
}

// looking finds the output's version again, so that nothing is read from the cache or put there under an old one.
func (o *Outputs) looking(ctx context.Context, ref flow.Ref, operation func(*previewRequest) error) error {
	return o.engine.withPreviewRequest(ctx, o.flow, ref, func(l *previewRequest) error {
		l.cacheKeys = l.newKeyBuilder(l.compiled).buildCacheKeys(l.owner)
		if earlier, _ := o.standing(ref); earlier != l.cacheKeys {
			o.outdated.Store(true)
		}
		if err := l.letGo(); err != nil {
			return err
		}
		return operation(l)
	})
}

// letGo closes the local databases if the rows come from none, so that a long read of a file keeps nobody from them.
func (l *previewRequest) letGo() error {
	needed, held := false, len(l.warehouses)
	l.owner.Walk(func(r *relation.Relation) { needed = needed || r.Location.InDB() && !r.Location.Remote() })
	if needed {
		return nil
	}
	if maps.DeleteFunc(l.warehouses, func(_ string, w openConnection) bool { return !w.getLocation().Remote() }); len(l.warehouses) == held {
		return nil
	}
	return l.desktop.Close()
}

// Counted returns the number of an output's rows, if that is known.
func (o *Outputs) Counted(ref flow.Ref) (int64, bool) {
	found, _ := o.standing(ref)
	return o.engine.previews.counts.get(found.count)
}

// Countable reports whether counting an output's rows asks no warehouse, and gives a number that lasts.
func (o *Outputs) Countable(ref flow.Ref) bool {
	found, known := o.standing(ref)
	return known && !found.countVolatility.Remote && !found.countVolatility.IsVolatile()
}

// Count counts an output's rows. It leaves half of this computer's processors to other work.
func (o *Outputs) Count(ctx context.Context, ref flow.Ref) (count int64, err error) {
	err = o.looking(ctx, ref, func(l *previewRequest) (err error) {
		if err = l.desktop.Yield(ctx); err == nil {
			count, err = l.count(ctx)
		}
		return err
	})
	return count, err
}

func (l *previewRequest) count(ctx context.Context) (count int64, err error) {
	if count, known := l.previews.counts.get(l.cacheKeys.count); known {
		return count, nil
	}
	if l.cacheKeys.countVolatility.IsVolatile() && !l.cacheKeys.Remote { // another query could give other rows than the pages
		kept, err := l.keep(ctx, 0)
		if err == nil {
			l.noteCount(kept.rows)
		}
		return kept.rows, err
	}
	earliest := &previewRequest{session: l.session, compiled: l.compiled, owner: counted(l.owner)}
	query, err := earliest.print(ctx, func(p *dialect.Printer) (string, error) { return p.CountRows(earliest.owner) })
	if err != nil {
		return 0, err
	}
	if err = l.countInto(ctx, earliest.owner.Location, query, &count); err == nil {
		l.noteCount(count)
	}
	return count, earliest.wrapNodeError(err)
}

func (l *previewRequest) noteCount(count int64) {
	l.previews.counts.put(l.cacheKeys.count, count, 0, factBudget)
}

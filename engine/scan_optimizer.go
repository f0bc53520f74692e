package engine

import (
	"context"
	"slices"

	"mescla/engine/diskcache"
	"mescla/engine/files"
	"mescla/engine/relation"
)

// optimizeFileScans gives a compiled flow, which will read its files to their ends, the fastest way to do that.
func (s *session) optimizeFileScans(ctx context.Context, c *compiled, progress func(Progress)) {
	s.optimizeScans(ctx, relation.FindRequiredColumns(slices.Concat(c.expectations, c.effects)), c.frozenFiles(), progress)
}

// optimizeFileScans does that for the files that are read to their ends before the output has a first row.
func (l *previewRequest) optimizeFileScans(ctx context.Context) {
	all, drained := relation.FindRequiredColumns([]*relation.Relation{l.owner}), relation.RequiredColumns{}
	for r := range all {
		if relation.Is[*relation.Aggregate](r) || relation.Is[*relation.Sort](r) || relation.Is[*relation.Write](r) {
			r.WalkUntil(func(r *relation.Relation) bool { return drained[r] != nil || relation.Is[*relation.Limit](r) },
				func(r *relation.Relation) { drained[r] = all[r] })
		}
	}
	l.optimizeScans(ctx, drained, nil, func(Progress) {})
}

func (s *session) optimizeScans(ctx context.Context, demand relation.RequiredColumns, frozen map[*relation.File]bool, progress func(Progress)) {
	for r, required := range demand {
		file, is := r.Op.(*relation.File)
		if !is {
			continue
		}
		if s.disableColumnPruning {
			required = slices.Repeat([]bool{true}, len(required))
		}
		progress(Progress{Node: r.Node, Title: "Reading the file", Of: 1})
		var item *diskcache.Item
		if file.Source, item = files.OptimizeScan(ctx, file.Source, files.Need{Columns: required, Frozen: frozen[file]}, s.diskCache); item != nil {
			s.cleanups = append(s.cleanups, item.Release, s.diskCache.Trim)
		}
	}
}

// frozenFiles are those that a local write takes as they are.
func (c *compiled) frozenFiles() map[*relation.File]bool {
	frozen := map[*relation.File]bool{}
	if _, alone := c.loneCreate(); !alone {
		for _, effect := range c.effects {
			if w, is := effect.Op.(*relation.Write); is {
				frozen[fileOf(w.Source)] = true
			}
		}
	}
	return frozen
}

// fileOf returns the file whose rows a relation of the embedded engine passes on untouched, or nil.
func fileOf(r *relation.Relation) *relation.File {
	for relation.Is[*relation.Transfer](r) && !r.Location.Remote() {
		r = r.Op.Inputs()[0]
	}
	file, _ := r.Op.(*relation.File)
	return file
}

// CacheSize returns how many bytes of parsed files the workspace keeps for this user.
func (e *Engine) CacheSize() int64 { return e.diskCache.Size() }

// ClearCache removes them, but for those that a run is reading.
func (e *Engine) ClearCache() { e.diskCache.Clear() }

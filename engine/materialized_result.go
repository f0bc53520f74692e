package engine

import (
	"context"
	"math"
	"os"
	"slices"
	"time"

	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/warehouse/duckdb"
)

// materializedResult are an output's first rows, in a scratch database of their own. Unlike Parquet, that holds every type as it is.
type materializedResult struct {
	path string
	rows int64
	// whole says that no row follows.
	whole bool
	at    time.Time
	// rearranged says that a first page has been given that had other rows.
	rearranged bool
}

// keep returns a file with at least the output's first rows, or with all of them for 0.
func (l *previewRequest) keep(ctx context.Context, limit int) (materializedResult, error) {
	if earlier, found := l.previews.kept.get(l.cacheKeys.rows); found && (earlier.whole || limit > 0) {
		return earlier, nil
	}
	kept, shelved := materializedResult{path: l.desktop.ScratchFile(".duckdb"), at: time.Now()}, false
	l.cleanups = append(l.cleanups, func() {
		if !shelved {
			kept.remove()
		}
	})
	if err := l.write(ctx, &kept, limit); err != nil {
		return kept, err
	}
	info, err := os.Stat(kept.path)
	if err != nil {
		return kept, err
	}
	if kept.rearranged, err = l.rearranges(ctx, kept); err != nil {
		return kept, err
	}
	if shelved = true; kept.whole {
		l.noteCount(kept.rows)
	}
	for _, dropped := range l.previews.kept.put(l.cacheKeys.rows, kept, info.Size(), keptBudget) {
		dropped.remove()
	}
	return kept, nil
}

// rearranges reports whether kept rows begin otherwise than the first page that was read without them.
func (l *previewRequest) rearranges(ctx context.Context, kept materializedResult) (bool, error) {
	quick, found := l.previews.pages.get(pageKey{version: l.cacheKeys.rows})
	if !found {
		return false, nil
	}
	first, err := l.readKept(ctx, kept, dialect.Span{Rows: PageRows})
	return !slices.EqualFunc(quick.Values, first, slices.Equal), err
}

func (l *previewRequest) write(ctx context.Context, kept *materializedResult, limit int) error {
	rows := skipPassThrough(l.owner)
	l.optimizeFileScans(ctx)
	statement, err := l.print(ctx, func(p *dialect.Printer) (string, error) { return p.Keep(duckdb.ScratchTable(kept.path), rows, limit) })
	if err != nil {
		return err
	}
	err = l.desktop.WithScratch(ctx, kept.path, true, func() error { return l.countInto(ctx, rows.Location, statement, &kept.rows) })
	kept.whole = limit == 0 || kept.rows < int64(limit)
	return l.wrapNodeError(err)
}

// remove leaves a file that is still open to go with the scratch directory.
func (k materializedResult) remove() { _, _ = os.Remove(k.path), os.Remove(k.path+".wal") }

// onKept runs a query on kept rows, from one index up to another.
func (l *previewRequest) onKept(ctx context.Context, kept materializedResult, from, to int64, run func(*dialect.Printer, *relation.Relation) error) error {
	p := l.program(l.compiled, previewing).printer
	return l.desktop.WithScratch(ctx, kept.path, false, func() error {
		return run(p, p.Kept(duckdb.ScratchTable(kept.path), skipPassThrough(l.owner), from, to))
	})
}

func (l *previewRequest) readKept(ctx context.Context, kept materializedResult, span dialect.Span) (values [][]schema.Value, err error) {
	from, to := int64(0), int64(math.MaxInt64)
	if span.Sort.Column == "" {
		from, to, span.Offset = span.Offset, span.Offset+span.Rows, 0
	}
	err = l.onKept(ctx, kept, from, to, func(p *dialect.Printer, rows *relation.Relation) error {
		query, err := p.Page(rows, span)
		if err == nil {
			values, err = l.read(ctx, rows.Location, query, l.owner.Columns)
		}
		return err
	})
	return values, err
}

// fillKept runs the flow once for the near pages, and once more for all others and for every sort.
func (l *previewRequest) fillKept(ctx context.Context, page *Page) error {
	limit := 0
	if page.Sort.Column == "" && page.Offset() < nearRows {
		limit = nearRows + 1
	}
	kept, err := l.keep(ctx, limit)
	if err != nil || page.Offset() >= kept.rows {
		return err
	}
	page.At, page.Rearranged = kept.at, kept.rearranged
	page.Values, err = l.readKept(ctx, kept, dialect.Span{Offset: page.Offset(), Rows: PageRows + 1, Sort: page.Sort})
	return err
}

package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"
	"unsafe"

	"mescla/engine/dialect"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

const (
	// PageRows is how many rows a full page has.
	PageRows = 500
	// LastPage is the number that asks for the last page.
	LastPage = math.MaxInt64 / (2 * PageRows)
	// nearRows are the first rows of a result, which can be reached without the cost of all the others.
	nearRows = 100_000
)

// PageRequest says which rows of an output are requested.
type PageRequest struct {
	// Number counts pages from 0. One past the end stands for the last.
	Number int64
	// Sort, if it names a field, sorts the whole result. Ties stay in their order.
	Sort relation.SortKey
}

// Offset is how many rows come before the page.
func (w PageRequest) Offset() int64 { return w.Number * PageRows }

// Page is some rows of an output. They must not be changed.
type Page struct {
	schema.Rows
	PageRequest
	Volatility
	Version CacheKey
	// More says that rows follow. Total is the number of all rows, or -1 if that is not known.
	More  bool
	Total int64
	// At is when the rows were read.
	At time.Time
	// Provisional says that the types rest on a sample of a file.
	Provisional bool
	// Rearranged says that the first page no longer has the rows that it had before others were asked for.
	// That happens only to rows that have no order or are random.
	Rearranged bool
}

// PagesOf returns how many pages a number of rows fill, which is at least one.
func PagesOf(rows int64) int64 { return max(1, (rows+PageRows-1)/PageRows) }

type pageKey struct {
	version CacheKey
	window  PageRequest
	// source tells apart the readings of one version whose rows may differ. It is empty for a plain query.
	source string
}

// Page returns a page of an output's true result. All pages of one version fit together, unless it is remote and random
// or changes in the warehouse meanwhile.
func (o *Outputs) Page(ctx context.Context, ref flow.Ref, window PageRequest) (page Page, err error) {
	err = o.looking(ctx, ref, func(l *previewRequest) (err error) {
		page, err = l.page(ctx, window)
		page.Provisional = l.wire.Provisional
		return err
	})
	return page, err
}

// Fetched returns a page of a remote output, if that has been fetched and not forgotten.
func (o *Outputs) Fetched(ref flow.Ref, window PageRequest) (Page, bool) {
	found, _ := o.standing(ref)
	page, known := o.engine.previews.page(found, o.engine.previews.within(found, window))
	return page, known && found.Remote
}

// within moves a window back into the result, as far as its end is known.
func (c *previewCache) within(of cacheKeys, window PageRequest) PageRequest {
	window.Number = max(0, min(window.Number, LastPage))
	if total, known := c.counts.get(of.count); known {
		window.Number = min(window.Number, PagesOf(total)-1)
	}
	return window
}

func (c *previewCache) key(of cacheKeys, window PageRequest) pageKey {
	kept, _ := c.kept.get(of.rows)
	if sorted, _ := c.sorted.get(of.rows); sorted {
		kept.path = "sorted"
	}
	return pageKey{of.rows, window, kept.path}
}

func (c *previewCache) page(of cacheKeys, window PageRequest) (Page, bool) {
	page, found := c.pages.get(c.key(of, window))
	return c.totalled(of, page), found
}

func (c *previewCache) totalled(of cacheKeys, page Page) Page {
	page.Total = -1
	if total, known := c.counts.get(of.count); known {
		page.Total = total
	}
	return page
}

func (l *previewRequest) page(ctx context.Context, window PageRequest) (Page, error) {
	if name := window.Sort.Column; name != "" && l.owner.Columns.Index(name) < 0 {
		return Page{}, l.wrapNodeError(fmt.Errorf("there is no field %q to sort by.", name))
	}
	if l.cacheKeys.Remote && window.Number >= LastPage {
		if _, err := l.count(ctx); err != nil {
			return Page{}, err
		}
	}
	window = l.previews.within(l.cacheKeys, window)
	if page, found := l.previews.page(l.cacheKeys, window); found {
		return page, nil
	}
	page := Page{Rows: schema.Rows{Columns: l.owner.Columns}, PageRequest: window, Volatility: l.cacheKeys.Volatility, Version: l.cacheKeys.rows, At: time.Now()}
	if err := l.fill(ctx, &page); err != nil {
		return Page{}, err
	}
	if len(page.Values) == 0 && window.Number > 0 {
		return l.pageBefore(ctx, window)
	}
	if len(page.Values) > PageRows {
		page.Values, page.More = page.Values[:PageRows], true
	} else if !page.More {
		l.noteCount(window.Offset() + int64(len(page.Values)))
	}
	l.previews.pages.put(l.previews.key(l.cacheKeys, window), page, weigh(page.Values), pageBudget)
	return l.previews.totalled(l.cacheKeys, page), nil
}

// pageBefore returns the last page for a window that has turned out to be past the end.
func (l *previewRequest) pageBefore(ctx context.Context, window PageRequest) (Page, error) {
	total, err := l.count(ctx)
	if err != nil {
		return Page{}, err
	} else if total > window.Offset() {
		return Page{}, l.wrapNodeError(fmt.Errorf("there are fewer than the %s that were counted. Refresh the rows.", schema.Count(total, "row")))
	}
	return l.page(ctx, window)
}

// fill reads a page's rows, and the next if there is one.
func (l *previewRequest) fill(ctx context.Context, page *Page) (err error) {
	rows := skipPassThrough(l.owner)
	switch {
	case page.PageRequest == PageRequest{} && l.previews.key(l.cacheKeys, page.PageRequest).source == "":
		l.optimizeFileScans(ctx)
		page.Values, err = l.query(ctx, rows.Location, func(p *dialect.Printer) (string, error) { return p.Select(rows, PageRows+1) })
		return err
	case rows.Location.Remote():
		return l.fillRemote(ctx, page)
	}
	return l.fillKept(ctx, page)
}

func (l *previewRequest) query(ctx context.Context, location relation.Location, printing func(*dialect.Printer) (string, error)) ([][]schema.Value, error) {
	query, err := l.print(ctx, printing)
	if err != nil {
		return nil, err
	}
	return l.read(ctx, location, query, l.owner.Columns)
}

// fillRemote has the warehouse sort the rows and skip to the page. It reaches a far one from the end, if that is nearer.
func (l *previewRequest) fillRemote(ctx context.Context, page *Page) (err error) {
	rows, span := skipPassThrough(l.owner), dialect.Span{Offset: page.Offset(), Rows: PageRows + 1, Sort: page.Sort}
	if total, known := l.previews.counts.get(l.cacheKeys.count); known && span.Offset > max(nearRows, total/2) {
		span.Rows = min(PageRows, total-span.Offset)
		span.Offset, span.FromEnd = total-span.Offset-span.Rows, true
	}
	if page.Values, err = l.query(ctx, rows.Location, func(p *dialect.Printer) (string, error) { return p.Page(rows, span) }); err != nil {
		return err
	}
	if span.FromEnd {
		slices.Reverse(page.Values)
		page.More = span.Offset > 0
	}
	if len(rows.Order) == 0 && page.Sort.Column == "" {
		l.previews.sorted.put(l.cacheKeys.rows, true, 0, factBudget)
		page.Rearranged = true
	}
	return nil
}

func weigh(rows [][]schema.Value) (bytes int64) {
	for _, row := range rows {
		for _, value := range row {
			bytes += int64(unsafe.Sizeof(value)) + int64(len(value.Text))
		}
	}
	return bytes
}

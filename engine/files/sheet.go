package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A worksheet is the sheet of a workbook that holds the table.
type worksheet struct {
	request
	book  *workbook
	entry sheetEntry
	area  area
	notes []error
	read  *sheetReader // the latest
}

func openSheet(ctx context.Context, path string, r request) (formatReader, error) {
	within, err := parseArea(r.Range)
	if err != nil {
		return nil, err
	}
	book, err := openWorkbook(ctx, path)
	if err != nil {
		return nil, err
	}
	return &worksheet{request: r, book: book, area: within}, nil
}

func (w *worksheet) close() { w.book.close() }

func (w *worksheet) sample(entry sheetEntry) sample {
	reader, err := w.book.rows(entry, w.area)
	if err != nil {
		return sample{stopped: err}
	}
	return takeSample(reader)
}

// breadth is the most values that one of the first rows has.
func breadth(rows []record) int {
	most := 0
	for _, row := range rows[:min(len(rows), sampleRows)] {
		most = max(most, filled(row.values))
	}
	return most
}

func readingSheets(names []string) []Fix {
	var answers []Fix
	for _, name := range names[:min(len(names), 6)] {
		answers = append(answers, Fix{"Read the sheet " + name, func(o *Options) { o.Sheet = name }})
	}
	return answers
}

func haveSameFirstRow(a, b sample) bool {
	return len(a.rows) > 0 && len(b.rows) > 0 && slices.Equal(a.rows[0].values, b.rows[0].values)
}

// comparedSheets is how many sheets are looked at when none is named.
const comparedSheets = 8

// choose takes the named sheet, or else the first that shows and has data, unless that looks like a cover.
func (w *worksheet) choose() (chosen sample, err error) {
	names := w.book.sheetNames()
	if at := indexOf(names, w.Sheet); at >= 0 {
		w.entry = w.book.sheets[at]
		return w.sample(w.entry), nil
	} else if w.Sheet != "" {
		return chosen, ask(readingSheets(names), "there is no sheet %q. The workbook has %s.", w.Sheet, listed(names))
	}
	var tables []string
	hasWideTable := false
	shown := slices.DeleteFunc(slices.Clone(w.book.sheets), func(sheet sheetEntry) bool { return !sheet.visible() })
	for _, entry := range shown {
		if s := w.sample(entry); len(chosen.rows) == 0 && chosen.stopped == nil {
			w.entry, chosen = entry, s
		} else if width := breadth(s.rows); width > 1 || width == 1 && breadth(chosen.rows) == 1 {
			hasWideTable = hasWideTable || width > 1
			if tables = append(tables, entry.Name); len(tables) == comparedSheets {
				break
			}
		}
	}
	for _, entry := range w.book.sheets { // a hidden sheet counts only if it continues the table
		if !entry.visible() && len(tables) < comparedSheets && haveSameFirstRow(chosen, w.sample(entry)) {
			tables = append(tables, entry.Name)
		}
	}
	answers := readingSheets(append([]string{w.entry.Name}, tables...))
	if hasWideTable && chosen.stopped == nil && breadth(chosen.rows) == 1 {
		return chosen, ask(answers, "the first sheet, %q, has one column, and may be only notes. Set sheet to it, or to %s.", w.entry.Name, listed(tables))
	} else if len(tables) > 0 {
		w.notes = []error{ask(answers, "only the sheet %q is read, and not %s. Set sheet to confirm that.", w.entry.Name, listed(tables)).withRisk(UnreadRows)}
	}
	return chosen, nil
}

func (w *worksheet) locate() (layout, sample, error) {
	found := layout{kind: Workbook}
	s, err := w.choose()
	if err = cmp.Or(err, s.stopped); err != nil {
		return found, s, err
	}
	if len(s.rows) == 0 {
		return found, s, fmt.Errorf("the sheet %q is empty%s. Set sheet or range.", w.entry.Name, map[bool]string{true: " in " + w.Range}[w.Range != ""])
	}
	shape := w.Shape
	if corner, _, _ := strings.Cut(w.Range, ":"); strings.ContainsAny(corner, "123456789") { // the range says where the table begins
		shape.HeaderRow = cmp.Or(shape.HeaderRow, s.rows[0].line)
	}
	at, err := found.findHeader(s.rows, breadth(s.rows), shape)
	if err != nil {
		return found, s, err
	}
	if bad := slices.Index(s.rows[at].kinds, uncomputedCell); bad >= 0 {
		return found, s, uncomputed(cellName(bad, s.rows[at].line))
	}
	return found, s, found.head(s.rows[at:], sheetColumns, w.request)
}

func uncomputed(cell string) error {
	return fmt.Errorf("cell %s has a formula that was never computed. Open the workbook in a spreadsheet program, recalculate it, and save it.", cell)
}

func (w *worksheet) rows(l layout) (reader rowReader, err error) {
	if w.read, err = w.book.rows(w.entry, w.area); err != nil || w.MergedCells != fillMerged {
		return w.read, err
	}
	// A sheet lists its merged cells after its rows.
	for err == nil {
		_, err = w.read.next()
	}
	if w.read.close(); !errors.Is(err, io.EOF) {
		return nil, err
	}
	merged := slices.DeleteFunc(w.read.merged, func(a area) bool { return a.top <= l.above })
	slices.SortFunc(merged, func(a, b area) int { return a.top - b.top })
	w.read, err = w.book.rows(w.entry, w.area)
	return &fillingReader{rowReader: w.read, waiting: merged}, err
}

func (w *worksheet) review(l layout, last int) ([]error, error) {
	notes, read := slices.Clone(w.notes), w.read
	inTable := func(a area) bool {
		return a.top > l.above && a.top < last && a.left >= l.margin && a.left < l.margin+len(l.names)
	}
	if at := slices.IndexFunc(read.merged, inTable); at >= 0 && w.MergedCells == detectMerged {
		setting := func(o *Options) *MergedCells { return &o.MergedCells }
		return nil, ask([]Fix{choosing(fillMerged, setting), choosing(emptyMerged, setting)},
			"the cells %s are merged, so their value may belong to each of those rows or only to the first. Set merged_cells to fill or first.", read.merged[at])
	}
	if read.below > 0 && !w.IgnoreBelow {
		open := strings.TrimRight(w.Range, "0123456789$ ")
		below := ask([]Fix{{"Read to the last row", func(o *Options) { o.Range = open }}, {"Ignore what is below", func(o *Options) { o.IgnoreBelow = true }}},
			"row %d has data below the range %s. Set range to %s, or set ignore_below.", read.below, w.Range, open)
		if read.below == w.area.bottom+1 {
			return nil, below
		}
		notes = append(notes, below.withRisk(UnreadRows))
	}
	if hidden := read.hiddenRow; hidden > l.above && hidden <= last {
		notes = append(notes, fmt.Errorf("hidden rows, such as row %d, are read too.", hidden))
	}
	return notes, nil
}

// A fillingReader repeats the value of a merged cell in each of its rows.
type fillingReader struct {
	rowReader
	waiting []area // by their first row
	open    []mergedValue
}

type mergedValue struct {
	area
	value string
	kind  cellKind
}

func (f *fillingReader) next() (record, error) {
	row, err := f.rowReader.next()
	if err != nil {
		return row, err
	}
	f.open = slices.DeleteFunc(f.open, func(m mergedValue) bool { return m.bottom < row.line })
	for _, m := range f.open {
		row.set(m.left, m.value, m.kind)
	}
	for ; len(f.waiting) > 0 && f.waiting[0].top <= row.line; f.waiting = f.waiting[1:] {
		if a := f.waiting[0]; a.top == row.line && a.left < len(row.values) {
			f.open = append(f.open, mergedValue{a, row.values[a.left], row.kinds[a.left]})
		}
	}
	return row, nil
}

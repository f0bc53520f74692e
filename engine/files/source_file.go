package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/schema"
)

// A request is all of the options that the rows of a file depend on.
type request struct {
	Shape
	texts  []string // the columns that the user fixed as text
	commas []string // the columns that are read with a decimal comma
}

func requestOf(options Options) request {
	r := request{Shape: options.Shape}
	for _, column := range options.Columns {
		if fixed, _ := schema.ParseType(column.Type); fixed.Kind == schema.String {
			r.texts = append(r.texts, column.Name)
		} else if column.Format == DecimalComma {
			r.commas = append(r.commas, column.Name)
		}
	}
	for _, column := range options.Remembered {
		if column.Format == DecimalComma && options.Column(column.Name).Format == Detect && indexOf(r.texts, column.Name) < 0 {
			r.commas = append(r.commas, column.Name)
		}
	}
	return r
}

// A formatReader is an open file, in a format whose values are all read as text and typed afterwards.
type formatReader interface {
	// locate finds the table. Whatever else it returns, the sample is the file's start, with its titles and header.
	locate() (layout, sample, error)
	rows(layout) (rowReader, error)
	// review follows a read of all rows, the last of which that is data has this line. It returns notes, or a rejection.
	review(l layout, last int) ([]error, error)
	close()
}

func openFormatReader(ctx context.Context, path string, r request) (formatReader, error) {
	switch kind := KindOf(path); {
	case kind == Workbook:
		return openSheet(ctx, path, r)
	case kind == JSON:
		return openJSON(ctx, path, r)
	case slices.Contains([]string{".zip", ".yxdb"}, extension(path)):
		return nil, errors.New("this format is not read. Unpack it, or save it as CSV, .xlsx, JSON or Parquet.")
	}
	return delimitedFile{path, r}, nil
}

// A sourceFile is the rows of one file. It never changes.
type sourceFile struct {
	path string
	request
	layout layout
	sample sample         // of data rows, each with a value for each column
	tidied *normalizedCSV // what DuckDB reads, if it cannot read the file itself
	notes  []error
}

// readParts shares one sample's room among the files.
func readParts(ctx context.Context, desktop Desktop, paths []string, r request) ([]*sourceFile, error) {
	parts := make([]*sourceFile, len(paths))
	for i, path := range paths {
		p, err := readPart(ctx, desktop, path, r, r.BadRows)
		if err = cmp.Or(ctx.Err(), about(path, err)); err != nil {
			return nil, err
		}
		if share := max(2, sampleValues/len(paths)/max(1, len(p.layout.names))); len(paths) > 1 && len(p.sample.rows) > share {
			p.sample = sample{rows: slices.Clone(p.sample.rows[:share])}
		}
		parts[i] = p
	}
	return parts, nil
}

// errMoreColumns says that a container has found columns after its sample, and will locate them too.
var errMoreColumns = errors.New("the file has more columns than its start shows")

func readPart(ctx context.Context, desktop Desktop, path string, r request, mustTidy bool) (*sourceFile, error) {
	file, err := openFormatReader(ctx, path, r)
	if err != nil {
		return nil, err
	}
	defer file.close()
	for {
		p := &sourceFile{path: path, request: r}
		if p.layout, p.sample, err = file.locate(); err != nil {
			return nil, err
		}
		if !mustTidy && p.plainEnough() && p.fitSample() {
			return p, nil
		}
		if err := p.tidy(ctx, desktop, file); !errors.Is(err, errMoreColumns) {
			return p, err
		}
	}
}

// plainEnough reports whether DuckDB may try the file as it is. What else it cannot take, it rejects.
func (p *sourceFile) plainEnough() bool {
	l := p.layout
	if l.kind != Delimited || p.sample.whole || p.Encoding != 0 || l.above > 1 || l.above != l.header || l.margin > 0 || l.spaced {
		return false
	}
	// After a byte-order mark DuckDB misses the first heading's opening quote, and may skip the whole file as its header.
	if l.header != 0 && strings.ContainsAny(p.sample.rows[0].values[0], "\"\r\n"+string(l.separator)) {
		return false
	}
	return p.LastRow != skipLastRow && (gzipped(p.path) || !p.endsInFooter())
}

func (p *sourceFile) endsInFooter() bool {
	return p.LastRow != keepLastRow && p.layout.footer(lastRows(p.path, p.layout.separator)) > 0
}

// endUnseen reports whether the file may still turn out to end in a total, since its end is costly to reach.
func (p *sourceFile) endUnseen() bool {
	return p.tidied == nil && gzipped(p.path) && p.LastRow != keepLastRow
}

// fitSample cuts the sample to the table, and reports whether every row has the table's shape.
func (p *sourceFile) fitSample() bool {
	var rows []record
	for _, row := range p.sample.rows {
		fitted, err := p.layout.fit(row)
		if row.line > p.layout.above {
			if rows = append(rows, fitted); err != nil {
				return false
			}
		}
	}
	p.sample.rows = rows
	return true
}

// eachRow visits the data rows. It stops at the first that is malformed, unless bad rows are set aside.
func (p *sourceFile) eachRow(ctx context.Context, file formatReader, visit func(record) error) error {
	reader, err := file.rows(p.layout)
	if err != nil {
		return err
	}
	defer reader.close()
	var held []record // until it is known that they are not the last
	release := func(rows []record) error {
		for _, row := range rows {
			if err := p.admit(row, visit); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	for {
		row, err := reader.next()
		switch {
		case errors.Is(err, io.EOF):
			if held, err = p.layout.withoutFooter(held, p.LastRow); err != nil {
				return err
			}
			return release(held)
		case err != nil:
			return err
		case row.line > p.layout.above:
			held = append(held, row)
		}
		if len(held) == 2*footerRows {
			if err := release(held[:footerRows]); err != nil {
				return err
			}
			held = append(held[:0], held[footerRows:]...)
		}
	}
}

func (p *sourceFile) admit(row record, visit func(record) error) error {
	row, err := p.layout.fit(row)
	if err != nil {
		err = &Question{text: err.Error()}
	}
	for i := range min(len(row.kinds), len(row.values)) {
		if row.kinds[i] >= errorCell && err == nil {
			err = p.checkCell(row, i)
		}
	}
	if question, is := errors.AsType[*Question](err); is && !p.BadRows {
		question.Fixes = append(question.Fixes, badRowsFix)
		return question
	} else if is {
		row.flaw = question.text
	} else if err != nil {
		return err
	}
	return visit(row)
}

// checkCell rejects a cell of a sheet that holds no value.
func (p *sourceFile) checkCell(row record, index int) error {
	cell := cellName(p.layout.margin+index, row.line)
	switch kind := row.kinds[index]; {
	case kind == uncomputedCell:
		return uncomputed(cell)
	case kind == errorCell && p.EmptyErrors:
		row.values[index] = ""
	case indexOf(p.texts, p.layout.names[index]) >= 0:
	case kind == errorCell:
		empty := Fix{"Read errors as empty", func(o *Options) { o.EmptyErrors = true }}
		return ask([]Fix{empty}, "cell %s holds %s. Mend the cell, or set empty_errors or bad_rows.", cell, row.values[index])
	default:
		return ask(nil, "cell %s has a date's format and holds %s, which is no day of the calendar. Mend the cell, or set bad_rows.", cell, row.values[index])
	}
	return nil
}

// lineOf returns the first line on which a column holds such a value, or 0.
func (p *sourceFile) lineOf(ctx context.Context, index int, holds func(string) bool) int {
	path, separator, first := p.path, p.layout.separator, p.layout.above+1
	if p.tidied != nil {
		path, separator, first, index = p.tidied.path, ',', 2, index+len(tidyColumns)
	}
	reader, err := openRecords(path, 0, separator, false)
	if err != nil {
		return 0
	}
	defer reader.close()
	for row, err := reader.next(); err == nil && ctx.Err() == nil; row, err = reader.next() {
		if row.line < first || index >= len(row.values) || !holds(row.values[index]) {
			continue
		}
		if p.tidied != nil {
			row.line, _ = strconv.Atoi(row.values[0])
		}
		return row.line
	}
	return 0
}

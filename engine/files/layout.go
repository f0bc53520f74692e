package files

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// How much of a file's start is sampled.
const (
	sampleValues = 8000
	sampleRows   = 100 // at least, unless sampleBytes comes first
	sampleBytes  = 4 << 20
)

// A layout is where a file's table stands.
type layout struct {
	kind      Kind
	separator byte
	spaced    bool
	header    int // its line; 0 if there is none
	above     int // the last line that is no data
	margin    int // how many empty columns stand left of the table
	names     []string
}

// A sample is the start of a file.
type sample struct {
	rows    []record
	whole   bool  // the rows are all that the file has
	stopped error // why no more rows could be read

	values, bytes int
}

// add keeps a row, and reports false if there is no room for it.
func (s *sample) add(row record) bool {
	if s.values >= sampleValues && len(s.rows) >= sampleRows || s.bytes >= sampleBytes {
		return false
	}
	s.rows = append(s.rows, row)
	s.values += len(row.values)
	for _, value := range row.values {
		s.bytes += len(value)
	}
	return true
}

// takeSample closes the reader.
func takeSample(reader rowReader) sample {
	defer reader.close()
	var s sample
	for {
		row, err := reader.next()
		if s.whole = errors.Is(err, io.EOF); !s.whole {
			s.stopped = err
		}
		if err != nil || !s.add(row) {
			return s
		}
	}
}

func usedWidth(rows []record) int {
	used := 0
	for _, row := range rows {
		used = max(used, width(row.values))
	}
	return used
}

func filled(values []string) int {
	count := 0
	for _, value := range values {
		if !blank(value) {
			count++
		}
	}
	return count
}

// indent counts the columns at the left that are blank in every row with at least so many values.
func indent(rows []record, atLeast int) int {
	least := -1
	for _, row := range rows {
		if filled(row.values) < atLeast {
			continue
		}
		if at := slices.IndexFunc(row.values, func(value string) bool { return !blank(value) }); least < 0 || at < least {
			least = at
		}
	}
	return max(least, 0)
}

// findHeader returns the index of the header among the rows of a table with so many columns. It passes over titles
// and notes, which are narrower than the table, and rejects to guess where that could take data for a header.
func (l layout) findHeader(rows []record, used int, shape Shape) (int, error) {
	switch {
	case len(rows) == 0:
		return 0, errors.New("the file is empty: it has not even a header.")
	case shape.NoHeader:
		return 0, nil
	case shape.HeaderRow != 0:
		if at := slices.IndexFunc(rows, func(row record) bool { return row.line == shape.HeaderRow }); at >= 0 {
			return at, nil
		}
		return 0, fmt.Errorf("header_row is %d, and no header stands on %s.", shape.HeaderRow, l.describeLine(shape.HeaderRow))
	}
	margin := indent(rows, 2)
	at := max(0, slices.IndexFunc(rows, func(row record) bool {
		count := filled(row.values)
		return width(row.values)-margin >= used && count >= used-1 || (l.kind == Workbook || len(row.values)-margin >= used) && count > used*2/3
	}))
	header, below := rows[at], rows[at+1:]
	dataCell, words := compare(header, below)
	setApart := at > 0 && (header.line > rows[at-1].line+1 || strings.HasPrefix(rows[at-1].values[0], "# "))
	switch {
	case dataCell != "" && (words == 0 || len(header.values)-margin <= 2): // wider tables name columns for days or sizes
		none := Fix{"There is no header", func(o *Options) { o.NoHeader = true }}
		return 0, ask([]Fix{none, l.headerOn(header.line)},
			"%s holds %q, which looks like data and not like a header. Set header_row, or set no_header.", l.describeLine(header.line), dataCell)
	case at > 0 && words == 0 && !setApart && !strings.EqualFold(rows[0].values[0], "sep="):
		return 0, ask([]Fix{l.headerOn(rows[0].line), l.headerOn(header.line)},
			"the header could be %s or %s, which has more values. Set header_row.", l.describeLine(rows[0].line), l.describeLine(header.line))
	}
	return at, nil
}

func (l layout) headerOn(line int) Fix {
	return Fix{"The header is " + l.describeLine(line), func(o *Options) { o.HeaderRow = line }}
}

// head names the columns for the first of the rows, of which no more than so many values count.
func (l *layout) head(rows []record, count int, r request) error {
	l.margin = indent(rows, 1)
	headings := make([]string, max(1, min(count, usedWidth(rows))-l.margin))
	if !r.NoHeader {
		copy(headings, rows[0].values[l.margin:])
		l.header, l.above, rows = rows[0].line, rows[0].line, rows[1:]
	}
	if strings.ContainsRune(strings.Join(headings, ""), 0) {
		return errors.New("this is not a text file. Save it as CSV in UTF-8.")
	}
	l.names = distinctNames(headings)
	switch {
	case r.FirstRow == skipFirstRow && len(rows) > 0:
		l.above = rows[0].line
	case r.FirstRow == detectFirstRow && len(r.texts) == 0:
		return l.checkUnits(rows)
	}
	return nil
}

// describeLine names a record for a person.
func (l layout) describeLine(line int) string {
	return map[Kind]string{Delimited: "line ", Workbook: "row ", JSON: "record "}[l.kind] + strconv.Itoa(line)
}

// spot names where a column's value stands.
func (l layout) spot(line, index int) string {
	if l.kind == Workbook {
		return "in cell " + cellName(l.margin+index, line)
	}
	return "on " + l.describeLine(line)
}

var yearHeading = lazy.Regexp(`^(19|20)[0-9]{2}$`)

// typed reports whether values would be read as something other than text, if need be after a question.
func typed(values ...string) bool {
	if slices.ContainsFunc(values, isWord) {
		return false
	}
	var c column
	c.learn(values)
	return c.readings[0] != asText || c.ambiguity != nil
}

// isWord is a quick test for most values that no format takes.
func isWord(value string) bool {
	value = trim(value)
	return value != "" && !strings.ContainsFunc(value, unicode.IsDigit) && !strings.EqualFold(value, "true") && !strings.EqualFold(value, "false") && !strings.HasSuffix(value, "-")
}

// compare returns a cell of a row that is a number or a date like those below it,
// and counts the cells that are words above numbers or dates.
func compare(row record, below []record) (dataCell string, words int) {
	below = below[:min(len(below), 20)]
	for i, cell := range row.values {
		switch values := valuesAt(below, i); {
		case blank(cell) || !typed(values...):
		case !typed(cell):
			words++
		case !yearHeading().MatchString(cell) || slices.ContainsFunc(values, yearHeading().MatchString):
			dataCell = cell
		}
	}
	return dataCell, words
}

func valuesAt(rows []record, index int) []string {
	values := make([]string, 0, len(rows))
	for _, row := range rows {
		if index < len(row.values) {
			values = append(values, row.values[index])
		}
	}
	return values
}

// distinctNames trims headings, and numbers those that are empty or repeated.
func distinctNames(headings []string) []string {
	written, taken := map[string]bool{}, map[string]bool{}
	for _, heading := range headings {
		written[strings.ToLower(normalizeText(heading))] = true
	}
	names := make([]string, len(headings))
	for i, heading := range headings {
		heading = normalizeText(heading)
		base := cmp.Or(heading, "column_"+strconv.Itoa(i+1))
		name := base
		for n := 2; taken[strings.ToLower(name)] || name != heading && written[strings.ToLower(name)]; n++ {
			name = base + "_" + strconv.Itoa(n)
		}
		names[i], taken[strings.ToLower(name)] = name, true
	}
	return names
}

// fit returns a row with one value for each column. If it has too few or too many, it says so too,
// and the surplus stands in the last.
func (l layout) fit(row record) (record, error) {
	count, margin := len(l.names), min(l.margin, len(row.values))
	outside := slices.Concat(row.values[:margin], row.values[min(margin+count, len(row.values)):])
	var err error
	switch {
	case l.kind == Workbook && width(outside) > 0:
		err = fmt.Errorf("%s has %q outside the table's columns. Give that column a heading, or set the range.", l.describeLine(row.line), outside[width(outside)-1])
	case width(outside[:margin]) > 0:
		err = fmt.Errorf("%s has a value left of the table. Give that column a heading.", l.describeLine(row.line))
	case l.kind == Delimited && (width(outside) > 0 || len(row.values) < margin+count):
		err = fmt.Errorf("%s has %s where the table has %s. Mend the line, or set the separator.", l.describeLine(row.line),
			schema.Count(int64(max(min(len(row.values), margin+count), width(row.values))-margin), "value"), schema.Count(int64(count), "column"))
	}
	row.values, row.kinds = row.values[margin:], row.kinds[min(margin, len(row.kinds)):]
	if row.values = append(row.values, make([]string, max(0, count-len(row.values)))...)[:count]; width(outside) > 0 {
		row.values = slices.Clone(row.values)
		row.values[count-1] = strings.Join(slices.Concat(row.values[count-1:], outside[:width(outside)]), string(cmp.Or(l.separator, ',')))
	}
	return row, err
}

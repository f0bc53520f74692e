package files

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// A delimitedFile is CSV or one of its kin.
type delimitedFile struct {
	path string
	request
}

func (f delimitedFile) sample(l layout) (sample, error) {
	reader, err := f.rows(l)
	if err != nil {
		return sample{}, err
	}
	return takeSample(reader), nil
}

func (f delimitedFile) rows(l layout) (rowReader, error) {
	reader, err := openRecords(f.path, f.Encoding, l.separator, l.spaced)
	if err != nil {
		return nil, err
	}
	reader.singleColumn = l.isSingleColumn()
	return reader, nil
}

// isSingleColumn reports whether each line of a text file holds one value, so that only quotes tell a NULL row from a blank line.
func (l layout) isSingleColumn() bool {
	return l.kind == Delimited && len(l.names) == 1 && l.margin == 0
}

func (delimitedFile) review(layout, int) ([]error, error) { return nil, nil }
func (delimitedFile) close()                              {}

// evenness returns the commonest number of values above one, and the share of the first rows that have it.
// A row that could not be read counts as one that has not.
func (s sample) evenness() (count int, share float64) {
	rows, all := s.rows[:min(len(s.rows), sampleRows)], min(len(s.rows), sampleRows)
	if s.stopped != nil {
		all++
	}
	times := map[int]int{}
	for _, row := range rows {
		n := len(row.values)
		if times[n]++; n > 1 && cmp.Or(cmp.Compare(times[n], times[count]), cmp.Compare(n, count)) > 0 {
			count = n
		}
	}
	if count == 0 {
		return 1, 0
	}
	return count, float64(times[count]) / float64(all)
}

// bestSample tries each separator and keeps the one that gives the most even table.
func (f delimitedFile) bestSample() (found layout, best sample, err error) {
	candidates := separators[1:]
	if f.Separator != 0 {
		candidates = separators[f.Separator:][:1]
	}
	for _, separator := range candidates {
		next, err := f.sample(layout{separator: separator})
		if err != nil {
			return found, best, err
		}
		bestCount, bestShare := best.evenness()
		count, share := next.evenness()
		// A few semicolons in a list of one column are text.
		even := share >= 0.5 || len(next.rows) > 0 && len(next.rows[0].values) == count
		if found.separator == 0 || even && cmp.Or(cmp.Compare(share, bestShare), cmp.Compare(count, bestCount)) > 0 {
			found.separator, best = separator, next
		}
	}
	return found, best, best.stopped
}

func (f delimitedFile) locate() (layout, sample, error) {
	found, s, err := f.bestSample()
	if err != nil {
		return found, s, err
	}
	count, _ := s.evenness()
	at, err := found.findHeader(s.rows, min(count, usedWidth(s.rows))-indent(s.rows, 2), f.Shape)
	if err != nil {
		return found, s, f.offerOneColumn(err, s)
	}
	if found.spaced = spaced(s.rows[at].values); found.spaced {
		if s, err = f.sample(found); err != nil {
			return found, s, err
		}
	}
	return found, s, found.head(s.rows[at:], len(s.rows[at].values), f.request)
}

// offerOneColumn adds to a question about the header that the separator may be part of the text.
func (f delimitedFile) offerOneColumn(err error, s sample) error {
	if question, is := errors.AsType[*Question](err); is && f.Separator == 0 && len(s.rows[0].values) == 1 {
		question.text = strings.TrimSuffix(question.text, ".") + ", or the separator."
		question.Fixes[0] = Fix{"It has one column", func(o *Options) {
			o.Separator, o.HeaderRow = Separator(bytes.IndexByte(separators, '\t')), s.rows[0].line
		}}
	}
	return err
}

func spaced(headings []string) bool {
	return len(headings) > 1 && !strings.HasPrefix(headings[0], " ") &&
		!slices.ContainsFunc(headings[1:], func(heading string) bool { return !strings.HasPrefix(heading, " ") })
}

// tailBytes is how much of a file's end is searched for its last rows.
const tailBytes = 16 << 10

// lastRows returns the last lines of a file in UTF-8, each taken for a row. It unpacks the whole of a gzipped file.
func lastRows(path string, separator byte) []record {
	tail := tailOf(path)
	var rows []record
	number := 0
	for line := range bytes.Lines(tail[bytes.IndexAny(tail, "\r\n")+1:]) {
		reader := records{text: bufio.NewReaderSize(bytes.NewReader(line), 16), separator: separator, line: number}
		for row, err := reader.next(); err == nil; row, err = reader.next() {
			rows = append(rows, row)
		}
		number = reader.line
	}
	return rows[max(0, len(rows)-footerRows):]
}

// tailOf leaves errors to the read that follows.
func tailOf(path string) []byte {
	var content io.Reader
	if gzipped(path) {
		text, file, err := openText(path, 0)
		if err != nil {
			return nil
		}
		defer file.Close()
		content = text
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil
		}
		defer file.Close()
		_, _ = file.Seek(-tailBytes, io.SeekEnd) // a shorter file is read from its start
		content = file
	}
	var tail []byte
	for chunk := make([]byte, 64*tailBytes); ; {
		n, err := io.ReadFull(content, chunk)
		tail = append(tail[max(0, len(tail)-tailBytes):], chunk[max(0, n-tailBytes):n]...)
		if err != nil {
			return tail[max(0, len(tail)-tailBytes):]
		}
	}
}

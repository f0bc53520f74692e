package files

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mescla/engine/enum"
)

// The limits on a file of any format but Parquet.
const (
	MaxRowBytes = 16 << 20
	MaxColumns  = 10_000
)

var (
	errLongRow = fmt.Errorf("is longer than the limit of %d MiB.", MaxRowBytes>>20)
	errWideRow = fmt.Errorf("has more than the limit of %d values.", MaxColumns)
)

// A record is a row that is not blank, with every value as text.
type record struct {
	line   int // or its row in a sheet, or its index among JSON objects
	values []string
	kinds  []cellKind // of each value, if the format tells
	flaw   string     // why the row is set aside as bad, if it is
}

// A cellKind is what a format says about a value, beyond its text.
type cellKind uint8

const (
	plainCell      cellKind = iota // NULL if it is empty
	emptyText                      // empty, and not NULL
	numberCell                     // its point is a decimal point
	errorCell                      // such as #N/A
	uncomputedCell                 // a formula with no result
	noDateCell                     // a number in a date's format that is no date
)

func (r record) kind(index int) cellKind {
	if index < len(r.kinds) {
		return r.kinds[index]
	}
	return plainCell
}

// A rowReader gives a file's records in order.
type rowReader interface {
	// next returns the next record, or io.EOF.
	next() (record, error)
	close()
}

// records splits a text file into rows. Package encoding/csv will not do: it either rejects
// 5" pipe, or lets a quote that is never closed swallow the rest of the file.
type records struct {
	file      io.Closer
	text      *bufio.Reader
	encoding  Encoding
	separator byte
	spaced    bool // a space follows each separator
	line      int
	value     []byte
	// singleColumn makes a line with one blank value in quotes a row. Only a line without quotes is then blank.
	singleColumn bool
	wasQuoted    bool // of the last value
	lastCount    int  // of values in a row
}

// openText returns a file's content as UTF-8, and the file to close.
func openText(path string, encoding Encoding) (io.Reader, io.Closer, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	var content io.Reader = file
	if gzipped(path) {
		if content, err = gzip.NewReader(file); err != nil {
			return nil, nil, errors.Join(fmt.Errorf("it cannot be unpacked: %w. Remove .gz from its name, or fetch it again.", err), file.Close())
		}
	}
	return transform.NewReader(content, unicode.BOMOverride(encodings[encoding].NewDecoder())), file, nil
}

// checkDecoded rejects bytes that the encoding does not have. A code page's decoder turns those into U+FFFD.
func checkDecoded(text []byte, encoding Encoding) error {
	if utf8.Valid(text) && (encoding == 0 || !bytes.ContainsRune(text, utf8.RuneError)) {
		return nil
	}
	var answers []Fix
	for other := range Encoding(len(encodings)) {
		if other != encoding {
			answers = append(answers, choosing(other, func(o *Options) *Encoding { return &o.Encoding }))
		}
	}
	return ask(answers, "is not %s text. Set Encoding to the one that the file was saved in, or save it again as UTF-8.", enum.Of(encoding).Label)
}

func openRecords(path string, encoding Encoding, separator byte, spaced bool) (*records, error) {
	text, file, err := openText(path, encoding)
	if err != nil {
		return nil, err
	}
	return &records{file: file, text: bufio.NewReaderSize(text, 64<<10), encoding: encoding, separator: separator, spaced: spaced, line: 1}, nil
}

func gzipped(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }

func (r *records) close() { _ = r.file.Close() }

func (r *records) next() (record, error) {
	for {
		row := record{line: r.line}
		var err error
		if row.values, err = r.row(); err != nil && !errors.Is(err, io.EOF) {
			return row, fmt.Errorf("line %d %w", row.line, err)
		}
		if width(row.values) > 0 || r.singleColumn && len(row.values) == 1 && r.wasQuoted {
			return row, nil
		}
		if err != nil {
			return row, err
		}
	}
}

func (r *records) row() ([]string, error) {
	values := make([]string, 0, r.lastCount)
	for room := MaxRowBytes; ; {
		end, err := r.readValue(room)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err := checkDecoded(r.value, r.encoding); err != nil {
			return nil, err
		}
		if values = append(values, string(r.value)); len(values) > MaxColumns {
			return nil, errWideRow
		}
		if end != r.separator {
			r.lastCount = len(values)
			return values, err
		}
		if room -= len(r.value); r.spaced {
			r.skip(' ')
		}
	}
}

// readValue fills r.value and returns the byte that ended it.
func (r *records) readValue(room int) (byte, error) {
	r.value, r.wasQuoted = r.value[:0], false
	for inQuotes, closed := false, false; len(r.value) <= room; {
		b, err := r.text.ReadByte()
		lineEnd := b == '\n' || b == '\r'
		if b == '\n' || b == '\r' && !r.follows('\n') {
			r.line++
		}
		switch {
		case inQuotes && errors.Is(err, io.EOF):
			return 0, errors.New("opens a quote that is never closed.")
		case errors.Is(err, io.EOF):
			return 0, err
		case err != nil:
			return 0, fmt.Errorf("cannot be read: %w.", err)
		case inQuotes && b == '"' && !r.skip('"'):
			inQuotes, closed = false, true
		case inQuotes:
			r.value = append(r.value, b)
		case lineEnd || b == r.separator:
			return b, nil
		case closed && b != ' ':
			return 0, errors.New("has text after a closing quote. Inside quotes, a quote is written twice.")
		case b == '"' && len(bytes.TrimLeft(r.value, " ")) == 0:
			inQuotes, r.wasQuoted, r.value = true, true, r.value[:0]
		case !closed:
			r.value = append(r.value, b)
		}
	}
	return 0, fmt.Errorf("%w Look for a quote that is never closed.", errLongRow)
}

func (r *records) follows(b byte) bool {
	next, _ := r.text.Peek(1)
	return len(next) == 1 && next[0] == b
}

func (r *records) skip(b byte) bool {
	if !r.follows(b) {
		return false
	}
	_, _ = r.text.Discard(1)
	return true
}

func blank(value string) bool {
	if value != "" && value[0] > ' ' && value[0] < utf8.RuneSelf {
		return false
	}
	return trim(value) == ""
}

func trim(value string) string { return strings.Trim(value, padding) }

// width counts a row's values up to the last that is not blank.
func width(values []string) int {
	for len(values) > 0 && blank(values[len(values)-1]) {
		values = values[:len(values)-1]
	}
	return len(values)
}

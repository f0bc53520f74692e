package files

import (
	"bufio"
	"context"
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"

	"mescla/engine/warehouse"
)

// A normalizedCSV is a table as strict CSV in UTF-8: the tidyColumns, and then each value in quotes unless it is NULL.
// The file goes when the last Source that reads it does.
type normalizedCSV struct {
	path    string
	maxRow  int    // in bytes
	pointed []bool // the columns with numbers whose point is known to be a decimal point
}

// tidyColumns hold a row's line in its own file, and why it is a bad row.
var tidyColumns = []string{"line", "flaw"}

// refusedByReader reports whether an error comes from DuckDB's strict CSV reader.
func refusedByReader(err error) bool {
	return warehouse.HasMessagePrefix(err, "CSV Error on Line: ") || warehouse.HasMessagePrefix(err, "The CSV Parser state machine ") ||
		warehouse.HasMessagePrefix(err, "The Parallel CSV Reader ")
}

// tidy copies the table, and takes its sample again.
func (p *sourceFile) tidy(ctx context.Context, desktop Desktop, from formatReader) error {
	file, err := os.Create(desktop.ScratchFile(".csv"))
	if err != nil {
		return err
	}
	w := &tidyWriter{out: bufio.NewWriterSize(file, 256<<10), commas: make([]bool, len(p.layout.names))}
	w.copy = &normalizedCSV{path: file.Name(), pointed: make([]bool, len(p.layout.names))}
	for i, name := range p.layout.names {
		w.commas[i] = indexOf(p.commas, name) >= 0
	}
	p.sample = sample{whole: true}
	last := 0
	// DuckDB takes the first line end that it sees for the file's, so a header goes first.
	err = errors.Join(w.write(record{values: make([]string, len(p.layout.names))}), p.eachRow(ctx, from, func(row record) error {
		err := w.write(row)
		if last = row.line; row.flaw == "" && p.sample.whole {
			p.sample.whole = p.sample.add(row)
		}
		return err
	}), w.out.Flush(), file.Close())
	if err == nil {
		p.notes, err = from.review(p.layout, last)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	p.tidied = w.copy
	runtime.AddCleanup(p.tidied, func(path string) { _ = os.Remove(path) }, file.Name())
	return nil
}

type tidyWriter struct {
	out    *bufio.Writer
	copy   *normalizedCSV
	commas []bool // the columns that are read with a decimal comma
	line   []byte
}

// write first gives the row's numbers the decimal mark with which their column is read.
func (w *tidyWriter) write(row record) error {
	w.line = strconv.AppendInt(w.line[:0], int64(row.line), 10)
	w.add(row.flaw, plainCell)
	for i, value := range row.values {
		if row.kind(i) == numberCell && w.commas[i] {
			row.values[i] = strings.Replace(value, ".", ",", 1)
		} else if row.kind(i) == numberCell && strings.Contains(value, ".") {
			w.copy.pointed[i] = true
		}
		w.add(row.values[i], row.kind(i))
	}
	w.copy.maxRow = max(w.copy.maxRow, len(w.line)+1)
	_, err := w.out.Write(append(w.line, '\n'))
	return err
}

func (w *tidyWriter) add(value string, kind cellKind) {
	if w.line = append(w.line, ','); value != "" || kind == emptyText {
		w.line = appendQuoted(w.line, value)
	}
}

func appendQuoted(line []byte, value string) []byte {
	return append(append(append(line, '"'), strings.ReplaceAll(value, `"`, `""`)...), '"')
}

package files

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"

	"mescla/engine/schema"
)

// CheckSheet rejects a result that a sheet cannot hold, and a workbook that CheckReplaceable rejects.
func (d Destination) CheckSheet(ctx context.Context, rows int64, columns int) error {
	switch {
	case !d.IsSheet():
		return nil
	case rows >= sheetRows || columns > sheetColumns:
		return fmt.Errorf("the result has %s and %s, and a sheet holds %s below its header and %s. Write plain CSV or Parquet.",
			schema.Count(rows, "row"), schema.Count(int64(columns), "column"), schema.Count(sheetRows-1, "row"), schema.Count(sheetColumns, "column"))
	}
	return d.CheckReplaceable(ctx)
}

// WriteSheet fills the draft with the rows that fill sends. It may keep files in the scratch directory meanwhile.
func (d Destination) WriteSheet(ctx context.Context, scratch string, fill func(schema.Sink) error) error {
	draft, err := os.OpenFile(d.Draft, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if d.forExcel {
		sink := &guardedCSV{out: bufio.NewWriter(draft), separator: ','}
		if extension(d.Path) == ".tsv" {
			sink.separator = '\t'
		}
		return errors.Join(fill(sink), sink.out.Flush(), draft.Close())
	}
	book := excelize.NewFile(excelize.Options{TmpDir: scratch}).SetZipWriter(func(to io.Writer) excelize.ZipWriter { return packer(ctx, to) })
	sink := &sheetWriter{book: book}
	if err = fill(sink); err == nil {
		err = errors.Join(sink.stream.Flush(), book.Write(draft))
	}
	return errors.Join(err, book.Close(), draft.Close())
}

// packer packs a workbook for speed, which still takes seconds for a large one, so it heeds a cancel.
func packer(ctx context.Context, to io.Writer) *zip.Writer {
	archive := zip.NewWriter(cancellableWriter{ctx, to})
	archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, 2) })
	return archive
}

// A guardedCSV has the byte-order mark by which Excel knows UTF-8, and no text that it would run as a formula.
type guardedCSV struct {
	out       *bufio.Writer
	columns   schema.Columns
	line      []byte
	separator byte
}

func (g *guardedCSV) Begin(columns schema.Columns) error {
	g.columns, g.line = make(schema.Columns, len(columns)), []byte("\ufeff")
	err := g.Row(schema.Texts(columns.Names()))
	g.columns = columns
	return err
}

func (g *guardedCSV) Row(row []schema.Value) error {
	for i, value := range row {
		text := value.Text
		if !g.columns[i].Type.IsNumeric() && (strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 || strings.IndexAny(text, "\t\r") == 0) {
			text = "'" + text
		}
		if i > 0 {
			g.line = append(g.line, g.separator)
		}
		if !value.Null && text == "" || len(row) == 1 && needsQuotes().MatchString(text) || strings.ContainsAny(text, "\",;\t\r\n") {
			g.line = appendQuoted(g.line, text)
		} else {
			g.line = append(g.line, text...)
		}
	}
	_, err := g.out.Write(append(g.line, "\r\n"...))
	g.line = g.line[:0]
	return err
}

// A sheetWriter writes a value as a number or a date where a sheet holds it exactly, and otherwise as text.
type sheetWriter struct {
	book    *excelize.File
	stream  *excelize.StreamWriter
	columns schema.Columns
	styles  []int
	line    int
	cells   []any // as excelize takes them
}

func formatCode(t schema.Type) string {
	switch {
	case t.Kind == schema.Date:
		return "yyyy-mm-dd"
	case t.IsTemporal():
		return "yyyy-mm-dd hh:mm:ss"
	case t.Kind == schema.Decimal && t.Scale > 0:
		return "0." + strings.Repeat("0", min(t.Scale, excelDigits))
	case t.IsNumeric() && !t.IsFloating():
		return "0" // General would show 1.23457E+11
	}
	return "General"
}

// fittedColumns is how many get a width of their own. To set one, excelize copies all the earlier ones.
const fittedColumns = 100

func widthOf(column schema.Column) float64 {
	return float64(min(max(len(column.Name), len(formatCode(column.Type)), 12), 50) + 2)
}

func (w *sheetWriter) Begin(columns schema.Columns) (err error) {
	sheet := w.book.GetSheetName(0)
	if len(columns) > fittedColumns {
		if err := w.book.SetSheetProps(sheet, &excelize.SheetPropsOptions{DefaultColWidth: new(widthOf(schema.Column{Type: schema.Of(schema.Timestamp)}))}); err != nil {
			return err
		}
	}
	if w.stream, err = w.book.NewStreamWriter(sheet); err != nil {
		return err
	}
	for i, column := range columns {
		style, err := w.book.NewStyle(&excelize.Style{CustomNumFmt: new(formatCode(column.Type))})
		if err == nil && i < fittedColumns {
			err = w.stream.SetColWidth(i+1, i+1, widthOf(column))
		}
		if err != nil {
			return err
		}
		w.styles = append(w.styles, style)
	}
	w.columns = schema.TextRows(columns.Names(), nil).Columns
	err = w.Row(schema.Texts(columns.Names()))
	w.columns = columns
	return err
}

func (w *sheetWriter) Row(row []schema.Value) error {
	w.line, w.cells = w.line+1, w.cells[:0]
	for i, value := range row {
		number, exact := sheetNumber(value.Text, w.columns[i].Type)
		switch {
		case value.Null:
			w.cells = append(w.cells, nil)
		case exact:
			w.cells = append(w.cells, excelize.Cell{StyleID: w.styles[i], Value: number})
		case w.columns[i].Type.Kind == schema.Boolean:
			w.cells = append(w.cells, value.Text == "true")
		default:
			if err := checkCellText(value.Text); err != nil {
				return fmt.Errorf("cell %s, of the field %q, %w Change the value, or write CSV or Parquet.", cellName(i, w.line), w.columns[i].Name, err)
			}
			w.cells = append(w.cells, textCell(value.Text))
		}
	}
	return w.stream.SetRow(cellName(0, w.line), w.cells)
}

// textCell cuts text that looks like an escape, such as _x000D_, into runs that do not. excelize's own escaping misses those that overlap.
func textCell(text string) any {
	if !strings.Contains(text, "_x") || !escapes().MatchString(text) {
		return text
	}
	var runs []excelize.RichTextRun
	for piece := range strings.SplitAfterSeq(text, "_") {
		runs = append(runs, excelize.RichTextRun{Text: piece})
	}
	return runs
}

// sheetNumber returns the number as which a sheet stores a value, and whether that is exact.
func sheetNumber(text string, t schema.Type) (float64, bool) {
	switch {
	case t.IsNumeric():
		number, err := strconv.ParseFloat(text, 64)
		figures := strings.Trim(strings.Replace(text, ".", "", 1), "-0")
		return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) && (t.IsFloating() || len(figures) <= excelDigits && math.Abs(number) < 1e15)
	case t.IsTemporal():
		at, err := time.Parse(time.DateTime[:min(len(text), len(time.DateTime))], text)
		days := float64(at.UnixMilli()-serialZero.UnixMilli()) / millisInDay
		return days, err == nil && days >= leapDay1900+1 && at.Nanosecond()%int(time.Millisecond) == 0
	}
	return 0, false
}

// checkCellText rejects what excelize would cut short or replace without a word.
func checkCellText(text string) error {
	length := 0
	for _, r := range text {
		if length += utf16.RuneLen(r); r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return fmt.Errorf("would hold the control character %U, which cannot be written to a workbook.", r)
		}
	}
	if length > excelize.TotalCellChars {
		return fmt.Errorf("would hold %s, and a cell holds %s.", schema.Count(int64(length), "character"), schema.Thousands(excelize.TotalCellChars))
	}
	return nil
}

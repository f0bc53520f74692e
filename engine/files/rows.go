package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A sheetReader gives the rows of an area of a sheet. A value's index is its column in the sheet.
// It does not believe the dimensions that the sheet states.
type sheetReader struct {
	*scanner
	book      *workbook
	area      area
	row       record
	hidden    bool // the row is
	column    int
	ended     bool // the rows have
	textBytes int64

	merged    []area // that span rows
	below     int    // the first row with data below the area
	hiddenRow int    // the last that has data
}

func (b *workbook) rows(sheet sheetEntry, within area) (*sheetReader, error) {
	if err := b.readTexts(); err != nil {
		return nil, err
	}
	x, err := b.scan(sheet.Part, MaxUnpackedBytes)
	if err != nil {
		return nil, damaged(err)
	}
	return &sheetReader{scanner: x, book: b, area: within}, nil
}

func (r *record) set(index int, value string, kind cellKind) {
	for len(r.values) <= index {
		r.values, r.kinds = append(r.values, ""), append(r.kinds, plainCell)
	}
	r.values[index], r.kinds[index] = value, kind
}

// next reads to the end of the part, so that its checksum is checked.
func (r *sheetReader) next() (record, error) {
	for {
		err := r.step()
		r.ended = r.ended || r.closes("sheetData")
		switch r.input.renew(); {
		case errors.Is(err, io.EOF) && r.ended:
			return record{}, io.EOF
		case errors.Is(err, io.EOF):
			return record{}, damaged(io.ErrUnexpectedEOF)
		case err != nil:
			return record{}, damaged(err)
		case r.opens("mergeCell"):
			if err := r.eachAttribute(r.noteMerged); err != nil {
				return record{}, damaged(err)
			}
		case r.opens("row") && !r.ended:
			if err := r.readRow(); err != nil || r.isInRange() {
				return r.row, err
			}
		}
	}
}

func (r *sheetReader) noteMerged(name, value []byte) {
	if a, err := parseArea(string(value)); string(name) == "ref" && err == nil && a.bottom > a.top && bytes.ContainsRune(value, ':') {
		r.merged = append(r.merged, a)
	}
}

func (r *sheetReader) isInRange() bool {
	line := r.row.line
	if width(r.row.values) == 0 || line < r.area.top {
		return false
	} else if line > r.area.bottom {
		r.below = cmp.Or(r.below, line)
		return false
	}
	if r.hidden {
		r.hiddenRow = line
	}
	return true
}

func (r *sheetReader) readRow() error {
	line := r.row.line + 1
	r.hidden = false
	if err := r.eachAttribute(func(name, value []byte) {
		if string(name) == "r" && len(value) > 0 {
			line, _ = strconv.Atoi(string(value))
		} else if string(name) == "hidden" {
			r.hidden, _ = strconv.ParseBool(string(value))
		}
	}); err != nil {
		return damaged(err)
	}
	if line <= r.row.line || line > sheetRows {
		return damaged(fmt.Errorf("row %d follows row %d", line, r.row.line))
	}
	count, before := len(r.row.values), r.textBytes
	r.row, r.column = record{line: line, values: make([]string, 0, count), kinds: make([]cellKind, 0, count)}, -1
	for {
		err := r.inside()
		if r.closes("row") {
			return nil
		} else if r.opens("c") {
			err = r.readCell()
		}
		switch {
		case errors.Is(err, errLongRow) || r.textBytes-before > MaxRowBytes:
			return fmt.Errorf("row %d %w", line, errLongRow)
		case err != nil:
			return damaged(fmt.Errorf("in row %d, %w", line, err))
		case len(r.row.values)-r.area.left > MaxColumns:
			return fmt.Errorf("row %d %w", line, errWideRow)
		case r.textBytes > MaxUnpackedBytes: // cells may share one long text
			return errTooLarge
		}
	}
}

// A storedCell is a cell as the sheet has it.
type storedCell struct {
	kind, style, value string
	hasValue, formula  bool
}

func (r *sheetReader) readCell() error {
	var cell storedCell
	r.column++
	err := r.eachAttribute(func(name, value []byte) {
		switch string(name) {
		case "r":
			if len(value) > 0 {
				r.column = columnNumber(string(value))
			}
		case "t":
			cell.kind = string(value)
		case "s":
			cell.style = string(value)
		}
	})
	if r.column < 0 || r.column >= sheetColumns {
		return errors.New("a cell lies outside the sheet")
	}
	for err == nil {
		switch err = r.inside(); {
		case r.opens("v"):
			cell.value, err = r.richText("v")
			cell.hasValue = true
		case r.opens("is"):
			cell.value, err = r.richText("is")
			cell.hasValue = true
		case r.opens("f"):
			cell.formula = true
		case r.closes("c"):
			return r.keep(cell)
		}
	}
	return err
}

func (r *sheetReader) keep(cell storedCell) error {
	if r.column < r.area.left || r.column > r.area.right {
		return nil
	}
	value, kind, err := r.book.valueOf(cell)
	if value != "" {
		r.row.set(r.column, value, kind)
		r.textBytes += int64(len(value))
	}
	return err
}

func (b *workbook) valueOf(cell storedCell) (string, cellKind, error) {
	isText := cell.kind == "str" || cell.kind == "inlineStr"
	switch {
	case cell.formula && (!cell.hasValue || cell.value == "" && !isText || cell.value == "0" && b.uncomputed):
		return "=…", uncomputedCell, nil
	case isText || cell.value == "":
		return cell.value, plainCell, nil
	case cell.kind == "s":
		text, err := b.text(cell.value)
		return text, plainCell, err
	case cell.kind == "b":
		return strconv.FormatBool(cell.value == "1" || cell.value == "true"), plainCell, nil
	case cell.kind == "e":
		return cell.value, errorCell, nil
	}
	var format numberFormat
	if style, _ := strconv.Atoi(cmp.Or(cell.style, "0")); style >= 0 && style < len(b.formats) {
		format = b.formats[style]
	}
	if cell.kind != "d" {
		return format.formatCell(strings.TrimSpace(cell.value), b.from1904)
	}
	moment := strings.TrimSuffix(cell.value, "Z") // a sheet's times have no zone
	if !format.clock {
		moment = strings.TrimSuffix(strings.TrimSuffix(moment, ".000"), "T00:00:00")
	}
	return moment, plainCell, nil
}

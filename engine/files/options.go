package files

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"mescla/engine/enum"
)

// Options are what a user may fix about a file. Whatever is left out is detected.
type Options struct {
	Shape
	// IgnoreBadRows and AllowMissingColumns let a write go ahead in spite of RejectedRows and MissingColumns.
	IgnoreBadRows       bool       `key:"ignore_bad_rows" label:"Write without the bad rows"`
	AllowMissingColumns bool       `key:"allow_missing_columns" label:"Write NULL for a missing column"`
	FileNameField       string     `key:"file_name_field" label:"Field for the file's name" hint:"None" edit:"name"`
	Columns             []Override `key:"columns"`
	// Remembered are the columns as they were read when the node was set up.
	Remembered []Override `key:"remembered"`
	// Keys name the columns on which rows will be merged.
	Keys []string
}

// Shape is the options that say which rows and values a file has, whatever their types.
type Shape struct {
	Sheet       string      `key:"sheet" label:"Sheet"`
	Range       string      `key:"range" label:"Range" hint:"All, or like B3:F"`
	IgnoreBelow bool        `key:"ignore_below" label:"Ignore data below the range"`
	RowsAt      string      `key:"rows_at" label:"Key that holds the rows" hint:"Detect"`
	Separator   Separator   `key:"separator" label:"Separator"`
	Encoding    Encoding    `key:"encoding" label:"Encoding"`
	HeaderRow   int         `key:"header_row" label:"Header row" hint:"Detect"`
	NoHeader    bool        `key:"no_header" label:"The file has no header"`
	FirstRow    FirstRow    `key:"first_row" label:"The row below the header"`
	LastRow     LastRow     `key:"last_row" label:"The last row"`
	MergedCells MergedCells `key:"merged_cells" label:"Cells merged across rows"`
	EmptyErrors bool        `key:"empty_errors" label:"Read errors like #N/A as empty"`
	BadRows     bool        `key:"bad_rows" label:"Send bad rows to an output"`
}

// Override fixes how one column is read.
type Override struct {
	Name   string `key:"name" edit:"output_column"`
	Type   string `key:"type" edit:"type" hint:"Type"`
	Format Format `key:"format"`
}

func overrideOf(overrides []Override, column string) int {
	return slices.IndexFunc(overrides, func(o Override) bool { return strings.EqualFold(o.Name, column) })
}

// Column returns what the user has fixed about a column, which may be nothing.
func (o *Options) Column(name string) Override {
	if at := overrideOf(o.Columns, name); at >= 0 {
		return o.Columns[at]
	}
	return Override{Name: name}
}

// Fix replaces what the user has fixed about a column.
func (o *Options) Fix(column Override) {
	if at := overrideOf(o.Columns, column.Name); at >= 0 {
		o.Columns[at] = column
	} else {
		o.Columns = append(o.Columns, column)
	}
	o.Columns = slices.DeleteFunc(o.Columns, func(c Override) bool { return c.Type == "" && c.Format == Detect })
}

// Separator is the character between the values of a line.
type Separator int

var separators = []byte{0, ',', ';', '\t', '|'}

// Options implements enum.Setting.
func (Separator) Options() []enum.Option {
	return []enum.Option{
		{Name: "detect", Label: "Detect"}, {Name: "comma", Label: "Comma"}, {Name: "semicolon", Label: "Semicolon"},
		{Name: "tab", Label: "Tab"}, {Name: "pipe", Label: "Pipe"},
	}
}

// Encoding turns a file's bytes into text. A byte-order mark overrides it.
type Encoding int

var encodings = []encoding.Encoding{encoding.Nop, charmap.Windows1252, charmap.Windows1254, charmap.Windows1250, charmap.Windows1251}

// Options implements enum.Setting.
func (Encoding) Options() []enum.Option {
	return []enum.Option{
		{Name: "utf-8", Label: "UTF-8"},
		{Name: "windows-1252", Label: "Western (Windows-1252)"},
		{Name: "windows-1254", Label: "Turkish (Windows-1254)"},
		{Name: "windows-1250", Label: "Central European (Windows-1250)"},
		{Name: "windows-1251", Label: "Cyrillic (Windows-1251)"},
	}
}

// FirstRow says whether the row below the header is data.
type FirstRow int

const (
	detectFirstRow FirstRow = iota
	keepFirstRow
	skipFirstRow
)

// Options implements enum.Setting.
func (FirstRow) Options() []enum.Option {
	return []enum.Option{{Name: "detect", Label: "Stop if it holds units"}, {Name: "data", Label: "It is data"}, {Name: "skip", Label: "Skip it"}}
}

// LastRow says whether a file ends in rows that are no data.
type LastRow int

const (
	detectLastRow LastRow = iota
	keepLastRow
	skipLastRow
	skipTotal
)

// Options implements enum.Setting.
func (LastRow) Options() []enum.Option {
	return []enum.Option{
		{Name: "detect", Label: "Stop if it is a total"}, {Name: "data", Label: "It is data"},
		{Name: "skip", Label: "Always skip it"}, {Name: "skip_total", Label: "Skip a total and notes"},
	}
}

// MergedCells says what the lower rows of a merged cell hold.
type MergedCells int

const (
	detectMerged MergedCells = iota
	fillMerged
	emptyMerged
)

// Options implements enum.Setting.
func (MergedCells) Options() []enum.Option {
	return []enum.Option{{Name: "detect", Label: "Stop and ask"}, {Name: "fill", Label: "Repeat in each row"}, {Name: "first", Label: "Only in the first row"}}
}

// Format settles how a column's values are written.
type Format int

// The formats. The last four are never detected.
const (
	Detect Format = iota
	DayFirst
	MonthFirst
	DecimalPoint
	DecimalComma
	DayFirstShort
	MonthFirstShort
	SerialDate
	Trimmed
)

// Options implements enum.Setting.
func (Format) Options() []enum.Option {
	return []enum.Option{
		{Name: "detect", Label: "Detect format"},
		{Name: "day_first", Label: "Day first (31/12/2026)"},
		{Name: "month_first", Label: "Month first (12/31/2026)"},
		{Name: "decimal_point", Label: "Decimal point (1,234.56)"},
		{Name: "decimal_comma", Label: "Decimal comma (1.234,56)"},
		{Name: "day_first_yy", Label: "31/12/26, in 1969 to 2068"},
		{Name: "month_first_yy", Label: "12/31/26, in 1969 to 2068"},
		{Name: "serial_date", Label: "Serial date (46387)"},
		{Name: "trimmed", Label: "Trim spaces, join accents"},
	}
}

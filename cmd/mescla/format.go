package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"mescla/engine/schema"
)

// A format is the value of --format.
type format string

func formatFlag(command *cobra.Command) *format {
	chosen := format("table")
	command.Flags().Var(&chosen, "format", "table, csv or json")
	return &chosen
}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "format" }

func (f *format) Set(name string) error {
	if name != "table" && name != "csv" && name != "json" {
		return errors.New("use table, csv or json")
	}
	*f = format(name)
	return nil
}

// A printer writes a result in a format.
type printer interface {
	schema.Sink
	// End finishes a whole result.
	End() error
	Flush() error
}

func (f *format) printer(to io.Writer) printer {
	out := bufio.NewWriterSize(to, 64<<10)
	switch *f {
	case "csv":
		return csvPrinter{out}
	case "json":
		return &jsonPrinter{Writer: out}
	}
	return &tablePrinter{Writer: out}
}

// list prints rows of text.
func (f *format) list(names []string, rows [][]string) error {
	return f.print(schema.TextRows(names, rows))
}

func (f *format) print(result schema.Rows) error { return printAll(f.printer(os.Stdout), result) }

func printAll(out printer, result schema.Rows) error {
	err := out.Begin(result.Columns)
	for _, row := range result.Values {
		err = errors.Join(err, out.Row(row))
	}
	return errors.Join(err, out.End())
}

// csvPrinter tells NULL from the empty string, which encoding/csv cannot.
type csvPrinter struct{ *bufio.Writer }

func (p csvPrinter) Begin(columns schema.Columns) error { return p.Row(schema.Texts(columns.Names())) }
func (p csvPrinter) End() error                         { return p.Flush() }

func (p csvPrinter) Row(row []schema.Value) error {
	line := p.AvailableBuffer()
	for i, value := range row {
		if i > 0 {
			line = append(line, ',')
		}
		if !value.Null && (value.Text == "" || strings.ContainsAny(value.Text, ",\"\r\n")) {
			value.Text = `"` + strings.ReplaceAll(value.Text, `"`, `""`) + `"`
		}
		line = append(line, value.Text...)
	}
	_, err := p.Write(append(line, '\n'))
	return err
}

type jsonPrinter struct {
	*bufio.Writer
	columns schema.Columns
	keys    [][]byte
	started bool
}

func (p *jsonPrinter) Begin(columns schema.Columns) error {
	p.columns = columns
	for _, column := range columns {
		p.keys = append(p.keys, append(jsonText(column.Name), ':'))
	}
	return p.WriteByte('[')
}

func jsonText(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

func (p *jsonPrinter) Row(row []schema.Value) error {
	line := p.AvailableBuffer()
	if p.started {
		line = append(line, ',')
	}
	line, p.started = append(line, '\n', '{'), true
	for i, value := range row {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, p.keys[i]...)
		switch t := p.columns[i].Type; {
		case value.Null:
			line = append(line, "null"...)
		case t.Kind == schema.Boolean || t.IsNumeric() && json.Valid([]byte(value.Text)):
			line = append(line, value.Text...)
		default:
			line = append(line, jsonText(value.Text)...)
		}
	}
	_, err := p.Write(append(line, '}'))
	return err
}

func (p *jsonPrinter) End() error {
	_, err := p.WriteString("\n]\n")
	return errors.Join(err, p.Flush())
}

// tableBatch is how many rows are lined up at a time.
const tableBatch = 1000

type tablePrinter struct {
	*bufio.Writer
	columns schema.Columns
	widths  []int
	batch   [][]string
}

func (p *tablePrinter) Begin(columns schema.Columns) error {
	p.columns, p.widths = columns, make([]int, len(columns))
	return p.Row(schema.Texts(columns.Names()))
}

func (p *tablePrinter) Row(row []schema.Value) error {
	cells := make([]string, len(row))
	for i, value := range row {
		if cells[i] = printable(value.Text); value.Null {
			cells[i] = "NULL"
		}
		p.widths[i] = max(p.widths[i], min(runewidth.StringWidth(cells[i]), 80))
	}
	if p.batch = append(p.batch, cells); len(p.batch) < tableBatch {
		return nil
	}
	return p.End()
}

func (p *tablePrinter) End() error {
	for _, cells := range p.batch {
		for i, cell := range cells {
			if p.columns[i].Type.IsNumeric() {
				cells[i] = runewidth.FillLeft(cell, p.widths[i])
			} else if i < len(cells)-1 {
				cells[i] = runewidth.FillRight(cell, p.widths[i])
			}
		}
		_, _ = p.WriteString(strings.Join(cells, "  ") + "\n") // Flush reports a failure
	}
	p.batch = nil
	return p.Flush()
}

// printable escapes the characters that a terminal would obey.
func printable(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	return strconv.QuoteToGraphic(text)
}

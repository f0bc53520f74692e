package schema

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Value is one cell, written as CAST(... AS STRING) formats it in Databricks. Binary is hexadecimal.
type Value struct {
	Text string
	Null bool
}

// Null is the missing value.
var Null = Value{Null: true}

// Text returns the value that is written so.
func Text(text string) Value { return Value{Text: text} }

// Sink receives a result. An error from it stops the query.
type Sink interface {
	// Begin is called once, before any row.
	Begin(Columns) error
	// Row owns the slice that it is given.
	Row([]Value) error
}

// Rows is a Sink that keeps the whole result.
type Rows struct {
	Columns Columns
	Values  [][]Value
}

// Begin implements Sink.
func (r *Rows) Begin(columns Columns) error {
	*r = Rows{Columns: columns}
	return nil
}

// Row implements Sink.
func (r *Rows) Row(row []Value) error {
	r.Values = append(r.Values, row)
	return nil
}

// FloatValue formats a float of 32 or 64 bits: 100.0, 1.0E10, NaN, -Infinity.
func FloatValue(number float64, bits int) Value {
	size := math.Abs(number)
	switch {
	case math.IsNaN(number):
		return Text("NaN")
	case math.IsInf(number, 1):
		return Text("Infinity")
	case math.IsInf(number, -1):
		return Text("-Infinity")
	case size == 0 || size >= 1e-3 && size < 1e7:
		return Text(withPoint(strconv.FormatFloat(number, 'f', -1, bits)))
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(number, 'e', -1, bits), "e")
	power, _ := strconv.Atoi(exponent)
	return Text(withPoint(mantissa) + "E" + strconv.Itoa(power))
}

func withPoint(digits string) string {
	if strings.Contains(digits, ".") {
		return digits
	}
	return digits + ".0"
}

// Infinity is the text of DuckDB's date or time stamp that follows all others. With a minus sign it precedes them.
const Infinity = "infinity"

// TimeValue formats a date or a time stamp, as the clock reads in the time's own location.
func TimeValue(at time.Time, kind Kind) Value {
	if kind == Date {
		return Text(at.Format(time.DateOnly))
	}
	return Text(at.Format("2006-01-02 15:04:05.999999999"))
}

// Count formats an amount of things for a person: "1 row", "12,480 rows".
func Count(n int64, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Thousands(n) + " " + thing
}

// Thousands formats a count with its digits in groups of three.
func Thousands(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// TextRows makes a result of text.
func TextRows(names []string, rows [][]string) Rows {
	var result Rows
	for _, name := range names {
		result.Columns = append(result.Columns, Column{Name: name, Type: Of(String)})
	}
	for _, row := range rows {
		result.Values = append(result.Values, Texts(row))
	}
	return result
}

// Texts makes a row of text.
func Texts(row []string) []Value {
	values := make([]Value, len(row))
	for i, text := range row {
		values[i] = Text(text)
	}
	return values
}

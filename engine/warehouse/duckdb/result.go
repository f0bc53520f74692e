package duckdb

import (
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"mescla/engine/schema"
)

// drain hands a result to a sink, under the given columns or else its own.
func drain(rows *sql.Rows, columns schema.Columns, sink schema.Sink) error {
	types, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	own := make(schema.Columns, len(types))
	cells, pointers := make([]any, len(types)), make([]any, len(types))
	for i, t := range types {
		own[i], pointers[i] = schema.Column{Name: t.Name(), Type: typeNamed(t.DatabaseTypeName())}, &cells[i]
	}
	if columns == nil {
		columns = append(columns, own...)
		for i, t := range types {
			columns[i].Type, _ = adopt("", t.DatabaseTypeName())
		}
	}
	if err := sink.Begin(columns); err != nil {
		return err
	}
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		row := make([]schema.Value, len(cells))
		for i, cell := range cells {
			row[i] = formatValue(cell, own[i].Type)
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

func formatValue(cell any, t schema.Type) schema.Value {
	switch value := cell.(type) {
	case nil:
		return schema.Null
	case string:
		return schema.Text(value)
	case float64:
		return schema.FloatValue(value, 64)
	case float32:
		return schema.FloatValue(float64(value), 32)
	case duckdb.Decimal:
		return schema.Text(decimalText(value.Value, int(value.Scale)))
	case time.Time:
		return formatTime(value, t)
	case []byte:
		if t.Native == "UUID" {
			id := duckdb.UUID(value)
			return schema.Text(id.String())
		}
		return schema.Text(strings.ToUpper(hex.EncodeToString(value)))
	case duckdb.Interval:
		return schema.Text(fmt.Sprintf("%d months %d days %s", value.Months, value.Days, time.Duration(value.Micros)*time.Microsecond))
	case duckdb.Union:
		return formatValue(value.Value, schema.Type{})
	case []any, map[string]any, duckdb.OrderedMap:
		if text, err := json.Marshal(nested(cell)); err == nil {
			return schema.Text(string(text))
		}
	}
	return schema.Text(fmt.Sprint(cell))
}

// nested makes a list, struct or map into what encoding/json prints faithfully.
func nested(cell any) any {
	switch value := cell.(type) {
	case []any:
		for i, item := range value {
			value[i] = nested(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = nested(item)
		}
	case duckdb.OrderedMap:
		entries, items := map[string]any{}, value.Values()
		for i, key := range value.Keys() {
			entries[formatValue(key, schema.Type{}).Text] = nested(items[i])
		}
		return entries
	case duckdb.Union:
		return nested(value.Value)
	case duckdb.Decimal:
		return json.Number(formatValue(cell, schema.Type{}).Text)
	case time.Time, []byte, duckdb.Interval:
		return formatValue(cell, schema.Type{}).Text
	}
	return cell
}

// infinities are the instants that the driver decodes DuckDB's infinite values to: the extremes of a date,
// and of a time stamp in each unit. No finite value of any of those types is one of them.
var infinities = func() map[time.Time]string {
	texts := map[time.Time]string{}
	for sign, text := range map[int64]string{1: schema.Infinity, -1: "-" + schema.Infinity} {
		count := sign * math.MaxInt64
		for _, instant := range []time.Time{time.Unix(sign*math.MaxInt32*24*60*60, 0), time.Unix(count, 0), time.UnixMilli(count), time.UnixMicro(count), time.Unix(0, count)} {
			texts[instant.UTC()] = text
		}
	}
	return texts
}()

// maxNanosecondRange is the seconds from 1970 to the nearest of the infinities.
const maxNanosecondRange = math.MaxInt64 / 1_000_000_000

func formatTime(instant time.Time, t schema.Type) schema.Value {
	if t.Native == "TIME" && instant.Day() > 1 {
		return schema.Text("24:00:00")
	} else if t.Native == "TIME" {
		return schema.Text(instant.Format("15:04:05.999999"))
	}
	if seconds := instant.Unix(); seconds <= -maxNanosecondRange || seconds >= maxNanosecondRange {
		if text, isInfinite := infinities[instant.UTC()]; isInfinite {
			return schema.Text(text)
		}
	}
	return schema.TimeValue(instant.UTC(), t.Kind)
}

func decimalText(unscaled *big.Int, scale int) string {
	digits, negative := strings.CutPrefix(unscaled.String(), "-")
	if scale > 0 {
		digits = strings.Repeat("0", max(0, scale+1-len(digits))) + digits
		digits = digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

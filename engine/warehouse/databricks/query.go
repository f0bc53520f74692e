package databricks

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Query runs any one statement, and streams its result. For a SELECT it first asks for the exact types, which
// costs a statement that QueryAs saves. Unless it returns nil, the sink has not had the whole result.
// The sink must not call the session.
func (s *Session) Query(ctx context.Context, statement string, sink schema.Sink) error {
	if query, err := Subquery(statement); err == nil {
		columns, err := s.DescribeQuery(ctx, query)
		if err != nil {
			return err
		}
		return s.QueryAs(ctx, query, columns, sink)
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.settled(s.run(ctx, statement, streamTo(sink, nil)))
}

// QueryAs is Query for a SELECT whose columns are known. It costs one statement.
func (s *Session) QueryAs(ctx context.Context, query string, columns schema.Columns, sink schema.Sink) error {
	query, err := Subquery(query)
	if err != nil {
		return err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.read(ctx, withOthersAsText(query, columns), streamTo(sink, columns))
}

// withOthersAsText has the warehouse format arrays, maps and the like, which the driver would format its own way.
func withOthersAsText(query string, columns schema.Columns) string {
	if !slices.ContainsFunc(columns, func(column schema.Column) bool { return column.Type.Kind == schema.Other }) {
		return query
	}
	aliases, selected := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		aliases[i] = "c" + strconv.Itoa(i)
		selected[i] = aliases[i]
		if column.Type.Kind == schema.Other {
			selected[i] = sqltext.Databricks.Cast(aliases[i], schema.Of(schema.String))
		}
	}
	return fmt.Sprintf("SELECT %s FROM (%s) AS result(%s)", strings.Join(selected, ", "), query, strings.Join(aliases, ", "))
}

// report runs a SHOW, a DESCRIBE or another statement with a small result that changes nothing.
func (s *Session) report(ctx context.Context, statement string) (schema.Rows, error) {
	var rows schema.Rows
	err := s.read(ctx, statement, streamTo(&rows, nil))
	return rows, err
}

// cell returns the text in a row's named column, or nothing.
func cell(columns schema.Columns, row []schema.Value, name string) string {
	if i := columns.Index(name); i >= 0 {
		return row[i].Text
	}
	return ""
}

// streamTo uses Rows.Next, because the driver's Arrow iterators take a failed page for the end.
// With no columns given, it takes the driver's, which lack a decimal's digits.
func streamTo(sink schema.Sink, columns schema.Columns) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		types, err := rows.ColumnTypes()
		if err != nil {
			return err
		}
		if columns != nil && len(columns) != len(types) {
			return fmt.Errorf("Databricks described %d columns where %d were expected. Run it again", len(types), len(columns))
		}
		cells, targets, reported := make([]speller, len(types)), make([]any, len(types)), make(schema.Columns, len(types))
		for i, column := range types {
			name := column.DatabaseTypeName()
			reported[i] = schema.Column{Name: column.Name(), Type: typeNamed(name)}
			if cells[i].kind = reported[i].Type.Kind; cells[i].kind == schema.Decimal {
				reported[i].Type = schema.Type{Kind: schema.Other, Native: "decimal"}
			}
			targets[i] = &cells[i]
		}
		if columns != nil {
			reported = columns
		}
		if err := sink.Begin(reported); err != nil {
			return err
		}
		return copyRows(rows, cells, targets, sink)
	}
}

func copyRows(rows *sql.Rows, cells []speller, targets []any, sink schema.Sink) error {
	for rows.Next() {
		if len(cells) == 0 { // the driver hides a failure to fetch the columns
			return unreachable(errors.New("a result came without its columns"))
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		row := make([]schema.Value, len(cells))
		for i := range cells {
			row[i] = cells[i].value
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
	return nil
}

// speller turns the driver's values into schema.Values.
type speller struct {
	kind  schema.Kind
	value schema.Value
}

// Scan implements sql.Scanner.
func (s *speller) Scan(source any) error {
	switch v := source.(type) {
	case nil:
		s.value = schema.Null
	case string:
		if s.kind == schema.Decimal {
			v = plainDecimal(v)
		}
		s.value = schema.Text(v)
	case int64:
		s.value = schema.Text(strconv.FormatInt(v, 10))
	case bool, int8, int16, int32:
		s.value = schema.Text(fmt.Sprint(v))
	case float32:
		s.value = schema.FloatValue(float64(v), 32)
	case float64:
		s.value = schema.FloatValue(v, 64)
	case time.Time:
		s.value = schema.TimeValue(v.UTC(), s.kind)
	case []byte:
		s.value = schema.Text(fmt.Sprintf("%X", v))
	default:
		return fmt.Errorf("a value of type %T cannot be read. Cast the column to string", source)
	}
	return nil
}

// plainDecimal writes out Java's exponent: 1.0E-7 is 0.00000010.
func plainDecimal(text string) string {
	mantissa, exponent, hasExponent := strings.Cut(text, "E")
	if !hasExponent {
		return text
	}
	number, isNumber := new(big.Rat).SetString(text)
	if !isNumber {
		return text
	}
	power, _ := strconv.Atoi(exponent)
	_, fraction, _ := strings.Cut(mantissa, ".")
	return number.FloatString(max(len(fraction)-power, 0))
}

package formula_test

import (
	"database/sql"
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/databricks/databrickstest"
)

// answer is what an engine makes of a formula over the sample. A value is NULL, failed, rejected, or = and its text.
type answer struct {
	Type   string   `json:"type"` // or why the engine rejects the formula
	Values []string `json:"values"`
}

const (
	failed  = "ERROR"
	refused = "REFUSED"
	// uncaught is the type of an answer whose failure escaped, as Spark computes the subject of nullif and BETWEEN beforehand.
	uncaught = "a failure in some row"
)

type localEngine struct{ db *sql.DB }

func openLocal(t testing.TB) localEngine {
	db := openDuckDB(t)
	must(db.Exec("CREATE TABLE sample AS " + sampleSQL(sqltext.DuckDB)))
	return localEngine{db}
}

var (
	localTypeNames = strings.NewReplacer("timestamp with time zone", "timestamp", "timestamp", "timestamp_ntz", "integer", "int", "varchar", "string", "blob", "binary")
	// rowFault tells a row's failure from SQL that DuckDB cannot run at all.
	rowFault = regexp.MustCompile(`^(Invalid Input|Conversion|Out of Range) Error|Unknown TimeZone`)
)

func (l localEngine) answer(t testing.TB, e formula.Expr, rows int) answer {
	text, err := e.SQL(sqltext.DuckDB, sqltext.DuckDB.QuoteIdentifier)
	if err != nil {
		return answer{e.Type().String(), slices.Repeat([]string{refused}, rows)}
	}
	var a answer
	if err := l.db.QueryRow("SELECT lower(column_type) FROM (DESCRIBE SELECT " + text + " FROM sample)").Scan(&a.Type); err != nil {
		return answer{Type: err.Error()}
	}
	if a.Type = localTypeNames.Replace(a.Type); e.Type().Kind == schema.Void && a.Type == "string" {
		a.Type = "void"
	}
	switch e.Type().Kind {
	case schema.Timestamp:
		text = "epoch_us(" + text + ")"
	case schema.Binary:
		text = "hex(" + text + ")"
	case schema.Date, schema.TimestampNTZ, schema.Decimal:
		text = mustPrint(t, mustCast(t, e, schema.Of(schema.String)), sqltext.DuckDB)
	}
	a.Values = l.values(text, 0, rows)
	return a
}

// values halves the rows until it has found each one that fails.
func (l localEngine) values(text string, from, to int) []string {
	var joined string
	err := l.db.QueryRow(fmt.Sprintf("SELECT string_agg(coalesce('=' || CAST(%s AS VARCHAR), 'NULL'), chr(1) ORDER BY id) "+
		"FROM (FROM sample ORDER BY id LIMIT %d OFFSET %d)", text, to-from, from)).Scan(&joined)
	switch {
	case err == nil && strings.Count(joined, "\x01") == to-from-1:
		return strings.Split(joined, "\x01")
	case to-from > 1:
		return append(l.values(text, from, (from+to)/2), l.values(text, (from+to)/2, to)...)
	case err == nil:
		return []string{joined}
	case strings.Contains(err.Error(), "cannot run locally"):
		return []string{refused}
	case rowFault.MatchString(err.Error()):
		return []string{failed}
	}
	return []string{err.Error()}
}

var sparkRowFault = regexp.MustCompile(`^\[\w*(BY_ZERO|OUT_OF_|OVERFLOW|CAST_INVALID_INPUT|INVALID_INDEX)`)

type sparkEngine struct{ *databrickstest.Warehouse }

func openSpark(t testing.TB) sparkEngine {
	s := sparkEngine{databrickstest.Open(t)}
	s.Exec(t, "CREATE TEMPORARY VIEW sample AS "+sampleSQL(sqltext.Databricks))
	return s
}

// question is SQL for Spark, and the type that Mescla gives it.
type question struct {
	sql  string
	kind schema.Kind
}

// answers asks in batches, in a session of the given time zone.
func (s sparkEngine) answers(t testing.TB, zone string, questions []question) []answer {
	s.Exec(t, "SET TIME ZONE "+sqltext.Databricks.QuoteLiteral(zone))
	var answers []answer
	for batch := range slices.Chunk(questions, 40) {
		answers = append(answers, s.ask(t, batch)...)
	}
	return answers
}

// ask halves the batch until it has found each question that Spark rejects.
// try_to_binary turns any failure inside it into NULL, so one statement gives every row's outcome.
func (s sparkEngine) ask(t testing.TB, batch []question) []answer {
	var columns []string
	for _, q := range batch {
		value := map[schema.Kind]string{schema.Timestamp: "unix_micros", schema.Binary: "hex"}[q.kind] + "(" + q.sql + "\n)"
		columns = append(columns, "typeof("+q.sql+"\n)", "hex(try_to_binary(CASE WHEN id >= 0 THEN coalesce('=' || CAST("+value+" AS STRING), 'NULL') END, 'utf-8'))")
	}
	for i := range columns {
		columns[i] += fmt.Sprint(" AS c", i)
	}
	var rows schema.Rows
	if err := s.Session.Query(t.Context(), "SELECT "+strings.Join(columns, ", ")+" FROM sample", &rows); err != nil {
		if len(batch) == 1 && sparkRowFault.MatchString(err.Error()) {
			return []answer{{Type: uncaught}}
		}
		if len(batch) == 1 {
			return []answer{{Type: fmt.Sprintf("%.200s", err)}}
		}
		return append(s.ask(t, batch[:len(batch)/2]), s.ask(t, batch[len(batch)/2:])...)
	}
	answers := make([]answer, len(batch))
	for i := range answers {
		answers[i].Type = rows.Values[0][2*i].Text
		for _, row := range rows.Values {
			value := failed
			if cell := row[2*i+1]; !cell.Null {
				value = string(must(hex.DecodeString(cell.Text)))
			}
			answers[i].Values = append(answers[i].Values, value)
		}
	}
	return answers
}

// libraryMath may differ in the last digit between Java's library and the system's.
var libraryMath = regexp.MustCompile(`\b(pow|power|exp|ln|log|log10|log2|cbrt|a?sin|a?cos|a?tan|atan2)\(`)

// differingRows compares the rows that got has and does not reject.
func differingRows(text string, got, want answer) []int {
	var rows []int
	for row, value := range got.Values {
		if value != refused && value != want.Values[row] && !sameFloat(text, got.Type, value, want.Values[row]) {
			rows = append(rows, row)
		}
	}
	return rows
}

func sameFloat(text, typ, a, b string) bool {
	bits := map[string]int{"float": 32, "double": 64}[typ]
	x, errX := strconv.ParseFloat(strings.Replace(a[1:], "-nan", "nan", 1), bits)
	y, errY := strconv.ParseFloat(b[1:], bits)
	if bits == 0 || errX != nil || errY != nil {
		return false
	}
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y) || libraryMath.MatchString(text) && math.Abs(x/y-1) < 1e-15
}

// difference describes how got differs from Spark's answer, or is empty.
func difference(text string, fields []string, got, want answer) string {
	if got.Type != want.Type {
		return fmt.Sprintf("is %.300s, but in Spark %s", got.Type, want.Type)
	}
	return describeRows(fields, differingRows(text, got, want), got, want)
}

func describeRows(fields []string, rows []int, got, want answer) string {
	var description strings.Builder
	for _, row := range rows[:min(len(rows), 4)] {
		description.WriteString("\n\t")
		for _, column := range sampleColumns {
			if cells := column.cells(); slices.Contains(fields, column.name) {
				fmt.Fprintf(&description, "%s=%q ", column.name, cells[row%len(cells)])
			}
		}
		fmt.Fprintf(&description, "gives %.200q, but in Spark %.200q", got.Values[row], want.Values[row])
	}
	return description.String()
}

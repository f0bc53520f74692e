package databricks_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/databricks/databrickstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %v with %q", err, kind, text)
	}
}

// texts prints each row as its cells between bars.
func texts(rows schema.Rows) []string {
	lines := make([]string, len(rows.Values))
	for i, row := range rows.Values {
		for j, value := range row {
			if j > 0 {
				lines[i] += "|"
			}
			if lines[i] += value.Text; value.Null {
				lines[i] += "NULL"
			}
		}
	}
	return lines
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Errorf("still waiting until %s", what)
			return
		}
	}
}

func TestValuesOfEveryTypeComeBackExactly(t *testing.T) {
	w := databrickstest.Open(t)
	nines := strings.Repeat("9", 38)
	for name, spellings := range map[string][]string{
		"boolean":        {"true", "false"},
		"tinyint":        {"-128", "127"},
		"smallint":       {"-32768", "32767"},
		"int":            {"-2147483648", "2147483647"},
		"bigint":         {"-9223372036854775808", "9223372036854775807"},
		"decimal(38,0)":  {nines, "-" + nines},
		"decimal(38,38)": {"0." + nines, "-0." + strings.Repeat("0", 37) + "1", "0." + strings.Repeat("0", 38)},
		"decimal(5,2)":   {"1.10", "0.00"},
		"float":          {"0.1", "3.4028235E38", "-1.5E-10", "NaN", "-Infinity"},
		"double":         {"0.1", "1.7976931348623157E308", "2.2250738585072014E-308", "1.0E7", "9999999.0", "-0.0", "NaN", "Infinity"},
		"date":           {"0001-01-01", "1582-10-10", "1969-12-31", "9999-12-31"},
		"timestamp":      {"0001-01-01 00:00:00", "1969-12-31 23:59:59.999999", "2026-03-29 02:30:00.1", "9999-12-31 23:59:59.999999"},
		"timestamp_ntz":  {"0001-01-01 00:00:00.000001", "1582-10-10 12:00:00", "9999-12-31 23:59:59.999999"},
		"string": {
			"", " ", "NULL", "O'Brien", `"`, `back\slash\`, `\n`, "a\r\nb\tc", "nul\x00byte", "${env:HOME}", "$${x}", "'); DROP TABLE t; --",
			"/* open", "İıßé日本語🙂", "main.s.t", "parquet.`/Volumes/a/b/c`", "current_catalog()", "%_?:name", strings.Repeat("long ", 20_000),
		},
	} {
		t.Run(name, func(t *testing.T) {
			kind, err := schema.ParseType(name)
			must(t, err)
			tuples, want := []string{"(-1, NULL)"}, [][]schema.Value{{schema.Null, schema.Null}}
			for i, spelling := range spellings {
				tuples = append(tuples, "("+strconv.Itoa(i)+", "+sqltext.Databricks.QuoteLiteral(spelling)+")")
				want = append(want, []schema.Value{schema.Text(spelling), schema.Text(spelling)})
			}
			value := sqltext.Databricks.Cast("v", kind)
			got := w.Query(t, "SELECT "+value+" AS `a b`, CAST("+value+" AS STRING) AS spelled FROM VALUES "+strings.Join(tuples, ",")+" AS t(i, v) ORDER BY i")
			equal(t, got, schema.Rows{Columns: schema.Columns{{Name: "a b", Type: kind}, {Name: "spelled", Type: schema.Of(schema.String)}}, Values: want})
		})
	}
}

func TestBinaryVoidAndOtherTypes(t *testing.T) {
	got := databrickstest.Open(t).Query(t, "SELECT X'00FF' a, X'' a, NULL, array('x', NULL), map(id, 2), struct(1.50, DATE'2026-01-02') FROM range(3) ORDER BY id DESC; -- end")
	equal(t, texts(got)[0], "00FF||NULL|[x, null]|{2 -> 2}|{1.50, 2026-01-02}")
	equal(t, texts(got)[2], "00FF||NULL|[x, null]|{0 -> 2}|{1.50, 2026-01-02}")
	equal(t, got.Columns[2].Type, schema.Of(schema.Void))
	equal(t, got.Columns[3].Type, schema.Type{Kind: schema.Other, Native: "array<string>"})
}

// sequence is a sink that expects 0, 1, 2 and so on.
type sequence struct {
	count int
	onRow func() error
}

func (s *sequence) Begin(schema.Columns) error { return nil }

func (s *sequence) Row(row []schema.Value) error {
	if row[0].Text != strconv.Itoa(s.count) {
		return errors.New("row " + strconv.Itoa(s.count) + " is " + row[0].Text)
	}
	if s.count++; s.onRow != nil {
		return s.onRow()
	}
	return nil
}

func numbers(count int) string {
	return "SELECT id FROM range(" + strconv.Itoa(count) + ") ORDER BY id"
}

func TestResultsComeBackWhole(t *testing.T) {
	w := databrickstest.Open(t)
	for _, count := range []int{0, 40_000, 250_001} { // the second ends with a full page
		var sink sequence
		must(t, w.Session.Query(t.Context(), numbers(count), &sink))
		equal(t, sink.count, count)
	}
}

func TestFailedPageIsNeverTheEnd(t *testing.T) {
	w := databrickstest.Open(t)
	gateway := w.Gateway(t)
	for _, fault := range []databrickstest.Fault{{Kind: databrickstest.FailedPage}, {Kind: databrickstest.CutPage, Times: databrickstest.Always}} {
		gateway.Inject(fault)
		var sink sequence
		wantError(t, w.Session.Query(t.Context(), numbers(110_000), &sink), databricks.ErrUnreachable, "")
		equal(t, sink.count, 20_000)
		gateway.ClearFaults()
	}
}

func TestPageLostOnceIsFetchedAgain(t *testing.T) {
	w := databrickstest.Open(t)
	w.Gateway(t).Inject(databrickstest.Fault{Kind: databrickstest.CutPage})
	var sink sequence
	must(t, w.Session.Query(t.Context(), numbers(110_000), &sink))
	equal(t, sink.count, 110_000)
}

func TestSinkAndCancelStopAResult(t *testing.T) {
	w := databrickstest.Open(t)
	full := errors.New("the disk is full")
	wantError(t, w.Session.Query(t.Context(), numbers(50_000), &sequence{onRow: func() error { return full }}), full, "")
	ctx, cancel := context.WithCancel(t.Context())
	wantError(t, w.Session.Query(ctx, numbers(50_000), &sequence{onRow: func() error { cancel(); return nil }}), context.Canceled, "")
	equal(t, texts(w.Query(t, "SELECT current_schema(), current_timezone()")), []string{w.Schema + "|UTC"})
}

func TestReadOutlastsPassingFaults(t *testing.T) {
	w := databrickstest.Open(t)
	gateway := w.Gateway(t)
	for _, kind := range []databrickstest.FaultKind{
		databrickstest.CutBefore, databrickstest.CutAfter, databrickstest.TooManyRequests, databrickstest.Unavailable, databrickstest.LostSession,
	} {
		gateway.Inject(databrickstest.Fault{Kind: kind})
		before := len(gateway.Statements())
		var rows schema.Rows
		must(t, w.Session.QueryAs(t.Context(), "SELECT 7", schema.Columns{{Name: "n", Type: schema.Of(schema.Int)}}, &rows))
		equal(t, texts(rows), []string{"7"})
		equal(t, len(gateway.Statements())-before, 2)
	}
}

func TestCancelStopsTheStatementOnTheServer(t *testing.T) {
	w := databrickstest.Open(t)
	gateway := w.Gateway(t)
	endless := pausing(50_000)
	for _, polled := range []bool{false, true} {
		if polled {
			gateway.Inject(databrickstest.Fault{Kind: databrickstest.Polled})
		}
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer cancel()
			waitUntil(t, "the statement runs", func() bool { return gateway.Running() == 1 })
		}()
		wantError(t, w.Session.Exec(ctx, endless), context.Canceled, "")
		equal(t, gateway.Running(), 0)
	}
}

func TestRefusalsArePlain(t *testing.T) {
	w := databrickstest.Open(t)
	var refused *databricks.StatementError
	if err := w.Session.Query(t.Context(), "SELECT raise_error('key 7 repeats') FROM range(1)", &schema.Rows{}); !errors.As(err, &refused) {
		t.Fatal(err)
	}
	equal(t, *refused, databricks.StatementError{Class: "USER_RAISED_EXCEPTION", SQLState: "P0001", Message: "[USER_RAISED_EXCEPTION] key 7 repeats"})
	wantError(t, w.Session.Query(t.Context(), "SELECT 1/0", &schema.Rows{}), nil, "DIVIDE_BY_ZERO")
	equal(t, strings.Contains(w.Session.Exec(t.Context(), "SELECT absent FROM range(1)").Error(), "\n"), false)
	wantError(t, w.Session.Exec(t.Context(), "SELECT 1 AS `${env:HOME}`"), nil, "renamed")
	wantError(t, w.Session.Query(t.Context(), "SELECT '${env:HOME}'", &schema.Rows{}), nil, "renamed")
	wantError(t, w.Session.Exec(t.Context(), "SELECT '\xff'"), nil, "UTF-8")
}

package exactcast_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"mescla/engine/exactcast"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/databricks/databrickstest"
	"mescla/engine/warehouse/duckdb"
)

const zone = "America/Sao_Paulo"

// samples has values of each type, formatted as in results. Time stamps are in UTC.
var samples = map[string][]string{
	"boolean":        {"true", "false"},
	"tinyint":        {"0", "1", "-128", "127"},
	"smallint":       {"1", "128", "-32768"},
	"int":            {"2", "1000", "16777217", "-2147483648"},
	"bigint":         {"7", "2147483648", "9007199254740993", "-9223372036854775808", "9223372036854775807"},
	"decimal(5,2)":   {"1.00", "2.70", "-999.99", "0.10"},
	"decimal(3,3)":   {"0.239", "-0.500"},
	"decimal(38,10)": {"1.2390000000", "999.9950000000", "1234567890123456789012345678.0000000001", "3.0000000000"},
	"float":          {"1.0", "0.1", "2.5", "9.223372E18", "3.4028235E38", "NaN", "-Infinity"},
	"double":         {"1.0", "0.1", "2.7", "1.0E10", "1.0E-4", "0.30000000000000004", "9.223372036854776E18", "1.0E300", "NaN", "Infinity"},
	"date":           {"2026-01-02", "9999-12-30"},
	"timestamp":      {"2026-01-02 03:00:00", "2026-01-02 00:00:00", "2026-01-02 03:04:05.12", "2018-02-18 01:30:00", "2018-02-18 02:30:00", "2018-02-18 03:00:00"},
	"timestamp_ntz":  {"2026-01-02 00:00:00", "2026-01-02 03:04:05.000006", "2018-11-04 00:30:00", "2018-11-04 01:00:00", "2018-02-17 23:30:00"},
	"binary":         {"", "C3A90A", "FF00"},
	"string": {
		"", "x", "1", "007", " 7", "7.0", "2.7", "1.239", "-.5", "1e3", "1e999", "128", "NaN", "yes", "2026-1-2", "2026-02-30", "2026-01-02 03:04",
		"2026-01-02T03:04:05Z", "2026-01-02 03:04:05.1234567", "2026-01-02 03:04:05+05:30",
		"12345678901234567891", "0.30000000000000004", "16777217", "1e-999", "1500000000000000000000.000", "2018-11-04 00:30", "2018-02-17 23:30",
	},
}

const rejected = "misfit"

// known are conversions whose results the rule itself gives.
var known = map[conversion]string{
	{"double", "2.7", "int"}:                              rejected,
	{"double", "1.0", "int"}:                              "1",
	{"double", "0.1", "decimal(5,2)"}:                     "0.10",
	{"double", "0.1", "float"}:                            "0.1",
	{"double", "0.30000000000000004", "decimal(38,10)"}:   rejected,
	{"double", "9.223372036854776E18", "bigint"}:          rejected,
	{"double", "1.0E300", "float"}:                        rejected,
	{"double", "NaN", "int"}:                              rejected,
	{"double", "1.0E10", "string"}:                        "1.0E10",
	{"double", "1.0E-4", "string"}:                        "1.0E-4",
	{"float", "0.1", "string"}:                            "0.1",
	{"int", "16777217", "float"}:                          rejected,
	{"int", "1000", "decimal(5,2)"}:                       rejected,
	{"int", "2", "boolean"}:                               rejected,
	{"bigint", "9007199254740993", "double"}:              rejected,
	{"bigint", "2147483648", "int"}:                       rejected,
	{"smallint", "128", "tinyint"}:                        rejected,
	{"decimal(38,10)", "1.2390000000", "decimal(5,2)"}:    rejected,
	{"decimal(38,10)", "3.0000000000", "tinyint"}:         "3",
	{"decimal(3,3)", "-0.500", "string"}:                  "-0.500",
	{"timestamp", "2026-01-02 03:00:00", "date"}:          "2026-01-02",
	{"timestamp", "2026-01-02 00:00:00", "date"}:          rejected,
	{"timestamp", "2026-01-02 03:04:05.12", "string"}:     "2026-01-02 00:04:05.12",
	{"timestamp_ntz", "2026-01-02 00:00:00", "timestamp"}: "2026-01-02 03:00:00",
	{"binary", "C3A90A", "string"}:                        "é\n",
	{"binary", "FF00", "string"}:                          rejected,
	{"string", "007", "int"}:                              rejected,
	{"string", "7.0", "int"}:                              "7",
	{"string", "2026-01-02 03:04:05+05:30", "timestamp"}:  "2026-01-01 21:34:05",
	{"string", "12345678901234567891", "double"}:          rejected,
	{"string", "0.30000000000000004", "double"}:           "0.30000000000000004",
	{"string", "0.30000000000000004", "float"}:            rejected,
	{"string", "16777217", "float"}:                       rejected,
	{"string", "1e-999", "double"}:                        rejected,
	{"string", "1500000000000000000000.000", "double"}:    "1.5E21",
	// In the zone, 4 November 2018 began at 01:00, and the last hour of 17 February 2018 came twice.
	{"string", "2018-11-04 00:30", "timestamp"}:           rejected,
	{"string", "2018-02-17 23:30", "timestamp"}:           rejected,
	{"timestamp_ntz", "2018-11-04 00:30:00", "timestamp"}: rejected,
	{"timestamp_ntz", "2018-11-04 01:00:00", "timestamp"}: "2018-11-04 03:00:00",
	{"timestamp_ntz", "2018-02-17 23:30:00", "timestamp"}: rejected,
	{"timestamp", "2018-02-18 01:30:00", "timestamp_ntz"}: rejected,
	{"timestamp", "2018-02-18 02:30:00", "string"}:        rejected,
	{"timestamp", "2018-02-18 03:00:00", "timestamp_ntz"}: "2018-02-18 00:00:00",
}

type conversion struct{ from, value, to string }

// A result is a conversion's value, and that converted back.
type result struct{ there, back string }

type querier func(ctx context.Context, query string, columns schema.Columns, sink schema.Sink) error

func typeNamed(name string) schema.Type {
	t, _ := schema.ParseType(name)
	return t
}

// convertAll converts every sample to every type that it can be.
func convertAll(t *testing.T, flavor sqltext.Flavor, query querier) map[conversion]result {
	results, converter := map[conversion]result{}, exactcast.Converter{Flavor: flavor, Zone: zone}
	for from, values := range samples {
		targets := slices.DeleteFunc(slices.Sorted(maps.Keys(samples)), func(to string) bool { return !exactcast.Possible(typeNamed(from), typeNamed(to)) })
		forth, back := []string{"n"}, []string{}
		for i, to := range targets {
			name := fmt.Sprint("c", i)
			there, _ := converter.Convert("x", typeNamed(from), typeNamed(to))
			again, possible := converter.Convert(name, typeNamed(to), typeNamed(from))
			if !possible {
				again.SQL = "NULL"
			}
			forth, back = append(forth, there.SQL+" AS "+name), append(back, name, again.SQL)
		}
		var rows schema.Rows
		sql := "SELECT " + strings.Join(back, ", ") + " FROM (SELECT " + strings.Join(forth, ", ") + " FROM " + table(flavor, from) + ") AS converted ORDER BY n"
		if err := query(t.Context(), sql, nil, &rows); err != nil {
			t.Fatalf("from %s: %v", from, err)
		}
		for n, value := range values {
			for i, to := range targets {
				results[conversion{from, value, to}] = result{formatValue(rows.Values[n][2*i]), formatValue(rows.Values[n][2*i+1])}
			}
		}
	}
	return results
}

func table(flavor sqltext.Flavor, of string) string {
	tuples := make([]string, len(samples[of]))
	for n, value := range samples[of] {
		literal := flavor.Cast(flavor.QuoteLiteral(value), typeNamed(of))
		if of == "binary" {
			literal = "unhex(" + flavor.QuoteLiteral(value) + ")"
		}
		tuples[n] = fmt.Sprintf("(%d, %s)", n, literal)
	}
	return "(VALUES " + strings.Join(tuples, ", ") + ") AS sample(n, x)"
}

func formatValue(value schema.Value) string {
	if value.Null {
		return rejected
	}
	return value.Text
}

func convertLocally(t *testing.T) map[conversion]result {
	desktop := duckdb.NewSession(t.TempDir(), nil)
	defer desktop.Close()
	return convertAll(t, sqltext.DuckDB, desktop.Select)
}

func TestNothingIsLost(t *testing.T) {
	results := convertLocally(t)
	for c, want := range known {
		if got := results[c].there; got != want {
			t.Errorf("%q gives %q, want %q", c, got, want)
		}
	}
	for c, got := range results {
		from, to := typeNamed(c.from), typeNamed(c.to)
		declared, _ := exactcast.Converter{Zone: zone}.Convert("x", from, to)
		_, textAcceptsMore := known[c] // Text knows no zone, and lets a number round
		textAcceptsMore = textAcceptsMore && to.Kind == schema.Timestamp || to.IsFloating() && got.there == rejected
		switch {
		case got.there == rejected && !declared.MayReject:
			t.Errorf("%q gives NULL, and no guard would look for that", c)
		case c.from == "string" && !textAcceptsMore && exactcast.Text(c.value, to) != (got.there != rejected):
			t.Errorf("%q gives %q, and Text disagrees", c, got.there)
		case c.from != "string" && got.there != rejected && exactcast.Possible(to, from) && got.back != c.value && got.there != c.value:
			t.Errorf("%q gives %q, which comes back as %q", c, got.there, got.back)
		}
	}
}

func TestEnginesAgree(t *testing.T) {
	remote := convertAll(t, sqltext.Databricks, databrickstest.Open(t).Session.QueryAs)
	for c, want := range convertLocally(t) {
		if remote[c] != want {
			t.Errorf("%q gives %q on the warehouse, and %q here", c, remote[c], want)
		}
	}
}

func TestStructsFitOnlyWithTheSameFields(t *testing.T) {
	from := schema.Type{Kind: schema.Other, Native: "array<struct<low:int,high:int>>"}
	for to, want := range map[string]bool{"array<struct<LOW:bigint,high:int>>": true, "array<struct<high:int,low:int>>": false} {
		if exactcast.Possible(from, schema.Type{Kind: schema.Other, Native: to}) != want {
			t.Errorf("to %s: want %v", to, want)
		}
	}
}

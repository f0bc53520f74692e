package formula_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mescla/engine/formula"
	"mescla/engine/sqltext"
)

var update = flag.Bool("update", false, "record Spark's answers, and rewrite the reference page")

// testZones are UTC, and a zone whose clocks used to skip and repeat the hour at midnight.
var testZones = []string{"UTC", "America/Sao_Paulo"}

// testCase is a line of testdata/cases/*.txt. A ~ before it says that the local engine rejects it, or some of its rows.
type testCase struct {
	Zone    string `json:"zone"`
	Formula string `json:"formula"`
	answer

	refused bool
	expr    formula.Expr
}

// forEachCaseFile gives the cases of one file, and the path of Spark's answers to them. Those about time come in every zone.
func forEachCaseFile(t *testing.T, test func(t *testing.T, cases []testCase, recording string)) {
	for _, path := range must(filepath.Glob("testdata/cases/*.txt")) {
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		t.Run(name, func(t *testing.T) {
			cases := readCases(t, path, testZones[0])
			if strings.HasPrefix(name, "time") {
				cases = append(cases, readCases(t, path, testZones[1])...)
			}
			test(t, cases, "testdata/spark/"+name+".jsonl")
		})
	}
}

func readCases(t *testing.T, path, zone string) []testCase {
	var cases []testCase
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		text, refused := strings.CutPrefix(strings.TrimSpace(line), "~ ")
		if e, err := formula.Compile(text, sampleScope(zone)); err != nil {
			t.Errorf("%s: %v", text, err)
		} else {
			cases = append(cases, testCase{Zone: zone, Formula: text, refused: refused, expr: e})
		}
	}
	return cases
}

func (c testCase) check(t *testing.T, engine string, got, want answer) {
	if got.Type != c.expr.Type().String() {
		t.Errorf("%s is typed %s, but on %s it is %.300s", c.Formula, c.expr.Type(), engine, got.Type)
	} else if problem := difference(c.Formula, c.expr.Fields(), got, want); problem != "" {
		t.Errorf("%s in %s on %s %s", c.Formula, c.Zone, engine, problem)
	}
}

// TestCasesOnTheWarehouse compares the SQL that Mescla prints, in a UTC session, with the formula as typed, in a session of its zone.
func TestCasesOnTheWarehouse(t *testing.T) {
	spark := openSpark(t)
	forEachCaseFile(t, func(t *testing.T, cases []testCase, recording string) {
		var recorded bytes.Buffer
		encoder := json.NewEncoder(&recorded)
		encoder.SetEscapeHTML(false)
		for _, zone := range testZones {
			cases := slices.DeleteFunc(slices.Clone(cases), func(c testCase) bool { return c.Zone != zone })
			var typed, printed []question
			for _, c := range cases {
				typed = append(typed, question{c.Formula, c.expr.Type().Kind})
				printed = append(printed, question{mustPrint(t, c.expr, sqltext.Databricks), c.expr.Type().Kind})
			}
			want, got := spark.answers(t, zone, typed), spark.answers(t, "UTC", printed)
			for i, c := range cases {
				c.check(t, "the warehouse", got[i], want[i])
				c.answer = answer{want[i].Type, want[i].Values[:min(rowsFor(c.expr.Fields()), len(want[i].Values))]}
				must(0, encoder.Encode(c))
			}
		}
		if *update {
			must(0, os.WriteFile(recording, recorded.Bytes(), 0o644))
		}
	})
}

func TestCasesAgreeWithRecordedSpark(t *testing.T) {
	forEachCaseFile(t, func(t *testing.T, cases []testCase, recording string) {
		t.Parallel()
		local := openLocal(t)
		recorded := readLines[testCase](t, recording)
		for _, c := range cases {
			i := slices.IndexFunc(recorded, func(r testCase) bool { return r.Zone == c.Zone && r.Formula == c.Formula })
			if i < 0 {
				t.Errorf("%s has no recorded answer. Run the tests with a warehouse and -update", c.Formula)
				continue
			}
			got := local.answer(t, c.expr, rowsFor(c.expr.Fields()))
			c.check(t, "DuckDB", got, recorded[i].answer)
			if row := slices.Index(got.Values, refused); row >= 0 != c.refused {
				t.Errorf("%s in %s: first refused row is %d, but its ~ mark is %t", c.Formula, c.Zone, row, c.refused)
			}
		}
	})
}

func TestEveryFunctionHasACase(t *testing.T) {
	var all []byte
	for _, path := range must(filepath.Glob("testdata/cases/*.txt")) {
		all = append(all, must(os.ReadFile(path))...)
	}
	// These have tests of their own: they depend on the moment or on chance, or only Databricks has them.
	unrepeatable := []string{"iff", "current_date", "curdate", "current_timestamp", "now", "rand", "random"}
	for _, function := range formula.Functions() {
		if !regexp.MustCompile(`(?i)\b`+function.Name+`\(`).Match(all) && !slices.Contains(unrepeatable, function.Name) {
			t.Errorf("%s has no case in testdata/cases", function.Name)
		}
	}
}

// The sample is computed before Spark's optimizer runs, so this reads from range().
func TestOptimizerKeepsBothCaseChanges(t *testing.T) {
	lower := mustPrint(t, must(formula.Compile("lower(s)", sampleScope(""))), sqltext.Databricks)
	rows := openSpark(t).Query(t, "SELECT "+lower+" FROM (SELECT upper(concat('ß', id)) AS s FROM range(1))")
	if got := rows.Values[0][0].Text; got != "ss0" {
		t.Errorf("got %s", got)
	}
}

package files_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mescla/engine/files"
	"mescla/engine/schema"
)

// TestAProofChangesNoValue puts an odd value or row somewhere after the sample. A proven query must fail, or give
// what the checking one does. DuckDB's own conversions take most of these values.
func TestAProofChangesNoValue(t *testing.T) {
	plain := []string{"-12", "0.25", "2026-02-28", "2026-02-28 23:59:59", "true", `"a,""b"""`}
	odd := [][]string{
		{"1.5", "007", "+7", "1e2", "0x1F", "1_000", " 7", "7 ", "7.", "-", `"7"`, "", `""`, "99999999999999999999"},
		{"0.125", "00.5", ".5", "1e-3", "NaN", "12", "12345678901234567.5"},
		{"2026-02-30", "2026-2-3", "0000-01-01", "2026/02/03", "infinity", "2026-02-03 10:00:00", "2026-02-03 (BC)"},
		{"2026-02-03 24:00:00", "2026-02-03 10:00:00+03", "2026-02-03 10:00:00.1234567", "2026-02-03"},
		{"t", "1", "TRUE", "yes", "truex"},
		{"\"a\n1.5,\"", `a"b`, ` "a"`, "x\n,,,,,", "x\n ,,,,,\u00a0", "x\r1.5,1,,,,x", "x,y"},
	}
	d, random, row := desktop(t), rand.New(rand.NewPCG(3, 4)), strings.Join(plain, ",")+"\n"
	digest := func(source files.Source) (string, error) {
		var rows schema.Rows
		if err := d.Query(t.Context(), "SELECT concat(count(*), ' ', sum(hash(r))) FROM ("+source.SQL("")+") AS r", &rows); err != nil {
			return "", err
		}
		return rows.Values[0][0].Text, nil
	}
	compare := func(values []string) (proven bool) {
		after := random.IntN(2) * random.IntN(2000)
		content := "a,b,c,d,e,f\n" + strings.Repeat(row, 1500) + strings.Join(values, ",") + strings.Repeat("\n"+row[:len(row)-1], after)
		checking, err := files.Open(t.Context(), d, saved(t, "in.csv", content), shaped(files.Shape{LastRow: 1}))
		if err != nil {
			t.Fatal(err)
		}
		fast := files.ValidateCanonical(t.Context(), checking)
		if fast == checking {
			return false
		}
		want, _ := digest(checking)
		if got, err := digest(fast); err == nil && got != want || err != nil && (want != "" || !files.IsSchemaMismatch(err)) {
			t.Errorf("%q gives %s and %v, and not %s", values, got, err, want)
		}
		return true
	}
	if !compare(plain) {
		t.Error("a plain file is not proven")
	}
	for column, values := range odd {
		for _, value := range values {
			changed := slices.Clone(plain)
			changed[column] = value
			compare(changed)
		}
	}
}

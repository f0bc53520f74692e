package formula_test

import (
	"testing"

	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

func TestAcceptanceFormulasAgreeWithSpark(t *testing.T) {
	type line struct {
		Expression, Type, Error string
		Value                   *string
	}
	db := openDuckDB(t)
	for _, want := range readLines[line](t, "testdata/formulas.jsonl") {
		var got *string
		e, err := formula.Compile(want.Expression, formula.Scope{})
		if err == nil {
			err = db.QueryRow("SELECT " + mustPrint(t, mustCast(t, e, schema.Of(schema.String)), sqltext.DuckDB)).Scan(&got)
		}
		switch {
		case (err != nil) != (want.Error != ""):
			t.Errorf("%s: got error %v, want %q", want.Expression, err, want.Error)
		case err == nil && (e.Type().String() != want.Type || shown(got) != shown(want.Value)):
			t.Errorf("%s: got %s %s, want %s %s", want.Expression, e.Type(), shown(got), want.Type, shown(want.Value))
		}
	}
}

package engine_test

import (
	"testing"

	"mescla/engine/flow"
	"mescla/engine/schema"
)

func TestARenamedInputIsNeverTakenForATable(t *testing.T) {
	s := newLocalHarness(t).withGoods(t)
	f := s.flowOf(t, "name: all, tool: connect, connection: db, table: goods", "name: goods, tool: filter, input: all, condition: id > 5",
		"name: own, tool: sql, inputs: [goods], query: SELECT count(*) AS n FROM Goods")
	var rows schema.Rows
	_, err := s.Preview(t.Context(), f, flow.Ref{Node: "own"}, 0, &rows)
	must(t, err)
	assertLinesEqual(t, "the count", lines(rows.Values), "0")
	must(t, f.Rename(f.Node("goods"), "good"))
	_, err = s.Preview(t.Context(), f, flow.Ref{Node: "own"}, 0, &rows)
	wantFailure(t, err, "does not read its input good.")
}

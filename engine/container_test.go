package engine_test

import (
	"testing"

	"mescla/engine/flow"
	"mescla/engine/schema"
)

func TestADisabledContainerIsLeftOut(t *testing.T) {
	s := newLocalHarness(t).withGoods(t)
	nodes := []string{
		"name: rows, tool: connect, connection: db, table: goods", "name: copy, tool: write, input: rows, table: copies",
		"name: broken, tool: filter, input: rows, condition: nonsense", "name: again, tool: write, input: rows, table: goods, mode: append",
	}
	f := with(t, s.flowOf(t, nodes...), "containers: [{title: Old, nodes: [Broken, again], disabled: true}]\ncomments: [{text: Hello, at: [1, -2]}]")
	must(t, f.Rename(f.Node("again"), "more"))
	if f = with(t, f.Clone(), ""); len(s.run(t, f)) != 1 || f.Comments[0].At != (flow.Point{X: 1, Y: -2}) {
		t.Errorf("the flow is\n%s", flow.Encode(f))
	}
	assertLinesEqual(t, "the table", s.goods(t), "1|bolt")
	_, err := s.Preview(t.Context(), f, flow.Ref{Node: "more"}, 0, &schema.Rows{})
	wantFailure(t, err, "it is in the disabled container")

	_, err = s.Run(t.Context(), with(t, s.flowOf(t, nodes[0], nodes[3]), "containers: [{title: Old, nodes: [rows], disabled: true}]"), discardProgress)
	wantFailure(t, err, `again: it reads rows, which is in the disabled container "Old"`)
}

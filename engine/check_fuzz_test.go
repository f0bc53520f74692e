package engine_test

import (
	"math/rand/v2"
	"testing"

	"mescla/engine/flow"
	"mescla/engine/tool"
)

// invalidTexts replace settings. Most are wrong for any one of them.
var invalidTexts = []string{"", " ", "absent", "$$absent", "$$n", "absent = '$$absent'", "id", "ID", "note", "1 +", "rand() < 0.5", "NULL", "-1", "decimal(99)", "_mescla_n", "\x00", "a.b.c.d", "*"}

// buildInvalidFlow returns a valid flow of the tools' cases and a merge, with a few settings, wires or containers changed at random.
func buildInvalidFlow(t *testing.T, s *engineHarness, seed uint64) *flow.Flow {
	random := rand.New(rand.NewPCG(seed, 0))
	nodes := append(toolSources(typedIn), fileNode)
	for _, name := range []string{"first", "second", "third"} {
		nodes = append(nodes, "name: "+name+", "+toolCases[random.IntN(len(toolCases))].node)
	}
	f := s.flowOf(t, append(nodes, stagedNode, "name: export, tool: output, input: third, path: out.csv",
		"name: save, tool: write, input: staged, table: t, "+upsertMode+", keep_last_by: note, delete_when: id = 1, missing_from_source: delete}, scope: id > 0")...)
	changeable := f.Nodes[len(nodes)-4:]
	for range 1 + random.IntN(4) {
		index := random.IntN(len(changeable))
		switch node, texts := changeable[index], tool.Texts(changeable[index].Tool); random.IntN(8) {
		case 0:
			node.Wires = nil
		case 1:
			f.Containers = []flow.Container{{Title: "off", Disabled: true, Nodes: []string{node.Name}}}
		case 2, 3:
			if len(node.Wires) > 0 && index > 0 {
				node.Wires[random.IntN(len(node.Wires))].From = changeable[random.IntN(index)].Output(0)
			}
		default:
			if len(texts) > 0 {
				*texts[random.IntN(len(texts))].Value = invalidTexts[random.IntN(len(invalidTexts))]
			}
		}
	}
	return f
}

// FuzzCheck expects that no flow makes Check panic, and that each node either compiles or lies behind a problem.
func FuzzCheck(f *testing.F) {
	s := newLocalHarness(f)
	s.sql(f, "CREATE TABLE t (id INT PRIMARY KEY, note STRING NOT NULL)")
	s.writeFile(f, "in.csv", "id,note\n1,1.5\n")
	for seed := range uint64(150) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		invalid := buildInvalidFlow(t, s, seed)
		report, err := s.Check(t.Context(), invalid)
		if err != nil { // a wire from a node that has no output
			return
		}
		for _, node := range invalid.Nodes {
			report.StepsOf(node.Output(0))
			if _, compiled := report.Wire(node.Output(0)); !compiled && len(report.Problems) == 0 && !invalid.Disabled()[node.Name] && len(node.Tool.Spec().Outputs) > 0 {
				t.Errorf("%s has no rows, and no problem says why:\n%s", node.Name, flow.Encode(invalid))
			}
		}
	})
}

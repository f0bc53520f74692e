package flow

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mescla/engine/tool"
)

func decoded(t *testing.T, dir, text string) *Flow {
	t.Helper()
	f, err := Decode([]byte("mescla: 1\n" + text))
	if err != nil {
		t.Fatal(err)
	}
	f.Dir = dir
	return f
}

func expectFlow(t *testing.T, got *Flow, want string) {
	t.Helper()
	if got, want := string(Encode(got)), string(Encode(decoded(t, "", want))); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// viaText is a part as it comes off the clipboard.
func viaText(t *testing.T, f *Flow, part Part) *Flow {
	t.Helper()
	return decoded(t, "", strings.TrimPrefix(string(Encode(f.Excerpt(part))), "mescla: 1\n"))
}

func TestPasteKeepsWhatNodesMean(t *testing.T) {
	source := decoded(t, "/data/a", `
time_zone: Europe/Istanbul
parameters: [{name: env, value: prod}, {name: day, value: mon}, {name: unused, value: x}]
sets: [{name: live, values: {day: tue, unused: y}}, {name: foreign, values: {day: wed}}]
nodes:
- {name: In, tool: input, at: [0, 0], path: $$env_x/$$day.csv}
- {name: kept, tool: filter, at: [220, 0], input: In, condition: n > 1}
- {name: left, tool: filter, at: [440, 0], input: kept}
containers: [{title: off, nodes: [kept, left], disabled: true}]`)
	target := decoded(t, "/data", `
parameters: [{name: env, value: dev}, {name: env_x, value: captor}, {name: d, value: short}]
sets: [{name: live, values: {env: prod}}]
nodes: [{name: in, tool: input, at: [0, 0], path: $$day.csv}]`)
	pasted, err := target.Paste(viaText(t, source, Part{Nodes: []string{"In", "kept"}}), Point{})
	if got := fmt.Sprint(pasted, err); got != "{{[In_2 kept] []} [In_2] [day] [env] Europe/Istanbul} <nil>" {
		t.Error(got)
	}
	expectFlow(t, target, `
parameters: [{name: env, value: dev}, {name: env_x, value: captor}, {name: d, value: short}, {name: day, value: mon}]
sets: [{name: live, values: {env: prod, day: tue}}]
nodes:
- {name: in, tool: input, at: [0, 0], path: '$${d}ay.csv'}
- {name: In_2, tool: input, at: [0, 100], path: 'a/$${env}_x/$$day.csv'}
- {name: kept, tool: filter, at: [220, 100], input: In_2, condition: n > 1}
containers: [{title: off, nodes: [kept], disabled: true}]`)
}

func TestPasteOfOddText(t *testing.T) {
	long := strings.Repeat("é", 100)
	text := "nodes: [{name: " + long + ", tool: input, at: [9223372036854775807, 0]}, {name: b, tool: input, at: [-9223372036854775807, 0]}]\ncomments: [{text: x, size: [-5, 99999999999]}]"
	f := decoded(t, "/data", "nodes: [{name: "+long+", tool: input}]")
	if _, err := f.Paste(decoded(t, "", text), Point{}); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(f.Nodes[1].Name, f.Nodes[1].At.X, f.Comments[0].Size); got != long[:180]+"_22000000 {0 1000000}" {
		t.Error(got)
	}
	full := &Flow{Nodes: make([]*Node, MaxNodes)}
	for i := range full.Nodes {
		full.Nodes[i] = &Node{Name: fmt.Sprint("n", i), Tool: &tool.Input{}}
	}
	if _, err := full.Paste(decoded(t, "", text), Point{}); err == nil || !strings.Contains(err.Error(), "limit of 5000 nodes") {
		t.Errorf("a paste into a full flow gave %v", err)
	}
}

const forked = `nodes:
- {name: a, tool: input, at: [0, 0]}
- {name: b, tool: input, at: [0, 100]}
- {name: f, tool: filter, at: [220, 0], input: a}
- {name: u, tool: union, at: [440, 0], inputs: [f.false, b]}
`

func TestBypass(t *testing.T) {
	f := decoded(t, "", forked)
	if err := f.Bypass("f"); err != nil || fmt.Sprint(f.Node("u").Sources("inputs")) != "[a b]" {
		t.Errorf("the union reads %v: %v", f.Node("u").Wires, err)
	}
	for _, c := range [][3]string{
		{"f", "- {name: s, tool: sort, input: f}", "not clear what to connect"},
		{"u", "- {name: s, tool: sort, input: u}", "not clear what to connect"},
		{"f", "- {name: s, tool: union, inputs: [a, f.false]}", "cannot read it twice"},
		{"s", "- {name: s, tool: stream_in, input: a}\n- {name: w, tool: write, input: s}", "Put Data Stream In before it"},
	} {
		if err := decoded(t, "", forked+c[1]).Bypass(c[0]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%v gave %v", c, err)
		}
	}
}

func TestContainKeepsWhatRuns(t *testing.T) {
	f := decoded(t, "", forked+"containers: [{nodes: [a, f], disabled: true}]")
	if f.Contain("", []string{"a", "b"}) == nil || f.Contain("", []string{"a"}) != nil || fmt.Sprint(f.Disabled()) != "map[a:true f:true]" {
		t.Errorf("the containers are %v", f.Containers)
	}
}

func expectTidy(t *testing.T, f *Flow) {
	t.Helper()
	taken := map[Point]bool{}
	for _, node := range f.Nodes {
		for _, wire := range node.Wires {
			if f.Node(wire.From.Node).At.X >= node.At.X {
				t.Fatalf("%s is not after what it reads:\n%s", node.Name, Encode(f))
			}
		}
		taken[node.At] = true
	}
	if len(taken) != len(f.Nodes) {
		t.Fatalf("nodes overlap:\n%s", Encode(f))
	}
}

// TestRandomEdits checks that each edit leaves a flow whose file reads back alike, and the earlier snapshot as it was.
func TestRandomEdits(t *testing.T) {
	for seed := range uint64(5) {
		random, f := rand.New(rand.NewPCG(seed, 0)), decoded(t, "/data", forked+"comments: [{text: x}]")
		for range 40 {
			before, next := string(Encode(f)), f.Clone()
			if randomEdit(t, random, next) != nil {
				continue
			}
			after := string(Encode(next))
			if same := next.Share(f); same != (before == after) || string(Encode(next)) != after || string(Encode(f)) != before {
				t.Fatalf("seed %d: Share said %v of\n%s\nand\n%s", seed, same, before, after)
			}
			expectFlow(t, next, strings.TrimPrefix(after, "mescla: 1\n"))
			f = next
		}
	}
}

func randomEdit(t *testing.T, random *rand.Rand, f *Flow) (err error) {
	added := f.Add(tool.All()[random.IntN(len(tool.All()))], Point{random.IntN(900), random.IntN(900)})
	var all, some []string
	for _, at := range random.Perm(len(f.Nodes)) {
		all = append(all, f.Nodes[at].Name)
	}
	some = all[:1+random.IntN(min(3, len(all)))]
	node, part := f.Node(all[0]), Part{Nodes: some, Comments: random.Perm(min(1, len(f.Comments)))}
	switch inputs := added.Tool.Spec().Inputs; random.IntN(9) {
	case 0:
		_, err = f.Paste(viaText(t, f, part), node.At)
	case 1:
		_, err = f.Duplicate(part)
	case 2:
		err = f.Bypass(node.Name)
	case 3:
		f.RemovePart(part)
	case 4:
		err = f.Contain("c", some)
	case 5:
		f.Tidy(all)
		expectTidy(t, f)
	case 6:
		f.Remove(added.Name)
	default:
		if len(inputs) > 0 && len(node.Wires) > 0 {
			err = f.Splice(added, node, node.Wires[0])
		} else if len(inputs) > 0 {
			err = f.Connect(added, Wire{From: node.Output(0), Port: inputs[0].Name})
		}
	}
	return err
}

func TestAlignLeavesNoNodeHidden(t *testing.T) {
	f := decoded(t, "", forked)
	f.Align([]string{"a", "b", "f"}, Across)
	if got := fmt.Sprint(f.Nodes[0].At, f.Nodes[1].At, f.Nodes[2].At); got != "{0 0} {180 0} {360 0}" {
		t.Error(got)
	}
}

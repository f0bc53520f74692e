package flow_test

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"mescla/engine/enum"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

var awkward = rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(" \t\n\r#:-'\"a\u2028"))),
	rapid.SampledFrom([]string{"null", "~", "no", "1.50", "007", "2026-01-01", "[a]", "$$x", "<<", " a\n b\n"}))

// fill gives every setting a random value.
func fill(t *rapid.T, value reflect.Value) {
	switch typed := value.Interface().(type) {
	case enum.Setting:
		value.SetInt(int64(rapid.IntRange(0, len(typed.Options())-1).Draw(t, "option")))
	case schema.Value:
		value.Set(reflect.ValueOf(rapid.SampledFrom([]schema.Value{schema.Null, schema.Text(awkward.Draw(t, "cell"))}).Draw(t, "value")))
	case string:
		value.SetString(awkward.Draw(t, "text"))
	case bool:
		value.SetBool(rapid.Bool().Draw(t, "flag"))
	case int:
		value.SetInt(rapid.Int64().Draw(t, "number"))
	default:
		if value.Kind() == reflect.Struct {
			for _, field := range tool.Fields(value) {
				fill(t, field.Value)
			}
			return
		}
		for i := range rapid.IntRange(0, 2).Draw(t, "length") {
			value.Set(reflect.Append(value, reflect.Zero(value.Type().Elem())))
			fill(t, value.Index(i))
		}
	}
}

func randomFlow(t *rapid.T) *flow.Flow {
	f := &flow.Flow{Name: awkward.Draw(t, "name")}
	for range rapid.IntRange(0, 5).Draw(t, "nodes") {
		settings := rapid.SampledFrom(tool.All()).Draw(t, "tool")
		fill(t, reflect.ValueOf(settings).Elem())
		node := f.Add(settings, flow.Point{X: rapid.IntRange(-50, 50).Draw(t, "x")})
		for _, port := range settings.Spec().Inputs {
			from := rapid.SampledFrom(f.Nodes).Draw(t, "from")
			if outputs := len(from.Tool.Spec().Outputs); outputs > 0 {
				_ = f.Connect(node, flow.Wire{From: from.Output(rapid.IntRange(0, outputs-1).Draw(t, "output")), Port: port.Name}) // some are rejected
			}
		}
	}
	return f
}

func TestEveryFlowSurvivesSavingAndCloning(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		f := randomFlow(t)
		saved := flow.Encode(f)
		loaded, err := flow.Decode(saved)
		if err != nil {
			t.Fatalf("%v in\n%s", err, saved)
		}
		if diff := cmp.Diff(f, loaded, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s\nfrom\n%s", diff, saved)
		}
		for _, node := range f.Clone().Nodes {
			fill(t, reflect.ValueOf(node.Tool).Elem())
		}
		if diff := cmp.Diff(string(saved), string(flow.Encode(f))); diff != "" {
			t.Fatalf("changing a clone changed the flow:\n%s", diff)
		}
	})
}

func TestDamagedFilesNameTheLine(t *testing.T) {
	const head = "mescla: 1\nnodes:\n"
	for content, want := range map[string]string{
		"":                                "the file is empty",
		"id,name\n1,x":                    "not a flow file",
		"mescla: 2\nnew: thing":           "line 1: the file is in format 2",
		"mescla: 1\nnodes: [":             "line 2",
		"mescla: 1\nnodse: []":            `line 2: a flow has no setting "nodse"`,
		head + "---\nmescla: 1":           "goes on after",
		"mescla: 1\ntime_zone: Mars":      "line 2: \"Mars\" is not a time zone",
		head + "- {name: a, tool: inptu}": `line 3: there is no tool "inptu"`,
		head + "- name: a\n  tool: input\n  pth: x":                 `line 5: the tool input has no setting "pth"`,
		head + "- {name: a, tool: input, path: x, path: y}":         "line 3: path is set twice",
		head + "- {name: a, tool: input, path: [x]}":                "line 3: path takes one value",
		head + "- {name: a, tool: write, mode: upsert}":             `line 3: mode cannot be "upsert"`,
		head + "- {name: a, tool: write, allow_empty: maybe}":       "must be true or false",
		head + "- {name: a, tool: write, merge: {keys: id}}":        "keys must be a list",
		head + "- {name: a, tool: write, input: b}":                 `line 3: a is wired to nothing: the flow has no node "b"`,
		head + "- {name: a, tool: write, input: a}":                 "cycle",
		head + "- {name: a.b, tool: input}":                         "cannot name a node",
		head + "- {name: a, tool: input}\n- {name: A, tool: input}": "line 4: another node is named",
		head + "- {name: a, tool: input, at: [1]}":                  "two numbers",
		head + strings.Repeat(" ", flow.MaxBytes):                   "larger than the limit",
		head + "- {name: a, tool: text_input, rows: [&r [" + strings.Repeat("1,", 2000) + "]" + strings.Repeat(",*r", 2000) + "]}": "more than the limit",
	} {
		wantRefusal(t, content, want)
	}
}

func wantRefusal(t *testing.T, content, want string) {
	t.Helper()
	if _, err := flow.Decode([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.60q: got %v, want %q", content, err, want)
	}
}

func TestAFileThatHoldsTooMuchIsRefused(t *testing.T) {
	long := "mescla: 1\nname: &long " + strings.Repeat("x", 1<<20) + "\n"
	for _, c := range []struct{ start, item, end, want string }{
		{long + "comments: [", "{text: *long}", "]", "with its aliases written out"},
		{long + "sets: [", "{values: {*long : 1}}", "]", "with its aliases written out"},
		{long + "tests: [", "{given: {*long : a.csv}}", "]", "with its aliases written out"},
		{long + "comments: [", "{}", "]", "limit of 5,000 comments"},
		{long + "tests: [", "{}", "]", "limit of 1,000 tests"},
		{long + "sets: [", "{}", "]", "limit of 1000 sets"},
		{long + "sets: [{values: {", "a: 1", "}}]", "limit of 1,000 parameters"},
		{long + "stand_ins: {", "a: b", "}", "limit of 5,000 tables"},
		{long + "nodes: [", "{}", "]", "limit of 5,000 nodes"},
		{long + "nodes: [{name: a, tool: union, inputs: [", "b", "]}]", "limit of 20,000 wires"},
	} {
		wantRefusal(t, c.start+strings.Repeat(c.item+", ", flow.MaxWires+1)+c.end, c.want)
	}
}

func TestAnAliasAsAKeyIsItsText(t *testing.T) {
	f, err := flow.Decode([]byte("mescla: 1\nname: &alias orders\nstand_ins: {*alias : a.csv, null: b.csv}"))
	if err != nil || f.StandIns[0].Key != "orders" || f.StandIns[1].Key != "null" {
		t.Errorf("got %v, %v", f, err)
	}
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	const clean = "mescla: 1\nnodes:\n  - name: a\n    tool: input\n    path: x.csv\n  - {name: b, tool: output, input: a}\n"
	want, err := flow.Decode([]byte(clean))
	if err != nil || want.Nodes[1].At != (flow.Point{X: 260, Y: 40}) {
		t.Fatalf("got %v, %v", want, err)
	}
	for _, content := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "---\n# note\n" + clean + "---\n", strings.Replace(clean, "input: a", "input: A.output", 1)} {
		got, err := flow.Decode([]byte(content))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v %s", content, err, diff)
		}
	}
}

func TestAnExportedFlowReadsTheSameFiles(t *testing.T) {
	root := t.TempDir()
	f := &flow.Flow{Name: "f", Dir: filepath.Join(root, "a")}
	f.Add(&tool.Input{Path: "in.csv"}, flow.Point{})
	path := filepath.Join(root, "f"+flow.Suffix)
	if err := flow.WriteFile(path, f); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(path)
	if !strings.Contains(string(content), "path: a/in.csv") || f.Nodes[0].Tool.(*tool.Input).Path != "in.csv" {
		t.Errorf("exported\n%s", content)
	}
}

func TestWiresThatAreRefused(t *testing.T) {
	f := &flow.Flow{}
	file, in, out := f.Add(&tool.Input{}, flow.Point{}), f.Add(&tool.StreamIn{}, flow.Point{}), f.Add(&tool.StreamOut{}, flow.Point{})
	wire := func(from *flow.Node) flow.Wire { return flow.Wire{From: from.Output(0), Port: "input"} }
	if err := f.Connect(out, wire(in)); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{"cycle": f.Connect(in, wire(out)), "Put Data Stream In before it": f.Connect(out, wire(file))} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := f.Rename(in, "staged"); err != nil || out.Wires[0].From.Node != "staged" {
		t.Errorf("after a rename: %v, %v", out.Wires, err)
	}
	if f.Remove("staged"); len(out.Wires) != 0 {
		t.Errorf("a removed node left the wires %v", out.Wires)
	}
}

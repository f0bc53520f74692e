package flow_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"mescla/engine/flow"
)

// FuzzDecode wants an error or a flow that is saved and read back as itself.
func FuzzDecode(f *testing.F) {
	f.Add([]byte(`mescla: 1
name: a
time_zone: UTC
parameters: [{name: env, value: dev}, {name: since, type: expression, value: "current_date()"}]
sets: [{name: prod, values: {env: prod}}]
nodes:
- &first {name: rows, tool: text_input, at: [1, 2], columns: [{name: a, type: int}], rows: [[1], [null]]}
- {name: some, tool: sample, input: rows, n: $$env}
- {name: kept, tool: filter, input: some, condition: a > 1}
- {name: all, tool: union, inputs: [kept, kept.false]}
- {name: save, tool: write, input: all, table: t_$$env, mode: merge, merge: {keys: [{source: a, target: a}], max_deleted: 5%}}
containers: [{title: c, nodes: [rows], disabled: true}]
comments: [{text: "x\ny", at: [1, 2], size: [3, 4]}]
stand_ins: {t_dev: {columns: [{name: a}], rows: [[1]]}}
tests: [{name: t, now: "2026-01-01T00:00:00Z", parameters: {env: x}, given: {t_x: a.csv}, expect: {t_x: {}}}]
`))
	f.Add([]byte("mescla: 1\nnodes: " + strings.Repeat("[", 20_000)))
	f.Add([]byte("mescla: 1\nnodes: &loop [*loop]"))
	f.Add([]byte("mescla: 1\nname: |+\n  a\n\ncomments:\n- text: >2-\n    b\n\n  c\t\n- text: \"\\x85\\0\\e\\ufeff \\n\""))
	f.Add([]byte("mescla: 1\nname: &k !!binary a\nsets: [{name: s, values: {*k : ~, ~: 1, '<<': x}}]\nstand_ins: {*k : , ? b : {path: ''}}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := flow.Decode(data)
		if err != nil {
			return
		}
		saved := flow.Encode(read)
		again, err := flow.Decode(saved)
		if err != nil {
			t.Fatalf("%v, after saving\n%s", err, saved)
		}
		if diff := cmp.Diff(read, again, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s\nafter saving\n%s", diff, saved)
		}
		if resaved := flow.Encode(again.Clone()); !bytes.Equal(resaved, saved) {
			t.Errorf("saved as\n%s\nand then as\n%s", saved, resaved)
		}
	})
}

package flow

import (
	"fmt"
	"testing"

	"mescla/engine/parameter"
	"mescla/engine/tool"
)

func withPath(path string, names ...string) (*Flow, *tool.Input) {
	f, input := &Flow{Dir: "/flows"}, &tool.Input{Path: path}
	for _, name := range names {
		f.Parameters = append(f.Parameters, parameter.Parameter{Name: name})
	}
	f.Add(input, Point{})
	return f, input
}

func TestReferencesKeepTheirMeaningAsNamesChange(t *testing.T) {
	const path = "$$table $$table_name $$table_x $${table} $$$$table $$other"
	for _, c := range []struct {
		after   []string
		renamed map[string]string
		want    string
	}{
		{[]string{"table", "other"}, nil, "$$table $${table_name} $$table_x $${table} $$$$table $$other"},
		{[]string{"table_name", "other"}, nil, "$$table $$table_name $${table}_x $${table} $$$$table $$other"},
		{[]string{"t", "table_name", "other"}, map[string]string{"table": "t"}, "$$t $$table_name $$t_x $${t} $$$$table $$other"},
		{[]string{"table", "table_name", "table_x"}, map[string]string{"other": "table_x"}, "$$table $$table_name $${table}_x $${table} $$$$table $$table_x"},
		{[]string{"table", "table_name", "other"}, map[string]string{"table": "other", "other": "table"}, "$$other $$table_name $$other_x $${other} $$$$table $$table"},
	} {
		f, input := withPath(path, "table", "table_name", "other")
		after, _ := withPath("", c.after...)
		if err := f.SetParameters(after.Parameters, c.renamed); err != nil || input.Path != c.want {
			t.Errorf("%v, %v: got %s, %v", c.after, c.renamed, input.Path, err)
		}
	}
}

func TestSetsFollowTheirParameters(t *testing.T) {
	f, _ := withPath("", "a", "b", "c")
	f.Sets = []parameter.Set{{Name: "prod", Values: parameter.Given{"a": "1", "b": "2", "c": "3"}}}
	after, _ := withPath("", "z", "c")
	if err := f.SetParameters(after.Parameters, map[string]string{"a": "z"}); err != nil || fmt.Sprint(f.Sets) != "[{prod map[c:3 z:1]}]" {
		t.Errorf("got %v, %v", f.Sets, err)
	}
}

func TestAMovedFlowNamesTheSameFiles(t *testing.T) {
	for value, want := range map[string]string{"/data": "$$dir/$$day.csv", "data": "/flows/$$dir/$$day.csv"} {
		f, input := withPath("$$dir/$$day.csv", "dir", "day")
		f.Parameters[0].Value, f.Parameters[1].Type = value, parameter.Expression
		if f.MoveTo("/elsewhere"); input.Path != want {
			t.Errorf("with %s: got %s", value, input.Path)
		}
	}
}

package engine_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mescla/engine/enum"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

const orders = `{mescla: 1, time_zone: America/Sao_Paulo, nodes: [{name: orders, tool: text_input,
	columns: [{name: id, type: int}, {name: code}, {name: day, type: date}],
	rows: [[2, '007', 2026-01-01], [3, '7', 2026-01-02], [4, "it's", 2026-01-03]]}]}`

// after previews tools that follow the orders, with the parameter p. It gives the last field of each row, or the error.
func (s *engineHarness) after(t *testing.T, p parameter.Parameter, tools ...tool.Tool) string {
	f, err := flow.Decode([]byte(orders))
	must(t, err)
	p.Name = "p"
	f.Parameters = []parameter.Parameter{p, {Name: "other", Value: "10"}}
	last := flow.Ref{Node: "orders"}
	for _, next := range tools {
		node := f.Add(next, flow.Point{})
		node.Wires, last = []flow.Wire{{From: last, Port: next.Spec().Inputs[0].Name}}, node.Output(0)
	}
	var rows schema.Rows
	if _, err := s.Preview(t.Context(), f, last, 0, &rows); err != nil {
		return "error: " + err.Error()
	}
	var cells []string
	for _, row := range rows.Values {
		cells = append(cells, row[len(row)-1].Text)
	}
	return strings.Join(cells, " ")
}

func computing(expression string) tool.Tool {
	return &tool.Formula{Formulas: []tool.FieldFormula{{Column: "result", Expression: expression}}}
}

func isLike(got, want string) bool {
	part, fails := strings.CutPrefix(want, "error: ")
	return got == want || fails && strings.HasPrefix(got, "error: ") && strings.Contains(got, part)
}

func TestAValueTakesTheTypeOfItsContext(t *testing.T) {
	s := newLocalHarness(t)
	for _, c := range []struct{ formula, value, want string }{
		{"id > $$p", "2.5", "false true true"},
		{"id = $$p", "003", "false true false"},
		{"code = $$p", "007", "true false false"},
		{"code = $$p", "7", "false true false"},
		{"code = $${p}", "x' OR '1'='1", "false false false"},
		{"code IN ($$p)", "7, it's", "false true true"},
		{"id NOT IN ($$p)", "2.5,4", "true true false"},
		{"code IN ($$p, 'x')", "7, it's", "false false false"},
		{"$$p BETWEEN id AND 10", "03", "true true false"},
		{"id -$$p", "-1", "3 4 5"},
		{"$$p < $$other", "9", "true true true"},
		{"$$p = $$other", "ten", "false false false"},
		{"$$p || id", "1.50", "1.502 1.503 1.504"},
		{"$$p", "007", "007 007 007"},
		{"coalesce(nullif(code, '7'), $$p)", "0", "007 0 it's"},
		{"CASE $$p WHEN code THEN 1 ELSE 0 END", "7", "0 1 0"},
		{"if($$p, 1, 0)", "TRUE", "1 1 1"},
		{"day >= $$p", "2026-01-02", "false true true"},
		{"day >= $$p", "2026-01-02 10:00", "false false true"},
		{"datediff(day, $$p + 1)", "2026-01-01", "-1 0 1"},
		{"day(day + INTERVAL $$p DAYS)", "2", "3 4 5"},
		{"day(date_add(day, $$p))", "2", "3 4 5"},
		{"day = DATE '$$p'", "2026-01-03", "false false true"},
		{`'<$$p_$$$$p $$gone>' -- $$p`, `\'$$other`, strings.TrimSpace(strings.Repeat(`<\'$$other_$$p $$gone> `, 3))},
		{"try_cast($$p AS INT) IS NULL", "many", "true true true"},
		{"id > $$p", "many", `error: p is "many", which is not a number`},
		{"id IN ($$p)", "1, many", `error: p is "many"`},
		{"id * $$p", "1 + 1", `error: p is "1 + 1"`},
		{"CAST($$p AS INT)", "many", `error: p is "many"`},
		{"date_add(day, $$p)", "1.5", "error: is not a whole number"},
		{"day - $$p", "many", `error: p is "many"`},
		{"day > $$p", "20260101", "error: is not a date"},
		{"$$p AND true", "maybe", "error: neither true nor false"},
		{"id > $$p_x", "1", "error: no parameter $$p_x"},
	} {
		if got := s.after(t, parameter.Parameter{Value: c.value}, computing(c.formula)); !isLike(got, c.want) {
			t.Errorf("%s with %s: got %s, want %s", c.formula, c.value, got, c.want)
		}
	}
}

func TestExpressions(t *testing.T) {
	s := newLocalHarness(t)
	for _, c := range []struct{ expression, formula, want string }{
		{"$$other * 2", "$$p + id", "22 23 24"},
		{"date_add(DATE '2026-01-01', 1)", "day = $$p", "false true false"},
		{"TIMESTAMP '2026-01-01 01:00:00Z'", "'$$p' = '2025-12-31 22:00:00' AND $$p = TIMESTAMP '2026-01-01 01:00:00Z'", "true true true"},
		{"uuid()", "$$p = '$$p'", "true true true"},
		{"'007,' || 7", "code IN ($$p)", "true true false"},
		{"$$p + 1", "$$p", "error: cycle: p → p"},
		{"nullif(1, 1)", "'$$p'", "error: comes to NULL"},
		{"1 / 0", "$$p", "error: the parameter p cannot be computed"},
	} {
		if got := s.after(t, parameter.Parameter{Type: parameter.Expression, Value: c.expression}, computing(c.formula)); !isLike(got, c.want) {
			t.Errorf("%s in %s: got %s, want %s", c.expression, c.formula, got, c.want)
		}
	}
}

func TestAPastedSettingIsReplacedOnce(t *testing.T) {
	replace := &tool.RegEx{Column: "code", Mode: tool.ReplaceText, Pattern: "[$$p]", Replacement: "#", As: "result"}
	if got := newLocalHarness(t).after(t, parameter.Parameter{Value: "$$other"}, replace); got != "007 7 i#'s" {
		t.Errorf("got %s", got)
	}
}

func TestValuesInSQL(t *testing.T) {
	t.Run("local", func(t *testing.T) {
		checkValuesInSQL(t, newLocalHarness(t), `'<$$p>'`, `E'<$$p>'`, `/* /* */ ' */ '<$$p>'`, `$t$'$t$[2:] || '<$$p>'`)
	})
	t.Run("warehouse", func(t *testing.T) {
		checkValuesInSQL(t, newWarehouseHarness(t), `'<$$p>'`, `"<$$p>"`, "-- it's $$p\n'<$$p>'")
	})
}

// checkValuesInSQL is given the engine's ways to format <$$p>.
func checkValuesInSQL(t *testing.T, s *engineHarness, expected ...string) {
	const awkward = "a'b\"c`d\\' --\n*/ ${x} $$other \\"
	cases := []struct{ query, value, want string }{
		{"SELECT id -$$p AS r FROM stream_in ORDER BY 1", "-1", "3 4 5"},
		{"SELECT $$p FROM stream_in ORDER BY 1", "id", "2 3 4"},
		{"SELECT id FROM stream_in WHERE code IN ($$p) ORDER BY 1", "007, it's", "2 4"},
		{"SELECT id FROM stream_in WHERE id in ( $$p )", "2.5, 4", "4"},
		{"SELECT id FROM stream_in WHERE id = $$p", "1 OR true", "error: neither a plain name nor a number"},
	}
	for _, spelling := range expected {
		cases = append(cases, struct{ query, value, want string }{"SELECT " + spelling + " AS r", awkward, "<" + awkward + ">"})
	}
	for _, c := range cases {
		if got := s.after(t, parameter.Parameter{Value: c.value}, &tool.StreamIn{Connection: "db"}, &tool.SQL{Query: c.query}); !isLike(got, c.want) {
			t.Errorf("%s with %s: got %s, want %s", c.query, c.value, got, c.want)
		}
	}
}

// columnNames are the settings that cannot hold a reference, as docs/parameters.md states.
var columnNames = strings.Fields(`input.columns.name input.file_name_field input.remembered.name text_input.columns.name
	write.merge.keys.source write.merge.keys.target write.merge.fields.target write.merge.fields.source write.merge.keep_last_by
	select.columns select.changes.column select.changes.rename formula.formulas.column formula.each.columns sort.by.column
	unique.columns sample.group_by record_id.column record_id.group_by cleanse.columns text_to_columns.column
	generate_rows.column join.prefix regex.column regex.as regex.groups.name join.keys.left join.keys.right
	summarize.group_by summarize.aggregates.column summarize.aggregates.as
	window.results.column window.results.as window.group_by window.order_by.column
	cross_tab.group_by cross_tab.header cross_tab.headings cross_tab.value
	transpose.keys transpose.columns transpose.name_as transpose.value_as expect.not_null expect.unique object_output.keys`)

// lengthen gives each list one item.
func lengthen(value reflect.Value) {
	switch value.Kind() {
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		lengthen(value.Index(0))
	case reflect.Struct:
		for _, field := range tool.Fields(value) {
			lengthen(field.Value)
		}
	}
}

// inEffect sets up a tool so that one of its texts has an effect, by trying each value of each of its choices.
func inEffect(settings tool.Tool, at int) bool {
	var choices []reflect.Value
	var collect func(reflect.Value)
	collect = func(value reflect.Value) {
		if _, is := value.Interface().(enum.Setting); is {
			choices = append(choices, value)
		} else if value.Kind() == reflect.Slice {
			collect(value.Index(0))
		} else if value.Kind() == reflect.Struct {
			for _, field := range tool.Fields(value) {
				collect(field.Value)
			}
		}
	}
	collect(reflect.ValueOf(settings).Elem())
	for _, setting := range choices {
		for option := range setting.Interface().(enum.Setting).Options() {
			if tool.Texts(settings)[at].Idle {
				setting.SetInt(int64(option))
			}
		}
	}
	return !tool.Texts(settings)[at].Idle
}

// TestEveryTextTakesAReferenceOrNamesAColumn puts a reference in each text of each tool in turn.
// Its parameter has no value, so the node's problem shows whether the compiler looked the reference up.
func TestEveryTextTakesAReferenceOrNamesAColumn(t *testing.T) {
	s, excepted := newLocalHarness(t), 0
	for _, settings := range tool.All() {
		lengthen(reflect.ValueOf(settings).Elem())
		for at, text := range tool.Texts(settings) {
			name, settings := settings.Spec().ID+"."+text.Key, tool.Clone(settings)
			*tool.Texts(settings)[0].Value = "any"
			*tool.Texts(settings)[at].Value = "$$p"
			if !inEffect(settings, at) {
				t.Errorf("%s never has an effect", name)
			}
			f := &flow.Flow{Parameters: []parameter.Parameter{{Name: "p", Type: parameter.Expression, Value: "NULL"}}}
			node := f.Add(settings, flow.Point{})
			report, err := s.Check(t.Context(), f)
			must(t, err)
			want, used := "the parameter p cannot be computed", true
			if slices.Contains(columnNames, name) {
				want, used, excepted = "cannot hold a parameter", false, excepted+1
			}
			if got := fmt.Sprint(report.Problem(node.Name)); !strings.Contains(got, want) || (len(f.References()["p"]) > 0) != used {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
	if excepted != len(columnNames) {
		t.Errorf("%d of the %d exceptions exist", excepted, len(columnNames))
	}
}

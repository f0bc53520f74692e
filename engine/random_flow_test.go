package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mescla/engine/flow"
	"mescla/engine/schema"
)

var (
	flowCount = flag.Int("flows", 12, "how many random flows to compare between the engines")
	flowSeed  = flag.Uint64("flow-seed", 1, "the seed of the first random flow")
)

// In a template, @ is any field of the input, # a number, ~ a text, ^ any field of the other input, and (a|b) one of these.
var flowTemplates = []string{
	"select, input: IN, columns: [@]",
	"select, input: IN, changes: [{column: @, type: string}], reorder: true",
	`filter, input: IN, condition: "(@ IS NOT NULL|# > 1|~ < 'b'|# IN <1, 2, 3>|@ = @)"`,
	`formula, input: IN, formulas: [{column: (NEW|@), expression: "(# + #|upper<~>|coalesce<@, @>|concat<~, @>|length<~>|# % 2)"}]`,
	"sort, input: IN, by: [{column: @, descending: (true|false)}, {column: @}]",
	"unique, input: IN, columns: [(@|@, @|)]",
	"sample, input: IN, mode: (first|last|skip|every|percent), n: (1|2|3|50), group_by: [(@|)]",
	"record_id, input: IN, column: NEW, group_by: [(@|)]",
	"cleanse, input: IN, spaces: (trim|collapse|remove), case: (keep|lower|title), nulls: (keep|fill|from_empty), remove_punctuation: (true|false)",
	"text_to_columns, input: IN, column: @, into: (rows|columns), separator: (' '|a|'.'|', '), count: (2|3)",
	`regex, input: IN, column: @, pattern: '([a-zã]+)', mode: (match|replace|parse), ignore_case: (true|false), replacement: '$1$1', groups: [{name: NEW}]`,
	"join, left: IN, right: OTHER, keys: [{left: @, right: ^}], kind: (inner|left|right|full)",
	"union, inputs: [IN, OTHER]",
	"append_fields, target: IN, source: OTHER",
	"summarize, input: IN, group_by: [(@|@, @|)], aggregates: [{column: @, function: (count|count_distinct|min|max|first|last|concatenate), as: NEW}, {column: #, function: (sum|average|median), as: NEW2}]",
	"window, input: IN, group_by: [(@|)], order_by: [({column: @, descending: true}|{column: @}|)], results: [{function: (earlier|later|running_count|running_min|fill_down|rank|dense_rank), column: @, as: NEW}, {function: running_sum, column: #, as: NEW2}]",
	"cross_tab, input: IN, group_by: [@], header: ~, headings: [a, São], others: ignore, value: @, function: (count|max|first|last|concatenate)",
	"transpose, input: IN, keys: [@], name_as: NEW, value_as: NEW2",
}

// The same rows with an order, and without.
var randomSources = append(streamedIn("typed",
	"{name: k, type: int}, {name: s}, {name: d, type: 'decimal(6,2)'}, {name: x, type: double}, {name: day, type: date}, {name: flag, type: boolean}",
	`[2, a, '1.50', 0.5, 2026-01-31, true], [1, 'São, Paulo ', null, -2, null, false], [2, '', '-0.01', null, 2026-01-31, null], [null, null, '3.00', 4, 1999-12-31, true],
	 [3, 東京 a.b, '1.50', 0.5, 2027-02-28, false], [2, a, '1.50', 0.5, 2026-01-31, true], [1, A, '9999.99', 1024, 2026-01-01, null]`),
	"name: stored, tool: connect, connection: db, table: stored")

// fillTemplate fills in a template.
func fillTemplate(random *rand.Rand, template string, own, other schema.Columns) string {
	pick := func(columns schema.Columns, fits func(schema.Type) bool) string {
		if fitting := slices.DeleteFunc(slices.Clone(columns), func(c schema.Column) bool { return !fits(c.Type) }); len(fitting) > 0 {
			columns = fitting
		}
		return columns[random.IntN(len(columns))].Name
	}
	var out strings.Builder
	for rest := template; rest != ""; rest = rest[1:] {
		switch end := strings.IndexByte(rest, ')'); {
		case rest[0] == '(' && strings.Contains(rest[:end], "|"):
			options := strings.Split(rest[1:end], "|")
			option := strings.NewReplacer("< ", "< ", " >", " >", "<", "(", ">", ")").Replace(options[random.IntN(len(options))])
			rest = " " + option + rest[end+1:]
		case rest[0] == '@':
			out.WriteString(pick(own, func(schema.Type) bool { return true }))
		case rest[0] == '#':
			out.WriteString(pick(own, schema.Type.IsNumeric))
		case rest[0] == '~':
			out.WriteString(pick(own, func(t schema.Type) bool { return t.Kind == schema.String }))
		case rest[0] == '^':
			out.WriteString(pick(other, func(schema.Type) bool { return true }))
		default:
			out.WriteByte(rest[0])
		}
	}
	return out.String()
}

// randomFlow adds tools at random, and keeps those that run locally. Its last node numbers the rows, which shows their order.
func randomFlow(t *testing.T, s *engineHarness, seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	nodes, outputs := slices.Clone(randomSources), []string{"typed", "stored"}
	last := outputs[random.IntN(2)]
	for size := len(nodes) + 2 + random.IntN(3); len(nodes) < size; {
		report, err := s.Check(t.Context(), s.flowOf(t, nodes...))
		must(t, err)
		name, other := fmt.Sprint("n", len(nodes)), outputs[random.IntN(len(outputs))]
		own, _ := report.Wire(flow.ParseRef(last))
		others, _ := report.Wire(flow.ParseRef(other))
		node := fillTemplate(random, flowTemplates[random.IntN(len(flowTemplates))], own.Columns, others.Columns)
		node = "name: " + name + ", tool: " + strings.NewReplacer("IN,", last+",", "OTHER", other, "NEW", name+"_new").Replace(node)
		f := s.flowOf(t, append(nodes, node)...)
		output := f.Node(name).Output(random.IntN(len(f.Node(name).Tool.Spec().Outputs))).String()
		if rows := s.shown(f, output); !strings.HasPrefix(rows, "error") && strings.Count(rows, ";") > 1 && len(rows) < 20_000 {
			nodes, outputs, last = append(nodes, node), append(outputs, output), output
		}
	}
	return append(nodes, "name: end, tool: record_id, input: "+last)
}

// TestRandomFlowsAgree tries more flows with -flows=300 -flow-seed=100.
func TestRandomFlowsAgree(t *testing.T) {
	spark, duck := newWarehouseHarness(t), newLocalHarness(t)
	for _, s := range []*engineHarness{spark, duck} {
		s.run(t, s.flowOf(t, append(randomSources[:2:2], "name: save, tool: write, input: typed, table: stored")...))
	}
	for seed := range uint64(*flowCount) {
		nodes := randomFlow(t, duck, *flowSeed+seed)
		if want, got := spark.shown(spark.flowOf(t, nodes...), "end"), duck.shown(duck.flowOf(t, nodes...), "end"); got != want {
			t.Errorf("seed %d:\n%s\nSpark:  %.1500s\nDuckDB: %.1500s", *flowSeed+seed, strings.Join(nodes[len(randomSources):], "\n"), want, got)
		}
	}
}

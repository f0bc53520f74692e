package dialect_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"mescla/engine/dialect"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/sqltext"
	"mescla/engine/tool"
)

var update = flag.Bool("update", false, "rewrite the golden SQL in testdata")

// sourceNodes precede each case's own. orders and customers have no order, and sorted has one.
const sourceNodes = `mescla: 1
time_zone: America/Sao_Paulo
nodes:
- {name: orders, tool: connect, connection: db, table: orders}
- {name: customers, tool: connect, connection: db, table: customers}
- {name: sorted, tool: sort, input: orders, by: [{column: id}]}
`

var fixedNow = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

// A goldenScript collects labelled statements.
type goldenScript struct {
	t    *testing.T
	text strings.Builder
}

func (g *goldenScript) add(label string, statements ...string) {
	for _, statement := range statements {
		if statement != "" {
			fmt.Fprintf(&g.text, "/* %s */\n%s;\n\n", label, statement)
		}
	}
}

func (g *goldenScript) must[T any](value T, err error) T {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
	return value
}

// addWrite adds every statement about a write, whose source is stored as in a run.
func (g *goldenScript) addWrite(printer *dialect.Printer, r *relation.Relation, write *relation.Write) {
	stored := dialect.Stored{From: "stored_source"}
	if !r.Location.Remote() {
		stored.RowNumber = "rowid"
	}
	printer.Stored[write.Source] = stored
	g.add("guards", g.must(printer.Guards(r, write, false)).SQL)
	g.add("counts", g.must(printer.Count(r, write)))
	g.add("changed rows", g.must(printer.Changes(r, write, 10)).SQL)
	script := g.must(printer.Script(r, write))
	g.add("write", slices.Concat(script.Prepare, script.Change)...)
	if rewrite := script.Rewrite; rewrite != nil {
		g.add("write", slices.Concat([]string{rewrite.Match}, rewrite.Recheck, []string{rewrite.Count}, rewrite.Bitmaps, rewrite.Inserts, []string{rewrite.Removal})...)
	}
}

// printLastNode returns the SQL of a flow's last node.
func printLastNode(t *testing.T, f *flow.Flow, flavor sqltext.Flavor) string {
	g := &goldenScript{t: t}
	env := &fakeEnv{flow: f, flavor: flavor, outputs: map[flow.Ref]*relation.Relation{}}
	var outputs []*relation.Relation
	for _, env.node = range f.Nodes {
		outputs = g.must(env.node.Tool.Build(env))
		for i, output := range outputs {
			env.outputs[env.node.Output(i)] = output
		}
	}
	for i, output := range outputs {
		printer := &dialect.Printer{Zone: f.TimeZone, Stored: map[*relation.Relation]dialect.Stored{}}
		switch op := output.Op.(type) {
		case *relation.Write:
			g.addWrite(printer, output, op)
		case *relation.Expect:
			for _, rule := range op.Rules {
				g.add(rule.Text, g.must(printer.Any(rule.Violations)))
			}
		case *relation.Transfer:
			if op.Input.Location.Flavor != output.Location.Flavor {
				transfer := g.must(printer.Transfer(output, true))
				g.add("export", transfer.ExportSQL)
				printer.Stored[output] = dialect.Stored{From: transfer.ImportSQL("transferred"), Ordered: true}
			}
		}
		g.add(env.node.Output(i).String(), g.must(printer.Select(output, 0)))
	}
	return strings.TrimSuffix(g.text.String(), "\n")
}

// TestGoldenSQL compares the SQL of each case in testdata, in both dialects. A case's comment holds its nodes.
func TestGoldenSQL(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	covered := map[string]bool{}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			g := &goldenScript{t: t}
			expected := g.must(txtar.ParseFile(path))
			f := g.must(flow.Decode([]byte(sourceNodes + string(expected.Comment))))
			covered[f.Nodes[len(f.Nodes)-1].Tool.Spec().ID] = true
			actual := txtar.Format(&txtar.Archive{Comment: expected.Comment, Files: []txtar.File{
				{Name: "duckdb.sql", Data: []byte(printLastNode(t, f, sqltext.DuckDB))},
				{Name: "databricks.sql", Data: []byte(printLastNode(t, f, sqltext.Databricks))},
			}})
			if *update {
				g.must(0, os.WriteFile(path, actual, 0o644))
			} else if diff := cmp.Diff(string(txtar.Format(expected)), string(actual)); diff != "" {
				t.Errorf("the SQL has changed. If that is intended, run with -update (-expected +actual):\n%s", diff)
			}
		})
	}
	if strings.Contains(flag.Lookup("test.run").Value.String(), "/") { // only some cases have run
		return
	}
	// These print no SQL of their own through this package.
	exempt := []string{"input", "output", "object_input", "object_output", "placeholder"}
	for _, prototype := range tool.All() {
		if id := prototype.Spec().ID; !covered[id] && !slices.Contains(exempt, id) {
			t.Errorf("testdata has no case that ends in the tool %s", id)
		}
	}
}

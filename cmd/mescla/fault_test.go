package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.etcd.io/bbolt"
)

var kills = flag.Int("kills", 6, "how many times each test of a kill does so")

// A desk is a directory in which real mescla processes run.
type desk struct {
	t   *testing.T
	dir string
}

func newDesk(t *testing.T) desk { return desk{t, t.TempDir()} }

func (d desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) path(name ...string) string { return filepath.Join(d.dir, filepath.Join(name...)) }

func (d desk) write(name, content string) { d.must(os.WriteFile(d.path(name), []byte(content), 0o644)) }

func (d desk) flow(name string, nodes ...string) {
	d.write(name+".yaml", "mescla: 1\nname: "+name+"\nparameters: [{name: n, value: '0'}]\nnodes:\n- {"+strings.Join(nodes, "}\n- {")+"}\n")
}

func (d desk) command(args ...string) *exec.Cmd {
	command := exec.Command("mescla", args...)
	command.Dir, command.Env = d.dir, append(os.Environ(), "MESCLA_HOME="+d.path("home"))
	return command
}

func (d desk) mescla(args ...string) string {
	d.t.Helper()
	command, problems := d.command(args...), new(bytes.Buffer)
	command.Stderr = problems
	out, err := command.Output()
	if err != nil {
		d.t.Fatalf("mescla %v: %v: %s", args, err, problems)
	}
	return string(out)
}

// query returns the one row of a query in the connection local.
func (d desk) query(sql string) string {
	d.t.Helper()
	_, row, _ := strings.Cut(d.mescla("query", "local", sql, "--format", "csv"), "\n")
	return strings.TrimSpace(row)
}

func (d desk) checkStore() {
	d.t.Helper()
	db, err := bbolt.Open(d.path("home", "mescla.db"), 0, &bbolt.Options{ReadOnly: true, Timeout: time.Minute, PreLoadFreelist: true})
	d.must(err)
	d.must(errors.Join(db.View(func(tx *bbolt.Tx) (faults error) {
		for fault := range tx.Check() {
			faults = errors.Join(faults, fault)
		}
		return faults
	}), db.Close()))
}

func (d desk) checkNoLeftovers() {
	d.t.Helper()
	for _, pattern := range []string{d.path("home", "scratch", "*"), d.path(".mescla-*")} {
		if left, _ := filepath.Glob(pattern); len(left) > 0 {
			d.t.Errorf("left behind: %v", left)
		}
	}
}

// killing runs a command for each n from 1, and kills it at a random moment. state must then be that of one whole
// run: this one's or the last that took effect.
func (d desk) killing(args func(n int) []string, state func() string, want func(n int) string) {
	began := time.Now()
	d.mescla(args(0)...)
	random, span, last, killed := rand.New(rand.NewPCG(1, 2)), time.Since(began), 0, 0
	for n := 1; killed < *kills; n++ {
		command := d.command(args(n)...)
		began = time.Now()
		d.must(command.Start())
		timer := time.AfterFunc(time.Duration(random.Int64N(int64(span))), func() { _ = command.Process.Kill() })
		err := command.Wait()
		if timer.Stop(); err == nil {
			span = time.Since(began)
		} else if killed++; command.ProcessState.Exited() {
			d.t.Fatalf("run %d failed by itself: %v", n, err)
		}
		if got := state(); got == want(n) {
			last = n
		} else if got != want(last) || err == nil {
			d.t.Fatalf("after run %d (%v) the state is %.200q, which is neither old nor new", n, err, got)
		}
		d.checkStore()
	}
	d.mescla(args(0)...)
	d.flow("idle", "name: rows, tool: text_input, columns: [{name: a}]")
	d.mescla("run", "idle.yaml")
	d.checkNoLeftovers()
}

func running(flow string) func(int) []string {
	return func(n int) []string { return []string{"run", flow + ".yaml", "-p", fmt.Sprint("n=", n)} }
}

const (
	stamped = "name: rows, tool: connect, connection: local, query: 'SELECT range AS id, $$n AS n FROM range(150000)'"
	merged  = "name: save, tool: write, input: rows, table: goods, mode: merge, merge: {keys: [{source: id, target: id}], unmatched: insert}"
)

func TestAKilledMergeLeavesItsTableWhole(t *testing.T) {
	d := newDesk(t)
	d.query("CREATE TABLE goods (id BIGINT, n INT)")
	d.flow("f", stamped, merged)
	d.killing(running("f"), func() string { return d.query("SELECT count(*), count(DISTINCT id), min(n), max(n) FROM goods") },
		func(n int) string { return fmt.Sprintf("150000,150000,%d,%[1]d", n) })
}

func TestAKilledOutputLeavesItsFileWhole(t *testing.T) {
	d := newDesk(t)
	d.flow("f", stamped, "name: back, tool: stream_out, input: rows", "name: out, tool: output, input: back, path: out.csv")
	d.killing(running("f"), func() string {
		content, _ := os.ReadFile(d.path("out.csv"))
		return fmt.Sprint(bytes.Count(content, []byte("\n")), string(content[bytes.LastIndexByte(content, ','):]))
	}, func(n int) string { return fmt.Sprintf("150001,%d\n", n) })
}

func TestAKilledSaveLeavesItsFlowWhole(t *testing.T) {
	d := newDesk(t)
	d.flow("f", "name: rows, tool: text_input, columns: [{name: a}], rows: ["+strings.Repeat("[some text], ", 2000)+"]")
	d.mescla("import", "f.yaml")
	d.mescla("params", "set", "f", "n=marked")
	exported := d.mescla("export", "f")
	d.killing(func(n int) []string { return []string{"params", "set", "f", fmt.Sprint("n=v", n)} }, func() string { return d.mescla("export", "f") },
		func(n int) string { return strings.Replace(exported, "marked", fmt.Sprint("v", n), 1) })
}

func TestEightRunsAtOnceLoseNoUpdate(t *testing.T) {
	d := newDesk(t)
	d.query("CREATE TABLE goods AS SELECT 1 AS id, 0 AS n")
	d.flow("f", "name: old, tool: connect, connection: local, table: goods", "name: rows, tool: formula, input: old, formulas: [{column: n, expression: n + 1}]", merged)
	d.mescla("import", "f.yaml")
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for range 2 {
				if out, err := d.command("run", "f").CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			}
		})
	}
	runs.Wait()
	if n, history := d.query("SELECT n FROM goods"), d.mescla("runs", "f"); n != "16" || strings.Count(history, "1 updated") != 16 {
		t.Errorf("the counter is at %s, and the history is\n%s", n, history)
	}
	d.checkStore()
	d.checkNoLeftovers()
}

// TestALookAtAFlowChangesNothing tries each way in which DuckDB's SQL can write.
func TestALookAtAFlowChangesNothing(t *testing.T) {
	d := newDesk(t)
	d.query("CREATE TABLE goods AS SELECT 1 AS id")
	d.query("CREATE SEQUENCE numbers")
	for _, sql := range []string{
		"SELECT 1 AS harmless", "DELETE FROM goods", "SELECT 1; DELETE FROM goods", "WITH gone AS (DELETE FROM goods RETURNING *) SELECT * FROM gone", "COPY goods TO 'leak.csv'",
		"SELECT 1) AS a; COPY goods TO 'leak.csv'; SELECT * FROM (SELECT 1", "ATTACH 'leak.db'", "EXPORT DATABASE 'leak'", "SELECT nextval('numbers')",
		"FROM query('COPY goods TO ''leak.csv''')", "FROM enable_logging(storage = 'file', storage_path = 'leak')", "FROM checkpoint()",
		"FROM json_execute_serialized_sql(json_serialize_sql('FROM enable_profiling(save_location = ''leak.json'')'))",
		"WITH made AS (COPY goods TO 'leak.csv') SELECT * FROM made", "PRAGMA profiling_output = 'leak.json'",
	} {
		d.flow("f", fmt.Sprintf("name: rows, tool: connect, connection: local, query: %q", sql), "name: typed, tool: text_input, columns: [{name: a}]",
			fmt.Sprintf("name: own, tool: sql, inputs: [typed], query: %q", sql))
		for _, args := range [][]string{{"preview", "f.yaml", "rows"}, {"preview", "f.yaml", "own"}} { // each also checks the flow
			if err := d.command(args...).Run(); strings.Contains(sql, "harmless") {
				d.must(err)
			}
		}
		if leaked, _ := filepath.Glob(d.path("leak*")); len(leaked) > 0 {
			t.Fatalf("%s wrote %v", sql, leaked)
		}
	}
	if got := d.query("SELECT count(*), nextval('numbers') FROM goods"); got != "1,1" {
		t.Errorf("the table's rows and the sequence are at %s", got)
	}
}

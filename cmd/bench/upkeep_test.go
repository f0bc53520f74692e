package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
)

// BenchmarkUpkeep makes 100 merges that each update a tenth of a table, and compares its file and its scan with a fresh copy's.
func BenchmarkUpkeep(b *testing.B) {
	const rows = 2_000_000
	check := func(err error) {
		if b.Helper(); err != nil {
			b.Fatal(err)
		}
	}
	dir := b.TempDir()
	fresh, err := engine.NewConnection("fresh", engine.DuckDBScheme+filepath.Join(dir, "fresh.duckdb"))
	check(err)
	e, err := engine.Open(engine.Config{Workspace: dir, Connections: func() ([]engine.Connection, error) { return []engine.Connection{fresh}, nil }})
	check(err)
	defer e.Close()
	query := func(connection, sql string) { check(e.Query(b.Context(), connection, sql, &schema.Rows{})) }
	run := func(nodes string) {
		f, err := flow.Decode([]byte("mescla: 1\nnodes:\n" + nodes))
		check(err)
		_, err = e.Run(b.Context(), f, func(engine.Progress) {})
		check(err)
	}
	query(engine.Local, fmt.Sprintf("CREATE TABLE big AS SELECT range AS id, hash(range) %% 100000 AS amount, md5(range::VARCHAR)[:20] AS note FROM range(%d)", rows))
	var largest int64
	size := func(name string) int64 {
		info, err := os.Stat(filepath.Join(dir, name))
		check(err)
		return info.Size()
	}
	for round := range 100 {
		run(fmt.Sprintf(`- {name: rows, tool: connect, connection: local, query: 'SELECT range AS id, hash(range, %d) %% 100000 AS amount, md5(range::VARCHAR)[:20] AS note
    FROM range(%d) WHERE hash(range, %[1]d) %% 10 = 0'}
- {name: save, tool: write, input: rows, table: big, mode: merge, merge: {keys: [{source: id, target: id}]}}`, round, rows))
		largest = max(largest, size("local.duckdb"))
	}
	run(`- {name: rows, tool: connect, connection: local, table: big}
- {name: back, tool: stream_out, input: rows}
- {name: copy, tool: stream_in, input: back, connection: fresh, mode: create, table: big}`)
	scan := func(connection string) time.Duration {
		best := time.Hour
		for range 9 {
			began := time.Now()
			query(connection, "SELECT max(id), sum(amount), max(note) FROM big")
			best = min(best, time.Since(began))
		}
		return best
	}
	b.ReportMetric(float64(size("local.duckdb"))/float64(size("fresh.duckdb")), "x-size")
	b.ReportMetric(float64(largest)/float64(size("fresh.duckdb")), "x-largest-size")
	b.ReportMetric(float64(scan(engine.Local))/float64(scan("fresh")), "x-scan")
}

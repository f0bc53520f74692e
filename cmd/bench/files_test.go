//go:build linux

package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/flow"
)

// readingFlow reduces every field of a file of orders to its greatest value, so that no writing hides the reading.
const readingFlow = `mescla: 1
nodes:
- {name: orders, tool: input, path: $$file}
- {name: reduced, tool: summarize, input: orders, aggregates: [{function: count}, {function: max, column: id}, {function: max, column: customer},
    {function: max, column: region}, {function: max, column: status}, {function: max, column: amount}, {function: max, column: ordered_on}, {function: max, column: note}]}
- {name: out, tool: output, input: reduced, path: own.csv}
parameters: [{name: file}]
`

const convertingFlow = `mescla: 1
nodes:
- {name: orders, tool: input, path: orders.csv}
- {name: out, tool: output, input: orders, path: $$file}
parameters: [{name: file}]
`

// A cost is the least that any of several rounds took, which another load on the machine disturbs least.
type cost struct {
	wall, cpu time.Duration
	peakKiB   int64
}

func cpuTime(b *testing.B, who int) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(who, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (c *cost) measure(b *testing.B, who int, work func()) {
	began, used := time.Now(), cpuTime(b, who)
	work()
	wall, cpu := time.Since(began), cpuTime(b, who)-used
	c.wall, c.cpu = min(cmp.Or(c.wall, wall), wall), min(cmp.Or(c.cpu, cpu), cpu)
}

func (c *cost) command(b *testing.B, arguments ...string) {
	c.measure(b, syscall.RUSAGE_CHILDREN, func() {
		c.peakKiB = max(c.peakKiB, peakKiB(b, exec.Command("./mescla", append(arguments, "--workspace", "home")...)))
	})
}

func (c *cost) run(b *testing.B, flowFile, file string) {
	c.command(b, "run", flowFile, "-p", "file="+file)
}

func (c *cost) report(b *testing.B, name string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(c.wall.Seconds(), name+"-s")
	b.ReportMetric(c.cpu.Seconds(), name+"-cpu-s")
	if c.peakKiB > 0 {
		b.ReportMetric(float64(c.peakKiB)/1024, name+"-peak-MiB")
	}
}

func enterFileBench(b *testing.B) {
	dir := b.TempDir()
	must(b, exec.Command("go", "build", "-o", filepath.Join(dir, "mescla"), "mescla/cmd/mescla").Run())
	b.Chdir(dir)
	must(b, os.WriteFile("read.flow.yaml", []byte(readingFlow), 0o600))
	must(b, os.WriteFile("convert.flow.yaml", []byte(convertingFlow), 0o600))
}

func saveOrders(b *testing.B, count int) {
	duck(b, "COPY (SELECT * REPLACE (trim(note) AS note) FROM ("+orders(count, "i", 0)+")) TO 'orders.csv'")
}

func readPlainly(b *testing.B) {
	duck(b, "COPY (SELECT count(*), max(COLUMNS(*)) FROM read_csv('orders.csv')) TO 'peer.csv'")
}

func readSafely(b *testing.B) {
	f, err := flow.Decode([]byte(strings.Replace(readingFlow, "$$file", "orders.csv", 1)))
	must(b, err)
	f.Dir, err = os.Getwd()
	must(b, err)
	e, err := engine.Open(engine.Config{Workspace: f.Dir, Connections: func() ([]engine.Connection, error) { return nil, nil }})
	must(b, err)
	defer e.Close()
	_, err = e.Run(b.Context(), f, func(engine.Progress) {})
	must(b, err)
}

func compareReadings(b *testing.B) {
	const answer = "SELECT concat_ws('|', *COLUMNS(*)) FROM "
	if own, peer := duck(b, answer+"'own.csv'"), duck(b, answer+"'peer.csv'"); own != peer {
		b.Fatalf("the answers differ: %s and %s", own, peer)
	}
}

// BenchmarkReadCSV reads a clean CSV file beside DuckDB's plain read_csv, and one of a quarter the length to show
// how memory grows. Both sides of the ratio run in this process. The command's figures are those of a whole process.
func BenchmarkReadCSV(b *testing.B) {
	enterFileBench(b)
	for _, count := range []int{*rows, *rows / 4} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			saveOrders(b, count)
			var own, peer, command cost
			for b.Loop() {
				must(b, errors.Join(os.RemoveAll("cache"), os.RemoveAll("home"))) // so that each reading is the first
				command.run(b, "read.flow.yaml", "orders.csv")
				own.measure(b, syscall.RUSAGE_SELF, func() { readSafely(b) })
				peer.measure(b, syscall.RUSAGE_SELF, func() { readPlainly(b) })
			}
			compareReadings(b)
			own.report(b, "mescla")
			peer.report(b, "duckdb")
			command.report(b, "command")
			b.ReportMetric(own.wall.Seconds()/peer.wall.Seconds(), "ratio")
			b.ReportMetric(own.cpu.Seconds()/peer.cpu.Seconds(), "cpu-ratio")
		})
	}
}

// BenchmarkFormats writes a twentieth of the orders from CSV to each format, and reads them back.
func BenchmarkFormats(b *testing.B) {
	enterFileBench(b)
	saveOrders(b, min(*rows/20, 1_000_000))
	readPlainly(b)
	for _, file := range []string{"orders.xlsx", "orders.jsonl"} {
		b.Run(file, func(b *testing.B) {
			var write, read cost
			for b.Loop() {
				write.run(b, "convert.flow.yaml", file)
				read.run(b, "read.flow.yaml", file)
			}
			compareReadings(b)
			write.report(b, "write")
			read.report(b, "read")
		})
	}
}

// BenchmarkValueFormats reads a fifth of the orders as other countries write them: with an empty cache, again, and with DuckDB's read_csv.
func BenchmarkValueFormats(b *testing.B) {
	enterFileBench(b)
	saveOrders(b, *rows/5)
	for _, s := range []struct{ name, amount, day, separator, point string }{
		{"european", "replace(CAST(amount AS VARCHAR), '.', ',')", "%d.%m.%Y", ";", ","},
		{"american", "amount", "%m/%d/%Y", ",", "."},
	} {
		b.Run(s.name, func(b *testing.B) {
			duck(b, fmt.Sprintf("COPY (SELECT * REPLACE (%s AS amount, strftime(ordered_on, '%s') AS ordered_on) FROM 'orders.csv') TO 'spelled.csv' (DELIMITER '%s')", s.amount, s.day, s.separator))
			var first, again, peer cost
			for b.Loop() {
				must(b, os.RemoveAll("home"))
				first.run(b, "read.flow.yaml", "spelled.csv")
				again.run(b, "read.flow.yaml", "spelled.csv")
				peer.measure(b, syscall.RUSAGE_SELF, func() {
					duck(b, fmt.Sprintf("COPY (SELECT count(*), max(COLUMNS(*)) FROM read_csv('spelled.csv', delim = '%s', decimal_separator = '%s')) TO 'peer.csv'", s.separator, s.point))
				})
			}
			compareReadings(b)
			first.report(b, "first")
			again.report(b, "again")
			peer.report(b, "duckdb")
		})
	}
}

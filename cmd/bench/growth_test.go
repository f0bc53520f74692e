//go:build linux

package bench

import (
	"fmt"
	"os"
	"syscall"
	"testing"
)

const loadingFlow = `mescla: 1
parameters: [{name: file}]
nodes:
- {name: orders, tool: input, path: $$file}
- {name: staged, tool: stream_in, input: orders, connection: local}
- {name: save, tool: write, input: staged, table: orders, mode: `

const reportingFlow = `mescla: 1
parameters: [{name: file}]
nodes:
- {name: orders, tool: input, path: $$file}
- {name: kept, tool: filter, input: orders, condition: status <> 'new'}
- {name: totals, tool: summarize, input: kept, group_by: [customer], aggregates: [{column: amount, function: sum}]}
- {name: out, tool: output, input: totals, path: totals.csv}
`

const mergingFlow = loadingFlow + "merge, merge: {keys: [{source: id, target: id}], unmatched: insert}}"

// The steps run in this order, in one workspace. One that has rows first writes them to the file.
var growthSteps = []struct {
	name, flow, memoryLimit string
	rows                    func(count int) string
}{
	{"report", reportingFlow, "", func(count int) string { return orders(count, "i", 0) }},
	{"rerun", reportingFlow, "", nil},
	{"create", loadingFlow + "create}", "", nil},
	{"merge", mergingFlow, "", func(count int) string { return orders(count/10, "i * 12", 1) + " ORDER BY hash(i)" }},
	// The limit is the default one of a machine or a container with 2 GB.
	{"capped-merge", mergingFlow, "1.4GB", func(count int) string { return orders(count, "i", 2) }},
}

// BenchmarkGrowth runs each step once on a tenth of the rows, on all, and on ten times as many. It fails if ten times
// the rows take over twelve times as long, or if the capped merge, which updates every row, takes over 2 GiB.
func BenchmarkGrowth(b *testing.B) {
	enterFileBench(b)
	before := make([]cost, len(growthSteps))
	for _, count := range []int{*rows / 10, *rows, *rows * 10} {
		must(b, os.RemoveAll("home"))
		for i, step := range growthSteps {
			if step.rows != nil {
				duck(b, "COPY (SELECT * REPLACE (trim(note) AS note) FROM ("+step.rows(count)+")) TO 'orders.csv'")
				syscall.Sync()
			}
			var now cost
			must(b, os.WriteFile("step.yaml", []byte(step.flow), 0o600))
			b.Setenv("MESCLA_MEMORY_LIMIT", step.memoryLimit)
			now.run(b, "step.yaml", "orders.csv")
			fmt.Printf("%s of %d rows: %.2f s, %d MiB\n", step.name, count, now.wall.Seconds(), now.peakKiB/1024)
			if capped := step.memoryLimit != ""; capped && now.peakKiB > 2<<20 || !capped && before[i].wall > 0 && now.wall > 12*before[i].wall {
				b.Errorf("%s of %d rows misses its goal", step.name, count)
			}
			before[i] = now
		}
	}
	b.ReportMetric(0, "ns/op")
}

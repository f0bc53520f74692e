//go:build linux

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func BenchmarkSample(b *testing.B) {
	enterFileBench(b)
	var run cost
	new(cost).command(b, "sample")
	for b.Loop() {
		run.command(b, "run", "daily_orders")
	}
	run.report(b, "run")
}

// BenchmarkShapes times each command once on a merge that updates every row of a table.
func BenchmarkShapes(b *testing.B) {
	enterFileBench(b)
	var many []string
	for i := range 1000 {
		many = append(many, fmt.Sprintf("hash(i, salt, %d) %% 1000 AS field_%[1]d", i))
	}
	const byID = "{source: id, target: id}"
	for _, shape := range []struct {
		name, fields, keys string
		rows               int
	}{
		{"tiny", "i AS id, i + salt AS n", byID, 100},
		{"wide", "i AS id, " + strings.Join(many[1:], ", "), byID, 2000},
		{"long-text", "i AS id, repeat(md5(CAST(i + salt AS VARCHAR)), 320) AS note", byID, 20_000},
		{"composite-key", "i // 100 AS id, 'shop ' || i % 100 AS shop, i + salt AS n", byID + ", {source: shop, target: shop}", 1_000_000},
	} {
		b.Run(shape.name, func(b *testing.B) {
			must(b, os.RemoveAll("home"))
			for salt, file := range []string{"old.csv", "new.csv"} {
				duck(b, fmt.Sprintf("COPY (SELECT %s FROM (SELECT range AS i, %d AS salt FROM range(%d))) TO '%s'", shape.fields, salt, shape.rows, file))
			}
			must(b, os.WriteFile("create.yaml", []byte(loadingFlow+"create}"), 0o600))
			must(b, os.WriteFile("merge.yaml", []byte(loadingFlow+"merge, merge: {keys: ["+shape.keys+"]}}\nstand_ins: {save: old.csv}"), 0o600))
			new(cost).run(b, "create.yaml", "old.csv")
			for _, command := range [][]string{{"check"}, {"preview", "staged"}, {"plan"}, {"test"}, {"run"}} {
				var took cost
				must(b, os.RemoveAll("home/cache"))
				took.command(b, append([]string{command[0], "merge.yaml", "-p", "file=new.csv"}, command[1:]...)...)
				b.ReportMetric(took.wall.Seconds(), command[0]+"-s")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

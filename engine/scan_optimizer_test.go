package engine_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"mescla/engine"
	"mescla/engine/fingerprint"
	"mescla/engine/flow"
)

// sales writes a file that is large enough to be kept parsed. Only its first amount varies, and never its size or its time.
func (s *engineHarness) sales(t *testing.T, first int) {
	var csv strings.Builder
	fmt.Fprintf(&csv, "id,region,amount,note\n0,r0,%d,first\n", first)
	for id := 1; id < 60_000; id++ {
		fmt.Fprintf(&csv, "%d,r%d,1,a note\n", id, id%2)
	}
	s.settledFile(t, "sales.csv", csv.String())
}

func (s *engineHarness) settledFile(t *testing.T, name, content string) {
	s.writeFile(t, name, content)
	must(t, os.Chtimes(s.path(name), time.Time{}, time.Unix(1e9, 0)))
	for !fingerprint.Of(s.path(name)).Settled() {
		time.Sleep(10 * time.Millisecond)
	}
}

func (s *engineHarness) written(t *testing.T, nodes ...string) []string {
	s.run(t, s.flowOf(t, append([]string{"name: sales, tool: input, path: sales.csv", "name: out, tool: output, input: last, path: out.csv"}, nodes...)...))
	content, err := os.ReadFile(s.path("out.csv"))
	must(t, err)
	return strings.Split(strings.TrimSpace(string(content)), "\n")[1:]
}

const lastRow = "name: last, tool: sample, input: sales, mode: last, n: 1"

func TestMostOfALargeFileIsKeptAtItsSecondReading(t *testing.T) {
	s := newLocalHarness(t)
	s.settledFile(t, "sales.csv", "id,note\n"+strings.Repeat("1,"+strings.Repeat("a note ", 30)+"ends\n", 90_000)+"2,last\n")
	for reading := range 2 {
		if assertLinesEqual(t, "the last row", s.written(t, lastRow), "2,last"); (s.CacheSize() > 0) != (reading == 1) {
			t.Errorf("after reading %d, the cache holds %d bytes", reading+1, s.CacheSize())
		}
	}
}

func TestAWriteReadsParsedColumnsWithoutACopy(t *testing.T) {
	s := newLocalHarness(t)
	long := strings.Repeat("a note ", 20) + "ends"
	first, kept := codes(0, 1000, "old")
	second, merged := codes(500, 120_000, long)
	must(t, s.writeCodes(t, first, "create"))
	for _, key := range []string{"z ", "e\u0301"} {
		if err := s.writeCodes(t, second+key+",k0,last\n", mergeOnCode); err == nil || !strings.Contains(err.Error(), "It is a merge field") {
			t.Errorf("the key %q gave %v", key, err)
		}
	}
	if err := s.writeCodes(t, second+"c1f4,k0,again\n", mergeOnCode); err == nil || !strings.Contains(err.Error(), "the key code = c1f4") {
		t.Errorf("a repeated key gave %v", err)
	}
	s.settledFile(t, "codes.csv", second)
	var statements []string
	ctx := engine.Recording(t.Context(), func(step engine.Record) { statements = append(statements, step.Statements...) })
	for _, want := range []engine.Counts{{Updated: 499, Unchanged: 1, Inserted: 119_000}, {Unchanged: 119_500}} {
		outcomes, err := s.Run(ctx, s.codesFlow(t, mergeOnCode), discardProgress)
		if must(t, err); outcomes[0].Counts != want || (s.CacheSize() > 0) != (want.Inserted == 0) {
			t.Errorf("got %+v with %d bytes kept, want %+v", outcomes[0].Counts, s.CacheSize(), want)
		}
		assertLinesEqual(t, "the rows", sorted(s.sql(t, "FROM codes")), sorted(append(kept[:500:500], merged...))...)
	}
	if script := strings.Join(statements, "\n"); !strings.Contains(script, "read_parquet") || strings.Contains(script, "save source 1") {
		t.Errorf("the source was copied:\n%s", script)
	}
}

func TestParsedFilesAreReusedAndNeverStale(t *testing.T) {
	s := newLocalHarness(t)
	const total = "name: last, tool: summarize, input: sales, group_by: [region], aggregates: [{column: amount, function: sum, as: total}]"
	s.sales(t, 5)
	assertLinesEqual(t, "the totals", s.written(t, total), "r0,30004", "r1,30000")
	size := s.CacheSize()
	assertLinesEqual(t, "fewer columns", s.written(t, "name: last, tool: summarize, input: sales, group_by: [region]"), "r0", "r1")
	if size == 0 || s.CacheSize() != size {
		t.Errorf("the cache went from %d bytes to %d", size, s.CacheSize())
	}
	assertLinesEqual(t, "more columns, in order", s.written(t, lastRow), "59999,r1,1,a note")

	s.sales(t, 7)
	assertLinesEqual(t, "after a change that keeps the size and the time", s.written(t, total), "r0,30006", "r1,30000")
	assertLinesEqual(t, "read twice", s.written(t, "name: split, tool: filter, input: sales, condition: id < 2",
		"name: both, tool: join, left: split, right: split.false, keys: [{left: amount, right: amount}]",
		"name: last, tool: summarize, input: both, aggregates: [{column: right_id, function: max, as: most}]"), "59999")
	if s.ClearCache(); s.CacheSize() != 0 {
		t.Error("the cache is not empty")
	}
}

func TestAFileThatChangesDuringARunStopsIt(t *testing.T) {
	for name, disturb := range map[string]func(*engineHarness){
		"changed":  func(s *engineHarness) { s.writeFile(t, "in.csv", "name,id\n7,8\n") },
		"vanished": func(s *engineHarness) { must(t, os.Remove(s.path("in.csv"))) },
	} {
		for _, last := range []string{
			"name: save, tool: write, input: in, table: goods, " + upsert, "name: save, tool: write, input: in, table: fresh", "name: save, tool: output, input: file, path: out.csv",
		} {
			s := newLocalHarness(t).withGoods(t)
			s.writeFile(t, "in.csv", "id,name\n1,2\n")
			f := s.flowOf(t, "name: file, tool: input, path: in.csv", "name: in, tool: stream_in, input: file, connection: db", last)
			var once sync.Once
			outcomes, err := s.Run(t.Context(), f, func(engine.Progress) { once.Do(func() { disturb(s) }) })
			if wantFailure(t, err, "in.csv has changed or gone"); len(outcomes) > 0 || s.goods(t)[0] != "1|bolt" {
				t.Errorf("%s, %s: the run wrote %v", name, last, outcomes)
			}
		}
	}
}

func TestARunConvertsAFileOnceForEachOfItsVersions(t *testing.T) {
	s := newLocalHarness(t)
	f := s.flowOf(t, "name: rows, tool: input, path: in.jsonl", "name: out, tool: output, input: rows, path: out.csv")
	copies := map[string]bool{}
	for version, value := range []string{"1", "2"} {
		s.settledFile(t, "in.jsonl", `{"v": `+value+"}")
		for range 2 {
			_, err := s.Run(engine.Recording(t.Context(), func(step engine.Record) {
				for _, read := range regexp.MustCompile(`read_csv\(.*?]`).FindAllString(strings.Join(step.Statements, ""), -1) {
					copies[read] = true
				}
			}), f, discardProgress)
			content, _ := os.ReadFile(s.path("out.csv"))
			if must(t, err); string(content) != "v\n"+value+"\n" || len(copies) != version+1 {
				t.Errorf("version %d gave %q, after %d conversions", version+1, content, len(copies))
			}
		}
	}
}

func TestAPreviewKeepsAFileParsedOnlyIfItReadsAllOfIt(t *testing.T) {
	s := newLocalHarness(t)
	s.sales(t, 7)
	const summary = "tool: summarize, group_by: [region], aggregates: [{column: amount, function: sum}]"
	f := s.flowOf(t, "name: sales, tool: input, path: sales.csv", "name: few, tool: sample, input: sales, mode: first, n: 2",
		"name: start, input: few, "+summary, "name: all, input: sales, "+summary)
	outputs, err := s.Outputs(t.Context(), f)
	must(t, err)
	for _, want := range [][]string{{"few", "0|r0|7|first", "1|r1|1|a note"}, {"start", "r0|7", "r1|1"}, {"all", "r0|30006", "r1|30000"}} {
		page, err := outputs.Page(t.Context(), flow.Ref{Node: want[0]}, engine.PageRequest{})
		must(t, err)
		if assertLinesEqual(t, want[0], lines(page.Values), want[1:]...); (s.CacheSize() > 0) != (want[0] == "all") {
			t.Errorf("after %s, the cache holds %d bytes", want[0], s.CacheSize())
		}
	}
}

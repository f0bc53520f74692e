package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mescla/engine"
)

const (
	loadedRows = 1_000_000
	// The rival's way is timed on this many batches, and scaled up.
	batchRows, timedBatches = 1000, 10
)

// BenchmarkLoadAndMerge merges a CSV file into a table that has half of its keys, and compares that
// with sending the same rows as MERGE statements with inlined values.
func BenchmarkLoadAndMerge(b *testing.B) {
	s := newWarehouseHarness(b)
	reset := func() {
		// Going without checkpoints spares the batches some time.
		s.Exec(b, "CREATE OR REPLACE TABLE goods TBLPROPERTIES ('delta.checkpointInterval' = '100000') AS "+
			fmt.Sprintf("SELECT id * 2 AS id, 'old' AS name FROM range(%d)", loadedRows/2))
	}
	var csv strings.Builder
	for id := range loadedRows {
		fmt.Fprintf(&csv, "%d,part %d\n", id, id)
	}
	f := s.fileFlow(b, csv.String(), upsert)
	var ours, theirs time.Duration
	statements := 0
	for b.Loop() {
		reset()
		theirs += timeBatches(b, s) * loadedRows / (batchRows * timedBatches)
		reset()
		before, began := len(s.Gateway(b).Statements()), time.Now()
		counts := s.run(b, f)[0].Counts
		ours, statements = ours+time.Since(began), len(s.Gateway(b).Statements())-before
		if counts != (engine.Counts{Updated: loadedRows / 2, Inserted: loadedRows / 2}) {
			b.Fatalf("the merge counted %+v", counts)
		}
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "batched-s")
	b.ReportMetric(float64(theirs)/float64(ours), "times-as-fast")
	b.ReportMetric(float64(statements), "statements")
	if statements > 8 || theirs < 10*ours {
		b.Errorf("%d statements took %s, and the batches %s", statements, ours, theirs)
	}
}

// timeBatches does not time its first batch, which warms the server up.
func timeBatches(b *testing.B, s *engineHarness) time.Duration {
	var began time.Time
	for batch := range timedBatches + 1 {
		tuples := make([]string, batchRows)
		for i := range tuples {
			tuples[i] = fmt.Sprintf("(%d, 'part %[1]d')", batch*batchRows+i)
		}
		s.Exec(b, "MERGE INTO goods AS target USING (SELECT * FROM VALUES "+strings.Join(tuples, ", ")+" AS batch(id, name)) AS source ON target.id = source.id"+
			" WHEN MATCHED THEN UPDATE SET name = source.name WHEN NOT MATCHED THEN INSERT (id, name) VALUES (source.id, source.name)")
		if batch == 0 {
			began = time.Now()
		}
	}
	return time.Since(began)
}

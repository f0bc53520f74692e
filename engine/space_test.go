package engine_test

import (
	"fmt"
	"os"
	"testing"
)

func TestRepeatedMergesDoNotBloatTheFile(t *testing.T) {
	s := newLocalHarness(t)
	s.sql(t, "CREATE TABLE big AS SELECT i AS id, hash(i) AS v FROM range(500000) AS numbers(i)")
	path, _ := s.connection.File()
	size := func() int64 {
		info, err := os.Stat(path)
		must(t, err)
		return info.Size()
	}
	compact := size()
	for round := range 24 {
		s.run(t, s.flowOf(t, fmt.Sprintf("name: changes, tool: connect, connection: db, query: 'SELECT i * 4 AS id, hash(i, %d) AS v FROM range(125000) AS numbers(i)'", round),
			"name: save, tool: write, input: changes, table: big, mode: merge, merge: {keys: [{source: id, target: id}]}"))
	}
	// Never reclaimed, it would be seven times as large.
	if grown := size(); grown > 3*compact || s.sql(t, "SELECT count(DISTINCT id), count(*) FROM big")[0] != "500000|500000" {
		t.Errorf("the file grew from %d to %d bytes", compact, grown)
	}
}

package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestOutputDoesNotReplaceWhatTheFlowDependsOn(t *testing.T) {
	const input, wildcard, otherOutput = "is an input of file", "which file reads", "first writes the same file"
	for _, c := range []struct{ name, read, first, second, expected string }{
		{"same path", "in/a.csv", "x.csv", "in/a.csv", input},
		{"parent directory", "in/a.csv", "x.csv", "out/../in/a.csv", input},
		{"linked directory", "in/a.csv", "x.csv", "to_in/a.csv", input},
		{"linked output", "in/a.csv", "x.csv", "to_a.csv", input},
		{"linked input", "to_a.csv", "x.csv", "in/a.csv", input},
		{"hard link", "in/a.csv", "x.csv", "hard.csv", input},
		{"new match", "in/*.csv", "x.csv", "in/ALL.CSV", wildcard},
		{"new match in a linked directory", "in/*.csv", "x.csv", "to_in/all.csv", wildcard},
		{"wildcard in a linked directory", "to_i?/*.csv", "x.csv", "in/all.csv", wildcard},
		{"match in a new directory", "i*/a.csv", "x.csv", "inner/a.csv", wildcard},
		{"link to a new match", "in/*.csv", "x.csv", "to_new.csv", wildcard},
		{"outputs through a dangling link", "in/a.csv", "in/new.csv", "to_new.csv", otherOutput},
		{"outputs through a linked directory", "in/a.csv", "in/sub/x.csv", "to_in/sub/x.csv", otherOutput},
		{"outputs through a link to a parent", "in/a.csv", "in/up.csv", "to_up.csv", otherOutput},
		{"database", "in/a.csv", "x.csv", "db.parquet", "is the database of the connection db"},
		{"link to another format", "in/a.csv", "x.csv", "to_store.csv", "another format"},
		{"link cycle", "in/a.csv", "x.csv", "cycle.csv", "cycle.csv cannot be resolved"},
		{"workspace", "in/a.csv", "x.csv", "scratch/x.csv", "directory that Mescla manages"},
		{"other extension", "in/*.csv", "x.csv", "in/all.parquet", ""},
		{"subdirectory", "in/*.csv", "x.csv", "in/sub/all.csv", ""},
		{"hidden file", "in/*.csv", "x.csv", "in/.all.csv", ""},
		{"unrelated link", "in/a.csv", "x.csv", "to_new.csv", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newLocalHarness(t)
			s.connection.URL = "duckdb:" + s.path("db.parquet")
			must(t, os.MkdirAll(s.path("in/deep"), 0o700))
			s.writeFile(t, "in/a.csv", "id\n1\n")
			must(t, os.Link(s.path("in/a.csv"), s.path("hard.csv")))
			for link, target := range map[string]string{
				"to_in": "in", "to_deep": "in/deep", "to_a.csv": "in/a.csv", "to_new.csv": "in/new.csv",
				"to_up.csv": "to_deep/../up.csv", "to_store.csv": "mescla.db", "cycle.csv": "cycle.csv",
			} {
				if err := os.Symlink(filepath.FromSlash(target), s.path(link)); err != nil {
					t.Skip(err)
				}
			}
			f := s.flowOf(t, "name: typed, tool: text_input, columns: [{name: id}], rows: [[x]]",
				fmt.Sprintf("name: first, tool: output, input: typed, path: %q", c.first),
				fmt.Sprintf("name: second, tool: output, input: typed, path: %q", c.second),
				fmt.Sprintf("name: file, tool: input, path: %q", c.read))
			_, err := s.Run(t.Context(), f, discardProgress)
			if c.expected == "" {
				must(t, err)
				s.run(t, f)
				return
			}
			wantFailure(t, err, c.expected)
			wantFailure(t, s.check(t, f).Err(), c.expected)
			if _, err := os.Stat(s.path(c.first)); err == nil {
				t.Errorf("%s was written", c.first)
			}
		})
	}
}

func TestOutputDoesNotReplaceAFileThatAQueryReads(t *testing.T) {
	s := newLocalHarness(t)
	s.writeFile(t, "a.csv", "id\n1\n")
	for _, from := range []string{"read_csv('%sa.csv')", "read_csv(['%sa.csv'], header = true)", "'%sa.csv'", "read_csv('%s*.csv')"} {
		query := "FROM " + fmt.Sprintf(from, s.config.Workspace+string(filepath.Separator))
		f := s.flowOf(t, fmt.Sprintf("name: rows, tool: connect, connection: db, query: %q", query),
			"name: out, tool: stream_out, input: rows", "name: save, tool: output, input: out, path: a.csv")
		wantFailure(t, s.check(t, f).Err(), "save: a.csv ")
	}
}

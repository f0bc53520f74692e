package files_test

import (
	"strings"
	"testing"

	"mescla/engine/files"
)

func TestLargeFileLosesNoRow(t *testing.T) {
	numbers, pairs := strings.Repeat("7\n", 9000), strings.Repeat("7,8\n", 9000)
	for name, c := range map[string]struct{ content, expected string }{
		"one column, blank lines":           {"a\n\n" + numbers + "\n  \n", "9000 rows"},
		"one column, NULL in quotes":        {"a\n\"\"\n" + numbers + "\n\"\"\n", "9002 rows"},
		"quoted heading after a BOM":        {"\ufeff\"a,\",b\n" + pairs, "9000 rows"},
		"quotes in the heading after a BOM": {"\ufeff\"a, \"\"b\"\"\",c\n" + pairs, "9000 rows"},
	} {
		if got, err := read(t, saved(t, "a.csv", c.content), files.Options{}); err != nil || !strings.Contains(got, c.expected) {
			t.Errorf("%s: got %q and %v, expected %s", name, got, err, c.expected)
		}
	}
}

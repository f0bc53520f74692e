//go:build unix

package storage

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestOpenRestrictsAnExistingWorkspace(t *testing.T) {
	for name, c := range map[string]struct {
		directoryMode                       fs.FileMode
		hasForeignFile                      bool
		expectedDirectoryMode, expectedMode fs.FileMode
	}{
		"private":             {0o755, false, 0o700, 0o600},
		"shared with a group": {0o775 | fs.ModeSetgid, false, 0o770 | fs.ModeSetgid, 0o660},
		"holds other files":   {0o755, true, 0o755, 0o600},
		"sticky":              {0o777 | fs.ModeSticky, false, 0o777 | fs.ModeSticky, 0o600},
	} {
		t.Run(name, func(t *testing.T) {
			directory := t.TempDir()
			w := opened(t, directory)
			added(t, w, reading("f", "a"), Refuse)
			dataPaths := []string{w.path, w.backupPath(w.backups()[0]), filepath.Join(directory, "local.duckdb")}
			must(t, os.WriteFile(dataPaths[2], nil, 0o600))
			for _, path := range dataPaths {
				must(t, os.Chmod(path, 0o666))
			}
			if c.hasForeignFile {
				must(t, os.WriteFile(filepath.Join(directory, "report.csv"), nil, 0o600))
			}
			must(t, os.Chmod(directory, c.directoryMode))

			opened(t, directory)
			assertMode(t, directory, fs.ModeDir|c.expectedDirectoryMode)
			for _, path := range dataPaths {
				assertMode(t, path, c.expectedMode)
			}
		})
	}
}

func assertMode(t *testing.T, path string, expected fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode() != expected {
		t.Errorf("%s has mode %s, expected %s", path, info.Mode(), expected)
	}
}

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/zalando/go-keyring"

	"mescla/engine/warehouse/databricks/databrickstest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mescla": func() {
		keyring.MockInitWithError(os.ErrNotExist) // no script touches the keyring of whoever runs it
		main()
	}})
}

func scripts(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join("testdata", "*", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	return paths
}

// runScript gives a script its variables. The condition [warehouse] says that $DB is not a DuckDB file.
func runScript(t *testing.T, path string, onWarehouse bool, variables ...string) {
	testscript.Run(t, testscript.Params{
		Files: []string{path},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"workbook": writeWorkbook},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, append(variables, "MESCLA_HOME="+filepath.Join(env.WorkDir, "home"))...)
			return nil
		},
		Condition: func(condition string) (bool, error) {
			if condition != "warehouse" {
				return false, os.ErrInvalid
			}
			return onWarehouse, nil
		},
	})
}

func nameOf(path string) string {
	return filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
}

// TestScripts runs each script against an empty DuckDB file.
func TestScripts(t *testing.T) {
	for _, path := range scripts(t) {
		t.Run(nameOf(path), func(t *testing.T) {
			t.Parallel()
			runScript(t, path, false, "DB=duckdb:warehouse.duckdb")
		})
	}
}

// TestScriptsOnWarehouse runs each script that uses $DB against an empty schema, and checks that it leaves nothing staged.
func TestScriptsOnWarehouse(t *testing.T) {
	for _, path := range scripts(t) {
		if script, err := os.ReadFile(path); err == nil && !bytes.Contains(script, []byte("$DB")) {
			continue
		}
		t.Run(nameOf(path), func(t *testing.T) {
			t.Parallel()
			w := databrickstest.Open(t)
			t.Cleanup(func() { w.CheckNothingStaged(t) })
			runScript(t, path, true, append(signInVariables(w), "DB="+w.URL)...)
		})
	}
}

// signInVariables passes on those of the test itself if a real workspace is signed in to by them.
func signInVariables(w *databrickstest.Warehouse) []string {
	variables := w.Environment()
	if w.Token == "" {
		home, _ := os.UserHomeDir()
		variables = []string{"DATABRICKS_CONFIG_FILE=" + filepath.Join(home, ".databrickscfg")}
		for _, variable := range os.Environ() {
			if strings.HasPrefix(variable, "DATABRICKS_") {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

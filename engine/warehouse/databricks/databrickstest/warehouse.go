package databrickstest

import (
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"testing"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/databricks"
)

// The variables that point tests at a warehouse.
const (
	SparkVariable     = "MESCLA_TEST_SPARK"          // host:port of the launcher's Spark
	WorkspaceVariable = "MESCLA_TEST_DATABRICKS_URL" // a real workspace, which wins
)

// Volume is the name of the staging Volume in each test's schema.
const Volume = "staging"

// URL returns the connection URL for a schema of Catalog, with that schema's staging Volume.
func (g *Gateway) URL(schema string) string { return g.address(schema).String() }

func (g *Gateway) address(schema string) databricks.Address {
	return databricks.Address{Host: g.Host(), Path: warehousePath, Catalog: Catalog, Schema: schema, Volume: Catalog + "." + schema + "." + Volume}
}

// Warehouse is an empty schema that belongs to one test.
type Warehouse struct {
	// URL names the schema and a staging Volume. It holds no secret.
	URL string
	// Token signs in to it. It is empty if a real workspace is signed in to by the variables or a profile.
	Token           string
	Catalog, Schema string
	// Connection opens further sessions, and Session is one for the test's own statements.
	Connection databricks.Connection
	Session    *databricks.Session

	gateway *Gateway
}

// Open gives the test a fresh schema, which is dropped when it ends. It skips the test if no warehouse is set.
func Open(t testing.TB) *Warehouse {
	t.Helper()
	w := &Warehouse{Schema: "mescla_test_" + strings.ToLower(rand.Text()[:12])}
	w.Connection = databricks.Connection{ID: w.Schema, Secrets: &Secrets{}}
	switch workspace, spark := os.Getenv(WorkspaceVariable), os.Getenv(SparkVariable); {
	case workspace != "":
		var err error
		w.Connection.Address, w.Connection.Secret, err = databricks.ParseAddress(workspace)
		must(t, err)
		if w.Connection.Address.Catalog == "" {
			t.Fatalf("%s must name a catalog in which tests may create schemas", WorkspaceVariable)
		}
	case spark != "":
		gateway, err := NewGateway(spark, volumeDir(t))
		must(t, err)
		t.Cleanup(gateway.Close)
		must(t, gateway.CreateVolume(Catalog, w.Schema, Volume))
		w.gateway, w.Connection.Address, w.Connection.Secret = gateway, gateway.address(w.Schema), databricks.Secret(gateway.Token)
	default:
		t.Skip("no test warehouse: run make test-warehouse")
	}
	w.createSchema(t)
	w.URL, w.Token = w.Connection.Address.String(), string(w.Connection.Secret)
	w.Session = open(t, w.Connection)
	return w
}

// volumeDir has a plain name, unlike t.TempDir, since Spark reads a path as a pattern.
func volumeDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "mescla-volumes-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func (w *Warehouse) createSchema(t testing.TB) {
	t.Helper()
	w.Catalog, w.Connection.Address.Schema = w.Connection.Address.Catalog, ""
	owner, name := open(t, w.Connection), sqltext.Databricks.QuoteQualifiedName(w.Catalog, w.Schema)
	must(t, owner.Exec(t.Context(), "CREATE SCHEMA "+name))
	t.Cleanup(func() {
		if w.gateway != nil {
			w.gateway.ClearFaults()
		}
		// Not Fatal, whose message is lost in the cleanup of a test with parallel subtests.
		if err := owner.Exec(context.Background(), "DROP SCHEMA "+name+" CASCADE"); err != nil {
			t.Errorf("dropping %s: %v", name, err)
		}
	})
	w.Connection.Address.Schema = w.Schema
}

func open(t testing.TB, connection databricks.Connection) *databricks.Session {
	t.Helper()
	session, err := connection.Open(t.Context())
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// Gateway returns the test's own gateway, for faults and counts. It skips the test on a real workspace.
func (w *Warehouse) Gateway(t testing.TB) *Gateway {
	t.Helper()
	if w.gateway == nil {
		t.Skip("a real workspace has no gateway")
	}
	return w.gateway
}

// Environment returns the variables, as NAME=value, with which a program signs in to URL.
func (w *Warehouse) Environment() []string {
	if w.Token == "" {
		return nil
	}
	return []string{"DATABRICKS_HOST=" + w.Session.Address().Host, "DATABRICKS_TOKEN=" + w.Token}
}

// Exec runs statements in the schema, and fails the test on an error.
func (w *Warehouse) Exec(t testing.TB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		must(t, w.Session.Exec(t.Context(), statement))
	}
}

// Query returns a statement's result, and fails the test on an error.
func (w *Warehouse) Query(t testing.TB, statement string) schema.Rows {
	t.Helper()
	var rows schema.Rows
	must(t, w.Session.Query(t.Context(), statement, &rows))
	return rows
}

// Staged lists the schema's staging tables and, unless it is in a real workspace, what its Volume holds.
func (w *Warehouse) Staged(t testing.TB) []string {
	t.Helper()
	tables, err := w.Session.Tables(context.Background(), w.Catalog, w.Schema)
	if err != nil {
		t.Errorf("listing the tables: %v", err)
	}
	staged := slices.DeleteFunc(tables, func(name string) bool { return !strings.HasPrefix(name, "mescla_staging_") })
	if w.gateway != nil {
		staged = append(staged, w.gateway.Staged()...)
	}
	return staged
}

// CheckNothingStaged fails the test if Staged lists anything.
func (w *Warehouse) CheckNothingStaged(t testing.TB) {
	t.Helper()
	if staged := w.Staged(t); len(staged) > 0 {
		t.Errorf("still staged: %v", staged)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"mescla/engine/lazy"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/duckdb"
)

// Local is the connection that every workspace has.
const Local = "local"

// DuckDBScheme begins the URL of a DuckDB file.
const DuckDBScheme = "duckdb:"

// Connection says where a warehouse is. It holds no secret. A flow holds only its name.
type Connection struct {
	// ID outlives every edit. The connection's secret is kept under it.
	ID   string `json:"id"`
	Name string `json:"name"`
	URL  string `json:"url"`
	// Production makes a flow that would write here say so.
	Production bool `json:"production,omitempty"`
}

var connectionName = lazy.Regexp(`^[\pL\pN_][\pL\pN_ -]*$`)

// ErrSecretInURL rejects a URL that holds a token or a password.
var ErrSecretInURL = errors.New("the URL holds a secret, which must not be saved with it. Take the secret out, and give it apart.")

// NewConnection checks a name and a URL, and does not connect. The URL is duckdb:PATH, databricks://HOST/HTTP_PATH,
// or a warehouse's JDBC URL or page. A relative path starts at the current directory.
func NewConnection(name, url string) (Connection, error) {
	return Connection{ID: rand.Text()}.Edited(name, url)
}

// Edited returns the same connection with another name and URL, which it checks as NewConnection does.
func (c Connection) Edited(name, url string) (Connection, error) {
	if !connectionName().MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return Connection{}, errors.New("a connection's name has up to 64 letters, digits, underscores, hyphens and spaces.")
	}
	if strings.EqualFold(name, Local) {
		return Connection{}, fmt.Errorf("%s is built in. Choose another name.", Local)
	}
	url, err := normalURL(strings.TrimSpace(url))
	c.Name, c.URL = name, url
	return c, err
}

func normalURL(url string) (string, error) {
	path, isFile := strings.CutPrefix(url, DuckDBScheme)
	switch {
	case isFile && path != "":
		path, err := filepath.Abs(path)
		return DuckDBScheme + path, err
	case isFile, !strings.Contains(url, "://"):
		return "", errors.New("that is not a connection's URL. Write duckdb:PATH or databricks://HOST/HTTP_PATH, or paste a warehouse's JDBC URL.")
	}
	address, secret, err := databricks.ParseAddress(url)
	if secret != "" {
		return "", ErrSecretInURL
	}
	return address.String(), err
}

// Kind describes the connection to a person.
func (c Connection) Kind() string {
	if _, isFile := c.File(); isFile {
		return "local stand-in for Unity Catalog"
	}
	return "Databricks"
}

// File is the path of the connection's DuckDB file, if it is one.
func (c Connection) File() (string, bool) { return strings.CutPrefix(c.URL, DuckDBScheme) }

// Address is where the connection's Databricks warehouse is, if it is one.
func (c Connection) Address() (databricks.Address, bool) {
	address, _, err := databricks.ParseAddress(c.URL)
	return address, err == nil
}

// Databricks returns the means to sign in to a connection, and to keep its secret, unless it is a file.
func (e *Engine) Databricks(c Connection) (databricks.Connection, bool) {
	address, is := c.Address()
	return databricks.Connection{
		Address: address, ID: c.ID, Secrets: e.config.Secrets, OpenBrowser: e.config.OpenBrowser,
		OnStarting: func() { e.config.Notify("Waiting for the warehouse of " + c.Name + " to start") },
	}, is
}

// TestConnection says what works of a connection, which need not have been saved.
// A secret, if it is given, takes the saved one's place.
func (e *Engine) TestConnection(ctx context.Context, c Connection, secret databricks.Secret) []databricks.Check {
	if connection, is := e.Databricks(c); is {
		connection.Secret = secret
		defer e.memory.Retry(connection)
		return connection.Test(ctx)
	}
	path, _ := c.File()
	return []databricks.Check{{Name: "Reached", Err: e.withSession(func(s *session) error {
		if _, err := os.Stat(filepath.Dir(path)); err != nil { // the file itself is made by the first write
			return fmt.Errorf("its folder cannot be opened: %w", err)
		}
		_, err := s.desktop.Attach(ctx, duckdb.File{Connection: c.Name, Path: path})
		return err
	})}}
}

// Refresh drops what is remembered of a connection's tables, so that the next Check asks the warehouse.
func (e *Engine) Refresh(connection string) error {
	c, err := e.Connection(connection)
	if remembered, is := e.Databricks(c); is {
		return e.memory.Forget(remembered)
	}
	return err
}

// Replaced drops what is remembered of a connection that has been edited or removed, as far as it may no longer hold.
func (e *Engine) Replaced(old, edited Connection) error {
	remembered, is := e.Databricks(old)
	if e.memory.Retry(remembered); is && old.URL != edited.URL {
		return e.memory.Forget(remembered)
	}
	return nil
}

// Connections returns the built-in connection and then the saved ones.
func (e *Engine) Connections() ([]Connection, error) {
	saved, err := e.config.Connections()
	builtIn := Connection{ID: Local, Name: Local, URL: DuckDBScheme + filepath.Join(e.config.Workspace, "local.duckdb")}
	return append([]Connection{builtIn}, saved...), err
}

// Connection returns the connection that has a name.
func (e *Engine) Connection(name string) (Connection, error) {
	all, err := e.Connections()
	if name == "" {
		return Connection{}, errors.New("choose a connection.")
	} else if at := slices.IndexFunc(all, func(c Connection) bool { return strings.EqualFold(c.Name, name) }); at >= 0 {
		return all[at], nil
	} else if err != nil {
		return Connection{}, err
	}
	return Connection{}, fmt.Errorf("there is no connection %q. Add it under Connections, or with mescla connections add.", name)
}

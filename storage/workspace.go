package storage

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"

	"mescla/engine"
	"mescla/engine/warehouse/databricks"
)

// Workspace is a directory with a store and a local warehouse, and the engine that works in it.
type Workspace struct {
	Dir string
	*Store
	Engine *engine.Engine
}

// An Option changes how a workspace's engine works.
type Option func(*engine.Config)

// WithBrowser lets a sign-in show a page. Give it only when a person is present.
func WithBrowser(open func(url string) error) Option {
	return func(config *engine.Config) { config.OpenBrowser = open }
}

// WithSecrets keeps secrets somewhere else than in the system's keyring.
func WithSecrets(secrets databricks.Secrets) Option {
	return func(config *engine.Config) { config.Secrets = secrets }
}

// Open opens the workspace in a directory, which it creates. An empty directory means $MESCLA_HOME, or else the
// user's data directory. notify is given messages about waiting, and warnings.
func Open(dir string, notify func(message string), options ...Option) (*Workspace, error) {
	dir, err := locate(cmp.Or(dir, os.Getenv("MESCLA_HOME")))
	if err != nil {
		return nil, err
	}
	store := &Store{User: User(), holder: rand.Text(), leaseTime: leaseTime, path: filepath.Join(dir, storeFileName), notify: notify}
	w := &Workspace{Dir: dir, Store: store}
	config := engine.Config{Workspace: dir, Connections: w.Connections, Notify: notify, Objects: store}
	for _, option := range options {
		option(&config)
	}
	if err = w.prepareDirectory(); err == nil {
		w.Engine, err = engine.Open(config)
	}
	if err != nil {
		return nil, fmt.Errorf("the workspace %s cannot be used: %w. Choose another with --workspace or MESCLA_HOME.", dir, err)
	}
	return w, nil
}

// prepareDirectory creates the workspace's directory, and closes its data to other users.
func (w *Workspace) prepareDirectory() error {
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(w.Dir)
	if err != nil {
		return err
	}
	w.accessMask = getAccessMask(info)
	if err := restrictAccess(w.Dir, w.accessMask); err != nil {
		w.notify("Warning: " + fmt.Sprintf("other users may be able to read the workspace, since its permissions cannot be changed: %v", err))
	}
	return nil
}

func locate(dir string) (string, error) {
	if dir != "" {
		return filepath.Abs(dir)
	}
	data, err := os.UserConfigDir()
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" {
		var home string
		home, err = os.UserHomeDir()
		data = cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	}
	if err != nil {
		return "", fmt.Errorf("there is no folder for the workspace: %w. Name one with --workspace or MESCLA_HOME.", err)
	}
	return filepath.Join(data, "mescla"), nil
}

// Close removes the process's scratch files.
func (w *Workspace) Close() error {
	_ = restrictAccess(w.Dir, w.accessMask) // for files that DuckDB has created; Open reports a failure
	return w.Engine.Close()
}

// User is $MESCLA_USER, or else the system's user.
func User() string {
	if name := os.Getenv("MESCLA_USER"); name != "" {
		return name
	}
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "unknown"
}

package engine

import (
	"path/filepath"
	"sync"

	"mescla/engine/diskcache"
	"mescla/engine/scratch"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/duckdb"
	"mescla/engine/warehouse/schemacache"
)

// Config is what an Engine needs of its surroundings.
type Config struct {
	// Workspace is the directory that holds the connection "local" and scratch files.
	Workspace string
	// Connections returns the saved connections.
	Connections func() ([]Connection, error)
	// Notify tells the user why an operation is waiting. It may be nil.
	Notify func(message string)
	// OpenBrowser shows a sign-in page. Leave it nil unless a person is present. Check and Preview never call it.
	OpenBrowser func(url string) error
	// Secrets keeps the connections' secrets. It is the system's keyring if nil.
	Secrets databricks.Secrets
	// Objects keeps the data spaces.
	Objects ObjectStore
}

// Engine serves one workspace. Its methods may be called at once from several goroutines.
type Engine struct {
	config    Config
	scratch   *scratch.Dir
	memory    *schemacache.Cache
	diskCache *diskcache.Cache
	previews  previewCache

	mutex   sync.Mutex
	sources map[string]openedFile
}

// Open returns an engine that must be closed.
func Open(config Config) (*Engine, error) {
	if config.Notify == nil {
		config.Notify = func(string) {}
	}
	dir, err := scratch.Open(filepath.Join(config.Workspace, "scratch"))
	if err != nil {
		return nil, err
	}
	memory := &schemacache.Cache{Dir: filepath.Join(config.Workspace, "schemas")}
	return &Engine{config: config, scratch: dir, memory: memory, diskCache: diskcache.New(filepath.Join(config.Workspace, "cache"), dir.Path),
		sources: map[string]openedFile{}}, nil
}

// Close removes the engine's scratch files.
func (e *Engine) Close() error { return e.scratch.Close() }

// Problem is why a node cannot run.
type Problem struct {
	Node string
	Err  error
}

func (p *Problem) Error() string { return p.Node + ": " + p.Err.Error() }
func (p *Problem) Unwrap() error { return p.Err }

// ExpectWork tells the process that an operation will soon follow, so that the embedded engine starts meanwhile.
func ExpectWork() { duckdb.StartAhead() }

package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/warehouse"
	"mescla/engine/warehouse/duckdb"
	"mescla/engine/warehouse/schemacache"
)

// A session holds what one operation has open.
type session struct {
	*Engine
	now        time.Time
	desktop    *duckdb.Session
	warehouses map[string]openConnection // by the connection's name in lower case
	files      map[string]openedFile
	// versions hold, for each path of an Input Data, the version that it was opened in.
	versions map[string]string
	// trust says how far remembered schemas are believed. With schemacache.Fresh, files too are typed again.
	trust schemacache.Policy
	// nonInteractive says that the designer may have begun the operation by itself, so it opens no browser.
	nonInteractive bool
	// previewing says that the rows are shown and not written, so a space's filters apply to a DLO transform.
	previewing bool
	// offlineNodes are the nodes for whose sake no remote warehouse is asked.
	offlineNodes map[string]bool
	// values are what the parameters come to, once they are needed.
	values *parameter.Values
	// warnOnParameterMismatch says that a value which does not fit its context in a formula is a warning, and no problem.
	warnOnParameterMismatch, announced bool
	// shownRows is how many rows of each action an outcome gets.
	shownRows int
	// testRun is set in a local test, where no connection is real.
	testRun *testRun
	// disableColumnPruning says that a query has needed a column which nothing seemed to read.
	disableColumnPruning bool
	// cleanups undo what the session staged.
	cleanups []func()
	// observer is nil unless the operation is an observed run.
	observer RunObserver
}

type openConnection struct {
	warehouse.Warehouse
	connection Connection
}

func (o openConnection) getLocation() relation.Location {
	return relation.Location{Connection: o.connection.Name, Flavor: o.Flavor()}
}

// withSession runs an operation in a session of its own.
func (e *Engine) withSession(operation func(*session) error) (err error) {
	s := &session{
		Engine: e, now: time.Now(), desktop: duckdb.NewSession(e.scratch.Path, e.config.Notify),
		warehouses: map[string]openConnection{}, files: map[string]openedFile{}, versions: map[string]string{},
	}
	defer func() { err = errors.Join(err, s.close()) }()
	return operation(s)
}

// close lets go of the database files first, since unstaging may be slow.
func (s *session) close() error {
	err := s.desktop.Close()
	s.cleanUp()
	for _, w := range s.warehouses {
		if far, is := w.Warehouse.(*schemacache.Warehouse); is {
			far.Close()
		}
	}
	return err
}

func (s *session) cleanUp() {
	for _, cleanup := range s.cleanups {
		cleanup()
	}
	s.cleanups = nil
}

// open returns a connection's warehouse, for reading unless it has been opened for more.
func (s *session) open(ctx context.Context, name string) (openConnection, error) {
	if known, is := s.warehouses[strings.ToLower(name)]; is {
		return known, nil
	}
	if s.testRun != nil {
		return s.testRun.openScratch(ctx, name)
	}
	connection, err := s.Connection(name)
	if err != nil {
		return openConnection{}, err
	}
	if far, is := s.Databricks(connection); is {
		if s.nonInteractive {
			far.OpenBrowser = nil
		}
		s.warehouses[strings.ToLower(name)] = openConnection{schemacache.New(far, s.memory, s.trust), connection}
	} else if _, isFile := connection.File(); isFile {
		err = s.attach(ctx, []Connection{connection}, nil)
	} else {
		err = fmt.Errorf("the URL of the connection %s cannot be read. Edit the connection.", connection.Name)
	}
	return s.warehouses[strings.ToLower(name)], err
}

// openFor returns the warehouse that a node's questions go to.
func (s *session) openFor(ctx context.Context, node *flow.Node, location relation.Location) (warehouse.Warehouse, error) {
	w, err := s.open(ctx, location.Connection)
	if s.testRun != nil && !s.testRun.inInternalFlow {
		return fixtureView{openConnection: w, testRun: s.testRun, node: node}, err
	}
	if far, is := w.Warehouse.(*schemacache.Warehouse); is && s.offlineNodes[node.Name] {
		return far.Offline(), nil
	}
	return w, err
}

func (s *session) attach(ctx context.Context, connections []Connection, written map[string]bool) error {
	files := make([]duckdb.File, len(connections))
	for i, connection := range connections {
		path, _ := connection.File()
		files[i] = duckdb.File{Connection: connection.Name, Path: path, Writes: written[connection.Name]}
	}
	databases, err := s.desktop.Attach(ctx, files...)
	for i, database := range databases {
		s.warehouses[strings.ToLower(connections[i].Name)] = openConnection{database, connections[i]}
	}
	return err
}

// reopen lets go of the session's database files and takes them all again, the named ones for writing.
// From then on no other process changes them.
func (s *session) reopen(ctx context.Context, written map[string]bool) error {
	var connections []Connection
	writes := false
	for _, w := range s.warehouses {
		if _, isFile := w.connection.File(); isFile {
			connections, writes = append(connections, w.connection), writes || written[w.connection.Name]
		}
	}
	if !writes {
		return nil
	}
	if err := s.desktop.Release(ctx); err != nil {
		return err
	}
	return s.attach(ctx, connections, written)
}

// An executor runs Mescla's own SQL in one location.
type executor interface {
	Select(ctx context.Context, sql string, columns schema.Columns, sink schema.Sink) error
	Exec(ctx context.Context, sql string) error
}

// at returns the executor of a location that the compiler has opened.
func (s *session) at(location relation.Location) executor {
	if !location.InDB() {
		return s.desktop
	}
	return s.getConnection(location).Warehouse
}

func (s *session) getConnection(location relation.Location) openConnection {
	return s.warehouses[strings.ToLower(location.Connection)]
}

// remote returns the warehouse of a remote location that the compiler has opened.
func (s *session) remote(location relation.Location) *schemacache.Warehouse {
	return s.at(location).(*schemacache.Warehouse)
}

func (s *session) rows(ctx context.Context, location relation.Location, sql string, columns schema.Columns) ([][]schema.Value, error) {
	var result schema.Rows
	err := s.at(location).Select(ctx, sql, columns, &result)
	return result.Values, err
}

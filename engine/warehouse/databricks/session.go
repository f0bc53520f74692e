package databricks

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	dbsql "github.com/databricks/databricks-sql-go"
	"github.com/databricks/databricks-sql-go/logger"

	"mescla/engine/schema"
)

// pageRows bounds how much of a result is in memory.
const pageRows = 20_000

// The driver logs a failed statement whole, data included.
func init() { _ = logger.SetLogLevel("disabled") }

// Session is one session in the warehouse, in UTC and ANSI mode. Its statements take turns.
// After a cancel or a lost connection it ends, which stops its statement, and the next statement starts a new one:
// keep nothing in temporary views or settings.
type Session struct {
	address   Address
	transport *transport

	lock     sync.Mutex
	pool     *sql.DB
	conn     *sql.Conn // pinned, because a pool would rerun a statement on a new session
	closed   bool
	defaults schema.TableName
}

func newSession(address Address, carrier *transport) *Session {
	return &Session{address: address, transport: carrier, defaults: schema.TableName{Catalog: address.Catalog, Schema: address.Schema}}
}

// Address returns the connection's address, with what a profile or the variables gave filled in.
func (s *Session) Address() Address { return s.address }

// Close ends the session.
func (s *Session) Close() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	defer s.transport.network.CloseIdleConnections()
	s.closed = true
	return s.disconnect()
}

func (s *Session) connect(ctx context.Context) error {
	if s.closed {
		return errors.New("the Databricks session is closed")
	}
	if s.conn != nil {
		return nil
	}
	origin, path := s.address.origin(), s.address.Path
	port, _ := strconv.Atoi(cmp.Or(origin.Port(), "443"))
	if s.address.WorkspaceID != "" {
		path += "?o=" + s.address.WorkspaceID
	}
	connector, err := dbsql.NewConnector(
		dbsql.WithServerHostname(strings.TrimSuffix(origin.String(), ":"+origin.Port())), dbsql.WithPort(port), dbsql.WithHTTPPath(path),
		dbsql.WithInitialNamespace(s.address.Catalog, s.address.Schema),
		dbsql.WithSessionParams(map[string]string{"timezone": "UTC", "ansi_mode": "true"}),
		dbsql.WithTransport(s.transport), dbsql.WithRetries(-1, firstDelay, maxPause),
		dbsql.WithMaxRows(pageRows), dbsql.WithMaxDownloadThreads(4), dbsql.WithUserAgentEntry("Mescla"),
	)
	if err != nil {
		return err
	}
	pool := sql.OpenDB(connector)
	conn, err := pool.Conn(ctx)
	if err != nil {
		_ = pool.Close()
		return cmp.Or(ctx.Err(), explain(err))
	}
	s.pool, s.conn = pool, conn
	return nil
}

// disconnect returns nil only if the warehouse no longer has the session.
func (s *Session) disconnect() error {
	if s.conn == nil {
		return nil
	}
	_ = s.conn.Close() // only hands it back to the pool
	err := s.pool.Close()
	s.pool, s.conn = nil, nil
	if err == nil || errors.Is(explain(err), errSessionLost) {
		return nil
	}
	return explain(err)
}

// Exec runs a statement once and drops its result. If the connection fails, the statement may have run;
// Write finds out.
func (s *Session) Exec(ctx context.Context, statement string) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.settled(s.run(ctx, statement, func(*sql.Rows) error { return nil }))
}

// read runs a statement that changes nothing, on a new session if the warehouse has ended the last.
func (s *Session) read(ctx context.Context, statement string, consume func(*sql.Rows) error) error {
	began := false
	err := s.settled(s.run(readsOnly(ctx), statement, func(rows *sql.Rows) error {
		began = true
		return consume(rows)
	}))
	if errors.Is(err, errSessionLost) && !began {
		return s.settled(s.run(readsOnly(ctx), statement, consume))
	}
	return err
}

// settled ends the session if err may have left a statement running. The driver cancels one only while it polls.
func (s *Session) settled(err error) error {
	if isOneOf(err, context.Canceled, context.DeadlineExceeded, ErrUnreachable, ErrSignIn, errSessionLost, errRequestRejected) {
		_ = s.disconnect()
	}
	return err
}

// run sends a statement. The error of consume is returned as it is.
func (s *Session) run(ctx context.Context, statement string, consume func(*sql.Rows) error) error {
	if err := sendable(statement); err != nil {
		return err
	}
	if err := s.connect(ctx); err != nil {
		return err
	}
	rows, err := s.conn.QueryContext(ctx, statement)
	if err != nil {
		return cmp.Or(ctx.Err(), explain(err))
	}
	defer rows.Close()
	err = consume(rows)
	if broken := rows.Err(); broken != nil {
		return cmp.Or(ctx.Err(), explain(broken))
	}
	return err
}

// sendable rejects a statement that the warehouse would change before it reads it.
func sendable(statement string) error {
	switch {
	case strings.Contains(statement, "${"):
		return errors.New(`Databricks replaces ${...} anywhere in a statement. In text write $\{; a column or table with ${ in its name must be renamed`)
	case !utf8.ValidString(statement):
		return errors.New("The statement holds text that is not UTF-8, which Databricks would change. Check the source's encoding")
	}
	return nil
}

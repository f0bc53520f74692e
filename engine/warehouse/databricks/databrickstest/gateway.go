package databrickstest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/apache/thrift/lib/go/thrift"
)

const warehousePath = "/sql/1.0/warehouses/test"

// Gateway makes a Spark Thrift server look like a Databricks workspace, on a loopback port of its own.
type Gateway struct {
	// Token is a personal access token that the gateway accepts.
	Token string
	// ClientID and ClientSecret are those of a service principal that it accepts.
	ClientID, ClientSecret string

	server *httptest.Server
	dir    string // holds Volumes/

	sparkLock sync.Mutex // no call takes long, since Spark runs each statement in the background
	socket    net.Conn
	spark     *codec

	lock       sync.Mutex
	sessions   map[string]session
	operations map[string]operation
	statements []string
	faults     []Fault
	grants     map[string]grant
}

// NewGateway starts a gateway in front of the Spark at host:port. It keeps Volumes in directory, which Spark must be able to read.
func NewGateway(spark, dir string) (*Gateway, error) {
	socket, err := net.Dial("tcp", spark)
	if err != nil {
		return nil, fmt.Errorf("no Spark listens at %s: %w", spark, err)
	}
	g := &Gateway{
		Token: "dapi" + rand.Text(), ClientID: "test-principal", ClientSecret: "dose" + rand.Text(),
		dir: dir, socket: socket, spark: newCodec(thrift.NewStreamTransportRW(socket)),
		sessions: map[string]session{}, operations: map[string]operation{},
	}
	g.grants = map[string]grant{g.Token: {kind: personalToken}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST "+warehousePath, g.signedIn(g.serveThrift))
	routes.HandleFunc("/api/2.0/fs/files/Volumes/{path...}", g.signedIn(g.inVolume(serveFile)))
	routes.HandleFunc("/api/2.0/fs/directories/Volumes/{path...}", g.signedIn(g.inVolume(serveDirectory)))
	routes.HandleFunc("GET /oidc/v1/authorize", g.serveAuthorize)
	routes.HandleFunc("POST /oidc/v1/token", g.serveToken)
	g.server = httptest.NewServer(routes)
	return g, nil
}

// Host returns the gateway's host:port.
func (g *Gateway) Host() string { return g.server.Listener.Addr().String() }

// Close stops the gateway, and ends the sessions that its clients left open.
func (g *Gateway) Close() {
	g.server.CloseClientConnections()
	g.server.Close()
	for _, left := range g.sessions {
		_, _ = g.call("CloseSession", structOf(fields{1: left.handle}))
	}
	_ = g.socket.Close()
}

// Statements returns every statement that clients have sent, resent ones included.
func (g *Gateway) Statements() []string {
	g.lock.Lock()
	defer g.lock.Unlock()
	return slices.Clone(g.statements)
}

// Count returns how many of the statements hold text.
func (g *Gateway) Count(text string) int {
	return len(slices.DeleteFunc(g.Statements(), func(statement string) bool { return !strings.Contains(statement, text) }))
}

func (g *Gateway) signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case g.consumeFault(ExpiredToken, ""):
			refuse(w, http.StatusForbidden, "403", "Token is expired")
		case !g.accepts(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")):
			refuse(w, http.StatusUnauthorized, "401", "Credential was not sent or was of an unsupported type for this API.")
		default:
			next(w, r)
		}
	}
}

func refuse(w http.ResponseWriter, status int, code, text string) {
	reply(w, status, struct {
		Code    string `json:"error_code"`
		Message string `json:"message"`
	}{code, text})
}

func reply[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

package databricks

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/databricks/databricks-sql-go/logger"
)

func served(t *testing.T, handler http.HandlerFunc) Connection {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Connection{Address: Address{Host: server.Listener.Addr().String(), Path: "/p"}, Secret: hidden}
}

func TestAnswersGetTheirOwnMessages(t *testing.T) {
	for _, c := range []struct {
		status int
		reason string
		kind   error
	}{
		{http.StatusUnauthorized, "Bad " + hidden, ErrSignIn},
		{http.StatusForbidden, "Invalid access token", ErrSignIn},
		{http.StatusForbidden, "You do not have permission to use the SQL warehouse", ErrPermission},
		{http.StatusNotFound, "No such warehouse", errNotFound},
		{http.StatusBadGateway, "Upstream is down", ErrUnreachable},
	} {
		_, err := served(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprintf(w, `{"message": %q}`, c.reason)
		}).Open(t.Context())
		wantRefusal(t, err, strings.ReplaceAll(c.reason, hidden, mask))
		equal(t, errors.Is(err, c.kind) && strings.HasPrefix(err.Error(), c.kind.Error()), true)
	}
}

func TestWaitForAStartingWarehouseCanBeCancelled(t *testing.T) {
	connection := served(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "50")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	ctx, cancel := context.WithCancel(t.Context())
	connection.OnStarting = cancel
	start := time.Now()
	_, err := connection.Open(ctx)
	equal(t, errors.Is(err, context.Canceled) && time.Since(start) < 20*time.Second, true)
}

func TestRedirectIsNotFollowed(t *testing.T) {
	var arrived atomic.Int32
	elsewhere := served(t, func(http.ResponseWriter, *http.Request) { arrived.Add(1) })
	connection := served(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.Address.origin().String(), http.StatusTemporaryRedirect)
	})
	for _, auth := range []Auth{AuthToken, AuthServicePrincipal} {
		connection.Address.Auth, connection.Address.ClientID = auth, "app"
		_, err := connection.Open(t.Context())
		wantRefusal(t, err, ErrSignIn.Error())
	}
	equal(t, arrived.Load(), 0)
}

func TestTelemetryStaysInTheProcess(t *testing.T) {
	carrier := newTransport(Address{Host: "ws.example"}, tokenCredentials(hidden), nil)
	carrier.network.DialContext = func(context.Context, string, string) (net.Conn, error) {
		t.Error("a request left the process")
		return nil, errors.ErrUnsupported
	}
	for _, target := range []string{"https://ws.example/api/2.0/connector-service/feature-flags/GOLANG/1.14.0", "https://ws.example/telemetry-ext"} {
		response, err := carrier.RoundTrip(httptest.NewRequest(http.MethodGet, target, nil))
		equal(t, err, nil)
		equal(t, response.StatusCode, http.StatusOK)
		_ = response.Body.Close()
	}
	equal(t, logger.Logger.GetLevel().String(), "disabled")
}

func TestDownloadIsRetriedAndCarriesNoToken(t *testing.T) {
	var calls atomic.Int32
	storage := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if equal(t, r.Header.Get("Authorization"), ""); calls.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer storage.Close()
	carrier := newTransport(Address{Host: "ws.example"}, tokenCredentials(hidden), nil)
	carrier.network = storage.Client().Transport.(*http.Transport)
	response, err := (&http.Client{Transport: carrier}).Get(storage.URL)
	equal(t, err, nil)
	defer response.Body.Close()
	equal(t, []int{response.StatusCode, int(calls.Load())}, []int{http.StatusOK, 2})
}

func TestClosedPortIsNotReached(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	checks := Connection{Address: Address{Host: server.Listener.Addr().String(), Path: "/p"}, Secret: hidden}.Test(t.Context())
	equal(t, errors.Is(checks[0].Err, ErrUnreachable) && errors.Is(checks[1].Err, ErrNotChecked), true)
}

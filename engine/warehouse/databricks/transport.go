package databricks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"mescla/engine/lazy"

	"github.com/apache/thrift/lib/go/thrift"
)

const (
	firstDelay, maxPause = 200 * time.Millisecond, 10 * time.Second

	networkRetries = 3
	busyTimeout    = 2 * time.Minute
	startTimeout   = 12 * time.Minute
	closeTimeout   = 15 * time.Second
)

// transport carries every request of a session. It signs requests to the workspace and no others,
// and it decides what is sent again: the driver's own retries would repeat a write.
type transport struct {
	address     Address
	credentials *credentials
	onStarting  func()
	network     *http.Transport
}

func newTransport(address Address, signIn *credentials, onStarting func()) *transport {
	return &transport{address, signIn, onStarting, http.DefaultTransport.(*http.Transport).Clone()}
}

type readsOnlyKey struct{}

// readsOnly marks a statement that may be sent twice.
func readsOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, readsOnlyKey{}, true)
}

// RoundTrip implements http.RoundTripper. Every answer of the workspace but a success becomes an error.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		defer request.Body.Close() // each attempt reads a body of its own
	}
	origin, path := t.address.origin(), request.URL.Path
	switch {
	case strings.HasPrefix(path, "/api/2.0/connector-service/feature-flags/") || strings.HasPrefix(path, "/telemetry"):
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"flags": []}`)), Request: request}, nil
	case request.URL.Scheme == origin.Scheme && normalHost(request.URL.Host) == origin.Host:
		return t.persist(request)
	case request.URL.Scheme == "https" && request.Method == http.MethodGet:
		return t.download(request)
	}
	return nil, problem(ErrUnreachable, "a request was meant for %s, which is not the workspace", request.URL.Host)
}

// download fetches a part of a large result from cloud storage, whose link is its own credential.
func (t *transport) download(request *http.Request) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		response, err := t.network.RoundTrip(request)
		passing := err != nil || response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError
		if !passing || attempt == networkRetries || sleep(request.Context(), backOff(attempt)) != nil {
			return response, err
		}
		if err == nil {
			_ = response.Body.Close()
		}
	}
}

func (t *transport) persist(request *http.Request) (*http.Response, error) {
	ctx, method, start := request.Context(), thriftMethod(request), time.Now()
	if strings.HasPrefix(method, "Close") || method == "CancelOperation" { // the driver gives these no deadline
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		time.AfterFunc(closeTimeout, cancel)
	}
	repeatable := method != "ExecuteStatement" || ctx.Value(readsOnlyKey{}) != nil
	for attempt := 0; ; attempt++ {
		response, err := t.send(request.Clone(ctx))
		if err == nil && response.StatusCode < http.StatusMultipleChoices {
			return response, nil
		}
		status, pause := 0, backOff(attempt)
		if err == nil {
			status, err = response.StatusCode, t.refused(response)
			seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
			pause = max(pause, min(time.Duration(seconds)*time.Second, time.Minute))
		}
		again := repeatable && errors.Is(err, ErrUnreachable) && attempt < networkRetries
		switch {
		case status == http.StatusServiceUnavailable && method == "OpenSession":
			err = problem(ErrStarting, "it did not answer in %s. Look at it in the workspace, and try again", startTimeout)
			if again = time.Since(start) < startTimeout; t.onStarting != nil {
				t.onStarting()
			}
		case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && repeatable:
			again = time.Since(start) < busyTimeout
		}
		if !again || sleep(ctx, pause) != nil {
			return nil, err
		}
	}
}

func (t *transport) send(request *http.Request) (*http.Response, error) {
	token, err := t.credentials.bearer(request.Context())
	if err != nil {
		return nil, plainError{err}
	}
	request.Header.Set("Authorization", "Bearer "+token)
	if t.address.WorkspaceID != "" {
		request.Header.Set("X-Databricks-Org-Id", t.address.WorkspaceID)
	}
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, plainError{err}
		}
	}
	response, err := t.network.RoundTrip(request)
	if err != nil {
		return nil, unreachable(err)
	}
	return response, nil
}

var aboutToken = lazy.Regexp(`(?i)\btoken\b|credential`)

// refused explains an answer that is no success, and closes it.
func (t *transport) refused(response *http.Response) error {
	defer response.Body.Close()
	var body struct{ Message string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&body) // the status is enough without it
	reason := cmp.Or(body.Message, response.Header.Get("X-Databricks-Reason-Phrase"), response.Header.Get("X-Thriftserver-Error-Message"), response.Status)
	reason = strings.ReplaceAll(reason, strings.TrimPrefix(response.Request.Header.Get("Authorization"), "Bearer "), mask)
	reason = strings.TrimRight(reason, ". ")
	switch status := response.StatusCode; {
	case lostSession().MatchString(reason):
		return problem(errSessionLost, "try again")
	case status == http.StatusUnauthorized, status == http.StatusForbidden && aboutToken().MatchString(reason), status < http.StatusBadRequest:
		return problem(ErrSignIn, "the token has expired or is not valid (%s). %s", reason, t.credentials.remedy)
	case status == http.StatusForbidden:
		return problem(ErrPermission, "%s. Ask the object's owner to grant it", reason)
	case status == http.StatusNotFound:
		return problem(errNotFound, "%s. Check the connection's HTTP path and Volume", reason)
	case status == http.StatusTooManyRequests:
		return problem(errRequestRejected, "%s. Try again later", reason)
	case status >= http.StatusInternalServerError:
		return problem(ErrUnreachable, "%s. Try again later", reason)
	}
	return plainError{errors.New("Databricks refused the request: " + reason)}
}

// thriftMethod returns the name of the call that a request makes, or nothing for the Files API.
func thriftMethod(request *http.Request) string {
	if request.Method != http.MethodPost {
		return ""
	}
	method := ""
	if body, err := request.GetBody(); err == nil {
		method, _, _, _ = thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportR(body), nil).ReadMessageBegin(request.Context())
	}
	return cmp.Or(method, "ExecuteStatement") // what cannot be read is never repeated
}

func backOff(attempt int) time.Duration { return min(firstDelay<<min(attempt, 10), maxPause) }

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

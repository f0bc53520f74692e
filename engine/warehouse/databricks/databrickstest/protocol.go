package databrickstest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
)

// Numbers from TCLIService, and from Databricks' additions to it (fields from 1281 on).
const (
	hiveProtocolV10       = 9
	directResultsProtocol = 0xA501 // the first of Databricks' own, which has neither Arrow nor cloud fetch

	statusSuccess, statusError = 0, 3

	stateInitialized, stateRunning, stateError, statePending = 0, 1, 5, 7

	directResultsField, displayMessageField, namespaceField = 1281, 1281, 1284
)

// holdTime is how long a reply waits for its statement to end, which spares the driver's poll of one second.
const holdTime = time.Minute

const sleeper = "SELECT reflect('java.lang.Thread', 'sleep', 60000L), raise_error('nobody cancelled the slow statement')"

var errCut = errors.New("the connection is cut")

// httpStatus is an answer that never reaches the Thrift layer.
type httpStatus int

func (s httpStatus) Error() string { return strconv.Itoa(int(s)) }

type session struct {
	handle  value
	catalog string
}

type operation struct {
	handle    value
	statement string
}

// handleID identifies the session or the operation that a handle stands for.
func handleID(handle value) string { return handle.at(1, 1).text }

func (g *Gateway) serveThrift(w http.ResponseWriter, r *http.Request) {
	call, err := newCodec(thrift.NewStreamTransportR(r.Body)).readMessage()
	var response value
	if err == nil {
		response, err = g.translate(r.Context(), call.method, call.body.at(1))
	}
	var status httpStatus
	switch {
	case errors.Is(err, errCut):
		panic(http.ErrAbortHandler)
	case errors.As(err, &status):
		refuse(w, int(status), "TEMPORARILY_UNAVAILABLE", http.StatusText(int(status)))
	case err != nil:
		refuse(w, http.StatusBadGateway, "BAD_GATEWAY", err.Error())
	default:
		w.Header().Set("Content-Type", "application/x-thrift")
		_ = newCodec(thrift.NewStreamTransportW(w)).writeMessage(message{call.method, thrift.REPLY, call.sequence, structOf(fields{0: response})})
	}
}

func (g *Gateway) translate(ctx context.Context, method string, request value) (value, error) {
	switch method {
	case "OpenSession":
		return g.openSession(request)
	case "CloseSession":
		g.lock.Lock()
		delete(g.sessions, handleID(request.at(1)))
		g.lock.Unlock()
	case "ExecuteStatement":
		return g.executeWithFaults(ctx, request)
	case "GetOperationStatus":
		return g.status(request.at(1))
	case "FetchResults":
		return g.fetch(request)
	}
	return g.call(method, request)
}

// call sends one request to Spark. Spark may drop a connection, so a failure replaces it.
// Only OpenSession is sent again, since it runs no statement.
func (g *Gateway) call(method string, request value) (value, error) {
	g.sparkLock.Lock()
	defer g.sparkLock.Unlock()
	answer, err := g.exchange(method, request)
	if err != nil && !errors.Is(err, net.ErrClosed) && g.reconnect() == nil && method == "OpenSession" {
		answer, err = g.exchange(method, request)
	}
	if err != nil {
		return value{}, fmt.Errorf("%s on Spark: %w", method, err)
	} else if answer.kind == thrift.EXCEPTION {
		err = errors.New(answer.body.at(1).text)
	}
	return answer.body.at(0), err
}

func (g *Gateway) exchange(method string, request value) (message, error) {
	if err := g.spark.writeMessage(message{method: method, kind: thrift.CALL, body: structOf(fields{1: request})}); err != nil {
		return message{}, err
	}
	return g.spark.readMessage()
}

func (g *Gateway) reconnect() error {
	socket, err := net.Dial("tcp", g.socket.RemoteAddr().String())
	if err != nil {
		return err
	}
	_ = g.socket.Close()
	g.socket, g.spark = socket, newCodec(thrift.NewStreamTransportRW(socket))
	return nil
}

var sparkSettings = map[string]string{"ansi_mode": "spark.sql.ansi.enabled", "timezone": "spark.sql.session.timeZone"}

func (g *Gateway) openSession(request value) (value, error) {
	if g.consumeFault(Starting, "") {
		return value{}, httpStatus(http.StatusServiceUnavailable)
	}
	settings := value{kind: thrift.MAP, key: thrift.STRING, item: thrift.STRING}
	// Spark holds a status call until the statement ends, by default for 5 s, and other calls wait behind it.
	settings.items = []value{stringOf("set:hiveconf:hive.server2.long.polling.timeout"), stringOf("50ms")}
	for pair := range slices.Chunk(request.at(4).items, 2) {
		name, known := sparkSettings[strings.ToLower(pair[0].text)]
		if !known {
			return failure("[CONFIG_NOT_AVAILABLE] Configuration " + pair[0].text + " is not available."), nil
		}
		settings.items = append(settings.items, stringOf("set:hiveconf:"+name), pair[1])
	}
	if schema := request.at(namespaceField, 2); schema.text != "" {
		settings.items = append(settings.items, stringOf("use:database"), schema)
	}
	catalog := request.at(namespaceField, 1).text
	if catalog == "" {
		catalog = Catalog
	}
	response, err := g.call("OpenSession", structOf(fields{1: int32Of(hiveProtocolV10), 4: settings}))
	if err != nil || response.at(1, 1).number != statusSuccess {
		return response, err
	}
	response.fields[2] = int32Of(directResultsProtocol)
	g.lock.Lock()
	defer g.lock.Unlock()
	g.sessions[handleID(response.at(3))] = session{response.at(3), catalog}
	return response, nil
}

// failure is a response to any call that holds only an error. Field 2 is required of some.
func failure(text string) value {
	return structOf(fields{1: structOf(fields{1: int32Of(statusError), 5: stringOf(text)}), 2: int32Of(0)})
}

// failedStatement is the response to a statement that ended in an error.
func failedStatement(text string) value {
	success := structOf(fields{1: int32Of(statusSuccess)})
	status := structOf(fields{1: success, 2: int32Of(stateError), displayMessageField: stringOf(text)})
	return structOf(fields{1: success, directResultsField: structOf(fields{1: status})})
}

func (g *Gateway) executeWithFaults(ctx context.Context, request value) (value, error) {
	statement := request.at(2).text
	g.lock.Lock()
	g.statements = append(g.statements, statement)
	g.lock.Unlock()
	switch {
	case g.consumeFault(CutBefore, statement):
		return value{}, errCut
	case g.consumeFault(TooManyRequests, statement):
		return value{}, httpStatus(http.StatusTooManyRequests)
	case g.consumeFault(Unavailable, statement):
		return value{}, httpStatus(http.StatusServiceUnavailable)
	case g.consumeFault(Denied, statement):
		return failedStatement("[INSUFFICIENT_PERMISSIONS] Insufficient privileges:\nUser does not have MODIFY on the table. SQLSTATE: 42501"), nil
	case g.consumeFault(Conflict, statement):
		return failedStatement("[DELTA_CONCURRENT_APPEND] ConcurrentAppendException: Files were added by a concurrent update. SQLSTATE: 2D521"), nil
	case g.consumeFault(UnknownSetting, statement):
		return failedStatement("[CONFIG_NOT_AVAILABLE] The configuration is not available. SQLSTATE: 42K0I"), nil
	case g.consumeFault(Slow, statement):
		return g.execute(ctx, request.at(1), sleeper, 0)
	case g.consumeFault(Polled, statement):
		return g.execute(ctx, request.at(1), statement, 0)
	case g.consumeFault(LostSession, statement):
		_, _ = g.call("CloseSession", structOf(fields{1: request.at(1)}))
	}
	response, err := g.execute(ctx, request.at(1), statement, holdTime)
	switch {
	case g.consumeFault(CutAfter, statement):
		return value{}, errCut
	case g.consumeFault(UnavailableAfter, statement):
		return value{}, httpStatus(http.StatusServiceUnavailable)
	}
	return response, err
}

// execute starts a statement, and waits at most hold for its end. A client that hangs up leaves it running.
func (g *Gateway) execute(ctx context.Context, sessionHandle value, statement string, hold time.Duration) (value, error) {
	g.lock.Lock()
	catalog := g.sessions[handleID(sessionHandle)].catalog
	g.lock.Unlock()
	response, err := g.call("ExecuteStatement", structOf(fields{1: sessionHandle, 2: stringOf(g.forSpark(statement, catalog)), 4: boolOf(true)}))
	if err != nil || response.at(1, 1).number != statusSuccess {
		return response, err
	}
	handle := response.at(2)
	g.lock.Lock()
	g.operations[handleID(handle)] = operation{handle, statement}
	g.lock.Unlock()
	for start := time.Now(); time.Since(start) < hold && ctx.Err() == nil; {
		status, err := g.status(handle)
		if err != nil {
			return value{}, err
		}
		if !isRunning(status) {
			response.fields[directResultsField] = structOf(fields{1: status})
			break
		}
	}
	return response, nil
}

func isRunning(status value) bool {
	state := status.at(2).number
	return status.at(1, 1).number == statusSuccess && (state == stateInitialized || state == stateRunning || state == statePending)
}

var javaNoise = regexp.MustCompile(`(?s)^.*?Error running query: (?:\[[A-Z_.]+\] )?(?:[\w.$]+(?:Exception|Error): )?|\n\tat .*$`)

// status adds the display message that the driver reads.
func (g *Gateway) status(handle value) (value, error) {
	status, err := g.call("GetOperationStatus", structOf(fields{1: handle}))
	// Spark marks a statement as failed a moment before it records why.
	for start := time.Now(); err == nil && status.at(2).number == stateError && status.at(5).text == "" && time.Since(start) < holdTime; {
		status, err = g.call("GetOperationStatus", structOf(fields{1: handle}))
	}
	if text := status.at(5).text; text != "" {
		status.fields[displayMessageField] = stringOf(strings.ReplaceAll(javaNoise.ReplaceAllString(text, ""), sparkCatalog, Catalog))
	}
	return status, err
}

// Running asks Spark how many of this gateway's statements it is running.
func (g *Gateway) Running() int {
	g.lock.Lock()
	operations := maps.Clone(g.operations)
	g.lock.Unlock()
	running := 0
	for _, started := range operations {
		if status, err := g.status(started.handle); err == nil && isRunning(status) {
			running++
		}
	}
	return running
}

// fetch says that more may follow a full page, which Spark never does.
func (g *Gateway) fetch(request value) (value, error) {
	response, err := g.call("FetchResults", request)
	if err != nil || response.at(1, 1).number != statusSuccess {
		return response, err
	}
	g.lock.Lock()
	statement := g.operations[handleID(request.at(1))].statement
	g.lock.Unlock()
	page := response.at(3)
	switch later := page.at(1).number > 0; {
	case later && g.consumeFault(CutPage, statement):
		return value{}, errCut
	case later && g.consumeFault(FailedPage, statement):
		return structOf(fields{1: failure("the result page is gone").at(1)}), nil
	}
	response.fields[2] = boolOf(rowCount(page) >= request.at(3).number)
	return response, nil
}

func rowCount(page value) int64 {
	for _, column := range page.at(3).items {
		for _, typed := range column.fields {
			return int64(len(typed.at(1).items))
		}
	}
	return 0
}

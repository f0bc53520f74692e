package databricks

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mescla/engine/lazy"

	driverErrors "github.com/databricks/databricks-sql-go/errors"
)

// What can go wrong, for errors.Is. Each is the opening of a longer message.
var (
	ErrUnreachable    = errors.New("The connection to Databricks failed")
	ErrStarting       = errors.New("The warehouse is still starting")
	ErrSignIn         = errors.New("Databricks did not sign you in")
	ErrPermission     = errors.New("You lack a permission in Databricks")
	ErrNotApplied     = errors.New("The write was not applied")
	ErrOutcomeUnknown = errors.New("It is unknown whether the write was applied")
)

var (
	errSessionLost = errors.New("The warehouse has ended the session")
	errNotFound    = errors.New("Databricks did not find it")
	// errRequestRejected marks a request that the workspace certainly did not act on.
	errRequestRejected = errors.New("Databricks is turning requests away")
)

// plainError is a finished message. The type lets it be found again under the driver's wrapping.
type plainError struct{ error }

func (e plainError) Unwrap() error { return e.error }

func problem(kind error, format string, arguments ...any) error {
	return plainError{fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, arguments...))}
}

// unreachable leaves out the request's URL, which for a download is itself a credential.
func unreachable(cause error) error {
	var request *url.Error
	if errors.As(cause, &request) {
		cause = request.Err
	}
	return problem(ErrUnreachable, "%v. Check the host name and the network, and try again", cause)
}

// StatementError is the warehouse's own rejection of a statement.
type StatementError struct {
	// Class is Databricks' error condition, such as DIVIDE_BY_ZERO, or empty.
	Class    string
	SQLState string
	// Message has neither a stack trace, nor a plan, nor the statement's text.
	Message string
}

func (e *StatementError) Error() string {
	if e.Is(ErrPermission) {
		return fmt.Sprintf("%v: %s Ask the object's owner to grant it", ErrPermission, e.Message)
	}
	return e.Message
}

// Is makes a missing privilege an ErrPermission.
func (e *StatementError) Is(target error) bool {
	return target == ErrPermission && (e.SQLState == "42501" || e.is("INSUFFICIENT_PERMISSIONS", "PERMISSION_DENIED", "UNAUTHORIZED_ACCESS"))
}

func (e *StatementError) is(classes ...string) bool {
	class, _, _ := strings.Cut(e.Class, ".")
	return slices.Contains(classes, class)
}

var (
	driverWrapping  = lazy.Regexp(`^(?:(?:databricks|\w+ error|failed to execute query|error connecting: [^:]*|unexpected operation state ERROR_STATE|Error running query|(?:\w+\.)+\w+(?:Exception|Error)):\s*)+`)
	operationState  = lazy.Regexp(`^(?:[\w ]+: )*?unexpected operation state `)
	repeatedClass   = lazy.Regexp(`^\[[A-Z0-9_.]+\] (?:\w+\.)+\w+: (\[)`)
	errorClass      = lazy.Regexp(`^(?:\[([A-Z_][A-Z0-9_.]+)\]|([A-Z][A-Z_]+):)`)
	errorState      = lazy.Regexp(`\s*SQLSTATE: (\w{5})`)
	errorAppendix   = lazy.Regexp(`\n\s*(?:== SQL|at \w+\.)|;\n`)
	signedQuery     = lazy.Regexp(`(https://[^\s?"]+)\?[^\s"]+`)
	oldConflict     = lazy.Regexp(`^ERROR_STATE: (?:\w+\.)*(?:Concurrent(?:Append|DeleteRead|DeleteDelete|Write|Transaction))Exception\b`)
	undecodableTime = lazy.Regexp(`^column row scanner failed to parse date/time: databricks: unable to parse \w+ value '([^']*)' from column (.*): parsing time `)
	// lostSession does not look past a quote, where a value or a name may start.
	lostSession = lazy.Regexp("^[^'\"`\n]*Invalid SessionHandle|^thrift: invalid handle|^Session does not exist")
)

// explain turns the driver's error into one of this package's.
func explain(err error) error {
	var plain plainError
	if errors.As(err, &plain) {
		return plain
	}
	text := strings.TrimSpace(repeatedClass().ReplaceAllString(driverWrapping().ReplaceAllString(err.Error(), ""), "$1"))
	class := errorClass().FindStringSubmatch(text)
	// The driver reports an operation's state only from a live session.
	state := operationState().FindString(err.Error())
	switch value := undecodableTime().FindStringSubmatch(text); {
	case value != nil:
		return plainError{fmt.Errorf("column %q holds %s, and the Databricks driver reads only years of four digits. Cast the column to STRING", value[2], value[1])}
	case class == nil && state == "" && lostSession().MatchString(text):
		return problem(errSessionLost, "it was idle too long, or the warehouse was restarted. Try again")
	case class == nil && (errors.Is(err, driverErrors.RequestError) || !errors.Is(err, driverErrors.ExecutionError)):
		return unreachable(errors.New(signedQuery().ReplaceAllString(text, "$1")))
	}
	refusal := &StatementError{Message: text}
	if class != nil {
		refusal.Class = class[1] + class[2]
	} else if state != "" && oldConflict().MatchString(err.Error()[len(state):]) {
		refusal.Class = conflictClass + "WRITE"
	}
	refusal.readSQLState(err)
	refusal.Message = cmp.Or(strings.TrimSpace(errorAppendix().Split(refusal.Message, 2)[0]), "The warehouse failed the statement and gave no reason. Look it up in Databricks' query history")
	return refusal
}

// readSQLState cuts the SQLSTATE off the message. A quoted value may look like one, so the driver's own field wins.
// Without that, states that disagree leave it unknown.
func (e *StatementError) readSQLState(err error) {
	if execution, is := errors.AsType[driverErrors.DBExecutionError](err); is {
		e.SQLState = execution.SqlState()
	}
	text, isReported := e.Message, e.SQLState != ""
	for _, match := range errorState().FindAllStringSubmatchIndex(text, -1) {
		state := text[match[2]:match[3]]
		if e.SQLState == "" {
			e.SQLState = state
		}
		if state == e.SQLState && len(e.Message) == len(text) {
			e.Message = text[:match[0]]
		} else if state != e.SQLState && !isReported {
			e.Message, e.SQLState = text, unknownSQLState
			return
		}
	}
}

// unknownSQLState is the standard's general error, which does not rule out a commit.
const unknownSQLState = "HY000"

const conflictClass = "DELTA_CONCURRENT_"

// refusal returns the warehouse's rejection inside err, or nil.
func refusal(err error) *StatementError {
	var refused *StatementError
	errors.As(err, &refused)
	return refused
}

func isOneOf(err error, kinds ...error) bool {
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}

func isConflict(err error) bool {
	refused := refusal(err)
	return refused != nil && strings.HasPrefix(refused.Class, conflictClass)
}

func isAbsent(err error) bool {
	refused := refusal(err)
	return refused != nil && refused.is("TABLE_OR_VIEW_NOT_FOUND", "DELTA_TABLE_NOT_FOUND", "SCHEMA_NOT_FOUND")
}

// isFinal reports whether the warehouse rejected a statement for a reason that rules out a commit.
// An unnamed, internal or system error may strike after one.
func isFinal(err error) bool {
	refused := refusal(err)
	if refused == nil || refused.Class == "" || refused.is("INTERNAL_ERROR", "DELTA_POST_COMMIT_HOOK_FAILED") {
		return false
	}
	return !slices.ContainsFunc([]string{"08", "57", "58", "HY", "XX"}, func(family string) bool { return strings.HasPrefix(refused.SQLState, family) })
}

package warehouse

import (
	"errors"
	"strings"
)

// EmbeddedError is a statement's failure in the embedded engine.
type EmbeddedError struct {
	// Message is the engine's own, without its error type or its excerpt of the SQL.
	Message string
}

func (e *EmbeddedError) Error() string { return e.Message }

// HasMessagePrefix reports whether err wraps an EmbeddedError whose message starts with a prefix.
// Only the start is compared, since the rest may quote a user's values and names.
func HasMessagePrefix(err error, prefix string) bool {
	failure, is := errors.AsType[*EmbeddedError](err)
	return is && strings.HasPrefix(failure.Message, prefix)
}

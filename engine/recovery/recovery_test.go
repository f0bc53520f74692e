package recovery_test

import (
	"errors"
	"io"
	"testing"

	"mescla/engine/recovery"
)

func TestWrapReturnsAPanicAsAnError(t *testing.T) {
	if err := recovery.Wrap(func() error { panic("out of range") })(); err == nil || err.Error() != "internal error: out of range." {
		t.Errorf("got %v", err)
	}
	if err := recovery.Wrap(func() error { return io.EOF })(); !errors.Is(err, io.EOF) {
		t.Errorf("got %v, expected the function's own error", err)
	}
}

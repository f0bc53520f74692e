package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"mescla/engine/flow"
)

// interruptible returns a context that Ctrl-C cancels. A second one ends the process at once.
func interruptible() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(time.Second)
		showStatus("")
		warn("Still stopping. Press Ctrl-C again to end at once.")
	})
	return ctx
}

// heeding abandons a wait for a pipe or a terminal, which nothing else can end, when the context is cancelled.
func heeding[T any](ctx context.Context, wait func() (T, error)) (T, error) {
	var result, none T
	ended := make(chan error, 1)
	go func() {
		var err error
		result, err = wait()
		ended <- err
	}()
	select {
	case err := <-ended:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// output is standard output, for more than a pipe holds. It must not be written to after a failure.
func (c call) output() io.Writer { return heedingWriter{c.ctx} }

type heedingWriter struct{ ctx context.Context }

func (w heedingWriter) Write(data []byte) (int, error) {
	return heeding(w.ctx, func() (int, error) { return os.Stdout.Write(data) })
}

// readFlow reads a flow file, which may be a pipe.
func (c call) readFlow(path string) (*flow.Flow, error) {
	return heeding(c.ctx, func() (*flow.Flow, error) { return flow.ReadFile(path) })
}

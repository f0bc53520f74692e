package widgets

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"
)

// Task is background work of which only the latest matters. Use it on Fyne's goroutine.
type Task struct {
	// OnPanic, if set, is called in place of the work's result after a panic. CatchPanic reports the panic in any case.
	OnPanic func(error)

	cancel context.CancelFunc
}

var working sync.WaitGroup

// Start cancels the task's earlier work. After the delay it calls work in the background,
// and then, unless that has been cancelled, the function that work returns on Fyne's goroutine.
func (t *Task) Start(delay time.Duration, work func(context.Context) (show func())) {
	t.Stop()
	ctx, cancel := context.WithCancel(everything)
	t.cancel = cancel
	working.Go(func() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
		var show func()
		err := CatchPanic(func() { show = work(ctx) })
		if ctx.Err() != nil {
			return
		}
		fyne.Do(func() {
			if ctx.Err() != nil {
				return
			}
			if err == nil {
				err = CatchPanic(show)
			}
			if err != nil && t.OnPanic != nil {
				_ = CatchPanic(func() { t.OnPanic(err) })
			}
		})
	})
}

// Stop cancels the task's work.
func (t *Task) Stop() {
	if t.cancel != nil {
		t.cancel()
	}
}

var everything, stopEverything = context.WithCancel(context.Background())

// Finish cancels every task and waits for them. Call it once, when the application has stopped.
func Finish() {
	stopEverything()
	working.Wait()
}

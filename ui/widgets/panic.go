package widgets

import (
	"fmt"
	"runtime/debug"

	"fyne.io/fyne/v2"
)

// Panic is a panic that CatchPanic has recovered.
type Panic struct {
	// Cause is the panic's value, as text.
	Cause string
	Stack []byte
}

// OnPanic is called on Fyne's goroutine with each recovered panic. Set it before any task starts.
var OnPanic = func(recovered Panic) { fyne.LogError(recovered.Cause+"\n"+string(recovered.Stack), nil) }

// CatchPanic calls work. If that panics, it reports the panic to OnPanic and returns it as an error.
func CatchPanic(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			recovered := Panic{Cause: fmt.Sprint(cause), Stack: debug.Stack()}
			fyne.Do(func() { OnPanic(recovered) })
			err = fmt.Errorf("internal error: %s.", recovered.Cause)
		}
	}()
	work()
	return nil
}

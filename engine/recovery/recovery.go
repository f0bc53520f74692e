// Package recovery keeps a panic on one of the engine's own goroutines from ending the process.
package recovery

import "fmt"

// Wrap returns a function that calls work, and returns a panic in it as an error.
func Wrap(work func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %s.", fmt.Sprint(cause))
			}
		}()
		return work()
	}
}

package expression

import "fmt"

// Refusal says, in a sentence, why something cannot be carried over.
type Refusal string

// Refuse ends the work that Catch began.
func Refuse(format string, args ...any) { panic(Refusal(fmt.Sprintf(format, args...))) }

// Catch returns the rejection that ends some work, which is empty if none does.
func Catch(work func()) (refusal Refusal) {
	defer func() {
		cause := recover()
		var refused bool
		if refusal, refused = cause.(Refusal); cause != nil && !refused {
			panic(cause)
		}
	}()
	work()
	return ""
}

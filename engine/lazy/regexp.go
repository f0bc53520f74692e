package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// A Pattern returns its regular expression, which the first call compiles.
type Pattern func() *regexp.Regexp

// Regexp is regexp.MustCompile, put off. A test compiles at once, so that it finds a bad expression that it never uses.
func Regexp(expression string) Pattern {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}

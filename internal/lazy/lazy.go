// Package lazy puts work off until it is needed, so that the command starts sooner.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles a pattern the first time that it is called.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

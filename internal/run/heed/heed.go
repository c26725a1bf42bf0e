// Package heed lets work that takes no context be stopped by one.
package heed

import (
	"context"
	"time"
)

// Do runs work such as reading, parsing or proving, and gives up on it soon after ctx
// ends. The work then runs to its end unseen, so it must write nothing that is shared.
func Do[T any](ctx context.Context, work func() (T, error)) (T, error) {
	// What is nearly done may finish, since its own error says more.
	const grace = 200 * time.Millisecond
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	for ended, late := ctx.Done(), (<-chan time.Time)(nil); ; {
		select {
		case err := <-done:
			return value, err
		case <-ended:
			ended, late = nil, time.After(grace)
		case <-late:
			var none T
			return none, ctx.Err()
		}
	}
}

// Package parallel spreads numbered tasks over threads.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Workers returns how many workers share the given number of tasks. A thread
// count of zero stands for every core.
func Workers(threads, tasks int) int {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	return max(1, min(threads, tasks))
}

// For runs do for tasks 0 to n-1, and starts no further task after an error or
// the end of ctx. Workers are numbered below Workers(threads, n), so that each
// can keep its own scratch space; a task's result must not depend on its worker.
func For(ctx context.Context, threads, n int, do func(worker, task int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for worker := range Workers(threads, n) {
		group.Go(func() error {
			for task := int(next.Add(1)) - 1; task < n; task = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(worker, task); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Each is [For] for tasks that are brief and cannot fail.
func Each(threads, n int, do func(worker, task int)) {
	if Workers(threads, n) == 1 {
		for task := range n {
			do(0, task)
		}
		return
	}
	_ = For(context.Background(), threads, n, func(worker, task int) error {
		do(worker, task)
		return nil
	})
}

// Chunks returns how many chunks of a size it takes to hold n things.
func Chunks(n, size int) int { return (n + size - 1) / size }

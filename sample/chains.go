package sample

import (
	"context"
	"time"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/sample/internal/store"
	"github.com/carom-mc/carom/walk"
)

// memoryBudget is how many bytes of draws stay in memory; the rest go to disk.
const memoryBudget = 128 << 20

// chains moves a run's groups of chains and records their draws.
type chains struct {
	kernel  walk.Kernel
	groups  []walk.Group
	threads int
	// recorded lists, for each stored coordinate, its index in a group's positions.
	recorded []int
	store    *store.Store
	pacing
	// staged holds, for each worker, the positions of a chunk of draws.
	staged [][]float64
	// atRest, if set, is called whenever all chains are equally long.
	atRest func() error
}

// pacing is what a run has learnt about how fast its chains move.
type pacing struct {
	// Spacing is the number of steps from one recorded draw to the next.
	Spacing int
	// Restarts counts how often the record was started afresh.
	Restarts int
	// Suspects are the stored coordinates that have seemed the slowest.
	Suspects []int
}

// newChains starts the given number of groups, numbered from first on.
func newChains(kernel walk.Kernel, coordinates []int, first, groups int, opts Options) *chains {
	c := &chains{
		kernel: kernel, groups: make([]walk.Group, groups), threads: opts.Threads, pacing: pacing{Spacing: 1},
		store:  store.New(groups*kernel.Width(), len(coordinates), memoryBudget),
		staged: make([][]float64, parallel.Workers(opts.Threads, groups)),
	}
	for _, coordinate := range coordinates {
		c.recorded = append(c.recorded, coordinate*kernel.Width())
	}
	for worker := range c.staged {
		c.staged[worker] = make([]float64, store.Chunk*kernel.Coordinates()*kernel.Width())
	}
	parallel.Each(opts.Threads, groups, func(_, i int) { c.groups[i] = kernel.NewGroup(opts.Seed, first+i) })
	return c
}

// respace starts the record afresh at a new spacing.
func (c *chains) respace(spacing int) {
	c.Spacing = spacing
	c.Restarts++
	c.store.Clear()
}

// skip moves every chain without recording it.
func (c *chains) skip(ctx context.Context, steps int) error {
	return parallel.For(ctx, c.threads, len(c.groups), func(_, number int) error {
		return advance(ctx, c.groups[number], steps)
	})
}

func advance(ctx context.Context, group walk.Group, steps int) error {
	if watcher, ok := group.(walk.Watcher); ok {
		watcher.Watch(ctx)
		defer watcher.Watch(context.WithoutCancel(ctx))
	}
	for range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := group.Step(); err != nil {
			return err
		}
	}
	return nil
}

// extend records until every chain has the given length. It goes in rounds, so
// that the chains are about equally long whenever it is stopped. The clock sizes
// the rounds, which has no effect on the draws.
func (c *chains) extend(ctx context.Context, length int, report func(done float64)) error {
	const roundTime = 100 * time.Millisecond
	for round := 1; ; {
		if c.atRest != nil {
			if err := c.atRest(); err != nil {
				return err
			}
		}
		from := c.store.Length()
		if from >= length {
			return nil
		}
		start, to := time.Now(), from+round
		if round >= store.Chunk {
			to -= to % store.Chunk // whole chunks are stored faster
		}
		to = min(to, length)
		err := parallel.For(ctx, c.threads, len(c.groups), func(worker, number int) error {
			return c.record(ctx, number, from, to, c.staged[worker])
		})
		if err != nil {
			return err
		}
		if time.Since(start) < roundTime/2 {
			round *= 4
		}
		report(float64(to) / float64(length))
	}
}

func (c *chains) record(ctx context.Context, number, from, to int, staged []float64) error {
	group, width, stride := c.groups[number], c.kernel.Width(), len(staged)/store.Chunk
	for from < to {
		count := min(store.Chunk-from%store.Chunk, to-from)
		for t := range count {
			if err := advance(ctx, group, c.Spacing); err != nil {
				return err
			}
			if err := drawPositions(ctx, group, staged[t*stride:][:stride]); err != nil {
				return err
			}
		}
		if err := c.store.Put(number*width, width, count, staged, stride, c.recorded); err != nil {
			return err
		}
		from += count
	}
	return nil
}

// Package perfect makes exact draws by coupling from the past.
//
// A bounding chain follows every state of a Glauber chain at once, by keeping
// the values that each variable might have. It is started further and further
// back in time, with the same randomness for the same sweep, until one state is
// left at time zero. That state has exactly the stationary law.
//
// The method is Propp and Wilson's (Random Structures and Algorithms 9, 1996): if the
// random maps F(−1) ∘ … ∘ F(−T) send every state to one, that one is an exact draw. The
// bounding chains follow Huber (Annals of Applied Probability 14, 2004).
package perfect

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// Chain is a bounding chain.
type Chain struct {
	// cost is about the nanoseconds that one sweep takes.
	cost      float64
	newBounds func() bounds
}

// bounds holds the values that each variable might have.
type bounds interface {
	// reset allows every value.
	reset()
	// sweep updates every variable. What it does to any one state within the
	// bounds must depend on rng alone, and not on the bounds.
	sweep(rng random.Quick)
	// state returns the only state within the bounds, or nil.
	state() []int
}

// Coalesces reports whether trial runs come down to one state soon enough.
//
// The trials use streams of their own: to keep only those draws that finish
// early would bias them.
func (c *Chain) Coalesces(ctx context.Context, seed uint64, key int) bool {
	const trials, patience, leastSweeps, mostSweeps = 4, 1e8, 64, 4096
	sweeps := int(max(leastSweeps, min(patience/c.cost, mostSweeps)))
	b := c.newBounds()
	for trial := range trials {
		if fromThePast(ctx, b, sweeps, random.New(seed, key, -1-trial).Uint64()) == nil {
			return false
		}
	}
	return true
}

// Draw returns n independent exact draws. It fails only if ctx ends.
func (c *Chain) Draw(ctx context.Context, n, threads int, seed uint64, key int) ([][]int, error) {
	draws, scratch := make([][]int, n), make([]bounds, parallel.Workers(threads, n))
	err := parallel.For(ctx, threads, n, func(worker, i int) error {
		if scratch[worker] == nil {
			scratch[worker] = c.newBounds()
		}
		draws[i] = fromThePast(ctx, scratch[worker], math.MaxInt, random.New(seed, key, i).Uint64())
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return draws, nil
}

func fromThePast(ctx context.Context, b bounds, maxSweeps int, seed uint64) []int {
	for sweeps := 4; sweeps <= maxSweeps; sweeps *= 2 {
		b.reset()
		for ago := sweeps; ago > 0; ago-- {
			if ctx.Err() != nil {
				return nil
			}
			b.sweep(random.Quick(random.NewSource(seed, ago).Uint64()))
		}
		if state := b.state(); state != nil {
			return state
		}
	}
	return nil
}

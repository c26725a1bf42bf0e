package sampler

import (
	"context"
	"math/rand/v2"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

const chainBatches, warmUpBatches = 32, 8

// chains is a crowd of independent chains at level 1. There are many, so that a
// trap which catches one start in fifty is likely to show.
type chains struct {
	*moves
	states  [][]int
	rngs    []*rand.Rand
	cooling []level
	started bool
}

func newChains(m *moves, seed uint64) *chains {
	const fewest, most, maxStored = 4, 128, 1 << 25
	offsets := factor.Offsets(m.graph.Sizes)
	c := &chains{moves: m}
	for i := range max(fewest, min(maxStored/chainBatches/offsets[len(offsets)-1], most)) {
		c.states, c.rngs = append(c.states, make([]int, len(m.graph.Sizes))), append(c.rngs, random.New(seed, keyChains, i))
	}
	for _, at := range []float64{0, 0.5, 0.9, 0.999} {
		c.cooling = append(c.cooling, m.temper(at))
	}
	return c
}

// start puts chain i far from the others: at the first values, at the last, or
// at random.
func (c *chains) start(i int) {
	for v, size := range c.graph.Sizes {
		switch i {
		case 0:
			c.states[i][v] = 0
		case 1:
			c.states[i][v] = size - 1
		default:
			c.states[i][v] = c.rngs[i].IntN(size)
		}
	}
}

func (c *chains) isPossible(i int) bool {
	_, zeros := c.scorer.Score(c.states[i])
	return zeros == 0
}

// rescue tries to bring an impossible state to a possible one, by cooling it.
func (c *chains) rescue(ctx context.Context, mv *mover, i, length int) {
	const movesPerLevel = 8
	for l := range c.cooling {
		for n := 0; n < movesPerLevel*length && ctx.Err() == nil; n++ {
			mv.moveAt(&c.cooling[l], c.states[i], c.rngs[i])
		}
	}
}

// run makes one round. It returns a nil tally if some chain is still impossible.
func (c *chains) run(ctx context.Context, s Settings, length int) (*tally, error) {
	movers := make([]*mover, parallel.Workers(s.Threads, len(c.states)))
	for w := range movers {
		movers[w] = c.newMover()
	}
	err := parallel.For(ctx, s.Threads, len(c.states), func(w, i int) error {
		if !c.started {
			c.start(i)
		}
		if !c.isPossible(i) {
			c.rescue(ctx, movers[w], i, length)
		}
		for n := 0; n < warmUpBatches*length && ctx.Err() == nil; n++ {
			movers[w].step(c.states[i], c.rngs[i], nil)
		}
		return ctx.Err()
	})
	c.started = true
	for i := range c.states {
		if err != nil || !c.isPossible(i) {
			return nil, err
		}
	}
	t := newTally(c.graph.Sizes, len(c.states), chainBatches, length, s.Draws)
	return t, parallel.For(ctx, s.Threads, len(c.states), func(w, i int) error {
		for n := 0; n < chainBatches*length && ctx.Err() == nil; n++ {
			movers[w].step(c.states[i], c.rngs[i], t.sums(i))
			t.endStep(i, c.states[i])
		}
		return ctx.Err()
	})
}

// runChains runs until the marginals are done or the work reaches the limit.
// Unless it is patient, it gives up early on chains that do not mix.
func (r *run) runChains(ctx context.Context, c *chains, limit float64, patient bool) (shortfall, error) {
	const longEnoughToMix = 16
	unitSteps := len(c.states) * (chainBatches + warmUpBatches)
	unitCost := func() float64 { return float64(unitSteps) * c.stepCost() }
	return r.rounds("sampling", limit, unitCost, func(length int) (short shortfall, err error) {
		t, err := c.run(ctx, r.Settings, length)
		if err != nil {
			return short, err
		}
		short = unmixed("the chains have not all found a possible state")
		if t != nil {
			r.Updates += int64(length*unitSteps) * int64(c.sweeps*len(c.graph.Sizes))
			short, err = r.summarise(ctx, t, r.Error)
		}
		if short.unmixed && !patient && (length >= longEnoughToMix || r.spent > min(limit, UsualBudget)/4) {
			short.factor = 1
		}
		return short, err
	})
}

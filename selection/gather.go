package selection

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// Replication is one run of one system.
type Replication struct {
	// System and Number count from 0.
	System, Number int
	Seed           uint64
	// Value is the outcome, or NaN while there is none.
	Value float64
}

// Simulator fills in the values of some replications. A value must depend on
// nothing but the system and the seed. Calls for different workers, which are
// numbered from 0, run at the same time. Values that were filled in before a
// failure are kept.
type Simulator func(ctx context.Context, worker int, replications []Replication) error

// Func returns the simulator that calls f for each replication, from several
// goroutines at once.
func Func(f func(system int, seed uint64) (float64, error)) Simulator {
	return func(ctx context.Context, _ int, replications []Replication) error {
		for i := range replications {
			r := &replications[i]
			value, err := f(r.System, r.Seed)
			if err != nil {
				return err
			}
			r.Value = value
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	}
}

var errExhausted = errors.New("the recorded replications have run out")

// gather brings every survivor up to its quota.
func (c *contest) gather(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := c.listMissing(); err != nil {
		return err
	}
	if len(c.fresh) > 0 {
		if err := c.simulate(ctx); err != nil {
			return err
		}
	}
	return c.absorb()
}

// listMissing lists the replications of the coming round that are not recorded.
func (c *contest) listMissing() error {
	c.fresh = slices.Grow(c.fresh[:0], len(c.field.alive))
	seeds := NewSeeds(c.options.Seed, c.problem.Systems, c.options.CommonSeeds)
	for _, i := range c.field.alive {
		for n, end := c.span(i); n < end; n++ {
			if !math.IsNaN(c.recorded(i, n)) {
				continue
			}
			if c.problem.Simulate == nil {
				return errExhausted
			}
			if len(c.fresh) == maxRound {
				return fault.Invalid("one round would take more than %d replications: use a smaller batch or a larger delta", maxRound)
			}
			c.fresh = append(c.fresh, Replication{i, n, seeds.Of(i, n), math.NaN()})
		}
	}
	return nil
}

const maxRound = 20_000_000

// span returns the numbers of a system's replications in the coming round.
func (c *contest) span(system int) (first, end int) {
	batch := c.options.Batch
	return c.field.systems[system].count * batch, c.rule.quota(c.field, system) * batch
}

func (c *contest) recorded(system, number int) float64 {
	if all := c.problem.Recorded; system < len(all) && number < len(all[system]) {
		return all[system][number]
	}
	return math.NaN()
}

// simulate makes the missing replications, and hands over those that succeed.
func (c *contest) simulate(ctx context.Context) error {
	err := c.share(ctx)
	if bad := slices.IndexFunc(c.fresh, c.unusable); bad >= 0 {
		if err == nil {
			err = c.refuse(c.fresh[bad])
		}
		c.fresh = slices.DeleteFunc(c.fresh, c.unusable)
	}
	if c.options.Keep != nil {
		if failure := c.options.Keep(c.fresh); failure != nil {
			return failure
		}
	}
	return err
}

// share spreads the missing replications over the workers. The first failure
// stops them all.
func (c *contest) share(ctx context.Context) error {
	workers := parallel.Workers(c.options.Threads, len(c.fresh))
	if workers == 1 {
		return c.problem.Simulate(ctx, 0, c.fresh)
	}
	// Pieces spare a fast simulator the wait for each request, and are small
	// enough for the workers of a slow one to finish together.
	const piecesEach, largestPiece = 8, 256
	size := max(1, min(len(c.fresh)/(piecesEach*workers), largestPiece))
	pieces := slices.Collect(slices.Chunk(c.fresh, size))
	shared, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	err := parallel.For(shared, workers, len(pieces), func(worker, piece int) error {
		err := c.problem.Simulate(shared, worker, pieces[piece])
		if err != nil {
			fail(err)
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		return context.Cause(shared)
	}
	return err
}

func (c *contest) unusable(r Replication) bool {
	return !(math.Abs(r.Value) < maxDeltas*c.problem.Delta)
}

func (c *contest) refuse(r Replication) error {
	return fault.Invalid("system %s has the value %v, which cannot be compared to within %v", c.problem.name(r.System), r.Value, c.problem.Delta)
}

// absorb turns the replications of the round into observations.
func (c *contest) absorb() error {
	fresh, batch, unit := c.fresh, c.options.Batch, c.problem.unit()
	for _, i := range c.field.alive {
		for n, end := c.span(i); n < end; n += batch {
			var sum float64
			for number := n; number < n+batch; number++ {
				r := Replication{System: i, Number: number, Value: c.recorded(i, number)}
				if math.IsNaN(r.Value) {
					r, fresh = fresh[0], fresh[1:]
				} else if c.unusable(r) {
					return c.refuse(r)
				}
				c.checkRange(r)
				sum += r.Value / unit
			}
			c.field.systems[i].add(sum / float64(batch))
			c.skew.add(i, &c.field.systems[i])
			c.used += batch
		}
	}
	return nil
}

// unit is what an observation of 1 stands for.
func (p Problem) unit() float64 {
	if p.Minimize {
		return -p.Delta
	}
	return p.Delta
}

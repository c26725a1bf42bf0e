package walk

import (
	"math"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	// oracleFlight is the mean time of a flight, at unit speed in each coordinate.
	oracleFlight = 2.0
	// maxLegs limits how often a flight stops to feel the density's gradient.
	maxLegs = 32
	// legAcceptance is the share of accepted flights that legs are tuned to.
	legAcceptance = 0.75
)

// NewOracleBilliard returns the billiard walk. Its Step draws a Gaussian velocity
// and flies for a random time, reflecting off the boundary.
//
// Under a density the flight is a proposal for the Metropolis filter. If the
// density has a gradient, that bends the flight between short legs, which makes
// it Hamiltonian Monte Carlo with reflections.
func NewOracleBilliard(o Oracle) (*OracleKernel, error) {
	k, err := newOracleKernel("billiard", o, oracleFlight, (*Chain).fly)
	if err != nil {
		return nil, err
	}
	return k, k.needNormals()
}

func (c *Chain) fly() error {
	p, density := c.probe, c.kernel.set.Density()
	p.MoveTo(c.x)
	convex.Gaussian(p.Direction, c.rng)
	energy := func() float64 { return simd.Dot64(p.Direction, p.Direction)/2 - p.LogDensity(0) }
	before, leg := energy(), c.state.Scale*(0.5+c.rng.Float64())

	// A path and its reverse have the same number of reflections, so refusing
	// those with too many keeps the law.
	budget, wanted := 200+50*len(c.x), ballAcceptance
	if density != nil && density.HasGradient() {
		wanted = legAcceptance
		for range int(min(math.Ceil(oracleFlight/c.state.Scale), maxLegs)) {
			if err := c.stopped(); err != nil {
				return err
			}
			p.Kick(leg / 2)
			budget = c.glide(leg, budget)
			p.Kick(leg / 2)
		}
	} else {
		budget = c.glide(leg, budget)
	}

	accepted := 0.0
	if budget > 0 && p.Inside(0) && (density == nil || energy()-before < c.rng.ExpFloat64()) {
		copy(c.x, p.X)
		accepted = 1
	}
	if density != nil {
		c.state.Tally.Proposals++
		c.state.Tally.Accepted += int64(accepted)
	}
	if budget > 0 {
		c.tune(accepted - wanted)
	} else {
		c.tune(-2)
	}
	c.state.Scale = min(c.state.Scale, oracleFlight)
	return checkLogDensity(-before)
}

// glide flies for a time, or until the budget of reflections is spent, and
// returns what is left of the budget.
func (c *Chain) glide(time float64, budget int) int {
	p := c.probe
	for p.Aim(); budget > 0 && c.stopped() == nil; budget-- {
		t := p.Exit(time)
		p.Advance(t)
		if t >= time {
			break
		}
		time -= t
		p.Reflect()
	}
	return budget
}

package walk

import (
	"math"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// ballAcceptance is the share of accepted proposals that the radius is tuned to.
const ballAcceptance = 0.3

// NewBall returns the lazy ball walk. With probability one half it stays put.
// Otherwise it proposes a uniform point within radius, and moves there if that
// is in the body; a density adds the filter of [NewMetropolis]. A refused
// proposal is a step spent in place, since drawing again would favour the middle
// of the body. A radius of zero is tuned during warm-up. One Step is a proposal
// for each dimension.
func NewBall(o Oracle, radius float64) (*OracleKernel, error) {
	return newBallKernel("ball", o, radius, true)
}

// NewMetropolis returns the ball walk that is not lazy, and accepts a proposal y
// from x with probability min(1, f(y)/f(x)) for the density f.
func NewMetropolis(o Oracle, radius float64) (*OracleKernel, error) {
	return newBallKernel("metropolis", o, radius, false)
}

func newBallKernel(name string, o Oracle, radius float64, lazy bool) (*OracleKernel, error) {
	if !(radius >= 0) || math.IsInf(radius, 1) {
		return nil, fault.Invalid("the ball walk's radius must be finite and not negative, not %v", radius)
	}
	k, err := newOracleKernel(name, o, 1, func(c *Chain) error { return c.stepInBalls(lazy) })
	if err == nil && radius > 0 {
		k.scale, k.fixed = radius, true
	}
	return k, err
}

func (c *Chain) stepInBalls(lazy bool) error {
	p, tally := c.probe, &c.state.Tally
	p.MoveTo(c.x)
	here := p.LogDensity(0)
	for move := 0; move < len(c.x) && c.stopped() == nil; move++ {
		if lazy && c.rng.Uint64()&1 == 0 {
			continue
		}
		convex.InBall(p.Direction, c.state.Scale, c.rng)
		p.Aim()
		tally.Proposals++
		accepted := 0.0
		if p.Inside(1) {
			tally.Inside++
			if there := p.LogDensity(1); there >= here || there-here > -c.rng.ExpFloat64() {
				tally.Accepted++
				p.Advance(1)
				here, accepted = there, 1
			}
		}
		c.tune(accepted - ballAcceptance)
	}
	copy(c.x, p.X)
	if c.state.Scale > maxScale {
		return errUnbounded()
	}
	return checkLogDensity(here)
}

package terrain

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
)

// climber goes uphill along one line after another. It asks for no gradient, and
// takes walls, kinks and any scale as they come.
type climber struct {
	*convex.Probe
	here float64
	// goal is a height that is enough.
	goal float64
	// held is an axis along which it does not climb, or -1.
	held int
}

func newClimber(set *convex.Set, from []float64, goal float64) *climber {
	c := &climber{Probe: set.NewProbe(), goal: goal, held: -1}
	c.MoveTo(from)
	c.here = c.height(0)
	return c
}

func (c *climber) height(t float64) float64 {
	if !c.Inside(t) || math.Abs(t) > horizon/1e10 {
		return math.Inf(-1)
	}
	return c.LogDensity(t)
}

// climb sweeps the axes, and then follows the way that the last sweeps have taken,
// until the ground is level at the scale of its steps.
func (c *climber) climb(ctx context.Context, sweeps int, step float64) {
	const memory = 3
	steps, trail := slices.Repeat([]float64{step}, len(c.X)), [][]float64{slices.Clone(c.X)}
	for range sweeps {
		level := true
		for axis := range steps {
			if c.here > c.goal || ctx.Err() != nil {
				return
			}
			if c.AimAlong(axis); axis != c.held {
				level = c.line(&steps[axis]) && level
			}
		}
		if level {
			return
		}
		for _, past := range slices.Backward(trail) {
			step := 1.0
			floats.SubTo(c.Direction, c.X, past)
			c.Aim()
			c.line(&step)
		}
		trail = append(trail[max(len(trail)-memory, 0):], slices.Clone(c.X))
	}
}

// line moves to a higher point of the line if it finds one, and adapts the step. It
// reports whether there is nothing left to gain.
func (c *climber) line(step *float64) (level bool) {
	const enough, probe = 1e-3, 0.2
	h := *step
	ahead, behind := c.height(h), c.height(-h)
	if behind > ahead {
		h, ahead, behind = -h, behind, ahead
	}
	// The three points are at lo, best and hi, with the greatest height in the middle.
	lo, best, hi, top := -h, 0.0, h, c.here
	for ahead > top && top <= c.goal {
		lo, behind, best, top, hi = best, top, hi, ahead, 3*hi
		ahead = c.height(hi)
	}
	a, b := (best-lo)*(top-ahead), (hi-best)*(top-behind)
	smooth := false
	if vertex := best + ((hi-best)*b-(best-lo)*a)/(2*(a+b)); isFinite(vertex) && top <= c.goal {
		there := c.height(vertex)
		if smooth = math.Abs(there-top) < enough && top-min(ahead, behind) < 10; there > top {
			best, top = vertex, there
		}
	}
	gain := top - c.here
	if c.here = top; best != 0 {
		c.Advance(best)
	}
	*step = max(math.Abs(best), math.Abs(h)*probe)
	if c.goal < math.Inf(1) {
		return gain == 0 && *step < 1e-6
	}
	return gain < enough && (smooth || top-max(ahead, behind) < enough || *step < 1e-16)
}

// wander frees a climber that walls have stopped short of a goal of zero. It samples
// slices of the density |height|^(−2n), whose mass is all at the goal, so that it
// keeps clear of the walls at every scale.
func (c *climber) wander(ctx context.Context, sweeps int, rng *rand.Rand) {
	n := len(c.X)
	for move := 0; move < sweeps*n && c.here < 0 && ctx.Err() == nil; move++ {
		c.AimAlong(move % n)
		level := c.here * math.Exp(rng.ExpFloat64()/float64(2*n))
		behind, ahead, _ := c.Chord()
		behind, ahead = max(behind, -4), min(ahead, 4)
		for range 60 {
			t := behind + (ahead-behind)*rng.Float64()
			if there := c.height(t); there >= level {
				c.Advance(t)
				c.here = there
				break
			} else if t < 0 {
				behind = t
			} else {
				ahead = t
			}
		}
	}
}

// width returns about the standard deviation of the nearest hill on the line: the
// first distance past which the mass for each doubling stops rising.
func (c *climber) width() float64 {
	const least, most = 1e-15, 1e30
	mass := func(h float64) float64 { return math.Log(h) + max(c.height(h), c.height(-h)) }
	h := 1.0
	for h > least && c.here-(mass(h)-math.Log(h)) > 0.3 {
		h /= 8
	}
	for last := mass(h); h < most; h *= 2 {
		next := mass(2 * h)
		if !(next > last) {
			break
		}
		last = next
	}
	if drop := 2*c.here - c.height(h) - c.height(-h); drop > 0.05 && drop < 20 {
		return h / math.Sqrt(drop)
	}
	return h / 2
}

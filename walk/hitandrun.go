package walk

import (
	"math"

	"github.com/carom-mc/carom/internal/geometry/convex"
)

const (
	// firstWindow is about the width of a slice of a law with unit variance.
	firstWindow = 4
	// maxWindows limits the search for the ends of one slice.
	maxWindows = 64
	// maxShrinks is far more than any window needs to close on its start.
	maxShrinks = 400
	// A step size that is tuned past maxScale has found no end to the body.
	maxScale = 1e100
)

// NewHitAndRun returns the walk that draws a uniform direction and then a point
// of the chord that way: a uniform one, or with a density, one of a random slice
// under it. One Step is a move for each dimension.
func NewHitAndRun(o Oracle) (*OracleKernel, error) {
	return newOracleKernel("hit-and-run", o, firstWindow, func(c *Chain) error {
		return c.runLines(func(int) {
			convex.OnSphere(c.probe.Direction, c.rng)
			c.probe.Aim()
		})
	})
}

// NewAxisHitAndRun returns coordinate hit-and-run, whose Step takes each axis in
// turn as the direction. A move costs no matrix product.
func NewAxisHitAndRun(o Oracle) (*OracleKernel, error) {
	return newOracleKernel("coordinate", o, firstWindow, func(c *Chain) error { return c.runLines(c.probe.AimAlong) })
}

func (c *Chain) runLines(aim func(axis int)) error {
	p := c.probe
	p.MoveTo(c.x)
	here, uniform := p.LogDensity(0), c.kernel.set.Density() == nil
	for axis := 0; axis < len(c.x) && c.stopped() == nil; axis++ {
		aim(axis)
		behind, ahead, exact := p.Chord()
		switch {
		case !exact || !uniform:
			here = c.slice(behind, ahead, here)
		case math.IsInf(ahead-behind, 1):
			return errUnbounded()
		default:
			p.Advance(behind + (ahead-behind)*c.rng.Float64())
		}
	}
	copy(c.x, p.X)
	if c.state.Scale > maxScale {
		return errUnbounded()
	}
	return checkLogDensity(here)
}

// slice moves along the probe's line by slice sampling, and returns the new
// log-density. It draws a level under the density, steps a randomly placed window
// outward until both ends are off the slice, and then draws from it, shrinking it
// towards the start after each miss. Either point would have found the same
// window with the same probability, so the move is reversible, even where the
// slice has gaps.
func (c *Chain) slice(behind, ahead, here float64) float64 {
	p, width, level, there := c.probe, c.state.Scale, here-c.rng.ExpFloat64(), here
	onSlice := func(t float64) bool {
		if !p.Admits(t) {
			return false
		}
		there = p.LogDensity(t)
		return there >= level
	}
	// A window that now and then spans the whole law can cross between its modes.
	wide := c.rng.Uint64()%8 == 0
	if wide {
		width = max(width, 2*firstWindow)
	}
	widened, shrunk := 0, 0
	if ahead-behind > 2*width {
		lo := -width * c.rng.Float64()
		hi, left := lo+width, c.rng.IntN(maxWindows)
		for right := maxWindows - 1 - left; right > 0 && hi < ahead && onSlice(hi); right-- {
			hi, widened = hi+width, widened+1
		}
		for ; left > 0 && lo > behind && onSlice(lo); left-- {
			lo, widened = lo-width, widened+1
		}
		behind, ahead = max(behind, lo), min(ahead, hi)
	}
	// The window can close on nothing only if rounding has put the start outside.
	for least := 1e-18 * (ahead - behind); ahead-behind > least && shrunk < maxShrinks; shrunk++ {
		t := behind + (ahead-behind)*c.rng.Float64()
		if onSlice(t) {
			p.Advance(t)
			here = there
			break
		}
		if t < 0 {
			behind = t
		} else {
			ahead = t
		}
	}
	if !wide {
		// Shrinking is cheaper than widening, so the window is kept on the wide side.
		c.tune(float64(min(2*widened-shrunk, 8)) / 8)
	}
	return here
}

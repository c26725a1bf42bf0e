package terrain

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// followRidges looks for infinite mass along a ridge that is too thin or too bent for a
// walk to follow far. It holds each coordinate in turn ever further from a summit.
func (s *search) followRidges(ctx context.Context, top summit) error {
	const most = 30 // dimensions
	n := len(top.point)
	if s.Bounded || n < 2 || n > most {
		return nil
	}
	ends := make([][]float64, 2*n)
	err := parallel.For(ctx, s.Threads, len(ends), func(_, i int) error {
		ends[i] = s.endlessRidge(ctx, top, i/2, float64(2*(i%2)-1))
		return ctx.Err()
	})
	for _, end := range ends {
		if end != nil && err == nil {
			return s.Endless(s.Frame.At(end))
		}
	}
	return err
}

// endlessRidge climbs in all coordinates but one, and takes Laplace's value for the mass
// of the slab in which that one doubles. If that never falls before the ridge is lost in
// round-off, it returns the last point.
func (s *search) endlessRidge(ctx context.Context, top summit, axis int, side float64) []float64 {
	const ratio, fall, leastSteps, resolution = 10, 1, 4, 1e-13
	c, greatest := newClimber(s.set, top.point, math.Inf(1)), math.Inf(-1)
	c.held = axis
	for step, distance := 0, 1.0; distance < horizon/1e20; step, distance = step+1, distance*ratio {
		c.X[axis] = top.point[axis] + side*distance
		c.MoveTo(c.X)
		if c.here = c.height(0); !isFinite(c.here) {
			return nil
		}
		c.climb(ctx, 60, firstStep*max(floats.Norm(c.X, math.Inf(1)), 1))
		logMass, lost := c.here+math.Log(distance), false
		for k := range c.X {
			if c.AimAlong(k); k != axis {
				width := c.width()
				logMass, lost = logMass+math.Log(width), lost || width < resolution*(1+math.Abs(c.X[k]))
			}
		}
		if greatest = max(greatest, logMass); logMass < greatest-fall || lost && step < leastSteps {
			return nil
		} else if lost {
			break
		}
	}
	return c.X
}

package walk

import (
	"math"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/simd"
)

// Stretch weighs a boundary by its unit normal, with values in (0, 1]. Where a
// walk runs on a linear image of a body, the factor by which the inverse map
// stretches a piece of surface makes it uniform by the body's own area. A nil
// Stretch is 1.
type Stretch func(normal []float64) float64

// NewShakeAndBake returns a walk on the boundary that is uniform by surface area.
// From each hit it leaves in a direction whose density is the cosine of its angle
// to the inward normal, and goes to where that ray meets the boundary again. The
// kernel is symmetric, so nothing is refused. One Step is about one hit for each
// dimension.
func NewShakeAndBake(o Oracle, stretch Stretch) (*OracleKernel, error) {
	return newSurfaceKernel("shake-and-bake", o, stretch, func(c *Chain) (hits, redraw float64) {
		return float64(len(c.x)), 1
	})
}

// NewSurfaceBilliard returns a walk with the law of [NewShakeAndBake] that mixes
// much faster in high dimension. A mirror reflection keeps the cosine law too,
// so it draws a new direction only about once in the length of a flight.
func NewSurfaceBilliard(o Oracle, stretch Stretch) (*OracleKernel, error) {
	return newSurfaceKernel("billiard", o, stretch, func(c *Chain) (hits, redraw float64) {
		hits = min(oracleFlight/c.state.Scale, 50*float64(len(c.x)))
		return hits, 1 / hits
	})
}

// newSurfaceKernel makes a walk whose pace gives the mean number of hits in a
// step, and the chance of drawing a new direction at each.
func newSurfaceKernel(name string, o Oracle, stretch Stretch, pace func(*Chain) (hits, redraw float64)) (*OracleKernel, error) {
	k, err := newOracleKernel(name, o, 1, func(c *Chain) error {
		hits, redraw := pace(c)
		return c.bounceOnSurface(stretch, max(hits, 4), redraw)
	})
	if err != nil {
		return nil, err
	}
	return k, k.needUniformWithNormals()
}

func (k *OracleKernel) needUniformWithNormals() error {
	if k.set.Density() != nil {
		return fault.Invalid("a walk along the boundary cannot take a density")
	}
	return k.needNormals()
}

// bounceOnSurface goes from hit to hit, and stops at each with a probability in
// proportion to its stretch. The stops of a chain that is uniform on the
// boundary are a chain with that weight. The scale is the mean time between hits.
func (c *Chain) bounceOnSurface(stretch Stretch, hits, redraw float64) error {
	p, s := c.probe, &c.state
	p.MoveTo(c.x)
	c.leaveBoundary()
	for c.stopped() == nil {
		time := p.Exit(math.Inf(1))
		if math.IsInf(time, 1) {
			return errUnbounded()
		}
		p.Advance(time)
		weight := c.stretchAtHit(stretch)
		if s.Tuning {
			s.Tuned++
			memory := min(s.Tuned, 100*hits)
			s.Scale += (time - s.Scale) / memory
			s.MeanStretch += (weight - s.MeanStretch) / memory
		}
		stop := c.rng.Float64()*max(hits*s.MeanStretch, 2) < weight
		if !stop && c.rng.Float64() >= redraw {
			p.Reflect()
			continue
		}
		if !p.Normal(c.normal) {
			return errNoNormal()
		}
		if stop {
			copy(c.x, p.X)
			return nil
		}
		c.leaveBoundary()
	}
	return c.stopped()
}

func errNoNormal() error {
	return fault.Invalid("part of the boundary has no normal, because a constraint jumps or is undefined there; state that edge as a constraint of its own")
}

func (c *Chain) stretchAtHit(stretch Stretch) float64 {
	if stretch == nil {
		return 1
	}
	wall := c.probe.Wall()
	weight, known := c.stretches[wall]
	if !known {
		c.probe.Normal(c.normal)
		weight = stretch(c.normal)
		if c.stretches == nil {
			c.stretches = map[int]float64{}
		}
		if wall >= 0 {
			c.stretches[wall] = weight
		}
	}
	return weight
}

// leaveBoundary aims the probe by the cosine law about the inward normal, which
// is that of a Gaussian vector whose normal part is made Rayleigh. A zero normal
// gives a uniform direction.
func (c *Chain) leaveBoundary() {
	v := c.probe.Direction
	convex.Gaussian(v, c.rng)
	simd.AddScaled64(v, -simd.Dot64(v, c.normal)-c.rayleigh(), c.normal)
	c.probe.Aim()
}

func (c *Chain) rayleigh() float64 { return math.Sqrt(2 * c.rng.ExpFloat64()) }

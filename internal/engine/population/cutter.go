package population

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// Cutter keeps a cloud uniform on a bounded set while pieces are cut away.
// Its methods take and give points in the set's coordinates.
type Cutter struct {
	*Cloud
	base *convex.Set
	cuts []cut
	// local is what is left of the set, in the cloud's coordinates.
	local *convex.Set
}

// cut is the halfspace normal·x ≤ limit.
type cut struct {
	normal []float64
	limit  float64
	// distance is from the cloud's origin, in its own coordinates.
	distance float64
}

// NewCutter takes over a cloud that is spread over a set.
func NewCutter(c *Cloud, set *convex.Set) *Cutter {
	return &Cutter{Cloud: c, base: set, local: set.PullBack(c.Frame, c.Threads)}
}

// Mean returns the mean of the points.
func (c *Cutter) Mean() []float64 { return c.Frame.At(mean(c.Points)) }

// Deviation returns the standard deviation of v·x over the points.
func (c *Cutter) Deviation(v []float64) float64 {
	return math.Sqrt(variance(heights(c.Points, c.pull(v))))
}

func heights(points [][]float64, v []float64) []float64 {
	values := make([]float64, len(points))
	for i, point := range points {
		values[i] = simd.Dot64(v, point)
	}
	return values
}

// variance centres the values, and returns their mean square.
func variance(values []float64) float64 {
	count := float64(len(values))
	floats.AddConst(-floats.SumCompensated(values)/count, values)
	return simd.Dot64(values, values) / count
}

// Drop bounds how far v·x falls below its value at the mean, over what is left
// of the set. For a polyhedron the bound is the optimum of a linear program, and
// owes nothing to chance.
func (c *Cutter) Drop(v []float64) float64 {
	downhill := c.pull(v)
	floats.Scale(-1, downhill)
	return c.local.Reach(mean(c.Points), downhill)
}

// Exhausted reports whether what is left is too thin across a unit normal for
// its coordinates to resolve.
func (c *Cutter) Exhausted(normal []float64) bool {
	const resolution = 1e-14
	return c.Deviation(normal) < resolution*(1+floats.Norm(c.Frame.Offset, 2))
}

// Cut keeps the halfspace normal·x ≤ normal·through, which must hold some point
// of the cloud, for a unit normal.
func (c *Cutter) Cut(ctx context.Context, normal, through []float64) error {
	c.cuts = append(c.cuts, cut{normal: slices.Clone(normal), limit: simd.Dot64(normal, through)})
	across := c.pull(normal)
	limit := simd.Dot64(normal, floats.SubTo(slices.Clone(through), through, c.Frame.Offset))
	limit = max(limit, floats.Min(heights(c.Points, across)))
	kept := c.Where(func(point []float64) bool { return simd.Dot64(across, point) <= limit })
	convex.Normalise(across)
	return c.follow(ctx, kept, across)
}

// Narrow replaces the set by a part of it, which holds the given points of the cloud.
func (c *Cutter) Narrow(ctx context.Context, set *convex.Set, kept [][]float64) error {
	c.base = set
	return c.follow(ctx, kept, make([]float64, c.Dimension()))
}

// follow fits the frame to the points that are kept, and spreads copies of them.
//
// They are too few to give a whole covariance, but enough for the variance across
// the cut, which is what has changed most. The rest is learned over several rounds.
func (c *Cutter) follow(ctx context.Context, kept [][]float64, across []float64) error {
	n, centre := c.Dimension(), mean(kept)
	trust := min(float64(len(kept))/float64(8*n), 0.5)
	covariance := dense.New(n, n)
	dense.Syrk(c.Threads, trust/float64(len(kept)), deviations(kept, centre).T(), 0, covariance)
	narrowing := max(variance(heights(kept, across)), 0.05) - 1
	for k := range n {
		simd.AddScaled64(covariance.Row(k), (1-trust)*narrowing*across[k], across)
		covariance.Row(k)[k] += 1 - trust
	}
	c.Refill(kept, len(c.Points))
	c.reframe(centre, covariance)
	c.local = c.base.With(c.nearCuts()).PullBack(c.Frame, c.Threads)
	return c.Stir(ctx)
}

// Stir moves the points about what is left of the set.
func (c *Cutter) Stir(ctx context.Context) error { return c.move(ctx, c.local, 1) }

// nearCuts returns the polyhedron of the cuts. It forgets the farthest, which can
// only enlarge the set, and by very little.
func (c *Cutter) nearCuts() *convex.Set {
	n := c.Dimension()
	for i, own := range c.cuts {
		across := c.pull(own.normal)
		c.cuts[i].distance = (own.limit - simd.Dot64(own.normal, c.Frame.Offset)) / math.Sqrt(simd.Dot64(across, across))
	}
	slices.SortStableFunc(c.cuts, func(a, b cut) int { return cmp.Compare(a.distance, b.distance) })
	c.cuts = slices.DeleteFunc(c.cuts[:min(len(c.cuts), 16+4*n)], func(own cut) bool { return own.distance > 2*float64(n+2) })
	normals, limits := make([][]float64, len(c.cuts)), make([]float64, len(c.cuts))
	for i, own := range c.cuts {
		normals[i], limits[i] = own.normal, own.limit
	}
	return convex.Halfspaces(n, normals, limits)
}

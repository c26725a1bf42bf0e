// Package population moves a population of points about a convex set, in coordinates
// that are fitted to the population itself. That both rounds a body and keeps
// track of one that is being cut down.
package population

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/walk"
)

// Settings are what every computation takes from its options.
type Settings struct {
	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

// Cloud is a population of points.
type Cloud struct {
	// Frame takes the cloud's own coordinates to those of the sets that it is given.
	Frame convex.Map
	// Points are in the cloud's own coordinates.
	Points [][]float64

	Settings
	// Rand gives the cloud's own choices and the seeds of its walks.
	Rand *rand.Rand
}

// stream keys a cloud's random numbers apart from those of numbered chains.
const stream = -6

// New returns a cloud with all its points at the origin of n dimensions.
func New(n, count int, settings Settings) *Cloud {
	origin := make([]float64, n)
	c := &Cloud{Frame: convex.Scaling(origin, 1), Settings: settings, Rand: random.New(settings.Seed, stream)}
	c.Refill([][]float64{origin}, count)
	return c
}

// Dimension returns the number of coordinates of a point.
func (c *Cloud) Dimension() int { return c.Frame.Axes.Rows }

// Refill replaces the points by count copies of the given ones, in rotation.
func (c *Cloud) Refill(points [][]float64, count int) {
	c.Points = make([][]float64, count)
	for i := range c.Points {
		c.Points[i] = slices.Clone(points[i%len(points)])
	}
}

// Place is Refill for points in the coordinates that the frame leads to.
func (c *Cloud) Place(points [][]float64) {
	// Every change of frame is triangular, and so is their product.
	rows := deviations(points, c.Frame.Offset)
	dense.SolveLower(c.Threads, c.Frame.Axes.T(), rows.T())
	c.Refill(slices.Collect(slices.Chunk(rows.General().Data, c.Dimension())), len(c.Points))
}

// Where returns the points that pass a test.
func (c *Cloud) Where(keep func(point []float64) bool) [][]float64 {
	return slices.DeleteFunc(slices.Clone(c.Points), func(point []float64) bool { return !keep(point) })
}

// Outside returns the points in the coordinates that the frame leads to.
func (c *Cloud) Outside() [][]float64 {
	points := make([][]float64, len(c.Points))
	for i, point := range c.Points {
		points[i] = c.Frame.At(point)
	}
	return points
}

// pull returns a gradient in the cloud's coordinates.
func (c *Cloud) pull(gradient []float64) []float64 {
	local := make([]float64, c.Dimension())
	c.Frame.Pull(local, gradient)
	return local
}

// Spread moves the points about a set until they have forgotten where they were.
func (c *Cloud) Spread(ctx context.Context, set *convex.Set) error {
	const travel = 6
	return c.move(ctx, set.PullBack(c.Frame, c.Threads), travel)
}

func (c *Cloud) move(ctx context.Context, local *convex.Set, travel float64) error {
	m, err := c.newMover(local, false)
	if err != nil {
		return err
	}
	return m.run(ctx, travel)
}

// DefaultWalk returns the walk that suits a rounded set.
//
// Flights mix best on a uniform body. Under a density, slices along the axes are
// untroubled by poles and cliffs, so they are used unless walls cramp them. Flights
// stick at a pole, which is worse still.
func DefaultWalk(set *convex.Set, starts [][]float64) (*walk.OracleKernel, error) {
	target := walk.Oracle{Body: set, Starts: starts}
	sweeps, err := walk.NewAxisHitAndRun(target)
	if err != nil || !set.HasNormals() || set.Density() != nil && (!isCramped(sweeps, starts) || hasPole(set, starts[0])) {
		return sweeps, err
	}
	return walk.NewOracleBilliard(target)
}

// isCramped reports whether a sweep moves less than an eighth as far, in mean
// square, as an independent draw would.
func isCramped(sweeps *walk.OracleKernel, starts [][]float64) bool {
	const trials = 8
	chain, end, jumps := sweeps.NewChain(0, 0), make([]float64, sweeps.Coordinates()), 0.0
	for trial := range trials {
		start := starts[trial%len(starts)]
		if chain.MoveTo(start); chain.Step() != nil {
			return false
		}
		chain.Positions(end)
		floats.Sub(end, start)
		jumps += simd.Dot64(end, end)
	}
	return jumps/trials < 2*float64(len(end))/8
}

// hasPole reports whether the density rises without limit at a wall that some axis
// meets from a point.
func hasPole(set *convex.Set, from []float64) bool {
	probe := set.NewProbe()
	probe.MoveTo(from)
	for axis := range from {
		probe.AimAlong(axis)
		behind, ahead, _ := probe.Chord()
		for _, wall := range []float64{behind, ahead} {
			far, near, nearest := probe.LogDensity(wall*(1-1e-3)), probe.LogDensity(wall*(1-1e-6)), probe.LogDensity(wall*(1-1e-9))
			// A power of the distance gains as much in each step, and a smooth function a thousandth.
			if nearest-near > max(1, (near-far)/2) && !math.IsInf(wall, 0) {
				return true
			}
		}
	}
	return false
}

func mean(points [][]float64) []float64 {
	centre := make([]float64, len(points[0]))
	for _, point := range points {
		simd.AddScaled64(centre, 1/float64(len(points)), point)
	}
	return centre
}

// deviations returns a matrix with a row for each point, less the centre.
func deviations(points [][]float64, centre []float64) dense.Matrix {
	rows := dense.New(len(points), len(centre))
	for i, point := range points {
		floats.SubTo(rows.Row(i), point, centre)
	}
	return rows
}

// reframe moves the origin to centre, and changes the axes so that the given
// covariance, of which only the lower triangle is read, becomes the identity.
// Both may be those of the first few axes alone.
func (c *Cloud) reframe(centre []float64, covariance dense.Matrix) {
	// The ridge keeps the matrix positive definite however flat the cloud is.
	n, ridge := len(centre), 1e-10
	for k := range n {
		ridge += 1e-12 * covariance.At(k, k)
	}
	factor := shifted(covariance, 1, ridge)
	dense.Cholesky(c.Threads, factor)

	centre = slices.Concat(centre, make([]float64, c.Dimension()-n))
	change := convex.Scaling(centre, 1)
	for k := range n {
		for j := range k + 1 {
			change.Axes.Set(j, k, factor.At(k, j))
		}
	}
	c.Frame = c.Frame.After(change, c.Threads)
	rows := deviations(c.Points, centre)
	dense.SolveLower(c.Threads, factor, rows.View(0, 0, rows.Rows, n).T())
	for i := range c.Points {
		c.Points[i] = rows.Row(i)
	}
}

// shifted returns scale·a + shift·I.
func shifted(a dense.Matrix, scale, shift float64) dense.Matrix {
	result := a.Clone()
	for k := range a.Rows {
		floats.Scale(scale, result.Row(k))
		result.Row(k)[k] += shift
	}
	return result
}

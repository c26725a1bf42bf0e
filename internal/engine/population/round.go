package population

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	snapshots = 6
	// A frame is round enough if the variance in every direction is within these.
	leastVariance, mostVariance = 0.2, 4.0
	// A frame that has grown past maxGrowth has found no end to the body.
	maxGrowth = 1e13
)

// ErrFlat says that a cloud has found no room to spread in some direction.
var ErrFlat = fault.NoAnswer("the walk cannot move: the body seems to have no interior")

// Round fits the frame to a set and its density, so that their law has about
// mean 0 and covariance I. The points must be inside, and end up spread over it.
// A fit that never settles is no error, since it only costs speed.
func (c *Cloud) Round(ctx context.Context, set *convex.Set) error {
	return c.roundLeading(ctx, set, c.Dimension())
}

// RoundAlong is Round for a frame that fits the set already, except along some
// gradients. Its work does not grow with the number of other directions.
func (c *Cloud) RoundAlong(ctx context.Context, set *convex.Set, gradients [][]float64) error {
	n := c.Dimension()
	columns := mat.NewDense(n, len(gradients), nil)
	for j, gradient := range gradients {
		columns.SetCol(j, c.pull(gradient))
	}
	var qr mat.QR
	var q mat.Dense
	qr.Factorize(columns)
	qr.QTo(&q)
	turn := convex.NewMap(n, n)
	for k := range n {
		mat.Col(turn.Axes.Row(k), k, &q)
	}
	c.Frame = c.Frame.After(turn, c.Threads)
	for _, point := range c.Points {
		turn.Pull(point, slices.Clone(point))
	}
	return c.roundLeading(ctx, set, len(gradients))
}

// roundLeading fits the given number of the frame's first axes.
func (c *Cloud) roundLeading(ctx context.Context, set *convex.Set, axes int) error {
	// A few points can find the scale of each axis, and spare the many that a
	// whole covariance needs most of their passes.
	const fewPoints, fewPasses, maxPasses = 32, 20, 100
	c.Refill(c.Points, fewPoints)
	if err := c.fit(ctx, set, axes, fewPasses, true); err != nil {
		return err
	}
	c.Refill(c.Points, 64+2*axes)
	return c.fit(ctx, set, axes, maxPasses, false)
}

func (c *Cloud) fit(ctx context.Context, set *convex.Set, axes, passes int, axesOnly bool) error {
	stuck := 0
	for round := range passes {
		c.Progress.Report(carom.Progress{Stage: "rounding", Detail: fmt.Sprintf("%d points, pass %d", len(c.Points), round+1)})
		points, err := c.explore(ctx, set.PullBack(c.Frame, c.Threads), axesOnly)
		if err != nil {
			return err
		}
		for i := range points {
			points[i] = points[i][:axes]
		}
		centre, covariance := RobustMoments(points, c.Threads)
		for k := 0; axesOnly && k < len(centre); k++ {
			clear(covariance.Row(k)[:k])
		}
		if c.isRound(centre, covariance) {
			c.reframe(centre, shifted(covariance, 0, 1))
			return nil
		}
		c.reframe(centre, covariance)
		if !(floats.Norm(c.Frame.Axes.General().Data, math.Inf(1)) < maxGrowth) {
			return convex.ErrUnbounded
		}
		if floats.Norm(covariance.General().Data, math.Inf(1)) < 1e-20 {
			if stuck++; stuck > 4 {
				return ErrFlat
			}
		}
	}
	return nil
}

// explore lets the points spread, and then collects them several times.
func (c *Cloud) explore(ctx context.Context, local *convex.Set, axesOnly bool) (points [][]float64, err error) {
	m, err := c.newMover(local, axesOnly)
	if err != nil {
		return nil, err
	}
	if err := m.run(ctx, 3); err != nil {
		return nil, err
	}
	for range snapshots {
		if err := m.run(ctx, 1); err != nil {
			return nil, err
		}
		for _, point := range c.Points {
			points = append(points, slices.Clone(point))
		}
	}
	return points, nil
}

// RobustMoments returns a mean and covariance for which far points have been
// drawn in, so that a law with heavy tails has them too. It changes the points.
func RobustMoments(points [][]float64, threads int) (centre []float64, covariance dense.Matrix) {
	const farthest = 4 // times the median distance
	centre = make([]float64, len(points[0]))
	values := make([]float64, len(points))
	for k := range centre {
		for i, point := range points {
			values[i] = point[k]
		}
		centre[k] = median(values)
	}
	for i, point := range points {
		floats.Sub(point, centre)
		values[i] = floats.Norm(point, 2)
	}
	limit := farthest * median(values)
	for _, point := range points {
		if distance := floats.Norm(point, 2); distance > limit && limit > 0 {
			floats.Scale(limit/distance, point)
		}
		floats.Add(point, centre)
	}
	centre, covariance = mean(points), dense.New(len(centre), len(centre))
	dense.Syrk(threads, 1/float64(len(points)), deviations(points, centre).T(), 0, covariance)
	return centre, covariance
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func (c *Cloud) isRound(centre []float64, covariance dense.Matrix) bool {
	return simd.Dot64(centre, centre) < 1+float64(len(centre))/2 &&
		dense.Cholesky(c.Threads, shifted(covariance, 1, -leastVariance)) &&
		dense.Cholesky(c.Threads, shifted(covariance, -1, mostVariance))
}

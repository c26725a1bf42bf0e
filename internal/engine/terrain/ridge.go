package terrain

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// followRidges looks for infinite mass where a walk would not go: along a ridge that is too
// thin or too bent, or in a faint tail. It holds each coordinate in turn far from a summit.
func (s *search) followRidges(ctx context.Context, top summit) error {
	const most = 30 // dimensions
	n := len(top.point)
	if s.Bounded || n > most {
		return nil
	}
	ends := make([][]float64, 2*n)
	err := parallel.For(ctx, s.Threads, len(ends), func(_, i int) error {
		r := ridge{newClimber(s.set, top.point, math.Inf(1)), top, float64(2*(i%2) - 1)}
		if r.held = i / 2; r.isEndless(ctx) || r.hasFlatTail(ctx) {
			ends[i] = r.X
		}
		return ctx.Err()
	})
	for _, end := range ends {
		if end != nil && err == nil {
			return s.Endless(s.Frame.At(end))
		}
	}
	return err
}

// ridge is the way from a summit along one side of the climber's held axis.
type ridge struct {
	*climber
	top  summit
	side float64
}

// slab climbs in the other coordinates, and returns Laplace's value for the mass between
// a distance and about its double. It also says whether round-off hides the ridge's width.
func (r ridge) slab(ctx context.Context, distance float64) (logMass float64, lost bool) {
	const sweeps, resolution = 60, 1e-13
	r.X[r.held] = r.top.point[r.held] + r.side*distance
	r.MoveTo(r.X)
	if r.here = r.height(0); !isFinite(r.here) {
		return math.Inf(-1), false
	}
	r.climb(ctx, sweeps, firstStep*max(floats.Norm(r.X, math.Inf(1)), 1))
	logMass = r.here + math.Log(distance)
	for k := range r.X {
		if r.AimAlong(k); k != r.held {
			width := r.width()
			logMass, lost = logMass+math.Log(width), lost || width < resolution*(1+math.Abs(r.X[k]))
		}
	}
	return logMass, lost
}

// isEndless reports whether the slabs' mass never falls, as far as they can be measured.
func (r ridge) isEndless(ctx context.Context) bool {
	const ratio, fall, leastSteps = 10, 1, 4
	greatest := math.Inf(-1)
	for step, distance := 0, 1.0; distance < horizon/1e20; step, distance = step+1, distance*ratio {
		logMass, lost := r.slab(ctx, distance)
		if greatest = max(greatest, logMass); !(logMass > greatest-fall) {
			return false
		} else if lost {
			return step >= leastSteps
		}
	}
	return true
}

// hasFlatTail reports whether the slabs' mass has stopped falling very far out. A floor
// that only keeps a logarithm finite, such as 1e-300, is too faint to count.
func (r ridge) hasFlatTail(ctx context.Context) bool {
	const near, far, faint = 1e40, 1e60, 60
	r.MoveTo(r.top.point)
	first, lost := r.slab(ctx, near)
	if lost || !(first > r.top.height-faint) {
		return false
	}
	second, lost := r.slab(ctx, far)
	return !lost && second > first-0.1
}

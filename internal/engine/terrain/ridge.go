package terrain

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// leastFall is how far the logarithm of the mass must fall along a tail for the rest not to matter.
const leastFall = 7

// followRidges looks for infinite mass where a walk would not go: along a ridge that is too
// thin or too bent, or in a faint tail. It holds each coordinate in turn far from a summit.
func (s *search) followRidges(ctx context.Context, top summit) error {
	const most = 30 // dimensions
	n := len(top.point)
	if s.Bounded || n > most {
		return nil
	}
	errs, greatest := make([]error, 2*n), make([]float64, 2*n)
	err := parallel.For(ctx, s.Threads, len(errs), func(_, i int) error {
		r := ridge{newClimber(s.set, top.point, math.Inf(1)), s.Terrain, top, float64(2*(i%2) - 1)}
		r.held = i / 2
		var fall float64
		if greatest[i], fall = r.fall(ctx); fall < 1 || r.hasFlatTail(ctx) {
			errs[i] = s.Endless(s.Frame.At(r.X))
		} else if fall < leastFall {
			errs[i] = fault.NotConverged("part of the density's mass lies where its formula is beyond the range or the precision of a float64")
		}
		return ctx.Err()
	})
	s.logSlab = floats.Max(greatest)
	return cmp.Or(err, cmp.Or(errs...))
}

// ridge is the way from a summit along one side of the climber's held axis.
type ridge struct {
	*climber
	terrain *Terrain
	top     summit
	side    float64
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

// fall returns the greatest logarithm of a slab's mass, and how far that has fallen where a
// float64 can follow the ridge no further. The fall is +Inf if the ridge has faded before then.
func (r ridge) fall(ctx context.Context) (greatest, fall float64) {
	const ratio, faded, leastSteps = 10, 10, 4
	greatest, logMass, lost := math.Inf(-1), 0.0, false
	for step, distance := 0, 1.0; distance < horizon/1e20; step, distance = step+1, distance*ratio {
		logMass, lost = r.slab(ctx, distance)
		if math.IsInf(logMass, -1) && step > 0 && r.isOutOfRange(distance) {
			logMass, _ = r.slab(ctx, r.edge(distance/ratio, distance))
			return greatest, max(greatest, logMass) - logMass
		}
		if greatest = max(greatest, logMass); !(logMass > greatest-faded) || lost && step < leastSteps {
			return greatest, math.Inf(1)
		} else if lost {
			break
		}
	}
	return greatest, greatest - logMass
}

func (r ridge) isOutOfRange(distance float64) bool {
	t := r.terrain
	r.X[r.held] = r.top.point[r.held] + r.side*distance
	x := make([]float64, len(t.spreads))
	t.placeStraight(x, t.Frame.At(r.X))
	return t.funnel.isLost(x) || t.density.own != nil && t.density.own.Overflows(x)
}

// edge returns a distance a little short of where the formula is out of range.
func (r ridge) edge(near, far float64) float64 {
	for range 12 {
		if middle := (near + far) / 2; r.isOutOfRange(middle) {
			far = middle
		} else {
			near = middle
		}
	}
	return 0.9 * near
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

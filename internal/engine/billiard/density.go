package billiard

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/polytope"
)

// density says how flights follow a Gaussian or exponential target, whose log
// density is −Σ ½·Curvature·y² − tilt.
//
// Each curvature is slice sampled: before a flight it becomes a pair of walls at
// a random radius. The tilt is a constant force, applied as leapfrog pushes
// between stretches of free flight, with a Metropolis test on the energy.
type density struct {
	curved []int // the walls that have a curvature
	// steepness is the fitted standard deviation of the tilt.
	steepness float64
}

const (
	// The tilt is the first side of its table, so that it has a row. No ball hits it.
	tiltSide    = 0
	unreachable = 1e9
	// pushSize is the most that one push changes the speed along the tilt, in
	// standard deviations. It makes about nine flights in ten pass the test.
	pushSize = 0.4
)

func newDensity(f *frame.Frame, factor dense.Matrix) density {
	var d density
	for i, wall := range f.Walls {
		if wall.Curvature > 0 {
			d.curved = append(d.curved, i)
		}
	}
	if f.Tilt >= 0 {
		whitened := make([]float64, f.Dimension())
		columns, rates := f.Row(f.Tilt)
		for e, column := range columns {
			floats.AddScaled(whitened, rates[e], factor.Row(int(column)))
		}
		d.steepness = floats.Norm(whitened, 2)
	}
	return d
}

// sliceRadius returns the |y| at which a wall's factor is lower by drop, in its
// logarithm, than it is at y.
func sliceRadius(wall polytope.Wall, y, drop float64) float64 {
	return math.Sqrt(y*y + 2*drop/wall.Curvature)
}

// schedule spreads pushes evenly over a ball's flight, with half a stretch at
// each end so that the flight is its own reverse.
func (d density) schedule(b *ball, duration float64) {
	b.left, b.pushes, b.work = duration, int(math.Ceil(duration*d.steepness/pushSize)), 0
	if b.pushes > 0 {
		b.stretch = duration / float64(b.pushes)
		b.push = b.stretch * d.steepness * d.steepness
		b.left = b.stretch / 2
	}
}

// aimAtPush ends a stretch of free flight with a push, and reports whether there
// was one left.
func (b *ball) aimAtPush() bool {
	if b.pushes == 0 {
		return false
	}
	// A row turns a unit speed into its opposite, which is a change of 2.
	b.side, b.time, b.kick = tiltSide, float32(b.left), float32(b.push/2)
	b.work += b.stretch * (b.push/2 - float64(b.Speed[tiltSide]))
	if b.pushes--; b.pushes > 0 {
		b.left = b.stretch
	} else {
		b.left = b.stretch / 2
	}
	return true
}

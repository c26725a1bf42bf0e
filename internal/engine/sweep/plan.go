// Package sweep plans and runs the sweeps of the coordinate walk.
package sweep

import (
	"math"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// leastJitter keeps a mirrored point from bouncing between two places.
const leastJitter = 0.25

// Plan is the list of moves that make one sweep of a body.
type Plan struct {
	*frame.Frame
	// Lines has one line for each direction of the basis.
	Lines []simd.Line
	// Visits lists the lines in the order of a sweep. Slow ones come more than once.
	Visits []*simd.Line
	// Tilted says that the target is not uniform, so that moves need slices.
	Tilted bool
}

// NewPlan returns the plan of a body.
func NewPlan(f *frame.Frame) *Plan {
	p := &Plan{Frame: f, Lines: make([]simd.Line, f.Dimension())}
	crossings := simd.MakeAligned[simd.Crossing](len(f.Basis.Values))[:0]
	for _, k := range schedule(f) {
		line := &p.Lines[k]
		// Lines are laid out as they are first visited, so a sweep reads memory in order.
		if line.Crossings == nil {
			*line = newLine(f.Walls, f.Directions[k], crossings)
			crossings = line.Crossings[len(line.Crossings):]
			p.Tilted = p.Tilted || line.Slope != 0 || line.Curvature != 0
		}
		p.Visits = append(p.Visits, line)
	}
	return p
}

func newLine(walls []polytope.Wall, direction polytope.Direction, space []simd.Crossing) simd.Line {
	line := simd.Line{Crossings: space}
	precision := 0.0
	for e, index := range direction.Walls {
		wall, rate := walls[index], direction.Rates[e]
		if math.IsInf(1/rate, 0) {
			continue
		}
		low, high := wall.Lower/rate, wall.Upper/rate
		line.Crossings = append(line.Crossings, simd.Crossing{
			Coordinate: int(index), Rate: rate, Inverse: 1 / rate, Behind: min(low, high), Ahead: max(low, high),
		})
		precision += wall.Precision * rate * rate
		line.Slope += wall.Slope * rate
		if wall.Curvature > 0 {
			line.Curvature += wall.Curvature * rate * rate
			line.Pulls = append(line.Pulls, simd.Pull{Coordinate: int(index), Weight: wall.Curvature * rate})
		}
	}
	// Where a chord is short beside the body, a move to its far side keeps the
	// chain going the same way, as over-relaxation does. Where it spans the body,
	// a uniform draw is already independent.
	// On a slice under an exponential density, it is the mirror image that is.
	flatness := 1 - 1.2*math.Abs(line.Slope)/math.Sqrt(max(precision, 1e-300))
	line.Jitter = max(min(1/precision, 1)*flatness, leastJitter)
	return line
}

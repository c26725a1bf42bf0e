package linprog

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
)

// Potential is one variable's part in minus the logarithm of a density:
// ½ Curvature (x − Centre)² + Slope·x.
type Potential struct{ Curvature, Centre, Slope float64 }

// Gradient returns the derivative at x.
func (p Potential) Gradient(x dd.Float) float64 { return p.Curvature*x.Minus(p.Centre) + p.Slope }

// Centre moves the region's point near the minimum of the potentials plus the
// logarithmic barrier, which must exist. With no potentials that is the analytic
// centre. It returns the curvature there, for each variable.
func (r *Region) Centre(ctx context.Context, null *gaussian.Null, potentials []Potential) ([]float64, error) {
	const near = 0.6
	w := newPath(&r.Problem, r.Core, r.Point)
	// Against a steep potential the barrier starts as strong, and then fades.
	strength := 1.0
	for j, p := range potentials {
		strength = max(strength, math.Abs(p.Gradient(w.x[j]))*min(1+math.Abs(w.x[j].Hi), r.Upper[j]-r.Lower[j]))
	}
	for k := range w.sides {
		w.sides[k].dual *= strength
	}
	force := make([]float64, len(potentials))
	for range maxSteps / 2 {
		w.weigh(r.restrainFree)
		for j, p := range potentials {
			w.precision[j] += p.Curvature
			force[j] = -p.Gradient(w.x[j])
		}
		if err := null.Factor(ctx, w.precision); err != nil {
			return nil, err
		}
		targets := slices.Repeat([]float64{strength}, len(w.sides))
		step := null.Mean(w.push(targets, force))
		primal, dual := w.lengths(step, targets, near)
		w.recentre(step, targets)
		if strength == 1 && min(primal, dual) == 1 {
			break
		}
		if min(primal, dual) > near/3 {
			strength = max(1, strength/5)
		}
	}
	r.Point = w.x
	return w.precision, nil
}

// recentre is [path.advance] for a step towards the centre. There the duals only
// weigh the sides, so each takes its whole step, as far as it stays well positive.
func (w *path) recentre(step []dd.Float, targets []float64) {
	const leastKept = 0.2
	length, _ := w.lengths(step, targets, 0.95)
	for k := range w.sides {
		s := &w.sides[k]
		s.dual *= max(1-s.dualRate(step, targets[k]), leastKept)
	}
	w.move(step, length)
}

// restrainFree gives a variable with no bounds the precision that it must have.
func (r *Region) restrainFree(j int) float64 {
	if finite(r.Lower[j]) || finite(r.Upper[j]) {
		return 0
	}
	return 0.01
}

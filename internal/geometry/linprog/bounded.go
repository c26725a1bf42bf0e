package linprog

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
)

// plainlyBounded tries a shortcut that spares a dense region its cone: only a
// bounded one has an analytic centre. If it finds the centre it moves there.
//
// A Newton step in which no slack doubles gives multipliers of the right sign
// on every side, which rules out a ray. That holds as long as the restraint on
// free variables played no real part, which also rules out a line.
func (r *Region) plainlyBounded(ctx context.Context) (bool, error) {
	const steps, faint, far = 50, 1e-12, 1e15
	if _, dense := r.Core.(*gaussian.Dense); !dense {
		return false, nil
	}
	w := newPath(&r.Problem, r.Core, r.Point)
	targets := slices.Repeat([]float64{1}, len(w.sides))
	for range steps {
		w.weigh(func(j int) float64 { return faint * r.restrainFree(j) })
		if ctx.Err() != nil || r.Core.Factor(w.precision) == 0 {
			break
		}
		step, _ := r.Core.Mean(w.push(targets, nil), nil)
		primal, dual := w.lengths(step, targets, 0.3)
		w.advance(step, targets)
		restraint := 0.0
		if primal == 1 && dual == 1 {
			if restraint = r.restraint(w.precision, step); restraint < 0.1 {
				r.Point = w.x
				return true, nil
			}
		}
		if restraint > 0.5 || slices.ContainsFunc(w.sides, func(s side) bool { return math.Abs(w.x[s.variable].Hi) > far }) {
			break
		}
	}
	// The chase has stretched the core's basis past use.
	var err error
	r.Core, err = gaussian.NewDense(ctx, r.A, r.Threads)
	return false, cmp.Or(err, ctx.Err())
}

// restraint returns the part that the precisions of free variables played in a step.
func (r *Region) restraint(precision []float64, step []dd.Float) (part float64) {
	for j, variance := range r.Core.Variances() {
		if r.restrainFree(j) > 0 {
			part += precision[j] * (variance + step[j].Hi*step[j].Hi)
		}
	}
	return part
}

package linprog

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dd"
)

// Minimize returns a point of the region at which cost·x is least. The cost
// must be bounded below. Where many points tie, it returns one amid them.
//
// The path is followed until the duality gap is thin. What is left of it is
// nearly straight, so one last step to its end gives the value to a few units
// in the last place.
func (r *Region) Minimize(ctx context.Context, cost []float64) ([]dd.Float, error) {
	size := floats.Norm(cost, math.Inf(1))
	if size == 0 {
		return r.Point, nil
	}
	// The cost is scaled exactly, by a power of two. Multiples of the rows are
	// moved into it as they are found, so that no step has to cancel them again.
	scale := math.Exp2(-math.Round(math.Log2(size)))
	reduced := make([]dd.Float, len(cost))
	for j, c := range cost {
		reduced[j] = dd.Of(-c * scale)
	}
	w := newPath(&r.Problem, r.Core, r.Point)
	for range maxSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		w.factor()
		step, y := w.core.Mean(dd.Round(reduced), w.missed)
		for j, pull := range w.A.Combine(y) {
			reduced[j] = reduced[j].Add(pull)
		}
		force := dd.Round(reduced)
		gap := w.dualityGap(force) / (scale*w.size(cost) + 1e-3)
		if gap < 10*thin || gap < 1e-8 && w.health < 100*exhausted {
			return w.finish(step), nil
		}
		if w.health < exhausted/1000 {
			break
		}
		w.correct(step, force)
	}
	return nil, ErrPrecision
}

// dualityGap bounds how far the point is from optimal, given the force that is
// left on each variable. A variable is taken to move by no more than its own size.
func (w *path) dualityGap(force []float64) (gap float64) {
	for j, f := range force {
		gap += math.Abs(f) * min(math.Abs(w.x[j].Minus(w.pressed(j, -f))), 1+math.Abs(w.x[j].Hi))
	}
	return gap
}

// size returns the size of the terms of cost·x.
func (w *path) size(cost []float64) (size float64) {
	for j, c := range cost {
		size += math.Abs(c * w.x[j].Hi)
	}
	return size
}

// finish takes the last step, and puts the variables that it all but brings to
// a bound on that bound.
func (w *path) finish(step []dd.Float) []dd.Float {
	var reached []side
	for _, s := range w.sides {
		if s.rate(step) > 0.999 && s.slack < 1e-6*(1+math.Abs(s.limit)) {
			reached = append(reached, s)
		}
	}
	length := 1.0
	for _, s := range w.sides {
		if overshoot := (s.rate(step) - 1) * s.slack; overshoot > roundOff*(1+math.Abs(s.limit)) {
			length = min(length, 1/s.rate(step))
		}
	}
	w.move(step, length)
	for _, s := range reached {
		if math.Abs(w.x[s.variable].Minus(s.limit)) < thin*(1+math.Abs(s.limit)) {
			w.x[s.variable] = dd.Of(s.limit)
		}
	}
	for j, x := range w.x {
		w.x[j] = w.clamp(j, x)
	}
	return w.x
}

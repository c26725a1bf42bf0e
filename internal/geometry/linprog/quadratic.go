package linprog

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
)

// Lowest returns a point of the region at which the sum of the potentials is
// least, and a bound on how much lower that sum can be. It must be bounded below.
//
// This is a convex quadratic program whose matrix is diagonal, so it adds only
// the curvatures to the equations of the path. For any multipliers y of the rows,
// the least of Σ potentials − y·(A x − B) within the bounds is a lower bound, and
// is found one variable at a time.
func (r *Region) Lowest(ctx context.Context, potentials []Potential) (x []dd.Float, gap float64, err error) {
	w := newPath(&r.Problem, r.Core, r.Point)
	strength := w.steepness(potentials)
	if strength == 0 {
		return r.Point, 0, nil
	}
	for k := range w.sides {
		w.sides[k].dual *= strength
	}
	pull, force, multipliers := make([]dd.Float, len(potentials)), make([]float64, len(potentials)), make([]float64, len(w.B))
	resolve := func() {
		for j, p := range potentials {
			force[j] = pull[j].Minus(p.Gradient(w.x[j]))
		}
	}
	gap = math.Inf(1)
	for steps := 0; steps < maxSteps/2 && w.health > exhausted/1000; steps++ {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		w.factorCurved(potentials, strength)
		resolve()
		step, y := w.core.Mean(force, w.missed)
		for j, more := range w.A.Combine(y) {
			pull[j] = pull[j].Add(more)
		}
		resolve()
		value, size := w.potential(potentials)
		room := w.room(potentials, force)
		for i := range multipliers {
			multipliers[i] += y[i].Hi
			room += math.Abs(multipliers[i] * w.missed[i].Hi)
		}
		if room < gap {
			x, gap = slices.Clone(w.x), room
		}
		if room < 10*thin*size {
			w.finish(step)
			if last, _ := w.potential(potentials); last <= value {
				return w.x, max(room-(value-last), 0), nil
			}
			break
		}
		w.correct(step, force)
	}
	if x == nil {
		return nil, 0, ErrPrecision
	}
	return x, gap, nil
}

// steepness returns the most that a potential changes when its variable moves by its own size.
func (w *path) steepness(potentials []Potential) (steepest float64) {
	for j, p := range potentials {
		reach := min(1+math.Abs(w.x[j].Hi), w.Upper[j]-w.Lower[j])
		steepest = max(steepest, (math.Abs(p.Gradient(w.x[j]))+p.Curvature*reach)*reach)
	}
	return steepest
}

// factorCurved sets up Newton's equations with the potentials' curvatures.
func (w *path) factorCurved(potentials []Potential, strength float64) {
	w.caution = min(w.caution*max(1, ailing/w.health), 1e10)
	restraint := w.caution
	if len(w.sides) == 0 {
		restraint *= 1e-12 * strength // with no barrier to fade, it is slight from the start
	}
	w.weigh(func(int) float64 { return restraint })
	for j, p := range potentials {
		w.precision[j] += p.Curvature
	}
	w.health = w.core.Factor(w.precision)
	w.missed = w.residual(w.x)
}

// potential returns the sum of the potentials, and the size of its terms, which is never quite zero.
func (w *path) potential(potentials []Potential) (value, size float64) {
	for j, p := range potentials {
		offset := w.x[j].Minus(p.Centre)
		square, line := p.Curvature*offset*offset/2, p.Slope*w.x[j].Hi
		value, size = value+square+line, size+square+math.Abs(line)
		size += 1e-3*math.Abs(p.Slope) + 1e-12*p.Curvature*(1+p.Centre*p.Centre)
	}
	return value, size
}

// room returns how far the sum can fall if each variable yields to the force that
// is left on it. One that nothing stops is taken to move by its own size.
func (w *path) room(potentials []Potential, force []float64) (room float64) {
	for j, f := range force {
		if f == 0 {
			continue
		}
		limit, curvature := w.Lower[j], potentials[j].Curvature
		if f > 0 {
			limit = w.Upper[j]
		}
		reach := math.Abs(f) / curvature
		if finite(limit) {
			reach = min(reach, math.Abs(w.x[j].Minus(limit)))
		} else if curvature == 0 {
			reach = 1 + math.Abs(w.x[j].Hi)
		}
		room += reach * (math.Abs(f) - curvature*reach/2)
	}
	return room
}

package redundancy

import (
	"math"
	"slices"
)

// extents holds how far the body is known to reach. A side beyond that is never
// touched, and any number of such sides can be dropped together.
type extents struct {
	body       *body
	equalities *equalities
	// walls is numbered by side, and coordinates in the same way.
	walls, coordinates []float64
	// fresh says that an extent has shrunk enough to be worth passing on.
	fresh bool
}

func newExtents(b *body, e *equalities) *extents {
	return &extents{b, e, slices.Clone(b.limits), slices.Repeat([]float64{math.Inf(1)}, 2*b.normals.Columns()), true}
}

func (x *extents) shrink(extent *float64, to float64) {
	if to < *extent {
		*extent, x.fresh = to, x.fresh || to < *extent/2
	}
}

// learn draws on the proof that a side is redundant. The weighted distances
// from the proof's sides add up to the distance from its bound, so none can
// exceed that wall's whole width.
func (x *extents) learn(side int, p proof) {
	x.shrink(&x.walls[side], p.bound*(1+Margin))
	width := (p.bound + x.walls[side^1]) * (1 + clearance)
	for _, t := range p.terms {
		x.shrink(&x.walls[t.side^1], width/t.weight-t.limit)
	}
}

// settle passes extents between the walls and the coordinates, and drops the
// sides that they rule out.
func (x *extents) settle() {
	const passes = 10
	for pass := 0; pass < passes && x.fresh; pass++ {
		x.fresh = false
		for side := range x.walls {
			x.propagate(side)
		}
		for _, terms := range x.equalities.rows {
			x.balance(terms, 0)
			x.balance(terms, 1)
		}
	}
	for side, extent := range x.walls {
		if extent < (1-clearance)*x.body.limits[side] {
			x.body.drop(side)
		}
	}
}

// propagate bounds a side's wall by the greatest values of its terms, and each
// term from below by the opposite side and the greatest values of the others.
func (x *extents) propagate(side int) {
	columns, values := x.body.normals.Row(side / 2)
	rising := func(k int) int { // the way in which term k rises
		if values[k] > 0 {
			return 2*int(columns[k]) + side%2
		}
		return 2*int(columns[k]) + 1 - side%2
	}
	sum, open := 0.0, -1
	for k, value := range values {
		switch extent := x.coordinates[rising(k)]; {
		case !math.IsInf(extent, 1):
			sum += math.Abs(value) * extent
		case open >= 0:
			return
		default:
			open = k
		}
	}
	room := (sum + x.walls[side^1]) * (1 + Margin)
	if open >= 0 {
		x.shrink(&x.coordinates[rising(open)^1], room/math.Abs(values[open]))
		return
	}
	x.shrink(&x.walls[side], sum*(1+Margin))
	for k, value := range values {
		x.shrink(&x.coordinates[rising(k)^1], room/math.Abs(value)-x.coordinates[rising(k)])
	}
}

// balance uses that the terms of an equality move by zero in all, so none can
// go one way by more than the others can go the other.
func (x *extents) balance(terms []flow, way int) {
	sum, open := 0.0, -1
	for k, f := range terms {
		switch extent := x.walls[f.side^way]; {
		case !math.IsInf(extent, 1):
			sum += f.rate * extent
		case open >= 0:
			return
		default:
			open = k
		}
	}
	for k, f := range terms {
		if side := f.side ^ way; open < 0 {
			x.shrink(&x.walls[side^1], sum*(1+Margin)/f.rate-x.walls[side])
		} else if k == open {
			x.shrink(&x.walls[side^1], sum*(1+Margin)/f.rate)
		}
	}
}

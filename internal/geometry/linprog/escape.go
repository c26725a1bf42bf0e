package linprog

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
)

// Escape returns a direction in which the region goes on for ever and no
// potential rises, or nil if there is none and the density can be normalised.
// If strict is set, the potentials must fall. No such direction moves only some
// of the variables that this one does.
//
// The directions form a cone, and the cone within a box is one more problem to
// reduce: the certificates that pin all its variables prove that there is none.
func (r *Region) Escape(ctx context.Context, potentials []Potential, strict bool) ([]float64, error) {
	open := sparse.Where(len(r.Lower), func(j int) bool {
		return (!finite(r.Lower[j]) || !finite(r.Upper[j])) && potentials[j].Curvature == 0
	})
	if len(open) == 0 {
		return nil, nil
	}
	if bounded, err := r.plainlyBounded(ctx); bounded || err != nil {
		return nil, err
	}
	rows, err := gaussian.ThinOut(ctx, r.A, sparse.All(len(r.B)), open)
	if err != nil {
		return nil, err
	}
	cone := r.cone(rows, open, sparse.Gather(potentials, open))
	region, err := cone.reduceKnown(ctx)
	if err != nil {
		return nil, err
	}
	inside := region.Whole(region.offCentre())
	// The direction will be one in which this variable moves.
	anchor := len(open)
	if !strict {
		anchor = slices.IndexFunc(sparse.All(len(open)), region.Varies)
	}
	if !region.Varies(anchor) {
		return nil, nil
	}
	edge, err := cone.edge(ctx, region, inside, anchor)
	if err != nil {
		return nil, err
	}
	direction := make([]float64, len(r.Lower))
	for k, j := range open {
		direction[j] = edge[k].Hi
	}
	return direction, nil
}

// reduceKnown is Reduce for a problem that is known to have a point.
func (p *Problem) reduceKnown(ctx context.Context) (*Region, error) {
	region, err := p.Reduce(ctx)
	if errors.Is(err, ErrEmpty) {
		return nil, ErrPrecision
	}
	return region, err
}

// cone returns the directions of escape that lie in the unit box. Slopes add one
// more variable, the amount by which they fall.
func (r *Region) cone(rows, open []int, potentials []Potential) *Problem {
	cone := &Problem{A: r.A, Threads: r.Threads}
	for _, j := range open {
		lower, upper := -1.0, 1.0
		if finite(r.Lower[j]) {
			lower = 0
		}
		if finite(r.Upper[j]) {
			upper = 0
		}
		cone.Lower, cone.Upper = append(cone.Lower, lower), append(cone.Upper, upper)
	}
	steepest := 0.0
	for _, p := range potentials {
		steepest = max(steepest, math.Abs(p.Slope))
	}
	if steepest > 0 || len(open) < len(r.Lower) || len(rows) < len(r.B) {
		cone.A = r.A.Select(rows, open)
	}
	if steepest > 0 {
		for k, p := range potentials {
			if p.Slope != 0 {
				cone.A.Put(k, p.Slope)
			}
		}
		cone.A.Put(cone.A.AddColumn(), steepest)
		cone.A.EndRow()
		cone.Lower, cone.Upper = append(cone.Lower, 0), append(cone.Upper, 1)
	}
	cone.B = make([]dd.Float, cone.A.Rows())
	return cone
}

// offCentre returns a point inside at which no variable happens to be zero.
func (r *Region) offCentre() []dd.Float {
	w := newPath(&r.Problem, r.Core, r.Point)
	w.move(r.Directions[0], 0.5/max(1, w.steepest(r.Directions[0])))
	return w.x
}

// edge returns an extreme ray of the cone that has the signs of the point
// inside: the shortest, by slightly random weights, that moves the anchor by 1.
func (p *Problem) edge(ctx context.Context, cone *Region, inside []dd.Float, anchor int) ([]dd.Float, error) {
	n := len(inside)
	orthant := Problem{p.A, p.B, make([]float64, n), make([]float64, n), p.Threads, p.Digits}
	cost := make([]float64, n)
	stream := random.New(0)
	for _, j := range cone.Variables {
		sign := math.Copysign(1, inside[j].Hi)
		orthant.Lower[j], orthant.Upper[j] = min(0, sign*math.Inf(1)), max(0, sign*math.Inf(1))
		cost[j] = sign * (1 + stream.Float64())
		if j == anchor {
			orthant.Lower[j], orthant.Upper[j] = sign, sign
		}
	}
	region, err := orthant.reduceKnown(ctx)
	if err != nil {
		return nil, err
	}
	least, err := region.Minimize(ctx, sparse.Gather(cost, region.Variables))
	if err != nil {
		return nil, err
	}
	edge := region.Whole(least)
	largest := floats.Norm(dd.Round(edge), math.Inf(1))
	for j, rate := range edge {
		if math.Abs(rate.Hi) < thin*largest {
			edge[j] = dd.Float{}
		}
	}
	for i, missed := range p.residual(edge) {
		if math.Abs(missed.Hi) > 100*p.tolerance(i, edge) {
			return nil, ErrPrecision
		}
	}
	return edge, nil
}

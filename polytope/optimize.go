package polytope

import (
	"context"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Optimize returns the best value of the objective over the body, and a point
// that attains it. It returns an [*EmptyError] if there is no point, and an
// [*UnboundedError] if there is no best; the body itself may be unbounded.
//
// The value is right to about the last digit, so a row that holds the objective
// to it leaves exactly the optimal face.
func (s *System) Optimize(ctx context.Context) (value float64, point []float64, err error) {
	p, region, err := s.findHull(ctx, RoundOptions{})
	if err != nil {
		return 0, nil, err
	}
	cost := sparse.Gather(p.cost(), region.Variables)
	slopes := make([]linprog.Potential, len(cost))
	for j, c := range cost {
		slopes[j].Slope = c
	}
	direction, err := region.Escape(ctx, slopes, true)
	if direction != nil {
		err = p.unboundedError("the objective is unbounded: it improves for ever", region, direction)
	}
	if err != nil {
		return 0, nil, err
	}
	best, err := region.Minimize(ctx, cost)
	if err != nil {
		return 0, nil, err
	}
	x, sum := p.values(region, best), dd.Of(s.Objective.Constant)
	for _, term := range s.Objective.Terms {
		sum = sum.Add(x[term.Variable].Scale(term.Coefficient))
	}
	return plain(sum.Hi), dd.Round(x), nil
}

// cost returns the objective as one to minimise over the columns.
func (p *standard) cost() []float64 {
	cost, sign := make([]float64, len(p.units)), 1.0
	if p.system.Objective.Maximize {
		sign = -1
	}
	for _, term := range p.system.Objective.Terms {
		cost[term.Variable] += sign * term.Coefficient * p.units[term.Variable]
	}
	return cost
}

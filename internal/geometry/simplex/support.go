package simplex

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Support reports for each column whether it is other than zero somewhere in a cone,
// which is a problem whose limits are all zero or infinite.
//
// The columns that have a sign are pushed away from zero together. Those that move
// may then take either sign, since a multiple of the point that moved them makes up
// for it. When no more can move, what is left is a subspace, and a random point of it
// is zero only where all its points are.
func Support(ctx context.Context, cone Problem) ([]bool, error) {
	shrunk := Shrink(cone)
	shrunk.MostFill = cone.MostFill
	s, n := New(shrunk.Problem), shrunk.A.Columns()
	signed := sparse.Where(n, func(j int) bool { return s.lower[j] == 0 || s.upper[j] == 0 })
	s.Crash()
	for before := -1; len(signed) != before; {
		cost := make([]float64, n)
		for _, j := range signed {
			s.SetLimits(j, max(s.lower[j], -1)*s.units[j], min(s.upper[j], 1)*s.units[j])
			cost[j] = -(s.lower[j] + s.upper[j]) / s.units[j]
		}
		s.SetCost(cost)
		if err := s.Solve(ctx); err != nil {
			return nil, err
		}
		before = len(signed)
		signed = slices.DeleteFunc(signed, func(j int) bool {
			moved := s.nonzero(j)
			if moved {
				s.SetLimits(j, math.Inf(-1), math.Inf(1))
			}
			return moved
		})
	}
	for _, j := range signed {
		s.SetLimits(j, 0, 0)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for j := range n {
		s.Place(j, (1+random.Float64())*s.units[j])
	}
	s.SetCost(nil)
	if err := s.Solve(ctx); err != nil {
		return nil, err
	}
	support := make([]bool, cone.A.Columns())
	for j := range support {
		k := shrunk.Images[j].Variable
		support[j] = k >= 0 && s.nonzero(k)
	}
	return support, nil
}

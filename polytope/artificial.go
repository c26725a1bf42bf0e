package polytope

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/geometry/simplex"
)

// ArtificialBound returns the size of bound by which a metabolic model says "no limit":
// the least from 1000 up that a tenth of the variables have, or infinity if there is none.
func (s *System) ArtificialBound() float64 { return s.commonBound(1000) }

// commonBound returns the least size of bound, from a given one up, that a tenth of the variables have.
func (s *System) commonBound(from float64) float64 {
	users := make(map[float64]int)
	for _, v := range s.Variables {
		users[math.Abs(v.Lower)]++
		if math.Abs(v.Upper) != math.Abs(v.Lower) {
			users[math.Abs(v.Upper)]++
		}
	}
	least := math.Inf(1)
	for bound, n := range users {
		if bound >= from && 10*n >= len(s.Variables) {
			least = min(least, bound)
		}
	}
	return least
}

// Unlimited reports for each variable whether it would be unbounded without the bounds
// of the given size or more. Such a flux lies on an internal cycle or between unlimited
// exchanges, and under the uniform law its size says nothing about the cell.
func (s *System) Unlimited(ctx context.Context, artificial float64) ([]bool, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	// These are the variables that move in the cone of directions that no real limit stops.
	var lower, upper []float64
	open := func(low, high, from float64) {
		lower, upper = append(lower, 0), append(upper, 0)
		if low <= -from {
			lower[len(lower)-1] = math.Inf(-1)
		}
		if high >= from {
			upper[len(upper)-1] = math.Inf(1)
		}
	}
	for _, v := range s.Variables {
		open(v.Lower, v.Upper, artificial)
	}
	for _, row := range s.Rows {
		open(row.Lower, row.Upper, math.Inf(1))
	}
	return simplex.Support(ctx, simplex.Problem{A: s.matrix(s.withoutRoundOff().Rows), Lower: lower, Upper: upper})
}

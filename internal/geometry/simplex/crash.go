package simplex

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Crash gives a new solver a better first basis: columns without cost replace the
// variables of equalities, as far as the basis stays triangular. Those come first that
// are free to move either way, and then the short ones.
func (s *Solver) Crash() {
	const mostGrowth = 1e6
	s.restore()
	columns := sparse.Where(s.firstRow, func(j int) bool { return s.cost[j] == 0 && s.lower[j] < s.upper[j] })
	penalty := make([]int, s.firstRow)
	for _, j := range columns {
		if v := &s.variables[j]; v.value == v.lower || v.value == v.upper {
			penalty[j] = s.height
		}
		penalty[j] += len(s.columns.Line(int32(j)))
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(penalty[a], penalty[b]) })
	// A triangle can be as ill-conditioned as any matrix. growth solves Bᵀy = ±1 as B is
	// built, with the signs that make y large, and is zero in rows that have no pivot.
	touched, growth := make([]bool, s.height), make([]float64, s.height)
	for _, j := range columns {
		column, sum := s.columns.Line(int32(j)), 0.0
		pivot := s.crashPivot(column, touched)
		for _, e := range column {
			sum += e.Value * growth[e.At]
		}
		if math.Abs(sum)+1 > mostGrowth*math.Abs(pivot.Value) {
			continue
		}
		growth[pivot.At] = -(sum + math.Copysign(1, sum)) / pivot.Value
		for _, e := range column {
			touched[e.At] = true
		}
		in, out := &s.variables[j], &s.variables[s.firstRow+int(pivot.At)]
		in.basic, in.counted, out.basic = true, false, false
	}
}

// crashPivot returns a column's large entry in the shortest equality that no column of the
// triangle has touched, or zero.
func (s *Solver) crashPivot(column []entry, touched []bool) (pivot entry) {
	const stable = 0.1
	largest := 0.0
	for _, e := range column {
		largest = max(largest, math.Abs(e.Value))
	}
	for _, e := range column {
		own := s.firstRow + int(e.At)
		if !touched[e.At] && s.lower[own] == s.upper[own] && math.Abs(e.Value) >= stable*largest &&
			(pivot.Value == 0 || len(s.rows.Line(e.At)) < len(s.rows.Line(pivot.At))) {
			pivot = e
		}
	}
	return pivot
}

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
	const stable = 0.1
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
	touched := make([]bool, s.height)
	for _, j := range columns {
		column, largest, row := s.columns.Line(int32(j)), 0.0, int32(-1)
		for _, e := range column {
			largest = max(largest, math.Abs(e.Value))
		}
		for _, e := range column {
			own := s.firstRow + int(e.At)
			if !touched[e.At] && s.lower[own] == s.upper[own] && math.Abs(e.Value) >= stable*largest &&
				(row < 0 || len(s.rows.Line(e.At)) < len(s.rows.Line(row))) {
				row = e.At
			}
		}
		if row < 0 {
			continue
		}
		for _, e := range column {
			touched[e.At] = true
		}
		in, out := &s.variables[j], &s.variables[s.firstRow+int(row)]
		in.basic, in.counted, out.basic = true, false, false
	}
}

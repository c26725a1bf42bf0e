package polytope

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Loops reports for each variable whether it can take part in an internal cycle: a
// flux that keeps every balance, uses no exchange, and runs each reaction in a
// direction that its bounds allow. Such a flux has nothing to drive it.
//
// The balances are the model's own equality rows, and an exchange is a variable that is
// in only one of them. The size of a bound plays no part, and neither does an inequality
// or a row that an edit has added.
func (s *System) Loops(ctx context.Context) ([]bool, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	s = s.withoutRoundOff()
	all := s.matrix(s.Rows)
	counts := all.Select(sparse.Where(len(s.Rows), s.isBalance), sparse.All(len(s.Variables))).ColumnCounts()
	kept := all.Select(sparse.Where(len(s.Rows), s.keepsCycles), sparse.All(len(s.Variables)))
	return simplex.Support(ctx, cycleCone(kept, func(j int) (lower, upper float64) {
		if s.Annotation(j).Net {
			return -1, 1
		} else if counts[j] < 2 {
			return 0, 0
		}
		return s.Variables[j].Lower, s.Variables[j].Upper
	}))
}

// isBalance leaves out an equality that only sets one variable, as a bound would.
func (s *System) isBalance(i int) bool {
	if was := s.unedited; was != nil && (i >= len(was.Rows) || was.Rows[i].Lower != was.Rows[i].Upper) {
		return false
	}
	row := s.Rows[i]
	return row.Lower == row.Upper && (row.Lower == 0 || len(row.Terms) > 1)
}

// keepsCycles reports whether a row holds along every cycle, as a balance or as the
// definition of a net flux.
func (s *System) keepsCycles(i int) bool {
	row := s.Rows[i]
	return s.isBalance(i) || row.Lower == row.Upper && slices.ContainsFunc(row.Terms, func(t Term) bool {
		return s.Annotation(t.Variable).Net && s.Variables[t.Variable].Name == row.Name
	})
}

// cycleCone returns the fluxes that keep the balances, in which each variable has a
// sign that it can have within the given limits.
func cycleCone(balances *sparse.Matrix, limits func(j int) (lower, upper float64)) simplex.Problem {
	size := balances.Columns() + balances.Rows()
	cone := simplex.Problem{A: balances, Lower: make([]float64, size), Upper: make([]float64, size)}
	for j := range balances.Columns() {
		lower, upper := limits(j)
		if lower < 0 {
			cone.Lower[j] = math.Inf(-1)
		}
		if upper > 0 {
			cone.Upper[j] = math.Inf(1)
		}
	}
	return cone
}

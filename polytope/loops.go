package polytope

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Loops reports for each variable whether it can take part in an internal cycle: a
// flux that keeps every balance, uses no exchange, and runs each reaction in a
// direction that its bounds allow. Such a flux has nothing to drive it.
//
// The balances are the equality rows, and an exchange is a variable that is in only
// one of them. The size of a bound plays no part, and neither does an inequality row.
func (s *System) Loops(ctx context.Context) ([]bool, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	balances := s.balances()
	counts := balances.ColumnCounts()
	return simplex.Support(ctx, cycleCone(balances, func(j int) (lower, upper float64) {
		if counts[j] < 2 {
			return 0, 0
		}
		return s.Variables[j].Lower, s.Variables[j].Upper
	}))
}

// isBalance leaves out an equality that only sets one variable, as a bound would.
func (r Row) isBalance() bool { return r.Lower == r.Upper && (r.Lower == 0 || len(r.Terms) > 1) }

func (s *System) balances() *sparse.Matrix {
	a := sparse.New(len(s.Variables), 0)
	for _, row := range s.Rows {
		if row.isBalance() {
			putTerms(a, row.Terms)
			a.EndRow()
		}
	}
	return a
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

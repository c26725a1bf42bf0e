package simplex

import (
	"cmp"
	"context"
	"errors"
)

// Minimize solves one program, with a cost on its columns. It does most of the work
// on the [Shrunk] problem, and returns a solver of p itself that has confirmed the
// outcome, with that solver's error. There is no solver if the work was cut short.
func Minimize(ctx context.Context, p Problem, cost []float64) (*Solver, error) {
	shrunk := Shrink(p)
	shrunk.MostFill = cmp.Or(p.MostFill, DenseFill(p.A.Rows()))
	small := New(shrunk.Problem)
	small.SetCost(shrunk.Cost(cost))
	small.Crash()
	// Whatever else it finds, its basis is only a start.
	if err := small.persist(ctx); errors.Is(err, ErrFill) && p.MostFill == 0 {
		small = throughFeasible(ctx, shrunk, cost)
	} else if errors.Is(err, ErrFill) {
		return nil, err
	}
	if p.MostFill = 0; ctx.Err() != nil {
		return nil, ctx.Err()
	}
	full := shrunk.Lift(p, small)
	full.SetCost(cost)
	full.Pivots = small.Pivots
	return full, full.persist(ctx)
}

// DenseFill is the number of entries in the factors of a basis from which it counts as dense.
func DenseFill(rows int) int { return 50*rows + 50_000 }

// throughFeasible finds a point first, and then lowers the cost by the primal method. Costs can
// force the dual method onto tiny pivots, and so through huge values and dense bases. With none, it
// may take the largest.
func throughFeasible(ctx context.Context, shrunk *Shrunk, cost []float64) *Solver {
	shrunk.MostFill = 0
	s := New(shrunk.Problem)
	if s.Crash(); s.persist(ctx) == nil {
		s.SetCost(shrunk.Cost(cost))
		_ = s.persist(ctx) // the solver of the whole problem has the last word
	}
	return s
}

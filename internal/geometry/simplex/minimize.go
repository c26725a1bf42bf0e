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
	shrunk.MostFill, p.MostFill = p.MostFill, 0
	small := New(shrunk.Problem)
	small.SetCost(shrunk.Cost(cost))
	small.Crash()
	// Whatever else it finds, its basis is only a start.
	if err := small.persist(ctx); errors.Is(err, ErrFill) || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	full := shrunk.Lift(p, small)
	full.SetCost(cost)
	full.Pivots = small.Pivots
	return full, full.persist(ctx)
}

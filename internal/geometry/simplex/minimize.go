package simplex

import "context"

// Minimize solves one program, with a cost on its columns. It does most of the work
// on the [Shrunk] problem, and returns a solver of p itself that has confirmed the
// outcome, with that solver's error.
func Minimize(ctx context.Context, p Problem, cost []float64) (*Solver, error) {
	shrunk := Shrink(p)
	small := New(shrunk.Problem)
	small.SetCost(shrunk.Cost(cost))
	small.Crash()
	_ = small.persist(ctx) // whatever it finds, its basis is only a start
	full := shrunk.Lift(p, small)
	full.SetCost(cost)
	full.Pivots = small.Pivots
	return full, full.persist(ctx)
}

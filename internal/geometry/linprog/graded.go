package linprog

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
)

// graded is a core that works on the rows T·A of an elimination, and speaks of A.
//
// The normal equations lose their digits where wide variables cancel in a
// combination of the rows and leave only narrow ones. Elimination forms those
// combinations before anything is squared.
type graded struct {
	*gaussian.Sparse
	elimination *elimination
}

func newGraded(e *elimination) *graded { return &graded{gaussian.NewSparse(e.matrix()), e} }

// regrade returns a core for the same rows that suits the given precisions.
func (p *Problem) regrade(ctx context.Context, core gaussian.Core, precision []float64) (gaussian.Core, error) {
	widths := make([]float64, len(precision))
	for j, v := range precision {
		widths[j] = 1 / math.Sqrt(v)
	}
	e, err := eliminate(ctx, p.A, widths, core.Independent(), nil)
	if err != nil {
		return nil, err
	}
	return newGraded(e), nil
}

// Independent implements [gaussian.Core].
func (g *graded) Independent() []int { return g.elimination.rows() }

// Mean implements [gaussian.Core].
func (g *graded) Mean(force []float64, r []dd.Float) (x, y []dd.Float) {
	var combined []dd.Float
	if r != nil {
		for _, v := range g.elimination.forward(func(i int) number { return number{Float: r[i]} }) {
			combined = append(combined, v.Float)
		}
	}
	x, y = g.Sparse.Mean(force, combined)
	return x, g.elimination.backward(y)
}

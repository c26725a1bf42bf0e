package gaussian

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/nullspace"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Null is a core for A x = 0 alone that never runs out of digits.
//
// Digits are lost where wide variables cancel in a combination of the rows and
// leave only narrow ones. With no right-hand side to respect, such combinations
// can be formed beforehand and take the rows' place.
type Null struct {
	core Core
	a    *sparse.Matrix
	rows []int
}

// NewNull takes over the core of a matrix.
func NewNull(a *sparse.Matrix, core Core) *Null { return &Null{core, a, core.Independent()} }

// Factor sets the precisions.
func (n *Null) Factor(ctx context.Context, precision []float64) error {
	const sound = 1e-24
	if err := ctx.Err(); err != nil {
		return err
	}
	present, isSparse := n.core.(*Sparse)
	if n.core.Factor(precision) > sound || !isSparse {
		return nil
	}
	weights, widths := make([]float64, len(precision)), make([]float64, len(precision))
	for j, p := range precision {
		weights[j], widths[j] = 1/p, 1/math.Sqrt(p)
	}
	graded, err := nullspace.Echelon(ctx, n.a.Select(n.rows, sparse.All(len(widths))), widths)
	if err == nil {
		n.core, err = planSparse(ctx, graded, weights, present.threads)
	}
	return err
}

// Mean returns the mean under a force.
func (n *Null) Mean(force []float64) []dd.Float {
	x, _ := n.core.Mean(force, nil)
	return x
}

// Variances returns the variance of each coordinate.
func (n *Null) Variances() []float64 { return n.core.Variances() }

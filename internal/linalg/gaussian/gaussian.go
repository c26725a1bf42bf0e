// Package gaussian is the one numerical core beneath reducing and rounding: a
// Gaussian with independent coordinates, conditioned on linear equalities A x = r.
// Projections, Newton steps and marginal variances are all questions about it.
package gaussian

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/ldl"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Core is the Gaussian with log density force·x − ½ Σ precision[j] x[j]², on
// the points with A x = r. A new one has unit precisions.
type Core interface {
	// Independent lists rows of A that span the rest, which are ignored.
	Independent() []int
	// Factor sets the precisions. It returns about 1e-32 over the relative
	// error of what follows, so that 1 is ideal and 1e-32 useless.
	Factor(precision []float64) (health float64)
	// Mean returns the mean x, and the multipliers y of the rows, for which
	// precision·x = force + Aᵀy. A nil force or r stands for zeros.
	Mean(force []float64, r []dd.Float) (x, y []dd.Float)
	// Variances returns the variance of each coordinate.
	Variances() []float64
}

// New returns the core that suits the matrix.
func New(ctx context.Context, a *sparse.Matrix, threads int) (Core, error) {
	// Dense algebra on a basis of the null space is this much faster, for each
	// multiplication, than sparse double-double algebra.
	const advantage = 10
	// Below this much work the more precise core is quick enough.
	const slight = 3e5
	dimension := float64(max(a.Columns()-a.Rows(), 1))
	breakEven := max(slight, float64(a.Columns())*dimension*dimension/advantage)
	if plan := ldl.NewPlan(ctx, a, breakEven); plan != nil && plan.Work <= breakEven {
		return newSparse(a, plan, ones(a.Columns()), threads), nil
	}
	assembly := 0.0
	for _, count := range a.ColumnCounts() {
		assembly += float64(count) * float64(count) / 2
	}
	if assembly > breakEven || 2*len(slackless(a)) < a.Rows() {
		return NewDense(ctx, a, threads)
	}
	return planSparse(ctx, a, ones(a.Columns()), threads)
}

// Restrict is [New] for a matrix of some rows and columns of that of another core, whose
// order of elimination it may keep. The rows are in ascending order.
func Restrict(ctx context.Context, whole Core, part *sparse.Matrix, rows []int, threads int) (Core, error) {
	if s, isSparse := whole.(*Sparse); isSparse {
		if plan := s.plan.Restrict(part, rows); plan != nil {
			return newSparse(part, plan, ones(part.Columns()), threads), ctx.Err()
		}
	}
	return New(ctx, part, threads)
}

// planSparse returns the sparse core, whatever it costs.
func planSparse(ctx context.Context, a *sparse.Matrix, weights []float64, threads int) (Core, error) {
	plan := ldl.NewPlan(ctx, a, math.Inf(1))
	if plan == nil {
		return nil, ctx.Err()
	}
	return newSparse(a, plan, weights, threads), nil
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// slackless lists the rows that have no slack.
func slackless(a *sparse.Matrix) []int {
	slacks := a.Slacks()
	return sparse.Where(a.Rows(), func(i int) bool { return slacks[i] < 0 })
}

// Direction returns a random vector x with A x = 0, for a matrix of n columns.
// At unit precisions, it is a standard normal vector of the null space.
func Direction(core Core, n int, stream *rand.Rand) []dd.Float {
	force := make([]float64, n)
	for j := range force {
		force[j] = stream.NormFloat64()
	}
	x, _ := core.Mean(force, nil)
	return x
}

package markov

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/markov/internal/krylov"
	"github.com/carom-mc/carom/markov/internal/mmatrix"
)

// block is the part of I − P on some of the states, with what has been learnt about it.
type block struct {
	*mmatrix.Matrix
	ctx     context.Context
	threads int
	// rough asks for estimates, with little work and no checks.
	rough bool

	planned bool
	order   *mmatrix.Plan

	// law is a closed class's stationary law. Its logarithm outlasts underflow
	// if the class is reversible, and is otherwise held above that of leastMass.
	law, logLaw []float64
	reversible  bool
	// weights are in proportion to the law of a reversible class.
	weights []wide
	// depth is the greatest number of edges between the first state and another.
	depth int
	// sharp is set if every entry of logLaw is accurate.
	sharp bool
}

const (
	leastMass = 1e-300
	// iterationWork is the number of entries that an iterative method may visit.
	iterationWork = 3e10
	roughSaving   = 30
)

// plan returns the order of elimination, or nil if that does not fit.
func (b *block) plan() *mmatrix.Plan {
	if !b.planned {
		b.planned, b.order = true, mmatrix.NewPlan(b.ctx, b.Matrix)
	}
	return b.order
}

// with returns a block of the same pattern and law with other weights.
func (b *block) with(m *mmatrix.Matrix) *block {
	other := *b
	other.Matrix = m
	return &other
}

// products returns how many products with the block make up the given work.
func (b *block) products(work float64) int {
	if b.rough {
		work /= roughSaving
	}
	return int(min(work/float64(b.Entries()+8*b.Order()), float64(20*b.Order()+200)))
}

// dense says that the rows are so long that a product outweighs the rest of a step.
func (b *block) dense() bool {
	const longRow = 200
	return b.Entries() > longRow*b.Order()
}

// similar returns the product with diag(diagonal) + sign·S·W/S, for S = diag(scale).
// Where rows are long, it costs less to scale each vector than W once.
func (b *block) similar(diagonal []float64, sign float64, scale []float64) func(dst, x []float64) {
	unscaled := make([]float64, b.Order())
	return func(dst, x []float64) {
		b.Multiply(b.threads, dst, diagonal, sign, b.Out, floats.DivTo(unscaled, x, scale))
		floats.Mul(dst, scale)
	}
}

// scalable says that [block.similar] pays with this scale, and is safe from underflow.
func (b *block) scalable(scale []float64) bool {
	return b.dense() && scale != nil && slices.Min(scale) > 1e-50 && slices.Min(b.Diagonal) > 1e-100 && b.span() < 1e100
}

// span bounds the modulus of the block's eigenvalues.
func (b *block) span() float64 { return 2 * slices.Max(b.Diagonal) }

// root returns √π, or nil if the block is not a closed class.
func (b *block) root() []float64 {
	if b.law == nil {
		return nil
	}
	root := make([]float64, len(b.logLaw))
	for i, log := range b.logLaw {
		root[i] = math.Exp(log / 2)
	}
	return root
}

// regular returns the block's matrix, pinned at its likeliest state if it is closed.
func (b *block) regular() *mmatrix.Matrix {
	if b.law == nil {
		return b.Matrix
	}
	return b.Pinned(floats.MaxIdx(b.law))
}

// solver returns a function that solves A·x = rhs for rhs ≥ 0, and gives the
// largest residual over the largest entry of rhs, or zero after elimination.
func (b *block) solver() (solve func(rhs []float64) (x []float64, residual float64), err error) {
	if b.plan() == nil {
		return b.iterate, b.ctx.Err()
	}
	factors, err := b.plan().Factor(b.ctx, b.threads, b.Matrix)
	return func(rhs []float64) ([]float64, float64) {
		x := slices.Clone(rhs)
		factors.Solve(x)
		return x, 0
	}, err
}

func (b *block) iterate(rhs []float64) (x []float64, residual float64) {
	x, scaled := make([]float64, len(rhs)), floats.DivTo(make([]float64, len(rhs)), rhs, b.Diagonal)
	krylov.Solve(b.ctx, b.jacobi(b.Diagonal, b.Out, b.In()), x, scaled, b.products(iterationWork))
	for i := range x {
		x[i] = max(x[i], 0)
	}
	b.Multiply(b.threads, scaled, b.Diagonal, -1, b.Out, x)
	return x, floats.Distance(scaled, rhs, math.Inf(1)) / max(slices.Max(rhs), leastMass)
}

// jacobi returns the matrix with the given diagonal and weights, each row divided by its diagonal entry.
func (b *block) jacobi(diagonal, weights, transposed []float64) krylov.Operator {
	multiply := b.Product(b.threads, diagonal, -1, weights, transposed)
	return krylov.Operator{Order: b.Order(), Apply: func(dst, x []float64) {
		multiply(dst, x)
		floats.Div(dst, diagonal)
	}}
}

// isTrap reports whether elimination failed because a pivot left the range of a float64.
func isTrap(err error) bool {
	_, is := errors.AsType[mmatrix.TrapError](err)
	return is
}

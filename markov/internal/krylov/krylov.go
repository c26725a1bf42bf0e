// Package krylov finds extreme eigenvalues and solves linear systems from
// products with a matrix alone, by working in the span of x, Ax, A²x and so on.
//
// [Lanczos] is the recurrence β(k) v(k+1) = (A − α(k)) v(k) − β(k−1) v(k−1) for a
// symmetric matrix, and [Dominant] is Arnoldi's A·V = V·H for any other; both are in
// Saad, Numerical Methods for Large Eigenvalue Problems, 2011. [Solve] is van der
// Vorst's BiCGSTAB (SIAM J. Sci. Stat. Comput. 13, 1992).
package krylov

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
)

// Operator is a square matrix, known by its products.
type Operator struct {
	Order int
	// Apply sets dst to the product with x.
	Apply func(dst, x []float64)
	// Known is nil, or a left and right eigenvector of length one that the search for eigenvalues leaves out.
	Known []float64
}

func (op Operator) vector() []float64 { return make([]float64, op.Order) }

// Deflate removes from x its part along the known eigenvector.
func (op Operator) Deflate(x []float64) {
	if op.Known != nil {
		simd.AddScaled64(x, -simd.Dot64(op.Known, x), op.Known)
	}
}

// start returns a unit vector in a random direction, the same one on every call.
func (op Operator) start() []float64 {
	x, rng := op.vector(), random.New(0)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	op.Deflate(x)
	normalize(x)
	return x
}

// normalize scales x to length one, unless it is zero, and returns the length it had.
func normalize(x []float64) float64 {
	length := norm(x)
	if length > 0 {
		floats.Scale(1/length, x)
	}
	return length
}

func norm(x []float64) float64 {
	if square := simd.Dot64(x, x); square > 1e-280 && square < 1e280 {
		return math.Sqrt(square)
	}
	return floats.Norm(x, 2)
}

package sweep

import (
	"context"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
)

// A solve ends when its residual has fallen by this factor.
const tolerance = 0.01

// normal is the matrix Aᵀ·diag(weights)·A.
type normal struct {
	a, transposed *sparse.Matrix
	weights       []float64
	// inverses are those of its diagonal.
	inverses []float64
	// flats are vectors of unit length under the matrix, whose small eigenvalues the
	// diagonal would miss.
	flats []*sparse.Matrix
}

func newNormal(a, transposed *sparse.Matrix, weights []float64) *normal {
	n := &normal{a: a, transposed: transposed, weights: weights, inverses: make([]float64, transposed.Rows())}
	for k := range n.inverses {
		diagonal := 1e-300
		rows, values := transposed.Row(k)
		for e, value := range values {
			diagonal += weights[rows[e]] * value * value
		}
		n.inverses[k] = 1 / diagonal
	}
	return n
}

// solve uses up a right-hand side, in preconditioned conjugate gradients.
// The lanes have one spectrum, so they count as one long vector and share their steps.
func (n *normal) solve(ctx context.Context, residual []simd.Lanes, steps int) []simd.Lanes {
	vector := func() []simd.Lanes { return simd.MakeAligned[simd.Lanes](len(residual)) }
	x, direction, image, middle := vector(), vector(), vector(), simd.MakeAligned[simd.Lanes](len(n.weights))
	r := simd.Flatten(residual)
	n.precondition(direction, residual)
	size := simd.Dot64(r, simd.Flatten(direction))
	for goal := tolerance * tolerance * size; steps > 0 && size > goal && ctx.Err() == nil; steps-- {
		n.a.Multiply(middle, direction)
		scaleLanes(middle, n.weights, middle)
		n.transposed.Multiply(image, middle)
		length, before := size/simd.Dot64(simd.Flatten(direction), simd.Flatten(image)), size
		simd.AddScaled64(simd.Flatten(x), length, simd.Flatten(direction))
		simd.AddScaled64(r, -length, simd.Flatten(image))
		n.precondition(image, residual)
		size = simd.Dot64(r, simd.Flatten(image))
		simd.AddScaled64(simd.Flatten(image), size/before, simd.Flatten(direction))
		direction, image = image, direction
	}
	return x
}

// precondition multiplies by the inverse of the diagonal, plus v·vᵀ for each flat v.
func (n *normal) precondition(dst, src []simd.Lanes) {
	scaleLanes(dst, n.inverses, src)
	for _, flat := range n.flats {
		var along [1]simd.Lanes
		flat.Multiply(along[:], src)
		columns, values := flat.Row(0)
		for e, k := range columns {
			for lane, length := range &along[0] {
				dst[k][lane] += values[e] * length
			}
		}
	}
}

func scaleLanes(dst []simd.Lanes, factors []float64, src []simd.Lanes) {
	for i, f := range factors {
		d, s := &dst[i], &src[i]
		d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7] = f*s[0], f*s[1], f*s[2], f*s[3], f*s[4], f*s[5], f*s[6], f*s[7]
	}
}

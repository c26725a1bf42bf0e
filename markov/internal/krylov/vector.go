package krylov

import (
	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// Vector is a complex vector.
type Vector struct{ Real, Imag []float64 }

// Dot returns the sum of x[i]·y[i], with neither conjugated.
func (x Vector) Dot(y Vector) complex128 {
	return complex(simd.Dot64(x.Real, y.Real)-simd.Dot64(x.Imag, y.Imag), simd.Dot64(x.Real, y.Imag)+simd.Dot64(x.Imag, y.Real))
}

// Conjugate returns the vector with the opposite imaginary part.
func (x Vector) Conjugate() Vector {
	return Vector{x.Real, floats.ScaleTo(make([]float64, len(x.Imag)), -1, x.Imag)}
}

// Distance returns the length of x − factor·y.
func (x Vector) Distance(factor complex128, y Vector) float64 {
	parts := make([]float64, 0, 2*len(x.Real))
	for i := range x.Real {
		rest := complex(x.Real[i], x.Imag[i]) - factor*complex(y.Real[i], y.Imag[i])
		parts = append(parts, real(rest), imag(rest))
	}
	return norm(parts)
}

// Times returns the product with x, without its part along the known eigenvector.
func (op Operator) Times(x Vector) Vector {
	times := func(part []float64) []float64 {
		image := op.vector()
		if norm(part) != 0 {
			op.Apply(image, part)
			op.Deflate(image)
		}
		return image
	}
	return Vector{times(x.Real), times(x.Imag)}
}

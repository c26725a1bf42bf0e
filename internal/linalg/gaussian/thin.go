package gaussian

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
)

// ThinOut drops, by Gram-Schmidt, those of the given rows that plainly depend on
// the others. It acts only on dense rows that outnumber the variables that
// they can have, whose normal equations would be far larger than they need be.
//
// Rows are shuffled, and those at a wide angle taken first. Neighbours in a smooth
// family, such as the values of a polynomial along a grid, span the rest too narrowly
// to compute with.
func ThinOut(ctx context.Context, a *sparse.Matrix, rows, variables []int) ([]int, error) {
	const dependent = 1e-14
	n := len(variables)
	if len(rows) <= n {
		return rows, nil
	}
	part := a.Select(rows, variables)
	if 10*part.Entries() < len(rows)*n {
		return rows, nil
	}
	var kept []int
	var basis [][]float64
	waiting := random.New(0).Perm(len(rows))
	for _, angle := range []float64{1e-2, 1e-4, 1e-8, dependent} {
		var later []int
		for _, i := range waiting {
			if err := ctx.Err(); err != nil || len(kept) == n {
				return kept, err
			}
			columns, values := part.Row(i)
			v := remainder(n, columns, values, basis)
			switch left, whole := floats.Norm(v, 2), floats.Norm(values, 2); {
			case left > angle*whole:
				floats.Scale(1/left, v)
				kept, basis = append(kept, rows[i]), append(basis, v)
			case left > dependent*whole:
				later = append(later, i)
			}
		}
		waiting = later
	}
	return kept, nil
}

// remainder returns the part of a row of n columns that an orthonormal basis leaves.
func remainder(n int, columns []int32, values []float64, basis [][]float64) []float64 {
	v := make([]float64, n)
	for k, j := range columns {
		v[j] = values[k]
	}
	for range 2 { // the second pass removes the first one's round-off
		for _, b := range basis {
			simd.AddScaled64(v, -simd.Dot64(v, b), b)
		}
	}
	return v
}

package mmatrix_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/markov/internal/mmatrix"
)

func TestBandsGiveTheProductOnAnyThreads(t *testing.T) {
	for _, n := range []int{1, 7, 70_001} {
		rng, moves, x := random.New(1), sparse.Pattern{Start: []int{0}}, make([]float64, n)
		var weights []float64
		for i := range n {
			row := []int{rng.IntN(n), rng.IntN(n), rng.IntN(n)}
			slices.Sort(row)
			for _, j := range slices.Compact(row) {
				if j != i {
					moves.To, weights = append(moves.To, int32(j)), append(weights, rng.Float64())
				}
			}
			moves.Start, x[i] = append(moves.Start, len(weights)), rng.NormFloat64()
		}
		m := mmatrix.New(mmatrix.SparsePattern(moves), weights, slices.Repeat([]float64{3}, n))
		want, one, five := make([]float64, n), make([]float64, n), make([]float64, n)
		m.Multiply(1, want, m.Diagonal, -1, m.Out, x)
		m.Product(1, m.Diagonal, -1, m.Out, m.In())(one, x)
		m.Product(5, m.Diagonal, -1, m.Out, m.In())(five, x)
		if !floats.EqualApprox(one, want, 1e-14) || !slices.Equal(one, five) {
			t.Errorf("the products of order %d differ", n)
		}
	}
}

func TestAFullMatrixIsMultipliedFromTheLeft(t *testing.T) {
	const n = 803
	rng, weights, sums, x := random.New(1), make([]float64, n*n), make([]float64, n), make([]float64, n)
	for i := range n {
		for j := range n {
			if (i-j)%5 != 0 {
				weights[i*n+j] = rng.Float64()
			}
		}
		sums[i], x[i] = floats.Sum(weights[i*n:][:n]), 1+rng.Float64()/10
	}
	m := mmatrix.New(mmatrix.FullPattern(n), weights, sums)
	want, one, five := make([]float64, n), make([]float64, n), make([]float64, n)
	m.Multiply(1, want, m.Diagonal, -1, m.In(), x)
	m.MultiplyLeft(1, one, m.Diagonal, -1, x)
	m.MultiplyLeft(5, five, m.Diagonal, -1, x)
	if !floats.EqualApprox(one, want, 1e-11) || !slices.Equal(one, five) {
		t.Error("the products differ")
	}
	if floats.Scale(-1, want); !floats.EqualApprox(m.Imbalance(x), want, 1e-11) {
		t.Error("the imbalance differs from the product")
	}
}

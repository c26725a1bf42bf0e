package simd_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func uniforms(n int) []float64 {
	x, rng := make([]float64, n), random.New(uint64(n))
	for i := range x {
		x[i] = rng.Float64()
	}
	return x
}

func TestSumAndLeastSeeEveryEntry(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		const n = 53
		for i := range n {
			x := uniforms(n)
			x[i] = -1e-300
			if sum, least := simd.SumAndLeast(x); math.Abs(sum-floats.Sum(x)) > 1e-13 || least != x[i] {
				t.Errorf("entry %d: got %v and %v", i, sum, least)
			}
			x[i] = math.NaN()
			if sum, _ := simd.SumAndLeast(x); !math.IsNaN(sum) {
				t.Errorf("entry %d is not a number, but the sum is %v", i, sum)
			}
		}
	})
}

func TestMixRowsAddsBothCombinations(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		shares := [2][simd.MixedRows]float64{{1, -2, 3, 5}, {0.5, 7, -1, 4}}
		for n := range 30 {
			rows, sums := uniforms(simd.MixedRows*n), [2][]float64{uniforms(n), make([]float64, n)}
			want := [2][]float64{uniforms(n), make([]float64, n)}
			simd.MixRows(sums, &shares, rows)
			for k, sum := range sums {
				for i, share := range shares[k] {
					floats.AddScaled(want[k], share, rows[i*n:][:n])
				}
				if !floats.EqualApprox(sum, want[k], 1e-14) {
					t.Errorf("length %d: got %v, want %v", n, sum, want[k])
				}
			}
		}
	})
}

func TestAddScaledExactlyLosesNothing(t *testing.T) {
	exactSum := func(terms ...float64) float64 {
		sum := new(big.Float).SetPrec(400)
		for _, term := range terms {
			sum.Add(sum, big.NewFloat(term))
		}
		rounded, _ := sum.Float64()
		return rounded
	}
	testkit.EachKernel(t, func(t *testing.T) {
		const alpha, start = 0.7, 1.3
		for n := range 40 {
			x, high, low := uniforms(n), slices.Repeat([]float64{start}, n), make([]float64, n)
			total, rest := simd.AddScaledExactly(high, low, alpha, x, 32)
			floats.Scale(alpha, x)
			for i, product := range x {
				if lost := exactSum(start, product, -high[i], -low[i]); lost != 0 {
					t.Errorf("entry %d of %d lost %v", i, n, lost)
				}
			}
			if lost := exactSum(append(x, -total, -rest)...); math.Abs(lost) > 1e-28 {
				t.Errorf("the total of %d entries lost %v", n, lost)
			}
		}
	})
}

func TestBalancedSeesEveryPair(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		const n, first = 19, 12
		weights, square := uniforms(n), make([]float64, n*n)
		for e := range square {
			i, j := e/n, e%n
			square[e] = float64(i*j%5) / weights[i]
		}
		for e, value := range square {
			later, earlier := max(e/n, e%n), min(e/n, e%n)
			seen := earlier < first && later >= first && later < first+simd.BalancedRows
			for _, wrong := range []float64{value*(1+1e-11) + 1e-300, math.Inf(1)} {
				if square[e] = wrong; simd.Balanced(square, weights, first, 1e-12) == seen {
					t.Errorf("with %v for %v at (%d, %d), the answer is %v", wrong, value, e/n, e%n, seen)
				}
			}
			square[e] = value
		}
	})
}

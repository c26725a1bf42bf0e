package simd_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestBlendIsAWeightedSumOfRows(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := random.New(1)
		for n := range 200 {
			stride, weights := n+n%3, make([]float64, n%7)
			rows, got, want := make([]float64, len(weights)*stride), make([]float64, n+1), make([]float64, n+1)
			for i := range rows {
				rows[i] = rng.NormFloat64()
			}
			for k := range weights {
				weights[k] = rng.NormFloat64()
				floats.AddScaled(want[:n], weights[k], rows[k*stride:][:n])
			}
			floats.AddConst(1, got[:n])
			if simd.Blend(got[:n], weights, rows, stride); !floats.EqualApprox(got, want, 1e-13) {
				t.Fatalf("%d entries: got %v, want %v", n, got, want)
			}
		}
	})
}

package simd_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestVectorPairKernelsMatchGonum(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := random.New(1)
		for n := range 80 {
			x, y := make([]float64, n), make([]float64, n)
			for i := range x {
				x[i], y[i] = rng.NormFloat64(), rng.NormFloat64()
			}
			want := append(floats.AddScaledTo(make([]float64, n), y, 0.3, x), floats.Dot(x, y), floats.Distance(x, y, 1))
			dot, distance := simd.Dot64(x, y), simd.Distance64(x, y)
			simd.AddScaled64(y, 0.3, x)
			if got := slices.Concat(y, []float64{dot, distance}); !floats.EqualApprox(got, want, 1e-13) {
				t.Fatalf("length %d: got %v, want %v", n, got, want)
			}
		}
	})
}

func TestFoldAndRange(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := random.New(1)
		for n := 1; n < 80; n++ {
			x, folded := make([]float64, n), make([]float64, n)
			for i := range x {
				x[i] = rng.NormFloat64()
				folded[i] = math.Abs(x[i] - 0.3)
			}
			if low, high := simd.Range64(x); low != slices.Min(x) || high != slices.Max(x) {
				t.Fatalf("%v has the range %v to %v", x, low, high)
			}
			if simd.Fold64(x, 0.3); !slices.Equal(x, folded) {
				t.Fatalf("got %v, want %v", x, folded)
			}
		}
	})
}

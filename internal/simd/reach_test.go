package simd_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestReachFindsTheChord(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := random.New(1)
		for trial := range 700 {
			n := trial % 70
			y, rate, lower, upper := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
			wantBehind, wantAhead, wantWall := math.Inf(-1), math.Inf(1), -1
			for i := range n {
				y[i], rate[i] = rng.NormFloat64(), float64(rng.IntN(3))*rng.NormFloat64()
				// One limit in three is infinite.
				lower[i], upper[i] = y[i]-rng.Float64()/float64(rng.IntN(3)), y[i]+rng.Float64()/float64(rng.IntN(3))
				a, b := (lower[i]-y[i])/rate[i], (upper[i]-y[i])/rate[i]
				wantBehind = max(wantBehind, min(a, b))
				if max(a, b) < wantAhead {
					wantAhead, wantWall = max(a, b), i
				}
			}
			behind, ahead, wall := simd.Reach(y, rate, lower, upper)
			if wall != wantWall || !floats.EqualApprox([]float64{behind, ahead}, []float64{wantBehind, wantAhead}, 1e-12) {
				t.Fatalf("%d walls: got %v, %v, %d; want %v, %v, %d", n, behind, ahead, wall, wantBehind, wantAhead, wantWall)
			}
		}
	})
}

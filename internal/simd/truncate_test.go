package simd_test

import (
	"math"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// between returns the standard normal's mass from a to b, through the nearer tail.
func between(a, b float64) float64 {
	if a+b > 0 {
		a, b = -b, -a
	}
	return (math.Erfc(-b/math.Sqrt2) - math.Erfc(-a/math.Sqrt2)) / 2
}

func TestTruncationInvertsTheLawBetweenItsLimits(t *testing.T) {
	const n = 2 * simd.TruncationBlock
	testkit.EachKernel(t, func(t *testing.T) {
		rng := random.New(1)
		for trial := range 600 {
			cut := simd.Truncation{Lower: -0.5, Upper: 0.25, Start: rng.Float64(), Stride: rng.Float64(), Linear: 0.5, Square: -0.01}
			if trial%2 == 0 {
				cut.Lower = math.Inf(-1)
			}
			var z, logWeights, low, high [n]float64
			for i := range n {
				high[i] = []float64{1, 6, 45}[trial%3] * (2*rng.Float64() - 1)
				low[i], logWeights[i] = high[i]+float64(i%4*2-1), 1
			}
			cut.Draw(z[:], logWeights[:], low[:], high[:])
			for i := range n {
				a, b := cut.Lower-low[i], cut.Upper-high[i]
				mass, slack := between(a, b), 5e-15*(4+b*b)
				if mass < simd.LeastMass {
					if !math.IsInf(logWeights[i], -1) || !(math.Abs(z[i]) < 40) {
						t.Fatalf("from %v to %v: got %v with log weight %v", a, b, z[i], logWeights[i])
					}
					continue
				}
				if want := 1 + math.Log(mass) + 0.5*high[i] - 0.01*high[i]*high[i]; !(math.Abs(logWeights[i]-want) < slack) {
					t.Fatalf("from %v to %v: log weight %v, want %v", a, b, logWeights[i], want)
				}
				if got, want := between(a, z[i])/mass, simd.Tent(cut.Start+float64(i)*cut.Stride); !(math.Abs(got-want) < 4*slack) {
					t.Fatalf("from %v to %v: %v is the quantile %v, want %v", a, b, z[i], got, want)
				}
			}
		}
	})
}

func BenchmarkTruncation(b *testing.B) {
	var z, logWeights, sums [4 * simd.TruncationBlock]float64
	cut := simd.Truncation{Lower: math.Inf(-1), Upper: 1, Stride: 0.618}
	for b.Loop() {
		cut.Draw(z[:], logWeights[:], sums[:], sums[:])
	}
}

package simd_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func randomNoise(rng *rand.Rand, count int) (noise []simd.Noise) {
	for range count {
		noise = append(noise, simd.Noise{rng.Uint64(), rng.Uint64(), rng.Uint64(), rng.Uint64()})
	}
	return noise
}

func TestExponentialsMatchTheirTwinAndTheirLaw(t *testing.T) {
	const mean = 3
	extremes := simd.Noise{0x7fffffff_80000000, 0xffffffff_00000000, 1, 0x7ffffffe_80000001}
	noise := append(randomNoise(random.New(1), 5000), extremes)
	testkit.EachKernel(t, func(t *testing.T) {
		got, want := make([]simd.Lanes, len(noise)), make([]simd.Lanes, len(noise))
		simd.Exponentials(got, noise, mean)
		defer simd.Use(simd.Portable)()
		simd.Exponentials(want, noise, mean)

		values := simd.Flatten(got)
		if !floats.EqualApprox(values, simd.Flatten(want), 1e-11) || slices.Min(values) <= 0 {
			t.Errorf("the numbers are %v from their twins, and the least is %v",
				floats.Distance(values, simd.Flatten(want), math.Inf(1)), slices.Min(values))
		}
		if average, sd := stat.MeanStdDev(values, nil); math.Abs(average-mean) > 0.06 || math.Abs(sd-mean) > 0.09 {
			t.Errorf("mean %v and standard deviation %v, want %v for both", average, sd, mean)
		}
	})
}

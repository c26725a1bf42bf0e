package simd_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// noiseOf returns blocks of noise, drawn in two parts.
func noiseOf(seed uint64, blocks int) []int32 {
	var state simd.Noise
	state.Seed(random.NewSource(seed))
	noise := make([]int32, (blocks+1)*simd.NoiseBlock)
	state.Fill(noise[:simd.NoiseBlock])
	state.Fill(noise[simd.NoiseBlock:])
	return noise[simd.NoiseBlock:]
}

func widened[T simd.Float | int32](values []T) (wide []float64) {
	for _, value := range values {
		wide = append(wide, float64(value))
	}
	return wide
}

func TestNoiseMatchesItsTwinAndIsUncorrelated(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		got := noiseOf(1, 2500)
		defer simd.Use(simd.Portable)()
		if !slices.Equal(got, noiseOf(1, 2500)) {
			t.Error("the noise differs from its twin's")
		}
		values := widened(got)
		for lag := 1; lag <= 4*simd.NoiseBlock; lag++ {
			if r := stat.Correlation(values[lag:], values[:len(values)-lag], nil); !(math.Abs(r) < 0.02) {
				t.Errorf("the correlation at lag %d is %v", lag, r)
			}
		}
	})
}

func TestNoiseIsXoshiro(t *testing.T) {
	// From the state 1, 2, 3, 4 one step gives 7, 0, 2¹⁸ + 2 and 6·2⁴⁵.
	state, noise := simd.Noise{{1}, {2}, {3}, {4}}, make([]int32, simd.NoiseBlock)
	state.Fill(noise)
	if want := (simd.Noise{{7}, {0}, {1<<18 + 2}, {6 << 45}}); state != want || noise[0] != 5 {
		t.Errorf("got %d and the state %v", noise[0], state)
	}
}

func TestExponentialsMatchTheirTwinAndTheirLaw(t *testing.T) {
	const mean = 3
	noise := noiseOf(1, 2500)
	copy(noise, []int32{0, 1, -1, -200, math.MaxInt32, math.MinInt32})
	testkit.EachKernel(t, func(t *testing.T) {
		got, want := make([]float32, len(noise)), make([]float32, len(noise))
		simd.Exponentials(got, noise, mean)
		defer simd.Use(simd.Portable)()
		simd.Exponentials(want, noise, mean)

		for i, value := range got {
			if ratio := value / want[i]; !(value > 0 && ratio > 1-1e-6 && ratio < 1+1e-6) {
				t.Fatalf("%d gives %v, and %v by the twin", noise[i], value, want[i])
			}
		}
		if average, sd := stat.MeanStdDev(widened(got), nil); math.Abs(average-mean) > 0.06 || math.Abs(sd-mean) > 0.09 {
			t.Errorf("mean %v and standard deviation %v, want %v for both", average, sd, mean)
		}
	})
}

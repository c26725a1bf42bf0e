package simd_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// randomLine returns a line in the box [-1, 2]^coordinates.
func randomLine(rng *rand.Rand, coordinates int) *simd.Line {
	line := &simd.Line{Jitter: 1 - rng.Float64(), Slope: float64(rng.IntN(3) - 1), Curvature: float64(rng.IntN(3))}
	for _, i := range rng.Perm(coordinates)[:1+rng.IntN(coordinates)] {
		rate := (0.5 + rng.Float64()) * float64(1-2*rng.IntN(2))
		line.Crossings = append(line.Crossings, simd.Crossing{
			Coordinate: i, Rate: rate, Inverse: 1 / rate, Behind: min(-1/rate, 2/rate), Ahead: max(-1/rate, 2/rate),
		})
	}
	for range rng.IntN(3) {
		line.Pulls = append(line.Pulls, simd.Pull{Coordinate: rng.IntN(coordinates), Weight: rng.NormFloat64()})
	}
	return line
}

func TestSweepMatchesItsTwinAndStaysInside(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		testkit.Property(t, func(t *rapid.T) {
			rng := random.New(rapid.Uint64().Draw(t, "seed"))
			got := make([]simd.Lanes, rapid.IntRange(1, 12).Draw(t, "coordinates"))
			sliced := rapid.Bool().Draw(t, "sliced")
			var lines []*simd.Line
			var noise []simd.Noise
			var drops []simd.Lanes
			for range rapid.IntRange(1, 6).Draw(t, "lines") {
				lines = append(lines, randomLine(rng, len(got)))
				noise = append(noise, simd.Noise{rng.Uint64(), rng.Uint64(), rng.Uint64(), rng.Uint64()})
				if sliced {
					drops = append(drops, simd.Lanes{0.01, 0.1, 0.3, 0.5, 1, 2, 4, 0.1 + rng.ExpFloat64()})
				}
			}
			want := slices.Clone(got)
			simd.Sweep(got, lines, noise, drops)
			defer simd.Use(simd.Portable)()
			simd.Sweep(want, lines, noise, drops)

			values := simd.Flatten(got)
			if !floats.EqualApprox(values, simd.Flatten(want), 1e-8) {
				t.Fatalf("got %v, want %v", got, want)
			}
			if slices.Min(values) < -1-1e-12 || slices.Max(values) > 2+1e-12 {
				t.Fatalf("%v is not within [-1, 2]", got)
			}
		})
	})
}

func TestTolledSweepMatchesItsTwinAndMovesAsThePlainOne(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := random.New(1)
		for range 100 {
			y, lines := make([]simd.Lanes, 1+rng.IntN(12)), make([]*simd.Line, 1+rng.IntN(6))
			for k := range lines {
				lines[k] = randomLine(rng, len(y))
				for range lines[k].Crossings {
					lines[k].Tolls = append(lines[k].Tolls, simd.Toll{Behind: rng.Float64(), Ahead: rng.Float64()})
				}
			}
			noise, drops := randomNoise(rng, len(lines)), make([]simd.Lanes, len(lines))
			simd.Exponentials(drops, randomNoise(rng, len(lines)), 1)

			var got, want simd.Lanes
			plain, twin := slices.Clone(y), slices.Clone(y)
			simd.SweepTolled(y, lines, noise, drops, &got)
			simd.Sweep(plain, lines, noise, drops)
			restore := simd.Use(simd.Portable)
			simd.SweepTolled(twin, lines, noise, drops, &want)
			restore()
			if !slices.Equal(y, plain) || !floats.EqualApprox(got[:], want[:], 1e-7) {
				t.Fatalf("moved to %v for %v, want %v for %v", y, got, plain, want)
			}
		}
	})
}

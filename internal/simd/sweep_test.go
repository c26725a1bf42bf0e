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

// sweepCase is a few random lines in the box [-1, 2]^coordinates.
type sweepCase[T simd.Float] struct {
	simd.Lines[T]
	coordinates int
	visits      []simd.Visit
	noise       []int32
	drops       []float32
}

func randomSweep[T simd.Float](rng *rand.Rand) *sweepCase[T] {
	c := &sweepCase[T]{coordinates: 1 + rng.IntN(12), visits: make([]simd.Visit, 1+rng.IntN(8))}
	for k := range c.visits {
		c.visits[k] = c.addLine(rng)
	}
	c.noise = noiseOf(rng.Uint64(), len(c.visits))
	c.drops = make([]float32, len(c.noise))
	simd.Exponentials(c.drops, noiseOf(rng.Uint64(), len(c.visits)), 1)
	return c
}

func (c *sweepCase[T]) addLine(rng *rand.Rand) simd.Visit {
	visit := simd.Visit{First: int32(len(c.Crossings)), Count: int32(1 + rng.IntN(c.coordinates)), Jitter: 1 - rng.Float32(), Tilt: -1}
	for _, i := range rng.Perm(c.coordinates)[:visit.Count] {
		rate := T(0.5+rng.Float64()) * T(1-2*rng.IntN(2))
		c.Crossings = append(c.Crossings, simd.Crossing[T]{
			At: int32(i * simd.Width[T]()), Rate: rate, Inverse: 1 / rate, Behind: min(-1/rate, 2/rate), Ahead: max(-1/rate, 2/rate),
		})
		c.Tolls = append(c.Tolls, simd.Toll{Behind: rng.Float64(), Ahead: rng.Float64()})
	}
	if rng.IntN(2) == 0 {
		pulls := rng.IntN(3)
		visit.Tilt = int32(len(c.Tilts))
		c.Tilts = append(c.Tilts, simd.NewTilt[T](float64(rng.IntN(3)-1), float64(rng.IntN(3)), len(c.Pulls), pulls))
		for range pulls {
			c.Pulls = append(c.Pulls, simd.Pull[T]{At: int32(rng.IntN(c.coordinates) * simd.Width[T]()), Weight: T(rng.NormFloat64())})
		}
	}
	return visit
}

func (c *sweepCase[T]) origin() []T { return make([]T, c.coordinates*simd.Width[T]()) }

func (c *sweepCase[T]) sweep(y []T) []float64 {
	simd.Sweep(y, &c.Lines, c.visits, c.noise, c.drops)
	return widened(y)
}

func checkSweep[T simd.Float](t *testing.T, agreement, slack float64) {
	testkit.EachKernel(t, func(t *testing.T) {
		testkit.Property(t, func(t *rapid.T) {
			c := randomSweep[T](random.New(rapid.Uint64().Draw(t, "seed")))
			got := c.sweep(c.origin())
			defer simd.Use(simd.Portable)()
			if want := c.sweep(c.origin()); !floats.EqualApprox(got, want, agreement) {
				t.Fatalf("got %v, want %v", got, want)
			}
			if slices.Min(got) < -1-slack || slices.Max(got) > 2+slack {
				t.Fatalf("%v is not within [-1, 2]", got)
			}
		})
	})
}

func TestSweepMatchesItsTwinAndStaysInside(t *testing.T) {
	t.Run("double", func(t *testing.T) { checkSweep[float64](t, 1e-9, 1e-12) })
	t.Run("single", func(t *testing.T) { checkSweep[float32](t, 1e-3, 1e-5) })
}

func TestSweepDoesNotMagnifyRoundOff(t *testing.T) {
	// The point is just past a limit that the line meets at a glancing angle.
	const rate, past = 1e-9, -1 - 1e-6
	lines := &simd.Lines[float32]{Crossings: []simd.Crossing[float32]{
		{At: 0, Rate: rate, Inverse: 1 / rate, Behind: -1 / rate, Ahead: 2 / rate},
		{At: 16, Rate: 1, Inverse: 1, Behind: -1, Ahead: 2},
	}}
	testkit.EachKernel(t, func(t *testing.T) {
		y := append(slices.Repeat([]float32{past}, 16), make([]float32, 16)...)
		simd.Sweep(y, lines, []simd.Visit{{Count: 2, Jitter: 1, Tilt: -1}}, noiseOf(1, 1), nil)
		if !(slices.Min(y) >= past && slices.Max(y) <= 2) {
			t.Errorf("moved to %v", y)
		}
	})
}

func TestTolledSweepMatchesItsTwinAndMovesAsThePlainOne(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		rng := random.New(1)
		for range 100 {
			c := randomSweep[float64](rng)
			var got, want simd.Lanes
			y := c.origin()
			simd.SweepTolled(y, &c.Lines, c.visits, c.noise, c.drops, &got)
			restore := simd.Use(simd.Portable)
			simd.SweepTolled(c.origin(), &c.Lines, c.visits, c.noise, c.drops, &want)
			restore()
			if plain := c.sweep(c.origin()); !slices.Equal(y, plain) || !floats.EqualApprox(got[:], want[:], 1e-7) {
				t.Fatalf("moved to %v for %v, want %v for %v", y, got, plain, want)
			}
		}
	})
}

package simd_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func randomBall(rng *rand.Rand, solid, total int) simd.Ball {
	b := simd.Ball{Gap: make([]float32, total), Speed: make([]float32, total), Solid: solid}
	for i := range total {
		b.Gap[i], b.Speed[i] = 0.1+float32(rng.ExpFloat64()), float32(rng.NormFloat64())
	}
	return b
}

func TestBounceMatchesItsTwin(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		testkit.Property(t, func(t *rapid.T) {
			rng := random.New(rapid.Uint64().Draw(t, "seed"))
			solid := simd.BounceBlock * rapid.IntRange(0, 9).Draw(t, "solid")
			total := solid + simd.BounceBlock*rapid.IntRange(1-min(solid, 1), 3).Draw(t, "passive")
			short, full := make([]int16, total), make([]float32, total)
			for i := range short {
				short[i] = int16(rng.Uint32())
				full[i] = float32(short[i])
			}
			bounce := func(b *simd.Ball) int { return b.Bounce(0.01, 1e-5, full, &full[0]) }
			if rapid.Bool().Draw(t, "short") {
				bounce = func(b *simd.Ball) int { return b.BounceShort(0.01, 1e-5, short, &short[0]) }
			}
			got := randomBall(rng, solid, total)
			want := simd.Ball{Gap: slices.Clone(got.Gap), Speed: slices.Clone(got.Speed), Solid: solid}
			gotSide := bounce(&got)
			defer simd.Use(simd.Portable)()
			wantSide := bounce(&want)

			for i := range total {
				if math.Abs(float64(got.Gap[i]-want.Gap[i]))+math.Abs(float64(got.Speed[i]-want.Speed[i])) > 4e-6 {
					t.Fatalf("side %d: gap %v and speed %v, want %v and %v", i, got.Gap[i], got.Speed[i], want.Gap[i], want.Speed[i])
				}
			}
			arrival := func(side int) float64 { return float64(want.Gap[side] / want.Speed[side]) }
			if gotSide != wantSide && (min(gotSide, wantSide) < 0 || gotSide >= solid || math.Abs(arrival(gotSide)/arrival(wantSide)-1) > 1e-3) {
				t.Fatalf("next side is %d, want %d", gotSide, wantSide)
			}
		})
	})
}

func TestBounceFindsTheNextSide(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		const n = 2 * simd.BounceBlock
		row := make([]float32, n)
		next := func(side int, gap, speed float32) int {
			b := simd.Ball{Gap: slices.Repeat([]float32{1}, n), Speed: slices.Repeat([]float32{-1}, n), Solid: n}
			b.Gap[side], b.Speed[side] = gap, speed
			return b.Bounce(0, 0, row, &row[0])
		}
		for side := range n {
			for _, gap := range []float32{50, 0, -1e-7} {
				if got := next(side, gap, 0.5); got != side {
					t.Errorf("a ball that nears only side %d, %v away, is aimed at %d", side, gap, got)
				}
				if got := max(next(side, gap, 0), next(side, gap, -0.5)); got != -1 {
					t.Errorf("a ball that nears no side is aimed at %d", got)
				}
			}
		}
	})
}

package simd_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestSweepSpinsMatchesItsTwin(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		checkSweepSpins[int16](t, 14)
		checkSweepSpins[int16](t, 40)
		checkSweepSpins[int32](t, 2_000_000)
	})
}

func checkSweepSpins[F simd.Field](t *testing.T, scale int) {
	const n, first = 50, 7
	rng := rand.New(rand.NewPCG(1, 2))
	weight := func() F { return F(rng.IntN(2*scale+1) - scale) }
	rows := simd.SpinRows{First: first, Reach: 9 * scale}
	for v := first; v < n-3; v++ {
		rows.Terms = append(rows.Terms, simd.NewSpinTerm(v%9, weight()))
		for range v % 9 {
			rows.Terms = append(rows.Terms, simd.NewSpinTerm(rng.IntN(n), weight()))
		}
	}
	var thresholds [simd.Thresholds + simd.Replicas]F
	for i := range thresholds {
		thresholds[i] = weight()
	}
	start := make([]uint64, n)
	for v := range start {
		start[v] = rng.Uint64()
	}

	got, want := slices.Clone(start), slices.Clone(start)
	var gotCosts, wantCosts [simd.Replicas]F
	simd.SweepSpins(got, rows, &thresholds, 3, &gotCosts)
	defer simd.Use(simd.Portable)()
	simd.SweepSpins(want, rows, &thresholds, 3, &wantCosts)
	if !slices.Equal(got, want) || gotCosts != wantCosts || slices.Equal(got, start) {
		t.Errorf("%T: spins %x and costs %v, want %x and %v", F(0), got, gotCosts, want, wantCosts)
	}
}

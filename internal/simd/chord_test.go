package simd_test

import (
	"math"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestAChordEndsAtAWallOrWhereItsSizesRunOut(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		const lanes = simd.LaneCount
		rng, inf := random.New(1), math.Inf(1)
		for trial := range 500 {
			n, rate := 1+trial%7, rng.NormFloat64()
			y := make([]float64, n*lanes)
			var total, move simd.Lanes
			var noise [lanes]int32
			var forms []simd.Form
			var crossings []simd.Crossing[float64]
			for i := range y {
				y[i], total[i%lanes], noise[i%lanes] = 2*rng.Float64()-1, -rng.ExpFloat64(), int32(rng.Uint32())
			}
			for i := range n {
				r, scale := rng.NormFloat64(), rng.NormFloat64()
				crossings = append(crossings, simd.Crossing[float64]{At: int32(i * lanes), Rate: r, Inverse: 1 / r, Behind: -3 / math.Abs(r), Ahead: 3 / math.Abs(r)})
				if rng.IntN(4) > 0 {
					forms = append(forms, simd.Form{At: i * lanes, Offset: rng.NormFloat64(), Scale: scale, Rate: scale * r})
				}
			}
			// at returns the total after a move, and how far the point is past its nearest wall.
			at := func(lane int, move float64) (sum, past float64) {
				sum, past = total[lane]+rate*move, -inf
				for _, form := range forms {
					value := form.Offset + form.Scale*y[form.At+lane]
					sum += math.Abs(value+form.Rate*move) - math.Abs(value)
				}
				for _, c := range crossings {
					past = max(past, math.Abs(y[int(c.At)+lane]+c.Rate*move)-3)
				}
				return sum, past
			}
			endless := simd.Lanes(slices.Repeat([]float64{inf}, lanes))
			chord, after, moved := simd.Chord{Back: endless, Ahead: endless}, total, slices.Clone(y)
			chord.CutByWalls(y, crossings)
			chord.CutBySizes(y, forms, &total, rate)
			chord.Mirror(&move, &noise, 0.5)
			simd.AddSizes(&after, y, forms, &move, rate)
			simd.Shift(moved, crossings, &move)
			for lane := range lanes {
				back, ahead := -chord.Back[lane], chord.Ahead[lane]
				want := back + ahead + float64(noise[lane])*0x1p-32*(ahead-back)
				want = max(min(want, 2*ahead-want), 2*back-want)
				sum, _ := at(lane, want)
				first, last := math.Max(at(lane, back)), math.Max(at(lane, ahead))
				misses := []float64{first, last, move[lane] - want, after[lane] - sum, moved[lane] - y[lane] - crossings[0].Rate*want}
				if back >= 0 || ahead <= 0 || slices.ContainsFunc(misses, func(miss float64) bool { return !(math.Abs(miss) < 1e-9) }) {
					t.Fatalf("trial %d, lane %d: the chord from %v to %v misses by %v", trial, lane, back, ahead, misses)
				}
			}
		}
	})
}

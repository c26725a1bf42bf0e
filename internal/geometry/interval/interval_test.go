package interval

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/testing/testkit"
)

// drawn returns an interval, perhaps with an infinite end, and a number in it.
func drawn(t *rapid.T) (Interval, float64) {
	v, reach := rapid.Float64Range(-9, 9).Draw(t, "value"), rapid.SampledFrom([]float64{0, 0.1, 3, math.Inf(1)})
	return Of(v-reach.Draw(t, "below"), v+reach.Draw(t, "above")), v
}

func TestOperationsHoldTheirValues(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		a, x := drawn(t)
		b, y := drawn(t)
		inverse := func(v float64) float64 { return 1 / v }
		for i, holds := range []bool{
			a.Add(b).Holds(x + y), a.Sub(b).Holds(x - y), a.Mul(b).Holds(x * y), a.Scale(y).Holds(x * y), a.Square().Holds(x * x),
			a.Image(math.Abs, 0).Holds(math.Abs(x)), x == 0 || a.Sides(inverse).Holds(1/x), a.Holds(a.Middle()), a.Meets(x, 7),
		} {
			if !holds {
				t.Fatalf("operation %d fails on %v in %v and %v in %v", i, x, a, y, b)
			}
		}
	})
}

func TestPolesAreApproachedFromWithin(t *testing.T) {
	inverse, inf := func(v float64) float64 { return 1 / v }, math.Inf(1)
	for a, want := range map[Interval]Interval{Of(0, 2): Of(0.5, inf), Of(-2, 0): Of(-inf, -0.5), Of(-1, 1): All()} {
		if got := a.Sides(inverse); got != want {
			t.Errorf("1/%v = %v, want %v", a, got, want)
		}
	}
}

func TestNarrowingKeepsThePointsThatMeetTheRows(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		box, x, row, sum := make(Box, 3), make([]float64, 3), Row{Coordinates: []int{0, 1, 2}}, 0.0
		for i := range box {
			box[i], x[i] = drawn(t)
			row.Coefficients = append(row.Coefficients, float64(rapid.IntRange(-2, 2).Draw(t, "coefficient")))
			sum += row.Coefficients[i] * x[i]
		}
		row.Limits = Of(sum-1e-9, sum+rapid.SampledFrom([]float64{1e-9, 1, math.Inf(1)}).Draw(t, "room"))
		if !box.Narrow([]Row{row}) || !box[0].Holds(x[0]) || !box[1].Holds(x[1]) || !box[2].Holds(x[2]) {
			t.Fatalf("%v has lost %v", box, x)
		}
	})
	shares, sumToOne := Box{Of(0, math.Inf(1)), Of(0.25, 9)}, []Row{{[]int{0, 1}, []float64{1, 1}, Point(1)}}
	if !shares.Narrow(sumToOne) || shares[0] != Of(0, 0.75) || At([]float64{1, 1}).Narrow(sumToOne) {
		t.Errorf("the shares narrow to %v", shares)
	}
}

func TestSearchClosesInOnAMinimum(t *testing.T) {
	f := func(b Box) Interval { return b[0].Sub(Point(1e6)).Abs().Add(b[1].Square()).Add(Point(3)) }
	best := math.Inf(1)
	floor, err := Search{
		Axes:  []int{0, 1},
		Bound: func(b Box) float64 { return f(b).Lo },
		Visit: func(b Box) float64 { best = min(best, f(At(b.Middle())).Lo); return best - 1e-6 },
	}.Run(t.Context(), Space(2), 1000)
	if err != nil || floor != 3 || best > 3+1e-6 {
		t.Errorf("the minimum lies from %v to %v; error %v", floor, best, err)
	}
}

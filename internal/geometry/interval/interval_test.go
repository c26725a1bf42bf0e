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

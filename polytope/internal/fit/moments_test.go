package fit

import (
	"math"
	"testing"
)

func TestTruncatedMoments(t *testing.T) {
	inf := math.Inf(1)
	for name, c := range map[string]struct {
		cavity
		lower, upper, mean, variance float64
	}{
		"untouched":   {cavity{6, 2}, -inf, 50, 3, 0.5},
		"half normal": {cavity{0, 1}, 0, inf, math.Sqrt(2 / math.Pi), 1 - 2/math.Pi},
		"flat":        {cavity{0, 1e-12}, 2, 5, 3.5, 0.75},
		"far tail":    {cavity{1e6, 1}, -inf, 0, -1e-6, 1e-12},
	} {
		mean, variance := c.truncated(c.lower, c.upper)
		if math.Abs(mean-c.mean) > 1e-4*math.Sqrt(c.variance) || math.Abs(variance/c.variance-1) > 1e-4 {
			t.Errorf("%s: got %v and %v, want %v and %v", name, mean, variance, c.mean, c.variance)
		}
	}
}

// Under a nearly flat cavity the factor is a Laplace density, whose mean distance from its kink is 1/price.
func TestOverhangOfALaplaceDensity(t *testing.T) {
	if got := (cavity{0, 1e-9}).overhang(0.3, 2); math.Abs(got-0.5) > 1e-5 {
		t.Errorf("got %v, want 0.5", got)
	}
	// With a slope of 1 the sides have rates 1 and 3, and the lesser holds 1/4 of the mass.
	if got := (cavity{1, 1e-9}).overhang(0, 2); math.Abs(got-2.0/12) > 1e-5 {
		t.Errorf("got %v, want 1/6", got)
	}
}

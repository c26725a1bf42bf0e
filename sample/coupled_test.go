package sample_test

import (
	"math"
	"testing"

	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// In 0 ≤ v ≤ 400 g, g ≤ 1, the volume at each g is gⁿ, and the fluxes are uniform below it.
func TestGrowthInManyRowsHasItsLaw(t *testing.T) {
	const n = 100
	s := shapes.Box(n+1, 0, math.Inf(1))
	s.Variables[0].Upper = 1
	for j := 1; j <= n; j++ {
		s.Rows = append(s.Rows, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: 1}, {Variable: 0, Coefficient: -400}}, Lower: math.Inf(-1)})
	}
	_, draws := longRun(t, s, sample.Options{Walk: "coordinate"})
	growth, flux := func(x []float64) float64 { return math.Pow(x[0], n+1) }, func(x []float64) float64 { return x[1] / (400 * x[0]) }
	if score := lawtest.Score(draws, growth, flux); score > lawtest.Limit {
		t.Errorf("the score is %.1f", score)
	}
}

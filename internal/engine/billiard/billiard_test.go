package billiard_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/engine/billiard"
	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

func tableOf(t *testing.T, system *polytope.System, density *polytope.Density) (*billiard.Table, []polytope.Readout) {
	t.Helper()
	body, err := system.Round(t.Context(), polytope.RoundOptions{Density: density})
	if err != nil {
		t.Fatal(err)
	}
	table, err := billiard.NewTable(t.Context(), frame.New(body), 0)
	if err != nil {
		t.Fatal(err)
	}
	return table, body.Variables
}

// fly returns the variables of each ball after each flight, and the hits on each side.
func fly(table *billiard.Table, readouts []polytope.Readout) (draws [][][]float64, hits []int) {
	const warmUp, flights = 50, 6000
	rng, fleet, batch := random.New(1), table.NewFleet(), table.NewBatch()
	draws = make([][][]float64, billiard.FleetSize)
	for flight := range warmUp + flights {
		if flight%billiard.BatchFlights == 0 {
			batch.Draw(rng)
		}
		fleet.Fly(rng, 2, batch.Flight(flight%billiard.BatchFlights))
		for ball := 0; ball < len(draws) && flight >= warmUp; ball++ {
			var x []float64
			for _, r := range readouts {
				x = append(x, r.Offset+r.Scale*fleet.Position(r.Wall)[ball])
			}
			draws[ball] = append(draws[ball], x)
		}
	}
	return draws, fleet.Hits
}

func TestFlightsAreUniformEvenWithASideLeftOut(t *testing.T) {
	const n = 5
	table, readouts := tableOf(t, shapes.Simplex(n), nil)
	var weights []lawtest.Statistic
	for i := range n {
		weights = append(weights, func(x []float64) float64 { return math.Pow(1-x[i], n) })
	}
	draws, hits := fly(table, readouts)
	if score := lawtest.Score(draws, weights...); !(score < lawtest.Limit) {
		t.Errorf("%.1f standard errors off", score)
	}
	if wrong := lawtest.Score(draws, func(x []float64) float64 { return math.Pow(1-x[0], n+1) }); wrong < lawtest.Limit {
		t.Errorf("the law of a larger simplex passes, at %.1f standard errors", wrong)
	}

	hits[0] = 0
	table.Narrow(hits)
	draws, _ = fly(table, readouts)
	if score := lawtest.Score(draws, weights...); !(score < lawtest.Limit) {
		t.Errorf("without a side, %.1f standard errors off", score)
	}
}

func TestFlightsFollowATiltAndACurvature(t *testing.T) {
	table, readouts := tableOf(t, shapes.Box(2, 0, math.Inf(1)), &polytope.Density{
		Slope:     []polytope.Term{{Variable: 0, Coefficient: -3}},
		Residuals: []polytope.Residual{{Terms: []polytope.Term{{Variable: 1, Coefficient: 1}}}},
	})
	draws, _ := fly(table, readouts)
	exponential := func(x []float64) float64 { return math.Exp(-3 * x[0]) }
	halfNormal := func(x []float64) float64 { return 2 * distuv.UnitNormal.Survival(x[1]) }
	if score := lawtest.Score(draws, exponential, halfNormal); !(score < lawtest.Limit) {
		t.Errorf("%.1f standard errors off", score)
	}
}

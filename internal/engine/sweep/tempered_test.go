package sweep_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

func TestImbalanceHasMeanZero(t *testing.T) {
	sum := []polytope.Term{{Variable: 0, Coefficient: 3}, {Variable: 1, Coefficient: 2}}
	for name, c := range map[string]struct {
		system  *polytope.System
		density *polytope.Density
	}{
		"interval": {shapes.Cube(1), nil},
		"birkhoff": {shapes.Birkhoff(4), nil},
		"hubs":     {shapes.WithHubs(shapes.Simplex(32), 24, 3), nil},
		"tangent":  {shapes.Tangent(5, 30, 1), nil},
		"tilted":   {shapes.Tangent(5, 30, 1), &polytope.Density{Slope: sum[1:], Residuals: []polytope.Residual{{Terms: sum, Constant: 2}}}},
	} {
		body, err := c.system.Round(t.Context(), polytope.RoundOptions{Density: c.density})
		if err != nil {
			t.Fatal(err)
		}
		tuning, err := sweep.Tune(t.Context(), frame.New(body), 1e6, 0)
		if err != nil {
			t.Fatal(err)
		}
		plan := sweep.NewTempered(body, tuning.Whole(body.Dimension()).Beyond(body.Dimension()))
		for _, beta := range []float64{0.01, 1, 5} {
			const warmUp, sweeps = 100, 500
			var means []float64
			for group := range 8 {
				lanes, source := plan.NewLanes(), random.NewSource(1, group)
				sums := make([]float64, 8)
				for lanes.Sweeps < warmUp+sweeps {
					_, imbalance := plan.At(beta).Sweep(lanes, source)
					for lane := 0; lane < len(sums) && lanes.Sweeps > warmUp; lane++ {
						sums[lane] += imbalance[lane] / sweeps
					}
				}
				means = append(means, sums...)
			}
			if mean, sd := stat.MeanStdDev(means, nil); !(math.Abs(mean) < 4*sd/8) {
				t.Errorf("%s at β = %v: the imbalance is %v ± %v", name, beta, mean, sd/8)
			}
		}
	}
}

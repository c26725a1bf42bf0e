package anneal

import (
	"math"
	"testing"

	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/run/random"
)

// A ring has the mean energy -n tanh(1/T), so this checks the sweeps' law.
func TestReplicasFollowTheirTemperature(t *testing.T) {
	const n = 2000
	cool := newCooler(isingSystem(graph.Cycle(n)), schedule{hot: 0.85, cold: 0.3}, 0, math.Inf(-1))
	for _, stage := range cool(t.Context(), 4096, random.New(0, 0)).trace[:20] {
		walls, want := (n+stage.Mean)/2, n*(1-math.Tanh(1/stage.Temperature))/2
		if math.Abs(walls-want) > 0.05*want {
			t.Errorf("at temperature %.3f there are %.1f domain walls, want %.1f", stage.Temperature, walls, want)
		}
	}
}

package separate

import (
	"math"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/normal/internal/lattice"
	"github.com/carom-mc/carom/normal/internal/truncated"
)

// The slabs leave a wedge in each of two planes, and some of them share a step.
func TestAnyStandInsLeaveTheWeightUnbiased(t *testing.T) {
	var slabs []Slab
	for i, angle := range []float64{0, 0.3, 1, 2, 0.2, 0.7, 1.5, 0.9, 0.4, 0.6} {
		normal := make([]float64, 4)
		normal[i%2*2], normal[i%2*2+1] = math.Sincos(angle)
		slabs = append(slabs, Slab{normal, truncated.Between(0, math.Inf(1))})
	}
	want := math.Log((math.Pi - 1.5) * (math.Pi - 1.7) / (4 * math.Pi * math.Pi))
	triangle, err := NewTriangle(t.Context(), slabs, 1)
	if err != nil || triangle.Steps() != 4 {
		t.Fatal(err, triangle)
	}
	rng, arbitrary := random.New(1), triangle.None()
	for i := range slabs {
		arbitrary.slope[i], arbitrary.curvature[i] = 0.2*rng.NormFloat64(), 0.1*rng.Float64()
	}
	for name, standIns := range map[string]StandIns{
		"none": triangle.None(), "arbitrary": arbitrary,
		"minimax": triangle.Minimax(t.Context(), 1).Damped(0), "propagated": triangle.Propagate(t.Context(), nil, 1).Damped(0.5),
	} {
		for _, delicate := range []bool{false, true} {
			proposal, _ := triangle.Propose(t.Context(), standIns, 1)
			for k := range proposal.delicate {
				proposal.delicate[k] = delicate
			}
			tally, _ := proposal.NewSweeper().Sweep(t.Context(), lattice.New(20_000, 4, rng), []float64{0.11, 0.42, 0.73, 0.24})
			if !(math.Abs(tally.LogMean()-want) < 3e-3) {
				t.Errorf("%s, delicate %v: got %v, want %v", name, delicate, tally.LogMean(), want)
			}
		}
	}
}

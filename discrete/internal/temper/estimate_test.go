package temper

import (
	"math"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
)

func TestCoarseErrorSeesSlowCorrelations(t *testing.T) {
	// Each series is white noise plus a level, of a ninth of its variance, that lasts 16 batches.
	const trials = 400
	rng, variance := random.New(1), 0.0
	for range trials {
		influence := make([][]float64, Chains)
		for i := range influence {
			for range Batches / 16 {
				level := rng.NormFloat64() / 3
				for range 16 {
					influence[i] = append(influence[i], level+rng.NormFloat64())
				}
			}
		}
		standardError := coarseError(influence, 1)
		variance += standardError * standardError / trials
	}
	if want := (1 + 16.0/9) / (Chains * Batches); math.Abs(variance/want-1) > 0.06 {
		t.Errorf("the mean squared error is %v, want %v", variance, want)
	}
}

package volume_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/volume"
)

// scores returns the problem's errors, in the standard errors that are stated.
func (h hostile) scores(t *testing.T, seed uint64) (scores []float64) {
	t.Helper()
	opts := volume.Options{Seed: seed, Threads: 1}
	add := func(what string, got, standardError, want float64, start time.Time) {
		score := (got - want) / (standardError + 1e-12*math.Abs(want))
		t.Logf("seed %d: %s %.6g ± %.2g, want %.6g (%+.1f) in %.2f s", seed, what, got, standardError, want, score, time.Since(start).Seconds())
		if scores = append(scores, score); !(math.Abs(score) <= 5) {
			t.Errorf("seed %d: the %s is %v ± %v, want %v", seed, what, got, standardError, want)
		}
	}
	if start := time.Now(); !math.IsNaN(h.logMass) {
		r, err := volume.Body(t.Context(), h.region, opts)
		if err != nil {
			t.Fatalf("seed %d: the mass: %v", seed, err)
		}
		add("log mass", r.LogVolume, r.StandardError, h.logMass, start)
	}
	if start := time.Now(); h.of != "" {
		opts.ESS = 2000
		a, err := volume.BodyMean(t.Context(), h.region, problems.Function(len(h.region.System.Variables), h.of), opts)
		if err != nil {
			t.Fatalf("seed %d: the mean: %v", seed, err)
		}
		add("mean", a.Mean, a.StandardError, h.mean, start)
		if a.StandardError > 0.25*math.Abs(h.mean) {
			t.Errorf("seed %d: an error of %v says little of the mean %v", seed, a.StandardError, h.mean)
		}
	}
	return scores
}

func TestHostileProblems(t *testing.T) {
	seeds := uint64(1)
	if testkit.Length() > 1 {
		seeds = 20
	}
	var all []float64
	t.Run("each", func(t *testing.T) {
		for _, h := range slices.Concat(separatedModes(), oddShapes(), poles(), rareContributions()) {
			t.Run(h.name, func(t *testing.T) {
				for seed := range seeds {
					all = append(all, h.scores(t, seed+1)...)
				}
			})
		}
	})
	count := float64(len(all))
	covered := float64(len(slices.DeleteFunc(all, func(score float64) bool { return !(math.Abs(score) <= 1.96) }))) / count
	t.Logf("%.1f%% of %.0f intervals cover", 100*covered, count)
	// A short run is allowed its own scatter.
	if allowed := max(0.03, 3*math.Sqrt(0.95*0.05/count)); math.Abs(covered-0.95) > allowed {
		t.Errorf("%.1f%% of the 95%% intervals cover", 100*covered)
	}
}

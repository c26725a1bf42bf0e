package volume_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/volume"
)

var (
	cube     = shapes.MeasuredCube
	simplex  = shapes.MeasuredSimplex
	birkhoff = shapes.MeasuredBirkhoff
)

// scores returns the error of each seed's estimate, in its own standard errors.
func scores(t *testing.T, seeds int, score func(seed uint64) (float64, error)) []float64 {
	t.Helper()
	z := make([]float64, seeds)
	err := parallel.For(t.Context(), 0, seeds, func(_, seed int) (err error) {
		z[seed], err = score(uint64(seed))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return z
}

func coverage(z []float64) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(z), func(z float64) bool { return !(math.Abs(z) < 1.96) }))) / float64(len(z))
}

// honest reports whether 95% intervals cover 92% to 98% of the time, give or take
// what chance adds on a short run, and the estimates have no bias to speak of.
func honest(z []float64) bool {
	n := float64(len(z))
	return math.Abs(coverage(z)-0.95) <= max(0.03, 3.3*math.Sqrt(0.95*0.05/n)) && math.Abs(stat.Mean(z, nil)) < 0.1+3.3/math.Sqrt(n)
}

func requireHonest(t *testing.T, name string, z []float64) {
	t.Helper()
	mean, sd := stat.MeanStdDev(z, nil)
	t.Logf("%s: %.1f%% of %d intervals cover; the scores have mean %.2f and sd %.2f", name, 100*coverage(z), len(z), mean, sd)
	if !honest(z) {
		t.Errorf("%s: the error bars do not hold", name)
	}
}

func volumeScores(t *testing.T, body shapes.Measured, seeds int, opts volume.Options) []float64 {
	t.Helper()
	return scores(t, seeds, func(seed uint64) (float64, error) {
		opts := opts
		opts.Seed, opts.Threads = seed, 1
		r, err := volume.Polytope(t.Context(), body.System, opts)
		if err != nil {
			return 0, err
		}
		return (r.LogVolume - body.LogVolume) / r.StandardError, nil
	})
}

// Larger bodies are in bench/volume.
func TestIntervalsCover(t *testing.T) {
	var all []float64
	for _, body := range []shapes.Measured{cube(10), simplex(10), simplex(4).Times(simplex(5)), birkhoff(4)} {
		for _, body := range []shapes.Measured{body, body.Skewed(1e4)} {
			z := volumeScores(t, body, 200, volume.Options{})
			requireHonest(t, body.Name, z)
			all = append(all, z...)
		}
	}
	requireHonest(t, "all", all)
}

// A bias that hides under the default error would show here.
func TestIntervalsCoverAtASmallError(t *testing.T) {
	testkit.Long(t)
	requireHonest(t, "Birkhoff-3", volumeScores(t, birkhoff(3), 200, volume.Options{Error: 0.003}))
}

// The chains of this run see one side of the cube 2% short.
func TestCoverageFailsOnABiasedRun(t *testing.T) {
	biased := cube(10)
	biased.Variables[0].Upper = 0.98
	if honest(volumeScores(t, biased, 100, volume.Options{})) {
		t.Error("a bias of 2% passed")
	}
}

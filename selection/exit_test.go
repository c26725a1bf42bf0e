package selection_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/selection"
)

func mustExit(t *testing.T, m selection.Motion, o selection.ExitOptions) selection.ExitLaw {
	t.Helper()
	law, err := selection.Exit(t.Context(), m, 0, o)
	if err != nil {
		t.Fatal(err)
	}
	return law
}

// lead is a drift of 1 in the first of n coordinates.
func lead(n int) []float64 { return append([]float64{1}, make([]float64, n-1)...) }

func equicorrelated(n int, correlation float64) mat.Symmetric {
	covariance := mat.NewSymDense(n, slices.Repeat([]float64{correlation}, n*n))
	for i := range n {
		covariance.SetSym(i, i, 1)
	}
	return covariance
}

// The references are from quadrature, and rounded as shown.
func TestExitMatchesReference(t *testing.T) {
	stretched := mat.NewDiagDense(3, []float64{1, 4, 9})
	for _, c := range []struct {
		motion         selection.Motion
		want, rounding float64
	}{
		{selection.Motion{Drift: make([]float64, 3), Covariance: stretched, Radius: 1}, 0.25 + math.Asin(1/math.Sqrt(50))/(2*math.Pi), 0},
		{selection.Motion{Drift: lead(3), Covariance: stretched, Radius: 1}, 0.1874, 5e-5},
		{selection.Motion{Drift: lead(3), Radius: 1}, 0.1807, 5e-5},
		{selection.Motion{Drift: lead(2), Radius: 2, Differences: true}, 0.055807, 5e-7},
		{selection.Motion{Drift: lead(3), Radius: 3, Differences: true}, 0.01494, 5e-6},
		{selection.Motion{Drift: lead(10), Radius: 5, Differences: true}, 0.00266, 5e-6},
		// A shared noise cancels from differences, here leaving a variance of 1/4.
		{selection.Motion{Drift: floats.ScaleTo(lead(10), 0.5, lead(10)), Covariance: equicorrelated(10, 0.75), Radius: 5, Differences: true}, 0.00266, 5e-6},
	} {
		got := mustExit(t, c.motion, selection.ExitOptions{Draws: 20_000})
		if math.Abs(got.Probability-c.want) > tolerance*got.StandardError+c.rounding || got.StandardError > c.want/50 {
			t.Errorf("%+v: got %+v, want %v", c.motion, got, c.want)
		}
	}
}

func TestMeanExitTime(t *testing.T) {
	for _, speed := range []float64{1e-3, 1, 40, 1e6} {
		got := mustExit(t, selection.Motion{Drift: []float64{speed, 0, 0}, Radius: 2}, selection.ExitOptions{Draws: 2})
		if want := 2 / speed * (1/math.Tanh(2*speed) - 1/(2*speed)); math.Abs(got.MeanTime/want-1) > 1e-9 {
			t.Errorf("drift %v: got %v, want %v", speed, got.MeanTime, want)
		}
	}
}

// With no drift, exchangeable coordinates are equally likely to be the least.
func TestExitInThousandsOfDimensions(t *testing.T) {
	for _, m := range []selection.Motion{
		{Drift: make([]float64, 5000), Radius: 3, Differences: true},
		{Drift: make([]float64, 1500), Radius: 3, Covariance: equicorrelated(1500, 0.5)},
	} {
		got, want := mustExit(t, m, selection.ExitOptions{Draws: 2000}), 1/float64(len(m.Drift))
		if math.Abs(got.Probability-want) > tolerance*got.StandardError || got.StandardError > want/20 {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
}

func TestExitErrorBarCovers(t *testing.T) {
	const runs = 200
	covered := 0
	for seed := range uint64(runs) {
		got := mustExit(t, selection.Motion{Drift: lead(10), Radius: 5, Differences: true}, selection.ExitOptions{Draws: 400, Seed: seed})
		if math.Abs(got.Probability-0.00266) < 1.96*got.StandardError {
			covered++
		}
	}
	if covered < 178 || covered > 198 {
		t.Errorf("the 95%% interval covered in %d of %d runs", covered, runs)
	}
}

// tilted is a motion with no symmetry to hide a mistake.
var tilted = selection.Motion{
	Drift:      []float64{0.6, -0.4, 0.9, 0},
	Covariance: mat.NewSymDense(4, []float64{2, 0.9, -0.5, 0, 0.9, 1, 0, 0.3, -0.5, 0, 6, 1, 0, 0.3, 1, 0.8}),
	Radius:     1.5,
}

func TestExitMatchesSimulatedPaths(t *testing.T) {
	const paths, step = 4000, 0.002
	var cholesky mat.Cholesky
	cholesky.Factorize(tilted.Covariance)
	var factor mat.TriDense
	cholesky.LTo(&factor)
	var drift, exit mat.VecDense
	if err := drift.SolveVec(&factor, mat.NewVecDense(4, tilted.Drift)); err != nil {
		t.Fatal(err)
	}
	rng, share := random.New(1), 0.0
	for range paths {
		white := make([]float64, 4)
		for floats.Dot(white, white) < tilted.Radius*tilted.Radius {
			for i := range white {
				white[i] += step*drift.AtVec(i) + math.Sqrt(step)*rng.NormFloat64()
			}
		}
		if exit.MulVec(&factor, mat.NewVecDense(4, white)); floats.MinIdx(exit.RawVector().Data) == 0 {
			share += 1.0 / paths
		}
	}
	got := mustExit(t, tilted, selection.ExitOptions{})
	if math.Abs(got.Probability-share) > tolerance*math.Hypot(got.StandardError, math.Sqrt(share*(1-share)/paths)) {
		t.Errorf("got %+v, and %v from paths", got, share)
	}
	if alone := mustExit(t, tilted, selection.ExitOptions{Threads: 1}); alone != got {
		t.Errorf("one thread gives %+v, not %+v", alone, got)
	}
}

func TestBadMotions(t *testing.T) {
	for _, m := range []selection.Motion{
		{Drift: lead(1), Radius: 1},
		{Drift: lead(3)},
		{Drift: []float64{math.NaN(), 0}, Radius: 1},
		{Drift: lead(3), Radius: 1, Covariance: equicorrelated(2, 0)},
		{Drift: lead(3), Radius: 1, Covariance: equicorrelated(3, -0.9)},
		{Drift: lead(2), Radius: 1, Covariance: mat.NewDiagDense(2, []float64{1, 0})},
	} {
		if _, err := selection.Exit(t.Context(), m, 0, selection.ExitOptions{}); !errors.Is(err, carom.ErrInvalid) {
			t.Errorf("%+v: got %v", m, err)
		}
	}
}

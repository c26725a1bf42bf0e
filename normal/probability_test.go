package normal_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/normal"
	"github.com/carom-mc/carom/polytope"
)

func (p problem) check(t *testing.T, opts normal.Options) *normal.Result {
	t.Helper()
	r, err := p.law(t).Probability(t.Context(), p.system, opts)
	if err != nil {
		t.Fatalf("%s: %v", p.name, err)
	}
	if !(math.Abs(r.LogProbability-p.want) <= 4.5*r.StandardError+1e-13) || r.StandardError > max(opts.Error, 0.01) {
		t.Errorf("%s: %s gives %v ± %.2g, want %v", p.name, r.Method, r.LogProbability, r.StandardError, p.want)
	}
	return r
}

func TestKnownProbabilities(t *testing.T) {
	problems := knownProblems()
	testkit.EachKernel(t, func(t *testing.T) {
		for _, p := range problems {
			p.check(t, normal.Options{Error: 0.01, Seed: 1})
		}
	})
}

func TestEveryMethodIsRight(t *testing.T) {
	for number, p := range knownProblems() {
		for turn, method := range normal.Methods() {
			if (number+turn)%2 == 1 && testkit.Length() == 1 {
				continue
			}
			if method == normal.Union && p.want < -1 || method == normal.Separation && p.want < -30 {
				continue
			}
			if r := p.check(t, normal.Options{Seed: 2, Method: method, Error: 0.05}); r.Method != method {
				t.Errorf("%s: asked for %s, and got %s", p.name, method, r.Method)
			}
		}
	}
}

func TestIntervalsCover(t *testing.T) {
	seeds, covered, coveredIfBiased := 14*testkit.Length(), 0.0, 0.0
	problems := knownProblems()
	for number, p := range problems {
		law, own := p.law(t), 0.0
		for seed := range seeds {
			r, err := law.Probability(t.Context(), p.system, normal.Options{Error: 0.01, Seed: uint64(number*seeds + seed)})
			if err != nil {
				t.Fatal(err)
			}
			lower, upper := r.Interval()
			if lower <= p.want && p.want <= upper {
				own++
			}
			if biased := p.want + 1.5*r.StandardError; lower <= biased && biased <= upper {
				coveredIfBiased++
			}
		}
		t.Logf("%s: %.3f", p.name, own/float64(seeds))
		if covered += own; own/float64(seeds) < 0.95-4*math.Sqrt(0.05/float64(seeds)) {
			t.Errorf("%s: %v of %d intervals cover", p.name, own, seeds)
		}
	}
	runs := float64(seeds * len(problems))
	isRight := func(count float64) bool { return math.Abs(count/runs-0.95) < 0.01+2.5*math.Sqrt(0.05/runs) }
	if !isRight(covered) || isRight(coveredIfBiased) {
		t.Errorf("%v of %v intervals cover, and %v would with a bias", covered, runs, coveredIfBiased)
	}
}

func TestSmallErrorsAreReached(t *testing.T) {
	if r := equicorrelated("three", 3, 0.5, 0, inf).check(t, normal.Options{Error: 1e-7}); r.StandardError > 1e-7 {
		t.Errorf("the error is %v", r.StandardError)
	}
}

func TestManyDimensions(t *testing.T) {
	positiveWalk("walk", 300).check(t, normal.Options{})
	ordered("order", 200, 1).check(t, normal.Options{})
}

func TestManyRowsThatBind(t *testing.T) {
	studentisedRange("range", 30, 0.5).check(t, normal.Options{Error: 0.05})
	ordered("order by every pair", 25, 25).check(t, normal.Options{Error: 0.05})
}

func TestIndependentConstraintsAreExact(t *testing.T) {
	system := normal.Box([]float64{1, -inf, 7}, []float64{inf, inf, 7})
	system.Rows = []polytope.Row{{Terms: []polytope.Term{{Variable: 1, Coefficient: -2}}, Lower: 4, Upper: inf}}
	p := problem{"diagonal", normal.Parameters{Mean: []float64{1, 1, 7}, Covariance: mat.NewDiagDense(3, []float64{4, 9, 0})}, system, math.Log(0.158655253931457 / 2)}
	if r := p.check(t, normal.Options{}); r.Method != normal.Exact || r.StandardError != 0 {
		t.Errorf("got %+v", r)
	}
}

// A covariance of rank 2 turns bounds into the walls of a cone in the plane, whose probability is its angle.
func TestCovarianceOfLowRank(t *testing.T) {
	const n, spread = 30, 2.0
	rng, angles := random.New(1), []float64{0, spread}
	for len(angles) < n {
		angles = append(angles, spread*rng.Float64())
	}
	covariance := matrixOf(n, func(i, j int) float64 { return math.Cos(angles[i] - angles[j]) })
	p := problem{"cone", normal.Parameters{Covariance: covariance}, normal.Box(same(n, 0), nil), math.Log((math.Pi - spread) / (2 * math.Pi))}
	for _, method := range []normal.Method{"", normal.Annealing} {
		p.check(t, normal.Options{Method: method, Error: 0.03})
	}
}

func TestProbabilityZeroSaysWhy(t *testing.T) {
	with := func(p problem, rows ...polytope.Row) problem {
		p.system.Rows = append(p.system.Rows, rows...)
		return p
	}
	offTotal := centred("", 4)
	offTotal.Mean = same(4, 1)
	for want, p := range map[string]problem{
		"leave it no room":     with(ordered("", 3, 1), difference(0, 2, -1, -1)),
		"parallel":             with(ordered("", 3, 1), difference(0, 1, 1, 2)),
		"the body is empty":    with(ordered("", 3, 1), difference(0, 2, 1, inf)),
		"has 1 of the":         with(ordered("", 3, 1), difference(0, 2, 0, inf)),
		"holds row total at 4": offTotal,
		"has no probabilities": {Parameters: normal.Parameters{Precision: mat.NewDense(2, 2, []float64{1, -1, -1, 1})}, system: normal.Box(same(2, 0), nil)},
	} {
		if _, err := p.law(t).Probability(t.Context(), p.system, normal.Options{}); !errors.Is(err, carom.ErrNoAnswer) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	for _, p := range []problem{positiveWalk("walk", 30), equicorrelated("union", 5, 0.5, -inf, 5)} {
		if a, b := p.check(t, normal.Options{Seed: 3, Threads: 1}), p.check(t, normal.Options{Seed: 3, Threads: 3}); a.LogProbability != b.LogProbability {
			t.Errorf("%s: %v and %v", p.name, a.LogProbability, b.LogProbability)
		}
	}
}

func TestAStoppedRunKeepsItsEstimate(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p := positiveWalk("walk", 30)
	r, err := p.law(t).Probability(ctx, p.system, normal.Options{Error: 1e-8, Progress: func(progress carom.Progress) {
		if progress.Stage == "integrating" {
			cancel()
		}
	}})
	if !errors.Is(err, carom.ErrNotConverged) || r == nil || r.Converged || math.Abs(r.LogProbability-p.want) > 5*r.StandardError {
		t.Errorf("got %+v and %v", r, err)
	}
}

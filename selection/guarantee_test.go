package selection_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testbed"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/selection"
)

const (
	alpha = 0.1
	// tolerance is the number of standard errors that a check allows.
	tolerance = 3.5
)

func run(t *testing.T, c testbed.Case, procedure selection.Procedure, runs int) testbed.Outcome {
	t.Helper()
	outcome, err := c.Run(runs*testkit.Length(), selection.Options{Alpha: alpha, Procedure: procedure, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestGuaranteeHolds(t *testing.T) {
	independent := []testbed.Case{
		{Systems: 2, Sigma: 4},
		{Systems: 8, Sigma: 3},
		{Systems: 8, Sigma: 3, Known: true},
		{Systems: 8, Sigma: 3, Monotone: true},
		{Systems: 8, Sigma: 2, Tilt: 10},
		{Systems: 8, Sigma: 2, Tilt: 0.1},
	}
	correlated := append([]testbed.Case{
		{Systems: 8, Sigma: 3, Noise: testbed.Opposed},
		{Systems: 8, Sigma: 2, Noise: testbed.Shared, Tilt: 10},
	}, independent...)
	for procedure, cases := range map[selection.Procedure][]testbed.Case{
		selection.Betting: append(correlated, testbed.Case{Systems: 8, Sigma: 3, Noise: testbed.Skewed}),
		selection.KN:      correlated, selection.BIZ: independent, selection.Ellipsoid: independent,
	} {
		for _, c := range cases {
			if outcome := run(t, c, procedure, 1000); outcome.Shortfall(alpha) > tolerance {
				t.Errorf("%s on %+v is correct in %.3f of runs", procedure, c, outcome.Correct)
			}
		}
	}
}

// Twenty rounds often pass without one failure, so a sample variance would be zero.
func TestGuaranteeHoldsForRareEvents(t *testing.T) {
	for _, c := range []struct {
		systems          int
		best, rest, loss float64
		minimize         bool
	}{{2, 0.03, 0.01, 1, false}, {6, 0.03, 0.01, 1, false}, {2, 0.01, 0.03, 1, true}, {20, 0.05, 0.02, 700, false}} {
		outcome, rng := testbed.Outcome{Runs: 400 * testkit.Length()}, random.New(1)
		problem := selection.Problem{Systems: c.systems, Delta: c.loss * math.Abs(c.best-c.rest), Minimize: c.minimize}
		problem.Simulate = selection.Func(func(system int, _ uint64) (float64, error) {
			if u := rng.Float64(); system == 1 && u < c.best || system != 1 && u < c.rest {
				return c.loss, nil
			}
			return 0, nil
		})
		for range outcome.Runs {
			result, err := selection.Select(t.Context(), problem, selection.Options{Alpha: alpha, Threads: 1})
			if err != nil || strings.Contains(result.Assumes, "0 and 1") != (c.loss == 1) {
				t.Fatalf("%+v assumes %s, with the error %v", c, result.Assumes, err)
			}
			if result.Best == 1 {
				outcome.Correct += 1 / float64(outcome.Runs)
			}
		}
		if outcome.Shortfall(alpha) > tolerance {
			t.Errorf("%+v is correct in %.3f of runs", c, outcome.Correct)
		}
	}
}

// A procedure that is told too small a sigma is biased, and the same check says so.
func TestGuaranteeCheckCanFail(t *testing.T) {
	problem := testbed.Case{Systems: 8, Sigma: 3}.Problem()
	problem.Sigma = 2.6
	outcome := testbed.Outcome{Runs: 1000}
	for seed := range outcome.Runs {
		result, err := selection.Select(context.Background(), problem, selection.Options{Alpha: alpha, Seed: uint64(seed), Threads: 1})
		if err == nil && result.Best == 0 {
			outcome.Correct += 1 / float64(outcome.Runs)
		}
	}
	if outcome.Shortfall(alpha) <= tolerance || outcome.Correct < 0.7 {
		t.Errorf("correct in %.3f of runs", outcome.Correct)
	}
}

// The references come from an independent simulation, with the given number of runs.
// That of KN with unknown variances splits alpha as for independent systems, which
// is worth up to 2%.
func TestCostsMatchReference(t *testing.T) {
	for _, c := range []struct {
		procedure           selection.Procedure
		known               bool
		systems             int
		cost, correct       float64
		referenceRuns, runs int
	}{
		{selection.KN, false, 10, 581, 0.928, 10000, 400},
		{selection.KN, false, 100, 848, 0.946, 1000, 30},
		{selection.KN, true, 10, 501, 0.927, 10000, 400},
		{selection.KN, true, 100, 776, 0.946, 3000, 30},
		{selection.KN, true, 1000, 1049, 0.973, 300, 8},
		{selection.BIZ, true, 10, 381, 0.901, 10000, 400},
		{selection.BIZ, true, 100, 430, 0.900, 3000, 30},
		{selection.BIZ, true, 1000, 450, 0.912, 600, 8},
	} {
		t.Run(fmt.Sprint(c.procedure, c.known, c.systems), func(t *testing.T) {
			got := run(t, testbed.Case{Systems: c.systems, Sigma: 10, Known: c.known}, c.procedure, c.runs)
			allowed := tolerance * math.Sqrt(1+float64(got.Runs)/float64(c.referenceRuns))
			if math.Abs(got.Cost-c.cost) > allowed*got.CostError+0.02*c.cost {
				t.Errorf("%.0f ± %.0f replications per system, want %.0f", got.Cost, got.CostError, c.cost)
			}
			if math.Abs(got.Correct-c.correct) > allowed*math.Sqrt(c.correct*(1-c.correct)/float64(got.Runs)) {
				t.Errorf("correct in %.3f of runs, want %.3f", got.Correct, c.correct)
			}
		})
	}
}

func TestDefaultNeedsHalfOfKN(t *testing.T) {
	slippage := testbed.Case{Systems: 1000, Sigma: 6}
	ours, kn := run(t, slippage, "", 8), run(t, slippage, selection.KN, 8)
	if ours.Cost > kn.Cost/2 {
		t.Errorf("%.0f replications per system against KN's %.0f", ours.Cost, kn.Cost)
	}
}

func TestFixedSampleMatchesReference(t *testing.T) {
	for systems, want := range map[int]int{10: 890, 100: 1523, 1000: 2118} {
		if got := testbed.FixedSample(systems, 10, alpha); got != want {
			t.Errorf("%d systems need %d replications each, want %d", systems, got, want)
		}
	}
}

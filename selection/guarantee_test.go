package selection_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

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
		selection.Betting: correlated, selection.KN: correlated, selection.BIZ: independent, selection.Ellipsoid: independent,
	} {
		for _, c := range cases {
			c.Symmetric = procedure == selection.Betting
			if outcome := run(t, c, procedure, 1000); outcome.Shortfall(alpha) > tolerance {
				t.Errorf("%s on %+v is correct in %.3f of runs", procedure, c, outcome.Correct)
			} else if outcome.Void > 0.006 {
				t.Errorf("%s on %+v doubts its true assumptions in %.3f of runs", procedure, c, outcome.Void)
			}
		}
	}
}

// level fails unless the problem's best system is chosen often enough.
func level(t *testing.T, p selection.Problem, runs int, common bool) testbed.Outcome {
	t.Helper()
	outcome, err := testbed.Repeat(p, runs*testkit.Length(), selection.Options{Alpha: alpha, CommonSeeds: common, Seed: 1})
	if err != nil || outcome.Shortfall(alpha) > tolerance || outcome.Void > 0 {
		t.Errorf("common seeds %v: got %+v, %v", common, outcome, err)
	}
	return outcome
}

func coins(systems int, best, rest float64) testbed.Model {
	return testbed.Model{Name: "0 or 1", Systems: systems, Delta: best - rest, Draw: func(system int, rng *rand.Rand) float64 {
		if system == 0 {
			return math.Floor(rng.Float64() + best)
		}
		return math.Floor(rng.Float64() + rest)
	}}
}

func TestDefaultHoldsForSkewedNoise(t *testing.T) {
	for _, m := range []testbed.Model{
		testbed.Newsvendor(2), testbed.Lognormal(2, 1, 0.2), testbed.Lognormal(2, 2, 3), testbed.LognormalCosts(3, 1.5, 1),
		testbed.Shops(3), testbed.Jackpot(2, 0.5), testbed.Disasters(10, 1.5), testbed.Queue(4), coins(2, 0.003, 0.001),
	} {
		t.Run(m.Name, func(t *testing.T) {
			level(t, m.Problem(), 100, false)
			level(t, m.Problem(), 100, true)
		})
	}
}

// Of so many rivals, some have no disaster in the whole first stage.
func TestDefaultIsNotFooledByLuckyRivals(t *testing.T) {
	level(t, testbed.Disasters(500, 1.5).Problem(), 6, false)
}

func TestDefaultHoldsForNormalNoise(t *testing.T) {
	for _, c := range []testbed.Case{{Systems: 2, Sigma: 15}, {Systems: 4, Sigma: 8, Tilt: 4, Noise: testbed.Opposed}} {
		if outcome := run(t, c, "", 400); outcome.Shortfall(alpha) > tolerance {
			t.Errorf("%+v is correct in %.3f of runs", c, outcome.Correct)
		}
	}
}

// The same check fails a run that takes these laws for symmetric.
func TestSymmetryIsNoSafeDefault(t *testing.T) {
	for _, m := range []testbed.Model{testbed.Newsvendor(2), testbed.Jackpot(2, 0.5)} {
		problem := m.Problem()
		problem.Symmetric = true
		if outcome, err := testbed.Repeat(problem, 200, selection.Options{Alpha: alpha}); err != nil || outcome.Shortfall(alpha) <= tolerance {
			t.Errorf("%s: got %+v, %v", m.Name, outcome, err)
		}
	}
}

func TestRangeHoldsForAnyLaw(t *testing.T) {
	rare := testbed.Model{Systems: 2, Delta: 0.1, Draw: func(system int, rng *rand.Rand) float64 {
		return []float64{100 * math.Floor(rng.Float64()+0.002), 0.1}[system]
	}}.Problem()
	rare.Range = &selection.Range{High: 100}
	level(t, rare, 300, false)

	easy := coins(5, 0.7, 0.4).Problem()
	slow := level(t, easy, 50, false)
	easy.Range = &selection.Range{High: 1}
	if fast := level(t, easy, 300, false); fast.Cost > slow.Cost/4 {
		t.Errorf("%.0f replications per system with a range, and %.0f without", fast.Cost, slow.Cost)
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

func TestDefaultIsFarCheaperThanKN(t *testing.T) {
	slippage := testbed.Case{Systems: 1000, Sigma: 10}
	ours, kn := run(t, slippage, "", 6), run(t, slippage, selection.KN, 6)
	if ours.Cost > 0.6*kn.Cost {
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

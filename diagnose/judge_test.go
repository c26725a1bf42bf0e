package diagnose_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

type shape struct {
	chains, length int
	tau            float64
}

var shapes = []shape{
	{4, 30, 1}, {4, 30, 2}, {8, 60, 2}, {32, 32, 2}, {256, 30, 2}, {8, 125, 2}, {32, 125, 4},
	{16, 875, 1.5}, {4, 500, 5}, {8, 2000, 20}, {64, 400, 4},
}

func goodProcesses(tau float64) map[string]process {
	return map[string]process{
		"autoregressive": autoregressive(tau),
		"antithetic":     autoregressive(1 / (2 * tau)),
		"lazy":           lazy(tau),
		"two speeds":     twoSpeeds(tau),
		"coin":           lazy(tau).through(above(0)),
		"rare event":     lazy(tau).through(above(2.5)),
	}
}

// falseAlarms returns how many good runs of so many variables fail.
func falseAlarms(p process, s shape, variables, runs int) (failed int) {
	var analyzer diagnose.Analyzer
	r := random.New(4, variables)
	stats := make([]diagnose.Stats, variables)
	for range runs {
		for i := range stats {
			stats[i] = analyzer.Of(p.run(r, s.chains, s.length))
		}
		if !diagnose.Judge(stats, s.chains, s.length).Converged {
			failed++
		}
	}
	return failed
}

func TestGoodRunsPass(t *testing.T) {
	var allFailed, allRuns int
	for _, s := range shapes {
		for name, p := range goodProcesses(s.tau) {
			if name == "two speeds" && s.tau > 2 && float64(s.length) < 100*s.tau {
				continue // the slow part has not mixed, so this is no good run
			}
			for _, variables := range []int{1, 30} {
				runs := max(1, 250_000*testkit.Length()/(variables*s.chains*s.length))
				failed := falseAlarms(p, s, variables, runs)
				// One more is allowed, since a rate of 1% cannot be told from few runs.
				if failed > runs/100+1 || failed == runs {
					t.Errorf("%s %v, %d variables: %d of %d runs fail", name, s, variables, failed, runs)
				}
				allFailed, allRuns = allFailed+failed, allRuns+runs
			}
		}
	}
	t.Logf("%d of %d good runs fail", allFailed, allRuns)
}

// The shape is that of a default run of a genome-scale model.
func TestGoodRunsOfThousandsOfVariablesPass(t *testing.T) {
	runs := 10 * testkit.Length()
	failed := falseAlarms(autoregressive(1.3), shape{8, 125, 1.3}, 2000, runs)
	t.Logf("%d of %d good runs fail", failed, runs)
	if failed > runs/100 {
		t.Fail()
	}
}

func TestLargestGoodRunsPass(t *testing.T) {
	testkit.Long(t)
	for name, p := range goodProcesses(2) {
		if falseAlarms(p, shape{4, 30, 2}, 100_000, 2) > 0 || falseAlarms(p, shape{4, 1_000_000, 2}, 1, 2) > 0 {
			t.Errorf("%s: a good run fails", name)
		}
	}
	if falseAlarms(autoregressive(10_000), shape{4, 1_000_000, 10_000}, 1, 3) > 0 {
		t.Error("a long, slow run fails")
	}
}

// ailments turn a good chain of standard normal draws into a stuck one.
var ailments = map[string]func(r *rand.Rand, chain []float64){
	"frozen":             func(_ *rand.Rand, chain []float64) { copy(chain, slices.Repeat(chain[:1], len(chain))) },
	"frozen at the mean": func(_ *rand.Rand, chain []float64) { clear(chain) },
	"trembling":          autoregressive(1).through(func(x float64) float64 { return 0.3 + x/1000 }),
	"in another mode":    autoregressive(1).through(func(x float64) float64 { return x + 10 }),
}

func TestOneStuckChainAlwaysFails(t *testing.T) {
	var analyzer diagnose.Analyzer
	r := random.New(5)
	// The limits are widest with the most variables, of which one alone is stuck.
	stats := make([]diagnose.Stats, 100_000)
	for _, s := range shapes {
		good := autoregressive(s.tau)
		for i := range stats {
			stats[i] = diagnose.Stats{BulkESS: 100, TailESS: 100, RHat: math.NaN()}
		}
		for name, ail := range ailments {
			for range 5 * testkit.Length() {
				chains := good.run(r, s.chains, s.length)
				ail(r, chains[2])
				stats[7] = analyzer.Of(chains)
				verdict := diagnose.Judge(stats, s.chains, s.length)
				if verdict.Converged || verdict.Worst != 7 || !strings.HasPrefix(verdict.Reason, "chain 3 is stuck") {
					t.Fatalf("%s %v: %+v from %+v", name, s, verdict, stats[7])
				}
			}
		}
	}
}

func TestSubtlerFaultsFail(t *testing.T) {
	shift := func(by float64) process { return autoregressive(2).through(func(x float64) float64 { return x + by }) }
	for _, c := range []struct {
		name   string
		chains int
		all    process
		first  process
	}{
		{"frozen halfway", 256, shift(0), func(_ *rand.Rand, chain []float64) { clear(chain[len(chain)/2:]) }},
		{"one side only", 64, shift(0), shift(0).through(math.Abs)},
		{"shifted", 8, shift(0), shift(0.7)},
		{"too wide", 4, shift(0), shift(0).through(func(x float64) float64 { return 2 * x })},
		{"frozen coin", 64, lazy(2).through(above(0)), func(_ *rand.Rand, chain []float64) { clear(chain) }},
		{"all too slow", 8, autoregressive(3000), autoregressive(3000)},
	} {
		r := random.New(6)
		for range 5 {
			chains := c.all.run(r, c.chains, 1000)
			c.first(r, chains[0])
			if s := diagnose.Of(chains); diagnose.Judge(slices.Repeat([]diagnose.Stats{s}, 1000), c.chains, 1000).Converged {
				t.Errorf("%s passes with %+v", c.name, s)
			}
		}
	}
}

func TestVerdictSkipsConstants(t *testing.T) {
	constant := diagnose.Of([][]float64{{1, 1, 1, 1}, {1, 1, 1, 1}})
	if got, want := diagnose.Judge([]diagnose.Stats{constant}, 2, 4), (diagnose.Verdict{Converged: true, MinESS: 8, MaxRHat: 1, Worst: -1}); got != want {
		t.Errorf("got %+v", got)
	}
	stats := []diagnose.Stats{constant, {BulkESS: 900, TailESS: 800, RHat: 1.003}, {BulkESS: 700, TailESS: 750, RHat: 1.001}}
	if got, want := diagnose.Judge(stats, 4, 250), (diagnose.Verdict{Converged: true, MinESS: 700, MaxRHat: 1.003, Worst: 2}); got != want {
		t.Errorf("got %+v", got)
	}
}

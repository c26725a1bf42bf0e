package markov_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/markov"
)

// coin is a coupling whose copies meet with a fixed chance in each step.
type coin struct {
	chance float64
	rng    *rand.Rand
	met    bool
}

func (c coin) Starts() int                               { return 1 }
func (c coin) Begin(_ int, rng *rand.Rand) markov.Copies { return &coin{chance: c.chance, rng: rng} }
func (c *coin) Step()                                    { c.met = c.rng.Float64() < c.chance }
func (c *coin) Met() bool                                { return c.met }

func TestCouplingBoundHasItsConfidence(t *testing.T) {
	const chance = 0.02
	trials := 400 * testkit.Length()
	truth := math.Ceil(math.Log(0.25) / math.Log1p(-chance))
	missRate := func(c coin) (rate float64) {
		for seed := range trials {
			if must(markov.Couple(t.Context(), c, markov.Options{Seed: uint64(seed), Confidence: 0.9, Runs: 60, Threads: 1})).Time < truth {
				rate += 1 / float64(trials)
			}
		}
		return rate
	}
	limit := 0.1 + 3*math.Sqrt(0.09/float64(trials))
	if rate := missRate(coin{chance: chance}); rate > limit || rate < 0.02 {
		t.Errorf("a 90%% bound missed in a share %.3f of trials", rate)
	}
	if rate := missRate(coin{chance: 1.25 * chance}); rate <= limit {
		t.Errorf("copies that meet too soon went unnoticed: they missed in a share %.3f", rate)
	}
}

func TestCopiesThatNeverMeet(t *testing.T) {
	frozen := must(markov.SharedRandomness(discrete.Colourings(graph.Cycle(3), 3), markov.Glauber))
	impossible := must(markov.SharedRandomness(discrete.Colourings(graph.Cycle(3), 2), markov.Glauber))
	for _, c := range []markov.Coupling{coin{}, frozen, impossible} {
		if m, err := markov.Couple(t.Context(), c, markov.Options{MaxSteps: 1000}); !errors.Is(err, carom.ErrNotConverged) || !math.IsInf(m.Time, 1) {
			t.Errorf("got the bound %v and %v", m.Time, err)
		}
	}
}

func TestSharedRandomnessCollectsCoupons(t *testing.T) {
	const n = 100
	m := must(markov.Couple(t.Context(), must(markov.SharedRandomness(freeBits(n), markov.Glauber)), markov.Options{Seed: 1, Runs: 1000}))
	want := 0.0
	for k := 1.0; k <= n; k++ {
		want += n / k
	}
	if math.Abs(m.Mean-want) > 4*m.StandardError || m.Time < 275 || m.Time > 1.05*n*math.Log(4*n) {
		t.Errorf("the mean is %.1f ± %.1f, want %.1f; the bound is %v", m.Mean, m.StandardError, want, m.Time)
	}
}

func TestCouplingsBoundTheExactDistance(t *testing.T) {
	parity := must(discrete.Decoding(3, [][]int{{0}, {1}, {2}, {0, 1, 2}}, []int{1, 0, 1, 1}, 0.2))
	models := []*discrete.Model{
		discrete.Ising(graph.Grid(2, 3), 0.4, 0.2), discrete.Ising(graph.Cycle(5), -0.6, 0), discrete.Potts(graph.Cycle(3), 3, 1),
		discrete.IndependentSets(graph.Star(5), 2), parity, discrete.Colourings(graph.Path(3), 5),
	}
	for k, model := range models {
		for _, update := range []markov.Update{markov.Glauber, markov.Metropolis} {
			o := markov.Options{Seed: 1, Confidence: 0.9999, Coupling: true, Runs: 100}
			r := must(markov.Analyze(t.Context(), must(markov.OfModel(t.Context(), model, update)), o))
			optimal := r.Bounds[slices.IndexFunc(r.Bounds, func(b markov.Bound) bool { return b.Method == "coupling" })]
			for at, d := range r.Distance {
				if optimal.Above[at] < d {
					t.Errorf("model %d, update %d: the optimal coupling gives %v for the distance %v", k, update, optimal.Above[at], d)
				}
			}
			o.Runs = 2000
			shared := must(markov.Couple(t.Context(), must(markov.SharedRandomness(model, update)), o))
			for at, d := range r.PairDistance {
				if bound := shared.Distance(r.Times[at]); bound < d-1e-12 {
					t.Errorf("model %d, update %d: shared randomness gives %v for the distance %v", k, update, bound, d)
				}
			}
		}
	}
}

// counter goes up by one, or with a fixed chance back to zero, so it has infinitely many states.
type counter struct{ reset float64 }

func (c counter) Next(from int, rng *rand.Rand) int {
	if rng.Float64() < c.reset {
		return 0
	}
	return from + 1
}

func (c counter) At(from, to int) float64 {
	return map[int]float64{0: c.reset, from + 1: 1 - c.reset}[to]
}

func TestOptimalCouplingMeetsAsOftenAsTheRowsOverlap(t *testing.T) {
	m := must(markov.Couple(t.Context(), markov.Optimal(counter{0.1}, [2]int{0, 1 << 40}), markov.Options{Seed: 1, Runs: 4000}))
	// The distance between the starts is 0.9^t, which falls to 1/4 at t = 14.
	if math.Abs(m.Mean-10) > 4*m.StandardError || m.Time < 14 || m.Time > 15 {
		t.Errorf("the mean is %.2f ± %.2f, want 10; the bound is %v", m.Mean, m.StandardError, m.Time)
	}
}

func TestCoverTimeErrorBarCovers(t *testing.T) {
	const n = 12
	trials := 200 * testkit.Length()
	coverage := func(c *markov.Chain, want float64) (share float64) {
		for seed := range trials {
			if got := must(markov.CoverTime(t.Context(), c, markov.Options{Seed: uint64(seed), Runs: 200})); math.Abs(got.Mean-want) < 1.96*got.StandardError {
				share += 1 / float64(trials)
			}
		}
		return share
	}
	cycle := must(markov.RandomWalk(graph.Cycle(n)))
	drifting := weighted(n, func(i int, add func(int, float64)) {
		add((i+1)%n, 0.56)
		add((i+n-1)%n, 0.44)
	})
	if plain, lazy := coverage(cycle, n*(n-1)/2), coverage(cycle.Lazy(), n*(n-1)); min(plain, lazy) < 0.9 || max(plain, lazy) > 0.99 {
		t.Errorf("95%% intervals covered %.3f and %.3f", plain, lazy)
	}
	if biased := coverage(drifting, n*(n-1)/2); biased > 0.8 {
		t.Errorf("a biased walk went unnoticed: it was covered in a share %.3f", biased)
	}
}

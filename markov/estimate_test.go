package markov_test

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/markov"
)

// watch fits a chain to a walk on another, of which it sees each state repeat times over.
func watch(c *markov.Chain, steps, repeat int, seed uint64) *markov.Chain {
	names, rng := make([]string, c.States()), random.New(seed)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	walk := []int{0}
	for range steps {
		from, to := walk[len(walk)-1], 0
		for u := rng.Float64() - c.At(from, 0); u > 0 && to < c.States()-1; u -= c.At(from, to) {
			to++
		}
		walk = append(walk, to)
	}
	return must(markov.FromSequences(names, slices.Repeat([][]int{walk}, repeat)...))
}

// coverage returns how often the intervals hold the law, the gap, the absolute gap and the mixing time.
func coverage(t *testing.T, c *markov.Chain, steps, repeat, runs int) (shares [4]float64) {
	truth := must(markov.Analyze(t.Context(), c, quick))
	count := func(k int, b markov.Interval, want, weight float64) {
		if b.Lower <= want*(1+1e-9) && want*(1-1e-9) <= b.Upper {
			shares[k] += weight / float64(runs)
		}
	}
	for run := range uint64(runs) {
		fitted := watch(c, steps, repeat, run)
		got := must(markov.Estimate(t.Context(), fitted, nil, markov.Options{Seed: run, Draws: 119}))
		for i, b := range got.Stationary {
			count(0, b, truth.Classes[0].Stationary[must(strconv.Atoi(fitted.Name(i)))], 1/float64(c.States()))
		}
		count(1, got.Gap, truth.Gap.Value, 1)
		count(2, got.AbsoluteGap, truth.AbsoluteGap.Value, 1)
		count(3, got.Time, truth.Time.Value, 1)
	}
	return shares
}

type watched struct {
	name  string
	chain *markov.Chain
	steps int
}

func watchedChains() []watched {
	rng := random.New(5)
	dense := func(n int, stay float64) *markov.Chain {
		return weighted(n, func(i int, add func(int, float64)) {
			add(i, stay)
			for j := range n {
				add(j, rng.ExpFloat64())
			}
		})
	}
	line := func(n int, up float64, next func(int) int) *markov.Chain {
		return weighted(n, func(i int, add func(int, float64)) {
			add(i, 1)
			add(next(i+1), up)
			add(next(i-1), 1-up)
		})
	}
	return []watched{
		{"two states", must(markov.New(square(0.7, 0.3, 0.1, 0.9), markov.Detect)), 300},
		{"a ring, with a double eigenvalue", line(5, 0.5, func(i int) int { return (i + 5) % 5 }), 2000},
		{"independent draws", weighted(4, func(_ int, add func(int, float64)) {
			for j := range 4 {
				add(j, float64(1+j))
			}
		}), 1000},
		{"a rare crossing", must(markov.New(square(.7, .29, .01, 0, .3, .7, 0, 0, 0, 0, .5, .5, .01, 0, .4, .59), markov.Detect)), 3000},
		{"a short look", must(markov.New(square(.8, .15, .05, .1, .7, .2, .25, .25, .5), markov.Detect)), 100},
		{"a queue", line(8, 0.4, func(i int) int { return min(max(i, 0), 7) }), 3000},
		{"a drift", line(6, 0.9, func(i int) int { return (i + 6) % 6 }), 1000},
		{"dense", dense(5, 0), 2000},
		{"dense and sticky", dense(8, 10), 3000},
	}
}

// A mixing time is a whole number, so its interval may hold it more often than it must.
func TestIntervalsCover(t *testing.T) {
	chains, runs := watchedChains(), 100*testkit.Length()
	if testkit.Length() == 1 {
		chains = chains[:3]
	}
	allowed := 3 * math.Sqrt(0.05*0.95/float64(runs))
	for _, c := range chains {
		shares := coverage(t, c.chain, c.steps, 1, runs)
		t.Logf("%s: %.3f", c.name, shares)
		if slices.Min(shares[:]) < min(0.92, 0.95-allowed) || max(shares[0], shares[1]) > max(0.98, 0.95+allowed) {
			t.Errorf("%s: the intervals cover %.3f", c.name, shares)
		}
	}
}

func TestCoverageCheckCanFail(t *testing.T) {
	c := watchedChains()[0]
	if shares := coverage(t, c.chain, c.steps, 4, 100); max(shares[0], shares[1]) > 0.85 {
		t.Errorf("counting every move four times still covers %.3f", shares)
	}
}

func TestSevenMovesSayLittle(t *testing.T) {
	c := must(markov.New(square(3, 1, 1, 2), markov.Detect))
	got := must(markov.Estimate(t.Context(), c, []int{1}, markov.Options{Threads: 1}))
	if law := got.Stationary[0]; c.Observed() != 7 || law.Lower > 0.2 || law.Upper < 0.9 || got.Gap.Lower > 0.2 || got.Gap.Upper < 1 || got.HittingTime[0].Upper < 20 {
		t.Errorf("got %+v", got)
	}
	if again := must(markov.Estimate(t.Context(), c, []int{1}, markov.Options{Threads: 3})); !reflect.DeepEqual(again, got) {
		t.Errorf("three threads give %+v", again)
	}
	if lazy := must(markov.Estimate(t.Context(), c.Lazy(), nil, markov.Options{})); math.Abs(2*lazy.Gap.Lower-got.Gap.Lower) > 1e-9 {
		t.Errorf("the lazy chain's gap is in %v, and the chain's in %v", lazy.Gap, got.Gap)
	}
	for _, exact := range []markov.Matrix{square(0.5, 0.5, 1, 0), square(0, 1, 1, 1, 0, 1, 1, 1, 0)} {
		if _, err := markov.Estimate(t.Context(), must(markov.New(exact, markov.Detect)), nil, markov.Options{}); err == nil {
			t.Errorf("%v was taken for counts", exact.Values)
		}
	}
}

func TestEndsOfSequences(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	cut := must(markov.FromSequences(names, []int{0, 1, 0, 0, 1, 2, 3}))
	if cut.States() != 2 || cut.At(1, 0) != 1 || !strings.Contains(cut.Notes()[0], "c and 1 more were left out") {
		t.Errorf("a last new state: %d states, %q", cut.States(), cut.Notes())
	}
	if dying := must(markov.FromSequences(names[:3], []int{0, 1, 2}, []int{1, 0, 2}, nil)); dying.At(2, 2) != 1 {
		t.Errorf("a common end is not absorbing: %q", dying.Notes())
	}
	// That the walk had not yet left its last state does not show that it never would.
	stuck := must(markov.FromSequences(names[:3], append(slices.Repeat([]int{0, 0, 1}, 30), 2, 2)))
	if law := must(markov.Estimate(t.Context(), stuck, nil, markov.Options{})).Stationary[2]; law.Lower > 0.05 || law.Upper != 1 {
		t.Errorf("the last state's mass is in %v", law)
	}
}

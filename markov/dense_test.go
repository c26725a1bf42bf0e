package markov_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/markov"
)

// twoHalves is a dense chain whose flows balance, with a weak link between its halves. Each
// state sends the same share of its flow across, so the gap is 2·link/(1 + link). A swirl
// within the halves makes it not reversible, and spread orders of magnitude part the masses.
func twoHalves(link, swirl, spread float64) (c *markov.Chain, law []float64) {
	const half = 320
	rng, flows := random.New(1), make([]float64, 4*half*half)
	add := func(i, j int, flow float64) {
		for k, share := range []float64{1, link, link, 1} {
			flows[(i+k/2*half)*2*half+j+k%2*half] += share * flow
		}
	}
	size := func(i int) float64 { return math.Pow(10, -spread*float64(i)/half) }
	for i := range half {
		for j := range i {
			flow, k := rng.Float64()*size(i)*size(j), rng.IntN(j+1)
			add(i, j, flow*(1+swirl))
			add(j, i, flow)
			add(j, k, flow*swirl)
			add(k, i, flow*swirl)
		}
	}
	for i := range 2 * half {
		law = append(law, floats.SumCompensated(flows[i*2*half:][:2*half]))
	}
	floats.Scale(1/floats.SumCompensated(law), law)
	return must(markov.New(square(flows...), markov.Weights)), law
}

func TestDenseChainsKeepTheirAccuracy(t *testing.T) {
	for _, c := range []struct {
		link, swirl, spread float64
		method              markov.Method
	}{
		{1e-3, 0, 1, markov.DetailedBalance},
		{1e-3, 0.5, 0, markov.Iteration},
		{1e-4, 0.5, 1, markov.Iteration},
		{1e-3, 0.5, 8, ""},
		{1e-7, 0.5, 0, ""},
		{1e-15, 0.5, 0, markov.Elimination},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			chain, law := twoHalves(c.link, c.swirl, c.spread)
			class := must(markov.Stationary(t.Context(), chain, markov.Options{}))[0]
			if c.method != "" && class.Method != c.method {
				t.Errorf("the method is %s", class.Method)
			}
			for i := 0; i < len(law) && !t.Failed(); i++ {
				near(t, "a mass", class.Stationary[i], law[i], 4e-14)
			}
			if c.link > 1e-5 {
				exact(t, "the gap", must(markov.Gap(t.Context(), chain, markov.Options{})).Gap, 2*c.link/(1+c.link))
			}
		})
	}
}

// crowded has random moves between about half of the pairs that allowed lets through. It comes
// as a square, and as entries among so many more states, which lead into it, that they stay sparse.
func crowded(n int, allowed func(i, j int) bool) (full, sparse *markov.Chain) {
	rng, values := random.New(2), make([]float64, n*n)
	for e := range values {
		if allowed(e/n, e%n) && rng.IntN(2) == 0 {
			values[e] = rng.Float64()
		}
	}
	return must(markov.New(square(values...), markov.Weights)), weighted(4*n, func(i int, add func(int, float64)) {
		if i >= n {
			add(0, 1)
			return
		}
		for j, value := range values[i*n:][:n] {
			add(j, value)
		}
	})
}

func TestZerosInADenseChainAreNoMoves(t *testing.T) {
	const n = 210
	for name, allowed := range map[string]func(i, j int) bool{
		"irreducible": func(i, j int) bool { return i/70 == j/70 || i%10 == 0 },
		"periodic":    func(i, j int) bool { return i%2 != j%2 },
		"two classes": func(i, j int) bool { return i%2 == j%2 },
		"transient":   func(i, j int) bool { return i >= 100 || j < 100 },
		"absorbing":   func(i, _ int) bool { return i != 7 },
	} {
		t.Run(name, func(t *testing.T) {
			full, sparse := crowded(n, allowed)
			want := must(markov.Stationary(t.Context(), sparse, markov.Options{}))
			for k, class := range must(markov.Stationary(t.Context(), full, markov.Options{})) {
				if !slices.Equal(class.States, want[k].States) || class.Closed != want[k].Closed || class.Period != want[k].Period {
					t.Fatalf("class %d is %+v, want %+v", k, class, want[k])
				}
				for i, mass := range class.Stationary {
					near(t, "a mass", mass, want[k].Stationary[i], 1e-14)
				}
			}
			got, gaps := must(markov.Gap(t.Context(), full, markov.Options{})), must(markov.Gap(t.Context(), sparse, markov.Options{}))
			exact(t, "the gap", got.Gap, gaps.Gap.Value)
			exact(t, "the absolute gap", got.AbsoluteGap, gaps.AbsoluteGap.Value)
		})
	}
}

func TestOneUnbalancedPairInADenseChainIsSeen(t *testing.T) {
	const n = 43
	for _, pair := range [][2]int{{5, 5}, {2, 1}, {9, 30}, {33, 8}, {41, 42}, {42, 3}} {
		flows := make([]float64, n*n)
		for e := range flows {
			flows[e] = float64((e/n + 1) * (e%n + 1) % 7)
		}
		flows[pair[0]*n+pair[1]] += 1e-9
		for i := range n {
			flows[i], flows[i*n] = 1, 1
		}
		class := must(markov.Stationary(t.Context(), must(markov.New(square(flows...), markov.Weights)), markov.Options{}))[0]
		if class.Reversible != (pair[0] == pair[1]) {
			t.Errorf("with more flow from %d to %d, reversible is %v", pair[0], pair[1], class.Reversible)
		}
	}
}

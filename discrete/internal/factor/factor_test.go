package factor_test

import (
	"math"
	"slices"
	"testing"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/discrete/internal/factortest"
	"github.com/carom-mc/carom/internal/run/random"
)

func TestScoresMatchTheSources(t *testing.T) {
	m := factortest.Random(random.New(1), []int{2, 3, 4, 2}, 3, 5)
	// Tempering leaves factors on one variable alone, so they are not scored.
	m.Sources = slices.DeleteFunc(m.Sources, func(s factor.Source) bool { return len(s.Scope) == 1 })
	law, logZ := m.Law()
	g := m.Graph()
	scorer := factor.NewScorer(g)
	for number, mass := range law {
		if got, zeros := scorer.Score(m.State(number)); zeros != 0 || math.Abs(g.LogScale+got-logZ-math.Log(mass)) > 1e-12 {
			t.Fatalf("state %v scores %v with %d zeros", m.State(number), got, zeros)
		}
	}
}

func TestReductionFollowsZerosFromTheEvidence(t *testing.T) {
	// Variable 1 copies variable 0, and forbids variable 2 its own value.
	sizes, sources := []int{2, 2, 3}, []factor.Source{
		{Scope: []int{0, 1}, Weights: []float64{1, 0, 0, 1}},
		{Scope: []int{1, 2}, Weights: []float64{0, 1, 1, 2, 0, 3}},
	}
	r, original := factor.Reduce(t.Context(), sizes, sources, map[int]int{0: 1}), make([]int, 3)
	if r.Expand(original, []int{1}); !slices.Equal(r.Sizes, []int{2}) || !slices.Equal(original, []int{1, 1, 2}) {
		t.Errorf("the sizes are %v, and the last state is %v", r.Sizes, original)
	}
	if factor.Reduce(t.Context(), sizes, sources, map[int]int{0: 1, 2: 1}) != nil {
		t.Error("impossible evidence leaves a graph")
	}
}

func TestMovesKeepTheLaw(t *testing.T) {
	const draws, apart = 10_000, 12
	mixed := factortest.Random(random.New(2), []int{2, 3, 2, 3}, 3, 1.5)
	magnet := factortest.Model{Sizes: []int{2, 2, 2, 2}, Sources: []factor.Source{{Scope: []int{0}, Weights: []float64{1, 2}}}}
	for v := range 4 {
		magnet.Sources = append(magnet.Sources, factor.Source{Scope: []int{v, (v + 1) % 4}, Weights: []float64{2, 1, 1, 2}})
	}
	g := mixed.Graph()
	sites, cursor, clusters, warm := factor.NewSites(g), factor.Fuse(g).NewCursor(), factor.NewClusters(magnet.Graph()), g.Temper(0.7)
	flipper, ties, sums := clusters.NewFlipper(4), clusters.Temper(1), make([]float64, 10)
	for name, c := range map[string]struct {
		factortest.Model
		step func(state []int, rng random.Quick)
	}{
		"Glauber":    {mixed, func(state []int, rng random.Quick) { sites.Sweep(&g.Weights, state, rng) }},
		"Metropolis": {mixed, func(state []int, rng random.Quick) { sites.Metropolis(&g.Weights, state, rng, sums) }},
		"fused": {mixed, func(state []int, rng random.Quick) {
			cursor.Load(state)
			cursor.Sweep(rng, sums)
		}},
		"clusters": {magnet, func(state []int, rng random.Quick) { flipper.Flip(ties, state, rng) }},
		"too warm": {mixed, func(state []int, rng random.Quick) { sites.Sweep(&warm, state, rng) }},
	} {
		state, rng := make([]int, 4), random.New(1)
		p := c.Fit(draws, func(int) []int {
			for range apart {
				c.step(state, random.NewQuick(rng))
			}
			return state
		})
		if (p < 1e-3) != (name == "too warm") {
			t.Errorf("%s has the p-value %.2g", name, p)
		}
	}
}

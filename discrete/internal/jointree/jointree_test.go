package jointree_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/discrete/internal/factortest"
	"github.com/carom-mc/carom/discrete/internal/jointree"
	"github.com/carom-mc/carom/internal/run/random"
)

// Wide factors make products of several chunks, and a spread of 600 makes them underflow.
func TestEliminationInAnyOrderMatchesEnumeration(t *testing.T) {
	for seed, spread := range []float64{1, 4, 600, 1, 4, 600} {
		rng := random.New(uint64(seed))
		m := factortest.Random(rng, []int{2, 3, 4, 2, 5, 3, 2, 4}, 2+seed, spread)
		law, logZ := m.Law()
		offsets := factor.Offsets(m.Sizes)
		want := make([]float64, offsets[len(m.Sizes)])
		for number, mass := range law {
			for v, value := range m.State(number) {
				want[offsets[v]+value] += mass
			}
		}
		g := m.Graph()
		chosen, fits := jointree.Order(t.Context(), g, 1e6)
		for _, order := range [][]int{chosen, rng.Perm(len(m.Sizes))} {
			var pass jointree.Pass
			if !fits || !pass.Collect(t.Context(), jointree.NewTree(g, order), &g.Weights, nil) {
				t.Fatalf("seed %d: no answer", seed)
			}
			got, err := pass.Marginals(t.Context())
			if total := g.LogScale + pass.LogTotal(); err != nil || math.Abs(total-logZ) > 1e-9 || !floats.EqualApprox(got, want, 1e-9) {
				t.Errorf("seed %d: log Z is %v, want %v; marginals %v, want %v; %v", seed, total, logZ, got, want, err)
			}
		}
	}
}

func TestDrawsOfABlockHaveItsLawGivenTheRest(t *testing.T) {
	m := factortest.Random(random.New(1), []int{2, 3, 2, 3}, 3, 2)
	g, state, rng := m.Graph(), []int{0, 0, 0, 2}, random.Quick(1)
	var pass jointree.Pass
	pass.Collect(t.Context(), jointree.NewTree(g, []int{1, 0, 2}), &g.Weights, state)
	draw := func(int) []int {
		pass.Draw(state, make([]float64, 3), &rng)
		return state
	}
	given := func(weights ...float64) factortest.Model {
		return factortest.Model{Sizes: m.Sizes, Sources: append(slices.Clone(m.Sources), factor.Source{Scope: []int{3}, Weights: weights})}
	}
	if p := given(0, 0, 1).Fit(20_000, draw); p < 1e-3 {
		t.Errorf("the draws have the p-value %.2g", p)
	}
	tilted := given(0, 0, 1)
	tilted.Sources = append(tilted.Sources, factor.Source{Scope: []int{0}, Weights: []float64{1, 1.2}})
	if p := tilted.Fit(20_000, draw); p > 1e-3 {
		t.Errorf("a tilted law passes too, with the p-value %.2g", p)
	}
}

func TestATooWideGraphIsRefused(t *testing.T) {
	g := factortest.Random(random.New(1), slices.Repeat([]int{2}, 60), 6, 1).Graph()
	if _, fits := jointree.Order(t.Context(), g, 1000); fits {
		t.Error("an order was found")
	}
}

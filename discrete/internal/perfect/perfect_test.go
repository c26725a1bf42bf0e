package perfect_test

import (
	"slices"
	"testing"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/discrete/internal/factortest"
	"github.com/carom-mc/carom/discrete/internal/perfect"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/run/random"
)

// onEdges puts the same table on every edge.
func onEdges(g *graph.Graph, size int, weight func(a, b int) float64) factortest.Model {
	m, table := factortest.Model{Sizes: slices.Repeat([]int{size}, g.Vertices)}, make([]float64, size*size)
	for k := range table {
		table[k] = weight(k/size, k%size)
	}
	for _, e := range g.Edges {
		m.Sources = append(m.Sources, factor.Source{Scope: []int{e.U, e.V}, Weights: table})
	}
	return m
}

func TestDrawsHaveTheExactLaw(t *testing.T) {
	const draws = 20_000
	glass := factortest.Random(random.New(1), []int{2, 2, 2, 2, 2}, 2, 1.5)
	sets := onEdges(graph.Cycle(5), 2, func(a, b int) float64 { return float64(1 - a*b) })
	colourings := onEdges(graph.Cycle(3), 5, func(a, b int) float64 { return min(1, float64((a-b)*(a-b))) })
	for name, c := range map[string]struct {
		factortest.Model
		*perfect.Chain
	}{
		"a glass":          {glass, perfect.Binary(glass.Graph())},
		"independent sets": {sets, perfect.Binary(sets.Graph())},
		"colourings":       {colourings, perfect.Colourings(graph.Cycle(3).Neighbours(), 5)},
	} {
		states, err := c.Draw(t.Context(), draws, 0, 1, 0)
		if err != nil || !c.Coalesces(t.Context(), 1, 0) {
			t.Fatalf("%s does not coalesce: %v", name, err)
		}
		draw := func(k int) []int { return states[k] }
		if p := c.Fit(draws, draw); p < 1e-3 {
			t.Errorf("%s has the p-value %.2g", name, p)
		}
		tilt := slices.Repeat([]float64{1}, c.Sizes[0])
		tilt[0] = 1.3
		if c.Sources = append(c.Sources, factor.Source{Scope: []int{0}, Weights: tilt}); c.Fit(draws, draw) > 1e-3 {
			t.Errorf("%s passes for a tilted law too", name)
		}
	}
}

func TestWhatCannotBeBoundedIsRefused(t *testing.T) {
	cold := onEdges(graph.Torus(12, 12), 2, func(a, b int) float64 { return float64(1 + 20*(1^a^b)) })
	if perfect.Binary(cold.Graph()).Coalesces(t.Context(), 1, 0) {
		t.Error("a cold magnet coalesces")
	}
	if perfect.Binary(factortest.Random(random.New(1), []int{2, 3}, 2, 1).Graph()) != nil || perfect.Colourings(graph.Cycle(4).Neighbours(), 3) != nil {
		t.Error("there is a chain for a variable of three values, or for too few colours")
	}
}

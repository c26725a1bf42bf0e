package discrete_test

import (
	"errors"
	"math"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// countOn counts colourings, or independent sets if there are no colours.
func countOn(t *testing.T, g *graph.Graph, colours int, opts discrete.Options) (discrete.Count, error) {
	if colours == 0 {
		return discrete.CountIndependentSets(t.Context(), g, opts)
	}
	return discrete.CountColourings(t.Context(), g, colours, opts)
}

func biclique(side int) *graph.Graph {
	g := &graph.Graph{Vertices: 2 * side}
	for pair := range side * side {
		g.Edges = append(g.Edges, graph.Edge{U: pair / side, V: side + pair%side})
	}
	return g
}

var knownCounts = []struct {
	name    string
	graph   *graph.Graph
	colours int
	count   float64
}{
	{"sets of a path", graph.Path(30), 0, 2178309},
	{"sets of a grid", graph.Grid(5, 5), 0, 55447},
	{"sets of a biclique", biclique(6), 0, 127},
	{"colourings of a cycle", graph.Cycle(12), 3, 4096 + 2},
	{"colourings of a star", graph.Star(9), 3, 3 * 256},
}

func TestExactCounts(t *testing.T) {
	for _, c := range knownCounts {
		got, err := countOn(t, c.graph, c.colours, discrete.Options{})
		if err != nil || got.Method != discrete.Exact || math.Abs(got.LogCount-math.Log(c.count)) > 1e-12 {
			t.Errorf("%s: got %v, %v; want %v", c.name, math.Exp(got.LogCount), err, c.count)
		}
	}
}

func TestIntervalsOfCountsCover(t *testing.T) {
	runs, covered := 80*testkit.Length(), 0
	for i, c := range knownCounts {
		before := covered
		for run := range runs {
			got, err := countOn(t, c.graph, c.colours, discrete.Options{Method: discrete.Sampling, Seed: uint64(i*runs + run), Threads: 1})
			if err != nil || got.StandardError > 0.05 {
				t.Fatalf("%s: standard error %v, %v", c.name, got.StandardError, err)
			}
			covered += covers(got.LogCount, got.StandardError, math.Log(c.count))
		}
		t.Logf("%s: %.1f%% of %d", c.name, 100*float64(covered-before)/float64(runs), runs)
	}
	if share := float64(covered) / float64(runs*len(knownCounts)); share < 0.92 || share > 0.98 {
		t.Errorf("95%% intervals cover the count %.1f%% of the time", 100*share)
	}
}

// Elimination would need a table of 2^40 entries, and single-site chains would
// stay on one side, which holds half of the sets.
func TestCountBeyondElimination(t *testing.T) {
	got, err := countOn(t, biclique(40), 0, discrete.Options{})
	if want := 41 * math.Ln2; err != nil || got.Method != discrete.Tempering || math.Abs(got.LogCount-want) > 4*got.StandardError {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestTwoColouringsOfAWideGraphAreExact(t *testing.T) {
	g := graph.Torus(40, 40)
	g.Vertices += 2
	got, err := countOn(t, g, 2, discrete.Options{Draws: 1, Effort: 1e-3})
	if err != nil || got.Method != discrete.Exact || math.Abs(got.LogCount-math.Log(8)) > 1e-9 {
		t.Fatalf("got %v by %s, %v; want log 8", got.LogCount, got.Method, err)
	}
	for _, e := range g.Edges {
		if got.Draws[0][e.U] == got.Draws[0][e.V] {
			t.Fatalf("both ends of %v have one colour", e)
		}
	}
}

// Reading the table of four million entries once for each edge would take minutes.
func TestTheMostColoursOnManyEdges(t *testing.T) {
	const n, q = 1000, discrete.MaxColours
	got, err := countOn(t, graph.Cycle(n), q, discrete.Options{Error: 0.5})
	if want := n * math.Log(q-1); err != nil || math.Abs(got.LogCount-want) > 4*got.StandardError {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestRandomStructuresAreUniform(t *testing.T) {
	draws := 5000 * testkit.Length()
	looped := graph.Cycle(6)
	looped.Edges = append(looped.Edges, graph.Edge{U: 2, V: 2})
	for _, c := range []struct {
		name    string
		graph   *graph.Graph
		colours int
		exact   bool
	}{
		{"sets by coupling", looped, 0, true},
		{"colourings by coupling", graph.Cycle(3), 7, true},
		{"frozen colourings by tempering", graph.Cycle(3), 3, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := countOn(t, c.graph, c.colours, discrete.Options{Method: discrete.Sampling, Draws: draws})
			if err != nil || got.ExactDraws != c.exact {
				t.Fatalf("exact draws: %v, %v", got.ExactDraws, err)
			}
			m := discrete.IndependentSets(c.graph, 1)
			if c.colours > 0 {
				m = discrete.Colourings(c.graph, c.colours)
			}
			enumerate(m, nil).checkDraws(t, got.Draws, draws)
		})
	}
}

func TestGraphsWithNoColouring(t *testing.T) {
	wheel := graph.Cycle(5)
	wheel.Vertices++
	for v := range 5 {
		wheel.Edges = append(wheel.Edges, graph.Edge{U: v, V: 5})
	}
	for name, c := range map[string]struct {
		graph   *graph.Graph
		colours int
		method  discrete.Method
		want    error
	}{
		"loop":               {graph.Cycle(1), 3, discrete.Sampling, carom.ErrNoAnswer},
		"clique":             {graph.Path(2), 1, discrete.Sampling, carom.ErrNoAnswer},
		"odd cycle":          {graph.Cycle(7), 2, discrete.Sampling, carom.ErrNoAnswer},
		"wheel, eliminated":  {wheel, 3, discrete.Auto, carom.ErrNoAnswer},
		"wheel, only sought": {wheel, 3, discrete.Sampling, carom.ErrNotConverged},
	} {
		if _, err := countOn(t, c.graph, c.colours, discrete.Options{Method: c.method, Effort: 1e-3}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

package anneal_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"reflect"
	"runtime"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete/anneal"
	"github.com/carom-mc/carom/format/graphs"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func ExampleMaxCut() {
	best, err := anneal.MaxCut(context.Background(), graph.Cycle(7), anneal.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best.Value)
	// Output: 6
}

// objective is a solver with its definition, restated.
type objective struct {
	solve  func(context.Context, *graph.Graph, anneal.Options) (anneal.Result, error)
	values [2]int
	better func(a, b float64) float64
	term   func(a, b int, loop bool) int
}

var objectives = map[string]objective{
	"cut":  {anneal.MaxCut, [2]int{0, 1}, math.Max, func(a, b int, _ bool) int { return (a - b) * (a - b) }},
	"QUBO": {anneal.QUBO, [2]int{0, 1}, math.Min, func(a, b int, _ bool) int { return a * b }},
	"Ising": {anneal.Ising, [2]int{-1, 1}, math.Min, func(a, b int, loop bool) int {
		if loop {
			return a
		}
		return a * b
	}},
}

func (o objective) at(g *graph.Graph, x []int) (value float64) {
	for _, e := range g.Edges {
		value += e.Weight * float64(o.term(x[e.U], x[e.V], e.U == e.V))
	}
	return value
}

func (o objective) optimum(g *graph.Graph) (best float64) {
	x := make([]int, g.Vertices)
	for bits := range 1 << g.Vertices {
		for v := range x {
			x[v] = o.values[bits>>v&1]
		}
		if value := o.at(g, x); bits == 0 {
			best = value
		} else {
			best = o.better(best, value)
		}
	}
	return best
}

func TestSmallProblemsAreSolvedExactly(t *testing.T) {
	for name, o := range objectives {
		property := func(t *rapid.T) {
			g := &graph.Graph{Vertices: rapid.IntRange(1, 9).Draw(t, "vertices")}
			// Whole weights are swept in 16 or 32 bits, and thirds and tenths are rounded.
			unit := rapid.SampledFrom([]float64{1, 0.25, 1.0 / 3, 1e-9, 1e12}).Draw(t, "unit")
			spread := rapid.SampledFrom([]int{3, 5000}).Draw(t, "spread")
			vertex, weight := rapid.IntRange(0, g.Vertices-1), rapid.IntRange(-spread, spread)
			for range rapid.IntRange(0, 25).Draw(t, "edges") {
				g.Edges = append(g.Edges, graph.Edge{U: vertex.Draw(t, "u"), V: vertex.Draw(t, "v"), Weight: unit * float64(weight.Draw(t, "w"))})
			}
			got, err := o.solve(t.Context(), g, anneal.Options{Runs: 4, Threads: 1})
			want := o.optimum(g)
			if err != nil || math.Abs(got.Value-want) > 1e-6*unit || math.Abs(o.at(g, got.Assignment)-want) > 1e-6*unit {
				t.Fatalf("got %v at %v, %v; want %v", got.Value, got.Assignment, err, want)
			}
			if traced := got.Trace[len(got.Trace)-1].Best; math.Abs(traced-want) > 0.5*unit {
				t.Fatalf("the trace ends at %v, not %v", traced, want)
			}
		}
		t.Run(name, func(t *testing.T) { testkit.Property(t, property) })
	}
}

func TestFreeSpinsFollowTheirFields(t *testing.T) {
	faint := &graph.Graph{Vertices: 20}
	for v := range faint.Vertices {
		faint.Edges = append(faint.Edges, graph.Edge{U: v, V: v, Weight: float64(2*(v%2)-1) * 1e-4})
	}
	one := &graph.Graph{Vertices: 1, Edges: []graph.Edge{{Weight: 0.5}}}
	for want, g := range map[float64]*graph.Graph{-0.002: faint, -0.5: one} {
		if got, err := anneal.Ising(t.Context(), g, anneal.Options{}); err != nil || math.Abs(got.Value-want) > 1e-15 {
			t.Errorf("got %v, %v; want %v", got.Value, err, want)
		}
	}
}

// glass returns a torus with couplings of ±1.
func glass(side int) *graph.Graph {
	g, rng := graph.Torus(side, side), random.New(7)
	for i := range g.Edges {
		g.Edges[i].Weight = float64(2*rng.IntN(2) - 1)
	}
	return g
}

// Every spin of a tree, and of a ring, can be solved for.
func TestSparseGraphsNeedHardlyASweep(t *testing.T) {
	const n = 20_000
	tree, rng, want := &graph.Graph{Vertices: n}, random.New(1), 0.0
	for v := 1; v < n; v++ {
		weight := float64(1 + rng.IntN(9))
		tree.Edges, want = append(tree.Edges, graph.Edge{U: rng.IntN(v), V: v, Weight: weight}), want+weight
	}
	for want, g := range map[float64]*graph.Graph{want: tree, n: graph.Cycle(n + 1)} {
		if got, err := anneal.MaxCut(t.Context(), g, anneal.Options{Runs: 1, Sweeps: 16}); err != nil || got.Value != want {
			t.Errorf("got %v, %v; want %v", got.Value, err, want)
		}
	}
}

func TestThreadsAndKernelsDoNotChangeTheResult(t *testing.T) {
	want, err := anneal.Ising(t.Context(), glass(16), anneal.Options{Seed: 3, Runs: 6, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	testkit.EachKernel(t, func(t *testing.T) {
		if got, _ := anneal.Ising(t.Context(), glass(16), anneal.Options{Seed: 3, Runs: 6, Threads: 3}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got.Runs, want.Runs)
		}
	})
}

func TestAnEndlessSearchEndsWellOnlyAtItsDeadline(t *testing.T) {
	timed, release := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer release()
	if got, err := anneal.Ising(timed, glass(8), anneal.Options{Endless: true}); timed.Err() == nil || got.Assignment != nil && err != nil {
		t.Errorf("at the deadline: %v", err)
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	got, err := anneal.Ising(interrupted, glass(8), anneal.Options{Endless: true, Progress: func(carom.Progress) { interrupt() }})
	if !errors.Is(err, carom.ErrNotConverged) || got.Assignment == nil {
		t.Errorf("when interrupted: %v", err)
	}
}

func TestAMillionSpinsTakeMemoryProportionalToEdges(t *testing.T) {
	g := glass(1000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, err := anneal.Ising(t.Context(), g, anneal.Options{Runs: 1, Sweeps: 2})
	runtime.ReadMemStats(&after)
	perEdge := (after.TotalAlloc - before.TotalAlloc) / uint64(len(g.Edges))
	t.Logf("%d bytes allocated for each edge; energy %v", perEdge, got.Value)
	if err != nil || perEdge > 250 || got.Value > -float64(g.Vertices) {
		t.Errorf("too much memory or too high an energy; error: %v", err)
	}
}

func TestBestKnownCuts(t *testing.T) {
	for name, want := range map[string]float64{"G1": 11624, "G11": 564, "G14": 3064, "G22": 13359, "G48": 6000, "G70": 9591} {
		g, err := graphs.ReadFile(testkit.RealFile(t, "gset/"+name+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := anneal.MaxCut(t.Context(), g, anneal.Options{Target: &want}); err != nil || got.Value < want {
			t.Errorf("%s: cut %v, %v", name, got.Value, err)
		}
	}
}

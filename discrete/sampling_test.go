package discrete_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// lopsided is a tree of tables that are neither symmetric nor all attractive.
var lopsided = &discrete.Model{Sizes: []int{2, 2, 2, 2}, Factors: []discrete.Factor{
	{Scope: []int{0, 1}, Table: []float64{1, 4, 2, 1}},
	{Scope: []int{2, 1}, Table: []float64{5, 1, 2, 3}},
	{Scope: []int{1, 3}, Table: []float64{3, 2, 1, 4}},
	{Scope: []int{3}, Table: []float64{2, 1}},
}}

// Between them these models use every kind of move.
var smallFamilies = map[string]*discrete.Model{
	"ferromagnet":      discrete.Ising(graph.Grid(2, 3), 0.4, 0),
	"frustrated ring":  discrete.Ising(graph.Cycle(5), -0.6, 0.2),
	"lopsided tree":    lopsided,
	"Potts ring":       discrete.Potts(graph.Cycle(4), 3, 0.8),
	"independent sets": discrete.IndependentSets(graph.Cycle(6), 1.5),
	"colourings":       discrete.Colourings(graph.Cycle(4), 4),
	"Hamming code":     must(discrete.Decoding(4, hamming, []int{0, 0, 1, 0, 0, 0, 0}, 0.2)),
}

func TestEveryMethodDrawsFromTheExactLaw(t *testing.T) {
	draws := 4000 * testkit.Length()
	for name, m := range smallFamilies {
		want := enumerate(m, nil)
		for _, method := range []discrete.Method{discrete.Exact, discrete.Sampling, discrete.PlainGlauber, discrete.PlainMetropolis} {
			t.Run(name+"/"+string(method), func(t *testing.T) {
				got, err := discrete.Infer(t.Context(), m, nil, discrete.Options{Method: method, Draws: draws, Seed: 1})
				if err != nil {
					t.Fatal(err)
				}
				want.checkDraws(t, got.Draws, draws)
				if miss := worstMiss(got.Marginals, want.marginals); !(miss < 0.01) {
					t.Errorf("a marginal is off by %.4f", miss)
				}
				if method == discrete.Sampling && !(math.Abs(got.LogZ-want.logZ) < 4*got.StandardError) {
					t.Errorf("log Z = %v ± %v, want %v", got.LogZ, got.StandardError, want.logZ)
				}
			})
		}
	}
}

func TestCouplingFromThePastDrawsFromTheExactLaw(t *testing.T) {
	draws := 10000 * testkit.Length()
	for _, name := range []string{"ferromagnet", "frustrated ring", "lopsided tree", "independent sets"} {
		t.Run(name, func(t *testing.T) {
			got, err := discrete.CoupleFromThePast(t.Context(), smallFamilies[name], discrete.Options{Draws: draws})
			if err != nil {
				t.Fatal(err)
			}
			enumerate(smallFamilies[name], nil).checkDraws(t, got, draws)
		})
	}
}

func TestCouplingFromThePastGivesUpOnAColdMagnet(t *testing.T) {
	_, err := discrete.CoupleFromThePast(t.Context(), discrete.Ising(graph.Torus(8, 8), 2, 0), discrete.Options{Draws: 1})
	if !errors.Is(err, carom.ErrNotConverged) {
		t.Errorf("got %v", err)
	}
}

// twoWells is a complete graph too wide for one block, with one frustrated bond to
// rule out cluster flips. Its field makes the wells unequal, 3 to 1, though a
// random start falls into either about equally often.
func twoWells() *discrete.Model {
	g := &graph.Graph{Vertices: 16}
	for u := range g.Vertices {
		for v := range u {
			g.Edges = append(g.Edges, graph.Edge{U: u, V: v, Weight: 1})
		}
	}
	g.Edges[0].Weight = -1
	return discrete.Ising(g, 0.6, math.Log(3)/32)
}

func TestTemperingCrossesWhereChainsAreStuck(t *testing.T) {
	opts := discrete.Options{Method: discrete.Sampling, Error: 0.04, Effort: 0.05}
	p, err := discrete.Infer(t.Context(), twoWells(), nil, opts)
	if err != nil || p.Method != discrete.Tempering || math.Abs(p.Marginals[5][1]-0.75) > 4*p.Errors[5][1] {
		t.Errorf("%s gave %v ± %v, %v", p.Method, p.Marginals[5], p.Errors[5], err)
	}
	if want := 0.6*118 + math.Log(4/math.Sqrt(3)); !(math.Abs(p.LogZ-want) < 4*p.StandardError) {
		t.Errorf("log Z = %v ± %v, want %v", p.LogZ, p.StandardError, want)
	}
}

func TestStuckChainsDoNotConverge(t *testing.T) {
	for _, m := range []*discrete.Model{orGate, twoWells(), discrete.Colourings(graph.Cycle(3), 3)} {
		for _, method := range []discrete.Method{discrete.PlainGlauber, discrete.PlainMetropolis} {
			_, err := discrete.Infer(t.Context(), m, nil, discrete.Options{Method: method, Error: 0.1, Effort: 3e-4})
			if !errors.Is(err, carom.ErrNotConverged) {
				t.Errorf("%s on %d variables: got %v", method, len(m.Sizes), err)
			}
		}
	}
}

func TestErrorsOfInferenceCover(t *testing.T) {
	runs := 150 * testkit.Length()
	want := enumerate(lopsided, nil)
	var marginal, total int
	for seed := range runs {
		opts := discrete.Options{Method: discrete.Sampling, Error: 0.02, Seed: uint64(seed), Threads: 1}
		got, err := discrete.Infer(t.Context(), lopsided, nil, opts)
		if err != nil {
			t.Fatal(err)
		}
		marginal += covers(got.Marginals[1][0], got.Errors[1][0], want.marginals[1][0])
		total += covers(got.LogZ, got.StandardError, want.logZ)
	}
	for name, covered := range map[string]int{"a marginal": marginal, "log Z": total} {
		share := float64(covered) / float64(runs)
		t.Logf("%s: %.1f%% of %d", name, 100*share, runs)
		if math.Abs(share-0.95) > 0.01+2*math.Sqrt(0.05*0.95/float64(runs)) {
			t.Errorf("the 95%% intervals of %s cover it %.1f%% of the time", name, 100*share)
		}
	}
}

// covers returns 1 if an estimate's 95% interval holds the truth.
func covers(estimate, standardError, truth float64) int {
	if math.Abs(estimate-truth) <= 1.96*standardError {
		return 1
	}
	return 0
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	run := func(threads int) discrete.Posterior {
		opts := discrete.Options{Method: discrete.Sampling, Draws: 10, Error: 0.01, Seed: 5, Threads: threads}
		p, _ := discrete.Infer(t.Context(), discrete.Ising(graph.Torus(3, 3), -0.3, 0.1), nil, opts)
		return p
	}
	if one, three := run(1), run(3); one.Draws == nil || !reflect.DeepEqual(one, three) {
		t.Errorf("one thread gave %v, three gave %v", one, three)
	}
}

func TestAnEndlessRunStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	opts := discrete.Options{Method: discrete.Sampling, Error: 1e-9, Effort: math.Inf(1), Progress: func(carom.Progress) { cancel() }}
	p, err := discrete.Infer(ctx, lopsided, nil, opts)
	if !errors.Is(err, carom.ErrNotConverged) || p.Marginals == nil {
		t.Errorf("got %v, %v", p, err)
	}
}

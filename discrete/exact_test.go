package discrete_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// smallModels makes models with zeros, repeated entries and weights whose
// products leave the range of a float64.
var smallModels = rapid.Custom(func(t *rapid.T) *discrete.Model {
	m := &discrete.Model{Sizes: rapid.SliceOfN(rapid.IntRange(1, 3), 1, 7).Draw(t, "sizes")}
	scopes := rapid.SliceOfNDistinct(rapid.IntRange(0, len(m.Sizes)-1), 0, min(3, len(m.Sizes)), rapid.ID)
	weights := rapid.SampledFrom([]float64{1, 1, 1, 2, 2, 0.3, 7, 0, 1e-250, 1e200})
	for _, scope := range rapid.SliceOfN(scopes, 0, 10).Draw(t, "scopes") {
		size, _ := m.TableSize(scope)
		m.Factors = append(m.Factors, discrete.Factor{Scope: scope, Table: rapid.SliceOfN(weights, size, size).Draw(t, "table")})
	}
	return m
})

func TestEliminationAgreesWithEnumeration(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		m, evidence := smallModels.Draw(t, "model"), discrete.Evidence{}
		for _, v := range rapid.SliceOfN(rapid.IntRange(0, len(m.Sizes)-1), 0, 2).Draw(t, "observed") {
			evidence[v] = rapid.IntRange(0, m.Sizes[v]-1).Draw(t, "value")
		}
		want := enumerate(m, evidence)
		got, err := discrete.Infer(t.Context(), m, evidence, discrete.Options{Draws: 1})
		if math.IsInf(want.logZ, -1) {
			if !errors.Is(err, carom.ErrNoAnswer) {
				t.Fatalf("an impossible model gave %v", err)
			}
			return
		}
		if err != nil || !(math.Abs(got.LogZ-want.logZ) < 1e-9) || !(worstMiss(got.Marginals, want.marginals) < 1e-9) {
			t.Fatalf("got %v, %v; want log Z %v and %v", got, err, want.logZ, want.marginals)
		}
		if want.states[want.index(got.Draws[0])] == 0 {
			t.Fatalf("drew the impossible state %v", got.Draws[0])
		}
	})
}

func TestGlauberConditionalsAgreeWithWeights(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		m := smallModels.Draw(t, "model")
		chain, err := discrete.NewGlauber(m, nil)
		if err != nil {
			t.Fatal(err)
		}
		v := rapid.IntRange(0, len(m.Sizes)-1).Draw(t, "variable")
		state, others := make([]int, len(m.Sizes)), discrete.Evidence{}
		for u, size := range m.Sizes {
			state[u] = rapid.IntRange(0, size-1).Draw(t, "value")
			others[u] = state[u]
		}
		delete(others, v)
		want, got := enumerate(m, others), make([]float64, m.Sizes[v])
		possible := chain.Conditional(got, state, v)
		if !math.IsInf(want.logZ, -1) && !(possible && worstMiss([][]float64{got}, want.marginals[v:v+1]) < 1e-9) {
			t.Fatalf("got %v, want %v", got, want.marginals[v])
		}
	})
}

// orGate has fair bits A and B, and C = A or B. No single change leaves 000.
var orGate = &discrete.Model{Sizes: []int{2, 2, 2}, Factors: []discrete.Factor{
	{Scope: []int{0}, Table: []float64{0.5, 0.5}},
	{Scope: []int{1}, Table: []float64{0.5, 0.5}},
	{Scope: []int{0, 1, 2}, Table: []float64{1, 0, 0, 1, 0, 1, 0, 1}},
}}

func TestOrGate(t *testing.T) {
	for _, method := range []discrete.Method{discrete.Auto, discrete.Sampling} {
		p, err := discrete.Infer(t.Context(), orGate, nil, discrete.Options{Method: method})
		if err != nil || math.Abs(p.Marginals[2][1]-0.75) > 1e-12+4*p.Errors[2][1] {
			t.Errorf("%q: got %v, %v", method, p.Marginals, err)
		}
	}
}

func TestPathOfFortyBits(t *testing.T) {
	p, err := discrete.Infer(t.Context(), discrete.Potts(graph.Path(40), 2, math.Ln2), nil, discrete.Options{})
	if got := p.LogZ / math.Ln10; err != nil || math.Abs(got-18.908759) > 1e-6 {
		t.Errorf("log10 Z = %v, %v", got, err)
	}
}

// Thousands of leaves pull a hub one way and then as many pull it back, so a
// product taken in order passes through 1e-1900.
func TestOpposedEvidenceDoesNotUnderflow(t *testing.T) {
	const leaves = 4001
	m := &discrete.Model{Sizes: slices.Repeat([]int{2}, leaves+1)}
	for v := 1; v <= leaves; v++ {
		table := []float64{0.45, 0.45, 0.025, 0.075}
		if v > leaves/2 {
			table = []float64{0.025, 0.075, 0.45, 0.45}
		}
		m.Factors = append(m.Factors, discrete.Factor{Scope: []int{0, v}, Table: table})
	}
	p, err := discrete.Infer(t.Context(), m, nil, discrete.Options{})
	if err != nil || math.Abs(p.Marginals[0][1]-0.9) > 1e-9 || math.Abs(p.LogZ-leaves/2*math.Log(0.09)) > 1e-6 {
		t.Errorf("hub %v, log Z %v, %v", p.Marginals[0], p.LogZ, err)
	}
}

// The cliques of a complete graph span many chunks.
func TestEliminationOfACompleteGraph(t *testing.T) {
	g := &graph.Graph{Vertices: 14}
	for u := range g.Vertices {
		for v := range u {
			g.Edges = append(g.Edges, graph.Edge{U: u, V: v, Weight: math.Sin(float64(u*u + v))})
		}
	}
	for _, beta := range []float64{0.5, 100} {
		m := discrete.Ising(g, beta, 0.2)
		want := enumerate(m, nil)
		got, err := discrete.Infer(t.Context(), m, nil, discrete.Options{Method: discrete.Exact})
		if err != nil || math.Abs(got.LogZ-want.logZ) > 1e-9 || !(worstMiss(got.Marginals, want.marginals) < 1e-9) {
			t.Errorf("beta %v: log Z %v, want %v; %v", beta, got.LogZ, want.logZ, err)
		}
	}
}

func TestBadQueriesAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		model    *discrete.Model
		evidence discrete.Evidence
		opts     discrete.Options
	}{
		"no variables":   {model: &discrete.Model{}},
		"short table":    {model: &discrete.Model{Sizes: []int{2}, Factors: []discrete.Factor{{Scope: []int{0}, Table: []float64{1}}}}},
		"infinite entry": {model: discrete.Ising(graph.Path(2), 1000, 0)},
		"stray evidence": {model: orGate, evidence: discrete.Evidence{0: 2}},
		"NaN error":      {model: orGate, opts: discrete.Options{Error: math.NaN()}},
		"too large to sample": {
			model: &discrete.Model{Sizes: slices.Repeat([]int{discrete.MaxStates}, 100)}, opts: discrete.Options{Method: discrete.Sampling},
		},
		"too many draws": {model: orGate, opts: discrete.Options{Draws: 1 << 30}},
	} {
		if _, err := discrete.Infer(t.Context(), c.model, c.evidence, c.opts); !errors.Is(err, carom.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

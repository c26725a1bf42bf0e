package discrete_test

import (
	"slices"
	"testing"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/graph"
)

func TestAStreamMakesTheSameDrawsOnDemand(t *testing.T) {
	m, evidence := discrete.Ising(graph.Cycle(5), 0.3, 0.1), discrete.Evidence{2: 1}
	held, err := discrete.Infer(t.Context(), m, evidence, discrete.Options{Draws: 2000, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	streamed, err := discrete.Infer(t.Context(), m, evidence, discrete.Options{Draws: 1 << 30, Streamed: true, Seed: 1})
	if err != nil || streamed.Draws != nil {
		t.Fatalf("%d draws are held, with the error %v", len(streamed.Draws), err)
	}
	got := make([]int, 5*1500)
	if streamed.Stream.Fill(got, 500); !slices.Equal(got, slices.Concat(held.Draws[500:]...)) {
		t.Error("the draws differ")
	}
	if _, err := discrete.Infer(t.Context(), m, nil, discrete.Options{Method: discrete.Sampling, Draws: 1 << 30, Streamed: true}); err == nil {
		t.Error("chains took on more draws than they can hold")
	}
}

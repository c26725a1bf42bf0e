// Package factortest makes small random factor graphs, and finds their laws by listing
// every state, for the tests of the packages that do so faster.
package factortest

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/discrete/internal/factor"
)

// Model is a factor graph as a user gives it.
type Model struct {
	Sizes   []int
	Sources []factor.Source
}

// Random returns a model with twice as many factors as variables, each on up to arity of
// them. Its log weights have the given spread.
func Random(rng *rand.Rand, sizes []int, arity int, spread float64) Model {
	m := Model{Sizes: sizes}
	for range 2 * len(sizes) {
		source, entries := factor.Source{Scope: rng.Perm(len(sizes))[:1+rng.IntN(arity)]}, 1
		for _, v := range source.Scope {
			entries *= sizes[v]
		}
		for range entries {
			source.Weights = append(source.Weights, math.Exp(spread*(rng.Float64()-0.5)))
		}
		m.Sources = append(m.Sources, source)
	}
	return m
}

// Graph returns the model's working form.
func (m Model) Graph() *factor.Graph { return factor.New(m.Sizes, m.Sources, nil) }

// Number returns a state's place in the list of all.
func (m Model) Number(state []int) (number int) {
	for v, value := range state {
		number = number*m.Sizes[v] + value
	}
	return number
}

// State undoes [Model.Number].
func (m Model) State(number int) []int {
	state := make([]int, len(m.Sizes))
	for v := len(state) - 1; v >= 0; v-- {
		state[v], number = number%m.Sizes[v], number/m.Sizes[v]
	}
	return state
}

// Law returns the probability of every state, and the logarithm of their total weight.
func (m Model) Law() (law []float64, logZ float64) {
	states := 1
	for _, size := range m.Sizes {
		states *= size
	}
	law = make([]float64, states)
	for number := range law {
		state := m.State(number)
		for _, source := range m.Sources {
			entry := 0
			for _, v := range source.Scope {
				entry = entry*m.Sizes[v] + state[v]
			}
			law[number] += math.Log(source.Weights[entry])
		}
	}
	logZ = floats.LogSumExp(law)
	for number := range law {
		law[number] = math.Exp(law[number] - logZ)
	}
	return law, logZ
}

// Fit returns the p-value of Pearson's test that n independent draws have the model's law.
func (m Model) Fit(n int, draw func(k int) []int) float64 {
	law, _ := m.Law()
	counts := make([]float64, len(law))
	for k := range n {
		counts[m.Number(draw(k))]++
	}
	statistic, freedom := 0.0, -1.0
	for number, count := range counts {
		if expected := float64(n) * law[number]; expected > 0 {
			statistic, freedom = statistic+(count-expected)*(count-expected)/expected, freedom+1
		} else if count > 0 {
			return 0
		}
	}
	return distuv.ChiSquared{K: freedom}.Survival(statistic)
}

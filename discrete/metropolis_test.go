package discrete_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// onAPath aims at the weights 1, 2, 3 from the simple walk on the path 0-1-2,
// which is reversible for the degrees.
func onAPath(filter discrete.Filter, correct bool) discrete.Chain[int] {
	logDegree := [3]float64{0, math.Ln2, 0}
	return discrete.Metropolis[int]{
		LogWeight: func(x int) float64 { return math.Log(float64(x + 1)) },
		Propose: func(x int, rng *rand.Rand) (y int, logReverse float64) {
			if y = 1; x == 1 {
				y = 2 * rng.IntN(2)
			}
			if correct {
				logReverse = logDegree[x] - logDegree[y]
			}
			return y, logReverse
		},
		Filter: filter,
	}.From(func(rng *rand.Rand) int { return rng.IntN(3) })
}

func pValueOnAPath(chain discrete.Chain[int]) float64 {
	next, draws := chain(random.New(1)), make([][]int, 5000)
	for i := range draws {
		for range 20 {
			draws[i] = []int{next()}
		}
	}
	m := &discrete.Model{Sizes: []int{3}, Factors: []discrete.Factor{{Scope: []int{0}, Table: []float64{1, 2, 3}}}}
	return enumerate(m, nil).pValue(draws)
}

func TestEveryFilterKeepsTheTarget(t *testing.T) {
	for name, filter := range map[string]discrete.Filter{"Metropolis": nil, "Barker": discrete.Barker, "square root": discrete.SquareRoot(0.9)} {
		if p := pValueOnAPath(onAPath(filter, true)); !(p > significance) {
			t.Errorf("%s: p = %.2g", name, p)
		}
	}
}

func TestABiasedChainFailsTheSameTest(t *testing.T) {
	if p := pValueOnAPath(onAPath(nil, false)); !(p < significance) {
		t.Errorf("a chain that ignores its base law passed with p = %.2g", p)
	}
}

func TestMeansReachTheirEffectiveSize(t *testing.T) {
	value := func(x int) float64 { return float64(x) }
	stats, err := discrete.Means(t.Context(), onAPath(nil, true), []func(int) float64{value}, discrete.MeanOptions{ESS: 5000})
	if err != nil || stats[0].ESS() < 5000 || math.Abs(stats[0].Mean-4.0/3) > 4*stats[0].MCSE {
		t.Errorf("got %+v, %v", stats, err)
	}
}

func TestGlauberKeepsTheLawGivenEvidence(t *testing.T) {
	m, observed := discrete.Potts(graph.Grid(2, 3), 3, 0.7), discrete.Evidence{1: 2, 5: 0}
	glauber, err := discrete.NewGlauber(m, observed)
	if err != nil {
		t.Fatal(err)
	}
	next := glauber.From(func(*rand.Rand) []int { return make([]int, len(m.Sizes)) })(random.New(1))
	draws := make([][]int, 10000*testkit.Length())
	for i := range draws {
		for range 5 {
			draws[i] = slices.Clone(next())
		}
	}
	enumerate(m, observed).checkDraws(t, draws, len(draws))
}

func TestMeansOfATrappedChainDoNotConverge(t *testing.T) {
	glauber, err := discrete.NewGlauber(orGate, nil)
	if err != nil {
		t.Fatal(err)
	}
	gate := []func([]int) float64{func(x []int) float64 { return float64(x[2]) }}
	for _, sides := range []int{1, 2} {
		start := func(rng *rand.Rand) []int { a := rng.IntN(sides); return []int{a, 0, a} }
		if _, err := discrete.Means(t.Context(), glauber.From(start), gate, discrete.MeanOptions{MaxSteps: 5000}); !errors.Is(err, carom.ErrNotConverged) {
			t.Errorf("from %d sides: got %v", sides, err)
		}
	}
}

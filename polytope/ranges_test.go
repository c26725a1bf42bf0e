package polytope_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

// extreme finds one end of a range by the interior-point method.
func extreme(t *testing.T, s *polytope.System, j int, direction float64) float64 {
	density := &polytope.Density{Slope: []polytope.Term{{Variable: j, Coefficient: direction}}}
	mode, err := s.Mode(t.Context(), polytope.RoundOptions{Density: density})
	if _, open := errors.AsType[*polytope.UnboundedError](err); open {
		return math.Inf(int(direction))
	} else if err != nil {
		t.Fatal(err)
	}
	return mode.Point[j]
}

func TestRangesAgreeWithTheInteriorPointMethod(t *testing.T) {
	for seed := range uint64(60 * testkit.Length()) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := randomNetwork(r)
		for j := range s.Variables {
			if v := &s.Variables[j]; v.Upper == 1000 && seed%3 == 0 {
				v.Upper = math.Inf(1)
			}
		}
		for j := 3; j < len(s.Variables) && seed%2 == 0; j++ {
			tie := []polytope.Term{{Variable: 0, Coefficient: -float64(1 + r.IntN(4))}, {Variable: j, Coefficient: float64(2*r.IntN(2) - 1)}}
			s.Rows, s.Variables[0].Lower = append(s.Rows, polytope.Row{Terms: tie, Lower: math.Inf(-1)}), 0
		}
		scaled, units := inOtherUnits(r, s)
		plain, err := s.Ranges(t.Context(), polytope.RangeOptions{})
		other, otherErr := scaled.Ranges(t.Context(), polytope.RangeOptions{})
		if err != nil || otherErr != nil {
			t.Fatalf("seed %d: %v; %v", seed, err, otherErr)
		}
		for j, unit := range units {
			want := []float64{extreme(t, s, j, -1), extreme(t, s, j, 1)}
			for k, got := range []float64{plain[j].Least, plain[j].Greatest, other[j].Least * unit, other[j].Greatest * unit} {
				if got != want[k%2] && !(math.Abs(got-want[k%2]) < 1e-7) {
					t.Fatalf("seed %d: got %v, and %v in units of %g; want %v", seed, plain[j], other[j], unit, want)
				}
			}
		}
	}
}

// In a chain of pools that each leak, flux j can carry at most the least capacity before it.
func TestRangesOfALongChainOnAnyThreads(t *testing.T) {
	const pools = 600
	r, s := rand.New(rand.NewPCG(1, 0)), &polytope.System{}
	var want []float64
	for k, most := 0, math.Inf(1); k < pools; k++ {
		capacity := 2 - float64(k)/pools + r.Float64()/10
		most = min(most, capacity)
		s.Variables, want = append(s.Variables, polytope.Variable{Upper: capacity}, polytope.Variable{Upper: 1000}), append(want, most, most)
		terms := []polytope.Term{{Variable: 2 * k, Coefficient: 1}, {Variable: 2*k + 1, Coefficient: -1}, {Variable: 2*k + 2, Coefficient: -1}}
		s.Rows = append(s.Rows, polytope.Row{Terms: terms[:min(3, 2*(pools-k))]})
	}
	for _, threads := range []int{1, 5} {
		got, err := s.Ranges(t.Context(), polytope.RangeOptions{Threads: threads})
		if err != nil || !slices.EqualFunc(got, want, func(r polytope.Range, most float64) bool { return r.Least == 0 && r.Greatest == most }) {
			t.Errorf("on %d threads: %v", threads, err)
		}
	}
}

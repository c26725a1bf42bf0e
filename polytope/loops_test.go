package polytope_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

// randomNetwork returns reactions among a few metabolites. The first three are exchanges.
func randomNetwork(r *rand.Rand) *polytope.System {
	s := &polytope.System{Rows: make([]polytope.Row, 3+r.IntN(8))}
	for j := range len(s.Rows) + 2 + r.IntN(10) {
		limits := [][2]float64{{-1000, 1000}, {0, 1000}, {0, 1000}, {-30, 0}}[r.IntN(4)]
		s.Variables = append(s.Variables, polytope.Variable{Name: fmt.Sprint("r", j), Lower: limits[0], Upper: limits[1]})
		coefficients := [][]float64{{-1, 1}, {-1, 1}, {-1, 1}, {-1, 2}, {-1, -1, 1}}[r.IntN(5)]
		if j < 3 {
			coefficients, s.Variables[j].Lower, s.Variables[j].Upper = []float64{1}, -10, 10
		}
		for k, i := range r.Perm(len(s.Rows))[:len(coefficients)] {
			s.Rows[i].Terms = append(s.Rows[i].Terms, polytope.Term{Variable: j, Coefficient: coefficients[k]})
		}
	}
	return s
}

// inOtherUnits returns a copy with each variable and row scaled by up to 1e±8, and the
// size of each variable's new unit.
func inOtherUnits(r *rand.Rand, s *polytope.System) (*polytope.System, []float64) {
	scaled, units := &polytope.System{}, []float64(nil)
	for _, v := range s.Variables {
		unit := math.Pow(10, 16*r.Float64()-8)
		v.Lower, v.Upper = v.Lower/unit, v.Upper/unit
		scaled.Variables, units = append(scaled.Variables, v), append(units, unit)
	}
	for _, row := range s.Rows {
		factor := math.Pow(10, 16*r.Float64()-8)
		row.Lower, row.Upper, row.Terms = row.Lower*factor, row.Upper*factor, slices.Clone(row.Terms)
		for k, term := range row.Terms {
			row.Terms[k].Coefficient *= factor * units[term.Variable]
		}
		scaled.Rows = append(scaled.Rows, row)
	}
	return scaled, units
}

// The interior-point method answers the same question: what varies with the exchanges closed.
func TestLoopsAreWhatVariesWithoutExchanges(t *testing.T) {
	found := 0
	for seed := range uint64(300 * testkit.Length()) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := randomNetwork(r)
		closed, err := s.WithKnockout("r0", "r1", "r2")
		if err != nil {
			t.Fatal(err)
		}
		want, err := closed.Inspect(t.Context(), polytope.RoundOptions{})
		if err != nil {
			t.Fatal(err)
		}
		scaled, _ := inOtherUnits(r, s)
		for _, s := range []*polytope.System{s, scaled} {
			if got, err := s.Loops(t.Context()); err != nil || !slices.Equal(got, want.Varies) {
				t.Fatalf("seed %d: got %v and %v, want %v", seed, got, err, want.Varies)
			}
		}
		if slices.Contains(want.Varies, true) {
			found++
		}
	}
	if found < 100 {
		t.Errorf("only %d networks have a loop", found)
	}
}

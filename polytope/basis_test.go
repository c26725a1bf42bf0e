package polytope_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/carom-mc/carom/polytope"
)

// coupled has members with n fluxes each, in 0 ≤ v ≤ 400 g for the member's growth g ≤ 1.
// If tied is set, all members grow alike.
func coupled(members, n int, tied bool) *polytope.System {
	s := &polytope.System{}
	for m := range members {
		growth := len(s.Variables)
		s.Variables = append(s.Variables, polytope.Variable{Name: fmt.Sprint("g", m), Upper: 1})
		if tied && m > 0 {
			s.Rows = append(s.Rows, polytope.Row{Terms: []polytope.Term{{Variable: 0, Coefficient: 1}, {Variable: growth, Coefficient: -1}}})
		}
		for i := range n {
			terms := []polytope.Term{{Variable: len(s.Variables), Coefficient: 1}, {Variable: growth, Coefficient: -400}}
			s.Rows = append(s.Rows, polytope.Row{Terms: terms, Lower: math.Inf(-1)})
			s.Variables = append(s.Variables, polytope.Variable{Name: fmt.Sprint("v", m, "_", i), Upper: math.Inf(1)})
		}
	}
	return s
}

func entriesOf(lines []polytope.Direction) (entries int) {
	for _, line := range lines {
		entries += len(line.Walls)
	}
	return entries
}

// checkConjugates makes sure that each line keeps the rows, and is as long as a standard deviation.
func checkConjugates(t *testing.T, s *polytope.System, body *polytope.Rounded) {
	t.Helper()
	for _, line := range body.Conjugates {
		y, precision := make([]float64, len(body.Walls)), 0.0
		for e, wall := range line.Walls {
			y[wall] = line.Rates[e]
			precision += body.Walls[wall].Precision * y[wall] * y[wall]
		}
		moved := func(r polytope.Readout) float64 {
			if r.Wall < 0 {
				return 0
			}
			return r.Scale * y[r.Wall]
		}
		for i, row := range s.Rows {
			missed := -moved(body.Rows[i])
			for _, term := range row.Terms {
				missed += term.Coefficient * moved(body.Variables[term.Variable])
			}
			if math.Abs(missed) > 1e-10 {
				t.Fatalf("a line leaves row %d at the rate %g", i, missed)
			}
		}
		if math.Abs(precision-1) > 0.01 {
			t.Errorf("a line has the precision %g, want 1", precision)
		}
	}
}

func TestGrowthInManyRowsFillsNoBasis(t *testing.T) {
	for _, c := range []struct {
		members, n int
		tied       bool
	}{{1, 4000, false}, {5, 300, false}, {5, 300, true}} {
		s := coupled(c.members, c.n, c.tied)
		body, err := s.Round(t.Context(), polytope.RoundOptions{})
		if err != nil {
			t.Fatal(err)
		}
		fluxes, rates := c.members*c.n, c.members
		if c.tied {
			rates = 1
		}
		if entries := entriesOf(body.Basis); body.Dimension() != fluxes+rates || entries > 4*fluxes {
			t.Errorf("%v: dimension %d with %d entries", c, body.Dimension(), entries)
		}
		// The cell's volume is the product of the free variables' rates.
		want := 0.0
		for _, wall := range body.Free {
			for _, r := range append(body.Variables, body.Rows...) {
				if r.Wall == int(wall) {
					want += math.Log(math.Abs(r.Scale))
					break
				}
			}
		}
		if want += math.Log(float64(c.members/rates)) / 2; math.Abs(body.LogScale()-want) > 1e-6 {
			t.Errorf("%v: the cell's log volume is %v, want %v", c, body.LogScale(), want)
		}
		checkConjugates(t, s, body)
	}
}

package polytope_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/polytope"
)

// editedBranch is a metabolite that "in" makes and two reactions with genes use.
func editedBranch() *polytope.System {
	return &polytope.System{
		Variables: []polytope.Variable{
			{Name: "in", Upper: 10},
			{Name: "o1", Upper: math.Inf(1)},
			{Name: "o2", Lower: math.Inf(-1), Upper: 1000},
		},
		Annotations: []polytope.Annotation{{}, {GeneRule: "a OR b\u00a0and (c|d)"}, {GeneRule: "b"}},
		Rows: []polytope.Row{{Name: "balance", Terms: []polytope.Term{
			{Variable: 0, Coefficient: 1}, {Variable: 1, Coefficient: -1}, {Variable: 2, Coefficient: -1},
		}}},
		Objective: polytope.Objective{Terms: []polytope.Term{{Variable: 0, Coefficient: 1}}, Maximize: true},
	}
}

func boundsAfter(edited *polytope.System, err error) string {
	if err != nil {
		return err.Error()
	}
	var text []string
	for _, v := range edited.Variables {
		text = append(text, fmt.Sprint(v.Lower, ":", v.Upper))
	}
	return strings.Join(text, " ")
}

func TestEditsChangeOnlyTheCopy(t *testing.T) {
	s := editedBranch()
	for _, c := range [][2]string{
		{boundsAfter(s.WithBounds(polytope.Bound{Variable: "R_in", Lower: 5, Upper: math.NaN()})), "5:10 0:+Inf -Inf:1000"},
		{boundsAfter(s.WithClip(50)), "0:10 0:50 -50:1000"},
		{boundsAfter(s.WithKnockout("o1")), "0:10 0:0 -Inf:1000"},
		{boundsAfter(s.WithKnockout("a", "c")), "0:10 0:+Inf -Inf:1000"},
		{boundsAfter(s.WithKnockout("G_b")), "0:10 0:+Inf 0:0"},
		{boundsAfter(s.WithKnockout("a", "c", "d")), "0:10 0:0 -Inf:1000"},
		{boundsAfter(s.WithRow(polytope.Row{Terms: s.Objective.Terms, Upper: 1})), "0:10 0:+Inf -Inf:1000"},
		{boundsAfter(s.WithFraction(t.Context(), 0.5)), "0:10 0:+Inf -Inf:1000"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	if !reflect.DeepEqual(s, editedBranch()) {
		t.Errorf("the receiver became %v", s)
	}
}

func TestBoundsReachRowsButNotBalances(t *testing.T) {
	s := parse(t, "cost: x + y <= 4; x: x - y <= 1; mass: x - z = 0", "")
	edited, err := s.WithBounds(polytope.Bound{Variable: "cost", Lower: 1, Upper: math.NaN()}, polytope.Bound{Variable: "x", Upper: 3})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(edited.Rows[0].Lower, edited.Rows[0].Upper, edited.Rows[1].Upper, edited.Variables[0].Upper); got != "1 4 1 3" {
		t.Errorf("got the limits %s", got)
	}
	if _, err := s.WithBounds(polytope.Bound{Variable: "mass", Upper: 1}); !errors.Is(err, carom.ErrInvalid) {
		t.Errorf("a bound on a balance gave %v", err)
	}
}

func TestKnockoutsAddUp(t *testing.T) {
	once, err := editedBranch().WithKnockout("a")
	if err != nil {
		t.Fatal(err)
	}
	if got := boundsAfter(once.WithKnockout("a", "b")); got != "0:10 0:0 0:0" {
		t.Errorf("got %s", got)
	}
}

func TestFractionKeepsTheOptimumInside(t *testing.T) {
	for _, c := range []struct {
		coefficient, constant float64
		maximize              bool
		lower, upper          float64 // of coefficient·in, where in ≤ 10
	}{
		{1, 0, true, 9, math.Inf(1)},
		{1, -30, true, 8, math.Inf(1)},
		{-1, 0, false, math.Inf(-1), -9},
		{-1, 30, false, math.Inf(-1), -8},
	} {
		s := editedBranch()
		s.Objective = polytope.Objective{Terms: []polytope.Term{{Coefficient: c.coefficient}}, Constant: c.constant, Maximize: c.maximize}
		edited, err := s.WithFraction(t.Context(), 0.9)
		if err != nil {
			t.Fatal(err)
		}
		if row := edited.Rows[1]; fmt.Sprintf("%.9g %.9g", row.Lower, row.Upper) != fmt.Sprint(c.lower, c.upper) {
			t.Errorf("%+v: got the limits %v and %v", c, row.Lower, row.Upper)
		}
	}
}

func TestBadEdits(t *testing.T) {
	s := editedBranch()
	s.Variables[0] = polytope.Variable{Name: "d", Lower: 100, Upper: math.Inf(1)}
	s.Annotations[0].GeneRule = "(e or"
	s.Objective.Terms = nil
	failure := func(_ *polytope.System, err error) error { return err }
	for words, err := range map[string]error{
		`did you mean "o1"`:     failure(s.WithBounds(polytope.Bound{Variable: "O1"})),
		"cannot be infinite":    failure(s.WithBounds(polytope.Bound{Variable: "o1", Lower: math.Inf(1)})),
		"no reaction or gene":   failure(s.WithKnockout("zzz")),
		"write R_d or G_d":      failure(s.WithKnockout("d")),
		"is not a formula":      failure(s.WithKnockout("e")),
		"must be positive":      failure(s.WithClip(0)),
		"no room for d ≥ 100":   failure(s.WithClip(50)),
		"between 0 and 1":       failure(s.WithFraction(t.Context(), 90)),
		"has no objective":      failure(s.WithFraction(t.Context(), 0.9)),
		"the user's constraint": failure(s.WithRow(polytope.Row{Name: "the user's constraint", Terms: []polytope.Term{{Variable: 3}}})),
	} {
		if !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

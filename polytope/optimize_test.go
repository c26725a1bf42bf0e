package polytope_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/polytope"
)

// Two enzymes make one product from one pool of protein. The second costs a little more,
// by a share that the last digit of the optimum cannot show; a third flux costs nothing.
func TestTheOptimalFaceFollowsTinyPrices(t *testing.T) {
	for _, clip := range []float64{100, 1e6} {
		s := &polytope.System{
			Variables: []polytope.Variable{
				{Name: "growth", Upper: clip}, {Name: "main", Upper: clip}, {Name: "cheap", Upper: 1e-3},
				{Name: "dear", Upper: 1e-3}, {Name: "idle", Upper: clip},
			},
			Rows: []polytope.Row{
				{Terms: []polytope.Term{{Variable: 0, Coefficient: -1}, {Variable: 1, Coefficient: 1}}},
				{Terms: []polytope.Term{{Variable: 0, Coefficient: -1e-4}, {Variable: 2, Coefficient: 1}, {Variable: 3, Coefficient: 1}}},
				{Name: "pool", Terms: []polytope.Term{{Variable: 1, Coefficient: 0.3}, {Variable: 2, Coefficient: 1e-13}, {Variable: 3, Coefficient: 2e-13}}, Lower: math.Inf(-1), Upper: 0.1},
			},
			Objective: polytope.Objective{Terms: []polytope.Term{{Variable: 0, Coefficient: 1}}, Maximize: true},
		}
		face, err := s.WithFraction(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		shape, err := face.Inspect(t.Context(), polytope.RoundOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(shape.Varies, []bool{false, false, false, false, true}) || shape.Point[3] != 0 || math.Abs(3*shape.Point[0]-1) > 1e-14 {
			t.Errorf("with bounds of %g the face is %+v", clip, shape)
		}
	}
}

// Dense rows take the interior-point method for the optimum, and the simplex method for the face.
func TestBothMethodsFindOneOptimum(t *testing.T) {
	const size = 150
	r, s := rand.New(rand.NewPCG(1, 0)), &polytope.System{Variables: slices.Repeat([]polytope.Variable{{Lower: -1, Upper: 1}}, size)}
	random := func() (terms []polytope.Term) {
		for j := range size {
			terms = append(terms, polytope.Term{Variable: j, Coefficient: r.NormFloat64()})
		}
		return terms
	}
	for range 5 * size {
		s.Rows = append(s.Rows, polytope.Row{Terms: random(), Lower: math.Inf(-1), Upper: 1})
	}
	s.Objective.Terms = random()
	_, point, err := s.Optimize(t.Context())
	face, faceErr := s.WithFraction(t.Context(), 1)
	if err != nil || faceErr != nil {
		t.Fatal(err, faceErr)
	}
	shape, err := face.Inspect(t.Context(), polytope.RoundOptions{})
	if err != nil || shape.Dimension != 0 || !floats.EqualApprox(point, shape.Point, 1e-9) {
		t.Errorf("the optimum is at %v, and its face is %+v: %v", point, shape, err)
	}
}

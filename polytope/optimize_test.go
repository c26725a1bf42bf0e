package polytope_test

import (
	"math"
	"slices"
	"testing"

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

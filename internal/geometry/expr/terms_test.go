package expr_test

import (
	"math"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/geometry/expr"
)

func inXYZ(t *testing.T, text string) *expr.Expr {
	t.Helper()
	e, err := expr.Parse(text, []string{"x", "y", "z"})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestLogDensitiesOutsideTheRangeOfAFloat(t *testing.T) {
	at := []float64{1e-200, 1e200, 3}
	for text, want := range map[string]float64{
		"-log(x*x*z)": 400*math.Ln10 - math.Log(3), "log(1 + y^4)": 800 * math.Ln10, "log(z*exp(-1000*z) - exp(-1000*z))": math.Ln2 - 3000,
		"log(-y^3)": math.NaN(), "lgamma(y + z) - lgamma(y)": math.NaN(),
	} {
		if got := inXYZ(t, text).EvalLogDensity(at); !(math.Abs(got-want) < 1e-9) && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
}

func TestTheFormOfAnExpression(t *testing.T) {
	for text, want := range map[string][]int{"-(x - y)^2*exp(z)": {0, 1}, "-(y - x^2)^2": {1}, "-x^2 - x*y - abs(z)": nil} {
		if got := inXYZ(t, text).BentSquares(); !slices.Equal(got, want) {
			t.Errorf("%s is a bent square in %v, want %v", text, got, want)
		}
	}
	for text, want := range map[string]int{"-3*(x > 1)*(y < z)": 2, "0 < x < 1": 2, "x > 1 or y > 1": 0, "x^2 > 1": 0, "1 + (x > 1)": 0} {
		if _, forms, ok := inXYZ(t, text).Polyhedron(); ok != (want > 0) || ok && len(forms) != want {
			t.Errorf("%s has the walls %v", text, forms)
		}
	}
	for text, want := range map[string]bool{"abs(x)/max(y, 1) + cos(z)": false, "floor(x)": true, "2*(x > y)": true} {
		if inXYZ(t, text).HasJumps() != want {
			t.Errorf("%s: want jumps to be %v", text, want)
		}
	}
}

func TestEachWayToMeetAConditionHasItsLure(t *testing.T) {
	lures := inXYZ(t, "max(abs(x), y) > 7 and z > 1").Lures()
	ways := [][]float64{{8, 0, 2}, {-8, 0, 2}, {0, 8, 2}}
	for i, way := range ways {
		if !slices.ContainsFunc(lures, func(l expr.Lure) bool {
			return l.Value(way) > 0 && l.Value(ways[(i+1)%3]) < 0 && l.Value([]float64{way[0], way[1], 0}) < 0
		}) {
			t.Errorf("no lure leads to %v alone", way)
		}
	}
}

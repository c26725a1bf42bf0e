package polytope_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

func removeLoops(t *testing.T, s *polytope.System, point []float64) ([]float64, *polytope.ForcedLoops) {
	t.Helper()
	remover, err := s.NewLoopRemover(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	point = slices.Clone(point)
	forced, err := remover.Remove(t.Context(), point)
	if err != nil {
		t.Fatal(err)
	}
	return point, forced
}

// hasCycle asks the interior-point method whether anything can flow with the exchanges
// closed, in the directions of a point.
func hasCycle(t *testing.T, s *polytope.System, point []float64) bool {
	t.Helper()
	signs := &polytope.System{Rows: s.Rows, Variables: make([]polytope.Variable, len(point))}
	for j := 3; j < len(point); j++ {
		if point[j] > 0 {
			signs.Variables[j].Upper = 1
		} else if point[j] < 0 {
			signs.Variables[j].Lower = -1
		}
	}
	shape, err := signs.Inspect(t.Context(), polytope.RoundOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return shape.Dimension > 0
}

// somePoint mixes a few vertices of a body.
func somePoint(t *testing.T, r *rand.Rand, s polytope.System) []float64 {
	point := make([]float64, len(s.Variables))
	for range 3 {
		s.Objective.Terms = nil
		for j := range point {
			s.Objective.Terms = append(s.Objective.Terms, polytope.Term{Variable: j, Coefficient: r.NormFloat64()})
		}
		_, vertex, err := s.Optimize(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		floats.AddScaled(point, r.Float64()/3, vertex)
	}
	return point
}

func TestRemovalLeavesNoCycle(t *testing.T) {
	looped := 0
	for seed := range uint64(300 * testkit.Length()) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := randomNetwork(r)
		before := somePoint(t, r, *s)
		after, forced := removeLoops(t, s, before)
		checkPoint(t, s, after)
		if forced != nil || hasCycle(t, s, after) {
			t.Fatalf("seed %d: %v has a cycle; forced: %v", seed, after, forced)
		}
		for j, flux := range after {
			if flux*before[j] < 0 || math.Abs(flux) > math.Abs(before[j]) || j < 3 && flux != before[j] {
				t.Fatalf("seed %d: flux %d went from %v to %v", seed, j, before[j], flux)
			}
		}
		if again, _ := removeLoops(t, s, after); !slices.Equal(again, after) {
			t.Fatalf("seed %d: %v has no loop, and became %v", seed, after, again)
		}
		if hasCycle(t, s, before) {
			looped++
		}
		scaled, units := inOtherUnits(r, s)
		floats.Div(before, units)
		if after, forced = removeLoops(t, scaled, before); forced != nil || hasCycle(t, s, after) {
			t.Fatalf("seed %d: in other units %v has a cycle; forced: %v", seed, after, forced)
		}
	}
	if looped < 80 {
		t.Errorf("only %d points had a loop", looped)
	}
}

// shuttle takes up A and gives off B, which two reactions make from A and one turns back.
func shuttle() *polytope.System {
	s := &polytope.System{Rows: make([]polytope.Row, 2)}
	for j, name := range []string{"in", "out", "goNo1", "goNo2", "go_REVNo1"} {
		s.Variables = append(s.Variables, polytope.Variable{Name: name, Upper: 1000})
		for i, coefficient := range [][]float64{{1, 0}, {0, -1}, {-1, 1}, {-1, 1}, {1, -1}}[j] {
			if coefficient != 0 {
				s.Rows[i].Terms = append(s.Rows[i].Terms, polytope.Term{Variable: j, Coefficient: coefficient})
			}
		}
	}
	return s
}

func TestLimitsThatForceALoopAreNamed(t *testing.T) {
	back := []polytope.Term{{Variable: 4, Coefficient: 1}}
	must := func(s *polytope.System, err error) *polytope.System {
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	aimed := shuttle()
	aimed.Objective.Terms = back
	for want, s := range map[string]*polytope.System{
		"[10 10 3 7 0] <nil>":                        shuttle(),
		"[10 10 3 7 0 10] <nil>":                     must(shuttle().WithNetFluxes()),
		"[10 10 5 5 0] <nil>":                        must(shuttle().WithBounds(polytope.Bound{Variable: "goNo1", Lower: 5, Upper: 1000})),
		"[10 10 5 7 2] &{[2 3 4] [go_REVNo1 ≥ 2]}":   must(shuttle().WithBounds(polytope.Bound{Variable: "go_REVNo1", Lower: 2, Upper: 1000})),
		"[10 10 6 7 3] &{[2 3 4] [row some back]}":   must(shuttle().WithRow(polytope.Row{Name: "some back", Terms: back, Lower: 3, Upper: 99})),
		"[10 10 23 7 20] &{[2 3 4] [the objective]}": aimed,
		"[10 10 23 7 20] &{[2 3 4] [row sum]}": must(shuttle().WithRow(polytope.Row{
			Name: "sum", Terms: append([]polytope.Term{{Coefficient: 1}}, back...), Lower: 30, Upper: 30,
		})),
	} {
		after, forced := removeLoops(t, s, []float64{10, 10, 23, 7, 20, 10}[:len(s.Variables)])
		if got := fmt.Sprint(after, forced); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

package sample_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// branch returns a network with one metabolite, made by "in" at a rate from low
// to 10 and used by k outflows.
func branch(k int, low float64) *polytope.System {
	s := &polytope.System{Variables: []polytope.Variable{{Name: "in", Lower: low, Upper: 10}}}
	coefficients := []float64{1}
	for i := range k {
		s.Variables = append(s.Variables, polytope.Variable{Name: fmt.Sprint("o", i+1), Upper: 1000})
		coefficients = append(coefficients, -1)
	}
	return withRow(s, 0, 0, coefficients...)
}

func withRow(s *polytope.System, lower, upper float64, coefficients ...float64) *polytope.System {
	row := polytope.Row{Lower: lower, Upper: upper}
	for i, coefficient := range coefficients {
		row.Terms = append(row.Terms, polytope.Term{Variable: i, Coefficient: coefficient})
	}
	s.Rows = append(s.Rows, row)
	return s
}

// beta maps one variable, which is scale times a Beta(a, b) number, to a uniform one.
func beta(variable int, scale, a, b float64) func([]float64) []float64 {
	return func(x []float64) []float64 {
		return []float64{distuv.Beta{Alpha: a, Beta: b}.CDF(x[variable] / scale)}
	}
}

func TestAwkwardBodiesHaveTheirLaws(t *testing.T) {
	inf := math.Inf(1)
	needle := shapes.Cube(2)
	needle.Variables[0].Upper, needle.Variables[1].Upper = 1e-3, 1e3
	diagonal := withRow(withRow(withRow(shapes.Cube(3), -inf, 0, 1, -1), -inf, 0, 0, 1, -1), -inf, 0, -1, 0, 1)
	for _, law := range []exactLaw{
		{"a fixed inflow", branch(2, 10), beta(1, 10, 1, 1)},
		{"three outflows", branch(3, 0), beta(1, 10, 1, 3)},
		{"an inflow that piles up at its bound", branch(20, 0), beta(0, 10, 20, 1)},
		{"a coupling row", withRow(branch(2, 0), 2, inf, 0, 1, -1), beta(2, 4, 1, 2)},
		{"a cycle of inequalities", diagonal, slices.Clone[[]float64]},
		{"an edge of the cube", withRow(shapes.Cube(3), 2, inf, 1, 1), beta(2, 1, 1, 1)},
		{"a needle", needle, func(x []float64) []float64 { return []float64{x[0] * 1e3, x[1] / 1e3} }},
		{"twelve weights", shapes.Simplex(12), beta(0, 1, 1, 12)},
		{"three weights that sum to one", withRow(shapes.Box(3, 0, inf), 1, 1, 1, 1, 1), beta(0, 1, 1, 2)},
		{"an interval", shapes.Box(1, 0, 3), beta(0, 3, 1, 1)},
		{"a redundant row", withRow(withRow(shapes.Cube(2), -inf, 1, 1, 1), 0, inf, 1, 2), beta(0, 1, 1, 2)},
	} {
		for _, walk := range polytopeWalks {
			run := mustSample(t, law.system, lawOptions(walk))
			if z := deviation(t, run, law.uniforms); !(z < allowedDeviation) {
				t.Errorf("%s, %s walk: %.1f standard errors off", law.name, walk, z)
			}
			checkInside(t, law.system, drawsOf(t, run))
		}
	}
}

func TestFractionsOfOneModelDoNotAddUp(t *testing.T) {
	model := branch(2, 0)
	model.Objective = polytope.Objective{Terms: []polytope.Term{{Variable: 1, Coefficient: 1}}, Maximize: true}
	for _, c := range []struct{ fraction, mean float64 }{{0.5, 20.0 / 3}, {0.1, 4}, {0.5, 20.0 / 3}} {
		edited, err := model.WithFraction(t.Context(), c.fraction)
		if err != nil {
			t.Fatal(err)
		}
		if s := mustSample(t, edited, lawOptions("")).Stats[1]; math.Abs(s.Mean-c.mean) > allowedDeviation*s.MCSE {
			t.Errorf("fraction %v: mean %v ± %v, want %v", c.fraction, s.Mean, s.MCSE, c.mean)
		}
	}
}

func TestASingleDrawIsUniformAcrossSeeds(t *testing.T) {
	target, err := sample.PolytopeTarget(t.Context(), shapes.Cube(2), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const side = 5
	var cells [side * side]float64
	seeds := 1000 * testkit.Length()
	for seed := range uint64(seeds) {
		run, err := sample.Walk(t.Context(), target, sample.Options{Draws: 1, Seed: seed, Threads: 1})
		if err != nil {
			t.Fatal(err)
		}
		x := drawsOf(t, run).RawRowView(0)
		cells[int(side*x[0])*side+int(side*x[1])]++
	}
	chiSquare, expected := 0.0, float64(seeds)/float64(len(cells))
	for _, count := range cells {
		chiSquare += (count - expected) * (count - expected) / expected
	}
	if p := (distuv.ChiSquared{K: float64(len(cells) - 1)}).Survival(chiSquare); p < 1e-4 {
		t.Errorf("the counts %v have a p-value of %g", cells, p)
	}
}

func TestASinglePointIsRepeated(t *testing.T) {
	run := mustSample(t, withRow(shapes.Cube(2), 2, 3, 1, 1), sample.Options{Draws: 3})
	if want := mat.NewDense(3, 2, slices.Repeat([]float64{1}, 6)); !mat.Equal(drawsOf(t, run), want) || run.Dimension != 0 || !run.Converged {
		t.Errorf("got %v in dimension %d", mat.Formatted(drawsOf(t, run)), run.Dimension)
	}
}

// checkInside holds draws to the promise: bounds exactly, and rows to 1e-9 of
// their largest term or of 1.
func checkInside(t *testing.T, system *polytope.System, draws *mat.Dense) {
	t.Helper()
	for i := range draws.RawMatrix().Rows {
		x := draws.RawRowView(i)
		for j, v := range system.Variables {
			if !(v.Lower <= x[j] && x[j] <= v.Upper) {
				t.Fatalf("draw %d: %s = %v is outside [%v, %v]", i, v.Name, x[j], v.Lower, v.Upper)
			}
		}
		for j, row := range system.Rows {
			value, largest := 0.0, 1.0
			for _, term := range row.Terms {
				value += term.Coefficient * x[term.Variable]
				largest = max(largest, math.Abs(term.Coefficient*x[term.Variable]))
			}
			if value < row.Lower-1e-9*largest || value > row.Upper+1e-9*largest {
				t.Fatalf("draw %d: row %d %s = %v is outside [%v, %v]", i, j+1, row.Name, value, row.Lower, row.Upper)
			}
		}
	}
}

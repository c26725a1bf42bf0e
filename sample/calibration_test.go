package sample_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// tiltedLaw returns the distribution function of the density exp(base + tilt·feature) on
// an interval, by quadrature, with the tilt at which the feature has a given mean.
func tiltedLaw(from, to float64, base, feature func(float64) float64, mean float64) func(float64) float64 {
	const cells = 20_000
	masses, values := make([]float64, cells), make([]float64, cells)
	low, high := -200.0, 200.0
	for range 50 {
		tilt := (low + high) / 2
		for i := range masses {
			x := from + (to-from)*(float64(i)+0.5)/cells
			values[i], masses[i] = feature(x), base(x)+tilt*feature(x)
		}
		total := floats.LogSumExp(masses)
		for i, m := range masses {
			masses[i] = math.Exp(m - total)
		}
		if floats.Dot(masses, values) < mean {
			low = tilt
		} else {
			high = tilt
		}
	}
	running := floats.CumSum(make([]float64, cells), masses)
	return func(x float64) float64 {
		at := min((x-from)/(to-from)*cells, cells-1e-9)
		return running[int(at)] - masses[int(at)]*(1-at+math.Floor(at))
	}
}

// twoRoutes takes in a flux of 1, which leaves by one reversible step or by two in a
// row. The total is 1 + |direct| + 2·|1 − direct|, which is 2 at least.
func twoRoutes(limit float64) *polytope.System {
	s := &polytope.System{Variables: []polytope.Variable{{Name: "in", Lower: 1, Upper: 1}}}
	for _, name := range []string{"direct", "first", "second"} {
		s.Variables = append(s.Variables, polytope.Variable{Name: name, Lower: -limit, Upper: limit})
	}
	s.Rows = []polytope.Row{
		{Terms: []polytope.Term{{Variable: 0, Coefficient: 1}, {Variable: 1, Coefficient: -1}, {Variable: 2, Coefficient: -1}}},
		{Terms: []polytope.Term{{Variable: 2, Coefficient: 1}, {Variable: 3, Coefficient: -1}}},
	}
	return s
}

func longRun(t *testing.T, s *polytope.System, opts sample.Options) (*sample.Run, [][][]float64) {
	t.Helper()
	opts.Seed, opts.ESS = 1, 10_000
	run, err := sample.Polytope(t.Context(), s, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { run.Close() })
	return run, byChain(run)
}

func byChain(run *sample.Run) [][][]float64 {
	all := lawtest.Must(run.Draws())
	count, length := run.Shape()
	draws := make([][][]float64, count)
	for i := range count * length {
		draws[i/length] = append(draws[i/length], all.RawRowView(i))
	}
	return draws
}

func TestParsimonyHasItsExactLaw(t *testing.T) {
	total := func(direct float64) float64 { return 1 + math.Abs(direct) + 2*math.Abs(1-direct) }
	for _, c := range []struct{ limit, parsimony float64 }{{5, 1.05}, {5, 1.6}, {5, 3}, {math.Inf(1), 1.6}} {
		for _, name := range polytopeWalks {
			run, draws := longRun(t, twoRoutes(c.limit), sample.Options{Parsimony: c.parsimony, Walk: name})
			scoreAt := func(parsimony float64) float64 {
				reach := min(c.limit, 20)
				law := tiltedLaw(1-reach, reach, func(float64) float64 { return 0 }, total, 2*parsimony)
				return lawtest.Score(draws, func(x []float64) float64 { return law(x[1]) })
			}
			if right, wrong := scoreAt(c.parsimony), scoreAt(1+1.25*(c.parsimony-1)); right > lawtest.Limit || wrong < lawtest.Limit {
				t.Errorf("%v, %s: the score is %.1f, and %.1f for a quarter more excess", c, name, right, wrong)
			}
			if a := run.Agreement; run.Dimension != 1 || math.Abs(a.LeastTotal-2) > 1e-12 || math.Abs(a.MeanTotal-2*c.parsimony) > lawtest.Limit*a.StandardError {
				t.Errorf("%v, %s: dimension %d and %+v", c, name, run.Dimension, a)
			}
		}
	}
}

func sumOf(n int, value, sd float64) polytope.Measurement {
	m := polytope.Measurement{Name: "sum", Value: value, SD: sd}
	for j := range n {
		m.Terms = append(m.Terms, polytope.Term{Variable: j, Coefficient: 1})
	}
	return m
}

// The simplex's volume grows as the 29th power of the sum, and outweighs a plain likelihood.
func TestMeasurementHasItsExactLaw(t *testing.T) {
	const n, value, sd = 30, 0.4, 0.05
	score := func(sum float64) float64 { return (sum - value) / sd }
	base := func(sum float64) float64 { return (n-1)*math.Log(sum) - score(sum)*score(sum)/2 }
	for _, name := range polytopeWalks {
		run, draws := longRun(t, shapes.Simplex(n), sample.Options{Measurements: []polytope.Measurement{sumOf(n, value, sd)}, Walk: name})
		scoreAt := func(mean float64) float64 {
			law := tiltedLaw(0, 1, base, score, mean)
			return lawtest.Score(draws, func(x []float64) float64 { return law(floats.Sum(x)) },
				func(x []float64) float64 { return math.Pow(1-x[0]/floats.Sum(x), n-1) })
		}
		if right, wrong := scoreAt(0), scoreAt(0.15); right > lawtest.Limit || wrong < lawtest.Limit || run.Agreement.ChiSquare > 0.002 {
			t.Errorf("%s: the score is %.1f, and %.1f for another mean; χ² is %g", name, right, wrong, run.Agreement.ChiSquare)
		}
	}
}

func TestMeasurementsThatTheModelCannotMeet(t *testing.T) {
	of := func(j int, value float64) polytope.Measurement {
		return polytope.Measurement{Terms: []polytope.Term{{Variable: j, Coefficient: 1}}, Value: value, SD: 0.01}
	}
	s := shapes.Cube(5)
	s.Variables[4].Lower = 1
	// On a bound; far past one; twice, at odds; of a fixed variable.
	run, _ := longRun(t, s, sample.Options{Measurements: []polytope.Measurement{of(0, 0), of(1, 1.2), of(2, 0.47), of(2, 0.53), of(4, 0.99)}})
	a := run.Agreement
	var unmet []bool
	for _, m := range a.Measurements {
		unmet = append(unmet, m.Unmet())
	}
	const least = 400 + 9 + 9 + 1
	if math.Abs(a.LeastChiSquare-least) > 1e-3 || a.ChiSquare > least+3 || !slices.Equal(unmet, []bool{false, true, true, true, false}) {
		t.Errorf("χ² is %g beside %g, and the unmet are %v", a.ChiSquare, a.LeastChiSquare, unmet)
	}
	if m := a.Measurements[0]; m.Spread < 0.25*m.SD || m.Mean > 0.4*m.SD {
		t.Errorf("a flux that is measured at its bound has the mean %g and the spread %g", m.Mean, m.Spread)
	}
}

func TestParsimonyIsAmongTheBestFits(t *testing.T) {
	s := twoRoutes(10)
	s.Variables[0].Lower, s.Variables[0].Upper = 0, 10
	if _, err := sample.Polytope(t.Context(), s, sample.Options{Parsimony: 1.2}); !errors.Is(err, polytope.ErrNoFlux) || !errors.Is(err, carom.ErrNoAnswer) {
		t.Errorf("with no flux forced: %v", err)
	}
	run, _ := longRun(t, s, sample.Options{Parsimony: 1.2, Measurements: []polytope.Measurement{sumOf(1, 3, 0.1)}})
	if a := run.Agreement; math.Abs(a.LeastTotal-6) > 1e-4 || math.Abs(a.MeanTotal-7.2) > lawtest.Limit*a.StandardError || a.ChiSquare > 0.002 {
		t.Errorf("%+v", a)
	}
}

func TestParsimonyThatCannotBe(t *testing.T) {
	for parsimony, want := range map[float64]error{1: carom.ErrInvalid, -2: carom.ErrInvalid, math.Inf(1): carom.ErrInvalid, 50: carom.ErrNoAnswer} {
		if _, err := sample.Polytope(t.Context(), twoRoutes(5), sample.Options{Parsimony: parsimony}); !errors.Is(err, want) {
			t.Errorf("parsimony %g: %v", parsimony, err)
		}
	}
}

func TestParsimonyTamesTheOxygenUptakeOfIML1515(t *testing.T) {
	s := lawtest.Must(format.ReadModel(testkit.RealFile(t, "models/iML1515.json.gz")))
	run := lawtest.Must(sample.Polytope(t.Context(), lawtest.Must(s.WithFraction(t.Context(), 0.9)), sample.Options{Parsimony: 1.1}))
	defer run.Close()
	uptake, a := -run.Stats[slices.Index(run.Names(), "EX_o2_e")].Mean, run.Agreement
	if uptake < 20 || uptake > 23 || math.Abs(a.MeanTotal/a.LeastTotal-1.1) > 0.002 {
		t.Errorf("the uptake is %g, with %+v", uptake, a)
	}
}

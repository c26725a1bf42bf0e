package normal_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/normal"
	"github.com/carom-mc/carom/normal/internal/truncated"
	"github.com/carom-mc/carom/polytope"
)

var inf = math.Inf(1)

// problem is a probability whose logarithm is known.
type problem struct {
	name string
	normal.Parameters
	system *polytope.System
	want   float64
}

func (p problem) law(t testing.TB) *normal.Law {
	t.Helper()
	law, err := normal.New(t.Context(), p.Parameters)
	if err != nil {
		t.Fatal(err)
	}
	return law
}

func same(n int, x float64) []float64 { return slices.Repeat([]float64{x}, n) }

func matrixOf(n int, entry func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(n, n, nil)
	m.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, m)
	return m
}

// oneFactor is x = loadings·f + noise with unit variances, whose probability is an integral over f.
func oneFactor(name string, loadings, lower, upper []float64) problem {
	const step = 0.01
	var logTerms []float64
	for f := -70.0; f < 70; f += step {
		logTerm := math.Log(step/math.Sqrt(2*math.Pi)) - f*f/2
		for j, loading := range loadings {
			logTerm += truncated.Between(lower[j], upper[j]).Standardised(loading*f, math.Sqrt(1-loading*loading)).LogMass()
		}
		logTerms = append(logTerms, logTerm)
	}
	covariance := matrixOf(len(loadings), func(i, j int) float64 {
		if i == j {
			return 1
		}
		return loadings[i] * loadings[j]
	})
	return problem{name, normal.Parameters{Covariance: covariance}, normal.Box(lower, upper), floats.LogSumExp(logTerms)}
}

func equicorrelated(name string, n int, correlation, lower, upper float64) problem {
	return oneFactor(name, same(n, math.Sqrt(correlation)), same(n, lower), same(n, upper))
}

func identity(n int) mat.Matrix { return mat.NewDiagDense(n, same(n, 1)) }

func difference(i, j int, lower, upper float64) polytope.Row {
	return polytope.Row{Terms: []polytope.Term{{Variable: i, Coefficient: 1}, {Variable: j, Coefficient: -1}}, Lower: lower, Upper: upper}
}

// ordered is x1 ≤ x2 ≤ … for independent variables, by a row for each pair up to reach apart.
func ordered(name string, n, reach int) problem {
	system := normal.Box(same(n, -inf), nil)
	for i := range n {
		for j := i + 1; j < min(n, i+1+reach); j++ {
			system.Rows = append(system.Rows, difference(i, j, -inf, 0))
		}
	}
	logFactorial, _ := math.Lgamma(float64(n + 1))
	return problem{name, normal.Parameters{Covariance: identity(n)}, system, -logFactorial}
}

// studentisedRange keeps all differences of independent variables within ±width.
func studentisedRange(name string, n int, width float64) problem {
	const step = 0.01
	system, sum := normal.Box(same(n, -inf), nil), 0.0
	for i := range n {
		for j := range i {
			system.Rows = append(system.Rows, difference(i, j, -width, width))
		}
	}
	for x := -10.0; x < 10; x += step {
		sum += step * float64(n) * math.Exp(-x*x/2+float64(n-1)*truncated.Between(x, x+width).LogMass()) / math.Sqrt(2*math.Pi)
	}
	return problem{name, normal.Parameters{Covariance: identity(n)}, system, math.Log(sum)}
}

// walkPrecision is that of the n steps of a random walk from 0.
func walkPrecision(n int) normal.Sparse {
	s := normal.Sparse{Order: n, Rows: []int{0}, Columns: []int{0}, Values: []float64{1}}
	for i := 1; i < n; i++ {
		s.Rows, s.Columns, s.Values = append(s.Rows, i, i-1, i, i-1), append(s.Columns, i, i-1, i-1, i), append(s.Values, 1, 1, -1, -1)
	}
	return s
}

// positiveWalk has the probability C(2n, n)/4ⁿ, by Sparre Andersen's theorem.
func positiveWalk(name string, n int) problem {
	want := 0.0
	for k := 1.0; k <= float64(n); k++ {
		want += math.Log1p(-0.5 / k)
	}
	return problem{name, normal.Parameters{Precision: walkPrecision(n)}, normal.Box(same(n, 0), nil), want}
}

// centred is the singular law of deviations from their mean, in order, and stated to add up to 0.
func centred(name string, n int) problem {
	p := ordered(name, n, 1)
	p.Covariance = matrixOf(n, func(i, j int) float64 { return identity(n).At(i, j) - 1/float64(n) })
	total := polytope.Row{Name: "total"}
	for j := range n {
		total.Terms = append(total.Terms, polytope.Term{Variable: j, Coefficient: 1})
	}
	p.system.Rows = append(p.system.Rows, total)
	return p
}

// rescaled moves a problem on a box to other units and another origin.
func rescaled(p problem) problem {
	n := len(p.system.Variables)
	unit := func(j int) float64 { return math.Pow(10, float64(3*(j%5)-6)) }
	covariance := p.Covariance
	p.Covariance, p.Mean = matrixOf(n, func(i, j int) float64 { return covariance.At(i, j) * unit(i) * unit(j) }), make([]float64, n)
	for j := range n {
		v := &p.system.Variables[j]
		p.Mean[j] = float64(j) * unit(j)
		v.Lower, v.Upper = p.Mean[j]+v.Lower*unit(j), p.Mean[j]+v.Upper*unit(j)
	}
	return p
}

func knownProblems() []problem {
	mixed := []float64{0.9, -0.8, 0.3, 0.7, -0.5, 0.95, 0.1, -0.6}
	return []problem{
		equicorrelated("two variables", 2, 0.6, 0.5, inf),
		equicorrelated("three variables", 3, 0.5, 0, inf),
		equicorrelated("orthant", 20, 0.9, 0, inf),
		equicorrelated("tail at 1e-30", 10, 0.5, 8, inf),
		equicorrelated("tail beyond a float64", 5, 0.3, -inf, -45),
		equicorrelated("central box", 10, 0.5, -2.7, 2.7),
		equicorrelated("nearly certain", 12, 0.9, -inf, 4.5),
		equicorrelated("narrow box", 4, 0.7, 1, 1+1e-9),
		rescaled(oneFactor("mixed signs and units", mixed, []float64{0, 0, -inf, 1, -1, -inf, 2, -3}, []float64{inf, inf, 0, 2, 1, 1, inf, 0})),
		ordered("order", 12, 1),
		ordered("order by every pair", 7, 7),
		studentisedRange("range", 6, 2),
		positiveWalk("sparse precision", 40),
		positiveWalk("dense precision", 6),
		centred("singular", 6),
	}
}

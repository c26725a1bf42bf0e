package normal_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/normal"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/volume"
)

func TestBadMatricesAreNamed(t *testing.T) {
	square := func(values ...float64) mat.Matrix {
		n := int(math.Sqrt(float64(len(values))))
		return mat.NewDense(n, n, values)
	}
	indefinite := walkPrecision(50)
	indefinite.Values[0] = -0.2
	for want, p := range map[string]normal.Parameters{
		"either a covariance or a precision":                       {},
		"2 rows and 3 columns":                                     {Covariance: mat.NewDense(2, 3, nil)},
		"the mean has 3 entries":                                   {Covariance: identity(2), Mean: same(3, 0)},
		"the mean of x1 is NaN":                                    {Covariance: identity(2), Mean: same(2, math.NaN())},
		"of x1 and x2 is +Inf":                                     {Covariance: square(1, inf, 0, 1)},
		"not symmetric: it has 0.5 for a and b, but 0 for b and a": {Covariance: square(1, 0.5, 0, 1), Names: []string{"a", "b"}},
		"its diagonal has -1 for x2":                               {Precision: square(1, 0, 0, -1)},
		"allow at most ±2":                                         {Covariance: square(1, 3, 3, 4)},
		"allow at most ±0":                                         {Covariance: square(0, 1e-9, 1e-9, 4)},
		"covariance is not positive semidefinite: the entries":     {Covariance: square(1, -0.6, -0.6, -0.6, 1, -0.6, -0.6, -0.6, 1)},
		"the entries of x3 contradict":                             {Covariance: square(1, 1, 1, 1, 1, 0.5, 1, 0.5, 1)},
		"precision is not positive semidefinite":                   {Precision: indefinite},
		"outside its 2 rows":                                       {Covariance: normal.Sparse{Order: 2, Rows: []int{2}, Columns: []int{0}, Values: []float64{1}}},
	} {
		if _, err := normal.New(t.Context(), p); !errors.Is(err, carom.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The sums of the rows and of the columns of a centred table are 0, and the model says so too.
func TestASingularCovarianceWithFewDigits(t *testing.T) {
	const side = 3
	centring := centred("", side).Covariance
	for _, digits := range []float64{1e9, 1e10, 1e12, 1e15} {
		covariance := matrixOf(side*side, func(i, j int) float64 {
			return math.Round(digits*0.77*centring.At(i/side, j/side)*centring.At(i%side, j%side)) / digits
		})
		system := normal.Box(nil, same(side*side, inf))
		system.Variables[0].Lower, system.Variables[1].Upper, system.Rows = 0, 0, make([]polytope.Row, 2*side)
		for j := range side * side {
			for _, row := range []*polytope.Row{&system.Rows[j/side], &system.Rows[side+j%side]} {
				row.Terms = append(row.Terms, polytope.Term{Variable: j, Coefficient: 1})
			}
		}
		p := problem{"table", normal.Parameters{Covariance: covariance}, system, math.Log(1.0 / 3)}
		p.check(t, normal.Options{})
		run, err := p.law(t).Sample(t.Context(), system, sample.Options{Draws: 100})
		if err != nil {
			t.Fatal(err)
		}
		if run.Close(); run.Dimension != 4 {
			t.Errorf("to 1/%v: the draws have %d dimensions", digits, run.Dimension)
		}
	}
}

// Annealing takes a field's density pair by pair, and the other methods take its factor.
func TestARandomField(t *testing.T) {
	const side = 8
	field := normal.Sparse{Order: side * side}
	for i := range field.Order {
		field.Rows, field.Columns, field.Values = append(field.Rows, i), append(field.Columns, i), append(field.Values, 4+float64(i%3))
		for k, j := range []int{(i + 1) % field.Order, (i + side) % field.Order} {
			entry := float64(2*k - 1)
			field.Rows, field.Columns, field.Values = append(field.Rows, i, j), append(field.Columns, j, i), append(field.Values, entry, entry)
		}
	}
	var covariance mat.Dense
	if err := covariance.Inverse(field); err != nil {
		t.Fatal(err)
	}
	p := problem{name: "field", Parameters: normal.Parameters{Covariance: &covariance}, system: normal.Box(same(field.Order, 0), nil)}
	reference, err := p.law(t).Probability(t.Context(), p.system, normal.Options{Error: 3e-4})
	if err != nil {
		t.Fatal(err)
	}
	p.Parameters, p.want = normal.Parameters{Precision: field}, reference.LogProbability
	p.check(t, normal.Options{})
	p.check(t, normal.Options{Method: normal.Annealing, Error: 0.03})
}

func TestMeansUnderTheLaw(t *testing.T) {
	pair := normal.Parameters{Mean: []float64{1, -1}, Covariance: mat.NewDense(2, 2, []float64{4, 1, 1, 1})}
	conditioned := normal.Box(nil, same(2, inf))
	conditioned.Rows = []polytope.Row{{Terms: []polytope.Term{{Variable: 1, Coefficient: 1}}, Lower: 2, Upper: 2}}
	flat := walkPrecision(40)
	flat.Values[0] = 0
	pinned := normal.Box(nil, same(40, inf))
	pinned.Variables[0].Lower, pinned.Variables[0].Upper = 3, 3
	for _, c := range []struct {
		problem
		of, density string
	}{
		{problem{"half plane", pair, normal.Box([]float64{1, -inf}, nil), -1 + math.Sqrt(2/math.Pi)/2}, "x2", ""},
		{problem{"conditioned", pair, conditioned, 4}, "x1", ""},
		{problem{"times a density", pair, normal.Box(nil, same(2, inf)), 5}, "x1", "x1"},
		{problem{"singular", centred("", 3).Parameters, centred("", 3).system, 1.5 / math.SqrtPi}, "x3", ""},
		{problem{"singular precision", normal.Parameters{Precision: flat}, pinned, 9 + 39}, "x40^2", ""},
	} {
		var names []string
		for _, v := range c.system.Variables {
			names = append(names, v.Name)
		}
		region := body.Region{System: c.system}
		if c.density != "" {
			region.LogDensity, _ = body.Parse(c.density, names)
		}
		region, err := c.law(t).On(region)
		if err != nil {
			t.Fatal(err)
		}
		of, _ := body.Parse(c.of, names)
		if mean, err := volume.BodyMean(t.Context(), region, of, volume.Options{Seed: 1}); err != nil || math.Abs(mean.Mean-c.want) > 4*mean.StandardError {
			t.Errorf("%s: got %+v and %v, want %v", c.name, mean, err, c.want)
		}
	}
}

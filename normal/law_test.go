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

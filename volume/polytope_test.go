package volume_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/volume"
)

var inf = math.Inf(1)

func terms(coefficients ...float64) (terms []polytope.Term) {
	for j, c := range coefficients {
		terms = append(terms, polytope.Term{Variable: j, Coefficient: c})
	}
	return terms
}

func row(lower, upper float64, coefficients ...float64) polytope.Row {
	return polytope.Row{Terms: terms(coefficients...), Lower: lower, Upper: upper}
}

func cut(system *polytope.System, rows ...polytope.Row) *polytope.System {
	system.Rows = append(system.Rows, rows...)
	return system
}

func box(sides ...float64) *polytope.System {
	system := shapes.Cube(len(sides))
	for j, side := range sides {
		system.Variables[j].Upper = side
	}
	return system
}

type measurer = func(context.Context, *polytope.System, volume.Options) (*volume.Result, error)

// requireLog checks a measurement against the truth, and its error against the goal.
func requireLog(t *testing.T, name string, measure measurer, system *polytope.System, opts volume.Options, want float64) *volume.Result {
	t.Helper()
	r, err := measure(t.Context(), system, opts)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	if !(math.Abs(r.LogVolume-want) <= 4*r.StandardError+1e-9 && r.StandardError <= opts.Error && r.Converged) {
		t.Errorf("%s: the logarithm is %.6f ± %.2g, want %.6f ± %v", name, r.LogVolume, r.StandardError, want, opts.Error)
	}
	return r
}

func TestSmallCases(t *testing.T) {
	for name, c := range map[string]struct {
		system    *polytope.System
		dimension int
		volume    float64
	}{
		"a diagonal":          {cut(shapes.Cube(3), row(-inf, 0, 1, -1), row(-inf, 0, 0, 1, -1), row(-inf, 0, -1, 0, 1)), 1, math.Sqrt(3)},
		"an edge":             {cut(shapes.Cube(3), row(2, inf, 1, 1)), 1, 1},
		"a ribbon":            {box(1e-3, 1e3), 2, 1},
		"twelve weights":      {shapes.Simplex(12), 12, 1.0 / 479001600},
		"three weights":       {cut(shapes.Box(3, 0, inf), row(1, 1, 1, 1, 1)), 2, math.Sqrt(3) / 2},
		"an interval":         {shapes.Box(1, 2, 5), 1, 3},
		"a point":             {shapes.Box(2, 7, 7), 0, 1},
		"a redundant row":     {cut(shapes.Cube(2), row(-inf, 1, 1, 1), row(0, inf, 1, 2)), 2, 0.5},
		"a repeated equation": {cut(box(1, 1, 1e9), row(0, 0, 1, -1), row(0, 0, -3, 3)), 2, math.Sqrt2 * 1e9},
	} {
		r := requireLog(t, name, volume.Polytope, c.system, volume.Options{Error: 0.005}, math.Log(c.volume))
		if r.Dimension != c.dimension {
			t.Errorf("%s: the dimension is %d, want %d", name, r.Dimension, c.dimension)
		}
	}
}

func TestLargeBodies(t *testing.T) {
	for _, body := range []shapes.Measured{birkhoff(10), cube(100).Times(simplex(100))} {
		requireLog(t, body.Name, volume.Polytope, body.System, volume.Options{Error: 0.05}, body.LogVolume)
	}
	requireLog(t, "simplex-1000", volume.Polytope, shapes.Simplex(1000), volume.Options{Error: 0.25}, simplex(1000).LogVolume)
}

func TestEveryKernel(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		requireLog(t, "Birkhoff-4", volume.Polytope, shapes.Birkhoff(4), volume.Options{Error: 0.02}, birkhoff(4).LogVolume)
	})
}

func TestDensities(t *testing.T) {
	residual := func(constant float64, coefficients ...float64) polytope.Residual {
		return polytope.Residual{Terms: terms(coefficients...), Constant: constant}
	}
	residuals := func(r ...polytope.Residual) *polytope.Density { return &polytope.Density{Residuals: r} }
	logRoot2Pi := math.Log(2*math.Pi) / 2
	for name, c := range map[string]struct {
		system  *polytope.System
		density *polytope.Density
		want    float64
	}{
		"an orthant":   {shapes.Box(3, 0, inf), &polytope.Density{Slope: terms(-1, -2, -1e5), Constant: 4}, 4 - math.Log(2e5)},
		"a tilted box": {box(1, 2), &polytope.Density{Slope: terms(3)}, math.Log(2 * math.Expm1(3) / 3)},
		"all of space": {shapes.Box(2, -inf, inf), residuals(residual(5, 1, 1), residual(-3, 0, 4)), 2*logRoot2Pi - math.Log(4)},
		"a wedge":      {shapes.Box(2, 0, inf), residuals(residual(0, 1), residual(0, -1, 1)), 2*logRoot2Pi + math.Log(3.0/8)},
		"a far tail":   {box(inf, 1), residuals(residual(20, 1)), logRoot2Pi + math.Log(distuv.UnitNormal.CDF(-20))},
		"a peak":       {box(1, 1), residuals(residual(-500, 1000)), logRoot2Pi - math.Log(1000)},
		"a segment":    {cut(box(1, 1), row(1, 1, 1, 1)), &polytope.Density{Slope: terms(1)}, math.Log(math.Sqrt2 * (math.E - 1))},
		"a point":      {shapes.Box(1, 2, 2), residuals(residual(1, 1)), -4.5},
		// The weights' sum has the density s^19/19!.
		"a steep simplex": {shapes.Simplex(20), &polytope.Density{Slope: terms(slices.Repeat([]float64{-15}, 20)...)},
			math.Log(distuv.Gamma{Alpha: 20, Beta: 15}.CDF(1)) - 20*math.Log(15)},
	} {
		requireLog(t, name, volume.Polytope, c.system, volume.Options{Error: 0.01, Density: c.density}, c.want)
	}
	orthant := shapes.Measured{System: shapes.Box(2, 0, inf), LogVolume: logRoot2Pi - math.Log(6)}
	density := &polytope.Density{Slope: terms(0, -3), Residuals: []polytope.Residual{residual(0, 1)}}
	requireHonest(t, "half a normal and an exponential", volumeScores(t, orthant, 200, volume.Options{Density: density}))
}

func TestARelativeErrorBoundsTheInterval(t *testing.T) {
	r, err := volume.Polytope(t.Context(), shapes.Simplex(6), volume.Options{RelativeError: 0.02, Confidence: 0.99})
	if err != nil {
		t.Fatal(err)
	}
	lower, upper := r.Interval()
	if reach := math.Expm1(upper - r.LogVolume); reach > 0.02 || reach < 0.01 || math.Abs((upper-lower)/r.StandardError-2*2.5758) > 1e-3 {
		t.Errorf("the interval is %v to %v, with a standard error of %v", lower, upper, r.StandardError)
	}
	sum := r.LogReference
	for _, phase := range r.Phases {
		sum += phase.LogRatio
	}
	if math.Abs(sum-r.LogVolume) > 1e-9 {
		t.Errorf("the phases add up to %v, not %v", sum, r.LogVolume)
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	var results []*volume.Result
	for _, threads := range []int{1, 5} {
		opts := volume.Options{Error: 0.01, Seed: 3, Threads: threads}
		r, err := volume.Surface(t.Context(), shapes.Birkhoff(4), opts)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, r)
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		t.Errorf("got %+v and %+v", results[0], results[1])
	}
}

func TestAStoppedRunKeepsItsEstimate(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r, err := volume.Polytope(ctx, shapes.Cube(5), volume.Options{Error: 1e-4, Progress: func(p carom.Progress) {
		if strings.HasPrefix(p.Stage, "cutting") {
			stop()
		}
	}})
	if !errors.Is(err, carom.ErrNotConverged) || r == nil || r.Converged || !(math.Abs(r.LogVolume) < 4*r.StandardError) {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		measure measurer
		system  *polytope.System
		opts    volume.Options
		kind    error
		words   string
	}{
		{volume.Polytope, box(1, inf), volume.Options{}, carom.ErrNoAnswer, "x2"},
		{volume.Polytope, box(1, inf), volume.Options{Density: &polytope.Density{Slope: terms(-1)}}, carom.ErrNoAnswer, "does not die away"},
		{volume.Polytope, cut(box(1, 1), row(0, 0, 1, 1), row(1, 1, 1, 1)), volume.Options{}, carom.ErrNoAnswer, "empty"},
		{volume.Polytope, box(1), volume.Options{Error: math.NaN()}, carom.ErrInvalid, "standard error"},
		{volume.Polytope, box(1), volume.Options{Error: 1, RelativeError: 1}, carom.ErrInvalid, "not for both"},
		{volume.Polytope, box(1), volume.Options{Confidence: 95}, carom.ErrInvalid, "confidence"},
		{volume.Polytope, shapes.Cube(16_001), volume.Options{}, carom.ErrInvalid, "limited to 16000"},
		{volume.Surface, box(0), volume.Options{}, carom.ErrNoAnswer, "single point"},
		{volume.Surface, box(1), volume.Options{Density: new(polytope.Density)}, carom.ErrInvalid, "no density"},
	} {
		if _, err := c.measure(t.Context(), c.system, c.opts); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("got %v, want an error with %q", err, c.words)
		}
	}
}

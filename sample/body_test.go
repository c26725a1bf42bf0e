package sample_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

func ExampleBody() {
	disc, _ := body.Ball([]float64{0, 0}, 1)
	tilt := body.Function{Value: func(x []float64) float64 { return 2 * x[0] }}
	run, err := sample.Body(context.Background(), body.Region{Body: disc, LogDensity: tilt}, sample.Options{ESS: 20_000, Seed: 1})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer run.Close()
	fmt.Printf("%.1f\n", run.Stats[0].Mean)
	// Output: 0.4
}

type regionSampler func(context.Context, body.Region, sample.Options) (*sample.Run, error)

// regionDraws returns draws[chain][step].
func regionDraws(t *testing.T, from regionSampler, region body.Region, opts sample.Options) (draws [][][]float64) {
	t.Helper()
	opts.Seed, opts.ESS = 1, max(opts.ESS, 1000)*testkit.Length()
	run, err := from(t.Context(), region, opts)
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	_, length := run.Shape()
	rows := slices.Collect(slices.Chunk(lawtest.Must(run.Draws()).RawMatrix().Data, len(run.Names())))
	return slices.Collect(slices.Chunk(rows, length))
}

func requireExactLaw(t *testing.T, what string, draws [][][]float64, statistics ...lawtest.Statistic) {
	t.Helper()
	if score := lawtest.Score(draws, statistics...); score > lawtest.Limit {
		t.Errorf("%s: the law is off by %.1f standard errors", what, score)
	}
}

// weights is the simplex of n weights whose sum is 1.
func weights(n int) *polytope.System {
	system := shapes.Simplex(n)
	system.Rows[0].Lower = 1
	return system
}

func TestEveryWalkOnAModelWithAnEquality(t *testing.T) {
	for _, name := range []string{"", "billiard", "coordinate", "hit-and-run", "ball", "metropolis", "shake-and-bake", "rejection", "exact"} {
		draws := regionDraws(t, sample.Body, body.Region{System: weights(4)}, sample.Options{Walk: name})
		requireExactLaw(t, name, draws, func(x []float64) float64 { return mathext.RegIncBeta(1, 3, x[3]) })
		if x := draws[0][0]; math.Abs(floats.Sum(x)-1) > 1e-12 {
			t.Errorf("%s: %v does not sum to 1", name, x)
		}

		// The plane cuts the ball in a disc about the simplex's centre.
		disc := body.Region{System: weights(3), Body: problems.Constraint(3, "x1^2 + x2^2 + x3^2 <= 1/3 + 0.09")}
		requireExactLaw(t, name+" on a disc", regionDraws(t, sample.Body, disc, sample.Options{Walk: name}),
			func(x []float64) float64 { return (floats.Dot(x, x) - 1.0/3) / 0.09 },
			func(x []float64) float64 { return lawtest.BallMarginal(2, (x[0]-1.0/3)/(0.3*math.Sqrt(2.0/3))) })
	}
}

func TestBodiesAreRoundedFromTheirSamples(t *testing.T) {
	const n = 8
	needle := lawtest.Ellipsoid(n, 1e5)
	for _, c := range []lawtest.Case{lawtest.Membership(needle), lawtest.Separation(needle), lawtest.Quartic(n), lawtest.Cylinder(3 * n), lawtest.CrossPolytope(4)} {
		region := body.Region{Body: c.Body}
		if c.Name == "membership" {
			region.Start = slices.Repeat([]float64{1000}, n)
		}
		requireExactLaw(t, c.Name, regionDraws(t, sample.Body, region, sample.Options{}), c.Interior()...)
	}
	far := body.Region{Body: problems.Constraint(2, "norm(x1 - 5000, x2) <= 0.001")}
	requireExactLaw(t, "a small far disc", regionDraws(t, sample.Body, far, sample.Options{}),
		func(x []float64) float64 { return lawtest.BallMarginal(2, (x[0]-5000)/0.001) })
	halfDefined := body.Region{System: shapes.Box(2, -3, 1), Body: problems.Constraint(2, "sqrt(x1 + x2) <= 9")}
	requireExactLaw(t, "the domain of a root", regionDraws(t, sample.Body, halfDefined, sample.Options{}),
		func(x []float64) float64 { return (x[0] + 1) * (x[0] + 1) / 4 })
	flat := body.Region{Body: lawtest.Must(body.Hull([][]float64{{0, 0, 0, 7}, {1, 0, 1, 7}, {0, 2, 2, 7}, {1, 2, 3, 7}}))}
	requireExactLaw(t, "a flat hull", regionDraws(t, sample.Body, flat, sample.Options{}), func(x []float64) float64 { return (x[2] - x[0]) / 2 })
}

func TestGeneralDensities(t *testing.T) {
	orthant := shapes.Box(2, 0, math.Inf(1))
	for _, c := range []struct {
		region    body.Region
		text      string
		statistic lawtest.Statistic
	}{
		{body.Region{Start: []float64{0, 0}}, "-abs(x1 - 1000)/0.01 - abs(x2 - x1)/50",
			func(x []float64) float64 { return distuv.Laplace{Mu: 1000, Scale: 0.01}.CDF(x[0]) }},
		{body.Region{Start: []float64{0, 0}}, "-1.5*log(1 + x1^2 + x2^2)", func(x []float64) float64 { return 0.5 + math.Atan(x[0])/math.Pi }},
		{body.Region{System: orthant}, "2*log(x1) - x1 - x2", func(x []float64) float64 { return mathext.GammaIncReg(3, x[0]) }},
		{body.Region{System: weights(5)}, "-0.5*log(x1) + 3*log(x2)", func(x []float64) float64 { return mathext.RegIncBeta(0.5, 7, x[0]) }},
		{body.Region{Body: problems.Constraint(2, "x2 >= x1^2")}, "-x2", func(x []float64) float64 { return distuv.UnitNormal.CDF(math.Sqrt2 * x[0]) }},
		{body.Region{Start: []float64{0}}, "log(exp(-(x1 - 3)^2*2) + 3*exp(-(x1 + 3)^2*2))",
			func(x []float64) float64 {
				return (distuv.UnitNormal.CDF(2*x[0]-6) + 3*distuv.UnitNormal.CDF(2*x[0]+6)) / 4
			}},
	} {
		c.region.LogDensity = problems.Function(5, c.text)
		requireExactLaw(t, c.text, regionDraws(t, sample.Body, c.region, sample.Options{}), c.statistic)
	}
}

func TestBoundaryIsUniformByTheUsersArea(t *testing.T) {
	box := shapes.Cube(3)
	box.Variables[0].Upper, box.Variables[1].Upper, box.Variables[2].Upper = 1e-4, 2e-4, 1e4
	skewed, back := shapes.Skew(shapes.Cube(5), 1e4, 1)
	// A face of the image has an area in proportion to the length of its row of the inverse.
	var areas []float64
	for i := range 5 {
		areas = append(areas, floats.Norm(back.RawRowView(i), 2))
	}
	triangle := weights(3)
	triangle.Rows[0].Terms[2].Coefficient = 0.25
	// The apex of the cones has no one place in a brick, and lies far from the middle of a flat simplex.
	brick, spike := shapes.Cube(12), shapes.Simplex(12)
	var brickFaces, spikeNormal []float64
	for i := range 12 {
		brick.Variables[i].Upper, spike.Rows[0].Terms[i].Coefficient = float64(i+1), float64(i+1)
		brickFaces, spikeNormal = append(brickFaces, 1/float64(i+1)), append(spikeNormal, float64(i+1))
	}
	const eccentricity2 = 1 - 1.0/100
	for _, c := range []struct {
		name   string
		region body.Region
		holds  func(x []float64) bool
		share  float64
	}{
		{"a rod", body.Region{System: box}, func(x []float64) bool { return math.Abs(x[0]-0.5e-4) > 0.5e-4-1e-13 }, 2.0 / 3},
		{"a skewed cube", body.Region{System: skewed},
			func(x []float64) bool { return math.Abs(floats.Dot(back.RawRowView(0), x)-0.5) > 0.5-1e-8 }, areas[0] / floats.Sum(areas)},
		{"a flat triangle", body.Region{System: triangle}, func(x []float64) bool { return x[2] < 1e-12 }, math.Sqrt2 / (math.Sqrt2 + 2*math.Sqrt(17))},
		{"a brick", body.Region{System: brick}, func(x []float64) bool { return x[0] < 1e-12 && x[1] < 0.5 }, 0.125 / floats.Sum(brickFaces)},
		{"a spike", body.Region{System: spike}, func(x []float64) bool { return x[11] < 1e-12 }, 12 / (floats.Sum(spikeNormal) + floats.Norm(spikeNormal, 2))},
		{"an interval", body.Region{System: shapes.Box(1, 2, 5)}, func(x []float64) bool { return x[0] < 2+1e-12 }, 0.5},
		{"an ellipse", body.Region{Body: lawtest.Must(body.Ellipsoid([]float64{0, 0}, mat.NewDiagDense(2, []float64{100, 1})))},
			func(x []float64) bool { return math.Abs(x[0]) < 5 }, mathext.EllipticE(math.Pi/6, eccentricity2) / mathext.CompleteE(eccentricity2)},
	} {
		for _, name := range []string{"", "billiard", "shake-and-bake"} {
			draws := regionDraws(t, sample.Boundary, c.region, sample.Options{Walk: name, ESS: 4000})
			if got, ok := lawtest.Near(draws, lawtest.Share(c.holds), c.share); !ok {
				t.Errorf("%s by walk %q: the share is %.4f, want %.4f", c.name, name, got, c.share)
			}
		}
	}
}

func TestRegionsWithNoLaw(t *testing.T) {
	square, plane := shapes.Box(2, -1, 1), []float64{0, 0}
	for _, c := range []struct {
		region body.Region
		walk   string
		kind   error
		want   string
	}{
		{body.Region{System: square, Body: problems.Constraint(2, "x1^2 + x2^2 >= 1e-6")}, "", carom.ErrInvalid, `"x1^2 + x2^2 >= 1e-6" is not convex`},
		{body.Region{System: square, Body: problems.Constraint(2, "abs(x1) >= 0.9")}, "", carom.ErrInvalid, "not convex"},
		{body.Region{System: square, Body: problems.Constraint(2, "x1^2 + x2^2 >= 9")}, "", carom.ErrInvalid, "not convex"},
		{body.Region{System: shapes.Box(60, -1, 1), Body: problems.Constraint(60, "x1^2 + x2^2 - x3^2/100 <= 1")}, "", carom.ErrInvalid, "not convex"},
		{body.Region{System: square, Body: problems.Constraint(2, "norm(x1 - 3, x2) <= 1")}, "", carom.ErrNoAnswer, "empty"},
		{body.Region{System: square, Body: problems.Constraint(2, "x1^2 + x2^2 <= -1")}, "", carom.ErrNoAnswer, "empty"},
		{body.Region{System: square, Body: problems.Constraint(2, "abs(x1 - 2*x2) <= 0")}, "", carom.ErrNoAnswer, "too thin"},
		{body.Region{System: square, Body: problems.Constraint(2, "abs(x1 - 0.3) <= 0")}, "", carom.ErrNoAnswer, "too thin"},
		{body.Region{System: square, Body: problems.Constraint(2, "(x1 - 2)^2 + x2^2 <= 1")}, "", carom.ErrNoAnswer, "too thin"},
		{body.Region{Body: problems.Constraint(2, "x2 >= x1^2")}, "", carom.ErrNoAnswer, "the body is unbounded: the walk finds no end to"},
		{body.Region{Body: problems.Constraint(2, "abs(x2 - 9*x1) <= 1")}, "", carom.ErrNoAnswer, "no end to x2"},
		{body.Region{Body: problems.Constraint(2, "(x1 - x2)^2 <= 1")}, "", carom.ErrNoAnswer, "unbounded"},
		{body.Region{System: shapes.Box(2, 0, math.Inf(1))}, "ball", carom.ErrNoAnswer, "unbounded"},
		{body.Region{Start: plane, LogDensity: problems.Function(2, "-x1^4")}, "", carom.ErrNoAnswer, "no finite integral"},
		{body.Region{Start: plane, LogDensity: problems.Function(2, "exp(x1) - x2^2")}, "", carom.ErrNoAnswer, "no finite integral"},
		{body.Region{System: square, LogDensity: problems.Function(2, "log(x1 - 2)")}, "", carom.ErrNoAnswer, "not finite"},
		{body.Region{System: square, LogDensity: problems.Function(2, "x1")}, "exact", carom.ErrInvalid, "cannot take a density"},
		{body.Region{System: square}, "exact", carom.ErrInvalid, "none of them"},
		{body.Region{System: square}, "gibbs", carom.ErrInvalid, "choose from billiard"},
		{body.Region{Body: lawtest.Membership(lawtest.Ball(2)).Body, Start: plane}, "billiard", carom.ErrInvalid, "normals"},
		{body.Region{Body: lawtest.Membership(lawtest.Ball(2)).Body, Start: []float64{9, 9}}, "", carom.ErrInvalid, "not inside"},
		{body.Region{}, "", carom.ErrInvalid, "needs a system"},
	} {
		if _, err := sample.Body(t.Context(), c.region, sample.Options{Walk: c.walk}); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestASmallBodyInAWideFenceIsNotFlat(t *testing.T) {
	speck := body.Region{System: shapes.Box(2, -1e9, 1e9), Body: problems.Constraint(2, "abs(x1) + abs(x2) <= 1e-6")}
	if _, err := sample.BodyTarget(t.Context(), speck, sample.Options{Seed: 1}); err != nil {
		t.Error(err)
	}
}

func TestBodyDrawsDoNotDependOnThreads(t *testing.T) {
	region := body.Region{System: weights(4), Body: problems.Constraint(4, "exp(x1) + x2^2 <= 1.5"), LogDensity: problems.Function(4, "x3^3")}
	one, three := regionDraws(t, sample.Body, region, sample.Options{Threads: 1}), regionDraws(t, sample.Body, region, sample.Options{Threads: 3})
	if !slices.Equal(one[7][99], three[7][99]) {
		t.Errorf("%v on one thread, %v on three", one[7][99], three[7][99])
	}
}

// In so many dimensions, only the directions that a curved constraint or a density
// depends on are rounded.
func TestALargePolytopeWithASmallCurvedPart(t *testing.T) {
	const n = 160
	region := body.Region{
		System: shapes.Cube(n), Body: problems.Constraint(n, "norm(x1 - 0.5, (x2 - x1)*1000) <= 0.01"),
		LogDensity: problems.Function(n, "-abs(x3 - 0.2)/1e-4"),
	}
	requireExactLaw(t, "a cube", regionDraws(t, sample.Body, region, sample.Options{}),
		func(x []float64) float64 { return lawtest.BallMarginal(2, (x[0]-0.5)/0.01) },
		func(x []float64) float64 { return distuv.Laplace{Mu: 0.2, Scale: 1e-4}.CDF(x[2]) },
		func(x []float64) float64 { return x[n-1] })
}

package volume_test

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
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/volume"
)

func ExampleBody() {
	octahedron, _ := body.Hull([][]float64{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
	found, err := volume.Body(context.Background(), body.Region{Body: octahedron}, volume.Options{Error: 0.005, Seed: 1})
	fmt.Printf("%.1f %v\n", math.Exp(found.LogVolume), err)
	// Output: 1.3 <nil>
}

type regionMeasurer func(context.Context, body.Region, volume.Options) (*volume.Result, error)

// knownRegion has a known log volume, log integral or log area.
type knownRegion struct {
	name   string
	region body.Region
	want   float64
}

func knownBody(c lawtest.Case) knownRegion {
	n := c.Body.Dimension()
	return knownRegion{fmt.Sprint(c.Name, " ", n), body.Region{Body: c.Body, Start: make([]float64, n)}, c.LogVolume}
}

func (k knownRegion) require(t *testing.T, measure regionMeasurer, standardError float64) *volume.Result {
	t.Helper()
	r, err := measure(t.Context(), k.region, volume.Options{Error: standardError, Seed: 1})
	if err != nil {
		t.Fatalf("%s: %v", k.name, err)
	}
	if !(math.Abs(r.LogVolume-k.want) <= 4*r.StandardError+1e-8) || r.StandardError > standardError {
		t.Errorf("%s: got %v ± %v, want %v", k.name, r.LogVolume, r.StandardError, k.want)
	}
	return r
}

func sumOver(n int, term string) string {
	var terms []string
	for _, name := range lawtest.Names(n) {
		terms = append(terms, strings.ReplaceAll(term, "x#", name))
	}
	return strings.Join(terms, " + ")
}

func TestOracleVolumes(t *testing.T) {
	plane := shapes.Simplex(3)
	plane.Rows[0].Lower = 1
	for _, k := range []knownRegion{
		knownBody(lawtest.Cylinder(3)), knownBody(lawtest.Cylinder(40)), knownBody(lawtest.Quartic(12)), knownBody(lawtest.Cube(30)),
		knownBody(lawtest.Membership(lawtest.Ellipsoid(6, 1e4))), knownBody(lawtest.Membership(lawtest.Simplex(12))),
		knownBody(lawtest.Separation(lawtest.Ball(5))),
		{"a flat hull", body.Region{Body: lawtest.Must(body.Hull([][]float64{{0, 0, 0}, {1, 0, 1}, {0, 2, 0}, {1, 2, 1}}))}, 1.5 * math.Ln2},
		{"a flat half disc", body.Region{System: cut(plane, row(0, math.Inf(1), 1, -1)), Body: problems.Constraint(3, "x1^2 + x2^2 + x3^2 <= 1/3 + 0.09")},
			math.Log(0.09 * math.Pi / 2)},
	} {
		r := k.require(t, volume.Body, 0.05)
		total := r.LogReference
		for _, phase := range r.Phases {
			total += phase.LogRatio
		}
		if math.Abs(total-r.LogVolume) > 1e-9 || r.Method != "multiphase" {
			t.Errorf("%s: the %s phases add up to %v, not %v", k.name, r.Method, total, r.LogVolume)
		}
	}
}

func TestSolidsHaveExactVolumes(t *testing.T) {
	for _, k := range []knownRegion{
		knownBody(lawtest.Ellipsoid(20, 1000)), knownBody(lawtest.Simplex(30)),
		{"a segment", body.Region{System: shapes.Box(1, 0, 9), Body: problems.Constraint(1, "exp(x1) <= 5")}, math.Log(math.Log(5))},
		{"a point", body.Region{System: shapes.Box(2, 1, 1), LogDensity: problems.Function(2, "3*x1^4")}, 3},
	} {
		if r := k.require(t, volume.Body, 0.05); r.StandardError != 0 {
			t.Errorf("%s is not exact", k.name)
		}
	}
}

// These are the bodies between the unit ball and the cube in the textbook scheme.
func TestTheCubeWithinGrowingBalls(t *testing.T) {
	for i, want := range []float64{4.188790205, 6.883459, 7.978, 8} {
		ball := lawtest.Must(body.Ball(make([]float64, 3), math.Pow(2, float64(i)/3)))
		knownRegion{fmt.Sprint("ball ", i), body.Region{System: shapes.Box(3, -1, 1), Body: ball}, math.Log(want)}.require(t, volume.Body, 0.005)
	}
}

func TestASmallCurvedPartOfALargePolytope(t *testing.T) {
	const n = 200
	for _, radius := range []float64{0.5, 0.3} {
		disc := problems.Constraint(n, fmt.Sprint("norm(x1, x2) <= ", radius))
		knownRegion{"a quarter cylinder", body.Region{System: shapes.Cube(n), Body: disc}, math.Log(math.Pi * radius * radius / 4)}.require(t, volume.Body, 0.05)
	}
	region := body.Region{System: shapes.Cube(n), Body: problems.Constraint(n, "x1^2 + x2^2 >= 0.25")}
	if _, err := volume.Body(t.Context(), region, volume.Options{}); !errors.Is(err, carom.ErrInvalid) {
		t.Errorf("a constraint that is not convex gave %v", err)
	}
}

func onSpace(n int, logDensity string, want float64) knownRegion {
	return knownRegion{logDensity, body.Region{Start: make([]float64, n), LogDensity: problems.Function(n, logDensity)}, want}
}

func TestIntegralsOfGeneralDensities(t *testing.T) {
	weights := shapes.Simplex(5)
	weights.Rows[0].Lower = 1
	gaussian := problems.Function(8, sumOver(8, "-x#^2/2"))
	for _, k := range []knownRegion{
		onSpace(1, "-x1^2 + x1^3 - x1^4 + x1^5 - x1^6", math.Log(1.40404586)),
		onSpace(2, "700 - abs(x1 - 1000)/0.01 - abs(x2 - x1)/50", 700+math.Log(2)),
		onSpace(2, "-1.5*log(1 + x1^2 + x2^2)", math.Log(2*math.Pi)),
		onSpace(1, "log(exp(-(x1 - 3)^2*2) + 3*exp(-(x1 + 3)^2*2))", math.Log(4*math.Sqrt(math.Pi/2))),
		onSpace(20, sumOver(20, "-abs(x#)"), 20*math.Ln2),
		{"a pole", body.Region{System: weights, LogDensity: problems.Function(5, "-0.5*log(x1) + 3*log(x2)")},
			math.Log(math.Sqrt(5) * math.Gamma(0.5) * math.Gamma(4) / math.Gamma(7.5))},
		{"a Gaussian in a ball", body.Region{Body: lawtest.Ball(8).Body, LogDensity: gaussian},
			4*math.Log(2*math.Pi) + math.Log(distuv.ChiSquared{K: 8}.CDF(10))},
		{"above a parabola", body.Region{Body: problems.Constraint(2, "x2 >= x1^2"), LogDensity: problems.Function(2, "-x2")}, math.Log(math.Pi) / 2},
	} {
		k.require(t, volume.Body, 0.02)
	}
}

func TestOracleAreas(t *testing.T) {
	ellipse := lawtest.Must(body.Ellipsoid([]float64{0, 0}, mat.NewDiagDense(2, []float64{1e6, 1})))
	for _, k := range []knownRegion{
		{"a sphere", body.Region{Body: lawtest.Must(body.Ball(make([]float64, 10), 1))}, math.Log(10) + convex.LogBallVolume(10, 1)},
		{"an ellipse", body.Region{Body: ellipse}, math.Log(4000 * mathext.CompleteE(1-1e-6))},
		{"a cylinder", body.Region{Body: lawtest.Cylinder(3).Body}, math.Log(2*math.Pi*3 + 8*math.Pi*math.Sqrt(3))},
		{"an octahedron", body.Region{Body: lawtest.CrossPolytope(3).Body}, math.Log(36 * math.Sqrt(3))},
		{"a flat triangle", body.Region{Body: lawtest.Must(body.Hull([][]float64{{0, 0, 1}, {3, 0, 1}, {0, 4, 1}}))}, math.Log(12)},
		{"a segment's ends", body.Region{Body: problems.Constraint(1, "x1^2 <= 9")}, math.Ln2},
	} {
		k.require(t, volume.BodySurface, 0.01)
	}
}

func TestPublishedVolumesOfHulls(t *testing.T) {
	for name, want := range map[string]float64{
		"cdd_redcheck": 4, "cdd_cyclic10-4": 2772, "cdd_irbox200-4": 4767475.0 / 6,
		"lrs_vol2": 311891101583557.0 / 30, "lrs_cut16_11": 32768.0 / 14175, "volesti_cross_10": 4.0 / 14175,
	} {
		points := lawtest.Must(format.ReadGenerators(testkit.RealFile(t, "polytopes/"+name+".ext"))).Points
		knownRegion{name, body.Region{Body: lawtest.Must(body.Hull(points))}, math.Log(want)}.require(t, volume.Body, 0.02)
	}
}

func TestMultiphaseIntervalsCover(t *testing.T) {
	corner := body.Region{System: shapes.Cube(6), Body: problems.Constraint(6, sumOver(6, "x#^2")+" <= 1")}
	cases := []knownRegion{
		{"a corner of a ball", corner, convex.LogBallVolume(6, 0.5)},
		onSpace(2, "-abs(x1) - x2^4", math.Log(4*math.Gamma(1.25))),
	}
	if testkit.Length() > 1 {
		cases = append(cases, knownBody(lawtest.CrossPolytope(6)), knownBody(lawtest.Membership(lawtest.Simplex(8))),
			knownRegion{"an exponential orthant", body.Region{System: shapes.Box(12, 0, math.Inf(1)), LogDensity: problems.Function(12, sumOver(12, "-x#"))}, 0})
	}
	for _, k := range cases {
		requireHonest(t, k.name, scores(t, 200, func(seed uint64) (float64, error) {
			r, err := volume.Body(t.Context(), k.region, volume.Options{Seed: seed, Threads: 1})
			if err != nil {
				return 0, err
			}
			return (r.LogVolume - k.want) / r.StandardError, nil
		}))
	}
}

func TestAResumedLadderEqualsAnUnbrokenOneOnAnyThreads(t *testing.T) {
	region, opts := knownBody(lawtest.Cylinder(4)).region, volume.Options{Error: 0.005, Seed: 1, Threads: 1}
	unbroken := lawtest.Must(volume.BodySurface(t.Context(), region, opts))

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	opts.Checkpoint, opts.Threads = t.TempDir(), 3
	opts.Progress = func(p carom.Progress) {
		if strings.HasPrefix(p.Stage, "cutting") && p.Done > 0 {
			stop()
		}
	}
	stopped, err := volume.BodySurface(ctx, region, opts)
	if !errors.Is(err, carom.ErrNotConverged) || stopped == nil || stopped.Steps >= unbroken.Steps {
		t.Fatalf("a stopped run gave %+v, %v", stopped, err)
	}
	if resumed := lawtest.Must(volume.BodySurface(t.Context(), region, opts)); resumed.LogVolume != unbroken.LogVolume {
		t.Errorf("resumed %v, unbroken %v", resumed.LogVolume, unbroken.LogVolume)
	}
	if _, err := volume.Body(t.Context(), region, opts); !errors.Is(err, carom.ErrInvalid) {
		t.Errorf("another measure on the checkpoint gave %v", err)
	}
}

type ring struct{}

func (ring) Dimension() int            { return 2 }
func (ring) Contains(x []float64) bool { return math.Abs(floats.Dot(x, x)-2.5) <= 1.5 }

func TestOnlyMembershipIsAskedOfABody(t *testing.T) {
	k := knownRegion{"a ring", body.Region{Body: ring{}, Start: slices.Repeat([]float64{1}, 2)}, math.Log(3 * math.Pi)}
	k.require(t, volume.Body, 0.02)
	if _, err := volume.BodySurface(t.Context(), k.region, volume.Options{}); !errors.Is(err, carom.ErrInvalid) {
		t.Errorf("an area without normals gave %v", err)
	}
}

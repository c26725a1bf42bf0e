package optimize_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/optimize"
)

func ExampleMinimize() {
	disc, _ := body.Ball([]float64{0, 0}, 1)
	slope := body.Function{Value: func(x []float64) float64 { return 3*x[0] + 4*x[1] }}
	found, err := optimize.Minimize(context.Background(), body.Region{Body: disc}, slope, optimize.Options{Seed: 1})
	fmt.Printf("%.4f at %.2f, %v\n", found.Value, found.Point, err)
	// Output: -5.0000 at [-0.60 -0.80], <nil>
}

func TestFeasibleBeatsTheEllipsoidMethod(t *testing.T) {
	const n, outer, inner = 30, 1, 1e-4
	hidden := problems.HiddenPolytope(n, n+1, outer, inner, 1)
	found, err := optimize.Feasible(t.Context(), hidden, outer, inner, optimize.Options{Seed: 1})
	if err != nil || !hidden.Contains(found.Point) {
		t.Fatalf("got %v, %v", found.Point, err)
	}
	budget, ellipsoid := 2*n*math.Log2(outer/inner), problems.EllipsoidCalls(hidden, outer)
	if float64(found.BodyCalls) > budget || 10*found.BodyCalls > ellipsoid {
		t.Errorf("%d calls, against a budget of %.0f and the ellipsoid method's %d", found.BodyCalls, budget, ellipsoid)
	}
}

func TestFeasibleFindsEveryHiddenCube(t *testing.T) {
	for seed := range uint64(40 * testkit.Length()) {
		n := 1 + int(seed%5)
		if _, err := optimize.Feasible(t.Context(), problems.HiddenCube(n, 100, 1e-3, seed), 100, 1e-3, optimize.Options{Seed: seed}); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestFeasibleGivesUpWithinItsBudget(t *testing.T) {
	for _, empty := range []body.Separator{
		lawtest.Must(body.Polyhedron([][]float64{{1, 1, 0, 0}, {-1, -1, 0, 0}}, []float64{0.1, -0.2})),
		problems.HiddenCube(4, 1, 1e-9, 1),
	} {
		found, err := optimize.Feasible(t.Context(), empty, 1, 1.0/1024, optimize.Options{})
		if !errors.Is(err, carom.ErrNoAnswer) || found.BodyCalls > 2*4*10 {
			t.Errorf("got %v after %d calls", err, found.BodyCalls)
		}
	}
}

func withoutGradient(f body.Function) body.Function {
	f.Gradient, f.Formula = nil, nil
	return f
}

func TestConvexMinimaAreWithinTheirGaps(t *testing.T) {
	simplex := shapes.Simplex(6)
	simplex.Rows[0].Lower = 1
	ball, sum := lawtest.Ball(6), problems.Function(6, "x1 + x2 + x3 + x4 + x5 + x6")
	entropy := problems.Function(6, "x1*log(x1) + x2*log(x2) + x3*log(x3) + x4*log(x4) + x5*log(x5) + x6*log(x6)")
	kink := problems.Function(3, "max(abs(x1 - 0.3), abs(x2 + 5), 1000*abs(x3))")
	inside := body.Region{Body: lawtest.Membership(ball).Body, Start: make([]float64, 6)}
	for _, c := range []struct {
		name       string
		region     body.Region
		objective  body.Function
		least, top float64
		guarantee  optimize.Guarantee
	}{
		{"entropy", body.Region{System: simplex}, entropy, -math.Log(6), 0, optimize.Certain},
		{"entropy by values", body.Region{System: simplex}, withoutGradient(entropy), -math.Log(6), 0, optimize.Probable},
		{"a vertex", body.Region{System: simplex}, problems.Function(6, "x1 + 2*x2 + 3*x3 - x6"), -1, 3, optimize.Certain},
		{"a constant", body.Region{System: simplex}, sum, 1, 1 + 1e-8, optimize.Certain},
		{"kinks", body.Region{System: shapes.Box(3, -1, 1)}, kink, 4, 1000, optimize.Certain},
		{"kinks by values", body.Region{System: shapes.Box(3, -1, 1)}, withoutGradient(kink), 4, 1000, optimize.Probable},
		{"separation", body.Region{Body: lawtest.Separation(ball).Body}, sum, -math.Sqrt(48), math.Sqrt(48), optimize.Certain},
		{"membership", inside, sum, -math.Sqrt(48), math.Sqrt(48), optimize.Probable},
		{"membership and values", inside, withoutGradient(sum), -math.Sqrt(48), math.Sqrt(48), optimize.Probable},
		{"a hull", body.Region{Body: lawtest.CrossPolytope(6).Body}, sum, -6, 6, optimize.Certain},
		{"all of space", body.Region{Start: []float64{0, 0}}, problems.Function(2, "(x1 - 3000)^2 + abs(x2)"), 0, 1, optimize.Certain},
		{"an endless floor", body.Region{Start: []float64{0, 0}}, problems.Function(2, "max(x1, 0)^2 + x2^2"), 0, 1, optimize.Certain},
		{"a point", body.Region{System: shapes.Box(6, 1, 1)}, sum, 6, 6, optimize.Certain},
	} {
		found, err := optimize.Minimize(t.Context(), c.region, c.objective, optimize.Options{Seed: 1})
		excess, slack := found.Value-c.least, 1e-6*(c.top-c.least)
		if err != nil || found.Guarantee != c.guarantee || excess < -1e-12 || excess > found.Gap+1e-12 || found.Gap > slack {
			t.Errorf("%s: %g above the minimum, with gap %g (%s) for a tolerance of %g; error %v", c.name, excess, found.Gap, found.Guarantee, slack, err)
		} else if c.objective.Value(found.Point) != found.Value || c.region.Body != nil && !c.region.Body.Contains(found.Point) {
			t.Errorf("%s: the point %v is not the answer", c.name, found.Point)
		}
	}
}

func TestCuttingOnAMetabolicModel(t *testing.T) {
	system := lawtest.Must(format.ReadModel(testkit.RealFile(t, "models/e_coli_core.json")))
	var names []string
	for _, v := range system.Variables {
		names = append(names, v.Name)
	}
	growth := body.Function(convex.Define(lawtest.Must(expr.Parse("-BIOMASS_Ecoli_core_w_GAM", names))))
	found, err := optimize.Minimize(t.Context(), body.Region{System: system}, growth, optimize.Options{Seed: 1})
	if best := -0.8739215069684; err != nil || math.Abs(found.Value-best) > -1e-6*best {
		t.Errorf("got %v, %v", found.Value, err)
	}
}

type countingBall struct {
	body.Separator
	calls atomic.Int64
}

func (b *countingBall) Contains(x []float64) bool { return b.Separate(make([]float64, len(x)), x) }

func (b *countingBall) Separate(normal, x []float64) bool {
	b.calls.Add(1)
	return b.Separator.Separate(normal, x)
}

func TestCallsAreCounted(t *testing.T) {
	for _, method := range []optimize.Method{optimize.Cutting, optimize.Annealing} {
		var calls atomic.Int64
		ball := &countingBall{Separator: lawtest.Must(body.Ball([]float64{0, 0}, 1))}
		objective := body.Function{
			Value:    func(x []float64) float64 { calls.Add(1); return floats.Sum(x) },
			Gradient: func(dst, _ []float64) { calls.Add(1); dst[0], dst[1] = 1, 1 },
		}
		found := lawtest.Must(optimize.Minimize(t.Context(), body.Region{Body: ball}, objective, optimize.Options{Method: method}))
		if found.BodyCalls != ball.calls.Load() || found.ObjectiveCalls != calls.Load() || method == optimize.Cutting && found.BodyCalls > 100 {
			t.Errorf("%s: reported %d and %d calls, made %d and %d", method, found.BodyCalls, found.ObjectiveCalls, ball.calls.Load(), calls.Load())
		}
	}
}

func TestAnnealingSolvesTheStandardProblems(t *testing.T) {
	for _, p := range problems.Standard {
		found, err := optimize.Minimize(t.Context(), p.Region(), problems.Function(len(p.Lower), p.Objective), optimize.Options{Method: optimize.Annealing, Seed: 1})
		if err != nil || !p.Reached(found.Value) || found.Value < p.Least-1e-6 || found.Guarantee == optimize.Certain {
			t.Errorf("%s: got %.9g, want %.9g; error %v", p.Name, found.Value, p.Least, err)
		}
	}
}

func TestTheMethodFollowsConvexity(t *testing.T) {
	square, ripples := body.Region{System: shapes.Box(2, -1, 1)}, problems.Function(2, "x1^2 + x2^2 - cos(9*x1) - cos(9*x2)")
	one := lawtest.Must(optimize.Minimize(t.Context(), square, ripples, optimize.Options{Threads: 1}))
	three := lawtest.Must(optimize.Minimize(t.Context(), square, ripples, optimize.Options{Threads: 3}))
	if one.Method != optimize.Annealing || one.Value > -2+1e-6 || !slices.Equal(one.Point, three.Point) {
		t.Errorf("got %+v on one thread and %+v on three", one, three)
	}
}

func TestProblemsWithNoAnswer(t *testing.T) {
	square, plane := body.Region{System: shapes.Box(2, -1, 1)}, body.Region{Start: []float64{0, 0}}
	for _, c := range []struct {
		region    body.Region
		objective string
		method    optimize.Method
		kind      error
		want      string
	}{
		{square, "-x1^2 - x2^2", optimize.Cutting, carom.ErrInvalid, "not convex"},
		{square, "x1", "descent", carom.ErrInvalid, "no method"},
		{square, "log(x1 - 2)", "", carom.ErrNoAnswer, "not finite"},
		{plane, "x1 + x2^2", optimize.Cutting, carom.ErrNoAnswer, "x1 goes to -Inf"},
		{square, "log(x1 + 1)", "", carom.ErrNoAnswer, "unbounded"},
		{plane, "1e9 - x1/1000 + x2^2", "", carom.ErrNoAnswer, "unbounded"},
		{body.Region{System: square.System, Body: problems.Constraint(2, "min(x1, x2) <= -1")}, "x1", "", carom.ErrInvalid, "not convex"},
		{body.Region{System: square.System, Body: problems.Constraint(2, "norm(x1 - 3, x2) <= 1")}, "x1", "", carom.ErrNoAnswer, "empty"},
	} {
		_, err := optimize.Minimize(t.Context(), c.region, problems.Function(2, c.objective), optimize.Options{Method: c.method})
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.objective, err, c.want)
		}
	}
}

func TestAStoppedSearchKeepsItsBest(t *testing.T) {
	for _, method := range []optimize.Method{optimize.Cutting, optimize.Annealing} {
		ctx, stop := context.WithCancel(t.Context())
		progress := func(p carom.Progress) {
			if strings.HasPrefix(p.Detail, "best") {
				stop()
			}
		}
		found, err := optimize.Minimize(ctx, body.Region{System: shapes.Cube(3)}, problems.Function(3, "x1 + x2"), optimize.Options{Method: method, Progress: progress})
		if stop(); !errors.Is(err, carom.ErrNotConverged) || found.Point == nil {
			t.Errorf("%s: got %v, %v", method, found.Point, err)
		}
	}
}

func TestASearchDoesNotDependOnThreads(t *testing.T) {
	region := body.Region{System: shapes.Box(3, -1, 1), Body: problems.Constraint(3, "exp(x1) + x2^2 <= 1.5")}
	objective := problems.Function(3, "(x1 - 1)^2 + abs(x2 - x3) + x3")
	for _, method := range []optimize.Method{optimize.Cutting, optimize.Annealing} {
		search := func(threads int) optimize.Result {
			return lawtest.Must(optimize.Minimize(t.Context(), region, objective, optimize.Options{Method: method, Seed: 1, Threads: threads}))
		}
		if one, three := search(1), search(3); !slices.Equal(one.Point, three.Point) || one.ObjectiveCalls != three.ObjectiveCalls {
			t.Errorf("%+v on one thread, %+v on three", one, three)
		}
	}
}

package expr

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

var xyz = []string{"x", "y", "z"}

func parseXYZ(t *testing.T, text string) *Expr {
	t.Helper()
	e, err := files.Parse(text, xyz)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func cube(lo, hi float64) interval.Box { return slices.Repeat(interval.Box{interval.Of(lo, hi)}, 3) }

func (c Curvature) word() string {
	for i, holds := range []bool{c.Affine(), c.Convex, c.Concave, c.Quasiconvex && c.Quasiconcave, c.Quasiconvex, c.Quasiconcave} {
		if holds {
			return []string{"affine", "convex", "concave", "monotone", "quasiconvex", "quasiconcave"}[i]
		}
	}
	return "unknown"
}

func TestCurvatureOfWhatUsersType(t *testing.T) {
	space, positive, unit := interval.Space(3), cube(0, math.Inf(1)), cube(0, 1)
	for _, c := range []struct {
		box         interval.Box
		want, texts string
	}{
		{space, "affine", "2*x - y/3 + 1"},
		{space, "convex", `x^2 + x*y + y^2; abs(x - y) + max(x, z, 0)^2; norm(x, y - 1); sqrt(x^2 + y^2 + 1); (abs(x)^3 + abs(y)^3)^(1/3);
			log(exp(x) + 2*exp(y - z) + 1); logsumexp(x, y^2); log(1 + exp(-x)); log1p(exp(x + y)); log(cosh(x - y)); exp(x^2 + y); 2^x;
			x^2 + cos(x); x^2 + y^2 + x*y + 0.3*sin(x - y); x*log(x) + (1 - y)*log(1 - y); x^1.5; x^4 + x^2*3 - x*x; -min(x, log(y));
			(x^2 + y^2)^2; exp(x)*exp(y); x*x*x*x; (x - 1)*(x - 2) + exp(z)`},
		{space, "concave", `log(x) + 3*log(1 - x - y); log(1/(1 + exp(-x))); log(1 - 1/(1 + exp(y - x))); log(exp(x)/(1 + exp(x)));
			log((1 + erf(x/sqrt(2)))/2); log(erfc(x)); normlogcdf(x - y); log(1 - normcdf(x)); y*2 - exp(y); log(x > 0 and y < 1) - x^2;
			x > 0 ? -x : -inf; log(exp(-x^2/2)/sqrt(2*pi)); sqrt(1 - x^2 - y^2); log(1 - exp(-x)); log10(logistic(x)*logistic(y))`},
		{space, "monotone", "x^3; atan(x + y); x + sin(x)"},
		{space, "quasiconcave", "exp(-x^2 - y^2); -2*log(1 + x^2/3)"},
		{space, "unknown", `x*y; x^2 + 0.01*x^3; min(x, y)*z; x^2 + 3*cos(x); x^-2; 1/x; max(-x^2/2, -(x - 100)^2/2);
			log(exp(-x^2/2) + exp(-(x - 30)^2/2)); -x^2/18 - y^2/2*exp(-x) - x/2; x^2 - abs(x); log(x^2 - 1); x^2 + floor(x); sqrt(x*y)`},
		{positive, "convex", "x^3 + y^3; 1/x + 1/(y*z); x^2/y; (x^2 + z^2)/(1 + y); x*log(x/y); x^2 + 0.01*x^3; lgamma(x); x*exp(x); -0.95*log(x)"},
		{positive, "concave", "sqrt(x*y); x^0.3*y^0.7; log(x*y*z); log(x^2*(1 + y)); (sqrt(x) + sqrt(y))^2; x*log(y/x)"},
		{positive, "monotone", "x/y; (x - z)/(1 + y)"},
		{positive, "quasiconcave", "x*y*z"},
		{unit, "concave", "sin(x + y); x/(1 + x); x*(1 - x); log(x^3*(1 - x)^2); min(x, y)"},
		{unit, "affine", "abs(x) + 2*(y > -1)"},
		{unit, "unknown", "x + 2*(y > 0)"},
	} {
		for text := range strings.SplitSeq(c.texts, ";") {
			if got := parseXYZ(t, text).Curvature(c.box).word(); got != c.want {
				t.Errorf("%s on %v is %s, want %s", strings.TrimSpace(text), c.box[0], got, c.want)
			}
		}
	}
}

func TestBounds(t *testing.T) {
	inf := math.Inf(1)
	for text, want := range map[string]span{
		"1/x": {Lo: 1, Hi: inf}, "-2*log(x)": {Hi: inf}, "1/(x - 0.5)": everywhere, "exp(-y^2)": {Hi: 1}, "sqrt(y)": {Hi: inf, Gaps: true},
		"log(-1 - x)": interval.Empty(), "x > 1": nothing, "x >= 1": {Hi: 1}, "y*y": {Hi: inf}, "sin(y)": unitRange, "x*y": everywhere,
		"1e5*(y > 4)": {Hi: 1e5}, "x < 2 ? 3 : y": {Lo: 3, Hi: 3}, "min(x, y)": {Lo: -inf, Hi: 1},
	} {
		if got := parseXYZ(t, text).Bounds(interval.Box{{Hi: 1}, everywhere, nothing}); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	if got := parseXYZ(t, "x*x*x - 3*x").TightBounds(cube(0.999, 1.001)); !got.Holds(-2) || got.Width() > 1e-4 {
		t.Errorf("about a minimum of -2 the tight bounds are %v", got)
	}
}

func pick[T any](rng *rand.Rand, from ...T) T { return from[rng.IntN(len(from))] }

// randomText favours the functions that have rules, so that many claims are made.
func randomText(rng *rand.Rand, depth int) string {
	if depth == 0 || rng.IntN(8) == 0 {
		return pick(rng, "x", "x", "x", "y", "y", "z", "(x - y)", "(2*y - 2*x + 1)", "(1 - x)", "(x + y + z)", "2", "0.5", "1")
	}
	a, b := randomText(rng, depth-1), randomText(rng, rng.IntN(depth))
	switch rng.IntN(7) {
	case 0:
		name := pick(rng, functionNames()...)
		if functions[name].arity == 1 {
			return name + "(" + a + ")"
		}
		return name + "(" + a + ", " + b + ")"
	case 1:
		return pick(rng, "exp", "log", "sqrt", "abs", "-") + "(" + a + ")"
	case 2:
		return "(" + a + ")^" + pick(rng, "2", "2", "3", "4", "-1", "-2", "0.5", "1.5", "-0.5", "0.25")
	case 3:
		return fmt.Sprintf(pick(rng, "(%s < %s)", "(%s >= %s)", "(%s == %s)", "(%s and %s)", "(%s or %s)", "(x < 1 ? %s : %s)",
			"(%s < 1 ? %s : -inf)", "(%s > 0 ? %s : 0)", "(%[1]s*log(%[1]s/%[2]s))", "(%[1]s*log(%[2]s/%[1]s))", "max(%s, %s)", "min(%s, %s)"), a, b)
	default:
		return "(" + a + pick(rng, " + ", " + ", " - ", "*", "*", "/") + b + ")"
	}
}

// forRandomCases calls check with expressions, boxes and a source of points in them.
func forRandomCases(check func(e *Expr, box interval.Box, point func() []float64)) {
	rng, inf := rand.New(rand.NewPCG(1, 2)), math.Inf(1)
	for range 5000 * testkit.Length() {
		e, err := Parse(randomText(rng, 1+rng.IntN(4)), xyz)
		if err != nil {
			continue
		}
		box := make(interval.Box, 3)
		for i := range box {
			lo := 4*rng.Float64() - 2
			box[i] = pick(rng, everywhere, notNegative, notNegative, unitRange, span{Hi: 1}, span{Lo: -inf}, span{Lo: 1, Hi: 3},
				interval.Of(lo, lo+rng.Float64()), interval.Of(lo, lo+0.01), interval.Point(lo))
		}
		check(e, box, func() []float64 {
			x := make([]float64, len(box))
			for i, side := range box {
				side = side.Meet(interval.Of(-4, 4))
				x[i] = side.Lo + side.Width()*rng.Float64()
			}
			return x
		})
	}
}

// isTame reports whether rounding rules the value of no part of n: none is at a pole
// or very large, and none cancels to about a whole number, as x + (1 − x) does.
func (n *node) isTame(x []float64) bool {
	value, joins := n.eval(x), n.kind == productNode || n.kind == sumNode && len(n.args) > 1
	switch {
	case n.exponent() < 0 && n.args[0].eval(x) == 0, math.Abs(value) > 1e6 && !math.IsInf(value, -1), joins && math.Abs(value-math.Round(value)) < 1e-12:
		return false
	case math.IsNaN(value) && slices.ContainsFunc(n.args, func(arg *node) bool { return math.IsInf(arg.eval(x), 0) }):
		return false
	}
	return !slices.ContainsFunc(n.args, func(arg *node) bool { return !arg.isTame(x) })
}

func nearlyHolds(a span, v float64) bool {
	slack := 1e-8 * (1 + math.Abs(v))
	return a.Holds(v) || a.Lo <= v+slack && v-slack <= a.Hi
}

func TestBoundsHoldEveryValue(t *testing.T) {
	gradient := make([]float64, 3)
	forRandomCases(func(e *Expr, box interval.Box, point func() []float64) {
		bounds, tight, slope := e.Bounds(box), e.TightBounds(box), e.Slope(box, 0)
		for range 20 {
			x := point()
			value := e.Eval(x)
			e.Gradient(gradient, x)
			switch {
			case !e.root.isTame(x):
			case math.IsNaN(value) && !bounds.Gaps && bounds.IsFinite(), !math.IsNaN(value) && !(nearlyHolds(bounds, value) && nearlyHolds(tight, value)):
				t.Errorf("%s on %v is %v at %v, outside %v or %v", e.text, box, value, x, bounds, tight)
				return
			case !math.IsNaN(value-value) && !math.IsNaN(gradient[0]) && box[0].Width() > 0 && !nearlyHolds(slope, gradient[0]):
				t.Errorf("%s on %v has slope %v at %v, outside %v", e.text, box, gradient[0], x, slope)
				return
			}
		}
	})
}

// refutes reports whether the values at the ends and the middle of a segment contradict the claims of convexity in c.
func refutes(c Curvature, first, middle, last float64) bool {
	if math.IsNaN(first) || math.IsNaN(last) || math.IsInf(max(first, last), 1) {
		return false
	}
	slack := 1e-8 * (1 + min(math.Abs(middle), 1e6))
	return c.Convex && !(middle <= (first+last)/2+slack) || c.Quasiconvex && !(middle <= max(first, last)+slack)
}

func TestProofsHoldOnEverySegment(t *testing.T) {
	curved := 0
	forRandomCases(func(e *Expr, box interval.Box, point func() []float64) {
		c := e.Curvature(box)
		if c.Convex != c.Concave {
			curved++
		}
		for range 40 {
			a, b := point(), point()
			m := []float64{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2}
			fa, fm, fb := e.Eval(a), e.Eval(m), e.Eval(b)
			if (refutes(c, fa, fm, fb) || refutes(c.Negated(), -fa, -fm, -fb)) && e.root.isTame(a) && e.root.isTame(m) && e.root.isTame(b) {
				t.Errorf("%s on %v is not %+v: it is %v, %v, %v from %v to %v", e.text, box, c, fa, fm, fb, a, b)
				return
			}
		}
	})
	if curved < 500 {
		t.Errorf("only %d proofs were put to the test", curved)
	}
	if !refutes(Curvature{Convex: true}, 0, 1, 1) {
		t.Error("a false claim would pass")
	}
}

func TestACaseAgreesWithItsFormula(t *testing.T) {
	forRandomCases(func(e *Expr, box interval.Box, point func() []float64) {
		x := point()
		var sides []Side
		simplified, relaxed, jumps := e.Case(box, nil)
		for ; len(jumps) > 0 && len(sides) < 3; simplified, relaxed, jumps = e.Case(box, sides) {
			sides = append(sides, Side{jumps[0].Linear, sign(jumps[0].At(x))})
		}
		want := e.Eval(x)
		if got := simplified.Eval(x); e.root.isTame(x) && !math.IsNaN(want-want) && (!nearlyHolds(interval.Point(got), want) || relaxed.Eval(x) > want+1e-8) {
			t.Errorf("%s on %v and %v is %v at %v, but simplifies to %v above %v", e.text, box, sides, want, x, got, relaxed.Eval(x))
		}
	})
}

func TestLikelihoodsHoldInFarTails(t *testing.T) {
	for text, want := range map[string]float64{
		"log(1 + exp(1000*x))": 1000, "log(exp(-1000*x) + exp(-1000*y))": math.Ln2 - 1000, "log(1 - 1/(1 + exp(-800*x)))": -800,
		"normlogcdf(-40*x)": -804.6084420137538, "log(erfc(30*x))": -903.9741171106439, "normlogcdf(-12.5*x)": math.Log(normalCDF(-12.5)),
		"exp(900*x)/(1 + exp(900*x))": 1, "log(3 + 3*tanh(-x))": math.Log(3 - 3*math.Tanh(1)), "5/(2 + 3*exp(x))": 5 / (2 + 3*math.E),
	} {
		if got := parseXYZ(t, text).Eval([]float64{1, 1, 1}); !(math.Abs(got/want-1) < 1e-13) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

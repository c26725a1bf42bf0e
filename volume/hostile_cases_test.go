package volume_test

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

// hostile is a problem that is built to mislead a random walk, with its exact answers.
type hostile struct {
	name   string
	region body.Region
	// logMass is that of the density, or NaN if it is not to be measured.
	logMass float64
	// of, if it is not empty, has the given mean.
	of   string
	mean float64
}

var (
	unmeasured = math.NaN()
	logRoot2Pi = math.Log(2*math.Pi) / 2
	upperTail  = func(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }
)

func space(n int) *polytope.System { return shapes.Box(n, -inf, inf) }

// weights is the simplex of n weights whose sum is 1.
func weights(n int) *polytope.System {
	system := shapes.Simplex(n)
	system.Rows[0].Lower = 1
	return system
}

func weighed(system *polytope.System, logDensity string) body.Region {
	region := body.Region{System: system}
	if logDensity != "" {
		region.LogDensity = problems.Function(len(system.Variables), logDensity)
	}
	return region
}

func within(region body.Region, constraint string) body.Region {
	region.Body = problems.Constraint(len(region.System.Variables), constraint)
	return region
}

// opaque hides the density's formula, as a Go function has none.
func opaque(region body.Region) body.Region {
	region.LogDensity = body.Function{Name: region.LogDensity.Name, Value: region.LogDensity.Value}
	return region
}

// squares is the squared distance from the point with all n coordinates at centre.
func squares(n int, centre float64) string {
	return "(" + sumOver(n, fmt.Sprintf("(x# - %v)^2", centre)) + ")"
}

func normal(n int) body.Region { return weighed(space(n), "-"+squares(n, 0)+"/2") }

// bump is a normal law of the given mass, at the point with all coordinates at centre.
type bump struct{ mass, centre, sd float64 }

func mixture(name string, system *polytope.System, bumps ...bump) hostile {
	n, total, moment := len(system.Variables), 0.0, 0.0
	var terms []string
	for _, b := range bumps {
		terms = append(terms, fmt.Sprintf("%v*exp(-%s/%v)", b.mass/math.Pow(b.sd, float64(n)), squares(n, b.centre), 2*b.sd*b.sd))
		total, moment = total+b.mass, moment+b.mass*(b.centre*b.centre+b.sd*b.sd)
	}
	return hostile{name, weighed(system, "log("+strings.Join(terms, " + ")+")"), math.Log(total) + float64(n)*logRoot2Pi, "x1^2", moment / total}
}

func lgamma(a float64) float64 {
	value, _ := math.Lgamma(a)
	return value
}

// dirichlet repeats the given weights over n variables.
func dirichlet(n int, pattern ...float64) hostile {
	var terms []string
	logMass, total := math.Log(float64(n))/2, 0.0
	for i := range n {
		a := pattern[i%len(pattern)]
		terms, logMass, total = append(terms, fmt.Sprintf("%v*log(x%d)", a-1, i+1)), logMass+lgamma(a), total+a
	}
	return hostile{fmt.Sprint("Dirichlet ", pattern, " in ", n), weighed(weights(n), strings.Join(terms, " + ")), logMass - lgamma(total), "x1", pattern[0] / total}
}

func funnel(n int) hostile {
	text := fmt.Sprintf("-x1^2/18 - (%s)/2*exp(-x1) - %d*x1/2", strings.TrimPrefix(sumOver(n, "x#^2"), "x1^2 + "), n-1)
	return hostile{fmt.Sprint("a funnel in ", n), weighed(space(n), text), math.Log(3) + float64(n)*logRoot2Pi, "x1 < -3", upperTail(1)}
}

// student is the law with the given degrees of freedom.
func student(n int, freedom float64, of string, mean float64) hostile {
	half := float64(n) / 2
	return hostile{
		fmt.Sprintf("Student's t(%v) in %d", freedom, n), weighed(space(n), fmt.Sprintf("-%v*log(1 + %s/%v)", freedom/2+half, squares(n, 0), freedom)),
		lgamma(freedom/2) - lgamma(freedom/2+half) + half*math.Log(freedom*math.Pi), of, mean,
	}
}

func integral(f func(float64) float64, lo, hi float64) float64 {
	return quad.Fixed(f, lo, hi, 2000, nil, 1)
}

func (h hostile) hidden() hostile {
	h.name, h.region = h.name+", opaque", opaque(h.region)
	return h
}

func (h hostile) averaging(of string, mean float64) hostile {
	h.name, h.logMass, h.of, h.mean = h.name+": "+of, unmeasured, of, mean
	return h
}

func separatedModes() []hostile {
	well := func(x float64) float64 { return math.Exp(-8*(x*x-1)*(x*x-1) + x/2) }
	wells, right := integral(well, -3, 3), integral(well, 0, 3)
	comb := integral(func(x float64) float64 { return math.Exp(12 * math.Cos(x)) }, 0, 2*math.Pi)
	return []hostile{
		mixture("modes far apart", space(1), bump{1, -2000, 1}, bump{3, 5e4, 0.5}),
		mixture("a far light mode", space(1), bump{1, 0, 1}, bump{1e-4, 1e6, 10}),
		mixture("five modes", space(2), bump{1, -40, 1}, bump{2, -9, 0.1}, bump{3, 0, 0.01}, bump{1, 17, 2}, bump{0.5, 300, 0.3}),
		mixture("a needle in a square", shapes.Box(2, -50, 50), bump{1, 0, 5}, bump{2, 31.7, 1e-5}),
		mixture("three spots in a cube", shapes.Box(3, -10, 10), bump{1, -7, 0.02}, bump{2, 1, 0.003}, bump{1, 8, 0.1}),
		mixture("two modes in 8", space(8), bump{1, -6, 1}, bump{4, 25, 0.2}),
		mixture("two modes in 24", space(24), bump{2, -3, 1}, bump{1, 4, 0.5}),
		mixture("a spike off the centre in 6", space(6), bump{1, 0, 1}, bump{1, 1.5, 0.001}),
		mixture("nested spikes in 10", space(10), bump{1, 0, 1}, bump{2, 0, 0.05}, bump{1, 0, 0.001}),
		mixture("spots in a box of 7", shapes.Box(7, -5, 5), bump{1, -3, 0.05}, bump{3, 4, 0.01}),
		mixture("two modes in 4", space(4), bump{1, -8, 1}, bump{2, 9, 2}).hidden(),
		mixture("two modes in a square", shapes.Box(2, -10, 10), bump{1, -6, 0.3}, bump{2, 5, 0.1}).hidden(),
		{"two boxes", weighed(space(1), "log((abs(x1 + 70) < 1) + 2*(abs(x1 - 400) < 0.5))"), math.Log(4), "x1", 165},
		{"a comb", weighed(shapes.Box(1, 0, 200*math.Pi), "12*cos(x1)"), math.Log(100 * comb), "x1", 100 * math.Pi},
		{"an egg box", weighed(shapes.Box(2, 0, 20*math.Pi), "12*cos(x1) + 12*cos(x2)"), 2 * math.Log(10*comb), "x2 < 3*pi", 0.15},
		{"double wells in 4", weighed(space(4), sumOver(4, "-8*(x#^2 - 1)^2 + x#/2")), 4 * math.Log(wells), "x1 > 0", right / wells},
		{"double wells in 7", weighed(space(7), sumOver(7, "-8*(x#^2 - 1)^2 + x#/2")), 7 * math.Log(wells), "x1 > 0", right / wells},
		{"Laplace modes in 6", weighed(space(6), "max(-("+sumOver(6, "abs(x# + 20)")+"), -3*("+sumOver(6, "abs(x# - 9)")+") + log(729))"), math.Log(128), "x1", -5.5},
		{"modes in the corners of a cube", weighed(shapes.Cube(6), "log(exp(-40*("+sumOver(6, "x#")+")) + 3*exp(-40*(6 - ("+sumOver(6, "x#")+"))))"),
			math.Log(4) - 6*math.Log(40), "x1", 0.7375},
		{"modes on a disc's edge", within(weighed(space(2), "log(exp(-((x1 - 9)^2 + x2^2)/2e-8) + exp(-((x1 + 4)^2 + x2^2)/2e-8))"), "x1^2 + x2^2 <= 81"),
			math.Log(1.5e-8) + 2*logRoot2Pi, "x1 > 0", 1.0 / 3},
	}
}

func oddShapes() []hostile {
	return []hostile{
		funnel(2), funnel(3), funnel(12), funnel(2).hidden(),
		{"a funnel of Laplace laws", weighed(space(5), "-x1^2/2 - (abs(x2) + abs(x3) + abs(x4) + abs(x5))*exp(-x1) - 4*x1"), math.Log(16) + logRoot2Pi, "x1 > 1", upperTail(1)},
		{"effects about a mean", weighed(cut(space(6), row(0, inf, 0, 1)), "-x1^2/2 - x2 - 4*log(x2) - ((x3 - x1)^2 + (x4 - x1)^2 + (x5 - x1)^2 + (x6 - x1)^2)/(2*x2^2)"),
			5 * logRoot2Pi, "x2 < 0.1", -math.Expm1(-0.1)},
		{"a banana", weighed(space(2), "-(1 - x1)^2 - 100*(x2 - x1^2)^2"), math.Log(math.Pi / 10), "x2", 1.5},
		{"a thin ring", weighed(space(2), "-(norm(x1, x2) - 5)^2/0.0002"), math.Log(0.1*math.Pi) + logRoot2Pi, "x1 > 2.5", 1.0 / 3},
		{"a shell in 5", weighed(space(5), "-(norm(x1, x2, x3, x4, x5) - 4)^2/0.02"),
			math.Log(8*math.Pi*math.Pi/3*0.1*(256+6*16*0.01+3e-4)) + logRoot2Pi, "x1 > 0", 0.5},
		{"a slanted ridge", weighed(space(2), "-2*log(1 + (x1 - x2)^2*1e6) - (x1 + x2)^2/2e4"), math.Log(math.Pi/4*0.1) + logRoot2Pi, "x1^2", 2500},
		{"a lognormal", weighed(shapes.Box(1, 0, inf), "-log(x1)^2/18 - log(x1)"), math.Log(3) + logRoot2Pi, "x1", math.Exp(4.5)},
		{"a thin shell", weighed(space(3), "-(x1^2 + x2^2 + x3^2 - 100)^2/0.02"), math.Log(2*math.Pi) + logRoot2Pi, "", 0},
		student(1, 1, "x1 > 1", 0.25), student(1, 0.3, "x1 > 0", 0.5), student(1, 2.5, "x1^2", 5), student(3, 1, "x2 < -1", 0.25),
		student(8, 3, "x1^2", 3), student(2, 4, "x1^2", 2).hidden(),
		{"Cauchy laws in 5", weighed(space(5), sumOver(5, "-log(1 + x#^2)")), 5 * math.Log(math.Pi), "abs(x3) < 1", 0.5},
		{"a Pareto law", weighed(shapes.Box(1, 1, inf), "-2.2*log(x1)"), -math.Log(1.2), "x1", 6},
	}
}

func poles() []hostile {
	unit, orthant := shapes.Cube(1), func(n int) *polytope.System { return shapes.Box(n, 0, inf) }
	return []hostile{
		dirichlet(3, 0.05), dirichlet(4, 0.01), dirichlet(20, 0.5), dirichlet(12, 0.02, 3, 0.3, 1), dirichlet(100, 0.01), dirichlet(6, 0.1).hidden(),
		dirichlet(5, 0.05).averaging("log(x2)", mathext.Digamma(0.05)-mathext.Digamma(0.25)),
		{"tiny weights in order", weighed(cut(weights(5), row(0, inf, 1, -1)), sumOver(5, "-0.97*log(x#)")),
			math.Log(5)/2 + 5*lgamma(0.03) - lgamma(0.15) - math.Ln2, "x1 + x2", 0.4},
		{"poles that share a wall", weighed(cut(shapes.Cube(3), row(1, 1, 1, 1), row(0, 0, 0, 1, -1)), "-0.9*log(x1) - 0.47*log(x2*x3)"),
			math.Log(3)/2 + mathext.Lbeta(0.1, 0.06), "x1", 0.625},
		{"a pole at 0", weighed(unit, "-0.99*log(x1)"), math.Log(100), "x1", 1.0 / 101},
		{"a pole at 7", weighed(shapes.Box(1, 5, 7), "-0.97*log(7 - x1)"), 0.03*math.Ln2 - math.Log(0.03), "x1", 7 - 0.06/1.03},
		{"poles at both ends", weighed(unit, "log(x1^-0.9*(1 - x1)^-0.98)"), mathext.Lbeta(0.1, 0.02), "x1", 0.1 / 0.12},
		{"poles on a triangle", weighed(shapes.Simplex(2), "-0.9*log(x1*x2*(1 - x1 - x2))"), 3*lgamma(0.1) - lgamma(0.3), "x1", 1.0 / 3},
		{"gamma laws in 4", weighed(orthant(4), sumOver(4, "-0.95*log(x#) - 200*x#")), 4 * (lgamma(0.05) - 0.05*math.Log(200)), "x1", 0.05 / 200},
		{"poles on a cube", weighed(shapes.Cube(8), sumOver(8, "-0.8*log(x#) + 2*log(1 - x#)")), 8 * mathext.Lbeta(0.2, 3), "x2", 0.2 / 3.2},
		{"a pole and a spike", weighed(unit, "log(x1^-0.9 + 1e5*exp(-(x1 - 0.7)^2/2e-8))"), math.Log(10 + 10*math.Exp(logRoot2Pi)), "x1",
			(1/1.1 + 7*math.Exp(logRoot2Pi)) / (10 + 10*math.Exp(logRoot2Pi))},
		{"a pole inside", weighed(unit, "-0.95*log(abs(x1 - 0.3))"), math.Log(20 * (math.Pow(0.3, 0.05) + math.Pow(0.7, 0.05))), "x1",
			0.3 + (math.Pow(0.7, 1.05)-math.Pow(0.3, 1.05))/1.05/20/(math.Pow(0.3, 0.05)+math.Pow(0.7, 0.05))},
		{"crossing poles", weighed(space(2), "-0.9*log(abs(x1 - 1)*abs(x1 + x2)) - abs(x1 - 1) - abs(x1 + x2)"), 2 * (math.Ln2 + lgamma(0.1)), "x2", -1},
		{"a pole at a point", weighed(space(2), "-1.5*log(norm(x1 - 2, x2)) - norm(x1 - 2, x2)"), math.Log(2*math.Pi) + lgamma(0.5), "x2^2", 0.375},
		{"a pole at a corner", weighed(shapes.Simplex(2), "-1.8*log(x1 + x2)"), math.Log(5), "x1", 1.0 / 12},
		{"a pole round a disc", within(weighed(space(2), "-0.5*log(1 - x1^2 - x2^2)"), "x1^2 + x2^2 <= 1"), math.Log(2 * math.Pi), "x1^2", 1.0 / 3},
		{"a strong pole round a disc", within(weighed(space(2), "-0.9*log(1 - x1^2 - x2^2)"), "x1^2 + x2^2 <= 1"), math.Log(10 * math.Pi), "x1^2", 0.5 / 1.1},
	}
}

func rareContributions() []hostile {
	of := func(name string, region body.Region, text string, mean float64) hostile {
		return hostile{name, region, unmeasured, text, mean}
	}
	cube := func(n int) body.Region { return weighed(shapes.Cube(n), "") }
	return []hostile{
		of("a far tail", normal(1), "x1 > 7", upperTail(7)),
		of("a tiny payout", normal(1), "1e-30*(x1 < -5)", 1e-30*upperTail(5)),
		of("a rare loss", normal(2), "x2 - 1e9*(x1 + x2 > 8)", -1e9*upperTail(8/math.Sqrt2)),
		of("a narrow payout", cube(1), "x1 + 1e9*(abs(x1 - 0.123) < 1e-9)", 2.5),
		of("a narrow bump", cube(3), "exp(-"+squares(3, 0.4)+"/2e-8)", math.Exp(3*logRoot2Pi)*1e-12),
		of("a thin comb", cube(1), "sin(1000*pi*x1) > 0.999999", math.Acos(0.999999)/math.Pi),
		of("a bump in 6", cube(6), "x1 + 1e15*exp(-"+squares(6, 0.7)+"/2e-6)", 0.5+math.Exp(6*logRoot2Pi)*1e-3),
		of("a payout in 200", cube(200), "x1 + 1e9*(abs(x1 - 0.5) < 1e-9)", 2.5),
		of("a payout on a simplex in 200", weighed(weights(200), ""), "x1 + 1e7*(x2 > 0.1)", 0.005+1e7*math.Pow(0.9, 199)),
		of("an exponential", normal(1), "exp(6*x1)", math.Exp(18)),
		of("an exponential in 10", normal(10), "exp("+sumOver(10, "x#")+")", math.Exp(5)),
		of("a fourth moment", weighed(shapes.Box(1, 0, inf), "-x1"), "x1^4", 24),
		of("a high power", cube(2), "(x1*x2)^200", 1.0/201/201),
		of("a pole in the function", cube(1), "x1^-0.9", 10),
		of("a pole in the function in 5", cube(5), "x2*x4*x5*4 + 1/sqrt(x1*x3)", 4.5),
		of("a wavering pole", cube(1), "(2 + sin(1/x1))/sqrt(x1)", 4.571473293),
		of("a half-space in 40", normal(40), sumOver(40, "x#")+" > 44", upperTail(44/math.Sqrt(40))),
		of("a corner of a cube in 15", cube(15), sumOver(15, "x#")+" < 1", math.Exp(-lgamma(16))),
		of("a tip of a simplex in 30", weighed(weights(30), ""), "x7 > 0.6", math.Pow(0.4, 29)),
		of("a small ball in 8", cube(8), squares(8, 0.5)+" < 0.0004", math.Pow(math.Pi, 4)/24*math.Pow(0.02, 8)),
		of("outside a ball in 6", normal(6), squares(6, 0)+" > 70", distuv.ChiSquared{K: 6}.Survival(70)),
		of("either tail of any of 4", normal(4), "max(abs(x1), abs(x2), abs(x3), abs(x4)) > 7", 8*upperTail(7)),
		of("many conditions at once", normal(6), strings.ReplaceAll(sumOver(6, "(x# > 2)"), " + ", "*")+"*x1", math.Pow(upperTail(2), 5)*math.Exp(-2-logRoot2Pi)),
		of("an option in 5", normal(5), "1e8*max(x1 + x2 + x3 + x4 - 12, 0)", 2e8*(math.Exp(-18-logRoot2Pi)-6*upperTail(6))),
		of("a tail of a mixture", mixture("", space(1), bump{1, 0, 1}, bump{1, 20, 1}).region, "abs(x1 - 10) < 3", upperTail(7)),
		dirichlet(4, 0.1).averaging("x1 > 0.2 and x1 < 0.2000001", 1e-7*math.Pow(0.2, -0.9)*math.Pow(0.8, -0.7)/math.Exp(mathext.Lbeta(0.1, 0.3))),
	}
}

const pyramidSides = "(1 - x1 - x3)*(1 + x1 - x3)*(1 - x2 - x3)*(1 + x2 - x3)"

// pyramid has four sides that meet in its apex.
func pyramid() *polytope.System {
	return cut(space(3), row(0, inf, 0, 0, 1), row(-inf, 1, 1, 0, 1), row(-inf, 1, -1, 0, 1), row(-inf, 1, 0, 1, 1), row(-inf, 1, 0, -1, 1))
}

// awkwardPoles are not plain powers, are lost in round-off, or lie on more walls than a product of simplices has.
func awkwardPoles() []hostile {
	unit := shapes.Cube(1)
	pentagon := weighed(cut(shapes.Cube(2), row(-inf, 1.5, 1, 1)), "-0.95*log(x1*x2*(1 - x1)*(1 - x2)*(1.5 - x1 - x2))")
	// The pentagon's figures are by Gauss-Jacobi quadrature on its ten sectors.
	sides := hostile{"poles round a pentagon", pentagon, 10.367785 + 2.85*math.Log(0.5), "x1", 0.61724869}
	return []hostile{
		sides, sides.hidden(),
		{"poles round a pyramid", weighed(pyramid(), "-0.7*log("+pyramidSides+") - 0.95*log(x3)"), 2*mathext.Lbeta(0.5, 0.3) + mathext.Lbeta(0.05, 0.2), "x3", 0.2},
		{"a pole at the nearest side", weighed(pyramid(), "-0.97*log(1 - x3 - max(abs(x1), abs(x2)))"), math.Log(8) + mathext.Lbeta(3, 0.03) - math.Ln2, "", 0},
		{"two powers at 1", weighed(unit, "log((1 - x1)^-0.5 + 0.01*(1 - x1)^-0.99)"), math.Log(3), "1 - x1", (2.0/3 + 0.01/1.01) / 3},
		{"two powers on a row", weighed(shapes.Simplex(2), "log((1 - x1 - x2)^-0.5 + 0.01*(1 - x1 - x2)^-0.99)"), math.Log(4.0/3 + 1/1.01), "", 0},
		{"a power and a logarithm at 1", weighed(unit, "-0.9*log(1 - x1) + log(-log(1 - x1))"), math.Log(100), "", 0},
		{"a logarithm at a pole", weighed(unit, "-0.95*log1p(-x1)"), math.Log(20), "log(1 - x1)", -20},
		{"a pole of 1 - cos", weighed(shapes.Box(1, 0, math.Pi), "-0.45*log(1 - cos(x1))"), mathext.Lbeta(0.05, 0.5) - 0.45*math.Ln2, "cos(x1)", 1 - 0.1/0.55},
	}
}

// atLeast returns the chance that k or more of some independent events happen.
func atLeast(k int, chances ...float64) float64 {
	if k <= 0 {
		return 1
	} else if k > len(chances) {
		return 0
	}
	return chances[0]*atLeast(k-1, chances[1:]...) + (1-chances[0])*atLeast(k, chances[1:]...)
}

// thinPieces have their mass along a thin curve, or in many pieces.
func thinPieces() []hostile {
	cube, alike := func(n int) body.Region { return weighed(shapes.Cube(n), "") }, func(n int, p float64) []float64 { return slices.Repeat([]float64{p}, n) }
	depth := math.Log(1e12)
	return []hostile{
		{"3 of 4 rare events, in several units", weighed(cut(shapes.Box(4, 0, inf), row(0, 1e-3, 1), row(0, 1, 0, 1), row(0, 1e3, 0, 0, 1), row(0, 1e6, 0, 0, 0, 1)), ""),
			unmeasured, "(x1 < 1e-6) + (x2 < 1e-3) + (x3 < 1) + (x4 < 1e3) >= 3", atLeast(3, alike(4, 1e-3)...)},
		{"a payout on a thin ring", normal(2), unmeasured, "x1 + 1e8*(abs(x1^2 + x2^2 - 4) < 1e-7)", 10 * math.Exp(-2)},
		{"7 of 10 rare events", cube(10), unmeasured, "sum(x < 0.01 for x in variables()) >= 7", atLeast(7, alike(10, 0.01)...)},
		{"just 3 of 5 rare events", cube(5), unmeasured, "sum(0.4 < x < 0.401 for x in variables()) == 3", atLeast(3, alike(5, 1e-3)...) - atLeast(4, alike(5, 1e-3)...)},
		{"rare events beyond 2", cube(5), unmeasured, "max(sum((x < 0.001 ? 1 : 0) for x in variables()) - 2, 0)", 1e-8 - 1e-11},
		{"a choice on a thin ring", normal(2), unmeasured, "abs(x1^2 + x2^2 - 4) < 1e-7 ? 3 : 1e-8", 1e-8 + 3e-7*math.Exp(-2)},
		{"a thin ring of a function", normal(2), unmeasured, "exp(-(x1^2 + x2^2 - 4)^2/2e-12)", 5e-7 * math.Exp(logRoot2Pi-2)},
		{"a thin ring of a condition", weighed(space(2), "log(abs(x1^2 + x2^2 - 4) < 1e-7)"), math.Log(2e-7 * math.Pi), "", 0},
		{"a thin ring round a hill", weighed(space(2), "log(exp(-x1^2 - x2^2) + 1e5*exp(-(x1^2 + x2^2 - 9)^2/2e-10))"), math.Log(math.Pi + math.Pi*math.Exp(logRoot2Pi)), "", 0},
		{"a small product", cube(3), unmeasured, "x1*x2*x3 < 1e-12", 1e-12 * (1 + depth + depth*depth/2)},
		{"the rim of a disc", within(weighed(space(2), ""), "x1^2 + x2^2 <= 1"), unmeasured, "x1^2 + x2^2 > 1 - 1e-9", 1e-9},
		{"two thin rings", weighed(space(2), "log(exp(-(norm(x1, x2) - 1)^2/2e-12) + exp(-(norm(x1, x2) - 3)^2/2e-12))"), math.Log(8e-6*math.Pi) + logRoot2Pi, "", 0},
		{"a thinner shell", weighed(space(3), "-(x1^2 + x2^2 + x3^2 - 100)^2/2e-8"), math.Log(2e-3*math.Pi) + logRoot2Pi, "", 0},
	}
}

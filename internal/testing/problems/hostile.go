package problems

import (
	"math"
	"slices"
)

var inf = math.Inf(1)

// onCube is a problem whose n variables have the same bounds.
func onCube(name string, n int, lower, upper float64, objective string, least float64, constraints ...string) Problem {
	return Problem{name, all(n, lower), all(n, upper), objective, constraints, least}
}

func onSpace(name string, n int, objective string, least float64, constraints ...string) Problem {
	return onCube(name, n, -inf, inf, objective, least, constraints...)
}

// onSimplex is a problem on n shares that add up to 1.
func onSimplex(name string, n int, objective string, least float64) Problem {
	return onCube(name, n, 0, inf, objective, least, sum("x#", 1, n)+" - 1", "1 - "+sum("x#", 1, n))
}

// Deceptive lists objectives whose minimum is a small dip in level or misleading ground.
var Deceptive = []Problem{
	onCube("one bump", 2, -100, 100, "-exp(-((x1 - 3)^2 + (x2 - 3)^2))", -1),
	onCube("Easom", 2, -100, 100, "-cos(x1)*cos(x2)*exp(-((x1 - pi)^2 + (x2 - pi)^2))", -1),
	onCube("one bump, 5 variables", 5, -20, 20, "1 - exp(-"+sum("(x# - #)^2", 1, 5)+")", 0),
	onCube("a narrow bump and a wide one", 2, -10, 10, "-exp(-((x1 + 5)^2 + (x2 + 5)^2)/4) - 2*exp(-8*((x1 - 6)^2 + (x2 - 4)^2))", -2),
	onCube("three bumps, 4 variables", 4, -10, 10,
		"-exp(-"+sum("(x# + 5)^2", 1, 4)+"/4) - 1.5*exp(-"+sum("(x# - 5)^2", 1, 4)+"/2) - 2*exp(-(x1 - 6)^2 - (x2 + 6)^2 - (x3 - 6)^2 - (x4 + 6)^2)", -2),
}

// Hostile lists problems that are chosen to mislead a minimiser. The least value of an
// unbounded one is −Inf. A name says if the problem is convex, or its limit only approached.
var Hostile = slices.Concat(Deceptive, []Problem{
	onCube("needle in a bowl", 2, -10, 10, "x1^2 + x2^2 - 100*exp(-1e10*((x1 - 3)^2 + (x2 + 4)^2))", -75),
	onCube("needle, 10 variables", 10, -1, 1, sum("x#^2", 1, 10)+" - 9*exp(-1e9*"+sum("(x# - 0.5)^2", 1, 10)+")", -6.5),
	onSimplex("needle on a simplex", 4, "x3 - exp(-1e8*((x1 - 0.2)^2 + (x2 - 0.3)^2))", -1),
	onCube("needle in a disc", 2, -9, 9, "x1/1e4 - exp(-1e8*(x1^2 + (x2 - 0.9)^2))", -1, "x1^2 + x2^2 - 1"),
	onSpace("needle far out", 1, "-exp(-(x1 - 1e6)^2)", -1),
	onCube("terrace", 2, -100, 100, "-(abs(x1 - 7) < 1e-4 and abs(x2 + 2) < 1e-4)", -1),
	onCube("round terrace", 2, -100, 100, "-((x1 - 7)^2 + x2^2 < 1e-6)", -1),
	onCube("Rosenbrock, 8 variables", 8, -5, 5, "(1 - x1)^2 + 1e3*((x2 - x1^2)^2 + (x3 - x2^2)^2 + (x4 - x3^2)^2) + "+sum("(x# - x4)^2", 5, 8), 0),
	onCube("ripples, 60 variables", 60, -1, 1, sum("x#^2", 1, 60)+" - cos(9*x1)", -1),

	onSimplex("fixed charge", 3, "3*x1 + x2 + 2*x3 + 2*(x2 > 0)", 2),
	onSimplex("fixed charges, 12 shares", 12, sum("x#*#", 1, 12)+" + "+sum("(x# > 0)*30/#", 1, 12), 11),
	onCube("charges for use", 6, -9, 9, sum("(x# - #)^2 + 10*(abs(x#) > 0)", 1, 6), 44),
	onCube("a prize on a line", 2, 0, 1, "x1^2 + x2^2 - 3*(x1 + x2 == 1)", -2.5),
	onCube("a prize at a point", 1, 0, 1, "x1 + (x1 != 0.3)", 0.3),
	onCube("whole batches", 2, 0, 10, "3*ceil(x1) + 2*ceil(x2) - 3.5*min(x1, 4) + x2", -2),
	onCube("a sign", 2, 0, 5, "2*sign(x1) + (x1 - 1)^2 + (x2 - x1 - 1)^2", 1),
	onCube("a choice, in a disc", 2, 0, 9, "(x1 > 0 ? 1 : 0) - x1 - x2", -1, "x1^2 + x2^2 - 1"),
	onCube("convex, with a prize outside", 1, 0, 1, "x1 - 5*(x1 < 0) - 5*(x1 + x1^2 < 0)", 0),
	onCube("cusp at a wall", 2, 0, 1, "x1^0.01 - x1/2 + (x2 - 0.3)^2", 0),
	onSimplex("cusps on a simplex", 3, "x1^0.02 + x2^0.02 + 1.5*x3^0.02 - x1/2", 0.5),
	onCube("cusp inside", 1, -1, 1, "abs(x1 - 0.3)^0.01 + x1/9", 0.3/9),
	onCube("approached at a jump", 1, 0, 1, "x1 + (x1 <= 0.5)", 0.5),
	onCube("approached at a step", 2, 0, 3, "floor(x1) - x1 + (x2 - 1)^2", -1),

	onSpace("cubic escape", 1, "x1^2 + 0.01*x1^3", -inf),
	onSpace("faint cubic escape", 2, "x1^2 + x2^2 + 1e-30*x2^3", -inf),
	onSpace("diagonal escape", 3, "x1^2 + x2^2 + x3^2 + 1e-9*x1*x2*x3", -inf),
	onCube("escape along an equality", 2, 0, inf, "x1^2 - x2^3/1e6", -inf, "x1 - 3*x2", "3*x2 - x1"),
	onCube("slow escape", 1, 1, inf, "-log(x1)", -inf),
	onCube("slower escape", 2, 3, inf, "(x2 - 5)^2 - log(log(x1))", -inf),
	onSpace("swinging escape", 1, "x1*sin(x1)", -inf),
	onSpace("escape in a parabola", 2, "-x1", -inf, "x1^2 - x2"),
	onSpace("escape along a curve", 2, "(x2 - x1^2)^2 - x1", -inf),
	onSpace("escape past a jump", 1, "x1*(x1 < -5)", -inf),
	onCube("pole inside", 1, -1, 2, "1/(x1 - 0.3)", -inf),
	onCube("faint pole", 2, -1, 2, "x1^2 + x2^2 + 1e-3*log((x1 - 1)^2 + (x2 - 0.7)^2)", -inf),
	onCube("pole on a row", 2, 0, 1, "x1^2 + log(1 - x1 - x2)", -inf, "x1 + x2 - 1"),
	onCube("pole on a line", 2, 0, 1, "1/(x1 - 0.7*x2 - 0.1)", -inf),

	onSpace("approached, convex", 1, "exp(x1)", 0),
	onSpace("approached, convex, offset", 2, "5 + log(1 + exp(x1)) + (x2 - 1)^2", 5),
	onSpace("approached, convex, diagonal", 2, "exp(x1 + x2) + (x1 - x2)^2", 0),
	onCube("approached slowly, convex", 1, 1, inf, "x1^-0.1", 0),
	onSpace("approached, convex, cancelling", 1, "sqrt(1 + x1^2) - x1", 0),
	onSpace("approached on both sides", 1, "1/(1 + x1^2)", 0),
	onSpace("approached from a tail", 2, "exp(-x1^2 - x2^2)", 0),
	onSpace("approached by an angle", 1, "atan(x1)", -math.Pi/2),
	onSpace("approached along a curve", 2, "(x1*x2 - 1)^2 + x1^2", 0),
	onSpace("approached along a wall, convex", 2, "x2", 0, "exp(x1) - x2"),
	onSpace("approached at a step of many", 2, "round(x1)^2 + abs(x2 - x1 - 0.7) + x2^2", 0.04),
	onSpace("approached past a dip", 1, "tanh(x1) - exp(-(x1 - 5)^2)", -1),

	onSpace("waves", 1, "sin(x1)", -1),
	onSpace("two wells", 1, "x1^4 - 2*x1^2", -1),
	onSpace("a dip and a tail", 1, "x1*exp(x1)", -1/math.E),
	onSpace("cancelling terms", 2, "x1^2 - 2*x1*x2 + x2^2 + sin(x1)", -1),
	onSpace("convex, a level valley", 2, "(x1 - x2)^2 - cos(x1 - x2)", -1),
	onSpace("Rosenbrock on the plane", 2, "(1 - x1)^2 + 100*(x2 - x1^2)^2", 0),
	onSpace("convex, a floor without end", 2, "max(x1, 0)^3 + x2^2", 0),
	onSpace("convex, gentle", 2, "(x1/1e10 - 1)^2 + abs(x1 - x2)", 0),
	onSpace("convex, far", 2, "(x1 - 1e12)^2 + x2^2", 0),
	onSpace("convex, far and quartic", 1, "(x1/1e13 - 1)^4", 0),
	onSpace("convex, with a domain", 1, "x1*log(x1)", -1/math.E),
	onSimplex("convex, entropy of 40 shares", 40, sum("x#*log(x#)", 1, 40), -math.Log(40)),
	onSpace("convex, a ball of 30 variables", 30, sum("x#", 1, 30), -30, "sqrt("+sum("x#^2", 1, 30)+") - sqrt(30)"),
	onCube("convex, squares in a ball of 30 variables", 30, -9, 9, sum("(x# - 3)^2", 1, 30), 120, sum("x#^2", 1, 30)+" - 30"),
})

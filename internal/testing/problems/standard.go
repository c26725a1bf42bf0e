// Package problems holds optimisation problems with known answers, for tests and
// benchmarks.
package problems

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

// Problem is an objective on a convex region, over the variables x1, x2, ….
type Problem struct {
	Name         string
	Lower, Upper []float64
	Objective    string
	// Constraints are expressions that must not be positive.
	Constraints []string
	Least       float64
}

// Reached reports whether a value counts as the optimum.
func (p Problem) Reached(value float64) bool { return value-p.Least <= 1e-4*max(math.Abs(p.Least), 1) }

// Region returns the problem's feasible region.
func (p Problem) Region() body.Region {
	n := len(p.Lower)
	system, set := shapes.Cube(n), convex.Space(n)
	for i := range n {
		system.Variables[i].Lower, system.Variables[i].Upper = p.Lower[i], p.Upper[i]
	}
	for _, text := range p.Constraints {
		form, linear := lawtest.Must(expr.Parse(text, lawtest.Names(n))).Linear()
		if !linear {
			set = set.With(Constraint(n, text+" <= 0"))
			continue
		}
		row := polytope.Row{Lower: math.Inf(-1), Upper: -form.Constant}
		for _, term := range form.Terms {
			row.Terms = append(row.Terms, polytope.Term(term))
		}
		system.Rows = append(system.Rows, row)
	}
	return body.Region{System: system, Body: set}
}

// Function compiles an expression in x1 to xn.
func Function(n int, text string) body.Function {
	return body.Function(convex.Define(lawtest.Must(expr.Parse(text, lawtest.Names(n)))))
}

// Constraint compiles one comparison in x1 to xn.
func Constraint(n int, text string) *convex.Set {
	return lawtest.Must(convex.OfConstraint(lawtest.Must(expr.ParseConstraints(text, lawtest.Names(n)))[0], n))
}

// sum adds up a term with each number from first to last in place of #.
func sum(term string, first, last int) string {
	var terms []string
	for i := first; i <= last; i++ {
		terms = append(terms, strings.ReplaceAll(term, "#", strconv.Itoa(i)))
	}
	return "(" + strings.Join(terms, " + ") + ")"
}

func all(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

// Standard lists the usual constrained test functions whose regions are convex.
// Those named G are from the CEC 2006 suite.
var Standard = []Problem{
	{"Rosenbrock in a disc", all(2, -1.5), all(2, 1.5), "(1 - x1)^2 + 100*(x2 - x1^2)^2", []string{"x1^2 + x2^2 - 2"}, 0},
	{
		"Mishra's bird", []float64{-10, -6.5}, all(2, 0),
		"sin(x2)*exp((1 - cos(x1))^2) + cos(x1)*exp((1 - sin(x2))^2) + (x1 - x2)^2",
		[]string{"(x1 + 5)^2 + (x2 + 5)^2 - 25"}, -106.7645367,
	},
	{
		"G08", all(2, 0), all(2, 10), "-sin(2*pi*x1)^3*sin(2*pi*x2)/(x1^3*(x1 + x2))",
		[]string{"x1^2 - x2 + 1", "1 - x1 + (x2 - 4)^2"}, -0.0958250414,
	},
	{
		"G09", all(7, -10), all(7, 10),
		"(x1 - 10)^2 + 5*(x2 - 12)^2 + x3^4 + 3*(x4 - 11)^2 + 10*x5^6 + 7*x6^2 + x7^4 - 4*x6*x7 - 10*x6 - 8*x7",
		[]string{
			"2*x1^2 + 3*x2^4 + x3 + 4*x4^2 + 5*x5 - 127", "7*x1 + 3*x2 + 10*x3^2 + x4 - x5 - 282",
			"23*x1 + x2^2 + 6*x6^2 - 8*x7 - 196", "4*x1^2 + x2^2 - 3*x1*x2 + 2*x3^2 + 5*x6 - 11*x7",
		}, 680.6300574,
	},
	{
		"G07", all(10, -10), all(10, 10),
		"x1^2 + x2^2 + x1*x2 - 14*x1 - 16*x2 + (x3 - 10)^2 + 4*(x4 - 5)^2 + (x5 - 3)^2 + 2*(x6 - 1)^2 + 5*x7^2 + " +
			"7*(x8 - 11)^2 + 2*(x9 - 10)^2 + (x10 - 7)^2 + 45",
		[]string{
			"4*x1 + 5*x2 - 3*x7 + 9*x8 - 105", "10*x1 - 8*x2 - 17*x7 + 2*x8", "-8*x1 + 2*x2 + 5*x9 - 2*x10 - 12",
			"3*(x1 - 2)^2 + 4*(x2 - 3)^2 + 2*x3^2 - 7*x4 - 120", "5*x1^2 + 8*x2 + (x3 - 6)^2 - 2*x4 - 40",
			"x1^2 + 2*(x2 - 2)^2 - 2*x1*x2 + 14*x5 - 6*x6", "0.5*(x1 - 8)^2 + 2*(x2 - 4)^2 + 3*x5^2 - x6 - 30",
			"-3*x1 + 6*x2 + 12*(x9 - 8)^2 - 7*x10",
		}, 24.3062091,
	},
	{
		"G01", all(13, 0), slices.Concat(all(9, 1), all(3, 100), all(1, 1)), "5*" + sum("x# - x#^2", 1, 4) + " - " + sum("x#", 5, 13),
		[]string{
			"2*x1 + 2*x2 + x10 + x11 - 10", "2*x1 + 2*x3 + x10 + x12 - 10", "2*x2 + 2*x3 + x11 + x12 - 10",
			"x10 - 8*x1", "x11 - 8*x2", "x12 - 8*x3", "x10 - 2*x4 - x5", "x11 - 2*x6 - x7", "x12 - 2*x8 - x9",
		}, -15,
	},
	{
		"Rastrigin in a ball", all(10, -5.12), all(10, 5.12), "100 + " + sum("x#^2 - 10*cos(2*pi*x#)", 1, 10),
		[]string{sum("(x# - 1.5)^2", 1, 10) + " - 25"}, 0,
	},
}

package expr

import (
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/interval"
)

// Lifting bounds convex expressions by linear forms, in more variables and under
// linear rows. Each term gets a variable that the rows keep above it: exactly for
// abs and max, and by tangents for a term that curves. Tangents to single terms
// close in far faster than those to their sum would (Tawarmalani and Sahinidis, 2005).
//
// That keeps an optimum, but not a law: the new variables have volume.
type Lifting struct {
	// Variables counts the box's, and then the new ones.
	Variables int
	// Rows must not be positive.
	Rows []Linear

	prover *prover
	// gradient is zero between uses.
	gradient []float64
	// curved has, for each term that curves, a function that gives its tangent at a point, if that is finite.
	curved []func(x []float64) (Linear, bool)
	added  map[string]bool
}

// NewLifting returns a lifting for points of a box.
func NewLifting(box interval.Box) *Lifting {
	return &Lifting{Variables: len(box), prover: newProver(box), gradient: make([]float64, len(box)), added: map[string]bool{}}
}

// Curved returns the number of terms that are bounded only by tangents.
func (l *Lifting) Curved() int { return len(l.curved) }

// Above returns a form whose least value over the new variables is, once there
// are tangents enough, the value of e. It fails if e is not proved convex.
func (l *Lifting) Above(e *Expr) (Linear, bool) {
	if !l.prover.prove(e.root).Convex {
		return Linear{}, false
	}
	return l.above(e.root), true
}

// AboveSquares is Above with the squares that e has kept as they are.
func (l *Lifting) AboveSquares(e *Expr) (SumOfSquares, bool) {
	if sum, ok := l.split(e.root); ok {
		return sum, true
	}
	form, ok := l.Above(e)
	return SumOfSquares{Linear: form}, ok
}

// Tighten adds the tangents at x that x lies under, or all of them if x lacks the
// new variables. For a term that has none there, it adds those at a point inside.
func (l *Lifting) Tighten(x, inside []float64) {
	const rounding = 1e-14
	for k, tangentAt := range l.curved {
		row, ok := tangentAt(x)
		if ok && len(x) == l.Variables && row.At(x) <= rounding*math.Abs(row.Constant) {
			continue
		}
		if !ok {
			row, ok = tangentAt(inside)
		}
		if key := fmt.Sprint(k, row); ok && !l.added[key] {
			l.Rows, l.added[key] = append(l.Rows, row), true
		}
	}
}

// NewVariable returns the form that is one more variable.
func (l *Lifting) NewVariable() Linear {
	l.Variables++
	return Linear{Terms: []Term{{l.Variables - 1, 1}}}
}

// keepUnder adds the row low ≤ high.
func (l *Lifting) keepUnder(low, high Linear) { l.Rows = append(l.Rows, low.Plus(-1, high)) }

func (l *Lifting) above(n *node) Linear {
	sum, ok := l.split(n)
	if !ok {
		return l.aboveCurve(n)
	}
	for _, form := range sum.Squares {
		sum.add(l.aboveCurve(square(form.node())))
	}
	sum.tidy()
	return sum.Linear
}

// split lifts each term of n, if its quadratic part and each other term are convex.
func (l *Lifting) split(n *node) (SumOfSquares, bool) {
	value, weights, terms := n.summands()
	quadratic := Quadratic{Linear: Linear{Constant: value}}
	var others []int
	for i, term := range terms {
		if quadratic.add(term, weights[i]) {
			continue
		}
		if others = append(others, i); !l.prover.prove(term).scaled(weights[i]).Convex {
			return SumOfSquares{}, false
		}
	}
	sum, ok := quadratic.Convex(1)
	for k := 0; ok && k < len(others); k++ {
		weight, term := weights[others[k]], terms[others[k]]
		if term.curve == squareCurve && weight > 0 && l.prover.prove(term.args[0]).root >= 1 {
			sum.Squares = append(sum.Squares, l.above(term.args[0]).scaled(math.Sqrt(weight)))
		} else {
			sum.add(l.aboveTerm(affine(0, math.Copysign(1, weight), term)).scaled(math.Abs(weight)))
		}
	}
	sum.tidy()
	return sum, ok
}

func (l *Lifting) aboveTerm(n *node) Linear {
	if known := l.prover.prove(n); known.IsPoint() {
		return Linear{Constant: known.Lo}
	}
	choices := n.args
	switch {
	case n.curve == absCurve:
		choices = []*node{n.args[0], affine(0, -1, n.args[0])}
		if signed := slices.IndexFunc(choices, func(choice *node) bool { return l.prover.prove(choice).Lo >= 0 }); signed >= 0 {
			choices = choices[signed : signed+1]
		}
	case n.kind != maxNode:
		if forms := n.normOf(); forms != nil {
			return l.aboveNorm(n, forms)
		}
		return l.aboveCurve(n)
	}
	if slices.ContainsFunc(choices, func(choice *node) bool { return !l.prover.prove(choice).Convex }) {
		return l.aboveCurve(n)
	}
	if len(choices) == 1 {
		return l.above(choices[0])
	}
	top := l.NewVariable()
	if form, linear := choices[0].linear(); linear && n.curve == absCurve {
		top = top.Plus(1, form) // which makes a bound of one row
	}
	for _, choice := range choices {
		l.keepUnder(l.above(choice), top)
	}
	return top
}

func (l *Lifting) aboveCurve(n *node) Linear {
	top, used := l.NewVariable(), n.variables()
	if least := l.prover.prove(n).Lo; !math.IsInf(least, 0) {
		l.keepUnder(Linear{Constant: least}, top)
	}
	gradient := l.gradient
	l.curved = append(l.curved, func(x []float64) (Linear, bool) {
		tangent := Linear{Constant: n.eval(x)}
		n.addGradient(gradient, x, 1)
		for _, i := range used {
			tangent.Terms, tangent.Constant = append(tangent.Terms, Term{i, gradient[i]}), tangent.Constant-gradient[i]*x[i]
			gradient[i] = 0
		}
		// One that is all but upright would only spoil the rows' scale.
		const steepest = 1e14
		if !(math.Abs(tangent.Constant) < steepest) || slices.ContainsFunc(tangent.Terms, func(t Term) bool { return math.Abs(t.Coefficient) > steepest }) {
			return Linear{}, false
		}
		return tangent.Plus(-1, top), true
	})
	return top
}

// aboveNorm writes |a| ≤ t as Σ z ≤ t with a_i²/t ≤ z_i, whose tangents are
// 2ρ·a_i − ρ²·t ≤ z_i (Vielma, Dunning, Huchette and Lubin, 2017).
func (l *Lifting) aboveNorm(n *node, forms []Linear) Linear {
	top, total := l.NewVariable(), Linear{}
	for _, form := range forms {
		share := l.NewVariable()
		tangent := func(rho float64) Linear { return form.scaled(2*rho).Plus(-rho*rho, top).Plus(-1, share) }
		total.add(share)
		l.Rows = append(l.Rows, tangent(-1), tangent(0), tangent(1))
		l.curved = append(l.curved, func(x []float64) (Linear, bool) {
			return tangent(form.At(x) / max(n.eval(x), math.SmallestNonzeroFloat64)), true
		})
	}
	l.keepUnder(total, top)
	return top
}

// normOf returns the linear forms of which n is the norm, or nil.
func (n *node) normOf() []Linear {
	var squares Quadratic
	switch {
	case n.kind == normNode:
		for _, arg := range n.args {
			if !squares.add(square(arg), 1) {
				return nil
			}
		}
	case n.exponent() != 0.5 || !squares.add(n.args[0], 1):
		return nil
	}
	sum, convex := squares.Convex(1)
	if !convex || len(sum.Terms) > 0 || sum.Constant < 0 {
		return nil
	}
	return append(sum.Squares, Linear{Constant: math.Sqrt(sum.Constant)})
}

// Domain returns linear forms that are not positive wherever e is defined.
func (e *Expr) Domain() (rows []Linear) {
	e.root.walk(func(n *node) bool {
		if n.kind == curveNode {
			form, linear := n.args[0].linear()
			if lo := n.curve.domain.Lo; linear && !math.IsInf(lo, 0) {
				rows = append(rows, Linear{Constant: lo}.Plus(-1, form))
			}
			if hi := n.curve.domain.Hi; linear && !math.IsInf(hi, 0) {
				rows = append(rows, form.Plus(-1, Linear{Constant: hi}))
			}
		}
		return n.kind < choiceNode
	})
	return rows
}

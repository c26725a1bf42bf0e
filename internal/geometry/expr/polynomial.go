package expr

import (
	"cmp"
	"slices"
)

// Term is a coefficient times a variable. It converts to a polytope.Term.
type Term struct {
	Variable    int
	Coefficient float64
}

// Linear is Constant + Σ terms. The terms are in order of variable, with no
// repeat and no zero.
type Linear struct {
	Terms    []Term
	Constant float64
}

// Quadratic is Linear + Σ Weight · Left · Right, with the factors as they were typed.
type Quadratic struct {
	Linear
	Products []Product
}

// Product is a weighted product of two linear forms.
type Product struct {
	Weight      float64
	Left, Right Linear
}

// SumOfSquares is Linear + Σ Squares², a convex quadratic.
type SumOfSquares struct {
	Linear
	Squares []Linear
}

// Linear returns the expression's coefficients if it is linear.
func (e *Expr) Linear() (Linear, bool) { return e.root.linear() }

// Quadratic returns the expression's parts if its degree is at most two.
func (e *Expr) Quadratic() (Quadratic, bool) {
	var q Quadratic
	if !q.add(e.root, 1) {
		return Quadratic{}, false
	}
	q.tidy()
	return q, true
}

func (n *node) linear() (Linear, bool) {
	value, weights, args := n.summands()
	form := Linear{Constant: value}
	for i, arg := range args {
		if arg.kind != variableNode {
			return Linear{}, false
		}
		form.Terms = append(form.Terms, Term{arg.variable, weights[i]})
	}
	form.tidy()
	return form, true
}

// add adds weight·n to q if n is quadratic, and otherwise leaves q as it is.
func (q *Quadratic) add(n *node, weight float64) bool {
	before := *q
	switch n.kind {
	case variableNode:
		q.Terms = append(q.Terms, Term{n.variable, weight})
	case constantNode, sumNode:
		q.Constant += weight * n.value
		for i, arg := range n.args {
			if !q.add(arg, weight*n.weights[i]) {
				*q = before
				return false
			}
		}
	case curveNode, productNode:
		if n.kind == curveNode && n.curve != squareCurve {
			return false
		}
		left, leftLinear := n.args[0].linear()
		right, rightLinear := n.args[len(n.args)-1].linear()
		if !leftLinear || !rightLinear {
			return false
		}
		q.Products = append(q.Products, Product{weight, left, right})
	default:
		return false
	}
	return true
}

func (l *Linear) tidy() {
	slices.SortStableFunc(l.Terms, func(a, b Term) int { return cmp.Compare(a.Variable, b.Variable) })
	var merged []Term
	for _, term := range l.Terms {
		if last := len(merged) - 1; last >= 0 && merged[last].Variable == term.Variable {
			merged[last].Coefficient += term.Coefficient
		} else {
			merged = append(merged, term)
		}
	}
	l.Terms = slices.DeleteFunc(merged, func(t Term) bool { return t.Coefficient == 0 })
}

func (l Linear) scaled(factor float64) Linear {
	result := Linear{slices.Clone(l.Terms), factor * l.Constant}
	for i := range result.Terms {
		result.Terms[i].Coefficient *= factor
	}
	return result
}

func (l *Linear) add(other Linear) {
	l.Terms = append(l.Terms, other.Terms...)
	l.Constant += other.Constant
}

// Plus returns l + factor·other.
func (l Linear) Plus(factor float64, other Linear) Linear {
	total := other.scaled(factor)
	total.add(l)
	total.tidy()
	return total
}

func (l Linear) isFinite() bool {
	zero := l.Constant - l.Constant
	for _, term := range l.Terms {
		zero += term.Coefficient - term.Coefficient
	}
	return zero == 0
}

// At returns the value at x.
func (l Linear) At(x []float64) float64 {
	total := l.Constant
	for _, term := range l.Terms {
		total += term.Coefficient * x[term.Variable]
	}
	return total
}

// Expr returns the form as an expression with the given text.
func (l Linear) Expr(text string) *Expr { return newExpr(text, l.node()) }

func (l Linear) node() *node {
	weights, args := make([]float64, len(l.Terms)), make([]*node, len(l.Terms))
	for i, term := range l.Terms {
		weights[i], args[i] = term.Coefficient, variable(term.Variable)
	}
	return weightedSum(l.Constant, weights, args)
}

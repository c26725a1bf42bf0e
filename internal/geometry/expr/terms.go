package expr

import (
	"math"
	"slices"
)

// Terms returns the expressions that this one adds to a constant.
func (e *Expr) Terms() (terms []*Expr) {
	_, weights, args := e.root.summands()
	for i, arg := range args {
		terms = append(terms, newExpr(e.text, affine(0, weights[i], arg)))
	}
	return terms
}

// Without returns the expression less the terms that drop picks.
func (e *Expr) Without(drop func(term *Expr) bool) *Expr {
	value, _, _ := e.root.summands()
	kept := []*node{constant(value)}
	for _, term := range slices.DeleteFunc(e.Terms(), drop) {
		kept = append(kept, term.root)
	}
	return newExpr(e.text, sum(kept, make([]bool, len(kept))))
}

// HasJumps reports whether the expression has a condition or a step.
func (e *Expr) HasJumps() (found bool) {
	e.root.each(func(n *node) {
		found = found || n.isCondition() || n.kind == choiceNode || n.kind == curveNode && n.curve.slope(0.25) == 0
	})
	return found
}

// Polyhedron reports whether the expression is height where some linear forms are all
// negative, and is otherwise zero.
func (e *Expr) Polyhedron() (height float64, forms []Linear, ok bool) {
	offset, height, inner := e.root.single()
	if inner == nil || offset != 0 {
		return 0, nil, false
	}
	forms, ok = inner.halfspaces()
	return height, forms, ok
}

func (n *node) halfspaces() (forms []Linear, ok bool) {
	if n.kind == comparisonNode && n.relation[0] == '<' {
		form, ok := sum(n.args, []bool{false, true}).linear()
		return []Linear{form}, ok && len(form.Terms) > 0
	}
	if n.kind != allNode && n.kind != productNode {
		return nil, false
	}
	for _, arg := range n.args {
		own, ok := arg.halfspaces()
		if !ok {
			return nil, false
		}
		forms = slices.Concat(forms, own)
	}
	return forms, true
}

// Degree returns the degree of a polynomial, and +Inf for any other expression.
func (e *Expr) Degree() float64 { return e.root.degree(anyVariable) }

// BentSquares returns the variables in which the expression is a quadratic, whose
// coefficients depend on the others as those of no plain quadratic do.
func (e *Expr) BentSquares() (variables []int) {
	_, _, terms := e.root.summands()
	bent := slices.DeleteFunc(slices.Clone(terms), func(term *node) bool { return term.degree(anyVariable) <= 2 })
	for _, i := range weightedSum(0, slices.Repeat([]float64{1}, len(bent)), bent).variables() {
		if e.root.degree(i) == 2 {
			variables = append(variables, i)
		}
	}
	return variables
}

const anyVariable = -1

// degree is that in one variable, or in all together.
func (n *node) degree(variable int) (degree float64) {
	if n.kind == variableNode {
		return indicator(variable == anyVariable || variable == n.variable)
	}
	for _, arg := range n.args {
		if own := arg.degree(variable); n.kind == productNode {
			degree += own
		} else {
			degree = max(degree, own)
		}
	}
	switch p := n.exponent(); {
	case degree == 0 || n.kind == sumNode || n.kind == productNode:
		return degree
	case p > 0 && p == math.Trunc(p):
		return p * degree
	default:
		return math.Inf(1)
	}
}

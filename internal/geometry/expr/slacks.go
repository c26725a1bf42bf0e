package expr

import (
	"math"
	"slices"
)

// Ratio returns the factor by which another form becomes this one, to within
// round-off, or 0 if there is none.
func (l Linear) Ratio(other Linear) float64 {
	if len(l.Terms) == 0 || len(l.Terms) != len(other.Terms) {
		return 0
	}
	ratio := l.Terms[0].Coefficient / other.Terms[0].Coefficient
	agree := func(a, b float64) bool { return math.Abs(a-ratio*b) <= 0x1p-51*math.Abs(a) }
	if !agree(l.Constant, other.Constant) || !slices.EqualFunc(l.Terms, other.Terms, func(a, b Term) bool {
		return a.Variable == b.Variable && agree(a.Coefficient, b.Coefficient)
	}) {
		return 0
	}
	return ratio
}

// WithSlacks returns the expression with x[first+i] standing for forms[i]. So 1 − x can be
// given a value of 1e-200, which no x would leave.
func (e *Expr) WithSlacks(forms []Linear, first int) *Expr {
	byVariable := map[int][]int{}
	for i, form := range forms {
		byVariable[form.Terms[0].Variable] = append(byVariable[form.Terms[0].Variable], i)
	}
	var replaced func(n *node) *node
	replaced = func(n *node) *node {
		if n.curve == log1pCurve {
			if whole := affine(1, 1, n.args[0]); whole.degree(anyVariable) == 1 && replaced(whole) != whole {
				return apply(logCurve, replaced(whole))
			}
		}
		own, isLinear := n.linear()
		if !isLinear || len(own.Terms) == 0 {
			return n.mapped(replaced)
		}
		for _, i := range byVariable[own.Terms[0].Variable] {
			if ratio := own.Ratio(forms[i]); ratio != 0 {
				return affine(0, ratio, variable(first+i))
			}
		}
		return n
	}
	return newExpr(e.text, replaced(e.root))
}

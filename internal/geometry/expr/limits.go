package expr

// SumOfSizes is Linear + Σ |Sizes|.
type SumOfSizes struct {
	Linear
	Sizes []Linear
}

// Sizes returns the parts of an expression that adds abs, and max of two, of linear forms.
func (e *Expr) Sizes() (sum SumOfSizes, ok bool) {
	value, weights, terms := e.root.summands()
	sum.Constant = value
	for i, term := range terms {
		if term.kind == variableNode {
			sum.Terms = append(sum.Terms, Term{term.variable, weights[i]})
			continue
		}
		if term.curve != absCurve && term.kind != maxNode || term.switching() == nil || weights[i] < 0 {
			return sum, false
		}
		size, linear := term.switching().linear()
		if term.kind == maxNode {
			// max(a, b) is b + (a − b)/2 + |a − b|/2.
			second, isLinear := term.args[1].linear()
			size, linear = size.scaled(0.5), linear && isLinear
			sum.add(second.Plus(1, size).scaled(weights[i]))
		}
		if sum.Sizes = append(sum.Sizes, size.scaled(weights[i])); !linear {
			return sum, false
		}
	}
	sum.tidy()
	return sum, true
}

// Quadric returns a convex quadratic that is positive just where e is, if e is one or limits a norm.
func (e *Expr) Quadric() (SumOfSquares, bool) {
	if quadratic, ok := e.Quadratic(); ok {
		return quadratic.Convex(1)
	}
	offset, weight, inner := e.root.single()
	if inner == nil || weight <= 0 || offset >= 0 || inner.normOf() == nil {
		return SumOfSquares{}, false
	}
	return SumOfSquares{Linear{Constant: -offset * offset / (weight * weight)}, inner.normOf()}, true
}

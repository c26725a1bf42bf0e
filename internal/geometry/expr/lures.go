package expr

import (
	"math"
	"slices"
)

// Lure leads to a place where one part of an expression takes over: the top of one
// bump in a sum, a pole, or the far side of a condition. The whole expression may
// give no hint of that place from afar, but the lure rises towards it.
type Lure struct {
	Value func(x []float64) float64
	// IsMargin says that any point with a positive value will do. Otherwise the
	// place is where the value is greatest.
	IsMargin bool
}

type margin = func(x []float64) float64

// mostMargins bounds the ways to meet one condition that are told apart.
const mostMargins = 256

// Lures returns those of every part of the expression, the likeliest to matter first.
func (e *Expr) Lures() []Lure {
	var conditions, tops, kinks []Lure
	e.root.each(func(n *node) {
		for _, top := range n.tops() {
			tops = append(tops, Lure{Value: top})
		}
		for _, m := range n.switches() {
			if n.isCondition() || n.kind == productNode {
				conditions = append(conditions, Lure{m, true})
			} else {
				kinks = append(kinks, Lure{m, true})
			}
		}
	})
	return slices.Concat(conditions, tops, kinks)
}

// IsConfined reports whether the expression is zero unless some condition is met.
func (e *Expr) IsConfined() bool { return e.root.margins(true) != nil }

// Beyond returns the expression less a limit, if it stays at that unless some condition is met. Otherwise it returns nil.
func (e *Expr) Beyond(limit float64) *Expr {
	root := affine(-limit, 1, e.root)
	if offset, weight, inner := root.single(); inner != nil && inner.kind == choiceNode {
		root = conditional([]*node{inner.args[0], affine(offset, weight, inner.args[1]), affine(offset, weight, inner.args[2])})
	}
	if beyond := newExpr(e.text, root); beyond.IsConfined() {
		return beyond
	}
	return nil
}

// Confining returns the product of a factor, which may be nil, and the confined expressions
// whose logarithms a log-density adds up. It returns nil if there are none of those.
func (e *Expr) Confining(factor *Expr) *Expr {
	var factors []*node
	_, weights, terms := e.root.summands()
	for i, term := range terms {
		if term.curve == logCurve && weights[i] > 0 && term.args[0].margins(true) != nil {
			factors = append(factors, term.args[0])
		}
	}
	if factors == nil {
		return nil
	} else if factor != nil {
		factors = append(factors, factor.root)
	}
	return newExpr(e.text, multiply(factors))
}

// HasCount reports whether the expression counts conditions.
func (e *Expr) HasCount() (found bool) {
	e.root.each(func(n *node) { found = found || n.isCount() })
	return found
}

// Shortfall returns a function that is positive where a confined expression is zero, and
// falls towards where it is not. Each comparison counts in units of its spread on the points.
func (e *Expr) Shortfall(points [][]float64) func(x []float64) float64 {
	margins := e.root.standardised(points).margins(true)
	return func(x []float64) float64 {
		most := best(margins, x)
		// At a margin of 0, a strict comparison of whole numbers is still one step short.
		return indicator(most == 0)/2 - most
	}
}

func (n *node) standardised(points [][]float64) *node {
	if n.kind == comparisonNode && n.relation[0] == '<' && !n.switching().isCount() {
		gap, values := n.switching(), make([]float64, len(points))
		for i, x := range points {
			values[i] = gap.eval(x)
		}
		slices.Sort(values)
		if spread := values[len(values)*3/4] - values[len(values)/4]; inRange(spread) {
			return n.withArgs([]*node{affine(0, math.Ldexp(1, -math.Ilogb(spread)), gap), constant(0)})
		}
		return n
	}
	return n.mapped(func(arg *node) *node { return arg.standardised(points) })
}

// mapped returns n with each argument changed, or n itself if none is.
func (n *node) mapped(change func(arg *node) *node) *node {
	args := make([]*node, len(n.args))
	for i, arg := range n.args {
		args[i] = change(arg)
	}
	if slices.Equal(args, n.args) {
		return n
	}
	return n.withArgs(args)
}

// Creases returns the linear forms at whose zeros the expression may have a pole.
func (e *Expr) Creases() (forms []Linear) {
	var collect func(n *node)
	collect = func(n *node) {
		if form, ok := n.linear(); ok && len(form.Terms) > 0 {
			forms = append(forms, form)
		} else if offset, _, inner := n.single(); inner != nil && inner != n && offset == 0 {
			collect(inner)
		} else if n.kind == productNode || n.curve == absCurve || n.exponent() > 0 {
			for _, arg := range n.args {
				collect(arg)
			}
		}
	}
	e.root.each(func(n *node) {
		if n.hasPole() {
			collect(n.args[0])
		}
	})
	return forms
}

func (n *node) each(visit func(*node)) {
	n.walk(func(part *node) bool {
		visit(part)
		return true
	})
}

func (n *node) hasPole() bool {
	return n.kind == curveNode && (n.curve.isLogarithm || n.curve == log1pCurve || n.exponent() < 0)
}

func (n *node) isCondition() bool {
	return n.kind == comparisonNode || n.kind == allNode || n.kind == anyNode
}

// tops returns functions at whose greatest values n may peak.
func (n *node) tops() (tops []func([]float64) float64) {
	for _, arg := range n.args {
		switch {
		case arg.degree(anyVariable) <= 1:
		case n.hasPole():
			tops = append(tops, func(x []float64) float64 { return -math.Abs(arg.eval(x)) })
		case n.kind == logSumExpNode || n.kind == maxNode || n.curve == expCurve || n.curve == softplusCurve:
			tops = append(tops, arg.eval)
		}
	}
	return tops
}

// switches returns the margins by which n is in each of its regimes.
func (n *node) switches() (margins []margin) {
	_, isSigmoid := sigmoids[n.curve]
	switch {
	case n.isCondition():
		return slices.Concat(n.margins(true), n.margins(false))
	case n.kind == productNode:
		return n.margins(true)
	case len(n.args) > 1 && (n.kind == maxNode || n.kind == logSumExpNode):
		for i, arg := range n.args[:min(len(n.args), mostMargins)] {
			margins = append(margins, difference(arg, greatest(slices.Delete(slices.Clone(n.args), i, i+1))))
		}
	case isSigmoid || n.curve == softplusCurve || n.curve == absCurve:
		return []margin{difference(n.args[0], constant(0)), difference(constant(0), n.args[0])}
	}
	return margins
}

func difference(a, b *node) margin {
	return func(x []float64) float64 { return a.eval(x) - b.eval(x) }
}

// margins returns one margin for each way in which n can be other than zero or, if
// holds is false, can be zero. It returns none if it knows no way.
func (n *node) margins(holds bool) []margin {
	switch offset, _, inner := n.single(); {
	case n.kind == comparisonNode && n.switching().isCount():
		return n.countMargins(holds)
	case n.kind == comparisonNode && n.relation[0] == '<' && holds:
		return exceeding(n.args[1], n.args[0])
	case n.kind == comparisonNode && n.relation[0] == '<':
		return exceeding(n.args[0], n.args[1])
	case n.kind == comparisonNode && n.args[1].isZero():
		return n.args[0].margins(holds == (n.relation == "!="))
	case n.kind == choiceNode && holds && n.args[2].isZero():
		return joinedMargins(n.args[:2], true, true)
	case n.kind == choiceNode && holds && n.args[1].isZero():
		return n.args[0].margins(false)
	case n.kind == allNode || n.kind == productNode || n.kind == anyNode:
		return joinedMargins(n.args, holds, holds != (n.kind == anyNode))
	case n.kind == maxNode && holds && slices.ContainsFunc(n.args, (*node).isConstant):
		return exceeding(n, n.args[slices.IndexFunc(n.args, (*node).isConstant)])
	case n.exponent() > 0:
		return n.args[0].margins(holds)
	case inner != nil && inner != n && offset == 0:
		return inner.margins(holds)
	}
	return nil
}

// exceeding returns the margins of a > b, one for each branch that may decide it.
func exceeding(a, b *node) (margins []margin) {
	gap := sum([]*node{a, b}, []bool{false, true})
	if gap.isCount() {
		return []margin{gap.reaching(false)}
	}
	offset, weight, inner := gap.single()
	var branches []*node
	switch {
	case inner == nil || weight < 0:
	case inner.kind == maxNode:
		branches = slices.DeleteFunc(slices.Clone(inner.args), (*node).isConstant)
	case inner.curve == absCurve:
		branches = []*node{inner.args[0], affine(0, -1, inner.args[0])}
	}
	if branches == nil {
		return []margin{difference(a, b)}
	}
	for _, branch := range branches {
		margins = append(margins, exceeding(affine(offset, weight, branch), constant(0))...)
	}
	return margins
}

func best(margins []margin, x []float64) float64 {
	most := math.Inf(-1)
	for _, m := range margins {
		most = max(most, m(x))
	}
	return most
}

// joinedMargins returns the margins of all of some conditions, or of any.
func joinedMargins(conditions []*node, holds, all bool) (margins []margin) {
	for _, condition := range conditions {
		own := condition.margins(holds)
		if !all || margins == nil || own == nil {
			margins = append(margins, own...)
			continue
		}
		pairs := make([]margin, min(len(margins)*len(own), mostMargins))
		for i := range pairs {
			pairs[i] = both(margins[i%len(margins)], own[i/len(margins)])
		}
		margins = pairs
	}
	return margins
}

// both adds up the shortfalls, so that progress on either counts.
func both(first, second margin) margin {
	return func(x []float64) float64 {
		a, b := first(x), second(x)
		if a < 0 && b < 0 {
			return a + b
		}
		return min(a, b)
	}
}

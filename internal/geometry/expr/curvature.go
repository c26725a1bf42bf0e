package expr

import (
	"math"

	"github.com/carom-mc/carom/internal/geometry/interval"
)

// Curvature is what has been proved of a function on a box. Each claim is about
// the points at which the function is defined, and includes that they are a convex
// set. A claim that is false has only not been proved.
type Curvature struct {
	Convex, Concave bool
	// Quasiconvex says that every set {f ≤ c} is convex, and Quasiconcave every {f ≥ c}.
	Quasiconvex, Quasiconcave bool
}

// Affine reports whether the function is both convex and concave.
func (c Curvature) Affine() bool { return c.Convex && c.Concave }

// Negated returns the curvature of −f.
func (c Curvature) Negated() Curvature {
	return Curvature{c.Concave, c.Convex, c.Quasiconcave, c.Quasiconvex}
}

func (c Curvature) and(d Curvature) Curvature {
	return Curvature{c.Convex && d.Convex, c.Concave && d.Concave, c.Quasiconvex && d.Quasiconvex, c.Quasiconcave && d.Quasiconcave}
}

var straight = Curvature{true, true, true, true}

// Curvature proves what it can of the expression on a box.
//
// It applies the rules of composition of disciplined convex programming (Grant,
// Boyd and Ye, 2006), with signs and monotonicity from intervals, to each part and
// to its powers and logarithm. Where they fail on a sum, it bounds the second
// derivative of each term that depends on one linear form, and tests the
// eigenvalues of the quadratic that those bounds make.
func (e *Expr) Curvature(box interval.Box) Curvature { return newProver(box).prove(e.root).Curvature }

// facts is what is known of a part f of an expression.
type facts struct {
	span
	Curvature
	// The rest are claims about an f that is never negative.

	// root is a p for which f^(1/p) is convex: +Inf if log f is, and 0 if none is known.
	root float64
	// degree is a d for which f^(1/d) is concave, or +Inf if none is known.
	degree     float64
	logConcave bool
}

func unknown(values span) facts { return facts{span: values, degree: math.Inf(1)} }

// closed adds the facts that follow from those in f.
func (f facts) closed() facts {
	if f.IsPoint() {
		f.Curvature, f.root, f.degree = straight, math.Inf(1), 0
	}
	if f.Lo < 0 {
		f.root, f.degree, f.logConcave = 0, math.Inf(1), false
	} else {
		f.root = max(f.root, indicator(f.Convex))
		f.degree = min(f.degree, 1/indicator(f.Concave))
		f.logConcave = f.logConcave || !math.IsInf(f.degree, 1)
	}
	// Exponents that were typed to add up to 1 may miss it by rounding.
	const rounding = 1e-15
	f.Convex, f.Concave = f.Convex || f.root >= 1-rounding, f.Concave || f.degree <= 1+rounding
	f.Quasiconvex, f.Quasiconcave = f.Quasiconvex || f.Convex || f.root > 0, f.Quasiconcave || f.Concave || f.logConcave
	return f
}

// scaled returns the facts of factor·f.
func (f facts) scaled(factor float64) facts {
	if factor > 0 {
		f.span = f.Scale(factor)
		return f
	}
	negated := unknown(f.Scale(factor))
	negated.Curvature = f.Negated()
	return negated.closed()
}

// prover is one call of Curvature.
type prover struct {
	box   interval.Box
	known map[*node]facts
	lines map[*node]line
	// axis is zero but for the variable that a second derivative is taken by.
	axis interval.Box
	// effort is the number of nodes that second derivatives may yet visit.
	effort int
}

func newProver(box interval.Box) *prover {
	return &prover{box: box, known: map[*node]facts{}, lines: map[*node]line{}, axis: make(interval.Box, len(box)), effort: 4_000_000}
}

func (p *prover) prove(n *node) facts {
	if len(n.args) == 0 {
		f := unknown(n.bounds(p.box))
		f.Curvature = straight
		return f.closed()
	}
	f, done := p.known[n]
	if done {
		return f
	}
	args := make([]facts, len(n.args))
	for i, arg := range n.args {
		args[i] = p.prove(arg)
	}
	f = p.compose(n, unknown(n.join(func(i int) span { return args[i].span })), args).closed()
	if !f.Convex && !f.Concave {
		f = p.byDerivatives(n, f).closed()
	}
	p.known[n] = f
	return f
}

// compose applies the rule for n to the facts of its arguments. It is given the range of n in f.
func (p *prover) compose(n *node, f facts, args []facts) facts {
	switch n.kind {
	case sumNode:
		return sumFacts(f, n.value, n.weights, args)
	case productNode:
		return p.productFacts(f, n)
	case curveNode:
		return curveFacts(n.curve, args[0])
	case powerNode:
		if base, exponent := args[0], args[1]; exponent.IsPoint() && exponent.Lo != 0 {
			return curveFacts(powerCurve(exponent.Lo), base)
		} else if base.IsPoint() && base.Lo > 0 {
			return curveFacts(expCurve, exponent.scaled(math.Log(base.Lo)))
		}
	case maxNode, logSumExpNode:
		f.Convex, f.Quasiconvex, f.root = true, n.kind == maxNode, indicator(n.kind == maxNode)*math.MaxFloat64
		for _, arg := range args {
			f.Convex, f.Quasiconvex, f.root = f.Convex && arg.Convex, f.Quasiconvex && arg.Quasiconvex, min(f.root, arg.root)
		}
	case normNode:
		f.Convex = true
		for _, arg := range args {
			f.Convex = f.Convex && curveFacts(absCurve, arg).Convex
		}
	case choiceNode:
		return choiceFacts(f, args[0], args[1], args[2])
	case comparisonNode:
		left, right := args[0], args[1]
		f.logConcave = n.relation[0] == '<' &&
			(left.Convex && right.Concave || left.Quasiconvex && right.IsPoint() || left.IsPoint() && right.Quasiconcave)
	case allNode:
		f.logConcave = true
		for _, arg := range args {
			f.logConcave = f.logConcave && arg.logConcave && !arg.Gaps
		}
	}
	return f
}

func sumFacts(f facts, offset float64, weights []float64, args []facts) facts {
	f.Curvature, f.root, f.degree = straight, math.Inf(1), 0
	varying := 0
	for i, arg := range args {
		if arg.IsPoint() {
			offset += weights[i] * arg.Lo
			continue
		}
		term := arg.scaled(weights[i])
		f.Curvature, f.root, f.degree, f.logConcave = f.and(term.Curvature), min(f.root, term.root), max(f.degree, term.degree), term.logConcave
		varying++
	}
	if varying > 1 {
		f.Quasiconvex, f.Quasiconcave = false, false
	}
	f.logConcave = f.logConcave && varying == 1 && offset <= 0
	if varying == 1 && offset == 0 {
		return f
	}
	// By Minkowski's inequality, (Σ uᵖ)^(1/p) is convex for p ≥ 1 and concave for p ≤ 1.
	if f.root < 1 || offset < 0 {
		f.root = 0
	}
	if f.degree > 1 || offset < 0 {
		f.degree = math.Inf(1)
	}
	return f
}

func curveFacts(c *curve, arg facts) facts {
	f, inside := unknown(c.image(arg.span)), arg.Meet(c.domain)
	if inside.IsEmpty() {
		return f
	}
	slopes, bends := c.slopes(inside), c.bends(inside)
	// The argument must be in the domain on a convex set.
	if arg.Lo < inside.Lo && !arg.Quasiconcave || arg.Hi > inside.Hi && !arg.Quasiconvex {
		return f
	}
	switch {
	case slopes.Lo >= 0:
		f.Curvature = arg.Curvature
	case slopes.Hi <= 0:
		f.Curvature = arg.Negated()
	case arg.Affine():
		f.Convex, f.Concave = true, true
	}
	f.Convex, f.Concave = f.Convex && bends.Lo >= 0, f.Concave && bends.Hi <= 0

	logConvex := math.IsInf(arg.root, 1)
	switch p := c.exponent; {
	case c.isLogarithm:
		f.Convex, f.Concave = logConvex, f.Concave || arg.logConcave
	case c == expCurve:
		f.root, f.logConcave = either(arg.Convex, notNegative, nothing).Hi, arg.Concave
	case c == coshCurve && f.Convex:
		f.root = math.Inf(1)
	case c == absCurve && arg.Lo >= 0:
		return arg
	case c == normalCurve || c == logisticCurve || c == softplusCurve:
		f.logConcave = arg.Concave
	case p > 0:
		if math.Mod(p, 2) == 0 && arg.Lo < 0 {
			arg = curveFacts(absCurve, arg)
		}
		f.root, f.degree, f.logConcave = p*arg.root, p*arg.degree, arg.logConcave
	case p < 0:
		f.root, f.logConcave = either(arg.logConcave, notNegative, nothing).Hi, logConvex
	}
	return f.closed()
}

// choiceFacts knows a choice that is made already, and one that cuts a function off outside a convex set.
func choiceFacts(f, test, then, otherwise facts) facts {
	switch made := truth(test.span); {
	case made.Lo == 1:
		return then
	case made.Hi == 0:
		return otherwise
	case test.logConcave && !test.Gaps && otherwise.IsPoint() && !then.Gaps:
		f.Convex = then.Convex && math.IsInf(otherwise.Lo, 1)
		f.Concave = then.Concave && math.IsInf(otherwise.Lo, -1)
		f.logConcave = then.logConcave && otherwise.Lo == 0
	}
	return f
}

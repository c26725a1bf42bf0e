package expr

import "math"

// inRange reports whether a value is far from both overflow and underflow.
func inRange(a float64) bool { return 1e-280 < math.Abs(a) && math.Abs(a) < 1e280 }

// Magnitude returns the logarithm of the size of the value at x, and its sign. It
// holds where a product, a power or an exponential leaves the range of a float64.
func (e *Expr) Magnitude(x []float64) (logSize, sign float64) { return e.root.magnitude(x) }

func (n *node) magnitude(x []float64) (logSize, signum float64) {
	value := n.eval(x)
	switch p := n.exponent(); {
	case inRange(value):
	case n.kind == productNode:
		a, aSign := n.args[0].magnitude(x)
		b, bSign := n.args[1].magnitude(x)
		return a + b, aSign * bSign
	case n.curve == expCurve:
		return n.args[0].eval(x), 1
	case n.curve == coshCurve:
		return math.Abs(n.args[0].eval(x)) - math.Ln2, 1
	case n.curve == absCurve:
		a, aSign := n.args[0].magnitude(x)
		return a, math.Abs(aSign)
	case p != 0:
		a, aSign := n.args[0].magnitude(x)
		return p * a, math.Pow(aSign, p)
	case n.kind == sumNode:
		return n.sumMagnitude(x)
	}
	return math.Log(math.Abs(value)), sign(value)
}

func (n *node) sumMagnitude(x []float64) (logSize, signum float64) {
	top, total := math.Log(math.Abs(n.value)), sign(n.value)
	for i, arg := range n.args {
		a, aSign := arg.magnitude(x)
		if a, aSign = a+math.Log(math.Abs(n.weights[i])), aSign*sign(n.weights[i]); a > top {
			top, total = a, aSign+total*math.Exp(top-a)
		} else if !math.IsInf(a, -1) {
			total += aSign * math.Exp(a-top)
		}
	}
	return top + math.Log(math.Abs(total)), sign(total)
}

// EvalLogDensity is Eval for a sum of logarithms that is searched far and wide. It
// takes each logarithm of a [Expr.Magnitude], and gives NaN where the terms cancel
// so far that round-off is all that is left.
func (e *Expr) EvalLogDensity(x []float64) float64 {
	if e.root.kind != sumNode {
		return e.root.evalTerm(x)
	}
	total, size := e.root.value, 0.0
	for i, arg := range e.root.args {
		term := e.root.weights[i] * arg.evalTerm(x)
		total, size = total+term, size+math.Abs(term)
	}
	if noise := size * 0x1p-52; noise > 0.01 && noise > 1e-6*math.Abs(total) {
		return math.NaN()
	}
	return total
}

func (n *node) evalTerm(x []float64) float64 {
	if n.curve != logCurve {
		return n.eval(x)
	}
	if logSize, sign := n.args[0].magnitude(x); sign >= 0 {
		return logSize
	}
	return math.NaN()
}

// Overflows reports whether an exponential in the expression is too large for a float64 at x.
func (e *Expr) Overflows(x []float64) (found bool) {
	e.root.each(func(n *node) { found = found || n.curve == expCurve && math.IsInf(n.eval(x), 1) })
	return found
}

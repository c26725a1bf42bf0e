package expr

import (
	"cmp"
	"math"
	"slices"
)

type kind int

const (
	constantNode  kind = iota // value
	variableNode              // x[variable]
	sumNode                   // value + Σ weights[i] args[i]
	productNode               // args[0] · args[1]
	curveNode                 // curve(args[0])
	powerNode                 // args[0] ^ args[1]
	angleNode                 // atan2(args[0], args[1])
	maxNode                   // the greatest of args
	normNode                  // √Σ args²
	logSumExpNode             // log Σ exp(args)

	// The rest have a value even where an argument has none.

	choiceNode     // args[0] ? args[1] : args[2]
	comparisonNode // args[0] relation args[1]
	allNode        // whether no arg is 0
	anyNode        // whether some arg is not 0
)

// node is a compiled part of an expression. Its kind and parts are kept for
// bounds, proofs and the recognition of polynomials.
type node struct {
	kind     kind
	value    float64
	variable int
	curve    *curve
	relation string
	args     []*node
	weights  []float64

	eval func(x []float64) float64
	// addGradient adds scale times the gradient at x to dst.
	addGradient func(dst, x []float64, scale float64)
}

func (n *node) isConstant() bool { return n.kind == constantNode }

func (n *node) isZero() bool { return n.isConstant() && n.value == 0 }

// exponent returns p if n is args[0]^p for a constant p, and otherwise 0.
func (n *node) exponent() float64 {
	if n.kind != curveNode {
		return 0
	}
	return n.curve.exponent
}

// equals reports whether two nodes were typed alike.
func (n *node) equals(m *node) bool {
	return n == m || n.kind == m.kind && n.value == m.value && n.variable == m.variable && n.relation == m.relation &&
		(n.curve == m.curve || n.exponent() != 0 && n.exponent() == m.exponent()) &&
		slices.Equal(n.weights, m.weights) && slices.EqualFunc(n.args, m.args, (*node).equals)
}

func flat(_, _ []float64, _ float64) {}

func constant(value float64) *node {
	return &node{kind: constantNode, value: value, eval: func([]float64) float64 { return value }, addGradient: flat}
}

func variable(i int) *node {
	return &node{
		kind: variableNode, variable: i,
		eval:        func(x []float64) float64 { return x[i] },
		addGradient: func(dst, _ []float64, scale float64) { dst[i] += scale },
	}
}

// folded replaces a node of constants by its value.
func folded(n *node) *node {
	if slices.ContainsFunc(n.args, func(arg *node) bool { return arg.kind != constantNode }) {
		return n
	}
	return constant(n.eval(nil))
}

// summands returns n as a constant and a weighted sum.
func (n *node) summands() (value float64, weights []float64, args []*node) {
	if n.kind == constantNode || n.kind == sumNode {
		return n.value, n.weights, n.args
	}
	return 0, []float64{1}, []*node{n}
}

// single returns n as offset + weight·inner, or a nil inner if it has more terms than one, or none.
func (n *node) single() (offset, weight float64, inner *node) {
	if value, weights, args := n.summands(); len(args) == 1 {
		return value, weights[0], args[0]
	}
	return 0, 0, nil
}

// affine returns offset + factor·n.
func affine(offset, factor float64, n *node) *node {
	value, weights, args := n.summands()
	scaled := make([]float64, len(weights))
	for i, w := range weights {
		scaled[i] = factor * w
	}
	return weightedSum(offset+factor*value, scaled, args)
}

func sum(operands []*node, negated []bool) *node {
	var (
		total   float64
		weights []float64
		args    []*node
	)
	for i, operand := range operands {
		sign := 1.0
		if negated[i] {
			sign = -1
		}
		value, innerWeights, innerArgs := operand.summands()
		total += sign * value
		args = append(args, innerArgs...)
		for _, w := range innerWeights {
			weights = append(weights, sign*w)
		}
	}
	return weightedSum(total, weights, args)
}

func weightedSum(value float64, weights []float64, args []*node) *node {
	if value == 0 && len(args) == 1 && weights[0] == 1 {
		return args[0]
	}
	// Plain variables are read in place, which spares them a call each.
	var plain []Term
	var otherWeights []float64
	var others []*node
	for i, arg := range args {
		if arg.kind == variableNode {
			plain = append(plain, Term{arg.variable, weights[i]})
		} else {
			otherWeights, others = append(otherWeights, weights[i]), append(others, arg)
		}
	}
	if p, restWeights, rest := newPanel(otherWeights, others); p != nil {
		otherWeights, others = slices.Concat(restWeights, []float64{1}), slices.Concat(rest, []*node{{eval: p.eval, addGradient: p.addGradient}})
	}
	n := &node{
		kind: sumNode, value: value, weights: weights, args: args,
		eval: func(x []float64) float64 {
			total := value
			for _, term := range plain {
				total += term.Coefficient * x[term.Variable]
			}
			for i, other := range others {
				total += otherWeights[i] * other.eval(x)
			}
			return total
		},
		addGradient: func(dst, x []float64, scale float64) {
			for _, term := range plain {
				dst[term.Variable] += scale * term.Coefficient
			}
			for i, other := range others {
				other.addGradient(dst, x, scale*otherWeights[i])
			}
		},
	}
	if len(plain) == 1 && len(others) == 0 {
		term := plain[0]
		n.eval = func(x []float64) float64 { return value + term.Coefficient*x[term.Variable] }
	}
	return folded(n)
}

func product(operands []*node, inverted []bool) *node {
	numerator, denominator := 1.0, 1.0
	var factors []*node
	for i, operand := range operands {
		switch {
		case operand.kind == constantNode && inverted[i]:
			denominator *= operand.value
		case operand.kind == constantNode:
			numerator *= operand.value
		case inverted[i]:
			factors = divided(factors, operand)
		default:
			factors = append(factors, operand)
		}
	}
	if len(factors) == 0 {
		return constant(numerator / denominator)
	}
	if numerator == denominator {
		return multiply(factors)
	}
	value, weights, args := multiply(factors).summands()
	scaled := make([]float64, len(weights))
	for i, w := range weights {
		scaled[i] = w * numerator / denominator
	}
	return weightedSum(value*numerator/denominator, scaled, args)
}

// divided returns the factors of a product, with one more that divides it.
func divided(factors []*node, divisor *node) []*node {
	if last := len(factors) - 1; last >= 0 {
		if joint := quotient(factors[last], divisor); joint != nil {
			return append(factors[:last], joint)
		}
	}
	return append(factors, raised(divisor, -1))
}

// multiply makes a balanced tree, so that the gradient of a long product is cheap.
func multiply(factors []*node) *node {
	if len(factors) == 1 {
		return factors[0]
	}
	a, b := multiply(factors[:len(factors)/2]), multiply(factors[len(factors)/2:])
	if a.equals(b) {
		return square(a)
	}
	return &node{
		kind: productNode, args: []*node{a, b},
		eval: func(x []float64) float64 { return a.eval(x) * b.eval(x) },
		addGradient: func(dst, x []float64, scale float64) {
			a.addGradient(dst, x, scale*b.eval(x))
			b.addGradient(dst, x, scale*a.eval(x))
		},
	}
}

func power(args []*node) *node {
	base, exponent := args[0], args[1]
	switch {
	case exponent.isConstant():
		return raised(base, exponent.value)
	case base.isConstant() && base.value == math.E:
		return apply(expCurve, exponent)
	}
	return binary(powerNode, args, math.Pow, func(a, b float64) (float64, float64) {
		return b * math.Pow(a, b-1), math.Pow(a, b) * math.Log(a)
	})
}

func raised(base *node, p float64) *node {
	switch p {
	case 0:
		return constant(1)
	case 1:
		return base
	case 2:
		return square(base)
	case -1:
		return cmp.Or(quotient(nil, base), apply(reciprocalCurve, base))
	default:
		return apply(powerCurve(p), base)
	}
}

func square(base *node) *node {
	return folded(&node{
		kind: curveNode, curve: squareCurve, args: []*node{base},
		eval: func(x []float64) float64 {
			a := base.eval(x)
			return a * a
		},
		addGradient: func(dst, x []float64, scale float64) { base.addGradient(dst, x, 2*scale*base.eval(x)) },
	})
}

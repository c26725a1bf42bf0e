package expr

import (
	"math"
	"slices"
)

type kind int

const (
	otherNode    kind = iota
	constantNode      // value
	variableNode      // x[variable]
	sumNode           // value + Σ weights[i] args[i]
	productNode       // Π args
	squareNode        // args[0]²
)

// node is a compiled part of an expression. Its kind and parts are kept so
// that polynomials can be recognised.
type node struct {
	kind     kind
	value    float64
	variable int
	args     []*node
	weights  []float64

	eval func(x []float64) float64
	// addGradient adds scale times the gradient at x to dst.
	addGradient func(dst, x []float64, scale float64)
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
	// Plain variables are read in place, which spares them a call each.
	var plain []Term
	var otherWeights []float64
	var others []func([]float64) float64
	for i, arg := range args {
		if arg.kind == variableNode {
			plain = append(plain, Term{arg.variable, weights[i]})
		} else {
			otherWeights, others = append(otherWeights, weights[i]), append(others, arg.eval)
		}
	}
	n := &node{
		kind: sumNode, value: value, weights: weights, args: args,
		eval: func(x []float64) float64 {
			total := value
			for _, term := range plain {
				total += term.Coefficient * x[term.Variable]
			}
			for i, other := range others {
				total += otherWeights[i] * other(x)
			}
			return total
		},
		addGradient: func(dst, x []float64, scale float64) {
			for i, arg := range args {
				arg.addGradient(dst, x, scale*weights[i])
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
			factors = append(factors, reciprocal([]*node{operand}))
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

// multiply makes a balanced tree, so that the gradient of a long product is cheap.
func multiply(factors []*node) *node {
	if len(factors) == 1 {
		return factors[0]
	}
	a, b := multiply(factors[:len(factors)/2]), multiply(factors[len(factors)/2:])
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
	if exponent.kind != constantNode {
		return binary(math.Pow, func(a, b float64) (float64, float64) {
			return b * math.Pow(a, b-1), math.Pow(a, b) * math.Log(a)
		})(args)
	}
	p := exponent.value
	switch p {
	case 0:
		return constant(1)
	case 1:
		return base
	case 2:
		return square(base)
	}
	raise, lower := raiseTo(p), raiseTo(p-1)
	return unary(raise, func(a float64) float64 { return p * lower(a) })(args[:1])
}

func square(base *node) *node {
	return folded(&node{
		kind: squareNode, args: []*node{base},
		eval: func(x []float64) float64 {
			a := base.eval(x)
			return a * a
		},
		addGradient: func(dst, x []float64, scale float64) { base.addGradient(dst, x, 2*scale*base.eval(x)) },
	})
}

// raiseTo returns a ↦ a^p, by multiplication where that is faster than math.Pow.
func raiseTo(p float64) func(float64) float64 {
	if p < 1 || p > 12 || p != math.Trunc(p) {
		return func(a float64) float64 { return math.Pow(a, p) }
	}
	times := int(p) - 1
	return func(a float64) float64 {
		result := a
		for range times {
			result *= a
		}
		return result
	}
}

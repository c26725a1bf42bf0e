package expr

import (
	"maps"
	"math"
	"slices"
)

var constants = map[string]float64{"pi": math.Pi, "e": math.E, "inf": math.Inf(1)}

type function struct {
	arity int // or 0 for any number of arguments
	build func(args []*node) *node
}

var functions = map[string]function{
	"abs":        unary(absCurve),
	"sqrt":       unary(rootCurve),
	"exp":        unary(expCurve),
	"expm1":      unary(expm1Curve),
	"log":        {1, func(args []*node) *node { return logarithm(args[0]) }},
	"ln":         {1, func(args []*node) *node { return logarithm(args[0]) }},
	"log2":       unary(logarithmCurve(math.Log2, math.Log2E)),
	"log10":      unary(logarithmCurve(math.Log10, math.Log10E)),
	"log1p":      {1, func(args []*node) *node { return logarithmOfOnePlus(args[0]) }},
	"sin":        unary(sinCurve),
	"cos":        unary(cosCurve),
	"tan":        unary(tanCurve),
	"asin":       unary(asinCurve),
	"acos":       unary(acosCurve),
	"atan":       unary(atanCurve),
	"sinh":       unary(sinhCurve),
	"cosh":       unary(coshCurve),
	"tanh":       unary(tanhCurve),
	"erf":        unary(erfCurve),
	"erfc":       unary(erfcCurve),
	"normcdf":    unary(normalCurve),
	"normlogcdf": unary(logNormalCurve),
	"logistic":   unary(logisticCurve),
	"softplus":   unary(softplusCurve),
	"lgamma":     unary(lgammaCurve),
	"floor":      unary(steps(math.Floor, 0, 1)),
	"ceil":       unary(steps(math.Ceil, 0, 1)),
	"round":      unary(steps(math.Round, 0.5, 1)),
	"sign":       unary(steps(sign, 0, math.Inf(1))),
	"not":        {1, func(args []*node) *node { return comparison("==")([]*node{args[0], constant(0)}) }},
	"pow":        {2, power},
	"atan2":      {2, angle},
	"sum":        {0, total},
	"min":        {0, least},
	"max":        {0, greatest},
	"norm":       {0, norm},
	"hypot":      {0, norm},
	"logsumexp":  {0, logSumExp},
}

var comparisons = map[string]func(a, b float64) bool{
	"<":  func(a, b float64) bool { return a < b },
	"<=": func(a, b float64) bool { return a <= b },
	">":  func(a, b float64) bool { return a > b },
	">=": func(a, b float64) bool { return a >= b },
	"==": func(a, b float64) bool { return a == b },
	"!=": func(a, b float64) bool { return a != b },
}

func isFunction(word string) bool { return functions[word].build != nil }

func functionNames() []string { return slices.Sorted(maps.Keys(functions)) }

func unary(c *curve) function {
	return function{1, func(args []*node) *node { return apply(c, args[0]) }}
}

func apply(c *curve, a *node) *node {
	f, derivative := c.value, c.slope
	return folded(&node{
		kind: curveNode, curve: c, args: []*node{a},
		eval: func(x []float64) float64 { return f(a.eval(x)) },
		addGradient: func(dst, x []float64, scale float64) {
			a.addGradient(dst, x, scale*derivative(a.eval(x)))
		},
	})
}

func binary(k kind, args []*node, f func(a, b float64) float64, partials func(a, b float64) (float64, float64)) *node {
	a, b := args[0], args[1]
	return folded(&node{
		kind: k, args: args,
		eval: func(x []float64) float64 { return f(a.eval(x), b.eval(x)) },
		addGradient: func(dst, x []float64, scale float64) {
			da, db := partials(a.eval(x), b.eval(x))
			a.addGradient(dst, x, scale*da)
			b.addGradient(dst, x, scale*db)
		},
	})
}

func angle(args []*node) *node {
	return binary(angleNode, args, math.Atan2, func(a, b float64) (float64, float64) { return b / (a*a + b*b), -a / (a*a + b*b) })
}

func least(args []*node) *node {
	negated := make([]*node, len(args))
	for i, arg := range args {
		negated[i] = affine(0, -1, arg)
	}
	return affine(0, -1, greatest(negated))
}

func greatest(args []*node) *node {
	find := func(x []float64) (*node, float64) {
		best, value := args[0], args[0].eval(x)
		for _, arg := range args[1:] {
			if v := arg.eval(x); v > value || math.IsNaN(v) {
				best, value = arg, v
			}
		}
		return best, value
	}
	return folded(&node{
		kind: maxNode, args: args,
		eval: func(x []float64) float64 {
			_, value := find(x)
			return value
		},
		addGradient: func(dst, x []float64, scale float64) {
			best, _ := find(x)
			best.addGradient(dst, x, scale)
		},
	})
}

func norm(args []*node) *node {
	eval := func(x []float64) float64 {
		total := 0.0
		for _, arg := range args {
			a := arg.eval(x)
			total += a * a
		}
		return math.Sqrt(total)
	}
	return folded(&node{kind: normNode, args: args, eval: eval, addGradient: func(dst, x []float64, scale float64) {
		if length := eval(x); length > 0 {
			for _, arg := range args {
				arg.addGradient(dst, x, scale*arg.eval(x)/length)
			}
		}
	}})
}

func logSumExp(args []*node) *node {
	if len(args) == 1 {
		return args[0]
	}
	if i := slices.IndexFunc(args, (*node).isConstant); len(args) == 2 && i >= 0 && !math.IsInf(args[i].value, 0) {
		return affine(args[i].value, 1, apply(softplusCurve, affine(-args[i].value, 1, args[1-i])))
	}
	eval := func(x []float64) float64 {
		total := newLogSum()
		for _, arg := range args {
			total.add(arg.eval(x))
		}
		return total.value()
	}
	return folded(&node{kind: logSumExpNode, args: args, eval: eval, addGradient: func(dst, x []float64, scale float64) {
		total := eval(x)
		for _, arg := range args {
			if share := math.Exp(arg.eval(x) - total); share > 0 {
				arg.addGradient(dst, x, scale*share)
			}
		}
	}})
}

func conditional(args []*node) *node {
	choose := func(x []float64) *node {
		if args[0].eval(x) != 0 {
			return args[1]
		}
		return args[2]
	}
	if args[0].isConstant() {
		return choose(nil)
	}
	return &node{
		kind: choiceNode, args: args,
		eval:        func(x []float64) float64 { return choose(x).eval(x) },
		addGradient: func(dst, x []float64, scale float64) { choose(x).addGradient(dst, x, scale) },
	}
}

func condition(k kind, relation string, args []*node, holds func(x []float64) bool) *node {
	eval := func(x []float64) float64 { return indicator(holds(x)) }
	return folded(&node{kind: k, relation: relation, args: args, eval: eval, addGradient: flat})
}

// comparison keeps the smaller side on the left.
func comparison(relation string) func([]*node) *node {
	return func(args []*node) *node {
		relation, left, right := relation, args[0], args[1]
		if relation[0] == '>' {
			relation, left, right = "<"+relation[1:], right, left
		}
		holds := comparisons[relation]
		return condition(comparisonNode, relation, []*node{left, right}, func(x []float64) bool { return holds(left.eval(x), right.eval(x)) })
	}
}

func all(args []*node) *node {
	return condition(allNode, "", args, func(x []float64) bool {
		return !slices.ContainsFunc(args, func(arg *node) bool { return arg.eval(x) == 0 })
	})
}

func anyOf(args []*node) *node {
	return condition(anyNode, "", args, func(x []float64) bool {
		return slices.ContainsFunc(args, func(arg *node) bool { return arg.eval(x) != 0 })
	})
}

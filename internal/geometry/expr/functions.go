package expr

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

var constants = map[string]float64{"pi": math.Pi, "e": math.E, "inf": math.Inf(1)}

type function struct {
	arity int // or 0 for any number of arguments
	build func(args []*node) *node
}

var functions = map[string]function{
	"abs":    {1, unary(math.Abs, sign)},
	"sqrt":   {1, unary(math.Sqrt, func(a float64) float64 { return 0.5 / math.Sqrt(a) })},
	"exp":    {1, unary(math.Exp, math.Exp)},
	"expm1":  {1, unary(math.Expm1, math.Exp)},
	"log":    {1, unary(math.Log, inverse)},
	"ln":     {1, unary(math.Log, inverse)},
	"log2":   {1, unary(math.Log2, func(a float64) float64 { return math.Log2E / a })},
	"log10":  {1, unary(math.Log10, func(a float64) float64 { return math.Log10E / a })},
	"log1p":  {1, unary(math.Log1p, func(a float64) float64 { return 1 / (1 + a) })},
	"sin":    {1, unary(math.Sin, math.Cos)},
	"cos":    {1, unary(math.Cos, func(a float64) float64 { return -math.Sin(a) })},
	"tan":    {1, unary(math.Tan, func(a float64) float64 { return math.Pow(math.Cos(a), -2) })},
	"asin":   {1, unary(math.Asin, func(a float64) float64 { return 1 / math.Sqrt(1-a*a) })},
	"acos":   {1, unary(math.Acos, func(a float64) float64 { return -1 / math.Sqrt(1-a*a) })},
	"atan":   {1, unary(math.Atan, func(a float64) float64 { return 1 / (1 + a*a) })},
	"sinh":   {1, unary(math.Sinh, math.Cosh)},
	"cosh":   {1, unary(math.Cosh, math.Sinh)},
	"tanh":   {1, unary(math.Tanh, func(a float64) float64 { return math.Pow(math.Cosh(a), -2) })},
	"erf":    {1, unary(math.Erf, func(a float64) float64 { return 2 / math.SqrtPi * math.Exp(-a*a) })},
	"lgamma": {1, unary(logGamma, mathext.Digamma)},
	"floor":  {1, unary(math.Floor, zero)},
	"ceil":   {1, unary(math.Ceil, zero)},
	"round":  {1, unary(math.Round, zero)},
	"sign":   {1, unary(sign, zero)},
	"not":    {1, unary(func(a float64) float64 { return indicator(a == 0) }, zero)},
	"pow":    {2, power},
	"atan2":  {2, binary(math.Atan2, func(a, b float64) (float64, float64) { return b / (a*a + b*b), -a / (a*a + b*b) })},
	"min":    {0, extreme(-1)},
	"max":    {0, extreme(1)},
	"norm":   {0, norm},
	"hypot":  {0, norm},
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

var reciprocal = unary(inverse, func(a float64) float64 { return -1 / (a * a) })

func inverse(a float64) float64 { return 1 / a }

func zero(float64) float64 { return 0 }

func sign(a float64) float64 {
	if a == 0 {
		return 0
	}
	return math.Copysign(1, a)
}

func logGamma(a float64) float64 {
	value, _ := math.Lgamma(a)
	return value
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func unary(f, derivative func(float64) float64) func([]*node) *node {
	return func(args []*node) *node {
		a := args[0]
		return folded(&node{
			args: args,
			eval: func(x []float64) float64 { return f(a.eval(x)) },
			addGradient: func(dst, x []float64, scale float64) {
				a.addGradient(dst, x, scale*derivative(a.eval(x)))
			},
		})
	}
}

func binary(f func(a, b float64) float64, partials func(a, b float64) (float64, float64)) func([]*node) *node {
	return func(args []*node) *node {
		a, b := args[0], args[1]
		return folded(&node{
			args: args,
			eval: func(x []float64) float64 { return f(a.eval(x), b.eval(x)) },
			addGradient: func(dst, x []float64, scale float64) {
				da, db := partials(a.eval(x), b.eval(x))
				a.addGradient(dst, x, scale*da)
				b.addGradient(dst, x, scale*db)
			},
		})
	}
}

// extreme builds max for the direction 1 and min for −1.
func extreme(direction float64) func([]*node) *node {
	return func(args []*node) *node {
		find := func(x []float64) (*node, float64) {
			best, value := args[0], args[0].eval(x)
			for _, arg := range args[1:] {
				if v := arg.eval(x); direction*v > direction*value || math.IsNaN(v) {
					best, value = arg, v
				}
			}
			return best, value
		}
		return folded(&node{
			args: args,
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
	return folded(&node{args: args, eval: eval, addGradient: func(dst, x []float64, scale float64) {
		if length := eval(x); length > 0 {
			for _, arg := range args {
				arg.addGradient(dst, x, scale*arg.eval(x)/length)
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
	return folded(&node{
		args:        args,
		eval:        func(x []float64) float64 { return choose(x).eval(x) },
		addGradient: func(dst, x []float64, scale float64) { choose(x).addGradient(dst, x, scale) },
	})
}

func condition(args []*node, holds func(x []float64) bool) *node {
	return folded(&node{args: args, eval: func(x []float64) float64 { return indicator(holds(x)) }, addGradient: flat})
}

func comparison(holds func(a, b float64) bool) func([]*node) *node {
	return func(args []*node) *node {
		return condition(args, func(x []float64) bool { return holds(args[0].eval(x), args[1].eval(x)) })
	}
}

func all(args []*node) *node {
	return condition(args, func(x []float64) bool {
		return !slices.ContainsFunc(args, func(arg *node) bool { return arg.eval(x) == 0 })
	})
}

func anyOf(args []*node) *node {
	return condition(args, func(x []float64) bool {
		return slices.ContainsFunc(args, func(arg *node) bool { return arg.eval(x) != 0 })
	})
}

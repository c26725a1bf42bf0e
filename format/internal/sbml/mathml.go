package sbml

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// formula is an element of MathML. A number or an id has its text in parts,
// which are two where <sep/> divides them.
type formula struct {
	name, numberType string
	parts            []string
	children         []*formula
}

// math returns the formula in the open element's <math>, or nil if it has none.
func (d *decoder) math() (found *formula) {
	for name := range d.children {
		if name == "math" {
			if f := d.mathElement(name); len(f.children) > 0 {
				found = f.children[0]
			}
		}
	}
	return found
}

func (d *decoder) mathElement(name string) *formula {
	const nodeBytes = 96
	d.held += nodeBytes
	f := &formula{name: d.hold(name), numberType: d.keep("type")}
	if name == "cn" || name == "ci" {
		d.onText = func(text string) { f.parts = append(f.parts, strings.Fields(d.hold(text))...) }
		d.children(func(string) bool { return true })
		d.onText = nil
		return f
	}
	for child := range d.children {
		f.children = append(f.children, d.mathElement(child))
	}
	return f
}

// The limits of evaluation, which also end a formula that depends on itself.
const (
	maxFormulaDepth = 2000
	maxFormulaSteps = 20_000_000
)

// evaluator works out the value of one id from its formula.
type evaluator struct {
	*translator
	owner string
	// arguments holds those of the function that is being evaluated.
	arguments map[string]float64
}

func (e evaluator) refuse(what string) float64 {
	e.Failf("the formula for %.80s %.200s, so it does not come to a constant; give it a plain value", e.owner, what)
	return 0
}

var mathConstants = map[string]float64{
	"infinity": math.Inf(1), "notanumber": math.NaN(), "pi": math.Pi, "exponentiale": math.E, "true": 1, "false": 0,
}

func (e evaluator) evaluate(f *formula) float64 {
	e.steps++
	e.depth++
	defer func() { e.depth-- }()
	if x, ok := mathConstants[f.name]; ok || e.Err() != nil {
		return x
	}
	switch {
	case e.depth > maxFormulaDepth || e.steps > maxFormulaSteps:
		return e.refuse("depends on itself, or is past the limit of size")
	case f.name == "cn":
		return e.literal(f)
	case f.name == "ci" && len(f.parts) == 1:
		if x, ok := e.arguments[f.parts[0]]; ok {
			return x
		}
		return e.constant(f.parts[0], "the formula for "+e.owner)
	case len(f.children) == 0:
	case f.name == "apply":
		return e.apply(f.children[0], f.children[1:])
	case f.name == "piecewise":
		return e.piecewise(f.children)
	case slices.Contains([]string{"semantics", "degree", "logbase"}, f.name):
		return e.evaluate(f.children[0])
	}
	return e.refuse("uses <" + f.name + ">")
}

func (e evaluator) literal(f *formula) float64 {
	switch {
	case f.numberType == "rational" && len(f.parts) == 2:
		return e.number(f.parts[0], e.owner) / e.number(f.parts[1], e.owner)
	case f.numberType == "e-notation":
		return e.number(strings.Join(f.parts, "e"), e.owner)
	}
	return e.number(strings.Join(f.parts, " "), e.owner)
}

func (e evaluator) piecewise(pieces []*formula) float64 {
	for _, piece := range pieces {
		if parts := piece.children; len(parts) == 1 || len(parts) == 2 && e.evaluate(parts[1]) != 0 {
			return e.evaluate(parts[0])
		}
	}
	return e.refuse("has no piece that applies")
}

func (e evaluator) apply(operator *formula, operands []*formula) float64 {
	x := make([]float64, len(operands))
	for k, operand := range operands {
		x[k] = e.evaluate(operand)
	}
	if operator.name == "ci" {
		return e.call(strings.Join(operator.parts, " "), x)
	}
	if f, ok := unary[operator.name]; ok && len(x) == 1 {
		return f(x[0])
	}
	if f, ok := binary[operator.name]; ok && len(x) == 2 {
		return f(x[0], x[1])
	}
	if f, ok := nAry[operator.name]; ok && len(x) > 0 {
		return f(x)
	}
	return e.refuse("uses <" + operator.name + "> on " + strconv.Itoa(len(x)) + " values")
}

// call evaluates a <lambda>, which lists its arguments and then its body.
func (e evaluator) call(function string, x []float64) float64 {
	lambda := e.doc.functions[function]
	if lambda == nil || len(lambda.children) != len(x)+1 {
		return e.refuse("calls " + function + ", which is not defined for these arguments")
	}
	e.arguments = map[string]float64{}
	for k, variable := range lambda.children[:len(x)] {
		for _, id := range variable.children[:min(len(variable.children), 1)] {
			e.arguments[strings.Join(id.parts, " ")] = x[k]
		}
	}
	return e.evaluate(lambda.children[len(x)])
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

var (
	unary = map[string]func(float64) float64{
		"abs": math.Abs, "exp": math.Exp, "ln": math.Log, "log": math.Log10, "root": math.Sqrt, "floor": math.Floor, "ceiling": math.Ceil,
		"minus": func(x float64) float64 { return -x },
		"not":   func(x float64) float64 { return truth(x == 0) },
	}
	binary = map[string]func(x, y float64) float64{
		"power":  math.Pow,
		"minus":  func(x, y float64) float64 { return x - y },
		"divide": func(x, y float64) float64 { return x / y },
		"root":   func(degree, x float64) float64 { return math.Pow(x, 1/degree) },
		"log":    func(base, x float64) float64 { return math.Log(x) / math.Log(base) },
		"eq":     func(x, y float64) float64 { return truth(x == y) },
		"neq":    func(x, y float64) float64 { return truth(x != y) },
		"lt":     func(x, y float64) float64 { return truth(x < y) },
		"leq":    func(x, y float64) float64 { return truth(x <= y) },
		"gt":     func(x, y float64) float64 { return truth(x > y) },
		"geq":    func(x, y float64) float64 { return truth(x >= y) },
	}
	nAry = map[string]func([]float64) float64{
		"plus": floats.Sum, "times": floats.Prod, "min": floats.Min, "max": floats.Max,
		"and": func(x []float64) float64 { return truth(!slices.Contains(x, 0)) },
		"or":  func(x []float64) float64 { return truth(floats.Norm(x, 1) != 0) },
	}
)

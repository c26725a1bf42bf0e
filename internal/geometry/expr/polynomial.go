package expr

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Term is a coefficient times a variable. It converts to a polytope.Term.
type Term struct {
	Variable    int
	Coefficient float64
}

// Linear is Constant + Σ terms. The terms are in order of variable, with no
// repeat and no zero.
type Linear struct {
	Terms    []Term
	Constant float64
}

// Quadratic is Linear + Σ Weight · Left · Right, with the factors as they were typed.
type Quadratic struct {
	Linear
	Products []Product
}

// Product is a weighted product of two linear forms.
type Product struct {
	Weight      float64
	Left, Right Linear
}

// SumOfSquares is Linear + Σ Squares², a convex quadratic.
type SumOfSquares struct {
	Linear
	Squares []Linear
}

// Linear returns the expression's coefficients if it is linear.
func (e *Expr) Linear() (Linear, bool) { return e.root.linear() }

// Quadratic returns the expression's parts if its degree is at most two.
func (e *Expr) Quadratic() (Quadratic, bool) {
	var q Quadratic
	if !q.add(e.root, 1) {
		return Quadratic{}, false
	}
	q.tidy()
	return q, true
}

func (n *node) linear() (Linear, bool) {
	value, weights, args := n.summands()
	form := Linear{Constant: value}
	for i, arg := range args {
		if arg.kind != variableNode {
			return Linear{}, false
		}
		form.Terms = append(form.Terms, Term{arg.variable, weights[i]})
	}
	form.tidy()
	return form, true
}

// add adds weight·n to q if n is quadratic, and otherwise leaves q as it is.
func (q *Quadratic) add(n *node, weight float64) bool {
	before := *q
	switch n.kind {
	case variableNode:
		q.Terms = append(q.Terms, Term{n.variable, weight})
	case constantNode, sumNode:
		q.Constant += weight * n.value
		for i, arg := range n.args {
			if !q.add(arg, weight*n.weights[i]) {
				*q = before
				return false
			}
		}
	case curveNode, productNode:
		if n.kind == curveNode && n.curve != squareCurve {
			return false
		}
		left, leftLinear := n.args[0].linear()
		right, rightLinear := n.args[len(n.args)-1].linear()
		if !leftLinear || !rightLinear {
			return false
		}
		q.Products = append(q.Products, Product{weight, left, right})
	default:
		return false
	}
	return true
}

func (l *Linear) tidy() {
	slices.SortStableFunc(l.Terms, func(a, b Term) int { return cmp.Compare(a.Variable, b.Variable) })
	var merged []Term
	for _, term := range l.Terms {
		if last := len(merged) - 1; last >= 0 && merged[last].Variable == term.Variable {
			merged[last].Coefficient += term.Coefficient
		} else {
			merged = append(merged, term)
		}
	}
	l.Terms = slices.DeleteFunc(merged, func(t Term) bool { return t.Coefficient == 0 })
}

func (l Linear) scaled(factor float64) Linear {
	result := Linear{slices.Clone(l.Terms), factor * l.Constant}
	for i := range result.Terms {
		result.Terms[i].Coefficient *= factor
	}
	return result
}

func (l *Linear) add(other Linear) {
	l.Terms = append(l.Terms, other.Terms...)
	l.Constant += other.Constant
}

// Plus returns l + factor·other.
func (l Linear) Plus(factor float64, other Linear) Linear {
	total := other.scaled(factor)
	total.add(l)
	total.tidy()
	return total
}

// At returns the value at x.
func (l Linear) At(x []float64) float64 {
	total := l.Constant
	for _, term := range l.Terms {
		total += term.Coefficient * x[term.Variable]
	}
	return total
}

// Expr returns the form as an expression with the given text.
func (l Linear) Expr(text string) *Expr { return newExpr(text, l.node()) }

func (l Linear) node() *node {
	weights, args := make([]float64, len(l.Terms)), make([]*node, len(l.Terms))
	for i, term := range l.Terms {
		weights[i], args[i] = term.Coefficient, variable(term.Variable)
	}
	return weightedSum(l.Constant, weights, args)
}

// Convex writes factor · q as a sum of squares, or reports that it is not
// convex. Squares that were typed as such keep their sparse forms; for a
// Gaussian log-density the factor −2 gives its standardised residuals.
func (q Quadratic) Convex(factor float64) (SumOfSquares, bool) {
	result := SumOfSquares{Linear: q.scaled(factor)}
	for _, p := range q.Products {
		weight := factor * p.Weight
		if weight < 0 || p.Left.Constant != p.Right.Constant || !slices.Equal(p.Left.Terms, p.Right.Terms) {
			return q.diagonalised(factor)
		}
		if weight > 0 {
			result.Squares = append(result.Squares, p.Left.scaled(math.Sqrt(weight)))
		}
	}
	return result, true
}

// diagonalised finds the squares from the eigenvectors of the quadratic's matrix.
func (q Quadratic) diagonalised(factor float64) (SumOfSquares, bool) {
	linear, variables, matrix := q.expand(factor)
	result := SumOfSquares{Linear: linear}
	if matrix == nil {
		return result, true
	}
	// With a unit diagonal, one tolerance serves variables of any scale.
	scale := make([]float64, len(variables))
	for i := range scale {
		if matrix.At(i, i) == 0 && slices.ContainsFunc(mat.Row(nil, i, matrix), func(entry float64) bool { return entry != 0 }) {
			return SumOfSquares{}, false
		}
		scale[i] = cmp.Or(math.Sqrt(math.Abs(matrix.At(i, i))), 1)
		for j := range i + 1 {
			matrix.SetSym(i, j, matrix.At(i, j)/(scale[i]*scale[j]))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(matrix, true) {
		return SumOfSquares{}, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	tolerance := 1e-14 * float64(len(variables)) * mat.Norm(matrix, 1)
	for k, value := range eigen.Values(nil) {
		if value < -tolerance {
			return SumOfSquares{}, false
		}
		if value > tolerance {
			var form Linear
			for i, v := range variables {
				form.Terms = append(form.Terms, Term{v, math.Sqrt(value) * scale[i] * vectors.At(i, k)})
			}
			form.tidy()
			result.Squares = append(result.Squares, form)
		}
	}
	return result, true
}

// expand returns factor · q as linear + xᵀ matrix x, where x holds the given variables.
func (q Quadratic) expand(factor float64) (linear Linear, variables []int, matrix *mat.SymDense) {
	linear = q.scaled(factor)
	position := map[int]int{}
	for _, p := range q.Products {
		weight := factor * p.Weight
		linear.add(p.Left.scaled(weight * p.Right.Constant))
		linear.add(Linear{Terms: p.Right.Terms}.scaled(weight * p.Left.Constant))
		for _, term := range slices.Concat(p.Left.Terms, p.Right.Terms) {
			if _, seen := position[term.Variable]; !seen {
				position[term.Variable] = len(variables)
				variables = append(variables, term.Variable)
			}
		}
	}
	linear.tidy()
	if len(variables) == 0 {
		return linear, nil, nil
	}
	matrix = mat.NewSymDense(len(variables), nil)
	for _, p := range q.Products {
		for _, a := range p.Left.Terms {
			for _, b := range p.Right.Terms {
				i, j := position[a.Variable], position[b.Variable]
				entry := factor * p.Weight * a.Coefficient * b.Coefficient
				if i != j {
					entry /= 2
				}
				matrix.SetSym(i, j, matrix.At(i, j)+entry)
			}
		}
	}
	return linear, variables, matrix
}

func (q Quadratic) isConvex() bool {
	_, convex := q.Convex(1)
	return convex
}

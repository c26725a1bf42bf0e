package expr

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/linalg/dense"
)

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
	result.Squares = condensed(result.Squares)
	return result, true
}

// condensed replaces many squares in few variables, as a regression has, by the
// rows of their triangular factor, whose squares have the same sum.
func condensed(squares []Linear) []Linear {
	const many, mostEntries = 256, 1 << 24
	if len(squares) < many {
		return squares
	}
	column := map[int]int{}
	var variables []int
	for _, form := range squares {
		for _, term := range form.Terms {
			if _, seen := column[term.Variable]; !seen {
				column[term.Variable], variables = len(variables), append(variables, term.Variable)
			}
		}
	}
	n := len(variables)
	if len(squares) < 8*n || len(squares)*n > mostEntries {
		return squares
	}
	// Each square is rotated into the triangle, whose last column holds the constants.
	triangle, row := dense.New(n+1, n+1), make([]float64, n+1)
	for _, form := range squares {
		clear(row)
		for _, term := range form.Terms {
			row[column[term.Variable]] = term.Coefficient
		}
		row[n] = form.Constant
		for k := range row {
			if own := triangle.Row(k); row[k] != 0 {
				length := math.Hypot(own[k], row[k])
				blas64.Implementation().Drot(n+1-k, own[k:], 1, row[k:], 1, own[k]/length, row[k]/length)
			}
		}
	}
	result := make([]Linear, n+1)
	for k := range result {
		result[k] = formOf(variables, triangle.Row(k))
		result[k].Constant = triangle.At(k, n)
	}
	return slices.DeleteFunc(result, func(form Linear) bool { return len(form.Terms) == 0 && form.Constant == 0 })
}

func formOf(variables []int, coefficients []float64) (form Linear) {
	for i, v := range variables {
		form.Terms = append(form.Terms, Term{v, coefficients[i]})
	}
	form.tidy()
	return form
}

// diagonalised finds the squares from the quadratic's matrix.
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
	rows, convex := squareRoot(matrix)
	for _, row := range rows {
		floats.Mul(row, scale)
		result.Squares = append(result.Squares, formOf(variables, row))
	}
	return result, convex
}

// squareRoot returns independent rows whose outer products add up to a matrix, if
// none of its eigenvalues is negative by more than rounding.
func squareRoot(matrix *mat.SymDense) (rows [][]float64, ok bool) {
	n := matrix.SymmetricDim()
	tolerance := 1e-14 * float64(n) * mat.Norm(matrix, 1)
	// Cholesky's method is a hundred times faster, and settles all but the singular cases.
	const large = 200
	if n > large {
		factor := func(shift float64) (dense.Matrix, bool) {
			shifted := dense.New(n, n)
			for i := range n {
				mat.Row(shifted.Row(i), i, matrix)[i] += shift
			}
			return shifted, dense.Cholesky(0, shifted)
		}
		if _, ok := factor(tolerance); !ok {
			return nil, false
		}
		if _, ok := factor(-tolerance); ok {
			lower, _ := factor(0)
			for k := range n {
				rows = append(rows, make([]float64, n))
				for i := k; i < n; i++ {
					rows[k][i] = lower.At(i, k)
				}
			}
			return rows, true
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(matrix, true) || eigen.Values(nil)[0] < -tolerance {
		return nil, false
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k, value := range eigen.Values(nil) {
		if value > tolerance {
			row := mat.Col(nil, k, &vectors)
			floats.Scale(math.Sqrt(value), row)
			rows = append(rows, row)
		}
	}
	return rows, true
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

// Package sparse holds matrices in compressed rows, with products in
// double-double arithmetic.
package sparse

import (
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/simd"
)

// Matrix is a sparse matrix stored by rows, each in order of column.
type Matrix struct {
	Pattern
	columns int
	value   []float64
}

// New returns a matrix with no rows yet, and room for the given number of entries.
func New(columns, entries int) *Matrix {
	return &Matrix{Pattern{[]int{0}, make([]int32, 0, entries)}, columns, make([]float64, 0, entries)}
}

// Put adds an entry to the row that is being built.
func (a *Matrix) Put(column int, value float64) {
	a.To = append(a.To, int32(column))
	a.value = append(a.value, value)
}

// AddRow adds a whole row.
func (a *Matrix) AddRow(columns []int32, values []float64) {
	a.To, a.value = append(a.To, columns...), append(a.value, values...)
	a.EndRow()
}

// AddColumn adds an empty column and returns its number.
func (a *Matrix) AddColumn() int {
	a.columns++
	return a.columns - 1
}

// Columns returns the number of columns.
func (a *Matrix) Columns() int { return a.columns }

// Row returns the columns and values of row i. They are the matrix's own.
func (a *Matrix) Row(i int) ([]int32, []float64) {
	from, to := a.Start[i], a.Start[i+1]
	return a.To[from:to], a.value[from:to]
}

// Values returns the values of all the entries. They are the matrix's own.
func (a *Matrix) Values() []float64 { return a.value }

// ColumnCounts returns the number of entries in each column.
func (a *Matrix) ColumnCounts() []int {
	counts := make([]int, a.columns)
	for _, j := range a.To {
		counts[j]++
	}
	return counts
}

// Transpose returns the transpose.
func (a *Matrix) Transpose() *Matrix {
	pattern, values := a.Transposed(a.columns, a.value)
	return &Matrix{pattern, a.Rows(), values}
}

// Select returns a copy of the given rows, in any order, and of the given
// columns, in ascending order.
func (a *Matrix) Select(rows, columns []int) *Matrix {
	renamed := make([]int32, a.columns) // from 1, so that 0 is left out
	for k, j := range columns {
		renamed[j] = int32(k + 1)
	}
	entries := 0
	for _, i := range rows {
		entries += a.Start[i+1] - a.Start[i]
	}
	part := New(len(columns), entries)
	for _, i := range rows {
		index, values := a.Row(i)
		for k, j := range index {
			if renamed[j] > 0 {
				part.Put(int(renamed[j]-1), values[k])
			}
		}
		part.EndRow()
	}
	return part
}

// Multiply sets dst to the matrix times src, in every lane.
func (a *Matrix) Multiply(dst, src []simd.Lanes) {
	simd.MultiplyRows(dst, src[:a.columns], a.Start, a.To, a.value)
}

// Dot returns the product of row i and x.
func (a *Matrix) Dot(i int, x []dd.Float) dd.Float {
	columns, values := a.Row(i)
	var sum dd.Sum
	for k, j := range columns {
		sum = sum.Add(dd.Scaled(x[j], values[k]))
	}
	return sum.Total()
}

// Magnitude returns the sum of the sizes of the terms of [Matrix.Dot], which
// is what its round-off is measured against.
func (a *Matrix) Magnitude(i int, x []dd.Float) float64 {
	columns, values := a.Row(i)
	sum := 0.0
	for k, j := range columns {
		sum += math.Abs(values[k] * x[j].Hi)
	}
	return sum
}

// Combine returns Aᵀy, the sum of the rows with weights y.
func (a *Matrix) Combine(y []dd.Float) []dd.Float {
	sum := make([]dd.Float, a.columns)
	for i, weight := range y {
		columns, values := a.Row(i)
		for k, j := range columns {
			sum[j] = dd.Float(dd.Sum(sum[j]).Add(dd.Scaled(weight, values[k])))
		}
	}
	for j, parts := range sum {
		sum[j] = dd.Sum(parts).Total()
	}
	return sum
}

// CombinedMagnitudes is to [Matrix.Combine] what [Matrix.Magnitude] is to [Matrix.Dot].
func (a *Matrix) CombinedMagnitudes(y []dd.Float) []float64 {
	sum := make([]float64, a.columns)
	for i, weight := range y {
		columns, values := a.Row(i)
		for k, j := range columns {
			sum[j] += math.Abs(weight.Hi * values[k])
		}
	}
	return sum
}

// Slacks returns for each row a column that has no other entry, or −1. Such a
// column can take up whatever the rest of its row sums to.
func (a *Matrix) Slacks() []int {
	counts := a.ColumnCounts()
	slacks := make([]int, a.Rows())
	for i := range slacks {
		slacks[i] = -1
		columns, _ := a.Row(i)
		for _, j := range columns {
			if counts[j] == 1 {
				slacks[i] = int(j)
			}
		}
	}
	return slacks
}

// Where lists the numbers below n that pass the test.
func Where(n int, test func(int) bool) []int {
	var found []int
	for i := range n {
		if test(i) {
			found = append(found, i)
		}
	}
	return found
}

// All lists the numbers below n.
func All(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Gather returns the entries of v at the given places.
func Gather[T any](v []T, places []int) []T {
	gathered := make([]T, len(places))
	for k, i := range places {
		gathered[k] = v[i]
	}
	return gathered
}

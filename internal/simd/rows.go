package simd

import "math"

// These kernels pass over the rows of a dense matrix. As for pairs of vectors, each
// takes the head of a row, and the loop that finishes the job is the portable twin.

// SumAndLeast returns the sum of x, and the least of zero and its entries. If an
// entry is not a number, neither is the sum, and the least tells nothing.
func SumAndLeast(x []float64) (sum, least float64) {
	sum, least, done := sumAndLeastHead(x)
	for _, value := range x[done:] {
		if sum += value; value < least {
			least = value
		}
	}
	return sum, least
}

// MixedRows is the number of rows that [MixRows] takes.
const MixedRows = 4

// MixRows adds two combinations of the same rows, which follow one another in memory,
// to two vectors of their length. Reading the rows is most of its cost.
func MixRows(sums [2][]float64, shares *[2][MixedRows]float64, rows []float64) {
	n := len(sums[0])
	first, second, p, q := sums[0], sums[1][:n], shares[0], shares[1]
	a, b, c, d := rows[:n], rows[n:][:n], rows[2*n:][:n], rows[3*n:][:n]
	for j := mixRowsHead(first, second, shares, rows); j < n; j++ {
		first[j] += p[0]*a[j] + p[1]*b[j] + p[2]*c[j] + p[3]*d[j]
		second[j] += q[0]*a[j] + q[1]*b[j] + q[2]*c[j] + q[3]*d[j]
	}
}

// AddScaledExactly rounds each product alpha·x[i], and adds it to high[i], with the rounding
// error of that going to low[i]. It returns the products' total in the same two parts. No
// product may be negative or exceed its high[i], nor may their total exceed the power of two
// that is given as a ceiling. The errors are then exact (Dekker, Numer. Math. 18, 1971).
func AddScaledExactly(high, low []float64, alpha float64, x []float64, ceiling float64) (total, rest float64) {
	high, low = high[:len(x)], low[:len(x)]
	total, rest, done := addScaledExactlyHead(high, low, alpha, x, ceiling)
	total += ceiling
	for i := done; i < len(x); i++ {
		product := float64(alpha * x[i]) // the conversion forbids a fused operation
		entry, sum := high[i]+product, total+product
		low[i], rest = low[i]+(product-(entry-high[i])), rest+(product-(sum-total))
		high[i], total = entry, sum
	}
	return total - ceiling, rest
}

// BalancedRows is the number of rows that [Balanced] takes.
const BalancedRows = 4

// Balanced reports whether the flow weights[i]·square(i,j) equals the flow back, to a relative
// tolerance, for the rows i from first on and all j below first, which is a multiple of their number.
func Balanced(square, weights []float64, first int, tolerance float64) bool {
	n := len(weights)
	rows := square[first*n:][:BalancedRows*n]
	if balanced, done := balancedVector(square, weights[:first+BalancedRows], n, first, tolerance); done {
		return balanced
	}
	for k, own := range weights[first:][:BalancedRows] {
		for j, out := range rows[k*n:][:first] {
			if there := own * out; !(math.Abs(there-weights[j]*square[j*n+first+k]) < tolerance*there+tinyFlow) {
				return false
			}
		}
	}
	return true
}

// tinyFlow lets two zeros pass. It is no subnormal number, which some processors are slow on.
const tinyFlow = 0x1p-1022

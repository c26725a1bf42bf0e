//go:build !purego

package simd

//go:generate go run -C _asm ./rows -out ../rows_amd64.s -stubs ../rows_stubs_amd64.go -pkg simd

func sumAndLeastHead(x []float64) (sum, least float64, done int) {
	switch n := len(x) &^ 15; {
	case n > 0 && active == AVX512:
		sum, least = sumAndLeastAVX512(&x[0], n)
		return sum, least, n
	case n > 0 && active == AVX2:
		sum, least = sumAndLeastAVX2(&x[0], n)
		return sum, least, n
	}
	return 0, 0, 0
}

func mixRowsHead(first, second []float64, shares *[2][MixedRows]float64, rows []float64) (done int) {
	n := len(first) &^ 7
	switch {
	case n > 0 && active == AVX512:
		mixRowsAVX512(&first[0], &second[0], &shares[0][0], &rows[0], len(first), n)
	case n > 0 && active == AVX2:
		mixRowsAVX2(&first[0], &second[0], &shares[0][0], &rows[0], len(first), n)
	default:
		return 0
	}
	return n
}

func addScaledExactlyHead(high, low []float64, alpha float64, x []float64, ceiling float64) (total, rest float64, done int) {
	switch n := len(x) &^ 7; {
	case n > 0 && active == AVX512:
		total, rest = addScaledExactlyAVX512(&high[0], &low[0], &x[0], n, alpha, ceiling)
		return total, rest, n
	case n > 0 && active == AVX2:
		total, rest = addScaledExactlyAVX2(&high[0], &low[0], &x[0], n, alpha, ceiling)
		return total, rest, n
	}
	return 0, 0, 0
}

func balancedVector(square, weights []float64, n, first int, tolerance float64) (balanced, done bool) {
	if first < BalancedRows || active == Portable {
		return false, false
	}
	return balancedAVX2(&square[first*n], &square[first], &weights[0], n, first, tolerance, tinyFlow) == 1<<BalancedRows-1, true
}

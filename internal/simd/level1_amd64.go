//go:build !purego

package simd

import "slices"

//go:generate go run -C _asm ./level1 -out ../level1_amd64.s -stubs ../level1_stubs_amd64.go -pkg simd

func dot64Head(x, y []float64) (sum float64, done int) {
	switch n := len(x) &^ 7; {
	case n > 0 && active == AVX512:
		return dot64AVX512(&x[0], &y[0], n), n
	case n > 0 && active == AVX2:
		return dot64AVX2(&x[0], &y[0], n), n
	}
	return 0, 0
}

func distance64Head(x, y []float64) (sum float64, done int) {
	switch n := len(x) &^ 7; {
	case n > 0 && active == AVX512:
		return distance64AVX512(&x[0], &y[0], n), n
	case n > 0 && active == AVX2:
		return distance64AVX2(&x[0], &y[0], n), n
	}
	return 0, 0
}

func addScaled64Head(y []float64, alpha float64, x []float64) (done int) {
	n := len(x) &^ 7
	switch {
	case n > 0 && active == AVX512:
		addScaled64AVX512(&x[0], &y[0], n, alpha)
	case n > 0 && active == AVX2:
		addScaled64AVX2(&x[0], &y[0], n, alpha)
	default:
		return 0
	}
	return n
}

func fold64Head(x []float64, centre float64) (done int) {
	n := len(x) &^ 7
	switch {
	case n > 0 && active == AVX512:
		fold64AVX512(&x[0], &x[0], n, centre)
	case n > 0 && active == AVX2:
		fold64AVX2(&x[0], &x[0], n, centre)
	default:
		return 0
	}
	return n
}

func range64Head(x []float64) (low, high float64, done int) {
	n, v := len(x)&^7, x[0]
	lows, highs := Lanes{v, v, v, v, v, v, v, v}, Lanes{v, v, v, v, v, v, v, v}
	switch {
	case n > 0 && active == AVX512:
		extent64AVX512(&x[0], &x[0], n, &lows, &highs)
	case n > 0 && active == AVX2:
		extent64AVX2(&x[0], &x[0], n, &lows, &highs)
	default:
		return v, v, 0
	}
	return slices.Min(lows[:]), slices.Max(highs[:]), n
}

//go:build !purego

package simd

//go:generate go run -C _asm ./product -out ../product_amd64.s -stubs ../product_stubs_amd64.go -pkg simd

func multiplyRows(dst, src []Lanes, starts []int, columns []int32, values []float64) {
	switch active {
	case AVX512:
		multiplyRowsAVX512(&dst[0], &src[0], &starts[0], &columns[0], &values[0], len(dst))
	case AVX2:
		multiplyRowsAVX2(&dst[0], &src[0], &starts[0], &columns[0], &values[0], len(dst))
	default:
		multiplyRowsPortable(dst, src, starts, columns, values)
	}
}

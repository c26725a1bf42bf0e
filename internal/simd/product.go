package simd

// MultiplyRows sets dst to a matrix in compressed rows times src, in every lane. Row i
// has the entries from starts[i] up to starts[i+1]. Columns are not checked against
// the length of src.
func MultiplyRows(dst, src []Lanes, starts []int, columns []int32, values []float64) {
	dst = dst[:len(starts)-1]
	if len(values) == 0 {
		clear(dst)
		return
	}
	multiplyRows(dst, src, starts, columns, values)
}

func multiplyRowsPortable(dst, src []Lanes, starts []int, columns []int32, values []float64) {
	for i := range dst {
		var sum Lanes
		for e := starts[i]; e < starts[i+1]; e++ {
			value, x := values[e], &src[columns[e]]
			for lane := range sum {
				sum[lane] += value * x[lane]
			}
		}
		dst[i] = sum
	}
}

//go:build !purego

package simd

//go:generate go run -C _asm ./wide -out ../wide_amd64.s -stubs ../wide_stubs_amd64.go -pkg simd

func addWide(p *WideProduct, sums []Wide, first, t, count int) {
	const halfVector = 4
	n := len(p.Rows) - first
	c, rows, columns, a, b := &sums[0].Hi, &p.Rows[first], &p.Columns[t], &p.A[first].Hi, &p.B[t*p.BStride].Hi
	switch wide := active == AVX512 && n > halfVector; {
	case active == Portable:
		addWidePortable(p, sums, first, t, count)
	case wide && count == 1:
		addWide1AVX512(c, a, b, rows, columns, n, p.Depth, p.Stride, p.AStride, p.BStride, p.BStep)
	case wide:
		addWide4AVX512(c, a, b, rows, columns, n, p.Depth, p.Stride, p.AStride, p.BStride, p.BStep)
	case count == 1:
		addWide1AVX2(c, a, b, rows, columns, n, p.Depth, p.Stride, p.AStride, p.BStride, p.BStep)
	default:
		addWide4AVX2(c, a, b, rows, columns, n, p.Depth, p.Stride, p.AStride, p.BStride, p.BStep)
	}
}

// dotWideTail sums the last entries in some lanes, and returns how many are left.
func dotWideTail(sums *[LaneCount]Wide, a, x []Wide, rows []int32) (left, lanes int) {
	switch active {
	case AVX512:
		left, lanes = len(rows)%LaneCount, LaneCount
		dotWideAVX512(&sums[0].Hi, &a[left].Hi, &x[0].Hi, &rows[left], len(rows)-left)
	case AVX2:
		left, lanes = len(rows)%(LaneCount/2), LaneCount/2
		dotWideAVX2(&sums[0].Hi, &a[left].Hi, &x[0].Hi, &rows[left], len(rows)-left)
	default:
		left = len(rows)
	}
	return left, lanes
}

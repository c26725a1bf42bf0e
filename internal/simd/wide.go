package simd

import "math"

// Wide is the double-double number Hi + Lo.
type Wide struct{ Hi, Lo float64 }

// WidePadding is how many entries past its last a [WideProduct] may read from A.
const WidePadding = 7

// wideColumns of a product share each entry that is loaded from A.
const wideColumns = 4

// WideProduct is the product of two matrices of double-double numbers, with the
// places in a third to which it is added. Entry (i, t) is the sum over k < Depth of
// A[k·AStride+i]·B[t·BStride+k·BStep], and goes to place Columns[t]·Stride + Rows[i].
type WideProduct struct {
	Rows, Columns            []int32
	A, B                     []Wide
	Stride, AStride, BStride int
	BStep, Depth             int
	// Lower says that only entries with i ≥ t are wanted. A few others are added too.
	Lower bool
}

// AddTo adds the product to running sums, whose two parts it leaves overlapping.
// So a product that is added in several parts gives the same bits as a whole one.
// Places must be distinct, and are not checked against the length of sums.
func (p *WideProduct) AddTo(sums []Wide) {
	if len(p.Rows) == 0 || len(p.Columns) == 0 || p.Depth == 0 {
		return
	}
	// The padding is checked without reading it, as another thread may be writing there.
	_, _ = p.A[(p.Depth-1)*p.AStride+len(p.Rows)+WidePadding:], p.B[(len(p.Columns)-1)*p.BStride+(p.Depth-1)*p.BStep]
	for t, count := 0, wideColumns; t < len(p.Columns); t += count {
		if len(p.Columns)-t < count {
			count = 1
		}
		first := 0
		if p.Lower {
			first = t
		}
		addWide(p, sums, first, t, count)
	}
}

// addWidePortable adds count columns from column t on, and the rows from first on.
func addWidePortable(p *WideProduct, sums []Wide, first, t, count int) {
	rows := p.Rows[first:]
	for c := t; c < t+count; c++ {
		column := sums[int(p.Columns[c])*p.Stride:]
		for k := range p.Depth {
			b := p.B[c*p.BStride+k*p.BStep]
			for i, a := range p.A[k*p.AStride+first:][:len(rows)] {
				column[rows[i]] = column[rows[i]].plus(a, b)
			}
		}
	}
}

// plus returns a running sum plus a·b. It is Knuth's two-sum, in which the term's
// part also takes the product's rounding error.
func (s Wide) plus(a, b Wide) Wide {
	next := s.Hi + float64(a.Hi*b.Hi)
	part := next - s.Hi
	return Wide{next, s.Lo + (math.FMA(a.Lo, b.Hi, math.FMA(a.Hi, b.Lo, math.FMA(a.Hi, b.Hi, -part))) + (s.Hi - (next - part)))}
}

// DotWide adds each a[k]·x[rows[k]] to a running sum. It goes down through a, as
// a backward solve does. Rows are not checked against the length of x.
func DotWide(sum Wide, a, x []Wide, rows []int32) Wide {
	a = a[:len(rows)]
	left := len(rows)
	if left >= 3*LaneCount {
		var sums [LaneCount]Wide
		var lanes int
		left, lanes = dotWideTail(&sums, a, x, rows)
		for _, lane := range sums[:lanes] {
			sum = sum.plus(lane, Wide{Hi: 1})
		}
	}
	for k := left - 1; k >= 0; k-- {
		sum = sum.plus(a[k], x[rows[k]])
	}
	return sum
}

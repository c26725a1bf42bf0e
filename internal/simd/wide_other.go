//go:build !amd64 || purego

package simd

func dotWideTail(_ *[LaneCount]Wide, _, _ []Wide, rows []int32) (left, lanes int) {
	return len(rows), 0
}

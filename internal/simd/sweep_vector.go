//go:build (amd64 || arm64) && !purego

package simd

import "unsafe"

// sweepKernel is the form of every sweep in assembly.
type sweepKernel func(y, lines, visits *byte, count int, noise *int32, drops *float32, total *[8]float64)

// runSweep calls the one of three kernels that suits the precision and the total.
func runSweep[T Float](singles, doubles, tolled sweepKernel, y []T, lines *Lines[T], visits []Visit, noise []int32, drops []float32, total *Lanes) {
	kernel := doubles
	if total != nil {
		kernel = tolled
	} else if Width[T]() > LaneCount {
		kernel = singles
	}
	kernel(address(&y[0]), address(lines), address(&visits[0]), len(visits), &noise[0], unsafe.SliceData(drops), total)
}

func address[T any](value *T) *byte { return (*byte)(unsafe.Pointer(value)) }

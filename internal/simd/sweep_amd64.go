//go:build !purego

package simd

//go:generate go run -C _asm ./sweep -out ../sweep_amd64.s -stubs ../sweep_stubs_amd64.go -pkg simd

func sweep[T Float](y []T, lines *Lines[T], visits []Visit, noise []int32, drops []float32, total *Lanes) {
	switch active {
	case AVX512:
		runSweep(sweepSinglesAVX512, sweepDoublesAVX512, sweepTolledAVX512, y, lines, visits, noise, drops, total)
	case AVX2:
		runSweep(sweepSinglesAVX2, sweepDoublesAVX2, sweepTolledAVX2, y, lines, visits, noise, drops, total)
	default:
		sweepPortable(y, lines, visits, noise, drops, total)
	}
}

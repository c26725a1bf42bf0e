//go:build !purego

package simd

import "math"

//go:generate go run -C _asm ./truncate -out ../truncate_amd64.s -stubs ../truncate_stubs_amd64.go -pkg simd

func truncate(t *Truncation, z, logWeights, low, high []float64) {
	switch oneSided := math.IsInf(t.Lower, -1); {
	case active == AVX512 && oneSided:
		weighBelowAVX512(&t.Lower, &z[0], &logWeights[0], &low[0], &high[0], len(z))
	case active == AVX512:
		weighBetweenAVX512(&t.Lower, &z[0], &logWeights[0], &low[0], &high[0], len(z))
	case active == AVX2 && oneSided:
		weighBelowAVX2(&t.Lower, &z[0], &logWeights[0], &low[0], &high[0], len(z))
	case active == AVX2:
		weighBetweenAVX2(&t.Lower, &z[0], &logWeights[0], &low[0], &high[0], len(z))
	default:
		truncatePortable(t, z, logWeights, low, high)
		return
	}
	if active == AVX512 {
		quantilesAVX512(&z[0], len(z))
	} else {
		quantilesAVX2(&z[0], len(z))
	}
}

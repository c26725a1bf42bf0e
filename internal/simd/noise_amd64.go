//go:build !purego

package simd

//go:generate go run -C _asm ./noise -out ../noise_amd64.s -stubs ../noise_stubs_amd64.go -pkg simd

func fillNoise(n *Noise, dst []int32) {
	switch active {
	case AVX512:
		fillNoiseAVX512(&n[0][0], &dst[0], len(dst))
	case AVX2:
		fillNoiseAVX2(&n[0][0], &dst[0], len(dst))
	default:
		fillNoisePortable(n, dst)
	}
}

func exponentials(dst []float32, noise []int32, mean float32) {
	switch active {
	case AVX512:
		exponentialsAVX512(&dst[0], &noise[0], len(dst), mean)
	case AVX2:
		exponentialsAVX2(&dst[0], &noise[0], len(dst), mean)
	default:
		exponentialsPortable(dst, noise, mean)
	}
}

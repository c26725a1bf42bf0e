//go:build !amd64 || purego

package simd

func truncate(t *Truncation, z, logWeights, low, high []float64) {
	truncatePortable(t, z, logWeights, low, high)
}

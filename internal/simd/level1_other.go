//go:build !amd64 || purego

package simd

func fold64Head(_ []float64, _ float64) (done int) { return 0 }

func range64Head(x []float64) (low, high float64, done int) { return x[0], x[0], 0 }

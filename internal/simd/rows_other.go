//go:build !amd64 || purego

package simd

func sumAndLeastHead(_ []float64) (sum, least float64, done int) { return 0, 0, 0 }

func mixRowsHead(_, _ []float64, _ *[2][MixedRows]float64, _ []float64) (done int) { return 0 }

func addScaledExactlyHead(_, _ []float64, _ float64, _ []float64, _ float64) (total, rest float64, done int) {
	return 0, 0, 0
}

func balancedVector(_, _ []float64, _, _ int, _ float64) (balanced, done bool) { return false, false }

package simd_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestTileMatchesItsTwin(t *testing.T) {
	const stride = 31
	run := func(depth, aRow, aCol int) []float64 {
		rng := random.New(1, depth)
		data := make([]float64, 3*stride*stride)
		for i := range data {
			data[i] = rng.NormFloat64()
		}
		a, b, c := data, data[stride*stride:], data[2*stride*stride:]
		simd.Tile(depth, -0.7, a, aRow, aCol, b, stride, c, stride)
		return data
	}
	testkit.EachKernel(t, func(t *testing.T) {
		for _, shape := range [][3]int{{1, stride, 1}, {29, stride, 1}, {17, 1, stride}} {
			got := run(shape[0], shape[1], shape[2])
			restore := simd.Use(simd.Portable)
			want := run(shape[0], shape[1], shape[2])
			restore()
			if !floats.EqualApprox(got, want, 1e-13) {
				t.Errorf("depth and strides %v: the kernel differs from its twin", shape)
			}
		}
	})
}

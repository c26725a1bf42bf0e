package simd_test

import (
	"math/big"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestCombineHasThirtyDigits(t *testing.T) {
	const count, stride = 7, 23
	stream := random.New(1)
	wide := func(n int) simd.Wide {
		w := simd.NewWide(n)
		for i := range n {
			w.Hi[i] = stream.NormFloat64()
			w.Lo[i] = w.Hi[i] * stream.NormFloat64() * 1e-17
		}
		return w
	}
	exact := func(w simd.Wide, i int) *big.Float {
		return new(big.Float).SetPrec(300).Add(big.NewFloat(w.Hi[i]), big.NewFloat(w.Lo[i]))
	}
	columns, weights := wide(count*stride), wide(count)
	testkit.EachKernel(t, func(t *testing.T) {
		for n := 1; n <= stride; n++ {
			got := wide(n)
			simd.Combine(got, columns, weights, n, count, stride)
			for i := range n {
				missed := exact(got, i)
				for k := range count {
					term := exact(columns, k*stride+i)
					missed.Sub(missed, term.Mul(term, exact(weights, k)))
				}
				if size, _ := missed.Abs(missed).Float64(); size > 1e-30 {
					t.Fatalf("entry %d of %d is off by %g", i, n, size)
				}
			}
		}
	})
}

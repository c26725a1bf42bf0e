package simd_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func TestSparseRowsMultiplyLikeADenseMatrix(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		testkit.Property(t, func(t *rapid.T) {
			rng := random.New(rapid.Uint64().Draw(t, "seed"))
			rows, columns := rapid.IntRange(1, 9).Draw(t, "rows"), rapid.IntRange(1, 20).Draw(t, "columns")
			full, a := mat.NewDense(rows, columns, nil), sparse.New(columns, 0)
			for i := range rows {
				for _, j := range rng.Perm(columns)[:rng.IntN(columns+1)] {
					full.Set(i, j, rng.NormFloat64())
					a.Put(j, full.At(i, j))
				}
				a.EndRow()
			}
			src, got := make([]simd.Lanes, columns), make([]simd.Lanes, rows)
			for _, values := range [][]float64{simd.Flatten(src), simd.Flatten(got)} {
				for i := range values {
					values[i] = rng.NormFloat64()
				}
			}
			a.Multiply(got, src)

			var want mat.Dense
			want.Mul(full, mat.NewDense(columns, simd.LaneCount, simd.Flatten(src)))
			if !floats.EqualApprox(simd.Flatten(got), want.RawMatrix().Data, 1e-12) {
				t.Fatalf("got %v, want %v", got, want.RawMatrix().Data)
			}
		})
	})
}

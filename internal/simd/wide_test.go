package simd_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func exactly(w simd.Wide) *big.Float {
	return new(big.Float).SetPrec(300).Add(big.NewFloat(w.Hi), big.NewFloat(w.Lo))
}

func TestWideProductHasThirtyDigitsAndTouchesNothingElse(t *testing.T) {
	const depth, stride, height = 7, 23, 40
	stream := random.New(1)
	numbers := func(n int) []simd.Wide {
		w := make([]simd.Wide, n)
		for i := range w {
			w[i].Hi = stream.NormFloat64()
			w[i].Lo = w[i].Hi * stream.NormFloat64() * 1e-17
		}
		return w
	}
	p := simd.WideProduct{
		Columns: []int32{5, 0, 2, 3, 7, 1}, A: numbers(depth*stride + simd.WidePadding), B: numbers(6 * stride),
		Stride: height, AStride: stride, BStride: 1, BStep: 9, Depth: depth,
	}
	before := numbers(8 * height)
	for _, row := range stream.Perm(height)[:stride] {
		p.Rows = append(p.Rows, int32(row))
		want := make([]*big.Float, len(before))
		for e := range want {
			want[e] = exactly(before[e])
		}
		for c, column := range p.Columns {
			for i, row := range p.Rows {
				for k := range depth {
					term, sum := exactly(p.A[k*stride+i]), want[column*height+row]
					sum.Add(sum, term.Mul(term, exactly(p.B[c+9*k])))
				}
			}
		}
		testkit.EachKernel(t, func(t *testing.T) {
			got := slices.Clone(before)
			p.AddTo(got)
			for e := range got {
				missed := exactly(got[e])
				if size, _ := missed.Abs(missed.Sub(missed, want[e])).Float64(); size > 1e-30 {
					t.Fatalf("with %d rows, entry %d is off by %g", len(p.Rows), e, size)
				}
			}
		})
	}
}

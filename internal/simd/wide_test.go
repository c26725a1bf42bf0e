package simd_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func exactly(w simd.Wide) *big.Float {
	return new(big.Float).SetPrec(300).Add(big.NewFloat(w.Hi), big.NewFloat(w.Lo))
}

func wideNumbers(stream *rand.Rand, n int) []simd.Wide {
	w := make([]simd.Wide, n)
	for i := range w {
		w[i].Hi = stream.NormFloat64()
		w[i].Lo = w[i].Hi * stream.NormFloat64() * 1e-17
	}
	return w
}

func TestDotWideHasThirtyDigits(t *testing.T) {
	const most = 50
	stream := random.New(1)
	a, x := wideNumbers(stream, most), wideNumbers(stream, most)
	testkit.EachKernel(t, func(t *testing.T) {
		var rows []int32
		want := exactly(x[0])
		for k, row := range stream.Perm(most) {
			term := exactly(a[k])
			rows, want = append(rows, int32(row)), want.Add(want, term.Mul(term, exactly(x[row])))
			missed := exactly(simd.DotWide(x[0], a, x, rows))
			if size, _ := missed.Abs(missed.Sub(missed, want)).Float64(); size > 3e-30 {
				t.Fatalf("a sum of %d terms is off by %g", len(rows), size)
			}
		}
	})
}

func TestWideProductHasThirtyDigitsAndTouchesNothingElse(t *testing.T) {
	const depth, stride, height = 7, 23, 40
	stream := random.New(1)
	p := simd.WideProduct{
		Columns: []int32{5, 0, 2, 3, 7, 1}, A: wideNumbers(stream, depth*stride+simd.WidePadding), B: wideNumbers(stream, 6*stride),
		Stride: height, AStride: stride, BStride: 1, BStep: 9, Depth: depth,
	}
	before := wideNumbers(stream, 8*height)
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

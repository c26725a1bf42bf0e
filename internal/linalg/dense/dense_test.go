package dense_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

// noise returns a block in the middle of a larger random matrix.
func noise(rows, cols int, transposed bool) dense.Matrix {
	if transposed {
		return noise(cols, rows, false).T()
	}
	rng := random.New(1, rows, cols)
	data := make([]float64, (rows+2)*(cols+3))
	for i := range data {
		data[i] = rng.NormFloat64()
	}
	return dense.Of(rows+2, cols+3, data).View(1, 2, rows, cols)
}

func positive(n int) dense.Matrix {
	a := dense.New(n, n)
	dense.Syrk(1, 1/float64(n), noise(n, 2*n, false), 0, a)
	dense.Symmetrize(a)
	return a
}

func toGonum(m dense.Matrix) *mat.Dense {
	g := mat.NewDense(m.Rows, m.Cols, nil)
	g.Apply(func(i, j int, _ float64) float64 { return m.At(i, j) }, g)
	return g
}

func lowerOf(m dense.Matrix) *mat.TriDense {
	l := mat.NewTriDense(m.Rows, mat.Lower, nil)
	l.Copy(toGonum(m))
	return l
}

func times(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func near(t *testing.T, what string, got, want mat.Matrix) {
	t.Helper()
	if !mat.EqualApprox(got, want, 1e-10) {
		rows, cols := got.Dims()
		t.Errorf("%s is wrong at %d × %d", what, rows, cols)
	}
}

func TestGemm(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		for _, s := range [][3]int{{1, 1, 1}, {8, 5, 24}, {13, 300, 29}, {1030, 3, 250}} {
			for flags := range 8 {
				a, b, c := noise(s[0], s[1], flags&1 > 0), noise(s[1], s[2], flags&2 > 0), noise(s[0], s[2], flags&4 > 0)
				want := times(toGonum(a), toGonum(b))
				want.Apply(func(i, j int, v float64) float64 { return 2*v - 3*c.At(i, j) }, want)
				dense.Gemm(2, 2, a, b, -3, c)
				near(t, "the product", toGonum(c), want)
			}
		}
	})
}

func TestSyrkLeavesTheUpperTriangle(t *testing.T) {
	for _, n := range []int{1, 9, 50, 270} {
		a, c := noise(n, 40, n%2 == 0), noise(n, n, false)
		want := times(toGonum(a), toGonum(a).T())
		for i := range n {
			c.Set(i, i, math.NaN())
			for j := range i {
				want.Set(j, i, c.At(j, i))
			}
		}
		dense.Syrk(2, 1, a, 0, c)
		near(t, "a·aᵀ", toGonum(c), want)
	}
}

func TestFactorSolveAndInvert(t *testing.T) {
	for _, n := range []int{1, 7, 24, 25, 61, 150} {
		a := positive(n)
		l := a.Clone()
		if !dense.Cholesky(2, l) {
			t.Fatalf("order %d: a positive definite matrix was refused", n)
		}
		factor := lowerOf(l)
		near(t, "L·Lᵀ", times(factor, factor.T()), toGonum(a))
		for _, transposed := range []bool{false, true} {
			b := noise(n, 253, transposed)
			want := toGonum(b)
			dense.SolveLower(2, l, b)
			dense.SolveUpper(2, l.T(), b)
			near(t, "the solution", times(toGonum(a), toGonum(b)), want)
		}
		inverse := l.Clone()
		dense.InvertLower(2, inverse)
		near(t, "L⁻¹", times(lowerOf(inverse), toGonum(a)), factor.T())
		dense.InvertCholesky(2, l)
		near(t, "a⁻¹", times(toGonum(l), times(toGonum(a), factor)), factor)

		a.Set(n-1, n-1, -1)
		if dense.Cholesky(2, a) {
			t.Errorf("order %d: an indefinite matrix was accepted", n)
		}
	}
}

func TestThreadsLeaveEveryBitAlone(t *testing.T) {
	invert := func(threads int) *mat.Dense {
		a := positive(611)
		dense.Cholesky(threads, a)
		dense.InvertCholesky(threads, a)
		return toGonum(a)
	}
	if !mat.Equal(invert(1), invert(5)) {
		t.Error("one thread and five give different inverses")
	}
}

func BenchmarkOneThread(b *testing.B) {
	for _, n := range []int{24, 100, 600, 2000} {
		a, c := positive(n), dense.New(n, n)
		run := func(name string, flopsPerCube float64, work func()) {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				for b.Loop() {
					work()
				}
				b.ReportMetric(flopsPerCube*float64(n*n*n*b.N)/float64(b.Elapsed()), "GFLOPS")
			})
		}
		run("Gemm", 2, func() { dense.Gemm(1, 1, a, a, 0, c) })
		run("Syrk", 1, func() { dense.Syrk(1, 1, a.T(), 0, c) })
		run("Cholesky", 1.0/3, func() { dense.Copy(c, a); dense.Cholesky(1, c) })
		run("Inverse", 1, func() { dense.Copy(c, a); dense.Cholesky(1, c); dense.InvertCholesky(1, c) })
	}
}

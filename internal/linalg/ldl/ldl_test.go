package ldl_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/ldl"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func sparseOf(a *mat.Dense) *sparse.Matrix {
	rows, columns := a.Dims()
	s := sparse.New(columns, 0)
	for i := range rows {
		for j, v := range a.RawRowView(i) {
			if v != 0 {
				s.Put(j, v)
			}
		}
		s.EndRow()
	}
	return s
}

// network has independent rows. Its first columns are full, and the others have a few entries.
func network(stream *rand.Rand, rows, full, entries int) *mat.Dense {
	a := mat.NewDense(rows, full+2*rows, nil)
	for i := range rows {
		for j := range full {
			a.Set(i, j, float64(1+stream.IntN(9)))
		}
		a.Set(i, full+i, 1)
		for range entries {
			a.Set(stream.IntN(rows), full+rows+i, float64(stream.IntN(7)-3))
		}
	}
	return a
}

func factorOf(t *testing.T, a *sparse.Matrix, threads int) *ldl.Factor {
	return ldl.New(ldl.NewPlan(t.Context(), a, math.Inf(1)), slices.Repeat([]float64{1}, a.Columns()), threads)
}

func randomWeights(stream *rand.Rand, n int) []float64 {
	weights := make([]float64, n)
	for j := range weights {
		weights[j] = math.Exp(stream.NormFloat64())
	}
	return weights
}

// checkAgainstCholesky compares a factor with dense algebra on its independent rows.
func checkAgainstCholesky(t *testing.T, whole *mat.Dense, f *ldl.Factor) {
	t.Helper()
	stream, rows := random.New(2), f.Independent()
	m, n := whole.Dims()
	weights, scaled := randomWeights(stream, n), mat.NewDense(len(rows), n, nil)
	for k, i := range rows {
		for j, w := range weights {
			scaled.Set(k, j, whole.At(i, j)*math.Sqrt(w))
		}
	}
	var normal mat.SymDense
	var reference mat.Cholesky
	if normal.SymOuterK(1, scaled); !reference.Factorize(&normal) {
		t.Fatal("the rows that were kept are dependent")
	}
	if health := f.Set(weights); health < 1e-12 || math.Abs(f.LogDet()-reference.LogDet()) > 1e-7 {
		t.Errorf("health %g and log determinant %v, want %v", health, f.LogDet(), reference.LogDet())
	}
	var solved mat.Dense
	_ = reference.SolveTo(&solved, scaled)
	for j, got := range f.Variances() {
		if want := weights[j] * (1 - mat.Dot(scaled.ColView(j), solved.ColView(j))); math.Abs(got-want) > 1e-7 {
			t.Fatalf("variance %d is %v, want %v", j, got, want)
		}
	}
	v := make([]dd.Float, m+len(f.Dense()))
	for k, i := range rows {
		v[i] = dd.Of(scaled.At(k, n-1) + scaled.At(k, 0))
	}
	f.Solve(v)
	for k, i := range rows {
		if want := solved.At(k, n-1) + solved.At(k, 0); math.Abs(v[i].Hi-want) > 1e-7 {
			t.Fatalf("entry %d of a solution is %v, want %v", i, v[i].Hi, want)
		}
	}
}

func TestFactorAgreesWithDenseAlgebra(t *testing.T) {
	testkit.EachKernel(t, func(t *testing.T) {
		for _, c := range []struct{ rows, full, entries int }{{1, 0, 1}, {60, 0, 2}, {200, 0, 6}, {300, 3, 4}} {
			a := network(random.New(1), c.rows, c.full, c.entries)
			f := factorOf(t, sparseOf(a), 2)
			if len(f.Dense()) != c.full || len(f.Independent()) != c.rows {
				t.Fatalf("%v: %d dense columns and rank %d", c, len(f.Dense()), len(f.Independent()))
			}
			checkAgainstCholesky(t, a, f)
		}
	})
}

// Each added row repeats an earlier one in the sparse columns. Together they
// differ from those in only two directions of the three dense columns.
func TestRankCountsRowsThatOnlyDenseColumnsTellApart(t *testing.T) {
	const rows, added = 280, 120
	first := network(random.New(1), rows, 3, 2)
	_, columns := first.Dims()
	a := first.Grow(added, 0).(*mat.Dense)
	for k := range added {
		row := a.RawRowView(rows + k)
		copy(row, a.RawRowView(k))
		floats.Add(row[:3], []float64{float64(k % 3), float64(k % 5), float64(k%3 + k%5)})
	}
	f := factorOf(t, sparseOf(a), 1)
	if rank := len(f.Independent()); rank != rows+2 || f.Entries() > 10*columns {
		t.Fatalf("rank %d with %d entries, want %d", rank, f.Entries(), rows+2)
	}
	checkAgainstCholesky(t, a, f)
}

// The rows are v[i] − 400 g + slack[i] = 0.
func TestDenseColumnAddsOneEntryToEachRow(t *testing.T) {
	for _, n := range []int{100, 1000, 20000} {
		a := sparse.New(2*n+1, 3*n)
		for i := range n {
			a.Put(0, -400)
			a.Put(1+i, 1)
			a.Put(1+n+i, 1)
			a.EndRow()
		}
		if entries := factorOf(t, a, 1).Entries(); entries > 2*n+1 {
			t.Errorf("%d rows have a factor of %d entries", n, entries)
		}
	}
}

func TestThreadsChangeNoBit(t *testing.T) {
	stream := random.New(1)
	a := sparseOf(network(stream, 900, 2, 5))
	weights := randomWeights(stream, a.Columns())
	var want []float64
	for _, threads := range []int{1, 2, 7} {
		f := factorOf(t, a, threads)
		got := append([]float64{f.Set(weights)}, f.Variances()...)
		v := slices.Repeat([]dd.Float{dd.Of(1)}, a.Rows()+len(f.Dense()))
		f.Solve(v)
		for _, x := range v {
			got = append(got, x.Hi, x.Lo)
		}
		if want == nil {
			want = got
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d threads differ from one", threads)
		}
	}
}

package gaussian_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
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

func normals(stream *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for j := range v {
		v[j] = stream.NormFloat64()
	}
	return v
}

// Both cores must agree with the inverse of the saddle-point matrix, on rows
// of which the first meets most others and the last depends on two.
func TestCoresSolveTheSaddlePointSystem(t *testing.T) {
	const rows, columns = 80, 150
	stream := random.New(1)
	a := mat.NewDense(rows+1, columns, nil)
	a.SetRow(0, normals(stream, columns))
	for i := range rows {
		for _, j := range []int{i, stream.IntN(columns), stream.IntN(columns)} {
			a.Set(i, j, float64(1+stream.IntN(4)))
		}
	}
	for i := rows - 20; i < rows; i++ { // some rows have a slack
		a.SetCol(i+30, make([]float64, rows+1))
		a.Set(i, i+30, -2)
	}
	floats.AddTo(a.RawRowView(rows), a.RawRowView(3), a.RawRowView(4))
	precision, force, r := normals(stream, columns), normals(stream, columns), normals(stream, rows)
	saddle := mat.NewDense(columns+rows, columns+rows, nil)
	for j := range precision {
		precision[j] = math.Exp(precision[j])
		saddle.Set(j, j, precision[j])
		for i := range rows {
			saddle.Set(columns+i, j, a.At(i, j))
			saddle.Set(j, columns+i, a.At(i, j))
		}
	}
	if err := saddle.Inverse(saddle); err != nil {
		t.Fatal(err)
	}
	var want mat.VecDense
	want.MulVec(saddle, mat.NewVecDense(columns+rows, slices.Concat(force, r)))
	var shift []dd.Float
	for _, v := range append(r, r[3]+r[4]) {
		shift = append(shift, dd.Of(v))
	}

	testkit.EachKernel(t, func(t *testing.T) {
		dense, err := gaussian.NewDense(t.Context(), sparseOf(a), 1)
		if err != nil {
			t.Fatal(err)
		}
		for _, core := range []gaussian.Core{gaussian.NewSparse(sparseOf(a)), dense} {
			if rank := len(core.Independent()); rank != rows {
				t.Fatalf("%T: rank %d, want %d", core, rank, rows)
			}
			core.Factor(precision)
			x, y := core.Mean(force, shift)
			pull, variances := sparseOf(a).Combine(y), core.Variances()
			for j := range x {
				got := []float64{x[j].Hi, variances[j], force[j] + pull[j].Hi}
				if want := []float64{want.AtVec(j), saddle.At(j, j), precision[j] * x[j].Hi}; !floats.EqualApprox(got, want, 1e-8) {
					t.Fatalf("%T: mean, variance and force of %d are %v, want %v", core, j, got, want)
				}
			}
		}
	})
}

// Without its first two columns the matrix loses a row, and two of the rest become alike.
func TestRestrictedCoreAgreesWithANewOne(t *testing.T) {
	const rows, columns = 30, 60
	stream, a := random.New(1), mat.NewDense(rows, columns, nil)
	for i := 1; i < rows; i++ {
		for _, j := range []int{i + 2, 2 + stream.IntN(columns-2), 2 + stream.IntN(columns-2)} {
			a.Set(i, j, float64(1+stream.IntN(4)))
		}
	}
	a.SetRow(5, a.RawRowView(6))
	a.Set(0, 0, 1)
	a.Set(5, 1, 1)
	kept := sparse.All(rows)[1:]
	part := sparseOf(a).Select(kept, sparse.All(columns)[2:])
	core, err := gaussian.Restrict(t.Context(), gaussian.NewSparse(sparseOf(a)), part, kept, 1)
	if err != nil {
		t.Fatal(err)
	}
	got, want := core.Variances(), gaussian.NewSparse(part).Variances()
	if rank := len(core.Independent()); rank != rows-2 || !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("rank %d and variances %v, want %d and %v", rank, got, rows-2, want)
	}
}

// Two rows differ only in variables 1e20 times narrower than the rest.
func TestNullKeepsNarrowDirections(t *testing.T) {
	a := sparseOf(mat.NewDense(2, 4, []float64{1, -1, 1, 0, 1, -1, 0, 1}))
	null := gaussian.NewNull(a, gaussian.NewSparse(a))
	if err := null.Factor(t.Context(), []float64{1e-20, 1e-20, 1e20, 3e20}); err != nil {
		t.Fatal(err)
	}
	got := null.Variances()
	if floats.Div(got, []float64{0.5e20, 0.5e20, 0.25e-20, 0.25e-20}); !floats.EqualApprox(got, []float64{1, 1, 1, 1}, 1e-12) {
		t.Errorf("variances are %v times the truth", got)
	}
}

// In the rows v[i] + slack[i] = 400 g, the first pair is so narrow that it sets g. Its
// multiplier is then the small difference of two terms, each over a tiny pivot.
func TestDenseColumnKeepsItsBalanceBesideNarrowVariables(t *testing.T) {
	const n = 100
	a := sparse.New(2*n+1, 3*n)
	for i := range n {
		a.Put(0, -400)
		a.Put(1+i, 1)
		a.Put(1+n+i, 1)
		a.EndRow()
	}
	precision, force, r := slices.Repeat([]float64{0.7}, 2*n+1), normals(random.New(1), 2*n+1), make([]dd.Float, n)
	precision[1], precision[1+n], r[0] = 3e20, 7e20, dd.Of(0.3)
	core := gaussian.NewSparse(a)
	core.Factor(precision)
	x, y := core.Mean(force, r)
	missed := x[0].Scale(precision[0]).Sub(a.Combine(y)[0]).Minus(force[0])
	if math.Abs(missed) > 1e-14 || math.Abs(a.Dot(0, x).Minus(0.3)) > 1e-28 {
		t.Errorf("the force on g is missed by %g, and the row by %g", missed, a.Dot(0, x).Minus(0.3))
	}
}

package nullspace_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/linalg/nullspace"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/random"
)

// The basis must solve the rows, have no large entry, and span a cell of the stated measure.
func TestTableauSpansTheNullSpace(t *testing.T) {
	const m, n = 40, 90
	stream := random.New(1)
	a, scaled, scale := sparse.New(n, 0), mat.NewDense(m, n, nil), make([]float64, n)
	logScales := 0.0
	for j := range scale {
		scale[j] = math.Exp(2 * stream.NormFloat64())
		logScales += math.Log(scale[j])
	}
	for i := range m {
		for j := range n {
			if j == i || stream.IntN(20) == 0 {
				value := float64(1 + stream.IntN(5))
				a.Put(j, value)
				scaled.Set(i, j, value*scale[j])
			}
		}
		a.EndRow()
	}
	tableau, err := nullspace.New(t.Context(), a, scale)
	if err != nil || len(tableau.Free) != n-m {
		t.Fatalf("%d free variables, %v", len(tableau.Free), err)
	}
	basis := mat.NewDense(n, n-m, nil)
	for j := range n {
		tableau.Terms(j, func(place int, rate float64) { basis.Set(j, place, rate) })
	}
	var missed, rowGram, basisGram mat.Dense
	missed.Mul(scaled, basis)
	if largest := max(mat.Max(basis), -mat.Min(basis)); largest > 2 || mat.Norm(&missed, 2) > 1e-11 {
		t.Errorf("the largest entry is %g, and the rows are missed by %g", largest, mat.Norm(&missed, 2))
	}
	rowGram.Mul(scaled, scaled.T())
	basisGram.Mul(basis.T(), basis)
	rows, _ := mat.LogDet(&rowGram)
	cell, _ := mat.LogDet(&basisGram)
	if want := logScales + (cell-rows)/2; math.Abs(tableau.LogCell-want) > 1e-6 {
		t.Errorf("the cell's log measure is %v, want %v", tableau.LogCell, want)
	}
}

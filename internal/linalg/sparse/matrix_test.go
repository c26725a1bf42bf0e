package sparse_test

import (
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

func matrixOf(rows ...[]float64) *sparse.Matrix {
	a := sparse.New(len(rows[0]), 0)
	for _, row := range rows {
		for j, value := range row {
			if value != 0 {
				a.Put(j, value)
			}
		}
		a.EndRow()
	}
	return a
}

func equal(a, b *sparse.Matrix) bool {
	return a.Columns() == b.Columns() && slices.Equal(a.Start, b.Start) && slices.Equal(a.To, b.To) && slices.Equal(a.Values(), b.Values())
}

func TestTransposeAndSelect(t *testing.T) {
	a := matrixOf([]float64{1, 0, 2, 0}, []float64{0, 0, 0, 0}, []float64{3, 4, 5, 0})
	if want := matrixOf([]float64{1, 0, 3}, []float64{0, 0, 4}, []float64{2, 0, 5}, []float64{0, 0, 0}); !equal(a.Transpose(), want) {
		t.Errorf("the transpose is %v", a.Transpose())
	}
	if got := a.Select([]int{2, 0}, []int{1, 2}); !equal(got, matrixOf([]float64{4, 5}, []float64{0, 2})) {
		t.Errorf("the selection is %v", got)
	}
}

func TestProductsKeepWhatCancellationLeaves(t *testing.T) {
	a, x := matrixOf([]float64{3, 1, -3}), []dd.Float{dd.Of(0.1), dd.Of(1e-25), dd.Of(0.1)}
	if dot, combined := a.Dot(0, x).Hi, a.Transpose().Combine(x)[0].Hi; dot < 0.99e-25 || dot > 1.01e-25 || combined != dot {
		t.Errorf("the products are %g and %g, want 1e-25", dot, combined)
	}
}

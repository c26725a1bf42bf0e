package gaussian

import (
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Sparse is the core that factors A W Aᵀ, where W holds the reciprocals of the
// precisions, which must be positive. It works in double-double arithmetic,
// because one model's widths can range from 1e-9 to 1e6 and W holds their squares.
type Sparse struct {
	*sparse.Normal
	a       *sparse.Matrix
	weights []float64
}

// NewSparse returns the sparse core of a matrix.
func NewSparse(a *sparse.Matrix) *Sparse { return newSparse(a, sparse.Order(a), ones(a.Columns())) }

func newSparse(a *sparse.Matrix, ordering sparse.Ordering, weights []float64) *Sparse {
	return &Sparse{sparse.NewNormal(a, ordering, weights), a, weights}
}

// Factor implements [Core].
func (s *Sparse) Factor(precision []float64) float64 {
	for j, p := range precision {
		s.weights[j] = 1 / p
	}
	return s.Normal.Factor(s.weights)
}

// Mean implements [Core].
func (s *Sparse) Mean(force []float64, r []dd.Float) (x, y []dd.Float) {
	x, y = make([]dd.Float, s.a.Columns()), make([]dd.Float, s.a.Rows())
	copy(y, r)
	if force != nil {
		for j, f := range force {
			x[j] = dd.Of(f).Scale(s.weights[j])
		}
		for i := range y {
			y[i] = y[i].Sub(s.a.Dot(i, x))
		}
	}
	s.Solve(y)
	for j, pull := range s.a.Combine(y) {
		x[j] = x[j].Add(pull.Scale(s.weights[j]))
	}
	return x, y
}

// Variances implements [Core].
func (s *Sparse) Variances() []float64 {
	variances := make([]float64, len(s.weights))
	for j, leverage := range s.Leverages() {
		variances[j] = s.weights[j] * dd.Of(1).Sub(leverage.Scale(s.weights[j])).Hi
	}
	return variances
}

package gaussian

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/ldl"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// Sparse is the core that factors A W Aᵀ, where W holds the reciprocals of the
// precisions, which must be positive. It works in double-double arithmetic,
// because one model's widths can range from 1e-9 to 1e6 and W holds their squares.
type Sparse struct {
	plan        *ldl.Plan
	factor      *ldl.Factor
	a, byColumn *sparse.Matrix
	weights     []float64
	threads     int
	lopsided    bool
}

// NewSparse returns the sparse core of a matrix. It runs on one thread.
func NewSparse(a *sparse.Matrix) *Sparse {
	return newSparse(a, ldl.NewPlan(context.Background(), a, math.Inf(1)), ones(a.Columns()), 1)
}

func newSparse(a *sparse.Matrix, plan *ldl.Plan, weights []float64, threads int) *Sparse {
	s := &Sparse{plan: plan, factor: ldl.New(plan, weights, threads), a: a, byColumn: a.Transpose(), weights: weights, threads: threads}
	s.judgeBalance()
	return s
}

// Independent implements [Core].
func (s *Sparse) Independent() []int { return s.factor.Independent() }

// LogDet returns the logarithm of the determinant of A W Aᵀ, over the independent rows.
func (s *Sparse) LogDet() float64 { return s.factor.LogDet() }

// Factor implements [Core].
func (s *Sparse) Factor(precision []float64) float64 {
	for j, p := range precision {
		s.weights[j] = 1 / p
	}
	health := s.factor.Set(s.weights)
	s.judgeBalance()
	return health
}

func (s *Sparse) judgeBalance() {
	const tolerable = 1e12
	s.lopsided = s.factor.Lopsidedness() > tolerable
}

// Mean implements [Core].
func (s *Sparse) Mean(force []float64, r []dd.Float) (x, y []dd.Float) {
	m, dense := s.a.Rows(), s.factor.Dense()
	x, y = make([]dd.Float, s.a.Columns()), make([]dd.Float, m+len(dense))
	copy(y, r)
	if force != nil {
		for j, f := range force {
			x[j] = dd.Of(f).Scale(s.weights[j])
		}
		for k, j := range dense {
			x[j], y[m+k] = dd.Float{}, dd.Of(-force[j])
		}
		s.inParts(m, func(from, to int) {
			for i := from; i < to; i++ {
				y[i] = y[i].Sub(s.a.Dot(i, x))
			}
		})
	}
	s.factor.Solve(y)
	if s.lopsided {
		s.refine(y, force)
	}
	s.inParts(len(x), func(from, to int) {
		for j := from; j < to; j++ {
			x[j] = x[j].Add(s.byColumn.Dot(j, y).Scale(s.weights[j]))
		}
	})
	for k, j := range dense {
		x[j] = y[m+k]
	}
	return x, y[:m:m]
}

// inParts shares out the numbers below n, for a pass over the matrix.
func (s *Sparse) inParts(n int, do func(from, to int)) {
	const entriesPerPart = 1 << 14
	parts := 1 + s.a.Entries()/entriesPerPart
	parallel.Each(s.threads, parts, func(_, k int) { do(k*n/parts, (k+1)*n/parts) })
}

// refine corrects a solution for what it misses of the dense columns' equations.
func (s *Sparse) refine(solution []dd.Float, force []float64) {
	m, missed := s.a.Rows(), make([]dd.Float, len(solution))
	for k, j := range s.factor.Dense() {
		missed[m+k] = solution[m+k].Div(dd.Of(s.weights[j])).Sub(s.byColumn.Dot(j, solution))
		if force != nil {
			missed[m+k] = missed[m+k].Sub(dd.Of(force[j]))
		}
	}
	s.factor.Solve(missed)
	for i, change := range missed {
		solution[i] = solution[i].Add(change)
	}
}

// Variances implements [Core].
func (s *Sparse) Variances() []float64 { return s.factor.Variances() }

package ldl

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/ordering"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Plan says which columns of a matrix are split off, and in what order its rows
// are eliminated.
type Plan struct {
	a     *sparse.Matrix
	thin  *sparse.Matrix // a, with the dense columns left empty
	dense []int
	rows  []int
	// Work estimates the multiplications in one factorisation.
	Work float64
}

// NewPlan plans the factorisation of a matrix. It returns nil if that would take
// far more multiplications than the limit, or if ctx ends.
func NewPlan(ctx context.Context, a *sparse.Matrix, limit float64) *Plan {
	p := &Plan{a: a, thin: a, dense: DenseColumns(a)}
	if len(p.dense) > 0 {
		p.thin = withoutColumns(a, p.dense)
	}
	counts := p.thin.ColumnCounts()
	for _, count := range counts {
		p.Work += float64(count) * float64(count) / 2
	}
	if p.Work > limit {
		return nil
	}
	plain, hubs := splitHubs(p.thin, counts)
	shared := sparse.Where(len(counts), func(j int) bool { return counts[j] > 1 })
	forest := order(ctx, p.thin.Select(plain, shared), 4*limit)
	if forest == nil {
		return nil
	}
	for _, k := range forest.Order {
		p.rows = append(p.rows, plain[k])
	}
	p.rows = append(p.rows, hubs...)
	p.Work = max(p.Work, forest.Flops/4+math.Pow(float64(len(hubs)), 3)/6)
	return p
}

// Restrict returns a plan for a matrix of some rows and columns of this plan's, in the
// same order of elimination. It returns nil if the part differs enough to deserve its own.
func (p *Plan) Restrict(part *sparse.Matrix, rows []int) *Plan {
	q := &Plan{a: part, thin: part, dense: DenseColumns(part), Work: p.Work}
	if 10*part.Columns() < 9*p.a.Columns() || len(q.dense) != len(p.dense) {
		return nil
	}
	if len(q.dense) > 0 {
		q.thin = withoutColumns(part, q.dense)
	}
	for _, i := range p.rows {
		if k, isKept := slices.BinarySearch(rows, i); isKept {
			q.rows = append(q.rows, k)
		}
	}
	return q
}

// order tries a second rule where that costs little beside the factorisations.
func order(ctx context.Context, a *sparse.Matrix, flops float64) *ordering.Forest {
	const dear = 2000 // operations for each entry of the matrix
	best := ordering.OfProduct(ctx, a, ordering.LeastDegree, ordering.Limit{Flops: flops, Entries: math.Inf(1)})
	if best == nil || best.Flops < dear*float64(a.Entries()) {
		return best
	}
	other := ordering.OfProduct(ctx, a, ordering.LeastFill, ordering.Limit{Flops: best.Flops, Entries: math.Inf(1)})
	return cmp.Or(other, best)
}

// splitHubs sets aside the rows, such as that of water in a metabolic model,
// that meet so many others that they will come last anyway.
func splitHubs(a *sparse.Matrix, counts []int) (plain, hubs []int) {
	limit := max(100, int(3*math.Sqrt(float64(a.Rows()))), 4*a.Entries()/max(a.Rows(), 1))
	meetings := make([]int, a.Rows())
	for i := range meetings {
		for _, j := range a.Neighbours(i) {
			meetings[i] += min(counts[j]-1, 1)
		}
		if meetings[i] > limit {
			hubs = append(hubs, i)
		} else {
			plain = append(plain, i)
		}
	}
	slices.SortStableFunc(hubs, func(p, q int) int { return cmp.Compare(meetings[p], meetings[q]) })
	return plain, hubs
}

// DenseColumns lists the few columns that join so many rows that elimination must
// leave them to the end. Splitting one off is safest in rows that have a slack,
// such as those that couple fluxes to growth, so it takes fewer of those.
func DenseColumns(a *sparse.Matrix) []int {
	const many, slackRow = 256, 6
	counts, sizes := a.ColumnCounts(), make([]int, a.Columns())
	for i := range a.Rows() {
		size, columns := 1, a.Neighbours(i)
		// The slack of an inequality comes last in its row.
		if len(columns) > 0 && counts[columns[len(columns)-1]] == 1 && len(columns) <= slackRow {
			size = slackRow
		}
		for _, j := range columns {
			sizes[j] += size
		}
	}
	dimension := a.Columns() - a.Rows()
	for least := many; ; least *= 4 {
		dense, saved := sparse.Where(len(sizes), func(j int) bool { return sizes[j] > least }), 0.0
		for _, j := range dense {
			saved += math.Pow(float64(counts[j]), 3)
		}
		if 8*len(dense) <= max(dimension, 8) && math.Pow(float64(len(dense)), 3) <= saved {
			return dense
		}
	}
}

func withoutColumns(a *sparse.Matrix, columns []int) *sparse.Matrix {
	omitted := make([]bool, a.Columns())
	for _, j := range columns {
		omitted[j] = true
	}
	rest := sparse.New(a.Columns(), a.Entries())
	for i := range a.Rows() {
		index, values := a.Row(i)
		for k, j := range index {
			if !omitted[j] {
				rest.Put(int(j), values[k])
			}
		}
		rest.EndRow()
	}
	return rest
}

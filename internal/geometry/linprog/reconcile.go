package linprog

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// worstRow returns the row that x misses by most, or −1 if it misses none by
// more than a small part of its tolerance.
func (p *Problem) worstRow(x []dd.Float) int {
	worst, most := -1, 0.01
	for i, missed := range p.residual(x) {
		if share := math.Abs(missed.Hi) / p.tolerance(i, x); share > most {
			worst, most = i, share
		}
	}
	return worst
}

// reconcile deals with rows that disagree at x. The round-off of many rows can
// pile up in the one that was left out as dependent, so it is spread over them
// all by least squares. If that keeps each within its tolerance, B is changed to
// match, and otherwise the body is empty.
func (r *reduction) reconcile(x []dd.Float) error {
	movable := sparse.Where(len(x), func(j int) bool {
		return !r.fixed[j] || x[j].Minus(r.Lower[j]) > 0 && x[j].Minus(r.Upper[j]) < 0
	})
	// Variables that the rows fixed move too, since they carry round-off along.
	part := r.A.Select(sparse.All(len(r.B)), movable)
	slacks := part.Slacks()
	rows := sparse.Where(len(r.B), func(i int) bool { return slacks[i] < 0 || r.fixed[movable[slacks[i]]] })
	elastic := sparse.New(len(movable)+len(rows), 0)
	precision := slices.Repeat([]float64{1}, len(movable))
	for k, j := range movable {
		precision[k] = math.Pow(1+math.Abs(x[j].Hi), -2)
	}
	for k, i := range rows {
		columns, values := part.Row(i)
		for e, j := range columns {
			elastic.Put(int(j), values[e])
		}
		elastic.Put(len(movable)+k, max(r.tolerance(i, x), 1e-100))
		elastic.EndRow()
		precision = append(precision, 1)
	}
	core := gaussian.NewSparse(elastic)
	core.Factor(precision)
	step, _ := core.Mean(nil, sparse.Gather(r.residual(x), rows))
	moved := slices.Clone(x)
	for k, j := range movable {
		if moved[j] = x[j].Add(step[k]); r.fixed[j] {
			r.fix(j, moved[j])
			moved[j] = r.x[j]
		}
	}
	missed := r.residual(moved)
	for _, i := range rows {
		if math.Abs(missed[i].Hi) > r.tolerance(i, x) {
			return ErrEmpty
		}
		r.B[i] = r.B[i].Sub(missed[i])
		r.rowSizes[i] += math.Abs(missed[i].Hi) / (roundOff / 10)
	}
	if r.reconciled++; r.reconciled > maxSteps/10 {
		return ErrPrecision
	}
	return nil
}

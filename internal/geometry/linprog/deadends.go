package linprog

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// fixDeadEnds fixes whatever single rows decide, until they decide no more. It
// never declares the body empty: a row that cannot be met is left for reconcile.
func (r *reduction) fixDeadEnds() {
	queue := sparse.All(len(r.B))
	queued := slices.Repeat([]bool{true}, len(r.B))
	var rowsOf *sparse.Matrix
	for ; len(queue) > 0; queue = queue[1:] {
		queued[queue[0]] = false
		for _, j := range r.fixByRow(queue[0]) {
			if rowsOf == nil {
				rowsOf = r.A.Transpose()
			}
			rows, _ := rowsOf.Row(j)
			for _, i := range rows {
				if !queued[i] {
					queue, queued[i] = append(queue, int(i)), true
				}
			}
		}
	}
}

// fixByRow fixes the variables of a row that has only one left, or that is met
// only when all are at their bounds. It returns them.
func (r *reduction) fixByRow(i int) (fixed []int) {
	columns, values := r.A.Row(i)
	open, last := 0, 0
	for k, j := range columns {
		if !r.fixed[j] {
			open, last = open+1, k
		}
	}
	if open == 1 {
		j := int(columns[last])
		r.x[j] = dd.Float{}
		rest, size := r.B[i].Sub(r.A.Dot(i, r.x)), r.fixedSize(i)
		if math.Abs(rest.Hi) <= min(roundOff/4, 2*r.dataRoundOff())*size {
			rest = dd.Float{}
		}
		r.derive(j, rest.Div(dd.Of(values[last])), size/math.Abs(values[last]))
		return []int{j}
	}
	for _, sign := range []float64{1, -1} {
		if !r.forces(i, sign) {
			continue
		}
		for k, j := range columns {
			if !r.fixed[j] {
				r.fix(int(j), dd.Of(r.pressed(int(j), sign*values[k])))
				fixed = append(fixed, int(j))
			}
		}
	}
	return fixed
}

// forces says whether sign times row i is already as large as it may be when
// each of its terms is least. A row with more room than round-off is left to the search.
func (r *reduction) forces(i int, sign float64) bool {
	room, magnitude := r.B[i].Scale(sign), r.fixedSize(i)
	columns, values := r.A.Row(i)
	for k, j := range columns {
		value := r.x[j]
		if !r.fixed[j] {
			value = dd.Of(r.pressed(int(j), sign*values[k]))
		}
		if !finite(value.Hi) {
			return false
		}
		term := value.Scale(sign * values[k])
		room, magnitude = room.Sub(term), magnitude+math.Abs(term.Hi)
	}
	return room.Hi <= min(roundOff/8, r.dataRoundOff())*magnitude
}

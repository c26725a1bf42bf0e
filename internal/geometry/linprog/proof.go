package linprog

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// mayPress says whether a proof may leave z on variable j, and so use its bound.
// On every other variable the rows must cancel.
type mayPress func(j int, z float64) bool

// pin is a side that holds with equality. A thin one may have a little room.
type pin struct {
	side
	thin bool
}

// pins returns the squeezed sides that have no room beyond the given share of the
// values around them.
func (s *search) pins(ctx context.Context, q *squeeze, share float64) ([]pin, error) {
	c := s.purify(q)
	signs := make([]float64, len(s.x))
	for _, side := range q.sides {
		signs[side.variable] = side.sign
	}
	squeezed := func(j int, z float64) bool { return signs[j]*z > 0 }
	// At an optimal face a bound may bear so lightly that it is never squeezed.
	light := func(j int, z float64) bool {
		return squeezed(j, z) || math.Abs(z*s.x[j].Minus(s.pressed(j, z))) <= thin*c.limits
	}
	for _, allowed := range []mayPress{squeezed, light} {
		y, err := s.proofWithin(ctx, c.y, allowed)
		if err != nil {
			return nil, err
		}
		if pins, err := s.pinnedBy(y, q, share); pins != nil || err != nil || c.limits == 0 {
			return pins, err
		}
	}
	return nil, nil
}

// pinnedBy judges the parts of a proof that have rows of their own apart, so that
// large values in one place excuse no gap in another.
func (s *search) pinnedBy(y []dd.Float, q *squeeze, share float64) ([]pin, error) {
	blocks := s.A.BlockLabels(support(y))
	parts := make([]sums, len(blocks))
	z := s.tally(y, s.x, s.missed, s.sizes, func(j int) *sums { return &parts[blocks[j]] }) // a region has no empty row
	terms := s.A.CombinedMagnitudes(y)
	var pins []pin
	for _, side := range q.sides {
		j := side.variable
		part := parts[blocks[j]]
		if part.provesEmpty() {
			return nil, ErrEmpty
		}
		if z[j]/q.z[j] > 0.1 && math.Abs(z[j]) > touching*terms[j] && part.provesPinned(share) {
			pins = append(pins, pin{side, s.leavesRoom(part)})
		}
	}
	return pins, nil
}

func support(y []dd.Float) []int {
	return sparse.Where(len(y), func(i int) bool { return y[i].Hi != 0 })
}

// proofWithin returns the part of some multipliers that bears on no variable but
// those allowed. It may be nothing.
func (s *search) proofWithin(ctx context.Context, y []dd.Float, allowed mayPress) ([]dd.Float, error) {
	// The rows that are plainly noise go first, lest they take true ones with them.
	for _, share := range []float64{0.5, 1e-3} {
		y = s.prune(y, allowed, share)
	}
	if slices.Equal(s.prune(y, allowed, storing), y) {
		return y, nil
	}
	polished, err := s.polish(ctx, y, allowed)
	if err != nil {
		return nil, err
	}
	if polished = s.prune(polished, allowed, cancelled); len(support(polished)) > 0 {
		return polished, nil
	}
	return s.prune(y, allowed, cancelled), nil
}

// prune drops the rows of each variable on which they fail to cancel to the given
// share of their own terms, until there is no such variable.
func (s *search) prune(y []dd.Float, allowed mayPress, share float64) []dd.Float {
	if s.rowsOf == nil {
		s.rowsOf = s.A.Transpose()
	}
	y = slices.Clone(y)
	queued := slices.Repeat([]bool{true}, len(s.x))
	for queue := sparse.All(len(s.x)); len(queue) > 0; queue = queue[1:] {
		j := queue[0]
		queued[j] = false
		if z := s.rowsOf.Dot(j, y).Hi; math.Abs(z) <= share*s.rowsOf.Magnitude(j, y) || allowed(j, z) {
			continue
		}
		rows, _ := s.rowsOf.Row(j)
		for _, i := range rows {
			if y[i].Hi == 0 {
				continue
			}
			y[i] = dd.Float{}
			columns, _ := s.A.Row(int(i))
			for _, other := range columns {
				if !queued[other] {
					queue, queued[other] = append(queue, int(other)), true
				}
			}
		}
	}
	return y
}

// polish changes each multiplier by a share of itself, to make the least of what is
// left on each variable as a share of its terms. The search's own refinement spreads
// the data's round-off by width, which can swamp a variable with small terms.
func (s *search) polish(ctx context.Context, y []dd.Float, allowed mayPress) ([]dd.Float, error) {
	// A change that cancels less than stiffness times its own size is not made.
	const passes, stiffness = 3, 1e-10
	rows, z, terms := support(y), s.A.Combine(y), s.A.CombinedMagnitudes(y)
	columns := sparse.Where(len(z), func(j int) bool {
		return terms[j] > 0 && !(allowed(j, z[j].Hi) && math.Abs(z[j].Hi) > touching*terms[j])
	})
	part, relative := s.A.Select(rows, columns), sparse.New(len(columns)+len(rows), 0)
	for k, i := range rows {
		places, values := part.Row(k)
		for e, place := range places {
			relative.Put(int(place), y[i].Hi*values[e]/terms[columns[place]])
		}
		relative.Put(len(columns)+k, stiffness)
		relative.EndRow()
	}
	core, err := gaussian.New(ctx, relative, s.Threads)
	if err != nil {
		return nil, err
	}
	polished, left := slices.Clone(y), make([]float64, relative.Columns())
	for range passes {
		for k, j := range columns {
			left[k] = s.rowsOf.Dot(j, polished).Hi / terms[j]
		}
		_, shares := core.Mean(left, nil)
		for k, i := range rows {
			polished[i] = polished[i].Add(shares[k].Scale(y[i].Hi))
		}
	}
	for _, i := range rows {
		if math.Abs(polished[i].Hi) < stiffness*math.Abs(y[i].Hi) {
			polished[i] = dd.Float{}
		}
	}
	return polished, nil
}

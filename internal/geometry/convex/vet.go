package convex

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/internal/run/heed"
)

// Vet returns the names of the set's level sets that are not proved convex on the
// points of a box that meet some rows. The set must not have been pulled back.
//
// A formula that is not proved convex is an error if it has a kink or a jump, about
// which no test can tell: min(a, b) ≤ 0 can be a pair of faces. If it is smooth,
// it is searched for a dent. [Set.CheckConvex] tests the rest.
func (s *Set) Vet(ctx context.Context, box interval.Box, rows []interval.Row) (unproved []string, err error) {
	for _, p := range s.parts {
		l := p.level()
		if l == nil || l.f.statedConvex {
			continue
		}
		proved, err := heed.Do(ctx, func() (bool, error) { return p.excess != nil && p.excess.Curvature(box).Quasiconvex, nil })
		switch {
		case err != nil:
			return nil, err
		case proved:
			continue
		case p.excess == nil:
		case !p.excess.IsSmooth(box):
			return nil, fault.Invalid("the constraint %q is not convex, or is not written so that this can be proved: "+
				"abs and max belong on the smaller side, min on the larger, and a choice or a step on neither", l.f.Name)
		case hasDent(ctx, p.excess, box, rows):
			return nil, l.errNotConvex()
		}
		unproved = append(unproved, l.f.Name)
	}
	return unproved, ctx.Err()
}

// hasDent looks for a segment on which f rises and then falls. A narrow bump or well,
// which random lines would miss, is where the second derivative is most negative,
// so branch and bound on that leads to it.
func hasDent(ctx context.Context, f *expr.Expr, box interval.Box, rows []interval.Row) (found bool) {
	const effort, mostVisits = 5_000_000, 2000
	used := f.Variables()
	search := interval.Search{
		Axes: used,
		Bound: func(piece interval.Box) float64 {
			least := math.Inf(1)
			if piece.Narrow(rows) {
				for _, i := range used {
					least = min(least, f.Bend(piece, i).Lo)
				}
			}
			return least
		},
		Visit: func(piece interval.Box) float64 {
			if found = slices.ContainsFunc(used, func(i int) bool { return risesAndFalls(f, piece, i, box, rows) }); found {
				return math.Inf(-1)
			}
			return 0
		},
	}
	cost := len(used)*f.Size()*pointsPerLine + len(box) + 10*len(rows)
	_, _ = search.Run(ctx, slices.Clone(box), min(effort/cost, mostVisits)) // the caller looks at the context
	return found
}

// risesAndFalls tests segments along an axis through the middle of a piece, from
// the piece's own width upwards.
func risesAndFalls(f *expr.Expr, piece interval.Box, axis int, box interval.Box, rows []interval.Row) bool {
	x, values := piece.Middle(), make([]float64, pointsPerLine)
	middle := x[axis]
	for _, widths := range []float64{1, 8, 64} {
		reach := widths * min(piece[axis].Width(), 1+math.Abs(middle))
		segment := box[axis].Meet(interval.Of(middle-reach, middle+reach))
		for i := range values {
			x[axis] = segment.Lo + segment.Width()*(float64(i)+0.5)/pointsPerLine
			if values[i] = f.Eval(x); math.IsNaN(values[i]) {
				values[i] = math.Inf(1)
			}
		}
		meetsRows := func(end float64) bool {
			ends := slices.Clone(box)
			for _, i := range f.Variables() {
				ends[i] = interval.Point(x[i])
			}
			ends[axis] = interval.Point(end)
			return ends.Narrow(rows)
		}
		if !hasOneValley(values, 1) && meetsRows(segment.Lo) && meetsRows(segment.Hi) {
			return true
		}
	}
	return false
}

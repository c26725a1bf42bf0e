package program

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
)

// toll is a limit on a sum of many terms. Its uniform law is nearly that of the
// factor exp(−sum/scale), at the scale where the sum's mean is the limit.
type toll struct {
	limit expr.Linear
	// The sum has so many new variables, and about this budget.
	terms, budget float64
	// At the last fit's scale, the sum's mean passed the limit by the excess.
	scale, excess float64
	// next is the scale to try.
	next float64
}

// tolls sorts the limits into the long sums and the rest.
func (p *Program) tolls() (tolls []*toll, rest []expr.Linear) {
	const many = 32
	dimension := float64(max(len(p.system.Variables)-len(p.system.Rows), len(p.system.Variables)/4))
	for k, limit := range p.limits {
		if p.exactTerms[k] < many {
			rest = append(rest, limit)
			continue
		}
		sum, _ := p.excesses[k].Sizes()
		tolls = append(tolls, &toll{limit: limit, budget: -sum.Constant, terms: float64(p.exactTerms[k]), next: cmp.Or(math.Abs(sum.Constant)/dimension, 1)})
	}
	return tolls, rest
}

// steer picks the next scale from the mean of a fit, and reports whether the fit's own was
// about right, or too wide to matter. The excess is concave in the scale, and rises by at most
// the dimension for each unit, so the secant method closes in from below.
func (t *toll) steer(mean []float64, dimension float64) (settled bool) {
	const low, near, farthest, slight = 0.95, 1.3, 30.0, 0.15
	// Each new variable lies one scale above its term.
	excess, slope := t.limit.At(mean)-t.terms*t.next, dimension
	if excess < 0 && t.excess < 0 {
		slope = (excess - t.excess) / (t.next - t.scale)
	} else if excess < 0 {
		slope = math.Abs(t.budget+excess) / t.next
	}
	// Aiming low keeps the mean inside.
	step := low * min(max(1-excess/t.next/min(max(slope, dimension/100), dimension), 1/farthest), farthest)
	if t.scale == 0 && step < 1/near { // the body forces much of the sum
		step = 1 / farthest
	}
	t.scale, t.excess, t.next = t.next, excess, t.next*step
	return max(step, 1/step) < near || slope < slight*dimension
}

// roundAtPrices fits the lifted polytope with a price in place of each long sum. Under
// the limit itself, the new variables would use up much of it, so that the fit would be
// too narrow, and by more in some directions than in others. Its row would also make
// the basis dense. The result is empty unless some fit has its origin in the region.
func (p *Program) roundAtPrices(ctx context.Context, options polytope.RoundOptions) (best Fit) {
	const mostRounds = 8
	tolls, rest := p.tolls()
	own := *cmp.Or(options.Density, &polytope.Density{})
	for round, settled := 0, len(tolls) == 0; round < mostRounds && !settled; round++ {
		var tilt []polytope.Term
		for _, t := range tolls {
			tilt = append(tilt, Terms(-1/t.next, t.limit.Terms)...)
		}
		options.Density = &polytope.Density{Slope: slices.Concat(own.Slope, tilt), Residuals: own.Residuals}
		rounded, err := p.widened(rest).Round(ctx, options)
		if err != nil || p.isPinned(rounded) {
			break
		}
		origin := originOf(rounded)
		if settled = p.excess(origin) < 0; settled {
			best = Fit{rounded, tilt}
		} else {
			p.lifting.Tighten(origin, origin[:len(p.system.Variables)])
		}
		dimension := float64(rounded.Dimension() - len(origin) + len(p.system.Variables))
		for _, t := range tolls {
			settled = t.steer(origin, dimension) && settled
			if t.excess > 2*dimension*t.scale { // which no price can mend
				return best
			}
		}
	}
	return best
}

package program

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom/polytope"
)

// Fit is a rounded polytope whose first variables and rows are the system's.
type Fit struct {
	*polytope.Rounded
	// Tilt is what the fit added to the log density, in place of some limits.
	Tilt []polytope.Term
}

// Round fits a Gaussian to the lifted polytope. Its shadow on the system's variables has
// about the region's shape, and its origin is inside the region. The objective plays no part.
//
// It returns [ErrUnsuited] if no such polytope is found, or the region has no interior.
func (p *Program) Round(ctx context.Context, options polytope.RoundOptions) (Fit, error) {
	const mostRounds = 12
	if err := p.surround(ctx); err != nil {
		return Fit{}, err
	}
	if fit := p.roundAtPrices(ctx, options); fit.Rounded != nil {
		return fit, ctx.Err()
	}
	for range mostRounds {
		rounded, err := p.widened(p.limits).Round(ctx, options)
		if errors.As(err, new(*polytope.EmptyError)) {
			if shape, err := p.system.Inspect(ctx, options); shape == nil {
				return Fit{}, err
			}
			return Fit{}, ErrNoInterior
		}
		if err != nil {
			return Fit{}, errors.Join(ctx.Err(), ErrUnsuited)
		}
		if p.isPinned(rounded) {
			break
		}
		origin := originOf(rounded)
		if p.excess(origin) < 0 {
			return Fit{Rounded: rounded}, nil
		}
		p.lifting.Tighten(origin, origin[:len(p.system.Variables)])
	}
	return Fit{}, ErrUnsuited
}

// isPinned reports whether a variable or row of the lifting cannot vary.
func (p *Program) isPinned(rounded *polytope.Rounded) bool {
	added := slices.Concat(rounded.Variables[len(p.system.Variables):], rounded.Rows[len(p.system.Rows):])
	return slices.ContainsFunc(added, func(r polytope.Readout) bool { return r.Wall < 0 })
}

func originOf(rounded *polytope.Rounded) []float64 {
	origin := make([]float64, len(rounded.Variables))
	for i, readout := range rounded.Variables {
		origin[i] = readout.Offset
	}
	return origin
}

// surround adds the tangents where each variable, moved alone from a point that
// meets the curved constraints, first breaks one. The system's rows are left aside.
func (p *Program) surround(ctx context.Context) error {
	if !p.curvedLimits {
		return nil
	}
	free := *p.system
	free.Rows = nil
	alone, err := New(&free, p.objective, p.excesses, p.threads)
	if err != nil {
		return ErrUnsuited
	}
	inside, err := alone.Inside(ctx)
	if err != nil {
		return err
	}
	p.lifting.Tighten(inside, inside)
	const mostVariables, far = 100, 1e6
	for _, excess := range p.excesses {
		used := excess.Variables()
		for k := 0; k < 2*len(used) && len(used) <= mostVariables; k++ {
			x, v := slices.Clone(inside), p.system.Variables[used[k/2]]
			reach := math.Copysign(far*(1+math.Abs(x[used[k/2]])), float64(k%2)-0.5)
			x[used[k/2]] = min(max(x[used[k/2]]+reach, v.Lower), v.Upper)
			p.lifting.Tighten(Retreat(inside, x, func(x []float64) bool { return excess.Eval(x) <= 0 }), inside)
		}
	}
	return nil
}

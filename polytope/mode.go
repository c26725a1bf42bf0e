package polytope

import (
	"context"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Mode is a point of a body at which a density is greatest.
type Mode struct {
	Point []float64
	// LogDensity is the value there. With residuals alone it is −χ²/2.
	LogDensity float64
	// Gap bounds how much greater it is at any other point. As a rule it is below
	// 1e-12 of the size of the density's terms.
	Gap float64
}

// Mode maximises the options' density over the body. That is a least-squares fit
// under linear constraints, or any convex quadratic program, and costs about as
// much as finding the affine hull does.
//
// It returns an [*EmptyError] if there is no point, and an [*UnboundedError] if the
// density rises for ever; the body itself may be unbounded.
func (s *System) Mode(ctx context.Context, options RoundOptions) (Mode, error) {
	p, region, err := s.findHull(ctx, options)
	if err != nil {
		return Mode{}, err
	}
	potentials := sparse.Gather(p.potentials, region.Variables)
	direction, err := region.Escape(ctx, potentials, true)
	if direction != nil {
		err = p.unboundedError("the objective is unbounded: it improves for ever", region, direction)
	}
	if err != nil {
		return Mode{}, err
	}
	best, gap, err := region.Lowest(ctx, potentials)
	if err != nil {
		return Mode{}, err
	}
	x := p.values(region, best)
	mode := Mode{Point: dd.Round(x), Gap: gap}
	if d := options.Density; d != nil {
		mode.LogDensity = Residual{d.Slope, d.Constant}.at(x)
		for _, r := range d.Residuals {
			mode.LogDensity -= r.at(x) * r.at(x) / 2
		}
	}
	return mode, nil
}

func (r Residual) at(x []dd.Float) float64 {
	sum := dd.Of(r.Constant)
	for _, term := range r.Terms {
		sum = sum.Add(x[term.Variable].Scale(term.Coefficient))
	}
	return sum.Hi
}

package optimize

import (
	"context"
	"math"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
)

// WithFraction is [polytope.System.WithFraction] for a region's system, with the
// optimum taken within the region's body. The density plays no part.
func WithFraction(ctx context.Context, region body.Region, fraction float64) (*polytope.System, error) {
	system := region.System
	if system == nil {
		return nil, fault.Invalid("a fraction of the optimum needs a system with an objective")
	}
	if region.Body == nil {
		return system.WithFraction(ctx, fraction)
	}
	sign, form := 1.0, expr.Linear{Constant: system.Objective.Constant}
	if system.Objective.Maximize {
		sign = -1
	}
	for _, term := range system.Objective.Terms {
		form.Terms = append(form.Terms, expr.Term(term))
	}
	region.LogDensity = body.Function{}
	cost := convex.Define(expr.Linear{}.Plus(sign, form).Expr("the objective"))
	found, err := Minimize(ctx, region, body.Function(cost), Options{Tolerance: 1e-7})
	if err != nil {
		return nil, err
	}
	// Where the body does not hold the objective back, the system's own optimum is exact.
	if own, _, err := system.Optimize(ctx); err == nil && math.Abs(own-sign*found.Value) <= found.Gap+1e-11*math.Abs(own) {
		return system.WithFraction(ctx, fraction)
	}
	return system.WithFractionOf(sign*found.Value, fraction)
}

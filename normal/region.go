package normal

import (
	"context"
	"math"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// Sample draws from the law within the body of a system, as [sample.Polytope] does.
// Equalities that the law does not meet by itself condition it.
func (l *Law) Sample(ctx context.Context, system *polytope.System, opts sample.Options) (*sample.Run, error) {
	region, err := l.On(body.Region{System: system})
	if err != nil {
		return nil, err
	}
	return sample.Body(ctx, region, opts)
}

// On returns a region with the law's density, for [sample.Body], volume.BodyMean and
// their like. A density that the region has already must be a formula, and becomes a factor.
//
// A singular covariance adds equalities, and its density is that within their subspace.
// The density is normalised, unless the precision is singular.
func (l *Law) On(region body.Region) (body.Region, error) {
	if err := l.check(region.System); err != nil {
		return body.Region{}, err
	}
	name, factor := "of the normal law", region.LogDensity
	if factor.Value != nil {
		if name += " + " + factor.Name; factor.Formula == nil {
			return body.Region{}, fault.Invalid("a normal law can be multiplied only by a density that is a formula")
		}
	}
	system, density, err := l.densityOn(region.System)
	if err != nil {
		return body.Region{}, err
	}
	residuals := make([]expr.Linear, len(density.Residuals))
	for k, residual := range density.Residuals {
		residuals[k].Constant = residual.Constant
		for _, term := range residual.Terms {
			residuals[k].Terms = append(residuals[k].Terms, expr.Term(term))
		}
	}
	region.System, region.LogDensity = system, body.Function(convex.Define(expr.Gaussian(name, density.Constant, residuals, factor.Formula)))
	return region, nil
}

// densityOn returns the law's density, and the system within the law's subspace.
func (l *Law) densityOn(system *polytope.System) (*polytope.System, *polytope.Density, error) {
	w, density := l.root.whitening(), new(polytope.Density)
	if !l.improper {
		density.Constant = w.logDeterminant - float64(l.Rank())/2*math.Log(2*math.Pi)
	}
	for _, terms := range w.residuals {
		mean, _ := l.meanOf(terms)
		density.Residuals = append(density.Residuals, polytope.Residual{Terms: terms, Constant: -mean})
	}
	if len(w.ties) == 0 {
		return system, density, nil
	}
	system, err := l.tied(system, w.ties)
	return system, density, err
}

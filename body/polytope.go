package body

import (
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
)

// AsPolytope reports whether the region has only linear constraints and, if any
// density, a formula that is Gaussian or exponential. It then returns that density
// as the much faster walks on polytopes take it, or nil for the uniform law.
func (r Region) AsPolytope() (density *polytope.Density, ok bool) {
	switch {
	case r.System == nil || r.Body != nil:
		return nil, false
	case r.LogDensity.Value == nil:
		return nil, true
	case r.LogDensity.Formula == nil:
		return nil, false
	}
	quadratic, isQuadratic := r.LogDensity.Formula.Quadratic()
	deviance, isConvex := quadratic.Convex(-2)
	if !isQuadratic || !isConvex {
		return nil, false
	}
	density = &polytope.Density{Slope: scaledTerms(-0.5, deviance.Terms), Constant: -deviance.Constant / 2}
	for _, form := range deviance.Squares {
		density.Residuals = append(density.Residuals, polytope.Residual{Terms: scaledTerms(1, form.Terms), Constant: form.Constant})
	}
	return density, true
}

func scaledTerms(factor float64, terms []expr.Term) []polytope.Term {
	scaled := make([]polytope.Term, len(terms))
	for i, term := range terms {
		scaled[i] = polytope.Term{Variable: term.Variable, Coefficient: factor * term.Coefficient}
	}
	return scaled
}

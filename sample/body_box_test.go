package sample_test

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/walk"
)

// equicorrelated returns the standard normal law in which every two variables have correlation rho.
func equicorrelated(n int, rho float64) *polytope.Density {
	density := new(polytope.Density)
	own, common := 1/math.Sqrt(1-rho), 1/math.Sqrt(1+float64(n-1)*rho)
	for i := range n {
		terms := make([]polytope.Term, n)
		for j := range terms {
			terms[j] = polytope.Term{Variable: j, Coefficient: (common - own) / float64(n)}
		}
		terms[i].Coefficient += own
		density.Residuals = append(density.Residuals, polytope.Residual{Terms: terms})
	}
	return density
}

// Given their common factor such variables are independent, so that their mean on
// the positive orthant is a ratio of two integrals over that factor.
func orthantMean(n int, rho float64) float64 {
	var moment, mass float64
	for z := -8.0; z < 12; z += 0.01 {
		mean, sd := math.Sqrt(rho)*z, math.Sqrt(1-rho)
		positive := math.Erfc(-mean/sd/math.Sqrt2) / 2
		weight := math.Exp(-z*z/2) * math.Pow(positive, float64(n-1))
		mass += weight * positive
		moment += weight * (mean*positive + sd*math.Exp(-mean*mean/(2*sd*sd))/math.Sqrt(2*math.Pi))
	}
	return moment / mass
}

func TestDenseGaussiansOnAnOrthant(t *testing.T) {
	const n = 60
	orthant := shapes.Box(n, 0, math.Inf(1))
	for rho, byVariable := range map[float64]bool{0.1: true, 0.9: false} {
		density := equicorrelated(n, rho)
		rounded := lawtest.Must(orthant.Round(t.Context(), polytope.RoundOptions{Density: density}))
		if got := walk.NewBoxCoordinate(rounded, 1) != nil; got != byVariable {
			t.Errorf("correlation %v: moving one variable at a time is %v", rho, got)
		}
		draws := regionDraws(t, func(ctx context.Context, _ body.Region, opts sample.Options) (*sample.Run, error) {
			return sample.Polytope(ctx, orthant, opts)
		}, body.Region{}, sample.Options{Density: density, ESS: 4000})
		want := orthantMean(n, rho)
		if got, ok := lawtest.Near(draws, func(x []float64) float64 { return floats.Sum(x) / n }, want); !ok {
			t.Errorf("correlation %v: the mean is %v, want %v", rho, got, want)
		}
	}
}

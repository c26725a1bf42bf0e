package tempering

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/problems"
)

func TestChainsKeepTheLawUnderAWrongReference(t *testing.T) {
	region := body.Region{Start: make([]float64, 4), LogDensity: problems.Function(4, "log(exp(-(x1 - 9)^2/2) + 3*exp(-(x1 + 9)^2/2)) - abs(x2) - x3^4 - x4^2")}
	p := lawtest.Must(ForProblem(t.Context(), lawtest.Must(rounding.NewProblem(region, population.Settings{Seed: 1}))))
	for k := range p.parts {
		p.parts[k].reframe(p.parts[k].frame.After(convex.Scaling([]float64{1, -1, 0.5, 0}, 0.6+float64(k)), 1))
		p.parts[k].logWeight = -math.Log(float64(len(p.parts)))
	}
	p.worth, p.Rungs = 0, lawtest.Must(p.anneal(t.Context(), lawtest.Must(p.draws(t.Context(), anyPart, trialDraws)), anyPart, 64))
	if len(p.Rungs) < 2 {
		t.Fatal("the reference is too good for this test")
	}
	draws := make([][][]float64, 8)
	for number := range draws {
		chain := p.NewChain(1, 8*number)
		for step := -100; step < 1500; step++ {
			x := make([]float64, 4)
			if err := chain.Step(); err != nil {
				t.Fatal(err)
			}
			if chain.Positions(x); step >= 0 {
				draws[number] = append(draws[number], x)
			}
		}
	}
	normal := distuv.UnitNormal.CDF
	score := lawtest.Score(draws,
		func(x []float64) float64 { return (normal(x[0]-9) + 3*normal(x[0]+9)) / 4 },
		func(x []float64) float64 { return distuv.Laplace{Scale: 1}.CDF(x[1]) },
		func(x []float64) float64 { return normal(x[3] * math.Sqrt2) })
	if score > lawtest.Limit {
		t.Errorf("the law is off by %.1f standard errors", score)
	}
}

package sample_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/sample"
)

func onSpace(n int, logDensity string) body.Region {
	return body.Region{System: shapes.Box(n, math.Inf(-1), math.Inf(1)), LogDensity: problems.Function(n, logDensity)}
}

func dirichlet(n int, weight float64) body.Region {
	return body.Region{System: weights(n), LogDensity: problems.Function(n, fmt.Sprintf("%v*log(%s)", weight-1, strings.Join(lawtest.Names(n), "*")))}
}

func TestTemperingKeepsTheLaw(t *testing.T) {
	normal := distuv.UnitNormal.CDF
	neck := []lawtest.Statistic{
		func(x []float64) float64 { return normal(x[0] / 3) }, func(x []float64) float64 { return normal(x[1] * math.Exp(-x[0]/2)) },
	}
	disc := onSpace(2, "-0.7*log(1 - x1^2 - x2^2)")
	disc.Body = problems.Constraint(2, "x1^2 + x2^2 <= 1")
	for _, c := range []struct {
		region     body.Region
		statistics []lawtest.Statistic
	}{
		{onSpace(1, "log(exp(-(x1 - 10)^2/2) + exp(-(x1 + 10)^2/2))"),
			[]lawtest.Statistic{func(x []float64) float64 { return (normal(x[0]-10) + normal(x[0]+10)) / 2 }}},
		{onSpace(4, "max(-abs(x1 - 50) - abs(x2) - abs(x3) - abs(x4), -abs(x1) - abs(x2) - abs(x3) - 9*abs(x4 - 7) + log(27))"),
			[]lawtest.Statistic{func(x []float64) float64 {
				return (distuv.Laplace{Mu: 50, Scale: 1}.CDF(x[0]) + 3*distuv.Laplace{Scale: 1}.CDF(x[0])) / 4
			}}},
		{onSpace(2, "-x1^2/18 - x2^2/2*exp(-x1) - x1/2"), neck},
		{onSpace(6, "-x1^2/18 - (x2^2 + x3^2 + x4^2 + x5^2 + x6^2)/2*exp(-x1) - 2.5*x1"), neck},
		{dirichlet(3, 0.1), []lawtest.Statistic{func(x []float64) float64 { return mathext.RegIncBeta(0.1, 0.2, x[2]) }}},
		{dirichlet(40, 0.01), []lawtest.Statistic{
			func(x []float64) float64 { return mathext.RegIncBeta(0.01, 0.39, x[0]) }, func(x []float64) float64 { return mathext.RegIncBeta(0.01, 0.39, x[39]) },
		}},
		{disc, []lawtest.Statistic{func(x []float64) float64 { return math.Pow(max(1-floats.Dot(x, x), 0), 0.3) }}},
	} {
		requireExactLaw(t, c.region.LogDensity.Name, regionDraws(t, sample.Body, c.region, sample.Options{}), c.statistics...)
	}
}

// This shows that the test above can fail.
func TestAPlainWalkMissesAModeAndSaysThatItMay(t *testing.T) {
	region := onSpace(1, "max(-x1^2/2, -(x1 - 100)^2/2)")
	share := func(x []float64) float64 { return (distuv.UnitNormal.CDF(x[0]) + distuv.UnitNormal.CDF(x[0]-100)) / 2 }
	requireExactLaw(t, "the default", regionDraws(t, sample.Body, region, sample.Options{}), share)
	opts := sample.Options{Walk: "coordinate"}
	if lawtest.Score(regionDraws(t, sample.Body, region, opts), share) <= lawtest.Limit {
		t.Error("one mode passes for two")
	}
	if target := lawtest.Must(sample.BodyTarget(t.Context(), region, opts)); !target.Unproved || len(target.Notes) != 1 {
		t.Errorf("got %+v", target.Subject)
	}
}

func TestTinyWeightsStayPositiveAndSumToOne(t *testing.T) {
	for _, chain := range regionDraws(t, sample.Body, dirichlet(10, 0.002), sample.Options{}) {
		for _, x := range chain {
			if !(floats.Min(x) > 0) || math.Abs(floats.Sum(x)-1) > 1e-14 {
				t.Fatalf("got %v", x)
			}
		}
	}
}

func TestTemperingGoesOnFromACheckpoint(t *testing.T) {
	region, opts := dirichlet(4, 0.3), sample.Options{Seed: 1, Checkpoint: t.TempDir()}
	var means []float64
	for _, draws := range []int{1000, 1000, 3000} {
		opts.Draws = draws
		run := lawtest.Must(sample.Body(t.Context(), region, opts))
		means = append(means, run.Stats[0].Mean)
		run.Close()
	}
	if means[0] != means[1] || means[2] == means[0] || math.Abs(means[2]-0.25) > 0.04 {
		t.Errorf("the means are %v", means)
	}
}

package sample_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
	"github.com/carom-mc/carom/walk"
)

// In 0 ≤ v ≤ 400 g, g ≤ 1, the volume at each g is gⁿ, and the fluxes are uniform below it.
func TestGrowthInManyRowsHasItsLaw(t *testing.T) {
	const n = 100
	s := shapes.Box(n+1, 0, math.Inf(1))
	s.Variables[0].Upper = 1
	for j := 1; j <= n; j++ {
		s.Rows = append(s.Rows, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: 1}, {Variable: 0, Coefficient: -400}}, Lower: math.Inf(-1)})
	}
	_, draws := longRun(t, s, sample.Options{Walk: "coordinate"})
	growth, flux := func(x []float64) float64 { return math.Pow(x[0], n+1) }, func(x []float64) float64 { return x[1] / (400 * x[0]) }
	if score := lawtest.Score(draws, growth, flux); score > lawtest.Limit {
		t.Errorf("the score is %.1f", score)
	}
}

const communityFluxes = 120

func projected(t *testing.T, s *polytope.System) *polytope.Rounded {
	return lawtest.Must(s.Round(t.Context(), polytope.RoundOptions{Projective: true}))
}

// communityLaw holds for [shapes.Community], whose growth is the first variable times a factor.
func communityLaw(wastes int, factor float64) []lawtest.Statistic {
	growth, waste := distuv.Beta{Alpha: communityFluxes + 1, Beta: float64(wastes + 1)}, distuv.Beta{Alpha: 1, Beta: float64(communityFluxes + wastes + 1)}
	return []lawtest.Statistic{
		func(x []float64) float64 { return growth.CDF(factor * x[0]) },
		func(x []float64) float64 { return x[1]/(80*factor*x[0]) + 0.5 },
		func(x []float64) float64 { return waste.CDF(x[1+communityFluxes]) },
	}
}

func TestAProjectedCommunityHasItsLaw(t *testing.T) {
	for _, c := range []struct {
		wastes int
		factor float64
	}{{1, 1}, {100, 1e-3}, {400, -0.5}} {
		s := shapes.Community(communityFluxes, c.wastes)
		if c.factor < 0 {
			s.Variables[0].Lower, s.Variables[0].Upper = -1000, 0
		}
		s.Variables[0].Upper /= math.Abs(c.factor)
		for _, row := range s.Rows {
			for k, term := range row.Terms {
				if term.Variable == 0 {
					row.Terms[k].Coefficient *= c.factor
				}
			}
		}
		_, draws := longRun(t, s, sample.Options{})
		if score := lawtest.Score(draws, communityLaw(c.wastes, c.factor)...); score > lawtest.Limit || projected(t, s).Projection == nil {
			t.Errorf("%v: the score is %.1f, or there is no projection", c, score)
		}
	}
}

// Each further variable meets the projection in another way.
func TestAProjectionKeepsEveryKindOfVariable(t *testing.T) {
	const wastes = 30
	s := shapes.Community(communityFluxes, wastes)
	add := func(name string, lower, upper float64) int {
		s.Variables = append(s.Variables, polytope.Variable{Name: name, Lower: lower, Upper: upper})
		return len(s.Variables) - 1
	}
	equal := func(limit float64, j, other int, rate float64) {
		s.Rows = append(s.Rows, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: 1}, {Variable: other, Coefficient: -rate}}, Lower: limit, Upper: limit})
	}
	fixed, derived, dead := add("fixed", 2.5, 2.5), add("derived", 0, 1000), add("dead", 0, 1000)
	tied, shifted, loop := add("tied", -1000, 1000), add("shifted", -1000, 1000), add("loop", -1000, 1000)
	equal(0, derived, fixed, 0.3)
	equal(-2.5, dead, fixed, 1)
	equal(0, tied, 0, 0.3)
	equal(5, shifted, 1, 2)
	equal(0, add("loop back", -1000, 1000), loop, -1)
	if projected(t, s).Projection == nil {
		t.Fatal("there is no projection")
	}
	run, draws := longRun(t, s, sample.Options{})
	checkInside(t, s, drawsOf(t, run))
	inLoop := func(x []float64) float64 { return x[loop]/2000 + 0.5 }
	if score := lawtest.Score(draws, append(communityLaw(wastes, 1), inLoop)...); score > lawtest.Limit {
		t.Errorf("the score is %.1f", score)
	}
	if run.Varying() != len(s.Variables)-3 || run.Dimension != communityFluxes+wastes+2 {
		t.Errorf("%d variables vary, in %d dimensions", run.Varying(), run.Dimension)
	}
}

// Where the bounds of 1000 are what holds the fluxes, growth is all but uniform beyond 25.
func TestBoundsThatBindRuleOutAProjection(t *testing.T) {
	s := shapes.Community(communityFluxes, 0)
	s.Rows[0].Upper = 100
	if projected(t, s).Projection != nil {
		t.Error("there is a projection")
	}
}

// No fit would leave out a limit as near as this one, at the median of the growth.
func TestAProjectedWalkKeepsToLimitsThatWereLeftOut(t *testing.T) {
	const wastes = 20
	s := shapes.Community(communityFluxes, wastes)
	body, law := projected(t, s), communityLaw(wastes, 1)[0]
	growth, cut := body.Variables[0], distuv.Beta{Alpha: communityFluxes + 1, Beta: wastes + 1}.Quantile(0.5)
	if q := &body.Projection.Quotients[growth.Wall]; growth.Scale > 0 {
		q.Upper = (cut - growth.Offset) / growth.Scale
	} else {
		q.Lower = (cut - growth.Offset) / growth.Scale
	}
	target := sample.Target{Kernel: walk.NewCoordinate(body), Variables: s.Variables, Readouts: body.Variables}
	run := lawtest.Must(sample.Walk(t.Context(), target, sample.Options{ESS: 5000, Seed: 1}))
	defer run.Close()
	if score := lawtest.Score(byChain(run), func(x []float64) float64 { return 2 * law(x) }); score > lawtest.Limit {
		t.Errorf("the score is %.1f", score)
	}
	if most := mat.Max(drawsOf(t, run).ColView(0)); most > cut {
		t.Errorf("growth reaches %v, beyond %v", most, cut)
	}
}

func TestAProjectedCheckpointServesNoOtherWalk(t *testing.T) {
	s, opts := shapes.Community(communityFluxes, 3), sample.Options{Checkpoint: t.TempDir()}
	mustSample(t, s, opts)
	opts.Walk = "billiard"
	_, err := sample.Polytope(t.Context(), s, opts)
	wantRefusal(t, err, "coordinate walk")
}

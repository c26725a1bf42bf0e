package terrain_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/lawtest"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

func lay(t *testing.T, system *polytope.System, logDensity string) *terrain.Terrain {
	t.Helper()
	region := body.Region{System: system, LogDensity: problems.Function(len(system.Variables), logDensity)}
	problem := lawtest.Must(rounding.NewProblem(region, population.Settings{Seed: 1}))
	ground, density := lawtest.Must(terrain.NewGround(t.Context(), problem)), terrain.NewDensity(problem.LogDensity)
	return cmp.Or(lawtest.Must(ground.Straightened(t.Context(), density)), lawtest.Must(ground.Terrain(t.Context(), density)))
}

func TestKnownLawsBecomeStandardNormal(t *testing.T) {
	lgamma := func(a float64) float64 { return math.Log(math.Gamma(a)) }
	for _, c := range []struct {
		laid    *terrain.Terrain
		logMass float64
	}{
		{lay(t, shapes.Simplex(3), "-0.99*log(x1) + 4*log(x2) - 0.5*log(x3) - 0.98*log(1 - x1 - x2 - x3)"),
			lgamma(0.01) + lgamma(5) + lgamma(0.5) + lgamma(0.02) - lgamma(5.53)},
		{lay(t, rounding.FreeSystem(4), "-x1^2/2 - ((x2 - x1^2)^2 + x3^2 + (x4 + 5)^2)/2*exp(-6*x1) - 9*x1"), 2 * math.Log(2*math.Pi)},
	} {
		z, rng := make([]float64, c.laid.Dimension()), random.New(1)
		for range 200 {
			convex.Gaussian(z, rng)
			want := c.logMass - floats.Dot(z, z)/2 - float64(len(z))/2*math.Log(2*math.Pi)
			if got := c.laid.Set.LogDensity(z); !(math.Abs(got-want) < 0.15) {
				t.Fatalf("at %v the log-density is %v, want %v", z, got, want)
			}
		}
	}
}

func TestCellsBoundASpikeThatNoPointFinds(t *testing.T) {
	laid := lay(t, rounding.FreeSystem(2), "log(exp(-x1^2 - x2^2) + 1e12*exp(-1e12*((x1 - 77)^2 + (x2 + 3)^2)))")
	cells := lawtest.Must(laid.Cells(t.Context()))
	if excess := cells.LogMass - math.Log(2*math.Pi); !cells.Envelope || excess < 0 || excess > math.Log(50) {
		t.Fatalf("the envelope is %v, with the log mass %v", cells.Envelope, cells.LogMass)
	}
	z, rng := make([]float64, 2), random.New(1)
	for range 1000 {
		if cells.Draw(z, rng); laid.Set.LogDensity(z) > cells.LogDensity(z)+cells.LogMass+1e-9 {
			t.Fatalf("the density passes its bound at %v", z)
		}
	}
}

func TestLuresLeadToEachSpike(t *testing.T) {
	laid := lay(t, rounding.FreeSystem(5), "log(exp(-norm(x1, x2, x3, x4, x5)^2) + 1e20*exp(-1e8*norm(x1 - 1, x2, x3 + 2, x4, x5)^2)"+
		" + 1e10*(abs(x1 - 40) < 0.01 and norm(x2, x3, x4, x5 - 9) < 0.01))")
	peaks := lawtest.Must(laid.Peaks(t.Context(), nil))
	for _, top := range [][]float64{{0, 0, 0, 0, 0}, {1, 0, -2, 0, 0}, {40, 0, 0, 0, 9}} {
		if !slices.ContainsFunc(peaks, func(p terrain.Peak) bool { return floats.Distance(p.Frame.Offset, top, 2) < 0.05 }) {
			t.Errorf("none of the %d peaks is at %v", len(peaks), top)
		}
	}
}

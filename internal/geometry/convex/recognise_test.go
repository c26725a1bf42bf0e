package convex_test

import (
	"math"
	"testing"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/lawtest"
)

func TestOnlySimplicesAreTakenForThem(t *testing.T) {
	for seed := range uint64(300) {
		n := 2 + int(seed%4)
		centre, rng := make([]float64, n), random.New(seed)
		for _, c := range []lawtest.Case{lawtest.Cube(n), lawtest.CrossPolytope(n), lawtest.Cylinder(n)} {
			if convex.SetOf(c.Body).AsSolid(centre, rng) != nil {
				t.Errorf("seed %d: the %s in %d dimensions passed for a simplex", seed, c.Name, n)
			}
		}
		simplex := lawtest.Simplex(5 * n)
		solid := convex.SetOf(simplex.Body).AsSolid(make([]float64, 5*n), rng)
		if solid == nil || math.Abs(solid.LogVolume()-simplex.LogVolume) > 1e-8 {
			t.Errorf("seed %d: the simplex in %d dimensions was not recognised", seed, 5*n)
		}
	}
}

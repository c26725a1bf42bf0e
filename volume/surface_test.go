package volume_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/volume"
)

func TestAreasAndShares(t *testing.T) {
	skewed, back := shapes.Skew(shapes.Cube(5), 1e4, 1)
	skewedFaces := map[string]float64{}
	for i := range 5 {
		area := floats.Norm(back.RawRowView(i), 2)
		skewedFaces[fmt.Sprintf("row %d >= 0", i+1)], skewedFaces[fmt.Sprintf("row %d <= 1", i+1)] = area, area
	}
	for name, c := range map[string]struct {
		system *polytope.System
		facets map[string]float64
	}{
		"a box":         {box(1, 2, 3), map[string]float64{"x1 >= 0": 6, "x1 <= 1": 6, "x2 >= 0": 3, "x2 <= 2": 3, "x3 >= 0": 2, "x3 <= 3": 2}},
		"a ribbon":      {box(1e-6, 1e3), map[string]float64{"x1 >= 0": 1e3, "x1 <= 1e-06": 1e3, "x2 >= 0": 1e-6, "x2 <= 1000": 1e-6}},
		"an interval":   {shapes.Box(1, 2, 5), map[string]float64{"x1 >= 2": 1, "x1 <= 5": 1}},
		"a skewed cube": {skewed, skewedFaces},
		"repeated and idle rows": {cut(box(1, 2), row(-1, inf, -1, -1), row(-inf, 3, 3, 3), row(0, inf, 1, 2), row(-inf, 0, -2)),
			map[string]float64{"x1 >= 0": 1, "x2 >= 0": 1, "row 1 >= -1": math.Sqrt2}},
		"a tilted trapezium": {cut(box(inf, inf, inf, 0), row(1, 1, 1, 1, 0.25, 7), row(0.5, inf, 1, 1)),
			map[string]float64{"x1 >= 0": math.Sqrt(17) / 2, "x2 >= 0": math.Sqrt(17) / 2, "x3 >= 0": math.Sqrt2, "row 2 >= 0.5": math.Sqrt2 / 2}},
	} {
		total := 0.0
		for _, area := range c.facets {
			total += area
		}
		r := requireLog(t, name, volume.Surface, c.system, volume.Options{Error: 0.01}, math.Log(total))
		if len(r.Facets) != len(c.facets) {
			t.Errorf("%s: got the facets %v", name, r.Facets)
		}
		for _, f := range r.Facets {
			if want := c.facets[f.Constraint] / total; !(math.Abs(f.Share-want) <= 4.5*f.StandardError+1e-12*want && f.StandardError < want/20) {
				t.Errorf("%s: %s has the share %v ± %.2g, want %v", name, f.Constraint, f.Share, f.StandardError, want)
			}
		}
	}
}

func TestAreasAndSharesCover(t *testing.T) {
	const n, seeds = 6, 200
	logArea, slanted := math.Log(n+math.Sqrt(n))+simplex(n-1).LogVolume, math.Sqrt(n)/(n+math.Sqrt(n))
	shares := make([]float64, seeds)
	requireHonest(t, "a simplex's area", scores(t, seeds, func(seed uint64) (float64, error) {
		r, err := volume.Surface(t.Context(), shapes.Simplex(n), volume.Options{Seed: seed, Threads: 1})
		if err != nil {
			return 0, err
		}
		f := r.Facets[slices.IndexFunc(r.Facets, func(f volume.Facet) bool { return f.Constraint == "row 1 <= 1" })]
		shares[seed] = (f.Share - slanted) / f.StandardError
		return (r.LogVolume - logArea) / r.StandardError, nil
	}))
	requireHonest(t, "its slanted facet's share", shares)
}

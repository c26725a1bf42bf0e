//go:build unix

package main

import (
	"fmt"
	"math"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/polytope"
)

type shape struct {
	name   string
	system *polytope.System
}

// manyShapes returns polytopes of few and many dimensions and facets, dense and sparse, round and sharp.
func manyShapes() (all []shape, err error) {
	add := func(system *polytope.System, name string, sizes ...any) {
		all = append(all, shape{fmt.Sprintf(name, sizes...), system})
	}
	for _, size := range [][2]int{{3, 20}, {3, 3000}, {10, 40}, {10, 1000}, {10, 10_000}, {30, 100}, {30, 600}, {30, 5000}, {40, 10_000}, {100, 300}, {100, 3000}, {300, 900}} {
		add(shapes.Tangent(size[0], size[1], 1), "dense %d × %d", size[0], size[1])
	}
	for _, n := range []int{8, 40, 200} {
		skinny, _ := shapes.Skew(shapes.Cube(n), 1e4, 1)
		tilted, _ := shapes.Skew(shapes.Simplex(n), 100, 1)
		add(skinny, "skinny cube %d", n)
		add(tilted, "skewed simplex %d", n)
		add(shapes.Simplex(2*n), "simplex %d", 2*n)
		add(ordered(n), "ordered %d", n)
		add(scattered(n, 4*n, 3, false), "sparse %d × %d", n, 4*n)
		add(scattered(n, n/2, n, true), "packing %d × %d", n, n/2)
		add(slice(2*n, n), "slice of cube %d", 2*n)
		add(slice(n+3, 3), "thick slice of cube %d", n+3)
	}
	for _, n := range []int{5, 12, 25} {
		add(shapes.Birkhoff(n), "Birkhoff %d", n)
		add(shapes.Measured{System: shapes.Tangent(n, 6*n, 2)}.Times(shapes.MeasuredSimplex(4*n)).System, "dense %d times simplex", n)
	}
	add(cross(6), "cross-polytope 6")
	add(cross(11), "cross-polytope 11")
	for _, file := range []string{
		"models/e_coli_core.xml.gz", "models/iYO844.xml.gz", "models/iLJ478.xml.gz", "polytopes/volesti_e_coli.ine",
		"polytopes/lrs_metric80_16.ine", "polytopes/vinci_ccp_6.ine",
	} {
		system, err := format.ReadModel(harness.Data(file))
		if err != nil {
			return nil, err
		}
		add(system, "%s", file)
	}
	return all, nil
}

func atMost(limit float64, terms ...polytope.Term) polytope.Row {
	return polytope.Row{Terms: terms, Lower: math.Inf(-1), Upper: limit}
}

// ordered returns the rising sequences in the unit cube.
func ordered(n int) *polytope.System {
	s := shapes.Cube(n)
	for j := 1; j < n; j++ {
		s.Rows = append(s.Rows, atMost(0, polytope.Term{Variable: j - 1, Coefficient: 1}, polytope.Term{Variable: j, Coefficient: -1}))
	}
	return s
}

// scattered cuts a box by random rows of so many terms. If positive, all its numbers are.
func scattered(n, rows, terms int, positive bool) *polytope.System {
	s, rng := shapes.Box(n, -10, 10), random.New(3)
	if positive {
		s = shapes.Box(n, 0, 10)
	}
	for range rows {
		row := atMost(1)
		for _, j := range rng.Perm(n)[:terms] {
			coefficient := rng.NormFloat64()
			if positive {
				coefficient = math.Abs(coefficient)
			}
			row.Terms = append(row.Terms, polytope.Term{Variable: j, Coefficient: coefficient})
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

// slice cuts a cube through its centre by dense equalities.
func slice(n, equalities int) *polytope.System {
	s := shapes.Box(n, -1, 1)
	for _, row := range shapes.Tangent(n, equalities, 4).Rows {
		s.Rows = append(s.Rows, polytope.Row{Terms: row.Terms})
	}
	return s
}

// cross returns the cross-polytope, with all its facets.
func cross(n int) *polytope.System {
	s := shapes.Box(n, math.Inf(-1), math.Inf(1))
	for signs := range 1 << n {
		row := atMost(1)
		for j := range n {
			row.Terms = append(row.Terms, polytope.Term{Variable: j, Coefficient: float64(signs>>j&1*2 - 1)})
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

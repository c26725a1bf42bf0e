package convex

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// gauge solves the linear program
//
//	maximise v·a  subject to  (p_i − origin)·a ≤ 1 for all i
//
// by the simplex method with steepest edges, from a = 0. Its value is the
// inverse of the distance from origin along v to the boundary of the points'
// convex hull, and a is the normal there. Read the other way round, it is how
// far a polyhedron about 0 extends along v.
type gauge struct {
	points Map // a ↦ (p_i·a)

	// Moving along edge k loosens the k-th tight constraint at rate 1 and keeps
	// the others. An edge that has no constraint yet is free to go either way.
	edges        dense.Matrix
	free         []bool
	slack, rates []float64
	entering     []float64
}

const (
	// Slacks are spread by up to this much, so that no vertex is degenerate.
	gaugeJitter    = 1e-12
	gaugeTolerance = 1e-10
)

func newGauge(points Map) *gauge {
	n, m := points.Axes.Rows, points.Outputs()
	return &gauge{points, dense.New(n, n), make([]bool, n), make([]float64, m), make([]float64, m), make([]float64, n)}
}

// solve returns the optimum and fills a with the maximiser. If the program is
// unbounded it returns +Inf and a direction in which it is.
func (g *gauge) solve(a, origin, v []float64) float64 {
	g.reset(a)
	least := gaugeTolerance * math.Sqrt(simd.Dot64(v, v))
	for range 100 * (len(a) + len(g.slack)) {
		k := g.steepestEdge(v, least)
		if k < 0 {
			break
		}
		edge := g.edges.Row(k)
		blocker, step := g.ratioTest(edge, origin)
		if blocker < 0 {
			copy(a, edge)
			return math.Inf(1)
		}
		simd.AddScaled64(a, step, edge)
		simd.AddScaled64(g.slack, -step, g.rates)
		g.pivot(k, blocker, origin)
	}
	return simd.Dot64(v, a)
}

func (g *gauge) reset(a []float64) {
	clear(a)
	for k := range a {
		clear(g.edges.Row(k))
		g.edges.Set(k, k, 1)
		g.free[k] = true
	}
	for i := range g.slack {
		g.slack[i] = 1 + gaugeJitter*float64(uint32(i)*2654435761)/(1<<32)
	}
}

// steepestEdge returns the edge along which v·a rises fastest, or -1 if none
// passes the least slope.
func (g *gauge) steepestEdge(v []float64, least float64) int {
	best, steepest, turn := -1, least*least, false
	for k, free := range g.free {
		edge := g.edges.Row(k)
		if gain := simd.Dot64(v, edge); gain > 0 || free {
			if slope := gain * gain / simd.Dot64(edge, edge); slope > steepest {
				best, steepest, turn = k, slope, gain < 0
			}
		}
	}
	if turn {
		floats.Scale(-1, g.edges.Row(best))
	}
	return best
}

// ratioTest returns the first constraint that an edge meets, or -1.
func (g *gauge) ratioTest(edge, origin []float64) (blocker int, step float64) {
	g.points.Push(g.rates, edge)
	shift, largest := simd.Dot64(origin, edge), 0.0
	for i := range g.rates {
		g.rates[i] -= shift
		if size := math.Abs(g.rates[i]); size > largest {
			largest = size
		}
	}
	blocker, step = -1, math.Inf(1)
	for i, rate := range g.rates {
		if rate > gaugeTolerance*largest && g.slack[i] < step*rate {
			blocker, step = i, max(g.slack[i], 0)/rate
		}
	}
	return blocker, step
}

// pivot makes the blocker the k-th tight constraint.
func (g *gauge) pivot(k, blocker int, origin []float64) {
	for j := range g.entering {
		g.entering[j] = g.points.Axes.At(j, blocker) - origin[j]
	}
	edge := g.edges.Row(k)
	floats.Scale(-1/g.rates[blocker], edge)
	g.free[k], g.slack[blocker] = false, 0
	for j := range g.free {
		if other := g.edges.Row(j); j != k {
			simd.AddScaled64(other, simd.Dot64(g.entering, other), edge)
		}
	}
}

package convex

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// tangents collects planes that touch a set, as rows·(x − centre) ≤ slacks.
type tangents struct {
	centre []float64
	rows   [][]float64
	slacks []float64
}

// shoot follows a probe's ray, keeps the plane at its end if that is new, and
// returns its length.
func (t *tangents) shoot(probe *Probe) float64 {
	length, normal := probe.Exit(horizon), make([]float64, len(t.centre))
	known := func(row []float64) bool { return floats.EqualApprox(row, normal, fitTolerance) }
	if length < horizon && probe.Normal(normal) && !slices.ContainsFunc(t.rows, known) {
		slack := simd.Dot64(normal, probe.X) + length*simd.Dot64(normal, probe.Direction) - simd.Dot64(normal, t.centre)
		t.rows, t.slacks = append(t.rows, normal), append(t.slacks, slack)
	}
	return length
}

// outerPlanes starts a collection with the planes of [Set.Outer].
func (s *Set) outerPlanes(centre []float64) *tangents {
	t := &tangents{centre: centre}
	for _, slab := range s.Outer() {
		middle := simd.Dot64(slab.Row, centre)
		if !math.IsInf(slab.Upper, 1) {
			t.rows, t.slacks = append(t.rows, slab.Row), append(t.slacks, slab.Upper-middle)
		}
		if !math.IsInf(slab.Lower, -1) {
			t.rows, t.slacks = append(t.rows, negated(slab.Row)), append(t.slacks, middle-slab.Lower)
		}
	}
	return t
}

// extent returns a function for the greatest v·(x − centre) within the planes.
// It fills corner with the x − centre that has it or, for +Inf, a direction of no end.
func (t *tangents) extent() func(corner, v []float64) float64 {
	n := len(t.centre)
	points, origin := MapOfRows(n, t.rows), make([]float64, n)
	for k := range n {
		floats.Div(points.Axes.Row(k), t.slacks)
	}
	g := newGauge(points)
	return func(corner, v []float64) float64 { return g.solve(corner, origin, v) }
}

// Reach returns an upper bound on v·(x − centre) over the set, which is exact for
// a polyhedron. The centre must be well inside.
func (s *Set) Reach(centre, v []float64) float64 {
	return s.outerPlanes(centre).extent()(make([]float64, len(v)), v)
}

// Envelope returns a parallelepiped that holds the set, with faces across the
// outputs of a square map, or nil if it finds none. The set must have normals,
// and the given point well inside.
//
// Each face comes from a linear program over tangent planes, with one more
// tangent wherever the optimum lies outside, so that it never cuts the set.
func (s *Set) Envelope(ctx context.Context, centre []float64, axes Map) *Solid {
	const closeEnough = 0.9999
	n, planes, probe := s.dimension, s.outerPlanes(centre), s.NewProbe()
	probe.MoveTo(centre)
	reach := func(v []float64) (bound float64) {
		for range 40 {
			bound = planes.extent()(probe.Direction, v)
			probe.Aim()
			if planes.shoot(probe) >= closeEnough && !math.IsInf(bound, 1) || ctx.Err() != nil {
				break
			}
		}
		return bound * (1 + fitTolerance)
	}
	lower, upper := axes.At(centre), axes.At(centre)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		row := axes.Row(i, n)
		upper[i] += reach(row)
		lower[i] -= reach(negated(row))
	}
	frame, _, ok := axes.Inverse()
	if !ok || ctx.Err() != nil || math.IsInf(floats.Distance(lower, upper, 1), 1) {
		return nil
	}
	return Box(lower, upper).Image(frame)
}

package body

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// Ball returns the points within radius of centre.
func Ball(centre []float64, radius float64) (Solid, error) {
	if err := checkPoints("a ball's centre", centre); err != nil {
		return nil, err
	}
	if !(radius > 0) || math.IsInf(radius, 1) {
		return nil, fault.Invalid("a ball's radius must be positive and finite, not %v", radius)
	}
	return convex.Ball(slices.Clone(centre), radius), nil
}

// Box returns the points with lower ≤ x ≤ upper.
func Box(lower, upper []float64) (Solid, error) {
	if err := checkPoints("a box's limits", lower, upper); err != nil {
		return nil, err
	}
	for i := range lower {
		if lower[i] >= upper[i] {
			return nil, fault.Invalid("a box's lower limit %v is not below its upper limit %v", lower[i], upper[i])
		}
	}
	return convex.Box(slices.Clone(lower), slices.Clone(upper)), nil
}

// Ellipsoid returns the points with (x − centre)ᵀ shape⁻¹ (x − centre) ≤ 1. The
// eigenvalues of shape are the squares of its semi-axes.
func Ellipsoid(centre []float64, shape mat.Symmetric) (Solid, error) {
	if err := checkPoints("an ellipsoid's centre", centre); err != nil {
		return nil, err
	}
	n := len(centre)
	var cholesky mat.Cholesky
	if shape.SymmetricDim() == n && cholesky.Factorize(shape) {
		frame, factor := convex.Scaling(centre, 0), cholesky.RawU()
		for k := range n {
			mat.Row(frame.Axes.Row(k), k, factor)
		}
		if solid := convex.Ball(make([]float64, n), 1).Image(frame); solid != nil {
			return solid, nil
		}
	}
	return nil, fault.Invalid("an ellipsoid's shape must be a positive definite matrix of order %d", n)
}

// Simplex returns the convex hull of n+1 vertices that span n dimensions.
func Simplex(vertices [][]float64) (Solid, error) {
	if err := checkPoints("a simplex's vertices", vertices...); err != nil {
		return nil, err
	}
	if len(vertices) == len(vertices[0])+1 {
		vertices = slices.Clone(vertices)
		vertices[len(vertices)-1] = slices.Clone(vertices[len(vertices)-1])
		if solid := convex.Simplex(vertices); solid != nil {
			return solid, nil
		}
	}
	return nil, fault.Invalid("a simplex in %d dimensions needs %d vertices that lie in no hyperplane", len(vertices[0]), len(vertices[0])+1)
}

// Polyhedron returns the points with rows·x ≤ limits. Equalities belong in a
// [Region]'s system instead.
func Polyhedron(rows [][]float64, limits []float64) (Separator, error) {
	if err := checkPoints("a polyhedron's rows", rows...); err != nil {
		return nil, err
	}
	if len(limits) != len(rows) {
		return nil, fault.Invalid("a polyhedron has %d rows but %d limits", len(rows), len(limits))
	}
	if err := checkPoints("a polyhedron's limits", limits); err != nil {
		return nil, err
	}
	return convex.Halfspaces(len(rows[0]), rows, slices.Clone(limits)), nil
}

// Hull returns the convex hull of points, which may lie in a subspace. Its facets
// are never listed: each question about it solves a small linear program.
func Hull(points [][]float64) (Separator, error) {
	if err := checkPoints("a hull's points", points...); err != nil {
		return nil, err
	}
	return convex.Hull(points), nil
}

// Sublevel returns the points of n coordinates at which f ≤ limit. With a
// gradient it has a separation oracle and normals. A run tests that f has convex
// level sets, and fails with an error that names f if it finds otherwise.
func Sublevel(n int, f Function, limit float64) (Body, error) {
	if n < 1 || f.Value == nil || math.IsNaN(limit) {
		return nil, fault.Invalid("a sublevel set needs a dimension, a function and a limit")
	}
	g, err := convex.NewFunction(convex.Definition(f), n)
	if err != nil {
		return nil, err
	}
	return g.AtMost(n, limit), nil
}

// Intersect returns the points that are in every one of the bodies.
func Intersect(first Body, others ...Body) (Body, error) {
	joint := convex.SetOf(first)
	for _, other := range others {
		if other.Dimension() != first.Dimension() {
			return nil, fault.Invalid("bodies in %d and %d dimensions cannot be intersected", first.Dimension(), other.Dimension())
		}
		joint = joint.With(convex.SetOf(other))
	}
	return joint, nil
}

// checkPoints asks for one or more finite vectors of one length.
func checkPoints(what string, points ...[]float64) error {
	if len(points) == 0 || len(points[0]) == 0 {
		return fault.Invalid("%s cannot be empty", what)
	}
	for _, point := range points {
		if len(point) != len(points[0]) {
			return fault.Invalid("%s differ in length: %d and %d", what, len(points[0]), len(point))
		}
		if slices.ContainsFunc(point, func(v float64) bool { return math.IsNaN(v - v) }) {
			return fault.Invalid("%s must be finite", what)
		}
	}
	return nil
}

package convex

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// fitTolerance is how far, relative to its size, a solid may stick out of the
// set that it is taken for.
const fitTolerance = 1e-9

// AsSolid returns the set as an ellipsoid or a simplex, or nil if it is neither.
// The set must be bounded and have the given point well inside.
func (s *Set) AsSolid(centre []float64, rng *rand.Rand) *Solid {
	for i := range s.parts {
		if frame, ok := s.parts[i].ellipsoid(s.dimension); ok && s.othersHold(i, frame) {
			return Ball(make([]float64, s.dimension), 1).Image(frame)
		}
	}
	if !s.HasNormals() {
		return nil
	}
	return s.asSimplex(centre, rng)
}

// ellipsoid returns the map that takes the unit ball to a part, if there is one.
func (p part) ellipsoid(n int) (frame Map, ok bool) {
	if p.forms.picked != nil {
		return Map{}, false
	}
	// The part is |squares·x + offset|² + linear·x + constant ≤ 0.
	squares, offset := p.forms.Axes, slices.Clone(p.forms.Offset)
	linear, constant := make([]float64, n), 0.0
	switch shape := p.shape.(type) {
	case *ball:
		floats.Sub(offset, shape.centre)
		constant = -shape.radius * shape.radius
	case quadric:
		last := int(shape) - 1
		linear, constant = p.forms.Row(last, n), offset[last]
		squares, offset = squares.View(0, 0, n, last), offset[:last]
	default:
		return Map{}, false
	}
	factor := dense.New(n, n)
	dense.Syrk(1, 1, squares, 0, factor)
	if len(offset) < n || !dense.Cholesky(1, factor) {
		return Map{}, false
	}
	// With the factor L, it is |Lᵀx + shift|² ≤ radius².
	shift := make([]float64, n)
	for k := range shift {
		shift[k] = simd.Dot64(offset, squares.Row(k)) + linear[k]/2
	}
	dense.SolveLower(1, factor, dense.Of(n, 1, shift))
	radius := math.Sqrt(simd.Dot64(shift, shift) - simd.Dot64(offset, offset) - constant)
	floats.Scale(-1, shift)
	frame = Scaling(shift, radius)
	dense.SolveLower(1, factor, frame.Axes)
	dense.SolveUpper(1, factor.T(), dense.Of(n, 1, frame.Offset))
	return frame, radius > 0
}

// othersHold reports whether all parts but one are polyhedra that hold an ellipsoid.
func (s *Set) othersHold(skipped int, ellipsoid Map) bool {
	for i, p := range s.parts {
		if i == skipped {
			continue
		}
		walls, isBox := p.shape.(*box)
		if !isBox {
			return false
		}
		forms := p.forms.After(ellipsoid, 1)
		for j, middle := range forms.Offset {
			reach := floats.Norm(forms.Row(j, s.dimension), 2) * (1 - fitTolerance)
			if middle-reach < walls.lower[j] || middle+reach > walls.upper[j] {
				return false
			}
		}
	}
	return true
}

// asSimplex bounces about until it has met n+1 facets. The simplex between them
// holds the set, so it is the set if the set holds its vertices.
func (s *Set) asSimplex(centre []float64, rng *rand.Rand) *Solid {
	n, planes, probe := s.dimension, &tangents{centre: centre}, s.NewProbe()
	for hit := 0; len(planes.rows) <= n; hit++ {
		// A reflection costs far less than a new direction does.
		if hit%(4*n) == 0 {
			probe.MoveTo(centre)
			OnSphere(probe.Direction, rng)
			probe.Aim()
		}
		length := planes.shoot(probe)
		if hit > 100*n || length >= horizon {
			return nil
		}
		probe.Advance(length)
		probe.Reflect()
	}
	extent := planes.extent()
	vertices := make([][]float64, n+1)
	for i, row := range planes.rows {
		vertices[i] = make([]float64, n)
		if math.IsInf(extent(vertices[i], negated(row)), 1) || !planes.meetAt(vertices[i], i) ||
			!s.Contains(along(make([]float64, n), centre, 1-fitTolerance, vertices[i])) {
			return nil
		}
		floats.Add(vertices[i], centre)
	}
	return Simplex(vertices)
}

// meetAt reports whether all planes but one pass through centre + corner. Those of
// a prism do not, though each has a farthest point behind it.
func (t *tangents) meetAt(corner []float64, skipped int) bool {
	size := floats.Norm(corner, 2)
	for i, row := range t.rows {
		if i != skipped && math.Abs(simd.Dot64(row, corner)-t.slacks[i]) > fitTolerance*size {
			return false
		}
	}
	return true
}

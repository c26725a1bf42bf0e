package convex

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Slab is the constraint Lower ≤ Row·x ≤ Upper.
type Slab struct {
	Row          []float64
	Lower, Upper float64
}

// Outer returns linear constraints that hold the set and its affine hull, as
// far as they can be read off its parts.
func (s *Set) Outer() []Slab {
	var slabs []Slab
	for _, p := range s.parts {
		for i := range p.forms.Outputs() {
			lower, upper := p.limits(i, s.dimension)
			if math.IsInf(lower, -1) && math.IsInf(upper, 1) {
				continue
			}
			if p.forms.picked == nil {
				lower, upper = lower-p.forms.Offset[i], upper-p.forms.Offset[i]
			}
			slabs = append(slabs, Slab{p.forms.Row(i, s.dimension), lower, upper})
		}
	}
	return slabs
}

// CurvedForms returns the coefficients of the forms that the density and all parts
// but the polyhedra depend on, or nil if there are more than the given number.
func (s *Set) CurvedForms(most int) (rows [][]float64) {
	var maps []Map
	if s.density != nil {
		maps = append(maps, s.density.forms)
	}
	for _, p := range s.parts {
		if _, isBox := p.shape.(*box); !isBox {
			maps = append(maps, p.forms)
		}
	}
	for _, forms := range maps {
		for i := range forms.Outputs() {
			if row := forms.Row(i, s.dimension); Normalise(row) {
				rows = append(rows, row)
			}
			if len(rows) > most {
				return nil
			}
		}
	}
	return rows
}

// limits bounds form i of a part.
func (p part) limits(i, inputs int) (lower, upper float64) {
	switch shape := p.shape.(type) {
	case *box:
		return shape.lower[i], shape.upper[i]
	case flat:
		return 0, 0
	case *ball:
		return shape.centre[i] - shape.radius, shape.centre[i] + shape.radius
	case *hull:
		values := shape.points.Axes.Row(i)
		return floats.Min(values), floats.Max(values)
	case quadric:
		last := int(shape) - 1
		if i == last {
			return math.Inf(-1), 0
		}
		if floats.Norm(p.forms.Row(last, inputs), 1) == 0 {
			radius := math.Sqrt(max(-p.forms.Offset[last], 0))
			return -radius, radius
		}
	}
	return math.Inf(-1), math.Inf(1)
}

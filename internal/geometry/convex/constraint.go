package convex

import (
	"math"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/expr"
)

// Define describes a typed expression.
func Define(e *expr.Expr) Definition {
	return Definition{Name: e.String(), Value: e.Eval, Gradient: e.Gradient, Uses: e.Variables(), Formula: e}
}

// OfConstraint returns the points of n-dimensional space that meet a typed
// constraint. A convex quadratic gets exact chords and normals.
func OfConstraint(c expr.Constraint, n int) (*Set, error) {
	if c.Lower == c.Upper {
		return nil, fault.Invalid("the constraint %q is not convex: an equality must be linear", c)
	}
	f, err := NewFunction(Define(c.Expr), n)
	if err != nil {
		return nil, err
	}
	quadratic, isQuadratic := c.Quadratic()
	s := Space(n)
	for _, side := range []level{{f, 1, c.Upper}, {f, -1, c.Lower}} {
		if math.IsInf(side.sign*side.limit, 1) {
			continue
		}
		if sum, convex := quadratic.Convex(side.sign); isQuadratic && convex {
			sum.Constant -= side.sign * side.limit
			quadric := Quadric(mapOfForms(n, append(sum.Squares, sum.Linear)))
			quadric.parts[0].excess = c.Excess(side.sign, side.limit)
			s = s.With(quadric)
		} else {
			s = s.With(f.levelSet(n, side))
		}
	}
	return s, nil
}

func mapOfForms(n int, forms []expr.Linear) Map {
	m := NewMap(n, len(forms))
	for i, form := range forms {
		m.Offset[i] = form.Constant
		for _, term := range form.Terms {
			m.Axes.Set(term.Variable, i, term.Coefficient)
		}
	}
	return m
}

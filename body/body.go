package body

import (
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
)

// Body is a membership oracle for a convex set. Its methods, and those of the
// interfaces that extend it, must be safe for concurrent use and must neither
// change nor keep the points that they are given.
//
// The ball walk and hit-and-run also keep the right law on a set that is not
// convex, but nothing is promised about how fast they mix there.
type Body interface {
	// Dimension returns the number of coordinates of a point.
	Dimension() int
	// Contains reports whether x is in the body.
	Contains(x []float64) bool
}

// Separator is a body with a separation oracle.
type Separator interface {
	Body
	// Separate reports whether x is in the body. If it is not, Separate fills
	// normal so that normal·y ≤ normal·x for every y in the body, or with zeros
	// if it knows no such plane.
	Separate(normal, x []float64) (inside bool)
}

// Chorder is a body that knows where lines cross it.
type Chorder interface {
	Body
	// Chord returns the range of t for which x + t·direction is in the body. The
	// point x is inside or, to within rounding, on the boundary.
	Chord(x, direction []float64) (behind, ahead float64)
}

// Reflector is a body with exact chords and normals.
type Reflector interface {
	Chorder
	// Normal fills dst with an outward normal, of any length, at a boundary point.
	Normal(dst, x []float64)
}

// Solid is a body that needs no walk.
type Solid interface {
	Separator
	// Draw fills dst with a uniform point of the body.
	Draw(dst []float64, rng *rand.Rand)
	// LogVolume returns the natural logarithm of the body's volume.
	LogVolume() float64
}

// Function is a real function of a point: a constraint, a log-density or an
// objective. It must be safe for concurrent use. The zero value is no function.
type Function struct {
	// Name is how messages refer to the function.
	Name string
	// Value may return NaN outside the function's domain.
	Value func(x []float64) float64
	// Gradient, which is optional, fills dst with the gradient or a subgradient.
	Gradient func(dst, x []float64)
	// Uses optionally lists the coordinates that the value depends on. The
	// others then need not be computed.
	Uses []int
	// Formula is set by [Parse], and must be cleared if Value is replaced. Carom
	// proves from it where the function is convex, and what values it can take.
	Formula *Formula
	// Convex and Concave state what the caller knows of the function on the whole
	// region. They are taken as proved.
	Convex, Concave bool
}

// Formula is a compiled expression.
type Formula = expr.Expr

// Parse returns the function that an expression such as "log(x) - (y - 1)^2"
// describes, with its gradient. A point x gives names[i] the value x[i].
func Parse(text string, names []string) (Function, error) {
	e, err := expr.Parse(text, names)
	if err != nil {
		return Function{}, err
	}
	return Function(convex.Define(e)), nil
}

// Region is the intersection of a linear system and a body, with a density on
// it. Each of the three is optional; with only a density it is all of space.
type Region struct {
	// System names the coordinates, and may hold equalities and leave the region
	// unbounded by itself.
	System *polytope.System
	Body   Body
	// LogDensity is the logarithm of a density, which need not be normalised. By
	// default the region is uniform.
	LogDensity Function
	// Start is a point well inside. It is needed for a body that has no
	// separation oracle, and to give the dimension of a density on all of space.
	Start []float64
}

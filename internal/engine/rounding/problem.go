// Package rounding gives a region the coordinates that oracle walks run in: ones
// that span its affine hull, and in which its law is about round.
package rounding

import (
	"math"
	"slices"
	"strconv"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/polytope"
)

// Problem is a region with its defaults filled in, in the user's coordinates.
type Problem struct {
	System  *polytope.System
	Body    *convex.Set
	Density *convex.Function // nil for the uniform law
	// LogDensity is the definition that Density was made from.
	LogDensity convex.Definition
	Start      []float64 // may be nil
	population.Settings
	// RefuseThin is that of [polytope.RoundOptions].
	RefuseThin bool

	// Doubts are notes on the constraints that Vet could not prove convex.
	Doubts []string
	vetted bool
}

// NewProblem checks a region.
func NewProblem(region body.Region, settings population.Settings) (*Problem, error) {
	n, err := dimensionOf(region)
	if err != nil {
		return nil, err
	}
	p := &Problem{System: region.System, Body: convex.Space(n), Start: region.Start, Settings: settings}
	if p.System == nil {
		p.System = FreeSystem(n)
	}
	if region.Body != nil {
		p.Body = convex.SetOf(region.Body)
	}
	if slices.ContainsFunc(p.Start, func(v float64) bool { return math.IsNaN(v - v) }) {
		return nil, fault.Invalid("the starting point must be finite")
	}
	p.LogDensity = convex.Definition(region.LogDensity)
	p.Density, err = convex.NewFunction(p.LogDensity, n)
	return p, err
}

func dimensionOf(region body.Region) (int, error) {
	var sizes []int
	if region.System != nil {
		sizes = append(sizes, len(region.System.Variables))
	}
	if region.Body != nil {
		sizes = append(sizes, region.Body.Dimension())
	}
	if region.Start != nil {
		sizes = append(sizes, len(region.Start))
	}
	if len(sizes) == 0 || sizes[0] < 1 {
		return 0, fault.Invalid("a region needs a system, a body or a starting point, with at least one coordinate")
	}
	if slices.Min(sizes) != slices.Max(sizes) {
		return 0, fault.Invalid("the region's system, body and starting point differ in their numbers of coordinates: %v", sizes)
	}
	return sizes[0], nil
}

// FreeSystem returns the variables x1 to xn with no constraints.
func FreeSystem(n int) *polytope.System {
	system := &polytope.System{Variables: make([]polytope.Variable, n)}
	for i := range n {
		system.Variables[i] = polytope.Variable{Name: "x" + strconv.Itoa(i+1), Lower: math.Inf(-1), Upper: math.Inf(1)}
	}
	return system
}

// Clamp moves each value that rounding has put beyond its bound onto it.
func (p *Problem) Clamp(x []float64) []float64 {
	for i, v := range p.System.Variables {
		x[i] = min(max(x[i], v.Lower), v.Upper)
	}
	return x
}

package convex

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	testLines     = 600
	pointsPerLine = 17
	// testTolerance is the share of a function's values that may be rounding.
	testTolerance = 1e-9
)

// CheckConvex looks for a constraint that is not convex, along lines through the
// given points that stay within a polyhedron.
//
// It asks that the function never rise and then fall, so that all its level sets
// are convex. Testing only the one level would miss a small hole or a far piece.
func (s *Set) CheckConvex(within *Set, through [][]float64, rng *rand.Rand) error {
	for _, p := range s.parts {
		l := p.level()
		if l == nil {
			continue
		}
		f := &Function{forms: p.forms, gradient: l.f.gradient, value: func(y []float64) float64 { return l.sign * l.f.value(y) }}
		if !f.holdsOnLines(within, through, rng, func(values []float64) bool { return hasOneValley(values, l.limit) }) {
			return l.errNotConvex()
		}
	}
	return nil
}

// level returns the part's shape if that is a level set, or nil.
func (p part) level() *level {
	if smooth, ok := p.shape.(*smoothLevel); ok {
		return &smooth.level
	}
	l, _ := p.shape.(*level)
	return l
}

func (l *level) errNotConvex() error {
	return fault.Invalid("the constraint %q is not convex as written: between two points, its function is further "+
		"from meeting it than at either (a cone x^2 + y^2 <= z^2 can be written norm(x, y) <= z)", l.f.Name)
}

// LooksConvex reports whether f is finite and convex on lines through the given
// points that stay within a polyhedron.
func (f *Function) LooksConvex(within *Set, through [][]float64, rng *rand.Rand) bool {
	return f.holdsOnLines(within, through, rng, bendsUpward)
}

// holdsOnLines tests the values of f at evenly spaced points of many segments.
func (f *Function) holdsOnLines(within *Set, through [][]float64, rng *rand.Rand, holds func(values []float64) bool) bool {
	probe := within.WithDensity(f).NewProbe()
	gradient, values := make([]float64, within.dimension), make([]float64, pointsPerLine)
	for line := range testLines {
		probe.MoveTo(through[line%len(through)])
		OnSphere(probe.Direction, rng)
		// Along a contour, no slope hides a wrong curvature.
		if line%2 == 1 && f.HasGradient() && len(gradient) > 1 {
			f.Gradient(gradient, probe.X)
			Normalise(gradient)
			simd.AddScaled64(probe.Direction, -simd.Dot64(probe.Direction, gradient), gradient)
		}
		probe.Aim()
		behind, ahead, _ := probe.Chord()
		reach := math.Pow(10, 3-6*rng.Float64())
		behind, ahead = max(behind, -reach), min(ahead, reach)
		for i := range values {
			values[i] = f.value(probe.density.at(behind + (ahead-behind)*(float64(i)+0.5)/pointsPerLine))
			if math.IsNaN(values[i]) {
				values[i] = math.Inf(1)
			}
		}
		if !holds(values) {
			return false
		}
	}
	return true
}

func hasOneValley(values []float64, limit float64) bool {
	for i := 1; i < len(values)-1; i++ {
		sides := max(floats.Min(values[:i]), floats.Min(values[i+1:]))
		if values[i] > sides+testTolerance*(math.Abs(sides)+math.Abs(limit)+1e-3) {
			return false
		}
	}
	return true
}

func bendsUpward(values []float64) bool {
	tolerance := testTolerance * floats.Norm(values, math.Inf(1))
	for i := 1; i < len(values)-1; i++ {
		if !(2*values[i] <= values[i-1]+values[i+1]+tolerance) {
			return false
		}
	}
	return !math.IsInf(tolerance, 1)
}

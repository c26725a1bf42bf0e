package krylov

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// TwinSolver is for an operator of norm near one that multiplies two vectors for the price of one.
// It keeps every direction u that it has tried, so combined that their images c = A·u are
// orthonormal, and takes from each residual r its part along each c. That is the method of
// generalised conjugate residuals (Eisenstat, Elman and Schultz, SIAM J. Numer. Anal. 20, 1983).
// What one system has shown of the operator's slow modes thus serves all later ones.
type TwinSolver struct {
	apply              func(dst, x [2][]float64)
	products           int
	directions, images [][]float64
	// gain estimates the norm of the inverse, by that of the directions.
	gain float64
}

// NewTwinSolver returns a solver that will call apply a number of times at most.
func NewTwinSolver(products int, apply func(dst, x [2][]float64)) *TwinSolver {
	return &TwinSolver{apply: apply, products: products}
}

// system is one equation on its way to being solved.
type system struct {
	x, residual []float64
	size        float64 // of the residual
	// used counts the directions that the residual has been cleared of.
	used int
}

// Annul moves two vectors towards the operator's null space until they are good enough.
// It reports whether they were, before rounding or the limit on products stopped it.
func (s *TwinSolver) Annul(ctx context.Context, x [2][]float64, enough func() bool) bool {
	residuals := s.multiply(x)
	var systems []*system
	for k, r := range residuals {
		floats.Scale(-1, r)
		systems = append(systems, &system{x: x[k], residual: r, size: math.Inf(1)})
	}
	for floor := roundoff / 100 * norm(x[0]); ; {
		next := [2][]float64{s.improve(systems[0], 2), s.improve(systems[1], 1)}
		if enough() {
			return true
		}
		if !(max(systems[0].size, systems[1].size) > floor) || !s.try(ctx, next[:]...) {
			return false
		}
	}
}

// Solve returns the solution of A·x = b, once its entries' root mean square error
// is estimated to be within a tolerance, or else nil. It overwrites b.
func (s *TwinSolver) Solve(ctx context.Context, b []float64, tolerance float64) []float64 {
	only := &system{x: make([]float64, len(b)), residual: b, size: math.Inf(1)}
	for {
		next := s.improve(only, 1)
		if only.size*s.gain <= tolerance*math.Sqrt(float64(len(b))) {
			return only.x
		}
		if !s.try(ctx, next) {
			return nil
		}
	}
}

// improve makes use of the new directions, and returns the one to try next. That is the residual, unless
// it has hardly moved and so lies too near those already tried. Then it is a late image, counted from the last.
func (s *TwinSolver) improve(e *system, fromLast int) (next []float64) {
	const stalled = 0.9
	for ; e.used < len(s.images); e.used++ {
		part := simd.Dot64(s.images[e.used], e.residual)
		simd.AddScaled64(e.residual, -part, s.images[e.used])
		simd.AddScaled64(e.x, part, s.directions[e.used])
	}
	before := e.size
	if e.size = norm(e.residual); e.size > stalled*before && e.used >= fromLast {
		return s.images[e.used-fromLast]
	}
	return e.residual
}

func (s *TwinSolver) multiply(x [2][]float64) [2][]float64 {
	dst := [2][]float64{make([]float64, len(x[0])), make([]float64, len(x[0]))}
	s.products--
	s.apply(dst, x)
	return dst
}

// try adds one or two directions, and reports whether either was new.
func (s *TwinSolver) try(ctx context.Context, directions ...[]float64) bool {
	// Less of an image than this share of its direction would be mostly rounding.
	const leastImage = 1e-11
	if s.products <= 0 || ctx.Err() != nil {
		return false
	}
	images, before := s.multiply([2][]float64{directions[0], directions[len(directions)-1]}), len(s.images)
	for k, direction := range directions {
		u, c := slices.Clone(direction), images[k]
		for i, image := range s.images {
			part := simd.Dot64(image, c)
			simd.AddScaled64(c, -part, image)
			simd.AddScaled64(u, -part, s.directions[i])
		}
		if length, reach := normalize(c), norm(u); length > leastImage*max(reach, norm(direction)) {
			floats.Scale(1/length, u)
			s.directions, s.images, s.gain = append(s.directions, u), append(s.images, c), math.Hypot(s.gain, reach/length)
		}
	}
	return len(s.images) > before
}

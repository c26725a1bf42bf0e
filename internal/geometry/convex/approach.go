package convex

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// Approach looks for a point of the set by Shor's r-algorithm, and returns nil if
// it finds none. It goes against the separating normal until that turns, and then
// shrinks space along the change of normal, so that it learns the set's shape.
//
// It promises nothing, but as a rule takes a few cheap steps for each dimension.
func (s *Set) Approach(ctx context.Context, from []float64) []float64 {
	const shrink, grow, maxSteps = 0.5, 1.2, 100
	n, x, step := s.dimension, slices.Clone(from), 1.0
	space := Scaling(make([]float64, n), 1)
	normal, previous, local, direction := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	inside := s.Separate(normal, x)
	for turn := 0; !inside; turn++ {
		if turn > 100+40*n || ctx.Err() != nil || !Normalise(normal) {
			return nil
		}
		if turn > 0 {
			space.Pull(local, floats.SubTo(direction, normal, previous))
			Normalise(local)
			space.Push(direction, local)
			for k, share := range local {
				simd.AddScaled64(space.Axes.Row(k), (shrink-1)*share, direction)
			}
		}
		copy(previous, normal)
		space.Pull(local, normal)
		Normalise(local)
		space.Push(direction, local)
		for steps := 1; !inside && simd.Dot64(normal, direction) > 0 && steps < maxSteps; steps++ {
			simd.AddScaled64(x, -step, direction)
			if inside = s.Separate(normal, x); steps%3 == 0 {
				step *= grow
			}
		}
	}
	return x
}
